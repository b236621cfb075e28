"""What a package's metadata asks of other packages."""

import operator
import re
from collections.abc import Collection

COMPARISONS = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "==": operator.eq,
    "!=": operator.ne,
}


def number(version: str) -> tuple[int, ...]:
    """Major, minor and patch."""
    leading = re.match(r"[\d.]*", version)
    parts = [int(part) for part in (leading[0] if leading else "").split(".") if part]
    return (*parts, 0, 0, 0)[:3]


def extract(metadata: str, packages: Collection[str]) -> dict[str, dict[str, str]]:
    """The specifiers that always bind, and those of the extra that brings the package in."""
    found: dict[str, dict[str, str]] = {"requires": {}, "requires_if_used": {}}
    line = r"^Requires-Dist: ([\w.-]+)(?:\[.*?\])? ?\(?([^;()\n]*)\)? ?(?:; ?(.*))?$"
    for name, clauses, marker in re.findall(line, metadata, re.MULTILINE):
        package = re.sub(r"[-_.]+", "-", name).lower()
        specifier = clauses.replace(" ", "")
        if package not in packages or not re.match(r"[<>=!~]", specifier):
            continue
        if not marker:
            found["requires"][package] = specifier
        elif re.fullmatch(rf"extra ?== ?['\"]({package}|torch|train)['\"]", marker):
            found["requires_if_used"][package] = specifier
    return found


def satisfies(version: str, specifier: str) -> bool:
    ours = number(version)
    for sign, bound in re.findall(r"([<>=!~]=?)([^,]+)", specifier):
        length = bound.count(".") if bound.endswith(".*") or sign == "~=" else 3
        if sign == "~=":
            holds = ours >= number(bound) and ours[:length] == number(bound)[:length]
        else:
            holds = COMPARISONS[sign](ours[:length], number(bound)[:length])
        if not holds:
            return False
    return True

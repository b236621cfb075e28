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


def extract(metadata: str, packages: Collection[str] | None) -> dict[str, dict[str, str]]:
    """The specifiers that always bind, and those of the extra that brings the package in.

    Without `packages`, all count, and Python too.
    """
    found: dict[str, dict[str, str]] = {"requires": {}, "requires_if_used": {}}
    line = r"^Requires-Dist: ([\w.-]+)(?:\[.*?\])? ?\(?([^;()\n]*)\)? ?(?:; ?(.*))?$"
    for name, clauses, marker in re.findall(line, metadata, re.MULTILINE):
        package = re.sub(r"[-_.]+", "-", name).lower()
        specifier = clauses.replace(" ", "")
        if (packages is not None and package not in packages) or not re.match(
            r"[<>=!~]", specifier
        ):
            continue
        if not marker:
            found["requires"][package] = specifier
        elif re.fullmatch(rf"extra ?== ?['\"]({package}|torch|train)['\"]", marker):
            found["requires_if_used"][package] = specifier
    if packages is None and (
        python := re.search(r"^Requires-Python: (.*)", metadata, re.MULTILINE)
    ):
        found["requires"]["python"] = python[1].replace(" ", "")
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

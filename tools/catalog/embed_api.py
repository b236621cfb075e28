"""python3 -m tools.catalog.embed_api FILE: compiles schemas/api/ and successors.json into C++."""

import sys
import textwrap
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from . import embed, history, library_data, library_file
from .catalog_data import Catalog
from .embed import Tables, bits, braces, definitions, eras, identifier

PACKAGES = ("transformers", "trl", "peft", "accelerate")
# A compiler need not take a longer string.
LONGEST_TEXT = 60_000


def text(value: str) -> str:
    """As a view, which compiles in half the time."""
    return f"{embed.text(value)}sv"


class ApiTables:
    """The rows of one library."""

    def __init__(self, out: Tables, package: str, catalog: list[library_data.Version]) -> None:
        self.out, self.package = out, package
        self.library = f"Library::{identifier(package)}"
        self.names = history.load(f"api/{package}.names.json")
        self.patches = library_data.patches_of(catalog, self.names["versions"])
        self.spans = cache(self.versions_within)

    def versions_within(self, spans: str) -> str:
        """A version of the catalog has what any of its patches has."""
        having = (
            name
            for name, patches in self.patches.items()
            if any(history.within(spans, patch) for patch in patches)
        )
        return bits(having, list(self.patches))

    def modules(self) -> Iterator[tuple[str, str]]:
        for module, groups in self.names["modules"].items():
            rows = (
                braces(self.spans(spans), text(part))
                for spans, names in groups.items()
                if spans
                for part in textwrap.wrap(names, LONGEST_TEXT)
            )
            moves = self.names["moves"].get(module, {}).items()
            yield (
                module,
                braces(
                    text(module),
                    self.spans(groups[""]),
                    self.out.array("ApiNames", rows),
                    self.out.array("ApiMove", (braces(*map(text, move)) for move in moves)),
                ),
            )

    def members(self) -> Iterator[tuple[str, str]]:
        facts = library_file.load_facts(f"api/{self.package}.members.json")
        by_member: dict[str, dict[str, str]] = {}
        for name, patches in self.patches.items():
            for tables in (facts[patch] for patch in patches):
                for member, signature in tables.get("members", {}).items():
                    calls = ",".join(tables.get("calls", {}).get(member, []))
                    by_member.setdefault(member, {})[name] = f"{text(signature)}, {text(calls)}"
        for member, by_version in by_member.items():
            rows = (braces(bits(vs, list(self.patches)), e) for e, vs in eras(by_version).items())
            name = f"{self.package}.{member}"
            yield name, braces(text(name), self.out.array("MemberEra", rows))


def _successor(name: str, row: dict[str, Any]) -> str:
    words = (row.get(key, "") for key in ("to", "keywords", "value", "caveat", "help"))
    return braces(text(name), *map(text, words), row.get("idle", False))


def main(file: Path) -> None:
    catalog = Catalog()
    out, versions = Tables(catalog), library_data.load(catalog.releases)
    tables = {package: ApiTables(out, package, versions[package]) for package in PACKAGES}
    modules = dict(row for table in tables.values() for row in table.modules())
    members = dict(row for table in tables.values() for row in table.members())
    out.export("kApiModules", "ApiModule", (modules[name] for name in sorted(modules)))
    out.export("kApiMembers", "ApiMember", (members[name] for name in sorted(members)))
    clashes = (
        braces(
            ours.library,
            ours.spans(using),
            other.library,
            other.spans(lacking),
            text(use),
            text(trainer),
        )
        for user, uses in history.load("api/clashes.json").items()
        for package, _, trainer in [user.partition(".")]
        for use, (using, lacking) in uses.items()
        for ours, other in [(tables[package], tables[use.partition(".")[0]])]
    )
    out.export("kLackedUses", "LackedUse", clashes)
    others = (
        braces(tables[package].library, tables[package].spans(spans), text(other), text(specifier))
        for package, asked in history.load("api/requirements.json").items()
        for other, rows in asked.items()
        for specifier, spans in rows.items()
    )
    out.export("kOtherRequirements", "OtherRequirement", others)

    by_hand = history.load("successors.json")
    rows = {n: row for row in by_hand["names"] for n in row["names"].split()}
    out.export("kSuccessors", "Successor", (_successor(n, rows[n]) for n in sorted(rows)))
    keywords = (
        braces(
            *(text(name), out.spans(row["releases"])),
            *(text(row["to"]), out.spans(row["since"]), text(row.get("value", ""))),
        )
        for name, row in by_hand["from_pretrained"].items()
    )
    out.export("kLoadingKeywords", "LoadingKeyword", keywords)
    lines = ["using namespace std::string_view_literals;", *out.lines]
    source = definitions("embed_api", "catalog/successors.h", lines)
    file.write_text(source, encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

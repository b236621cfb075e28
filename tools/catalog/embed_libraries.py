"""python3 -m tools.catalog.embed_libraries FILE: compiles schemas/libraries/ into C++ tables."""

import json
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from . import embed_launch, library_data, library_file, requirements
from .catalog_data import Catalog
from .embed import Tables, bits, braces, definitions, identifier, text
from .embed_classes import ClassTables

# A ReleaseSet holds no more.
MOST_VERSIONS = 128
CLASHES = Path(__file__).parents[2] / "schemas" / "clashes.json"


class LibraryTables:
    """Collects the definitions of the tables that src/catalog/library_tables.h declares."""

    def __init__(self, catalog: Catalog) -> None:
        self.out = Tables(catalog)
        self.settings = library_file.settings()
        self.versions = library_data.load(catalog.releases)
        self.classes = ClassTables(self.out, self.versions)
        self.allowed = cache(self.satisfying)

    def set_of(self, package: str, members: Iterable[library_data.Version]) -> str:
        return bits((v.first for v in members), [v.first for v in self.versions[package]])

    def satisfying(self, package: str, specifier: str) -> str:
        return self.set_of(package, (v for v in self.versions[package] if v.may_satisfy(specifier)))

    def version(self, version: library_data.Version) -> str:
        always = version.facts.get("requires", {})
        asked = [
            braces(
                f"Library::{identifier(other)}",
                text(specifier),
                self.allowed(other, specifier),
                other not in always,
            )
            for other, specifier in (version.facts.get("requires_if_used", {}) | always).items()
        ]
        number = braces(*requirements.number(version.first))
        names = map(text, (version.first, version.last, version.last_patch))
        return braces(*names, number, self.out.array("Requirement", asked))

    def names(self, package: str, table: str) -> list[str]:
        having: dict[str, list[library_data.Version]] = {}
        for version in self.versions[package]:
            for name in version.facts.get(table, {}):
                having.setdefault(name, []).append(version)
        return [braces(text(name), self.set_of(package, having[name])) for name in sorted(having)]

    def library(self, package: str) -> str:
        settings, deprecations = self.settings[package], self.classes.deprecations.get(package, {})
        return braces(
            *map(text, (package, settings["title"], settings.get("module", ""))),
            settings.get("framework", False),
            self.out.array("LibraryVersion", map(self.version, self.versions[package])),
            self.out.array("ClassInfo", self.classes.rows(package)),
            self.out.words(settings.get("recipe_classes", [])),
            self.out.array("VersionedName", self.names(package, "recipe_keys")),
            self.out.words(settings.get("marks", [])),
            *(
                self.out.array("FieldPair", (braces(*map(text, pair)) for pair in pairs.items()))
                for pairs in (
                    deprecations.get(name, {}) for name in ("switches", "derived", "filled_from")
                )
            ),
        )

    def clash(self, row: dict[str, str]) -> str:
        return braces(
            f"Library::{identifier(row['library'])}",
            self.allowed(row["library"], row["versions"]),
            f"Library::{identifier(row['other'])}",
            self.allowed(row["other"], row["others"]),
            text(row["cause"]),
        )

    def faults(self) -> list[str]:
        kept = [package for package, told in self.settings.items() if told.get("has_deprecations")]
        return [fault for package in kept for fault in self.classes.faults(package)] + [
            f"libraries.json: {package} has too many versions; raise its `since`"
            for package, versions in self.versions.items()
            if len(versions) > MOST_VERSIONS
        ]

    def source(self) -> str:
        self.out.export("kLibraries", "LibraryInfo", map(self.library, self.settings))
        self.out.export("kLaunchKeys", "VersionedName", self.names("accelerate", "launch_keys"))
        self.out.export("kLaunchFlags", "VersionedName", self.names("accelerate", "launch_flags"))
        self.out.export(
            "kLaunchChoices", "VersionedName", self.names("accelerate", "launch_choices")
        )
        embed_launch.export(self.out, self.allowed)
        clashes = json.loads(CLASHES.read_text(encoding="utf-8"))
        self.out.export("kKnownFaults", "KnownFault", map(self.clash, clashes))
        order = [f"static_assert(kLibraryCount == {len(self.settings)});"] + [
            f"static_assert(static_cast<int>(Library::{identifier(package)}) == {place});"
            for place, package in enumerate(self.settings)
        ]
        return definitions("embed_libraries", "catalog/launch_tables.h", order + self.out.lines)


def main(file: Path) -> None:
    tables = LibraryTables(Catalog())
    if faults := tables.faults():
        sys.exit("\n".join(f"schemas/{fault}" for fault in faults))
    file.write_text(tables.source(), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

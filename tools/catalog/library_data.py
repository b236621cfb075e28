"""The files of schemas/libraries/, with their versions grouped as the program knows them."""

from collections.abc import Sequence
from dataclasses import dataclass

from . import history, library_file, requirements

# More than any minor release has had.
PATCHES = 40


@dataclass
class Version:
    """A minor release, or patches of one that have the same facts."""

    first: str
    last: str
    facts: library_file.Facts
    last_patch: str

    def may_satisfy(self, specifier: str) -> bool:
        major, minor, first = requirements.number(self.first)
        last = requirements.number(self.last)[2] if self.last.count(".") > 1 else PATCHES
        patches = (f"{major}.{minor}.{patch}" for patch in range(first, last + 1))
        return any(requirements.satisfies(patch, specifier) for patch in patches)


def grouped(facts: dict[str, library_file.Facts]) -> list[Version]:
    versions: list[Version] = []
    for name, tables in facts.items():
        same_minor = versions and history.minor(versions[-1].first) == history.minor(name)
        if same_minor and versions[-1].facts == tables:
            versions[-1].last = versions[-1].last_patch = name
        else:
            versions.append(Version(name, name, tables, name))
    return versions


def patches_of(catalog: list[Version], read: list[str]) -> dict[str, list[str]]:
    """Which of the versions that were read each one of the catalog stands for."""
    key = history.version_key
    return {
        version.first: [v for v in read if key(version.first) <= key(v) <= key(version.last)]
        or [v for v in read if key(v) < key(version.first)][-1:]
        for version in catalog
    }


def load(releases: Sequence[str]) -> dict[str, list[Version]]:
    """Each library's versions, by package name. Those of Transformers are `releases`."""
    libraries = {}
    for package, settings in library_file.settings().items():
        facts = library_file.load(package)
        if settings.get("every_patch"):
            libraries[package] = grouped(facts)
            continue
        by_minor = {history.minor(version): tables for version, tables in facts.items()}
        minors = releases if package == "transformers" else list(by_minor)
        patches = {history.minor(version): version for version in facts}
        libraries[package] = [Version(m, m, by_minor.get(m, {}), patches.get(m, m)) for m in minors]
    return libraries

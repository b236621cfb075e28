"""Keeps releases.json and layer_classes.txt level with what PyPI has of Transformers."""

from collections.abc import Iterable, Sequence

from . import history, releases_file, transformers_source, upstream_changes
from .sources import PypiPackage, minor_releases

# The oldest release that trainargs knows.
FIRST = "3.0"
LAYERS = history.SCHEMAS / "layer_classes.txt"


def _package(version: str) -> PypiPackage:
    return PypiPackage("transformers", version, "transformers")


def _read_from() -> dict[str, str]:
    versions: dict[str, str] = history.load(releases_file.NAME)["read_from"]
    return versions


def unread_versions(again: bool) -> list[str]:
    """The last patch of each release that was not read from it; with `again`, of every release."""
    known = set() if again else set(_read_from().values())
    return [v for v in minor_releases("transformers", FIRST).values() if v not in known]


def add(versions: Iterable[str]) -> None:
    data = history.load(releases_file.NAME)
    read_from: dict[str, str] = data["read_from"]
    facts = {release: releases_file.unpack(data, release) for release in read_from}
    layers = set(LAYERS.read_text(encoding="utf-8").split())
    for version in versions:
        package = _package(version)
        layers |= transformers_source.layer_classes(package.root)
        facts[history.minor(version)] = transformers_source.extract(package)
        read_from[history.minor(version)] = version
    history.save(releases_file.NAME, releases_file.pack(read_from, facts), depth=2)
    LAYERS.write_text("".join(f"{name}\n" for name in sorted(layers)), encoding="utf-8")


def show_changes(release: str, parts: Sequence[str], since: str | None = None) -> None:
    """Prints how `release` differs from the version `since`, or else from the release before."""
    read_from = _read_from()
    if release not in read_from or (release == FIRST and since is None):
        raise SystemExit(f"{release} is not a known release after {FIRST}")
    releases = list(read_from)
    old, new = since or read_from[releases[releases.index(release) - 1]], read_from[release]
    print(f"\n===== Transformers {old} to {new} =====")
    print(upstream_changes.between(_package(old), _package(new), parts))


def update(again: bool) -> None:
    """Reads what is new, and shows what changed in it."""
    before = _read_from()
    add(unread_versions(again))
    added = {release: v for release, v in _read_from().items() if before.get(release) != v}
    for release in added:
        show_changes(release, tuple(upstream_changes.PARTS), since=before.get(release))
    print(f"\nNew in Transformers: {', '.join(added.values()) or 'nothing'}")

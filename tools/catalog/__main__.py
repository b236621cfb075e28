"""python3 -m tools.catalog: updates what is generated in schemas/. See docs/adding-a-release.md."""

import argparse
from pathlib import Path

from . import history, releases_file, subclass_source, transformers_source
from .sources import CondaPackage, GitTag, Source


def add_releases(versions: list[str], clone: Path | None) -> None:
    data = history.load(releases_file.NAME)
    read_from: dict[str, str] = data["read_from"]
    facts = {release: releases_file.unpack(data, release) for release in read_from}
    layers_file = history.SCHEMAS / "layer_classes.txt"
    layers = set(layers_file.read_text(encoding="utf-8").split())
    for version in versions:
        source: Source
        if clone:
            source = GitTag(clone, f"v{version}", "src/transformers")
        else:
            source = CondaPackage(version)
            layers |= transformers_source.layer_classes(source.root)
        facts[history.minor(version)] = transformers_source.extract(source)
        read_from[history.minor(version)] = version
    history.save(releases_file.NAME, releases_file.pack(read_from, facts), depth=2)
    layers_file.write_text("".join(f"{name}\n" for name in sorted(layers)), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    add = commands.add_parser("add", help="read releases of Transformers, such as 5.17.0")
    add.add_argument("versions", nargs="+")
    add.add_argument("--clone", type=Path, help="read tags of this clone, not conda-forge builds")
    subclasses = commands.add_parser("subclasses", help="read every release of a library")
    subclasses.add_argument("library", choices=subclass_source.LIBRARIES)
    subclasses.add_argument("clone", type=Path)
    options = parser.parse_args()
    if options.command == "add":
        add_releases(options.versions, options.clone)
    else:
        data = subclass_source.extract(options.library, options.clone)
        history.save(f"{options.library}.json", data, depth=2)


if __name__ == "__main__":
    main()

"""python3 -m tools.catalog: updates what is generated in schemas/. See CONTRIBUTING.md."""

import argparse
import sys

from . import (
    api,
    deepspeed_keys,
    field_table,
    libraries,
    trainers,
    transformers_releases,
    upstream_changes,
)
from .catalog_data import Catalog
from .embed_libraries import LibraryTables


def update(again: bool) -> None:
    transformers_releases.update(again)
    libraries.update(again)
    trainers.update()
    api.update()
    deepspeed_keys.update(again)
    catalog = Catalog()
    field_table.write(catalog)
    if faults := catalog.faults() + LibraryTables(catalog).faults():
        sys.exit("\n".join(["Still to do by hand:", *(f"  schemas/{fault}" for fault in faults)]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    updating = commands.add_parser("update", help="add what PyPI has and schemas/ lacks")
    updating.add_argument("--again", action="store_true", help="read the known releases anew too")
    changes = commands.add_parser("changes", help="show what upstream changed in these releases")
    changes.add_argument("releases", nargs="+", metavar="RELEASE", help="such as 5.17")
    changes.add_argument("--only", choices=upstream_changes.PARTS)
    options = parser.parse_args()
    if options.command == "update":
        update(options.again)
    else:
        parts = [options.only] if options.only else list(upstream_changes.PARTS)
        for release in options.releases:
            transformers_releases.show_changes(release, parts)


if __name__ == "__main__":
    main()

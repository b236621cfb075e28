"""python3 -m tools.catalog.embed_trainers FILE: compiles schemas/trainers.json into C++."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from . import history, library_data
from .catalog_data import Catalog
from .embed import Tables, bits, braces, definitions, eras, identifier, text


class TrainerTable:
    """The rows of one library. A version of the catalog takes what any of its patches takes."""

    def __init__(self, out: Tables, catalog: list[library_data.Version], read: list[str]) -> None:
        self.out = out
        self.patches = library_data.patches_of(catalog, read)

    def where(self, holds: Callable[[str], bool]) -> str:
        members = (name for name, patches in self.patches.items() if any(map(holds, patches)))
        return bits(members, list(self.patches))

    def keyword(self, trainer: dict[str, Any], name: str, successors: dict[str, str]) -> str:
        def is_renamed(version: str) -> bool:
            exists = history.within(trainer[""], version)
            return exists and name in history.value_at(trainer["renames"], version)

        return braces(
            text(name),
            self.where(lambda version: history.within(trainer["takes"].get(name, ""), version)),
            self.where(is_renamed),
            text(successors.get(name, "")),
        )

    def row(self, package: str, name: str, trainer: dict[str, Any], known: dict[str, str]) -> str:
        facts = {}
        for version, patches in self.patches.items():
            if having := [patch for patch in patches if history.within(trainer[""], patch)]:
                words = (
                    history.value_at(trainer[f], having[-1]) for f in ("home", "config", "needs")
                )
                position = history.value_at(trainer["args_at"], having[-1])
                facts[version] = ", ".join([*map(text, words), str(position)])
        era_rows = (braces(bits(vs, list(self.patches)), era) for era, vs in eras(facts).items())
        renamed = {old: new for table in trainer["renames"].values() for old, new in table.items()}
        names = sorted({*trainer["takes"], *renamed} - {"**"})
        return braces(
            f"Library::{identifier(package)}",
            text(name),
            bits(facts, list(self.patches)),
            self.where(lambda version: history.within(trainer["takes"].get("**", ""), version)),
            self.out.array("TrainerEra", era_rows),
            self.out.array(
                "TrainerKeyword", (self.keyword(trainer, n, known | renamed) for n in names)
            ),
        )


def main(file: Path) -> None:
    catalog, data = Catalog(), history.load("trainers.json")
    out, versions = Tables(catalog), library_data.load(catalog.releases)
    # A trainer that dropped a name without notice followed Transformers' own.
    stock = data["transformers"]["Trainer"]["renames"].values()
    known = {old: new for table in stock for old, new in table.items()}
    rows = []
    for package, trainers in data.items():
        table = TrainerTable(out, versions[package], trainers.pop("versions"))
        rows += [table.row(package, name, trainer, known) for name, trainer in trainers.items()]
    out.export("kTrainers", "TrainerInfo", rows)
    source = definitions("embed_trainers", "catalog/trainers.h", out.lines)
    file.write_text(source, encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""python3 -m tools.catalog.embed_deepspeed FILE: compiles schemas/deepspeed*.json into C++."""

import json
import sys
from pathlib import Path
from typing import Any

from . import deepspeed_keys, history, library_data, library_file
from .catalog_data import Catalog
from .embed import Tables, bits, braces, definitions, eras, text

Fact = dict[str, Any]
RESTRICTIONS = ("checked", "closed", "required", "refused", "ge", "gt", "le")


def most_lenient(patches: list[Fact]) -> Fact:
    """A minor release refuses only what each of its patches refuses."""
    merged = {
        name: value
        for name, value in patches[-1].items()
        if name not in RESTRICTIONS or all(patch.get(name) == value for patch in patches)
    }
    for name in merged.keys() & {"types", "choices"}:
        merged[name] = [*dict.fromkeys(item for patch in patches for item in patch.get(name, []))]
    return merged | {"coerced": any(patch.get("coerced") for patch in patches)}


def era(out: Tables, fact: Fact) -> str:
    switches = ("checked", "coerced", "closed", "required", "refused", "deprecated")
    members = [
        " | ".join(f"k{name.title()}Type" for name in fact.get("types", [])) or "0",
        *(str(fact.get(name, False)).lower() for name in switches),
        text(json.dumps(fact["default"]) if "default" in fact else ""),
        out.words(map(str, fact.get("choices", []))),
        *(str(float(fact[name])) if name in fact else "{}" for name in ("ge", "gt", "le")),
        text(fact.get("successor", "")),
        f"PassedOn::{fact.get('passed_on', 'never')}",
    ]
    return ", ".join(members)


def key_rows(out: Tables, table: str, minors: list[str]) -> list[str]:
    patches: dict[str, dict[str, list[Fact]]] = {}
    read = library_file.load_facts(deepspeed_keys.FILE)
    for version, tables in read.items():
        for path, fact in tables[table].items():
            patches.setdefault(path, {}).setdefault(history.minor(version), []).append(fact)
    for version, tables in read.items():  # the top level lets a key pass that it does not know
        for path, by_minor in patches.items():
            if "." not in path and path not in tables[table]:
                by_minor.get(history.minor(version), []).insert(0, {})
    rows = []
    for path in sorted(patches):
        facts = {minor: most_lenient(each) for minor, each in patches[path].items()}
        spelled = eras({minor: era(out, fact) for minor, fact in facts.items()})
        era_rows = (braces(bits(versions, minors), row) for row, versions in spelled.items())
        reading = bits((minor for minor in facts if not facts[minor].get("refused")), minors)
        rows.append(braces(text(path), reading, out.array("DeepSpeedEra", era_rows)))
    return rows


def main(file: Path) -> None:
    catalog, told = Catalog(), history.load("deepspeed_behaviours.json")
    out = Tables(catalog)
    versions = {
        package: [version.first for version in listed]
        for package, listed in library_data.load(catalog.releases).items()
    }
    out.export("kDeepSpeedKeys", "DeepSpeedKey", key_rows(out, "keys", versions["deepspeed"]))
    schedulers = key_rows(out, "schedulers", versions["deepspeed"])
    out.export("kDeepSpeedSchedulers", "DeepSpeedKey", schedulers)

    behaviours = []
    for place, (name, where) in enumerate(told["behaviours"].items()):
        ((package, spans),) = where.items()
        having = (version for version in versions[package] if history.within(spans, version))
        behaviours.append("ReleaseSet" + bits(having, versions[package]))
        out.lines.append(f"static_assert(static_cast<int>(DeepSpeedBehaviour::{name}) == {place});")
    out.export("kDeepSpeedBehaviours", "ReleaseSet", behaviours)

    filled = (
        braces(
            text(path),
            out.spans(row["releases"]),
            f"Field::{row['field']}" if "field" in row else "{}",
            text(row.get("with") or f"`{row['field']}`"),
        )
        for path, row in told["filled"].items()
    )
    out.export("kFilledValues", "FilledValue", filled)
    pairs = (braces(*map(text, pair)) for pair in told["launcher_keys"].items())
    out.export("kDeepSpeedLauncherKeys", "FieldPair", pairs)
    out.export("kTorchOptimizers", "std::string_view", map(text, told["torch_optimizers"]))
    out.export("kTorchSchedulers", "std::string_view", map(text, told["torch_schedulers"]))
    source = definitions("embed_deepspeed", "catalog/deepspeed.h", out.lines)
    file.write_text(source, encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

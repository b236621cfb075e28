"""Writes schemas/model_layers.json: the layer classes that each type of model is built of."""

import re
from pathlib import Path

from . import history, sources

# Such a model holds other models, whose layers may be of any type.
COMPOSITE = re.compile(r"\b(AutoModel\w*\.from_config|_from_config|load_backbone)\(")


def _read(package: Path, known: set[str], layers: dict[str, set[str]], open_: set[str]) -> None:
    for folder in package.glob("models/*"):
        code = "".join(f.read_text(encoding="utf-8") for f in folder.glob("modeling_*.py"))
        configs = "".join(f.read_text(encoding="utf-8") for f in folder.glob("configuration_*.py"))
        named = re.findall(r"^class (\w+)\(|^from \.\..* import (.*)", code, re.MULTILINE)
        classes = {word for pair in named for word in re.findall(r"\w+", " ".join(pair))}
        for model_type in re.findall(r'^    model_type = "([\w-]+)"', configs, re.MULTILINE):
            layers.setdefault(model_type, set()).update(classes & known)
            if COMPOSITE.search(code):
                open_.add(model_type)


def update() -> None:
    """Reads the last release of each major version, and the one in its middle."""
    known = set((history.SCHEMAS / "layer_classes.txt").read_text(encoding="utf-8").split())
    majors: dict[str, list[str]] = {}
    for version in sources.minor_releases("transformers", "4.0").values():
        majors.setdefault(version.split(".")[0], []).append(version)
    layers: dict[str, set[str]] = {}
    open_: set[str] = set()
    for versions in majors.values():
        for version in (versions[len(versions) // 2], versions[-1]):
            package = sources.PypiPackage("transformers", version, "transformers")
            _read(package.root, known, layers, open_)
    table = {
        model_type: sorted(classes) + ["*"] * (model_type in open_)
        for model_type, classes in sorted(layers.items())
        if classes
    }
    history.save("model_layers.json", table, depth=1)

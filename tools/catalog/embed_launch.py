"""The tables of src/catalog/launch_tables.h, for embed_libraries."""

from collections.abc import Callable

from . import history
from .embed import Tables, braces, text


def export(out: Tables, allowed: Callable[[str, str], str]) -> None:
    """`allowed` gives the set of a package's versions that satisfy a specifier."""
    launch = history.load("launch.json")
    for name, row in launch["behaviours"].items():
        constant = "k" + name.title().replace("_", "")
        versions = allowed(row["library"], row["versions"])
        out.lines.append(f"constinit const ReleaseSet {constant} = {versions};")
    out.export(
        "kOptimizersWithoutFsdp2", "std::string_view", map(text, launch["optimizers_without_fsdp2"])
    )
    winners = sorted(launch["trainer_default_beats_launcher"].items())
    out.export(
        "kTrainerDefaultBeatsLauncher",
        "VersionedName",
        [braces(text(key), out.spans(releases)) for key, releases in winners],
    )
    out.export(
        "kModelNames",
        "ModelName",
        [
            braces(text(part), out.words(types.split()))
            for part, types in launch["model_names"].items()
        ],
    )
    out.export(
        "kModelTypes",
        "ModelType",
        [
            braces(text(name), out.words(c for c in classes if c != "*"), "*" in classes)
            for name, classes in history.load("model_layers.json").items()
        ],
    )

"""Writes schemas/launcher_flags.json from the parsers of accelerate, torchrun and deepspeed."""

import subprocess
import sys
import zipfile
from collections.abc import Iterable
from typing import Any

from . import argparse_source, history, launcher_source, library_file, sources

# The block of a launch config that holds the flags of a parser's group.
BLOCKS = {"fsdp_args": "fsdp_config", "deepspeed_args": "deepspeed_config"}


def _torch_parsers() -> list[str]:
    """Of the newest torch, which has never dropped a flag. Its wheel for macOS is the smallest."""
    version = sources.published_versions("torch")[-1]
    folder = sources.CACHE / "wheels"
    if not any(folder.glob(f"torch-{version}-*.whl")):
        wheel = ["--platform", "macosx_14_0_arm64", "--python-version", "3.12"]
        download = ["download", "-q", "--no-deps", "--only-binary", ":all:", "--dest", str(folder)]
        subprocess.run(
            [sys.executable, "-m", "pip", *download, *wheel, f"torch=={version}"], check=True
        )
    with zipfile.ZipFile(next(folder.glob(f"torch-{version}-*.whl"))) as archive:
        return [archive.read(f"torch/distributed/{name}.py").decode() for name in ("run", "launch")]


def _parsers(package: str, path: str) -> list[str]:
    versions = library_file.load(package)
    return [sources.PypiPackage(package, version).read(path) for version in versions]


def _merged(parsers: Iterable[str]) -> dict[str, Any]:
    """Every flag that some version has, with what any of them takes."""
    flags: dict[str, Any] = {}
    for parser in parsers:
        for name, option in argparse_source.options(parser).items():
            if block := BLOCKS.get(option.pop("group")):
                option["block"] = block
            if "choices" in option:
                earlier = flags.get(name, {}).get("choices", [])
                option["choices"] = list(dict.fromkeys(earlier + option["choices"]))
            flags[name] = option
    return {"help": {"takes": "nothing", "short": "h"}} | flags


def update() -> None:
    flags = {
        "accelerate": _merged(_parsers("accelerate", launcher_source.PARSER)),
        "torchrun": _merged(_torch_parsers()),
        "deepspeed": _merged(_parsers("deepspeed", "deepspeed/launcher/runner.py")),
    }
    history.save("launcher_flags.json", flags, depth=2)

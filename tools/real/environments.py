"""Sets up real stacks, once each, under $REAL_ENVS.

torch always comes from conda-forge, whose CPU build is small. A stack is either an environment of
conda-forge packages, or a thin layer of pip packages over one.

    python3 -m tools.real.environments 5.27 newest      # prints each one's Python
"""

from __future__ import annotations

import fcntl
import functools
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Callable


@dataclass(frozen=True)
class Layer:
    """pip requirements, with their dependencies, over the conda-forge environment `base`."""

    base: str
    requirements: tuple[str, ...]


_TORCH_1_13 = ("python=3.9", "pytorch=1.13.1=cpu*", "numpy<2", "huggingface_hub<0.15")
_TORCH_2_0 = ("python=3.10", "pytorch=2.0.0=cpu*", "numpy<2", "huggingface_hub<0.20")
_TORCH_2_3 = ("python=3.11", "pytorch=2.3.1=cpu_generic*", "numpy<2")
_TORCH_2_8 = ("python=3.11", "pytorch=2.8.0=cpu_generic*")

# Each release with a torch and an Accelerate of its time. The other pins let it import `Trainer`.
_RELEASES: dict[str, tuple[str, ...] | Layer] = {
    "4.20": ("transformers=4.20.1", *_TORCH_1_13),
    "4.28": ("transformers=4.28.1", "accelerate=0.19.0", "setuptools<80", *_TORCH_2_0),
    "4.33": ("transformers=4.33.3", "accelerate=0.21.0", *_TORCH_2_0),
    "4.36": ("transformers=4.36.2", "accelerate=0.33.0", *_TORCH_2_3),
    "4.41": ("transformers=4.41.2", "accelerate=0.33.0", *_TORCH_2_3),
    "4.46": ("transformers=4.46.3", "accelerate=1.5.2", "pyarrow<21", *_TORCH_2_8),
    "4.49": ("transformers=4.49.0", "accelerate=1.5.2", "pyarrow<21", *_TORCH_2_8),
    "4.51": ("transformers=4.51.3", "accelerate=1.5.2", "pyarrow<21", *_TORCH_2_8),
    "4.57": ("transformers=4.57.6", "accelerate=1.12.0", *_TORCH_2_8),
    "5.3": ("transformers=5.3.0", "accelerate=1.13.0", *_TORCH_2_8),
    "5.17": ("transformers=5.17.0", "accelerate=1.13.0", *_TORCH_2_8),
    "5.26": Layer("5.17", ("transformers==5.26.0", "accelerate==1.16.0")),
    "5.27": Layer("5.17", ("transformers==5.27.1", "accelerate==1.16.0")),
}
RELEASES = tuple(_RELEASES)

# The libraries that subclass the arguments: on an old release, and the newest of everything.
SUBCLASSES = "subclasses"
NEWEST = "newest"
_STACKS: dict[str, tuple[str, ...] | Layer] = {
    **_RELEASES,
    SUBCLASSES: (
        *("transformers=4.46.3", "accelerate=1.5.2", *_TORCH_2_8),
        *("trl=0.10.1", "sentence-transformers=5.3.0"),
    ),
    NEWEST: Layer(
        "5.17",
        (
            *("transformers==5.27.1", "accelerate==1.16.0"),
            *("trl==1.20.0", "sentence-transformers==6.3.0", "peft==0.22.0"),
        ),
    ),
}


def _create_with_micromamba(packages: tuple[str, ...], prefix: Path) -> None:
    if shutil.which("micromamba") is None:
        raise SystemExit(f"setting up the stack {prefix.name} needs micromamba on the PATH")
    create = ["micromamba", "create", "--quiet", "--yes", "--no-pyc", "--prefix", str(prefix)]
    subprocess.run([*create, "--channel", "conda-forge", *packages], check=True)


def _create_layer(layer: Layer, prefix: Path) -> None:
    base = str(python_for(layer.base))
    venv = [base, "-m", "venv", "--clear", "--system-site-packages", "--without-pip", str(prefix)]
    subprocess.run(venv, check=True)
    # With the base's torch held, a package that needs another one fails and downloads nothing.
    ask = [base, "-c", "import importlib.metadata as m; print(m.version('torch'))"]
    torch = subprocess.run(ask, check=True, capture_output=True, text=True).stdout.strip()
    install = [str(prefix / "bin" / "python"), "-m", "pip", "install", "--quiet", "--no-compile"]
    subprocess.run([*install, f"torch=={torch}", *layer.requirements], check=True)


def _set_up_once(name: str, create: Callable[[Path], None]) -> Path:
    # Read at import, so the Python must inherit it.
    os.environ["HF_HUB_OFFLINE"] = "1"
    root = Path(os.environ.get("REAL_ENVS") or Path.home() / ".cache" / "real-envs")
    ready = root / name / ".ready"
    if not ready.exists():
        root.mkdir(parents=True, exist_ok=True)
        with open(root / f".{name}.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not ready.exists():
                create(root / name)
                ready.touch()
    return root / name / "bin" / "python"


def python_for_layer(name: str, layer: Layer) -> Path:
    """The Python of a stack that its user declares. A changed layer needs a new name."""
    return _set_up_once(name, functools.partial(_create_layer, layer))


def python_for(name: str) -> Path:
    """The Python of one of RELEASES, SUBCLASSES or NEWEST, installed if need be."""
    stack = _STACKS[name]
    if isinstance(stack, Layer):
        return python_for_layer(name, stack)
    return _set_up_once(name, functools.partial(_create_with_micromamba, stack))


if __name__ == "__main__":
    for wanted in sys.argv[1:]:
        print(python_for(wanted))

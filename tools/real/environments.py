"""Sets up real releases from conda-forge with micromamba, once each, under $REAL_ENVS."""

from __future__ import annotations

import os
import shutil
import subprocess
from pathlib import Path

_TORCH_1_13 = ("python=3.9", "pytorch=1.13.1=cpu*", "numpy<2", "huggingface_hub<0.15")
_TORCH_2_0 = ("python=3.10", "pytorch=2.0.0=cpu*", "numpy<2", "huggingface_hub<0.20")
_TORCH_2_3 = ("python=3.11", "pytorch=2.3.1=cpu_generic*", "numpy<2")
_TORCH_2_8 = ("python=3.11", "pytorch=2.8.0=cpu_generic*")

# Each release with a torch and an Accelerate of its time.
_PACKAGES = {
    "4.20": ("transformers=4.20.1", *_TORCH_1_13),
    "4.28": ("transformers=4.28.1", "accelerate=0.19.0", *_TORCH_2_0),
    "4.33": ("transformers=4.33.3", "accelerate=0.21.0", *_TORCH_2_0),
    "4.36": ("transformers=4.36.2", "accelerate=0.33.0", *_TORCH_2_3),
    "4.41": ("transformers=4.41.2", "accelerate=0.33.0", *_TORCH_2_3),
    "4.46": ("transformers=4.46.3", "accelerate=1.5.2", *_TORCH_2_8),
    "4.49": ("transformers=4.49.0", "accelerate=1.5.2", *_TORCH_2_8),
    "4.51": ("transformers=4.51.3", "accelerate=1.5.2", *_TORCH_2_8),
    "4.57": ("transformers=4.57.6", "accelerate=1.12.0", *_TORCH_2_8),
    "5.3": ("transformers=5.3.0", "accelerate=1.13.0", *_TORCH_2_8),
    "5.17": ("transformers=5.17.0", "accelerate=1.13.0", *_TORCH_2_8),
}
RELEASES = tuple(_PACKAGES)

# The libraries that subclass the arguments.
SUBCLASSES = "subclasses"
_PACKAGES[SUBCLASSES] = (*_PACKAGES["4.46"], "trl=0.10.1", "sentence-transformers=5.3.0")


def python_for(release: str) -> Path:
    """The Python that has `release` (one of RELEASES, or SUBCLASSES), installed if need be."""
    # Read at import, so the Python must inherit it.
    os.environ["HF_HUB_OFFLINE"] = "1"
    root = Path(os.environ.get("REAL_ENVS") or Path.home() / ".cache" / "real-envs")
    prefix = root / release
    ready = prefix / ".ready"
    if not ready.exists():
        if shutil.which("micromamba") is None:
            raise SystemExit(f"setting up Transformers {release} needs micromamba on the PATH")
        create = ["micromamba", "create", "--quiet", "--yes", "--no-pyc", "--prefix", str(prefix)]
        subprocess.run([*create, "--channel", "conda-forge", *_PACKAGES[release]], check=True)
        ready.touch()
    return prefix / "bin" / "python"

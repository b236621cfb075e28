"""The row of tools/benchmark.py for the Python package: reading one file in a new process."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1] / "python" / "trainargs"

JOB = "`trainargs.read` with its import, new process"
RIVAL = "`torch.load` with its own"
GOAL = 50


def commands(python: Path, program: Path, file: Path, folder: Path) -> list[list[str | Path]]:
    """Ours and the rival, in the same Python. Both fail unless they get the run's settings."""
    # Laid out as `pip install --target` would, so that the search for the program is timed too.
    site = folder / "site"
    shutil.copytree(PACKAGE, site / "trainargs")
    (site / "bin").mkdir()
    shutil.copy(program, site / "bin" / "trainargs")
    os.environ.pop("TRAINARGS_PROGRAM", None)
    ours = "import sys; sys.path.append(sys.argv[2]); import trainargs; "
    ours += "trainargs.read(sys.argv[1])['learning_rate']"
    rival = "import sys, torch; torch.load(sys.argv[1], weights_only=False).learning_rate"
    return [[python, "-c", ours, file, site], [python, "-c", rival, file]]

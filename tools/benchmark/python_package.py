"""The row for the Python package."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from .bench import Bench
from .timing import Row, faster, medians

PACKAGE = Path(__file__).resolve().parents[2] / "python" / "trainargs"

# Each fails unless it gets the run's settings.
READ = (
    "import sys; sys.path.append(sys.argv[2]); import trainargs; "
    "trainargs.read(sys.argv[1])['learning_rate']"
)
LOAD = "import sys, torch; torch.load(sys.argv[1], weights_only=False).learning_rate"


def read(bench: Bench) -> Iterator[Row]:
    # Laid out as by `pip install --target`, so that the search for the program is timed too.
    site = bench.folder / "site"
    shutil.copytree(PACKAGE, site / "trainargs")
    (site / "bin").mkdir()
    shutil.copy(bench.program, site / "bin" / "trainargs")
    os.environ.pop("TRAINARGS_PROGRAM", None)
    file = bench.samples()[0]
    ours, theirs = medians(
        min(bench.runs, 3), [bench.python, "-c", READ, file, site], [bench.python, "-c", LOAD, file]
    )
    job = "`trainargs.read` with its import, new process"
    yield faster(job, ours, "`torch.load` with its own, in the same Python", theirs, 50)

"""Tests the Python package with the real libraries: it loads, trains, saves and resumes.

python3 -m tools.real.python_api build/trainargs [--stacks 4.28 newest] [--store FOLDER]

With --store, it instead counts what `trainargs.load` makes of each training_args.bin there.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
from pathlib import Path

from tools.real.environments import NEWEST, python_for

ROOT = Path(__file__).resolve().parents[2]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--stacks", nargs="+", default=["4.28", NEWEST])
    parser.add_argument(
        "--store", type=Path, help="loaded on the newest stack, and never unpickled"
    )
    parser.add_argument("-k", default="*", help="only the tests whose names hold this")
    options = parser.parse_args()
    os.environ["TRAINARGS_PROGRAM"] = str(options.program.resolve())
    os.environ["PYTHONPATH"] = os.pathsep.join([str(ROOT / "python"), str(ROOT)])
    os.environ["HF_HUB_DISABLE_PROGRESS_BARS"] = "1"
    if options.store:
        store = ["-m", "tools.real.python_api_store", str(options.store)]
        return subprocess.call([python_for(NEWEST), *store])
    failed = []
    for stack in options.stacks:
        print(f"== {stack}", flush=True)
        tests = ["discover", "-s", str(ROOT / "tests" / "api"), "-p", "real_*.py", "-k", options.k]
        if subprocess.call([python_for(stack), "-m", "unittest", *tests]) != 0:
            failed.append(stack)
    if failed:
        print(f"Failed on: {', '.join(failed)}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())

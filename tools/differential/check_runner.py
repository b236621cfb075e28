"""Runs a worker module once in each real release, and adds up what the workers report."""

from __future__ import annotations

import argparse
import json
import subprocess
from collections import Counter
from pathlib import Path

from tools.real.environments import RELEASES, python_for

ROOT = Path(__file__).resolve().parents[2]
FAULT = "FAULT"


def run(worker: str, description: str | None, cases: int) -> int:
    """A worker prints one [outcome, detail] a line. Returns 1 if any outcome is a fault."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("program", type=Path, help="the trainargs binary")
    parser.add_argument("--releases", nargs="+", choices=RELEASES, default=RELEASES)
    parser.add_argument("--cases", type=int, default=cases, help="for each release")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--verbose", action="store_true", help="print every case")
    options = parser.parse_args()
    arguments = [str(options.program.resolve()), str(options.seed), str(options.cases)]
    outcomes: Counter[str] = Counter()
    for release in options.releases:
        command = [str(python_for(release)), "-Wignore", "-m", worker, *arguments]
        lines = subprocess.check_output(command, cwd=ROOT)
        for outcome, detail in map(json.loads, lines.splitlines()):
            outcomes[outcome] += 1
            if options.verbose or outcome.startswith(FAULT):
                print(f"{release}: {outcome}: {' '.join(detail.splitlines())}", flush=True)
    for outcome, count in sorted(outcomes.items()):
        print(f"{count:6}  {outcome}")
    print(f"{sum(outcomes.values()):6}  cases in {len(options.releases)} releases")
    return int(any(outcome.startswith(FAULT) for outcome in outcomes))

"""python3 -m tools.differential.breaks PROGRAM FOLDER: upgrades a copy of each checkout in FOLDER.

An independent oracle (breaks_worker.py) says what breaks on the newest stack, before and after
`upgrade --unsafe-fixes`. A break is one name in one repository.
"""

from __future__ import annotations

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tools.real.environments import NEWEST, python_for

# Only these can matter to either side.
TEXT = re.compile(r"\.(py|ipynb|sh|ya?ml|json|md|txt|toml|cfg|slurm|sbatch|lock)$|Dockerfile")
LARGEST = 2_000_000


def copy_text(checkout: Path, copy: Path) -> None:
    for path in checkout.rglob("*"):
        if TEXT.search(path.name) and path.is_file() and path.stat().st_size < LARGEST:
            goal = copy / path.relative_to(checkout)
            goal.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, goal)
    (copy / ".git").mkdir(parents=True, exist_ok=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=lambda path: Path(path).resolve())
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    command = [str(python_for(NEWEST)), "-m", "tools.differential.breaks_worker"]
    oracle = subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    )

    def breaks(folder: Path) -> dict[str, str]:
        assert oracle.stdin and oracle.stdout
        print(folder, file=oracle.stdin, flush=True)
        return {name: file for file, name in json.loads(oracle.stdout.readline())}

    def upgrade(folder: Path) -> tuple[int, str]:
        words = [options.program, "upgrade", "--allow-dirty", "--unsafe-fixes", "--format", "json"]
        done = subprocess.run(words, cwd=folder, capture_output=True, text=True, check=False)
        return done.returncode, done.stdout

    counts: Counter[str] = Counter()
    for checkout in sorted(options.folder.iterdir()):
        with tempfile.TemporaryDirectory() as scratch:
            copy = Path(scratch)
            copy_text(checkout, copy)
            before = breaks(copy)
            exit_code, report = upgrade(copy)
            after = breaks(copy)
            again = json.loads(upgrade(copy)[1] or "{}").get("changed")
        told = set(re.findall(r"\w+", report))
        faults = {
            "unnamed": {n: file for n, file in before.items() if n in after and n not in told},
            "added": {name: file for name, file in after.items() if name not in before},
            "broken with exit 0": after if exit_code == 0 else {},
            "crashed": exit_code if exit_code not in (0, 1) else 0,
            "changed again": again and again[0],
        }
        counts.update(repositories=1, broken=bool(before), breaks=len(before))
        counts.update(clean=bool(before and not after), exit_0=bool(before and exit_code == 0))
        for fault, what in faults.items():
            counts[fault] += len(what) if what and fault in ("unnamed", "added") else bool(what)
            if what:
                print(f"{checkout.name}: {fault}: {what}")
        if after:
            print(f"{checkout.name}: left: {' '.join(after)}")
    print(", ".join(f"{name} {count}" for name, count in counts.items()))
    sys.exit(any(counts[fault] for fault in ("added", "broken with exit 0", "crashed")))


if __name__ == "__main__":
    main()

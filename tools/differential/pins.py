"""python3 -m tools.differential.pins PROGRAM CHECKOUT...: installs what `pins` prints, and imports.

pip takes the newest versions that the lines allow, over an environment of their time. As a
control, the same imports are made on the newest stack.
"""

from __future__ import annotations

import argparse
import hashlib
import re
import subprocess
import sys
from pathlib import Path

from tools.real.environments import NEWEST, RELEASES, Layer, python_for, python_for_layer


def numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, version.split(".")))


def base_for(requirement: str) -> str:
    """That brings a torch, a Python and helpers of the right age."""
    limit = re.search(r"<([\d.]+)", requirement)
    below = [name for name in RELEASES if not limit or numbers(name) < numbers(limit[1])]
    return below[-1] if below else RELEASES[0]


def imports_work(python: Path, checkout: Path) -> bool:
    command = [str(python), "-m", "tools.differential.pins_worker", str(checkout)]
    return subprocess.run(command, stderr=subprocess.DEVNULL).returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("checkouts", nargs="+", type=Path)
    options = parser.parse_args()
    working = on_newest = 0
    for checkout in options.checkouts:
        printed = subprocess.run([options.program, "pins", checkout], stdout=subprocess.PIPE)
        lines = tuple(printed.stdout.decode().split())
        print(checkout.name, *lines, flush=True)
        name = f"pins-{hashlib.sha256(printed.stdout).hexdigest()[:12]}"
        try:
            python = python_for_layer(name, Layer(base_for(lines[0]), ("--upgrade", *lines)))
        except (IndexError, subprocess.CalledProcessError):
            print("  nothing could be installed")
            continue
        working += imports_work(python, checkout)
        print("  on the newest stack:", flush=True)
        on_newest += imports_work(python_for(NEWEST), checkout)
    total = len(options.checkouts)
    print(f"of {total}, {working} import under their pins, and {on_newest} on the newest stack")
    sys.exit(working < total)


if __name__ == "__main__":
    main()

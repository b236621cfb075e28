"""Runs `migrate --replace` on random pickles, and has the real class rebuild each deleted one.

python3 -m tools.differential.replace build/trainargs
"""

from __future__ import annotations

import argparse
import subprocess
import sys

from tools.real.environments import RELEASES, python_for


def options_of(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("--releases", nargs="+", default=RELEASES, choices=RELEASES)
    parser.add_argument("--runs", type=int, default=100, help="pickles made for each release")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--by-diff", action="store_true", help="a wrong program: delete what `diff` finds equal"
    )
    parser.add_argument("-v", "--verbose", action="store_true", help="print why pickles stay")
    return parser.parse_args(words)


def main() -> int:
    worker = ["-Wignore", "-m", "tools.differential.replace_worker", *sys.argv[1:]]
    codes = [
        subprocess.run([str(python_for(release)), *worker], check=False).returncode
        for release in options_of(sys.argv[1:]).releases
    ]
    return 1 if any(codes) else 0


if __name__ == "__main__":
    sys.exit(main())

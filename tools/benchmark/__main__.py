"""python3 -m tools.benchmark [ROW...]: times trainargs beside its alternatives, in one run.

Prints a Markdown table of medians, with a warm page cache. Needs micromamba, a C++ compiler and
GNU time. Every file is generated here, so torch.load sees no one else's pickle.
"""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import tempfile
from pathlib import Path

from . import checking, converting, python_package, stores
from .bench import RELEASE, Bench, installed
from .timing import output_of

ROOT = Path(__file__).resolve().parents[2]
ROWS = {
    row.__name__: row
    for row in (
        converting.single,
        python_package.read,
        converting.loop,
        converting.threads,
        checking.check,
        checking.repositories,
        checking.python_file,
        checking.many_calls,
        checking.upgrade,
        stores.store,
        stores.own_keys,
        converting.scale,
        converting.write,
    )
}


def hardware(folder: Path) -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    file_system = output_of(["df", "--output=fstype", folder]).split()[-1]
    return (
        f"{model[1] if model else os.uname().machine}, {len(os.sched_getaffinity(0))} cores, "
        f"{memory:.0f} GiB, {file_system}, Linux {os.uname().release.split('-')[0]}; "
        f"Transformers {RELEASE}; load average {os.getloadavg()[0]:.1f} at the start."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"of {', '.join(ROWS)}")
    parser.add_argument("--program", type=Path, help="default: build/trainargs, brought up to date")
    parser.add_argument("--files", type=int, default=10_000, help="size of the store")
    parser.add_argument("--runs", type=int, default=7, help="timed runs of each batch command")
    parser.add_argument("--folder", type=Path, help="where the temporary files go")
    parser.add_argument("--checkouts", type=Path, help="a folder of repositories, for that row")
    options = parser.parse_args()
    if unknown := [name for name in options.rows if name not in ROWS]:
        parser.error(f"no row is called {unknown[0]}")
    if options.files < 500 or options.runs < 1:
        parser.error("--files must be at least 500, and --runs at least 1")
    if not options.program:
        subprocess.run([ROOT / "tools" / "build.sh", "build"], check=True)
    program = (options.program or ROOT / "build" / "trainargs").resolve()

    # Python would otherwise compile torch afresh at each start, which flatters us.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory(prefix="trainargs-benchmark-", dir=options.folder) as name:
        bench = Bench(
            installed(program, Path(name)),
            Path(name),
            options.files,
            options.runs,
            options.checkouts,
        )
        print(hardware(Path(name)), end="\n\n")
        print("| job | trainargs | against | result | goal | met |")
        print("| --- | --- | --- | --- | --- | --- |")
        for selected in dict.fromkeys(options.rows or ROWS):
            for row in ROWS[selected](bench):
                verdict = {True: "yes", False: "no", None: ""}[row.met]
                print(f"| {' | '.join(row[:-1])} | {verdict} |", flush=True)


if __name__ == "__main__":
    main()

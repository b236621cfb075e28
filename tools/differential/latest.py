"""Migrates each training_args.bin of a folder to `latest`, and loads the output in its own class.

python3 -m tools.differential.latest build/trainargs FOLDER

Only trainargs opens the files. They are never unpickled.
"""

from __future__ import annotations

import argparse
import collections
import contextlib
import re
import sys
from pathlib import Path

from tools.differential.migrate_library import Library, Migrate, migrate_with
from tools.real.environments import NEWEST, python_for

FAULT = "FAULT"


def outcome_of(migrate: Migrate, newest: Library, path: Path) -> tuple[str, str]:
    output, report = migrate(path, ["--to", "latest"])
    errors = [finding for finding in report["diagnostics"] if finding["severity"] == "error"]
    said = "; ".join(f"{e['rule']}: {e['message']} ({e.get('help')})" for e in errors)
    if not report.get("target"):
        return "no Trainer arguments", said
    drops = re.findall(r"`--drop ([\w.]+)`", said)
    if output is None and not (errors and all(error.get("help") for error in errors)):
        return f"{FAULT}: refused without advice", said
    if output is None and not drops:
        return "refused, saying what to choose", said
    if output is None:
        output, _ = migrate(path, ["--to", "latest", *(f"--drop={key}" for key in drops)])
    if output is None:
        return f"{FAULT}: refused again after its own advice", said
    loaded = newest.ask(
        "load",
        stored_class=report["class"] or "",
        arguments=output,
        processes=report.get("machine", {}).get("devices", 1),
    )
    if "error" in loaded:
        return f"{FAULT}: does not load", f"{report['class']}: {loaded['error']}"
    prefix = "refused; with the advised --drop it loads" if drops else "loads"
    return f"{prefix}: {loaded['kind']}", f"{report['class']} {said}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("folder", type=Path, help="searched for *.bin")
    parser.add_argument("-v", "--verbose", action="store_true", help="print every file")
    options = parser.parse_args()
    counts: collections.Counter[str] = collections.Counter()
    with contextlib.ExitStack() as stack:
        newest = Library(NEWEST, python_for(NEWEST), "tools.differential.latest_worker", stack)
        for path in sorted(options.folder.rglob("*.bin")):
            outcome, detail = outcome_of(migrate_with(options.program), newest, path)
            counts[outcome] += 1
            if options.verbose or outcome.startswith(FAULT):
                print(f"{path}: {outcome}: {detail}", flush=True)
    for outcome, count in sorted(counts.items()):
        print(f"{count:6}  {outcome}")
    return 1 if not counts or any(outcome.startswith(FAULT) for outcome in counts) else 0


if __name__ == "__main__":
    sys.exit(main())

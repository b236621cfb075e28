"""Migrates random runs between real releases, and compares what each library makes of them.

python3 -m tools.differential.migrate build/trainargs
"""

from __future__ import annotations

import argparse
import collections
import contextlib
import dataclasses
import itertools
import json
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from tools.differential.migrate_judge import FAULTS, OUTCOMES, Run, judge
from tools.differential.migrate_library import Library, Migrate, migrate_with
from tools.differential.migrate_mutants import LIES, Case, Lie, surviving_mutants
from tools.real.environments import RELEASES, python_for

KINDS = ("plain", "fsdp", "plain", "fsdp", "deepspeed")
CLASSES = ("TrainingArguments", "TrainingArguments", "Seq2SeqTrainingArguments")
WORKER = "tools.differential.migrate_worker"


def drawn_run(
    source: Library, folder: Path, seed: int, index: int, cls: str, kind: str, processes: int
) -> Run:
    path = folder / f"{source.release}-{index}" / "training_args.bin"
    path.parent.mkdir(parents=True, exist_ok=True)
    name = f"{seed} {source.release} {index}"
    made = source.ask("make", seed=name, cls=cls, kind=kind, processes=processes, path=str(path))
    return Run(source, cls, processes, path, made["arguments"], made["meaning"])


def runs(source: Library, count: int, seed: int, folder: Path) -> Iterator[Run]:
    for index in range(count):
        cls, kind = CLASSES[index % len(CLASSES)], KINDS[index % len(KINDS)]
        processes = 1 if kind == "plain" and index % 2 else 4
        yield drawn_run(source, folder, seed, index, cls, kind, processes)


def cases_of(run: Run, targets: list[Library]) -> Iterator[Case]:
    """The run as a snapshot and as a written config, each for every target."""
    path = run.path.with_name("written") / "training_args.json"
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(run.arguments))
    written = dataclasses.replace(run, path=path, is_written=True)
    return itertools.product((run, written), targets)


def count_faults(migrate: Migrate, cases: Iterable[Case], verbose: bool) -> int:
    """Prints each fault, and then the table of outcomes."""
    counts: collections.Counter[tuple[str, str]] = collections.Counter()
    for run, target in cases:
        form = "written" if run.is_written else "snapshot"
        verdicts = list(judge(migrate, run, target))
        if target is run.source and not run.is_written:
            candidates = migrate(run.path, [])[1]["source"]["candidates"]
            if target.ask("contents")["release"] not in candidates:
                verdicts.append(("missed", f"detected {candidates}"))
        counts.update([(form, "cases"), *{(form, outcome) for outcome, _ in verdicts}])
        for outcome, detail in verdicts:
            if verbose or outcome not in OUTCOMES:
                place = run.path.parent.parent if run.is_written else run.path.parent
                print(f"{place.name} {form} to {target.release}: {outcome}: {detail}", flush=True)
    print("snapshot  written")
    for outcome in ("cases", *OUTCOMES, *FAULTS, "missed"):
        print(f"{counts['snapshot', outcome]:8} {counts['written', outcome]:8}  {outcome}")
    return sum(n for (_, outcome), n in counts.items() if outcome not in ("cases", *OUTCOMES))


def common_options(description: str | None, runs: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("program")
    parser.add_argument("--runs", type=int, default=runs, help="runs drawn for each release")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the drawn files here")
    parser.add_argument("--mutants", action="store_true", help="show that wrong programs fail")
    parser.add_argument("-v", "--verbose", action="store_true", help="print every case")
    return parser


def exit_code(options: argparse.Namespace, cases: list[Case], lies: dict[Lie, str]) -> int:
    migrate = migrate_with(options.program)
    if options.mutants:
        return 1 if surviving_mutants(migrate, cases, lies) else 0
    return 1 if count_faults(migrate, cases, options.verbose) else 0


def main() -> int:
    parser = common_options(__doc__, runs=30)
    parser.add_argument("--releases", nargs="+", default=RELEASES, choices=RELEASES)
    options = parser.parse_args()
    with contextlib.ExitStack() as stack:
        folder = options.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        libraries = [Library(name, python_for(name), WORKER, stack) for name in options.releases]
        cases = [
            case
            for source in libraries
            for run in runs(source, options.runs, options.seed, folder.resolve())
            for case in cases_of(run, libraries)
        ]
        return exit_code(options, cases, LIES)


if __name__ == "__main__":
    sys.exit(main())

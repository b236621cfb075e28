"""Trains tiny models on real releases, before and after a migration, and resumes across them.

python3 -m tools.differential.training build/trainargs
"""

from __future__ import annotations

import argparse
import collections
import contextlib
import json
import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from tools.differential import training_pairs, training_resume
from tools.differential.training_lab import RELEASES, Library, Program, Run, draw
from tools.differential.training_wrong import WRONG

FAULTS = (*training_pairs.FAULTS, *training_resume.FAULTS)
Case = tuple[Run, Library, bool]  # the last: whether it is also resumed


def cases(libraries: list[Library], options: argparse.Namespace) -> Iterator[Case]:
    """Each run goes to a neighbour, which tells where a change came; the newest; and any other."""
    for place, source in enumerate(libraries):
        for index in range(options.runs):
            run = draw(source, options.seed, index)
            rng = random.Random(f"{options.seed} {run.name} targets")
            able = [
                library
                for library in libraries
                if library is not source and run.task.model in library.facts["models"]
            ]
            neighbour = libraries[(place + (1 if index % 4 < 3 else -1)) % len(libraries)]
            wanted = dict.fromkeys([neighbour, libraries[-1], *rng.sample(able, len(able))])
            targets = [library for library in wanted if library in able][:3]
            resumed = rng.choice(targets) if targets else None
            yield from ((run, target, target is resumed) for target in targets)


def outcomes(program: Program, case: Case) -> Iterator[training_pairs.Outcome]:
    run, target, is_resumed = case
    yield from training_pairs.judge(program, run, target)
    if is_resumed:
        yield from training_resume.judge(program, run, target)


def first_fault(program: Program, tried: list[Case]) -> str | None:
    for case in tried:
        for outcome, detail in outcomes(program, case):
            if outcome in FAULTS:
                return f"{case[0].name} to {case[1].release}: {outcome}: {detail}"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("--runs", type=int, default=4, help="runs drawn for each release")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--releases", nargs="+", default=RELEASES, choices=RELEASES)
    parser.add_argument("--reject", nargs="+", default=[], metavar="PROGRAM", help="must fail")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="train here, and keep the files")
    parser.add_argument("-v", "--verbose", action="store_true", help="print every outcome")
    options = parser.parse_args()

    program = Program(options.program)
    counts = collections.Counter(dict.fromkeys(FAULTS, 0))

    def count(place: str, found: Iterator[training_pairs.Outcome], context: str = "") -> None:
        for outcome, detail in found:
            counts[outcome] += 1
            if outcome in FAULTS or options.verbose:
                print(f"{place}: {outcome}: {detail}", context * (outcome in FAULTS), flush=True)

    with contextlib.ExitStack() as stack:
        folder = options.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        libraries = [Library(release, folder.resolve(), stack) for release in options.releases]
        tried = []
        for case in cases(libraries, options):
            run, target, _ = case
            context = f"\n  {run.task} {json.dumps(run.arguments)}"
            count(f"{run.name} to {target.release}", outcomes(program, case), context)
            tried.append(case)
        for library in libraries:
            count(library.release, training_resume.judge_mismatches(program, library))
        counts["trainings"] = sum(len(library.trained) for library in libraries)
        for outcome in sorted(counts, key=lambda name: (name in FAULTS, name)):
            print(f"{counts[outcome]:6}  {outcome}", flush=True)
        passed = not any(counts[fault] for fault in FAULTS)

        wrong = {cls.__name__: cls(options.program) for cls in WRONG}
        for name, other in {**wrong, **{path: Program(path) for path in options.reject}}.items():
            fault = first_fault(other, tried)
            print(f"{name} is rejected: {fault}" if fault else f"{name} is NOT rejected")
            passed = passed and fault is not None
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())

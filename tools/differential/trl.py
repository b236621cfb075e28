"""Migrates random TRL configs between real stacks, and compares what each makes of them.

python3 -m tools.differential.trl build/trainargs
"""

from __future__ import annotations

import contextlib
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from tools.differential.migrate import cases_of, common_options, drawn_run, exit_code
from tools.differential.migrate_judge import Run
from tools.differential.migrate_library import Library
from tools.differential.migrate_mutants import TRL_LIES
from tools.real.trl_stacks import TRL_STACKS, python_for_trl

WORKER = "tools.differential.trl_worker"


def runs(source: Library, count: int, seed: int, folder: Path) -> Iterator[Run]:
    classes = source.ask("contents")["classes"]
    for index in range(count):
        cls, processes = classes[index % len(classes)], 1 if index % 3 == 0 else 4
        yield drawn_run(source, folder, seed, index, cls=cls, kind="plain", processes=processes)


def main() -> int:
    parser = common_options(__doc__, runs=20)
    parser.add_argument("--stacks", nargs="+", default=TRL_STACKS, choices=TRL_STACKS)
    options = parser.parse_args()
    with contextlib.ExitStack() as stack:
        folder = options.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        libraries = [Library(name, python_for_trl(name), WORKER, stack) for name in options.stacks]
        cases = [
            (form, target)
            for source in libraries
            for run in runs(source, options.runs, options.seed, folder.resolve())
            for form, target in cases_of(run, libraries)
            if not form.is_written
            or source.ask("tells_class", cls=run.cls, arguments=run.arguments)
        ]
        return exit_code(options, cases, TRL_LIES)


if __name__ == "__main__":
    sys.exit(main())

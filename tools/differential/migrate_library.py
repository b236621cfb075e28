"""The real libraries and the program under test, as the judge calls them."""

from __future__ import annotations

import contextlib
import json
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any, Optional

ROOT = Path(__file__).resolve().parents[2]

Json = dict[str, Any]
# The output, if there is one, and the file's report.
Migrated = tuple[Optional[Json], Json]
Migrate = Callable[[Path, list[str]], Migrated]


class Library:
    """One real release, in a Python that stays up. `release` is what `--to` calls it."""

    def __init__(
        self, release: str, python: Path, worker: str, stack: contextlib.ExitStack
    ) -> None:
        self.release = release
        self._answers: dict[str, str] = {}
        command, pipe = [str(python), "-Wignore", "-m", worker], subprocess.PIPE
        self._process = stack.enter_context(
            subprocess.Popen(command, cwd=ROOT, stdin=pipe, stdout=pipe, text=True)
        )

    def ask(self, operation: str, **request: Any) -> Any:
        """A question that was asked before is answered from memory."""
        line = json.dumps({"operation": operation, **request})
        if line not in self._answers:
            assert self._process.stdin and self._process.stdout
            print(line, file=self._process.stdin, flush=True)
            self._answers[line] = self._process.stdout.readline()
        return json.loads(self._answers[line])


def migrate_with(program: str) -> Migrate:
    def migrate(path: Path, flags: list[str]) -> Migrated:
        command = [program, "migrate", str(path), "-o", "-", "--format", "json", *flags]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        # Warnings about the command itself may stand around the report.
        report, _ = json.JSONDecoder().raw_decode(done.stderr, done.stderr.index('{"report'))
        return json.loads(done.stdout) if done.returncode == 0 else None, report["files"][0]

    return migrate

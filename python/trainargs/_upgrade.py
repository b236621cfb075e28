"""`upgrade`, which changes a project's files."""

from __future__ import annotations

import os
import tempfile
from typing import Any

from trainargs._program import AnyPath, flags, path_argument, run


def upgrade(
    path: AnyPath,
    to: str | None = None,
    dry_run: bool = False,
    *,
    from_: str | None = None,
    unsafe_fixes: bool = False,
    allow_dirty: bool = False,
) -> dict[str, Any]:
    """Upgrades a project as `trainargs upgrade` does, and returns its JSON report.

    What a person must still do is under "left". With `dry_run` no file changes, and "patch" has
    the changes.
    """
    switches = {"--dry-run": dry_run, "--unsafe-fixes": unsafe_fixes, "--allow-dirty": allow_dirty}
    words = [*flags("to", to), *flags("from", from_), *(s for s, on in switches.items() if on)]
    with tempfile.TemporaryDirectory() as folder:
        # With the report in a file, the patch has standard output to itself.
        report = os.path.join(folder, "report.json")
        answer = run("upgrade", *words, f"--report={report}", path_argument(path))
        if not os.path.exists(report):
            raise answer.fault()
        with open(report, encoding="utf-8") as file:
            document = answer.document(file.read())
    return {**document, "patch": answer.out} if dry_run else document

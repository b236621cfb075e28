"""`upgrade`, which changes a project's files."""

from __future__ import annotations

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
    answer = run("upgrade", *words, path_argument(path))
    if dry_run:
        return {**answer.document(answer.err), "patch": answer.out}
    return answer.document(answer.out)

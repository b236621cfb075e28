"""`read`, `check` and `diff`, which need nothing but the program."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Any

from trainargs._findings import (
    Error,
    Finding,
    errors_among,
    findings_in_text,
    findings_of,
    refusal,
    warn_of,
)
from trainargs._migration import choice_flags, migrate, run_file
from trainargs._program import AnyPath, flags, path_argument, run


def read(
    path: AnyPath,
    to: str | None = None,
    *,
    from_: str | None = None,
    full: bool = False,
    drop: str | Iterable[str] = (),
    keep: str | Iterable[str] = (),
    fsdp_version: int | None = None,
    devices: int | None = None,
    **overrides: Any,
) -> dict[str, Any]:
    """The constructor arguments of a checkpoint or config, as `trainargs migrate` writes them.

    `to` is a stack, such as "4.57", "latest" or "installed". Defaults are left out unless `full`
    is true. Any other keyword overrides the setting of its name. Raises `Error` on a refusal.
    """
    words = [*flags("to", to), *choice_flags(from_, drop, keep, fsdp_version, devices)]
    migration = migrate(run_file(path), [*words, "--full"] if full else words, overrides)
    if migration.arguments is None:
        raise migration.refusal()
    warn_of(migration.findings)
    return migration.arguments


def check(
    paths: AnyPath | Iterable[AnyPath],
    to: str | None = None,
    *,
    select: str | Iterable[str] = (),
    error: str | Iterable[str] = (),
    ignore: str | Iterable[str] = (),
    strict: bool = False,
) -> list[Finding]:
    """Checks files and folders as `trainargs check` does, and returns the findings.

    Raises `Error` if one of them is an error or, with `strict`, a warning.
    """
    several = [paths] if isinstance(paths, (str, bytes, os.PathLike)) else paths
    # On standard input, since a command line has a limit on its length.
    listing = b"".join(os.fsencode(path_argument(path)) + b"\0" for path in several)
    if not listing:
        return []
    rules = [*flags("select", select), *flags("error", error), *flags("ignore", ignore)]
    answer = run("check", *flags("to", to), *rules, "--null", "--files-from=-", stdin=listing)
    findings = findings_in_text(answer.err)
    for report in answer.document(answer.out)["files"]:
        findings += findings_of(report)
    failing = ("error", "warning") if strict else ("error",)
    if failures := [finding for finding in findings if finding.severity in failing]:
        raise Error("\n".join(map(str, failures)), findings)
    if answer.exit_code != 0:
        raise answer.fault()
    warn_of(findings)
    return findings


def diff(
    a: AnyPath, b: AnyPath, to: str | None = None, *, from_: str | None = None
) -> dict[str, tuple[Any, Any]]:
    """The settings in which two runs differ, each with its value in `a` and in `b`.

    A rename between releases is no difference, and a default that changed is one. A setting that
    could not be compared is among them too.
    """
    answer = run("diff", *flags("to", to), *flags("from", from_), run_file(a), run_file(b))
    findings = findings_in_text(answer.err)
    if errors_among(findings):
        raise refusal(findings)
    comparison = answer.document(answer.out)
    if len(comparison["runs"]) != 2:
        raise Error(
            f"diff takes two runs, and these are: {', '.join(comparison['runs'])}", findings
        )
    warn_of(findings)
    return {each["key"]: tuple(_with_floats(each["values"])) for each in comparison["differences"]}


def _with_floats(value: Any) -> Any:
    """A report is strict JSON, which has these numbers only as text."""
    if isinstance(value, list):
        return [_with_floats(item) for item in value]
    if isinstance(value, dict):
        return {key: _with_floats(item) for key, item in value.items()}
    return float(value) if value in ("NaN", "Infinity", "-Infinity") else value

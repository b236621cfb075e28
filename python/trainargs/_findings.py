"""Findings, and the errors and warnings that carry them."""

from __future__ import annotations

import re
import sys
import warnings
from collections.abc import Iterable
from types import FrameType
from typing import Any, NamedTuple


class Finding(NamedTuple):
    """What one rule says about one input. `trainargs explain RULE` describes the rule."""

    rule: str
    severity: str  # "error", "warning" or "note"
    message: str
    help: str | None = None
    key: str | None = None
    path: str | None = None
    line: int | None = None
    column: int | None = None
    cell: int | None = None  # in a notebook
    fix: str | None = None  # "safe" or "unsafe", if `trainargs check --fix` has one

    def __str__(self) -> str:
        cell = self.cell and f"cell {self.cell}"
        place = ":".join(str(part) for part in (self.path, cell, self.line, self.column) if part)
        text = f"{place}{': ' if place else ''}{self.severity}[{self.rule}]: {self.message}"
        return f"{text}\n  help: {self.help}" if self.help else text


class Error(Exception):
    """The input was refused. `findings` holds the errors, with the warnings and notes."""

    def __init__(self, message: str, findings: Iterable[Finding] = ()) -> None:
        super().__init__(message)
        self.findings = list(findings)


class UsageError(Error, ValueError):
    """The call is wrong whatever the input holds, as with a `to` that names no release."""


class ProgramError(Error):
    """The `trainargs` program is missing, or gave no answer."""


class FindingWarning(UserWarning):
    """A finding of the severity "warning"."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding)
        self.finding = finding


def findings_of(report: dict[str, Any]) -> list[Finding]:
    """From one member of a JSON report's `files`."""
    return [
        Finding(
            path=found.get("file", report["input"]),
            **{name: found[name] for name in Finding._fields if name in found and name != "path"},
        )
        for found in report["diagnostics"]
    ]


def findings_in_text(text: str) -> list[Finding]:
    """Those that have no place in a JSON report, and go to standard error."""
    findings: list[Finding] = []
    for line in text.replace("\r\n", "\n").split("\n"):
        if line.startswith("  "):  # the help, or an excerpt
            if findings and line.startswith("  help: "):
                findings[-1] = findings[-1]._replace(help=line.removeprefix("  help: "))
        elif found := re.fullmatch(
            r"(?:(.*?)(?::(\d+):(\d+))?: )??(error|warning|note)\[([a-z-]+)\]: (.*)", line
        ):
            path, row, column, severity, rule, message = found.groups()
            finding = Finding(rule, severity, message, path=path)
            findings.append(finding._replace(line=int(row), column=int(column)) if row else finding)
    return findings


def errors_among(findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.severity == "error"]


def refusal(findings: list[Finding], *advice: str) -> Error:
    return Error("\n".join([*map(str, errors_among(findings)), *advice]), findings)


def warn_of(findings: Iterable[Finding]) -> None:
    """The warnings point at the line that called this package."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    for finding in findings:
        if finding.severity == "warning":
            warnings.warn(FindingWarning(finding), stacklevel=level)

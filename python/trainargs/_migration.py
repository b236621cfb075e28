"""One run through `trainargs migrate`, with the caller's choices."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from trainargs._findings import (
    Error,
    Finding,
    UsageError,
    errors_among,
    findings_in_text,
    findings_of,
    refusal,
)
from trainargs._program import AnyPath, flags, path_argument, run

PICKLE_NAME = "training_args.bin"
JSON_NAME = "training_args.json"
ORIGIN_NAME = "training_args.origin.json"


def run_file(path: AnyPath) -> str:
    """A folder stands for its own run. Given the folder, the program would search all below it."""
    name = path_argument(path)
    if not os.path.isdir(name):
        return name
    for candidate in (PICKLE_NAME, JSON_NAME):
        if os.path.lexists(file := os.path.join(name, candidate)):
            return file
    message = f"the folder has no {PICKLE_NAME} and no {JSON_NAME}"
    advice = "name the folder of one checkpoint, or a file"
    raise refusal([Finding("unreadable-file", "error", message, advice, path=name)])


def _suits_a_command_line(name: str, value: Any) -> bool:
    """Other users can read a command line, so the only text that goes there is a short word."""
    if isinstance(value, (list, tuple)):
        return all(_suits_a_command_line(name, item) for item in value)
    if isinstance(value, str):
        may_be_secret = re.search("token|key|secret|password", name)
        return not may_be_secret and re.fullmatch("[a-z0-9_ ]{0,30}", value) is not None
    return value is None or isinstance(value, (bool, int, float))


def _advice(findings: list[Finding]) -> list[str]:
    """The program's help speaks of its flags."""
    helps = " ".join(finding.help or "" for finding in errors_among(findings))
    keywords = [f"{name}={value}" for name, value in re.findall(r"`--set (\w+)=([^`]*)`", helps)]
    if dropped := re.findall(r"`--drop ([\w.]+)`", helps):
        keywords.append(f"drop={list(dict.fromkeys(dropped))}")
    if version := re.search(r"`--fsdp-version (\d)`", helps):
        keywords.append(f"fsdp_version={version[1]}")
    if source := re.search(r"`--from ([^`]+)`", helps):
        keywords.append(f"from_={source[1]!r}")
    if target := re.search(r"`--to ([^`]+)`", helps):
        keywords.append(f"to={target[1]!r} (for `load`, install those versions)")
    if keywords:
        return [f"In Python, these flags are keywords: {', '.join(keywords)}"]
    if any(finding.key for finding in errors_among(findings)):
        return ["A keyword gives a setting another value, and drop=[...] leaves it out."]
    return []


class Migration(NamedTuple):
    report: dict[str, Any]
    findings: list[Finding]
    arguments: dict[str, Any] | None  # None if the run was refused

    def refusal(self) -> Error:
        return refusal(self.findings, *_advice(self.findings))


def choice_flags(
    from_: str | None,
    drop: str | Iterable[str],
    keep: str | Iterable[str],
    fsdp_version: int | None,
    devices: int | None,
) -> list[str]:
    numbers = {"fsdp-version": fsdp_version, "devices": devices}
    return [
        *flags("from", from_),
        *flags("drop", drop),
        *flags("keep", keep),
        *(f"--{name}={number}" for name, number in numbers.items() if number is not None),
    ]


def _put(arguments: dict[str, Any], name: str, value: Any) -> None:
    """A dotted name reaches into a mapping, which is copied: it may be the caller's."""
    outer, _, inner = name.partition(".")
    if inner:
        block = arguments.get(outer) or {}
        if not isinstance(block, dict):
            raise UsageError(f"cannot set {name}: {outer} is no mapping")
        _put(block := dict(block), inner, value)
        value = block
    arguments[outer] = value


def migrate(file: str, words: list[str], overrides: dict[str, Any]) -> Migration:
    """The program judges the overrides that it can be told. It only makes room for the others."""
    told = {name: value for name, value in overrides.items() if _suits_a_command_line(name, value)}
    untold = [name for name in overrides if name not in told]
    settings = flags("set", [f"{name}={json.dumps(value)}" for name, value in told.items()])
    answer = run("migrate", "--output=-", *words, *settings, *flags("drop", untold), file)
    reports = answer.document(answer.err).get("files")
    if not reports:
        raise answer.fault()
    findings = [*findings_in_text(answer.err), *findings_of(reports[0])]
    findings = [each for each in findings if each.severity == "error" or each.key not in untold]
    if errors_among(findings):
        return Migration(reports[0], findings, None)
    arguments = answer.document(answer.out)
    for name, value in overrides.items():
        _put(arguments, name, value)
    return Migration(reports[0], findings, arguments)

"""Counts what `trainargs.load` makes of a store. `python_api` runs it in the newest stack."""

from __future__ import annotations

import ast
import collections
import contextlib
import json
import os
import re
import subprocess
import sys
import warnings
from pathlib import Path
from typing import Any
from unittest import mock

import trainargs

FAULT = "FAULT"
_LIBRARIES = ("transformers", "trl", "sentence_transformers")


def stored_class(path: Path) -> str:
    command = [os.environ["TRAINARGS_PROGRAM"], "migrate", "--dry-run", "--format=json", str(path)]
    report = json.loads(subprocess.run(command, capture_output=True).stdout)
    return report["files"][0]["class"] or ""


def advised_keywords(error: trainargs.Error) -> dict[str, Any]:
    """What a user would copy from the message."""
    pairs = re.findall(r"\b(\w+)=(\[[^]]+\]|False|None|'')", str(error))
    return {name: ast.literal_eval(value) for name, value in pairs if value != "[...]"}


def outcome_of(path: Path) -> tuple[str, str]:
    name = stored_class(path)
    is_ours = name.partition(".")[0] in _LIBRARIES
    group = "a class of the three libraries" if is_ours else "any other file"
    keywords: dict[str, Any] = {}
    while True:
        try:
            loaded = trainargs.load(path, **keywords)
            break
        except trainargs.Error as error:
            errors = [finding for finding in error.findings if finding.severity == "error"]
            if not errors or not all(finding.help for finding in errors):
                return f"{FAULT}: refused without advice", str(error)
            advised = {**keywords, **advised_keywords(error)}
            if advised == keywords:
                return f"{group}: refused with advice ({errors[0].rule})", str(error)
            keywords = advised
    if is_ours and type(loaded).__name__ != name.rpartition(".")[2]:
        return f"{FAULT}: wrong class", f"{type(loaded)} for {name}"
    if not is_ours:
        return f"{group}: loads as {type(loaded).__name__}", ""
    return f"{group}: loads{' with the advised keywords' if keywords else ''}", ""


def pretend_machine() -> contextlib.AbstractContextManager[None]:
    from tools.real import library  # late, since importing it already pretends to have DeepSpeed

    return library.pretend_machine()


def refuse_network(event: str, _: object) -> None:
    if event in ("socket.connect", "socket.getaddrinfo"):
        sys.exit(f"{FAULT}: loading used the network")


def main() -> int:
    sys.addaudithook(refuse_network)
    warnings.simplefilter("ignore")
    faults = 0
    machines = {
        "this machine": contextlib.nullcontext,
        "a pretend machine with GPUs and DeepSpeed": pretend_machine,
    }
    for title, machine in machines.items():
        print(f"== {title}")
        counts: collections.Counter[str] = collections.Counter()
        for path in sorted(Path(sys.argv[1]).rglob("*.bin")):
            with mock.patch.dict(os.environ), machine():
                outcome, detail = outcome_of(path)
            counts[outcome] += 1
            if detail and not outcome.startswith("any other"):
                print(f"{outcome}: {detail}", flush=True)
        for outcome, count in sorted(counts.items()):
            print(f"{count:6}  {outcome}")
        faults += not counts or any(outcome.startswith(FAULT) for outcome in counts)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())

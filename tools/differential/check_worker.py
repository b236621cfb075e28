"""The part of `check` that runs inside one real release."""

from __future__ import annotations

import functools
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, Optional

from tools.differential.check_cases import draw
from tools.differential.check_runner import FAULT
from tools.real.library import CLASSES, RELEASE, construct

# What the constructor lets through and the Trainer, Accelerate or torch refuses afterwards.
_FAILS_LATER = {
    "conflicting-precision",
    "conflicting-sharding",
    "double-checkpointing",
    "fsdp-version",
    "missing-metric",
    "needs-workers",
    "save-only-model",
    "batch-size-search",
}
_CRASHES_LATER = re.compile('crashes on (`backward_prefetch`|"warmup_stable_decay")')
_JUNK_RULES = {
    "wrong-type",
    "out-of-range",
    "invalid-choice",
    "invalid-steps",
    "string-read-as-true",
}
# Which files and packages are there is a fact of the machine that runs the job.
_MACHINE = re.compile("FileNotFoundError|path to an existing|is not installed|to be installed")

# The library's refusal, if any, of the same arguments without these keys.
Retry = Callable[[set[str]], Optional[str]]


def excuse(finding: dict[str, Any], spoiled: str | None) -> str | None:
    """Why this may be an error though the constructor takes the arguments."""
    rule, key = finding["rule"], finding.get("key", "")
    if rule in _FAILS_LATER:
        return f"fails after the constructor: {rule}"
    if rule == "wrong-type" and key.endswith("_steps") and "not a float (0." in finding["message"]:
        return "misread: a ratio, in a release that takes it for a count"
    if rule == "wrong-type" and 'not a string ("{' in finding["message"]:
        return "misread: JSON in a string, in a release that leaves it a string"
    if rule == "prefix-clash" or (rule, key) == ("invalid-choice", "fsdp_config.auto_wrap_policy"):
        return f"misread: an FSDP setting that is lost in silence: {rule}"
    if _CRASHES_LATER.search(finding["message"]):
        return f"fails after the constructor: {rule}"
    if key == spoiled and rule in _JUNK_RULES:
        return f"a junk value that the constructor does not look at: {rule}"
    return None


def gives_the_reason(refusal: str, errors: list[dict[str, Any]], retry: Retry) -> bool:
    """Whether the refusal mentions a key that the errors blame, or ends once those are gone."""
    blamed = {(error["key"] or "").partition(".")[0] for error in errors}
    for error in errors:
        blamed.update(re.findall(r"`(?:--)?([\w-]+)", error["message"]))
    blamed = {key.replace("-", "_") for key in blamed if key}
    blamed |= {key.removeprefix("fsdp_") for key in blamed}
    words = re.findall(r"\w+", refusal.replace("saving steps", "save_steps"))
    return not blamed.isdisjoint(words) or retry(blamed) != refusal


def outcome_of(
    refusal: str | None, errors: list[dict[str, Any]], spoiled: str | None, retry: Retry
) -> str:
    if refusal and _MACHINE.search(refusal):
        return "not judged: a file or a package is not there"
    if refusal and errors and not gives_the_reason(refusal, errors, retry):
        return f"{FAULT}: both refuse, for different reasons"
    if refusal:
        return "both refuse" if errors else f"{FAULT}: only the library refuses"
    excuses = [excuse(finding, spoiled) for finding in errors]
    if None in excuses:
        return f"{FAULT}: only trainargs refuses"
    return min(filter(None, excuses), default="both accept")


def refusal_of(arguments: dict[str, Any], left_out: set[str]) -> str | None:
    arguments = {key: value for key, value in arguments.items() if key not in left_out}
    try:
        construct(CLASSES["Seq2SeqTrainingArguments"], arguments)
    except Exception as error:
        return f"{type(error).__name__}: {error}"[:160]
    return None


def errors_by_input(program: str, *arguments: str) -> dict[str, list[dict[str, Any]]]:
    command = [program, "check", "--to", RELEASE, "--format", "json", *arguments]
    report = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    return {
        file["input"]: [found for found in file["diagnostics"] if found["severity"] == "error"]
        for file in report["files"]
    }


def compare(program: str, rng: random.Random, count: int) -> None:
    cases = {f"training_args_{index}.json": draw(rng) for index in range(count)}
    for name, (arguments, _) in cases.items():
        Path(name).write_text(json.dumps(arguments))
    found = errors_by_input(program, *cases)
    for name, (arguments, spoiled) in cases.items():
        retry = functools.partial(refusal_of, arguments)
        refusal, errors = retry(set()), found.get(name, [])
        said = f"{refusal}; {[finding['message'] for finding in errors]} in {arguments}"
        print(json.dumps([outcome_of(refusal, errors, spoiled, retry), said]))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        compare(sys.argv[1], random.Random(f"{sys.argv[2]} {RELEASE}"), int(sys.argv[3]))

"""The part of `flags` that runs inside one real release."""

from __future__ import annotations

import contextlib
import io
import json
import os
import random
import shlex
import subprocess
import sys
import tempfile
from typing import Any

from transformers import HfArgumentParser

from tools.differential.check_runner import FAULT
from tools.differential.check_worker import errors_by_input, outcome_of
from tools.differential.flags_cases import draw
from tools.real.library import CLASSES, RELEASE, construct, field_names, pretend_machine

_CLASS = CLASSES["Seq2SeqTrainingArguments"]
_PARSER = HfArgumentParser(_CLASS)


def parse(words: list[str]) -> Any:
    """The arguments, or as a string the reason that there are none."""
    said = io.StringIO()
    try:
        with pretend_machine(), contextlib.redirect_stderr(said):
            return _PARSER.parse_args_into_dataclasses(words, look_for_args_file=False)[0]
    except SystemExit:
        return said.getvalue().splitlines()[-1][:160]
    except Exception as error:
        return f"{type(error).__name__}: {error}"[:160]


def settings_of(arguments: Any) -> dict[str, Any]:
    settings = {name: getattr(arguments, name) for name in field_names(_CLASS)}
    if "runs" in (settings.get("logging_dir") or ""):
        del settings["logging_dir"]  # it holds the time
    return settings


def difference(program: str, words: list[str], parsed: Any) -> str | None:
    """How the arguments that `migrate` writes differ from those that the real parser made."""
    command = [program, "migrate", "--from", RELEASE, "--to", RELEASE, "-o", "-", "--", *words]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        return f"migrate failed: {done.stderr[:300]!r}"
    try:
        ours = settings_of(construct(_CLASS, json.loads(done.stdout)))
    except Exception as error:
        return f"the constructor refuses the output: {error}"
    differing = [
        f"{name} is {ours.get(name)!r}, not {value!r}"
        for name, value in settings_of(parsed).items()
        if ours.get(name) != value
    ]
    return "; ".join(differing) or None


def compare(program: str, words: list[str], spoiled: str | None) -> tuple[str, str]:
    parsed = parse(words)
    refusal = parsed if isinstance(parsed, str) else None
    errors = [error for file in errors_by_input(program, "--", *words).values() for error in file]
    outcome = outcome_of(refusal, errors, spoiled)
    said = refusal or str([finding["message"] for finding in errors])
    if not refusal and not errors:
        differs = difference(program, words, parsed)
        outcome = f"{FAULT}: other settings" if differs else "both accept, with the same settings"
        said = differs or ""
    return outcome, f"{said} in {shlex.join(words)}"


if __name__ == "__main__":
    rng = random.Random(f"{sys.argv[2]} {RELEASE}")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for _ in range(int(sys.argv[3])):
            print(json.dumps(compare(sys.argv[1], *draw(rng))))

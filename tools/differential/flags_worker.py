"""The part of `flags` that runs inside one real release."""

from __future__ import annotations

import contextlib
import functools
import io
import json
import os
import random
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from transformers import HfArgumentParser

from tools.differential.check_runner import FAULT
from tools.differential.check_worker import errors_by_input, outcome_of
from tools.differential.flags_cases import draw
from tools.real.library import CLASSES, RELEASE, construct, field_names, pretend_machine

_CLASS = CLASSES["Seq2SeqTrainingArguments"]
# The constructor copies these into their successors, which is where `migrate` writes them.
_FOLDED = {
    "adafactor",
    "dispatch_batches",
    "evaluation_strategy",
    "fp16_backend",
    "fsdp_min_num_params",
    "fsdp_transformer_layer_cls_to_wrap",
    "include_inputs_for_metrics",
    "no_cuda",
    "split_batches",
    "torchdynamo",
}


def parse(words: list[str]) -> Any:
    """The arguments, or as a string the reason that there are none."""
    parser = HfArgumentParser(_CLASS)  # a new one, since the constructor appends to its defaults
    said = io.StringIO()
    try:
        with pretend_machine(), contextlib.redirect_stderr(said):
            return parser.parse_args_into_dataclasses(words, look_for_args_file=False)[0]
    except SystemExit:
        return said.getvalue().splitlines()[-1][:160]
    except Exception as error:
        return f"{type(error).__name__}: {error}"[:160]


def refusal_without(words: list[str], keys: set[str]) -> str | None:
    rest, is_left_out = [], False
    for word in words:
        if word.startswith("--"):
            name = word[2:].partition("=")[0].replace("-", "_")
            is_left_out = name in keys or name.removeprefix("no_") in keys
        if not is_left_out:
            rest.append(word)
    parsed = parse(rest)
    return parsed if isinstance(parsed, str) else None


def settings_of(arguments: Any) -> dict[str, Any]:
    settings = {name: getattr(arguments, name) for name in field_names(_CLASS)}
    settings = {
        name: str(value) if isinstance(value, Path) else value
        for name, value in settings.items()
        if name not in _FOLDED
    }
    settings["include_for_metrics"] = set(settings.get("include_for_metrics", ()))
    if settings.get("warmup_ratio") in (None, settings["warmup_steps"]):
        settings.pop("warmup_ratio", None)
    if "runs" in (settings.get("logging_dir") or ""):
        del settings["logging_dir"]  # it holds the time
    return settings


def migrated(program: str, words: list[str], parsed: Any) -> tuple[str, str]:
    """Holds the arguments that `migrate` writes against those that the real parser made."""
    command = [program, "migrate", "--from", RELEASE, "--to", RELEASE, "-o", "-", "--", *words]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        return f"{FAULT}: migrate fails", done.stderr[:300]
    try:
        ours = settings_of(construct(_CLASS, json.loads(done.stdout)))
    except Exception as error:
        return f"{FAULT}: the constructor refuses the output", str(error)
    real = settings_of(parsed)
    names = [name for name in {**real, **ours} if ours.get(name) != real.get(name)]
    said = "; ".join(f"{name} is {ours.get(name)!r}, not {real.get(name)!r}" for name in names)
    if not names:
        return "both accept, with the same settings", said
    if set(names) <= {"fsdp", "fsdp_config"}:
        return "both accept, and migrate respells the FSDP settings", said
    if names == ["debug"] and " " in real["debug"]:
        return "both accept, and the library garbles --tpu_metrics_debug", said
    return f"{FAULT}: other settings", said


def compare(program: str, words: list[str], spoiled: str | None) -> tuple[str, str]:
    parsed = parse(words)
    refusal = parsed if isinstance(parsed, str) else None
    errors = [error for file in errors_by_input(program, "--", *words).values() for error in file]
    if refusal or errors:
        outcome = outcome_of(refusal, errors, spoiled, functools.partial(refusal_without, words))
        said = f"{refusal}; {[finding['message'] for finding in errors]}"
    else:
        outcome, said = migrated(program, words, parsed)
    return outcome, f"{said} in {shlex.join(words)}"


if __name__ == "__main__":
    rng = random.Random(f"{sys.argv[2]} {RELEASE}")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for _ in range(int(sys.argv[3])):
            print(json.dumps(compare(sys.argv[1], *draw(rng))))

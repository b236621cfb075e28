"""Answers the requests of `migrate`, one JSON object a line. Runs in one release's Python."""

from __future__ import annotations

import copy
import json
import random
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest import mock

import torch
from transformers import training_args

from tools.differential.migrate_draw import Arguments, draw
from tools.differential.migrate_meaning import Meaning, attributes_of, meaning_of
from tools.real import library

_NESTED = ("fsdp_config", "accelerator_config")


def _build(cls: str, arguments: Arguments, processes: int) -> tuple[Any, Meaning]:
    with library.pretend_machine(processes):
        instance = library.CLASSES[cls](**copy.deepcopy(arguments))
        return instance, meaning_of(instance)


def make(seed: str, cls: str, kind: str, processes: int, path: str) -> dict[str, Any]:
    """Draws until the constructor and the FSDP plugin accept, and saves the object."""
    rng = random.Random(seed)
    for _ in range(1000):
        arguments = draw(rng, library.CLASSES[cls], kind)
        given = dict(arguments)
        if kind == "deepspeed" and rng.random() < 0.5:
            given["deepspeed"] = str(Path(path).with_name("deepspeed.json"))
            Path(given["deepspeed"]).write_text(json.dumps(arguments["deepspeed"]))
        try:
            instance, meaning = _build(cls, given, processes)
        except Exception:
            continue
        torch.save(instance, path)
        # As with a real checkpoint, only the pickle is left to tell.
        Path(path).with_name("deepspeed.json").unlink(missing_ok=True)
        return {"arguments": arguments, "meaning": meaning}
    raise RuntimeError(f"{library.RELEASE} accepts no {kind} arguments")


def load(cls: str, arguments: Arguments, processes: int) -> dict[str, Any]:
    try:
        return {"meaning": _build(cls, arguments, processes)[1]}
    except Exception as error:
        return {"error": f"{type(error).__name__}: {error}"}


def _each_left_out(arguments: Arguments) -> Iterator[tuple[str, Arguments]]:
    for key, value in arguments.items():
        yield key, {k: v for k, v in arguments.items() if k != key}
        for inner in value if key in _NESTED and isinstance(value, dict) else ():
            rest = {k: v for k, v in value.items() if k != inner}
            yield f"{key}.{inner}", {**arguments, key: rest}


def spare(cls: str, arguments: Arguments, same_release: bool) -> list[str]:
    """The keys without which the run is the same; in its own release, the whole object too."""

    def outcome(given: Arguments) -> Any:
        if "logging_dir" in library.field_names(library.CLASSES[cls]):
            given = {"logging_dir": "default", **given}  # the real default holds a time stamp
        try:
            instance, meaning = _build(cls, given, processes=2)  # some keys need several
        except Exception:
            return None
        return meaning, attributes_of(instance) if same_release else None

    whole = outcome(arguments)
    return [key for key, rest in _each_left_out(arguments) if outcome(rest) == whole]


def main() -> None:
    answers, sys.stdout = sys.stdout, sys.stderr
    # Some constructors only ask whether Apex is there.
    sys.modules["apex"] = mock.Mock()
    training_args.is_apex_available = lambda: True
    operations: dict[str, Any] = {"make": make, "load": load, "spare": spare}
    for line in sys.stdin:
        request = json.loads(line)
        print(json.dumps(operations[request.pop("operation")](**request)), file=answers, flush=True)


if __name__ == "__main__":
    main()

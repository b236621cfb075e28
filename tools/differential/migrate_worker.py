"""Answers the requests of `migrate`, one JSON object a line. Runs in one release's Python."""

from __future__ import annotations

import copy
import dataclasses
import functools
import importlib.util
import json
import random
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from unittest import mock

import torch
from transformers import training_args

from tools.differential.migrate_draw import Arguments, draw
from tools.differential.migrate_meaning import Meaning, attributes_of, meaning_of
from tools.real import library

_NESTED = ("fsdp_config", "accelerator_config")


def _each_left_out(arguments: Arguments) -> Iterator[tuple[str, Arguments]]:
    for key, value in arguments.items():
        yield key, {k: v for k, v in arguments.items() if k != key}
        for inner in value if key in _NESTED and isinstance(value, dict) else ():
            rest = {k: v for k, v in value.items() if k != inner}
            yield f"{key}.{inner}", {**arguments, key: rest}


@dataclasses.dataclass
class Worker:
    """Each public method but `serve` is a request."""

    classes: dict[str, Any]
    draw: Callable[[random.Random, type, str], Arguments]
    meaning_of: Callable[[Any], Meaning]

    def _build(self, cls: str, arguments: Arguments, processes: int) -> tuple[Any, Meaning]:
        with library.pretend_machine(processes):
            instance = self.classes[cls](**copy.deepcopy(arguments))
            return instance, self.meaning_of(instance)

    def contents(self) -> dict[str, Any]:
        return {"release": library.RELEASE, "classes": list(self.classes)}

    def defaults(self, cls: str) -> Meaning:
        return self._build(cls, {"output_dir": "o"}, processes=2)[1]

    def make(self, seed: str, cls: str, kind: str, processes: int, path: str) -> dict[str, Any]:
        """Draws until the constructor and the FSDP plugin accept, and saves the object."""
        rng = random.Random(seed)
        for _ in range(1000):
            arguments = self.draw(rng, self.classes[cls], kind)
            given = dict(arguments)
            if kind == "deepspeed" and rng.random() < 0.5:
                given["deepspeed"] = str(Path(path).with_name("deepspeed.json"))
                Path(given["deepspeed"]).write_text(json.dumps(arguments["deepspeed"]))
            try:
                instance, meaning = self._build(cls, given, processes)
            except Exception:
                continue
            torch.save(instance, path)
            # As with a real checkpoint, only the pickle is left to tell.
            Path(path).with_name("deepspeed.json").unlink(missing_ok=True)
            return {"arguments": arguments, "meaning": meaning}
        raise RuntimeError(f"{library.RELEASE} accepts no {kind} arguments")

    def load(self, cls: str, arguments: Arguments, processes: int) -> dict[str, Any]:
        try:
            return {"meaning": self._build(cls, arguments, processes)[1]}
        except Exception as error:
            return {"error": f"{type(error).__name__}: {error}"}

    def takes(self, cls: str, name: str, value: Any) -> bool:
        """Whether the argument is declared for such a value. The constructor tests no type."""
        outer, _, inner = name.partition(".")
        field = self.classes[cls].__dataclass_fields__.get(outer)
        if field is None or not field.init:
            return False
        if inner:
            return True
        if value is None:
            return field.default is None
        if isinstance(value, str) and value not in field.metadata.get("choices", [value]):
            return False
        declared = str(field.type).lower()
        if isinstance(value, float) and value % 1:
            return "float" in declared
        return not (isinstance(value, str) and "bool" in declared and "str" not in declared)

    def spare(self, cls: str, arguments: Arguments, same_release: bool) -> list[str]:
        """The keys without which the run is the same; in its own release, the object too."""

        def outcome(given: Arguments) -> Any:
            if "logging_dir" in library.field_names(self.classes[cls]):
                given = {"logging_dir": "default", **given}  # the real default holds a time stamp
            try:
                instance, meaning = self._build(cls, given, processes=2)  # some keys need several
            except Exception:
                return None
            return meaning, attributes_of(instance) if same_release else None

        whole = outcome(arguments)
        return [key for key, rest in _each_left_out(arguments) if outcome(rest) == whole]

    def serve(self) -> None:
        answers, sys.stdout = sys.stdout, sys.stderr
        # Some constructors only ask whether Apex is there.
        sys.modules["apex"] = mock.Mock()
        training_args.is_apex_available = lambda: True
        # Each constructor looks on the disk for every tracker.
        importlib.util.find_spec = functools.cache(importlib.util.find_spec)
        for request in map(json.loads, sys.stdin):
            answer = getattr(self, request.pop("operation"))(**request)
            print(json.dumps(answer), file=answers, flush=True)


if __name__ == "__main__":
    Worker(library.CLASSES, draw, meaning_of).serve()

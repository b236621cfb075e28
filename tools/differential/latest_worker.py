"""Answers the requests of `latest`. Runs in the newest stack's Python."""

from __future__ import annotations

import importlib
import json
import sys
from typing import Any

from tools.real import library

# A name in a file chooses only among the classes of these, and never what is imported.
_LIBRARIES = ("transformers", "trl", "sentence_transformers")
_TRL_EXPERIMENTS = ("bco", "cpo", "gkd", "kto", "nash_md", "online_dpo", "orpo", "ppo", "xpo")
_BASE = library.CLASSES["TrainingArguments"]


def _class_in(package: str, name: str) -> type:
    experiments = [f"trl.experimental.{each}" for each in _TRL_EXPERIMENTS if package == "trl"]
    for module in (package, *experiments):
        try:
            found = getattr(importlib.import_module(module), name)
        except (ImportError, AttributeError):
            continue
        if isinstance(found, type) and issubclass(found, _BASE):
            return found
    raise LookupError(f"{package} has no {name}")


def load(stored_class: str, arguments: dict[str, Any], processes: int) -> dict[str, str]:
    package, name = stored_class.partition(".")[0], stored_class.rpartition(".")[2]
    try:
        if package in _LIBRARIES:
            library.construct(_class_in(package, name), arguments, processes)
            return {"kind": f"in its own class, of {package}"}
        fields = library.field_names(_BASE)
        library.construct(_BASE, {k: v for k, v in arguments.items() if k in fields}, processes)
        return {"kind": "the base fields of a project's own class"}
    except Exception as error:
        return {"error": f"{type(error).__name__}: {error}"}


if __name__ == "__main__":
    answers, sys.stdout = sys.stdout, sys.stderr
    for request in map(json.loads, sys.stdin):
        del request["operation"]
        print(json.dumps(load(**request)), file=answers, flush=True)

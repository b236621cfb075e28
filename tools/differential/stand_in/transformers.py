"""A recording stand-in for the release in $STAND_IN_RELEASE, with a few fields that have changed.

Its Trainer trains nothing, and prints what a real one would act on.
"""

from __future__ import annotations

import argparse
import dataclasses
import os
from typing import Any

_RELEASE = tuple(int(part) for part in os.environ["STAND_IN_RELEASE"].split("."))
_NEVER = (99, 0)

# Each field's default, and the releases from which and below which it exists.
_FIELDS: dict[str, tuple[Any, tuple[int, int], tuple[int, int]]] = {
    "output_dir": ("out", (3, 0), _NEVER),
    "per_device_train_batch_size": (8, (3, 0), _NEVER),
    "save_strategy": ("steps", (4, 4), _NEVER),
    "evaluation_strategy": ("no" if _RELEASE < (4, 41) else None, (3, 2), (4, 51)),
    "eval_strategy": ("no", (4, 41), _NEVER),
    "no_cuda": (False, (3, 0), (5, 0)),
    "use_cpu": (False, (4, 32), _NEVER),
    "warmup_ratio": (0.0, (4, 4), (5, 15)),
    "warmup_steps": (0.0, (3, 0), _NEVER),
    # A target has their old defaults written.
    "optim": ("", (3, 0), _NEVER),
    "report_to": ("", (3, 0), _NEVER),
    "accelerator_config": ("", (4, 38), _NEVER),
    "average_tokens_across_devices": ("", (4, 46), _NEVER),
}


def _fold_old_fields(args: Any) -> None:
    if _RELEASE >= (4, 41) and getattr(args, "evaluation_strategy", None) is not None:
        args.eval_strategy = args.evaluation_strategy
    if getattr(args, "no_cuda", False):
        args.use_cpu = True


TrainingArguments = dataclasses.make_dataclass(
    "TrainingArguments",
    [
        (name, Any, dataclasses.field(default=default))
        for name, (default, first, below) in _FIELDS.items()
        if first <= _RELEASE < below
    ],
    namespace={"__post_init__": _fold_old_fields},
)


class HfArgumentParser:
    def __init__(self, dataclass_types: Any) -> None:
        self._class = dataclass_types

    def parse_args_into_dataclasses(self) -> tuple[Any]:
        parser = argparse.ArgumentParser()
        for field in dataclasses.fields(self._class):
            if isinstance(field.default, bool):
                parser.add_argument(f"--{field.name}", action="store_true")
            else:
                kind = str if field.default is None or isinstance(field.default, str) else float
                parser.add_argument(f"--{field.name}", type=kind, default=field.default)
        return (self._class(**vars(parser.parse_args())),)


class Trainer:
    def __init__(self, args: Any) -> None:
        self.args = args

    def train(self) -> None:
        args, steps = self.args, 10_000
        if _RELEASE >= (5, 0) and args.warmup_steps < 1:
            warmup = steps * args.warmup_steps
        else:
            warmup = args.warmup_steps or steps * args.warmup_ratio
        evaluation = args.eval_strategy if _RELEASE >= (4, 41) else args.evaluation_strategy
        print("trains:", evaluation, args.use_cpu, round(warmup))

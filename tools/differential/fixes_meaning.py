"""What the drawn settings mean to the Trainer. Written from its source, not from `schemas/`."""

from __future__ import annotations

import contextlib
from typing import Any

Settings = dict[str, Any]
Version = tuple[int, ...]

_FIRST: Version = (4, 20)
_NEWEST: Version = (99,)
# The first release that takes a key, and the first that no longer does.
_LIVES: dict[str, tuple[Version, Version]] = {
    "evaluation_strategy": (_FIRST, (4, 51)),
    "eval_strategy": ((4, 41), _NEWEST),
    "per_gpu_train_batch_size": (_FIRST, (5, 0)),
    "no_cuda": (_FIRST, (5, 0)),
    "use_cpu": ((4, 32), _NEWEST),
    "warmup_ratio": (_FIRST, (5, 15)),
    "group_by_length": (_FIRST, (5, 2)),
    "train_sampling_strategy": ((5, 2), _NEWEST),
    "adafactor": (_FIRST, (5, 0)),
    "jit_mode_eval": (_FIRST, (5, 0)),
    "sharded_ddp": (_FIRST, (4, 35)),
}
_DEFAULTS: Settings = {
    "output_dir": None,
    "per_device_eval_batch_size": 8,
    "per_device_train_batch_size": 8,
    "save_total_limit": None,
    "seed": 42,
    "eval_strategy": "no",
    "use_cpu": False,
    "warmup_steps": 0,
    "train_sampling_strategy": "random",
    "optim": "default",
    "jit_mode_eval": False,
    "save_strategy": "steps",
    "lr_scheduler_type": "linear",
    "learning_rate": 5e-5,
    "max_steps": -1,
    "gradient_checkpointing": False,
    "sharded_ddp": "",
    "fsdp_config": {},
}
SETTINGS = {*_LIVES, *_DEFAULTS}
_READS_INLINE_PREFIXES: Version = (4, 51)
_TAKES_FRACTIONAL_STEPS: Version = (5, 0)


def version_of(release: str) -> Version:
    return tuple(int(part) for part in release.split("."))


def _meant(key: str, value: Any) -> Any:
    """What the author meant by a value, even one that the constructor refuses."""
    if key.endswith("_strategy") and value is False:
        return "no"
    if not isinstance(value, str):
        return value
    with contextlib.suppress(ValueError):
        return float(value)
    return {"true": True, "false": False, "null": None}.get(value.lower(), value.lower())


def meaning_of(settings: Settings, target: Version | None) -> Settings:
    m = _DEFAULTS | {key: _meant(key, value) for key, value in settings.items()}
    # Where a release takes both names, the old one wins if it is set.
    m["eval_strategy"] = m.pop("evaluation_strategy", None) or m["eval_strategy"]
    if size := m.pop("per_gpu_train_batch_size", None):
        m["per_device_train_batch_size"] = size
    m["use_cpu"] = m.pop("no_cuda", False) or m["use_cpu"]
    if m.pop("group_by_length", False):
        m["train_sampling_strategy"] = "group_by_length"
    if m.pop("adafactor", False):
        m["optim"] = "adafactor"
    if target and target >= _LIVES["jit_mode_eval"][1]:
        del m["jit_mode_eval"]  # it only made evaluation faster
    ratio = m.pop("warmup_ratio", 0)
    ratio_wins = target and _TAKES_FRACTIONAL_STEPS <= target < _LIVES["warmup_ratio"][1]
    if ratio and (ratio_wins or not m["warmup_steps"]):
        m["warmup_steps"] = ratio
    if target and target >= _READS_INLINE_PREFIXES:
        m["fsdp_config"] = {k.removeprefix("fsdp_"): v for k, v in m["fsdp_config"].items()}
    return m


def refused_keys(settings: Settings, release: Version) -> set[str]:
    lives = {key: _LIVES.get(key, (_FIRST, _NEWEST)) for key in settings}
    steps = _meant("warmup_steps", settings.get("warmup_steps", 0))
    if isinstance(steps, float) and 0 < steps < 1:
        lives["warmup_steps"] = (_TAKES_FRACTIONAL_STEPS, _NEWEST)
    return {key for key, (first, gone) in lives.items() if not first <= release < gone}


def has_a_release(settings: Settings) -> bool:
    return any(not refused_keys(settings, first) for first, _ in _LIVES.values())

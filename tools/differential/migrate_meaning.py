"""Reduces an arguments object to what the Trainer acts on, in words common to all releases.

This is the oracle. It is written from the library's source and uses none of the program's data.
"""

from __future__ import annotations

import dataclasses
import enum
import logging
import math
from typing import Any

from tools.differential.migrate_fsdp import fsdp_meaning
from tools.real import library

Meaning = dict[str, Any]

# Machine state, secrets, and old names that the constructor has folded into their successors.
_NOT_SETTINGS = (
    "local_rank",
    "hub_token",
    "push_to_hub_token",
    "adafactor",
    "fp16_backend",
    "fsdp_config",
    "fsdp_min_num_params",
    "fsdp_transformer_layer_cls_to_wrap",
    "push_to_hub_model_id",
    "push_to_hub_organization",
    "tpu_metrics_debug",
)
_RENAMED = {
    "evaluation_strategy": "eval_strategy",
    "no_cuda": "use_cpu",
    "xpu_backend": "ddp_backend",
    "torchdynamo": "torch_compile_backend",
}


def _plain(value: Any) -> Any:
    if value is None or type(value) in (bool, int, float, str):
        return value
    if isinstance(value, enum.Enum):
        return value.value
    if dataclasses.is_dataclass(value):
        return _plain(vars(value))
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, (list, tuple)) else value


def _fold_old_names(m: Meaning) -> None:
    for old, new in _RENAMED.items():
        if old in m:
            value = m.pop(old)
            m[new] = m[new] if m.get(new) else value if new not in m or value else m[new]
    for ending in ("", "_kwargs"):  # of these two, the new name wins
        if f"activation_checkpointing{ending}" in m:
            m[f"gradient_checkpointing{ending}"] = m.pop(f"activation_checkpointing{ending}")
    for kind in ("train", "eval"):
        if size := m.pop(f"per_gpu_{kind}_batch_size", None):
            m[f"per_device_{kind}_batch_size"] = size
    if "group_by_length" in m:
        m["train_sampling_strategy"] = "group_by_length" if m.pop("group_by_length") else "random"
    inputs = ["inputs"] if m.pop("include_inputs_for_metrics", False) else []
    m["include_for_metrics"] = sorted({*m.get("include_for_metrics", []), *inputs})
    loose = {key: m.pop(key) for key in ("dispatch_batches", "split_batches") if key in m}
    for key, value in (m.pop("accelerator_config", None) or loose).items():
        m[f"accelerator_config.{key}"] = value


def _fold_spellings(m: Meaning) -> None:
    ratio, steps = m.pop("warmup_ratio", None), m.pop("warmup_steps")
    if 0 < steps < 1 and "overwrite_output_dir" not in m:  # 5.x reads it as a ratio
        ratio, steps = steps, 0
    if ratio and not steps and m["max_steps"] > 0:
        steps = math.ceil(ratio * m["max_steps"])
    m["warmup"] = ["steps", steps] if steps else ["ratio", ratio] if ratio else None
    for key in ("log_level", "log_level_replica"):
        if isinstance(m[key], int):
            m[key] = "passive" if m[key] < 0 else logging.getLevelName(m[key]).lower()
    seen = m.get("include_num_input_tokens_seen", False)
    m["include_num_input_tokens_seen"] = {True: "all", False: "no"}.get(seen, seen)
    m["lr_scheduler_kwargs"] = m.get("lr_scheduler_kwargs") or {}
    m["optim"] = {"adamw_8bit": "adamw_bnb_8bit"}.get(m["optim"], m["optim"])
    m["torch_compile"] = bool(m.get("torch_compile") or m["torch_compile_backend"])


def attributes_of(arguments: Any) -> Meaning:
    """The arguments as the constructor left them, whether or not the Trainer acts on them."""
    return {name: _plain(getattr(arguments, name)) for name in library.field_names(type(arguments))}


def meaning_of(arguments: Any) -> Meaning:
    """Call it on the pretend machine, straight after the constructor."""
    m = {k: v for k, v in attributes_of(arguments).items() if k not in _NOT_SETTINGS}
    _fold_old_names(m)
    _fold_spellings(m)
    # Releases without these fields behave as if they had these values.
    m.setdefault("save_safetensors", "overwrite_output_dir" not in m)
    m.setdefault("average_tokens_across_devices", False)
    if arguments.world_size == 1:
        del m["average_tokens_across_devices"]  # there is nothing to average
    if arguments.deepspeed:
        if mismatches := arguments.hf_deepspeed_config.mismatches:
            raise ValueError(f"the Trainer refuses the DeepSpeed config: {mismatches}")
        m["deepspeed"] = _plain(arguments.hf_deepspeed_config.config)
        m["deepspeed"].pop("steps_per_print", None)  # Accelerate overwrites it
        m["deepspeed"].pop("checkpoint", None)  # the constructor's copy of save_on_each_node
    m["fsdp"] = bool(arguments.fsdp)
    m.update({f"fsdp_config.{key}": value for key, value in fsdp_meaning(arguments).items()})
    return m

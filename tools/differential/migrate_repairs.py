"""The ways in which a user could give the target a setting that the output lost."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from tools.differential.migrate_library import Json

# The keys under which an older or newer release takes the same value.
_SAME_VALUE = {
    "eval_strategy": ["evaluation_strategy"],
    "gradient_checkpointing": ["activation_checkpointing"],
    "use_cpu": ["no_cuda"],
    "torch_compile_backend": ["torchdynamo"],
    "max_length": ["max_seq_length"],
    "max_completion_length": ["max_target_length"],
    "use_liger_kernel": ["use_liger_loss"],
    "log_unique_prompts": ["wandb_log_unique_prompts"],
    "accelerator_config.dispatch_batches": ["dispatch_batches"],
    "accelerator_config.split_batches": ["split_batches"],
    "fsdp_config.forward_prefetch": ["fsdp_config.forward_prefect"],
    "fsdp_config.min_num_params": ["fsdp_min_num_params"],
}
_STRATEGIES = ("full_shard", "shard_grad_op", "no_shard", "hybrid_shard", "hybrid_shard_zero2")


def with_setting(arguments: Json, key: str, value: Any) -> Json:
    outer, _, inner = key.partition(".")
    return {**arguments, outer: {**(arguments.get(outer) or {}), inner: value} if inner else value}


def without(arguments: Json, key: str) -> Json:
    outer, _, inner = key.partition(".")
    if inner and isinstance(arguments.get(outer), dict):
        return {**arguments, outer: without(arguments[outer], inner)}
    return {name: value for name, value in arguments.items() if name != key}


def _fsdp_words(output: Json, key: str, value: Any) -> Iterator[tuple[str, Any]]:
    words = output["fsdp"].split() if isinstance(output.get("fsdp"), str) else []
    if key == "fsdp_config.sharding_strategy":
        yield "fsdp", " ".join([value.lower(), *(w for w in words if w not in _STRATEGIES)])
        yield "fsdp_config.reshard_after_forward", value.lower()
    if key == "fsdp_config.cpu_offload" and value and words:
        yield "fsdp", " ".join([*words, "offload"])


def repairs(output: Json, key: str, value: Any) -> Iterator[tuple[str, Any]]:
    """Arguments, each of which may give the oracle's setting `key` the source's `value`."""
    for name in (key, *_SAME_VALUE.get(key, [])):
        yield name, value
    if key.startswith("fsdp_config.") and value is not None:
        yield key.replace(".", ".fsdp_"), value
        if isinstance(value, (bool, str)):
            yield key, str(value).lower()
        yield from _fsdp_words(output, key, value)
    elif key == "warmup" and value:
        yield "warmup_steps", value[1]
        if value[0] == "ratio":
            yield "warmup_ratio", value[1]
    elif key == "train_sampling_strategy":
        yield "group_by_length", value == "group_by_length"
    elif key == "include_for_metrics":
        yield "include_inputs_for_metrics", "inputs" in value
    elif key == "include_num_input_tokens_seen":
        yield key, value != "no"

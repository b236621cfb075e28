"""Draws argument sets from what the real class declares, without the help of our catalog."""

from __future__ import annotations

import dataclasses
import random
from typing import Any

from transformers import Seq2SeqTrainingArguments

FIELDS = {field.name: field for field in dataclasses.fields(Seq2SeqTrainingArguments) if field.init}

# These reach for the network, hold secrets, or are the launcher's to set.
_LEFT_OUT = ("push_to_hub_", "hub_token", "local_rank", "output_dir", "parallelism_config")

_STRATEGIES = ["no", "steps", "epoch"]
_INTERVALS = [0, 1, 10, 40, 100, 500, 0.1, 0.3, 0.25, 0.5, 2.5, 200.0]
_LEVELS = ["debug", "info", "warning", "passive"]
_BACKENDS = ["auto", "apex", "cpu_amp"]
_FSDP_SWITCH = [True, False, "true", "false"]
_FSDP_KEYS: dict[str, list[Any]] = {
    "version": [1, 2],
    "min_num_params": [0, 1000],
    "fsdp_min_num_params": [0, 1000],
    "transformer_layer_cls_to_wrap": ["Block", ["Block", "Head"]],
    "fsdp_transformer_layer_cls_to_wrap": ["Block"],
    "backward_prefetch": ["backward_pre", "BACKWARD_POST"],
    "auto_wrap_policy": ["TRANSFORMER_BASED_WRAP", "SIZE_BASED_WRAP", "FULL_SHARD"],
    "state_dict_type": ["FULL_STATE_DICT", "SHARDED_STATE_DICT"],
    "reshard_after_forward": [True, False, "full_shard"],
    "forward_prefetch": _FSDP_SWITCH,
    "sync_module_states": _FSDP_SWITCH,
    "use_orig_params": _FSDP_SWITCH,
    "cpu_ram_efficient_loading": _FSDP_SWITCH,
    "activation_checkpointing": [True, False],
    "xla": [False],
}

# Values that some release takes. Any one release refuses some, and many of their combinations.
_VALUES: dict[str, list[Any]] = {
    "eval_strategy": _STRATEGIES,
    "evaluation_strategy": _STRATEGIES,
    "logging_strategy": _STRATEGIES,
    "save_strategy": [*_STRATEGIES, "steps", "best"],
    "eval_steps": _INTERVALS,
    "save_steps": _INTERVALS,
    "logging_steps": _INTERVALS,
    "warmup_steps": [0, 1, 100, 0.1, 10.0],
    "hub_strategy": ["end", "every_save", "checkpoint", "all_checkpoints"],
    "lr_scheduler_type": [
        *("linear", "cosine", "inverse_sqrt", "reduce_lr_on_plateau", "greedy"),
        *("cosine_with_min_lr", "warmup_stable_decay"),
    ],
    "optim": ["adamw_hf", "adamw_torch", "adafactor", "paged_adamw_8bit", "adamw_apex_fused"],
    "log_level": _LEVELS,
    "log_level_replica": _LEVELS,
    "half_precision_backend": _BACKENDS,
    "fp16_backend": _BACKENDS,
    "ddp_backend": ["nccl", "gloo"],
    "xpu_backend": ["mpi", "ccl"],
    "torchdynamo": ["eager"],
    "torch_compile_backend": ["eager", "inductor"],
    "torch_compile_mode": ["default"],
    "train_sampling_strategy": ["random", "group_by_length"],
    "dataloader_multiprocessing_context": ["spawn"],
    "dataloader_num_workers": [0, 2],
    "dataloader_prefetch_factor": [2, 4],
    "include_num_input_tokens_seen": [True, False],
    "include_for_metrics": [["inputs"], ["inputs", "loss"]],
    "label_names": [["labels"], ["start", "end"]],
    "optim_target_modules": [["attn", "mlp"]],
    "report_to": ["none", "tensorboard", ["tensorboard", "wandb"], ["none"]],
    "metric_for_best_model": ["loss", "accuracy"],
    "debug": ["", "underflow_overflow", ["underflow_overflow"]],
    "sharded_ddp": ["", "simple", "zero_dp_2 offload", "offload", "zero_dp_2 zero_dp_3"],
    "fsdp": [
        *("", True, False, "full_shard", "full_shard auto_wrap", "shard_grad_op offload"),
        *("offload", "hybrid_shard", "no_shard", "full_shard shard_grad_op"),
        *(["full_shard", "auto_wrap"], ["offload"]),
    ],
    "fsdp_min_num_params": [0, 1000],
    "accelerator_config": [
        *({"split_batches": True}, {"non_blocking": True}, {"even_batches": False}),
        *({"split": True}, '{"split_batches": true}'),
    ],
    "deepspeed": [
        {"zero_optimization": {"stage": 2}, "train_micro_batch_size_per_gpu": "auto"},
        {"train_batch_size": "auto"},
    ],
    "lr_scheduler_kwargs": [{"num_cycles": 2}],
    "gradient_checkpointing_kwargs": [{"use_reentrant": False}, '{"use_reentrant": false}'],
    "activation_checkpointing_kwargs": [{"use_reentrant": True}, '{"use_reentrant": true}'],
    "liger_kernel_config": [{"rope": True}],
    "trackio_static_space_id": ["me/space"],
}

# Arguments that the constructor holds against each other.
_FAMILIES = [
    "eval_strategy evaluation_strategy save_strategy eval_steps save_steps load_best_model_at_end",
    "eval_strategy evaluation_strategy logging_strategy logging_steps eval_steps lr_scheduler_type",
    "fp16 bf16 fp16_full_eval bf16_full_eval half_precision_backend fp16_backend sharded_ddp",
    "fsdp fsdp_config fsdp_min_num_params fsdp_transformer_layer_cls_to_wrap",
    "fsdp fsdp_config gradient_checkpointing activation_checkpointing save_only_model deepspeed",
    "dataloader_num_workers dataloader_prefetch_factor warmup_steps warmup_ratio optim",
    "debug tpu_metrics_debug accelerator_config include_for_metrics include_inputs_for_metrics",
]

# Names that only some releases have, and slips.
_STRANGERS: dict[str, Any] = {
    "evaluation_strategy": "epoch",
    "eval_strategy": "epoch",
    "warmup_ratio": 0.1,
    "group_by_length": True,
    "save_safetensors": True,
    "use_liger_kernel": True,
    "activation_checkpointing": True,
    "logging_dir": "logs",
    "dispatch_batches": None,
    "learning_rte": 0.001,
    "num_train_epoch": 2,
}
_JUNK: list[Any] = [None, None, "bogus", "", "false", "3", -1, -0.5, 0, 1.5, 7, True, [], ["x"], {}]


def usable_fields() -> list[str]:
    return [name for name in FIELDS if not name.startswith(_LEFT_OUT)]


def plausible_value(rng: random.Random, name: str) -> Any:
    if name == "fsdp_config":
        keys = rng.sample(list(_FSDP_KEYS), rng.randint(1, 3))
        return {key: rng.choice(_FSDP_KEYS[key]) for key in keys}
    if name in _VALUES:
        return rng.choice(_VALUES[name])
    declared = str(FIELDS[name].type)
    if "bool" in declared:
        return rng.random() < 0.7
    if "float" in declared:
        return rng.choice([0.1, 0.5, 3e-5])
    if "int" in declared:
        return rng.choice([1, 2, 16])
    return rng.choice(["name", "a/b c"])


def plausible_arguments(rng: random.Random) -> dict[str, Any]:
    names = [name for name in rng.choice(_FAMILIES).split() if rng.random() < 0.6]
    names += rng.sample(usable_fields(), rng.randint(2, 5))
    return {name: plausible_value(rng, name) for name in names if name in FIELDS}


def draw(rng: random.Random) -> tuple[dict[str, Any], str | None]:
    """An argument set, and the key that was given a junk value, if any."""
    arguments = {"output_dir": "out", **plausible_arguments(rng)}
    roll = rng.random()
    if roll < 0.08:
        stranger = rng.choice(list(_STRANGERS))
        # Beside the real key, a similar one counts as the script's own.
        arguments = {key: value for key, value in arguments.items() if key[:10] != stranger[:10]}
        arguments[stranger] = _STRANGERS[stranger]
    if roll < 0.6:
        return arguments, None
    # Few companions, so that no other fault hides this one.
    arguments = {key: value for key, value in arguments.items() if rng.random() < 0.4}
    spoiled = rng.choice(usable_fields() if roll < 0.85 else rng.choice(_FAMILIES).split())
    junk = rng.choice(_JUNK)
    if spoiled in ("accelerator_config", "deepspeed") and isinstance(junk, int):
        junk = 1.5  # the library would open, and then close, that file descriptor of ours
    return {**arguments, "output_dir": "out", spoiled: junk}, spoiled

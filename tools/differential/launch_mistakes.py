"""Mistakes to plant in a launch. Whether one matters is for the real libraries to say."""

from __future__ import annotations

import copy
from random import Random

from tools.differential.launch_case import Case, Json

_GONE = object()
Mistakes = tuple[tuple[str, object], ...]

_IN_DEEPSPEED: Mistakes = (
    *(("train_micro_batch_size_per_gpu", value) for value in (3, "2", 0)),
    *(("gradient_accumulation_steps", value) for value in (3, "4", _GONE)),
    *(("gradient_clipping", value) for value in (0.3, "1.0")),
    *((f"{name}.enabled", value) for name in ("fp16", "bf16") for value in (True, False, "true")),
    ("fp16.loss_scale", "auto"),
    ("fp16.loss_scale_windw", 500),
    ("bfloat16.enabled", True),
    ("optimizer.params.lr", 3e-4),
    ("optimizer.params.betas", [0.8, 0.9]),
    ("optimizer.params.eps", 1e-7),
    ("optimizer.params.weight_decay", 0.01),
    ("optimizer.params.momentum", "auto"),
    *(("optimizer.type", value) for value in ("AdamWW", "adamw", "adamw_torch")),
    ("scheduler.params.warmup_max_lr", 3e-4),
    ("scheduler.params.warmup_min_lr", 1e-6),
    ("scheduler.params.warmup_num_steps", 7),
    ("scheduler.params.total_num_steps", "auto"),
    ("scheduler.params.total_num_steps", _GONE),
    *(("scheduler.type", value) for value in ("cosine", "WarmupCosineLR", "warmuplr")),
    ("zero_optimization", _GONE),
    *(("zero_optimization.stage", value) for value in (4, "auto", "2", _GONE)),
    ("zero_optimization.overlap_com", True),
    ("zero_optimization.overlap_comm", "auto"),
    ("zero_optimization.cpu_offload", True),
    ("zero_optimization.allgather_bucket_size", "auto"),
    ("zero_optimization.reduce_bucket_size", -1),
    ("zero_optimization.stage3_prefetch_bucket_size", "auto"),
    ("zero_optimization.stage3_max_live_parameters", "auto"),
    ("zero_optimization.stage3_gather_fp16_weights_on_model_save", True),
    ("zero_optimization.offload_optimizer", True),
    *(("zero_optimization.offload_optimizer.device", value) for value in ("gpu", "auto", "CPU")),
    ("zero_optimization.offload_param.device", "cpu"),
    ("zero_optimization.offload_param.pin_memmory", True),
    ("steps_per_print", "auto"),
    ("gradient_acumulation_steps", 2),
    ("communication_data_type", "float8"),
    ("tensorboard.enable", True),
)
# With the count left to the machine, nobody can judge these.
_IN_THE_BATCH: Mistakes = tuple(("train_batch_size", value) for value in (8, 16, 32, 7, "16"))
_IN_LAUNCH_CONFIG: Mistakes = (
    *(("distributed_type", value) for value in ("NO", "multi_gpu", "DDP", _GONE)),
    *(("mixed_precision", value) for value in ("float16", "BF16", False, True)),
    *(("num_processes", value) for value in (-1, "two", _GONE)),
    ("num_procesess", 2),
    ("compute_environment", "LOCAL"),
    ("gpu_ids", "0"),
    ("gpu_ids", 0),
    ("dynamo_config.dynamo_backend", "TURBO"),
    ("parallelism_config", {}),
    ("zero_stage", 2),
)
_IN_A_SECTION: Mistakes = (
    *(("fsdp_config.fsdp_sharding_strategy", value) for value in ("FULL", "full_shard", 7)),
    ("fsdp_config.fsdp_auto_wrap_policy", "TRANSFORMER"),
    *(("fsdp_config.fsdp_state_dict_type", value) for value in ("FULL", "LOCAL_STATE_DICT")),
    ("fsdp_config.fsdp_backward_prefetch", "PRE"),
    ("fsdp_config.fsdp_backward_prefetch_policy", "BACKWARD_PRE"),
    ("fsdp_config.fsdp_offload_params", "cpu"),
    ("fsdp_config.fsdp_offload_param", True),
    ("fsdp_config.fsdp_reshard_after_forward", "FULL_SHARD"),
    ("fsdp_config.fsdp_version", 3),
    *(("deepspeed_config.zero_stage", value) for value in (4, "three")),
    ("deepspeed_config.zero_stag", 3),
    ("deepspeed_config.offload_optimizer_device", "gpu"),
    ("deepspeed_config.offload_param_device", "disk"),
    ("deepspeed_config.gradient_accumulation_steps", "auto"),
    ("deepspeed_config.gradient_clipping", "none"),
    ("deepspeed_config.zero3_init_flag", "maybe"),
)
_IN_LAUNCHER_FLAGS: dict[str, Mistakes] = {
    "launch": (
        ("mixed_precision", "float16"),
        ("num_processes", "two"),
        ("num_proceses", 2),
        ("nproc_per_node", 2),
        ("multi_gpu", None),
        ("use_fsdp", None),
        ("use_deepspeed", None),
        ("gpu_ids", "0"),
    ),
    "torchrun": (("num_processes", 2), ("nproc_per_node", "two"), ("max_restarts", "many")),
    "deepspeed": (("nproc_per_node", 2), ("num_gpus", "two"), ("include", "localhost:0")),
}
_IN_ARGUMENTS: Mistakes = (("fsdp", "full_shard"), ("auto_find_batch_size", True))


def _put(mapping: Json, path: str, value: object) -> None:
    *parents, key = path.split(".")
    for parent in parents:
        mapping = mapping.setdefault(parent, {})
    if value is _GONE:
        mapping.pop(key, None)
    else:
        mapping[key] = copy.deepcopy(value)


def _fitting(mistakes: Mistakes, mapping: Json, needed: tuple[str, ...]) -> Mistakes:
    """Leaves out those inside one of the `needed` blocks that `mapping` lacks."""
    lacking = tuple(f"{block}." for block in needed if block not in mapping)
    return tuple(mistake for mistake in mistakes if not mistake[0].startswith(lacking))


def spoil(rng: Random, case: Case) -> None:
    places: list[tuple[Json, Mistakes, int]] = [
        (case.launcher_flags, _IN_LAUNCHER_FLAGS[case.launcher.split()[-1]], 2)
    ]
    if case.script == "train.py":
        places.append((case.flags, _IN_ARGUMENTS, 1))
    if case.deepspeed is not None:
        mistakes = _fitting(_IN_DEEPSPEED, case.deepspeed, ("optimizer", "scheduler"))
        places.append(
            (case.deepspeed, mistakes + (() if case.is_count_open else _IN_THE_BATCH), 20)
        )
    if case.launch_config is not None:
        inside = _fitting(_IN_A_SECTION, case.launch_config, ("fsdp_config", "deepspeed_config"))
        places.append((case.launch_config, _IN_LAUNCH_CONFIG + inside * 2, 8))
    mapping, mistakes, _ = rng.choices(places, [weight for *_, weight in places])[0]
    path, value = rng.choice(mistakes)
    _put(mapping, path, value)
    case.spoiled = path

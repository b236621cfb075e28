"""Seeded launches. Each part is sound by itself, but the parts may not go together."""

from __future__ import annotations

from random import Random

from tools.differential.launch_case import Case, Json
from tools.differential.launch_draw_deepspeed import launchers_deepspeed, trainers_deepspeed
from tools.differential.launch_draw_launchers import SWITCH, accelerate, any_launcher, some

_ARGUMENTS: dict[str, tuple[object, ...]] = {
    "per_device_train_batch_size": (1, 2, 4),
    "gradient_accumulation_steps": (1, 2, 4),
    "learning_rate": (2e-5, 1e-4),
    "weight_decay": (0.0, 0.1),
    "max_grad_norm": (0.5, 1.0),
    "adam_beta2": (0.95,),
    "adam_epsilon": (1e-6,),
    "warmup_steps": (5, 20),
    "max_steps": (50, 100),
    "lr_scheduler_type": ("cosine", "constant"),
}
_LAYERS = ("LlamaDecoderLayer", "LlamaMLP")
_STATE_DICTS = ("FULL_STATE_DICT", "SHARDED_STATE_DICT")
_POLICIES = ("TRANSFORMER_BASED_WRAP", "SIZE_BASED_WRAP", "NO_WRAP")
_EITHER_FSDP: dict[str, tuple[object, ...]] = {
    "transformer_layer_cls_to_wrap": _LAYERS,
    "state_dict_type": _STATE_DICTS,
    "activation_checkpointing": SWITCH,
    "cpu_ram_efficient_loading": SWITCH,
    "backward_prefetch": ("BACKWARD_PRE", "BACKWARD_POST", "NO_PREFETCH"),
    "forward_prefetch": SWITCH,
    "use_orig_params": SWITCH,
    "sync_module_states": (True, True, False),
    "min_num_params": (1000, 2000),
}
_LAUNCHER_FSDP = _EITHER_FSDP | {
    "auto_wrap_policy": _POLICIES,
    "sharding_strategy": ("FULL_SHARD", "SHARD_GRAD_OP", "HYBRID_SHARD", 1, 2),
    "offload_params": SWITCH,
}


def _arguments(rng: Random) -> Json:
    flags: Json = {"output_dir": "out", "report_to": "none", "save_strategy": "epoch"}
    flags |= some(rng, _ARGUMENTS, 0.25)
    precision = rng.choice(("bf16", "bf16", "fp16", None))
    if precision:
        flags[precision] = rng.choice((None, True))
    for switch, chance in (("gradient_checkpointing", 0.2), ("save_only_model", 0.15)):
        if rng.random() < chance:
            flags[switch] = True
    if rng.random() < 0.12:
        flags |= {"eval_strategy": "epoch", "load_best_model_at_end": True}
    if rng.random() < 0.04:
        flags[rng.choice(("auto_find_batch_size", "bf16_full_eval"))] = True
    return flags


def _launcher_fsdp_keys(rng: Random, chance: float) -> Json:
    keys = some(rng, _LAUNCHER_FSDP, chance)
    if rng.random() < chance:
        keys |= {"version": 2, **some(rng, {"reshard_after_forward": SWITCH}, 0.6)}
    return {f"fsdp_{key}": value for key, value in keys.items()}


def _fsdp(rng: Random, case: Case) -> None:
    by_launcher, by_trainer = rng.choice([(True, False)] * 2 + [(True, True)] * 2 + [(False, True)])
    if by_launcher:
        accelerate(rng, case, "FSDP", _launcher_fsdp_keys(rng, 0.3))
        if case.launch_config and rng.random() < 0.35:
            case.launcher_flags |= _launcher_fsdp_keys(rng, 0.15)
    else:
        any_launcher(rng, case)
    if by_trainer:
        words = [rng.choice(("full_shard", "full_shard", "shard_grad_op"))]
        words += [word for word, p in (("auto_wrap", 0.6), ("offload", 0.15)) if rng.random() < p]
        case.flags["fsdp"] = " ".join(words)
    if rng.random() < (0.7 if by_trainer else 0.2):
        case.flags["fsdp_config"] = "fsdp_config.json"
        case.fsdp_config = some(rng, _EITHER_FSDP | {"version": (1, 2)}, 0.22)


def _grpo(rng: Random, case: Case) -> None:
    case.script = "grpo.py"
    case.flags = {"output_dir": "out", "report_to": "none", "save_strategy": "epoch"}
    choices: dict[str, tuple[object, ...]] = {
        "per_device_train_batch_size": (1, 2, 3, 4),
        "gradient_accumulation_steps": (1, 2, 4),
        "num_generations": (2, 3, 4, 6, 8),
    }
    case.flags |= some(rng, choices, 0.8)
    if rng.random() < 0.3:
        case.flags |= {"eval_strategy": "epoch", "per_device_eval_batch_size": rng.choice((1, 4))}
    any_launcher(rng, case)
    if case.is_count_open:  # whether the groups fit is then a fact of the machine
        case.flags |= {"per_device_train_batch_size": 4, "per_device_eval_batch_size": 4}
        case.flags["num_generations"] = 4


def draw(rng: Random, has_trl: bool) -> Case:
    case = Case(processes=rng.choice((1, 2, 2, 3, 4, 4, 6, 8)), flags=_arguments(rng))
    kinds = (trainers_deepspeed, launchers_deepspeed, _fsdp, any_launcher, _grpo)
    rng.choices(kinds, (34, 20, 32, 4, 14 if has_trl else 0))[0](rng, case)
    return case

"""Draws launches with DeepSpeed, set up by the Trainer or by the launcher."""

from __future__ import annotations

from random import Random

from tools.differential.launch_case import Case, Json
from tools.differential.launch_draw_launchers import SWITCH, accelerate, any_launcher, some

_DEFAULTS = {
    "per_device_train_batch_size": 8,
    "gradient_accumulation_steps": 1,
    "learning_rate": 5e-5,
    "weight_decay": 0.0,
    "max_grad_norm": 1.0,
    "adam_beta2": 0.999,
    "adam_epsilon": 1e-8,
}
_ZERO_3: dict[str, tuple[object, ...]] = {
    "stage3_prefetch_bucket_size": ("auto", 5e7),
    "stage3_param_persistence_threshold": ("auto",),
    "stage3_gather_16bit_weights_on_model_save": SWITCH,
    "sub_group_size": (1e9,),
}


def _deepspeed_file(rng: Random, case: Case) -> Json:
    """Each value that the Trainer compares is "auto", absent, or what the arguments say."""
    given: Json = _DEFAULTS | case.flags

    def block(values: Json, chance: float = 0.8) -> Json:
        kept = {key: value for key, value in values.items() if rng.random() < chance}
        return {k: "auto" if v is None or rng.random() < 0.7 else v for k, v in kept.items()}

    batch, steps = given["per_device_train_batch_size"], given["gradient_accumulation_steps"]
    file = block(
        {"train_micro_batch_size_per_gpu": batch, "gradient_accumulation_steps": steps}, 0.93
    )
    file |= block({"train_batch_size": batch * steps * case.processes}, 0.7)
    file |= block({"gradient_clipping": given["max_grad_norm"]}, 0.5)
    for name in ("fp16", "bf16"):
        if rng.random() < 0.6:
            file[name] = block({"enabled": name in given}, 1)
    zero: Json = {"stage": rng.choice((0, 1, 2, 2, 3, 3))}
    zero |= some(rng, {"overlap_comm": SWITCH, "reduce_bucket_size": ("auto", 5e8)}, 0.3)
    if zero["stage"] >= 2 and rng.random() < 0.3:
        zero["offload_optimizer"] = {"device": rng.choice(("cpu", "none")), "pin_memory": True}
    if zero["stage"] == 3:
        zero |= some(rng, _ZERO_3, 0.3)
    file["zero_optimization"] = zero
    if rng.random() < 0.3:
        params = {"lr": given["learning_rate"], "betas": [0.9, given["adam_beta2"]]}
        params |= {"eps": given["adam_epsilon"], "weight_decay": given["weight_decay"]}
        file["optimizer"] = {"type": rng.choice(("AdamW", "Adam")), "params": block(params)}
    if rng.random() < 0.25:
        params = {"warmup_min_lr": 0, "warmup_max_lr": given["learning_rate"]}
        params = block(params | {"warmup_num_steps": given.get("warmup_steps")})
        file["scheduler"] = {"type": "WarmupLR", "params": params}
        if rng.random() < 0.5:
            params |= block({"total_num_steps": given.get("max_steps")}, 1)
            file["scheduler"]["type"] = "WarmupDecayLR"
    return file | some(rng, {"steps_per_print": (100,), "wall_clock_breakdown": (False,)}, 0.15)


def _deepspeed_keys(rng: Random, case: Case) -> Json:
    given = _DEFAULTS | case.flags
    steps, norm = given["gradient_accumulation_steps"], given["max_grad_norm"]
    choices: dict[str, tuple[object, ...]] = {
        "zero_stage": (1, 2, 3),
        "gradient_accumulation_steps": (steps, steps, steps, 8),
        "gradient_clipping": (norm, norm, norm, 0.3),
        "offload_optimizer_device": ("none", "cpu"),
        "zero3_init_flag": SWITCH,
    }
    return some(rng, choices, 0.5)


def trainers_deepspeed(rng: Random, case: Case) -> None:
    case.deepspeed = _deepspeed_file(rng, case)
    case.flags["deepspeed"] = "ds.json"
    if rng.random() < 0.1:
        accelerate(rng, case, "DEEPSPEED", _deepspeed_keys(rng, case))
    else:
        any_launcher(rng, case)


def launchers_deepspeed(rng: Random, case: Case) -> None:
    section = _deepspeed_keys(rng, case)
    if rng.random() < 0.45:
        case.deepspeed = _deepspeed_file(rng, case)
        section = (section if rng.random() < 0.2 else {}) | {"deepspeed_config_file": "ds.json"}
    accelerate(rng, case, "DEEPSPEED", section)
    if case.launch_config and rng.random() < 0.3:
        case.launcher_flags |= _deepspeed_keys(rng, case)

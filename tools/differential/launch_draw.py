"""Seeded launches. Each part is sound by itself, but the parts may not go together."""

from __future__ import annotations

from random import Random

from tools.differential.launch_case import Case, Json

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
_DEFAULTS = {
    "per_device_train_batch_size": 8,
    "gradient_accumulation_steps": 1,
    "learning_rate": 5e-5,
    "weight_decay": 0.0,
    "max_grad_norm": 1.0,
    "adam_beta2": 0.999,
    "adam_epsilon": 1e-8,
}
_SWITCH = (True, False)
_LAYERS = ("LlamaDecoderLayer", "LlamaMLP")
_STATE_DICTS = ("FULL_STATE_DICT", "SHARDED_STATE_DICT")
_POLICIES = ("TRANSFORMER_BASED_WRAP", "SIZE_BASED_WRAP", "NO_WRAP")
_EITHER_FSDP: dict[str, tuple[object, ...]] = {
    "transformer_layer_cls_to_wrap": _LAYERS,
    "state_dict_type": _STATE_DICTS,
    "activation_checkpointing": _SWITCH,
    "cpu_ram_efficient_loading": _SWITCH,
    "backward_prefetch": ("BACKWARD_PRE", "BACKWARD_POST", "NO_PREFETCH"),
    "forward_prefetch": _SWITCH,
    "use_orig_params": _SWITCH,
    "sync_module_states": (True, True, False),
    "min_num_params": (1000, 2000),
}
_LAUNCHER_FSDP = _EITHER_FSDP | {
    "auto_wrap_policy": _POLICIES,
    "sharding_strategy": ("FULL_SHARD", "SHARD_GRAD_OP", "HYBRID_SHARD", 1, 2),
    "offload_params": _SWITCH,
}


def _some(rng: Random, choices: dict[str, tuple[object, ...]], chance: float) -> Json:
    return {key: rng.choice(values) for key, values in choices.items() if rng.random() < chance}


def _arguments(rng: Random) -> Json:
    flags: Json = {"output_dir": "out", "report_to": "none", "save_strategy": "epoch"}
    flags |= _some(rng, _ARGUMENTS, 0.25)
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


def _torchrun(rng: Random, case: Case) -> None:
    machines = 2 if case.processes % 2 == 0 and rng.random() < 0.2 else 1
    case.launcher_flags = _some(rng, {"-r": (3,), "-t": (3,), "master_port": (29501,)}, 0.12)
    case.is_count_open = machines == 1 and rng.random() < 0.1
    count = "gpu" if case.is_count_open else case.processes // machines
    if count != 1 or rng.random() < 0.5:
        case.launcher_flags[rng.choice(("nproc_per_node", "nproc-per-node"))] = count
    if machines > 1:
        case.launcher_flags |= {"nnodes": machines, "node_rank": 0, "master_addr": "127.0.0.1"}
    elif rng.random() < 0.2:
        case.launcher_flags["standalone"] = None


def _deepspeed_launcher(rng: Random, case: Case) -> None:
    case.launcher = "deepspeed"
    case.launcher_flags = _some(rng, {"master_port": (29501,), "no_local_rank": (None,)}, 0.15)
    devices = ",".join(map(str, range(case.processes)))
    way = rng.choice(("num_gpus", "num_gpus", "-i", "include", "variable", "open"))
    if way == "variable":
        case.launcher = f"CUDA_VISIBLE_DEVICES={devices} deepspeed"
    elif way == "open":
        case.is_count_open = True
    else:
        case.launcher_flags[way] = case.processes if way == "num_gpus" else f"localhost:{devices}"


def _accelerate(rng: Random, case: Case, mode: str, section: Json) -> None:
    """Spreads `mode` and the settings of its `section` over the flags and a launch config."""
    case.launcher = "accelerate launch"
    mode_flag = {"FSDP": "use_fsdp", "DEEPSPEED": "use_deepspeed", "MULTI_GPU": "multi_gpu"}[mode]
    ours = next((name for name in ("bf16", "fp16") if name in case.flags), "no")
    precision = rng.choice((ours, ours, ours, "no", "bf16", "fp16"))
    flags = case.launcher_flags
    if rng.random() < 0.3:
        flags |= {mode_flag: None, "num_processes": case.processes, **section}
    else:
        flags["config_file"] = "launch.yaml"
        config: Json = {"compute_environment": "LOCAL_MACHINE", "distributed_type": mode}
        config |= {"num_machines": 1, "num_processes": case.processes}
        if rng.random() < 0.3:
            config["num_processes"] = 8
            flags[rng.choice(("num_processes", "num-processes"))] = case.processes
        if rng.random() < 0.08:
            config["distributed_type"] = rng.choice(("MULTI_GPU", "NO"))
            flags[mode_flag] = None
        if section:
            config[f"{mode.lower()}_config"] = section
        if rng.random() < (0.15 if "deepspeed_config_file" in section else 0.5):
            config["mixed_precision"] = precision
        case.launch_config = config
    if rng.random() < 0.2:
        flags["mixed_precision"] = precision
    if rng.random() < 0.08:
        flags[rng.choice(("-q", "debug"))] = None


def _any_launcher(rng: Random, case: Case) -> None:
    way = rng.random()
    if way < 0.4:
        _torchrun(rng, case)
    elif way < 0.7:
        _deepspeed_launcher(rng, case)
    else:
        _accelerate(rng, case, "MULTI_GPU", {})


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
    zero |= _some(rng, {"overlap_comm": _SWITCH, "reduce_bucket_size": ("auto", 5e8)}, 0.3)
    if zero["stage"] >= 2 and rng.random() < 0.3:
        zero["offload_optimizer"] = {"device": rng.choice(("cpu", "none")), "pin_memory": True}
    if zero["stage"] == 3:
        zero |= _some(rng, _ZERO_3, 0.3)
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
    return file | _some(rng, {"steps_per_print": (100,), "wall_clock_breakdown": (False,)}, 0.15)


_ZERO_3: dict[str, tuple[object, ...]] = {
    "stage3_prefetch_bucket_size": ("auto", 5e7),
    "stage3_param_persistence_threshold": ("auto",),
    "stage3_gather_16bit_weights_on_model_save": _SWITCH,
    "sub_group_size": (1e9,),
}


def _deepspeed_keys(rng: Random, case: Case) -> Json:
    given = _DEFAULTS | case.flags
    steps, norm = given["gradient_accumulation_steps"], given["max_grad_norm"]
    choices: dict[str, tuple[object, ...]] = {
        "zero_stage": (1, 2, 3),
        "gradient_accumulation_steps": (steps, steps, steps, 8),
        "gradient_clipping": (norm, norm, norm, 0.3),
        "offload_optimizer_device": ("none", "cpu"),
        "zero3_init_flag": _SWITCH,
    }
    return _some(rng, choices, 0.5)


def _trainers_deepspeed(rng: Random, case: Case) -> None:
    case.deepspeed = _deepspeed_file(rng, case)
    case.flags["deepspeed"] = "ds.json"
    if rng.random() < 0.1:
        _accelerate(rng, case, "DEEPSPEED", _deepspeed_keys(rng, case))
    else:
        _any_launcher(rng, case)


def _launchers_deepspeed(rng: Random, case: Case) -> None:
    section = _deepspeed_keys(rng, case)
    if rng.random() < 0.45:
        case.deepspeed = _deepspeed_file(rng, case)
        section = (section if rng.random() < 0.2 else {}) | {"deepspeed_config_file": "ds.json"}
    _accelerate(rng, case, "DEEPSPEED", section)
    if case.launch_config and rng.random() < 0.3:
        case.launcher_flags |= _deepspeed_keys(rng, case)


def _launcher_fsdp_keys(rng: Random, chance: float) -> Json:
    keys = _some(rng, _LAUNCHER_FSDP, chance)
    if rng.random() < chance:
        keys |= {"version": 2, **_some(rng, {"reshard_after_forward": _SWITCH}, 0.6)}
    return {f"fsdp_{key}": value for key, value in keys.items()}


def _fsdp(rng: Random, case: Case) -> None:
    by_launcher, by_trainer = rng.choice([(True, False)] * 2 + [(True, True)] * 2 + [(False, True)])
    if by_launcher:
        _accelerate(rng, case, "FSDP", _launcher_fsdp_keys(rng, 0.3))
        if case.launch_config and rng.random() < 0.35:
            case.launcher_flags |= _launcher_fsdp_keys(rng, 0.15)
    else:
        _any_launcher(rng, case)
    if by_trainer:
        words = [rng.choice(("full_shard", "full_shard", "shard_grad_op"))]
        words += [word for word, p in (("auto_wrap", 0.6), ("offload", 0.15)) if rng.random() < p]
        case.flags["fsdp"] = " ".join(words)
    if rng.random() < (0.7 if by_trainer else 0.2):
        case.flags["fsdp_config"] = "fsdp_config.json"
        case.fsdp_config = _some(rng, _EITHER_FSDP | {"version": (1, 2)}, 0.22)


def _grpo(rng: Random, case: Case) -> None:
    case.script = "grpo.py"
    case.flags = {"output_dir": "out", "report_to": "none", "save_strategy": "epoch"}
    choices: dict[str, tuple[object, ...]] = {
        "per_device_train_batch_size": (1, 2, 3, 4),
        "gradient_accumulation_steps": (1, 2, 4),
        "num_generations": (2, 3, 4, 6, 8),
    }
    case.flags |= _some(rng, choices, 0.8)
    if rng.random() < 0.3:
        case.flags |= {"eval_strategy": "epoch", "per_device_eval_batch_size": rng.choice((1, 4))}
    _any_launcher(rng, case)
    if case.is_count_open:  # whether the groups fit is then a fact of the machine
        case.flags |= {"per_device_train_batch_size": 4, "per_device_eval_batch_size": 4}
        case.flags["num_generations"] = 4


def draw(rng: Random, has_trl: bool) -> Case:
    case = Case(processes=rng.choice((1, 2, 2, 3, 4, 4, 6, 8)), flags=_arguments(rng))
    kinds = (_trainers_deepspeed, _launchers_deepspeed, _fsdp, _any_launcher, _grpo)
    rng.choices(kinds, (34, 20, 32, 4, 14 if has_trl else 0))[0](rng, case)
    return case

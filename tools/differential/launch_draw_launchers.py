"""Draws the launcher of a launch, with its flags and its launch config."""

from __future__ import annotations

from random import Random

from tools.differential.launch_case import Case, Json

SWITCH = (True, False)


def some(rng: Random, choices: dict[str, tuple[object, ...]], chance: float) -> Json:
    return {key: rng.choice(values) for key, values in choices.items() if rng.random() < chance}


def _torchrun(rng: Random, case: Case) -> None:
    machines = 2 if case.processes % 2 == 0 and rng.random() < 0.2 else 1
    case.launcher_flags = some(rng, {"-r": (3,), "-t": (3,), "master_port": (29501,)}, 0.12)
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
    case.launcher_flags = some(rng, {"master_port": (29501,), "no_local_rank": (None,)}, 0.15)
    devices = ",".join(map(str, range(case.processes)))
    way = rng.choice(("num_gpus", "num_gpus", "-i", "include", "variable", "open"))
    if way == "variable":
        case.launcher = f"CUDA_VISIBLE_DEVICES={devices} deepspeed"
    elif way == "open":
        case.is_count_open = True
    else:
        case.launcher_flags[way] = case.processes if way == "num_gpus" else f"localhost:{devices}"


def accelerate(rng: Random, case: Case, mode: str, section: Json) -> None:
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


def any_launcher(rng: Random, case: Case) -> None:
    way = rng.random()
    if way < 0.4:
        _torchrun(rng, case)
    elif way < 0.7:
        _deepspeed_launcher(rng, case)
    else:
        accelerate(rng, case, "MULTI_GPU", {})

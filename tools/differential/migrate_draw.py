"""Draws random arguments for one release. Runs in that release's Python."""

from __future__ import annotations

import dataclasses
import random
from typing import Any

from transformers import trainer_utils, training_args

from tools.real import library

Arguments = dict[str, Any]

# Besides these, every switch is drawn, and every member of the enumerations below.
# fmt: off
_VALUES: dict[str, list[Any]] = {
    "accelerator_config": [{"split_batches": True}, {"dispatch_batches": False},
                           {"even_batches": False, "use_seedable_sampler": False},
                           {"non_blocking": True},
                           {"gradient_accumulation_kwargs": {"sync_each_batch": True}}],
    "activation_checkpointing": [True, False],
    "activation_checkpointing_kwargs": [{"use_reentrant": True}, {}],
    "adam_beta1": [0.8], "adam_beta2": [0.95, 0.98], "adam_epsilon": [1e-6, 1e-15],
    "data_seed": [0, 42],
    "dataloader_multiprocessing_context": ["spawn"],
    "dataloader_num_workers": [1, 8], "dataloader_prefetch_factor": [2, 4],
    "ddp_backend": ["nccl", "gloo"], "ddp_broadcast_buffers": [True, False],
    "ddp_bucket_cap_mb": [50], "ddp_find_unused_parameters": [True, False],
    "ddp_static_graph": [True], "ddp_timeout": [7200],
    "debug": ["underflow_overflow", ["underflow_overflow"]],
    "disable_tqdm": [True, False], "dispatch_batches": [True, False],
    "eval_accumulation_steps": [1, 16], "eval_delay": [0.5, 100],
    "eval_steps": [50, 100, 500, 0.1, 0.25],
    "eval_strategy": ["no", "steps", "epoch"], "evaluation_strategy": ["no", "steps", "epoch"],
    "fp16_backend": ["apex", "cpu_amp"], "fp16_opt_level": ["O2"],
    "generation_config": ["generation"], "generation_max_length": [128],
    "generation_num_beams": [1, 4],
    "gradient_accumulation_steps": [2, 16],
    "gradient_checkpointing": [True, True, False],
    "gradient_checkpointing_kwargs": [{"use_reentrant": False}, {}],
    "greater_is_better": [True, False], "half_precision_backend": ["apex", "cpu_amp"],
    "hub_model_id": ["someone/model"], "hub_private_repo": [True, False],
    "hub_revision": ["dev"], "hub_token": ["hf_" + "x" * 34],
    "include_for_metrics": [["inputs"], ["loss"], ["inputs", "loss"]],
    "include_num_input_tokens_seen": [True, False],
    "label_names": [["labels"], ["start", "end"], []], "label_smoothing_factor": [0.1],
    "learning_rate": [2e-5, 1e-3, 5e-5, 0.1 + 0.2, 1], "length_column_name": ["n"],
    "liger_kernel_config": [{"rope": False}],
    "log_level": ["debug", "info", "warning", "error"],
    "log_level_replica": ["passive", "warning", "error"],
    "logging_dir": ["tb", "out\\runs\\a"], "logging_steps": [1, 10, 50, 0.05],
    "logging_strategy": ["no", "epoch"],
    "lr_scheduler_kwargs": [{"num_cycles": 2}, {"min_lr": 1e-6}],
    "max_grad_norm": [0.0, 0.3, 1], "max_steps": [1000],
    "metric_for_best_model": ["loss", "eval_loss", "f1", "eval_ctc_loss"],
    "mp_parameters": ["partitions=2"], "neftune_noise_alpha": [5, 0.1],
    "num_train_epochs": [1, 3, 0.5, 10.0], "optim_args": ["rank=64"],
    "optim_target_modules": [["attn", "mlp"], "all-linear"], "past_index": [2],
    "per_device_eval_batch_size": [1, 32], "per_device_train_batch_size": [1, 16],
    "per_gpu_eval_batch_size": [4], "per_gpu_train_batch_size": [4],
    "project": ["demo"], "push_to_hub_organization": ["team"], "ray_scope": ["all"],
    "report_to": ["none", "wandb", ["tensorboard", "wandb"], [], "all"],
    "resume_from_checkpoint": ["out/checkpoint-500"], "run_name": ["run ü", "out"],
    "save_steps": [100, 1000, 0.5], "save_strategy": ["no", "steps", "epoch", "best"],
    "save_total_limit": [1, 3], "seed": [0, 2**31], "sharded_ddp": ["simple", "zero_dp_3 offload"],
    "split_batches": [True, False], "tf32": [True, False],
    "torch_compile_backend": ["inductor", "eager"], "torch_compile_mode": ["max-autotune"],
    "torch_empty_cache_steps": [4], "torchdynamo": ["eager"], "tpu_num_cores": [8],
    "trackio_space_id": ["someone/space"],
    "train_sampling_strategy": ["group_by_length", "sequential"],
    "warmup_ratio": [0.03, 0.1, 0.0, 1.0], "warmup_steps": [1, 100, 0.05],
    "weight_decay": [0.01, 0], "xpu_backend": ["ccl"],
}
_COMMON = ["eval_strategy", "evaluation_strategy", "learning_rate", "load_best_model_at_end",
           "lr_scheduler_type", "metric_for_best_model", "optim", "report_to", "save_strategy",
           "warmup_ratio", "warmup_steps", "bf16", "gradient_checkpointing",
           "activation_checkpointing"]
_FSDP_CONFIG: dict[str, list[Any]] = {
    "activation_checkpointing": [True, False],
    "auto_wrap_policy": ["TRANSFORMER_BASED_WRAP", "SIZE_BASED_WRAP", "NO_WRAP"],
    "backward_prefetch": ["backward_pre", "backward_post", "NO_PREFETCH"],
    "cpu_offload": [True, False],
    "cpu_ram_efficient_loading": [True, "true", False],
    "forward_prefect": ["true"], "forward_prefetch": [True, "true", "false"],
    "limit_all_gathers": [True, False],
    "min_num_params": [2000],
    "reshard_after_forward": [True, False, "shard_grad_op"],
    "state_dict_type": ["FULL_STATE_DICT", "SHARDED_STATE_DICT"],
    "sync_module_states": ["true", "false", False],
    "transformer_layer_cls_to_wrap": ["Block", ["Encoder", "Decoder"]],
    "use_orig_params": ["true", "false", False],
    "version": [1, 2],
}
# fmt: on
_ENUMERATIONS = {
    "optim": training_args.OptimizerNames,
    "lr_scheduler_type": trainer_utils.SchedulerType,
    "hub_strategy": trainer_utils.HubStrategy,
}
# Deprecated or specific to hardware: often refused across releases, which would hide the rest.
_RARE = {"fp16_backend", "half_precision_backend", "mp_parameters", "past_index", "sharded_ddp"}


def _choices(field: dataclasses.Field[Any]) -> list[Any]:
    if field.name in _ENUMERATIONS:
        members = [member.value for member in _ENUMERATIONS[field.name]]
        return members + members[:4] * (len(members) // 4)  # the oldest are the most used
    if field.name in ("eval_steps", "logging_steps", "save_steps") and "float" not in str(
        field.type
    ):
        return [value for value in _VALUES[field.name] if value >= 1]
    if field.name in _VALUES:
        return _VALUES[field.name]
    return [not field.default] if isinstance(field.default, bool) and field.name != "fsdp" else []


def _fsdp(rng: random.Random, names: list[str]) -> Arguments:
    strategies = {option.value for option in trainer_utils.FSDPOption} - {"offload", "auto_wrap"}
    words = [rng.choice([*sorted(strategies), "full_shard", "full_shard"])]
    if rng.random() < 0.1:
        words.append(rng.choice(sorted(strategies)))
    words += [word for word, odds in (("auto_wrap", 0.7), ("offload", 0.2)) if rng.random() < odds]
    arguments: Arguments = {"fsdp": rng.choice([" ".join(words)] * 3 + [True])}
    for name, value in (
        ("fsdp_min_num_params", 500),
        ("fsdp_transformer_layer_cls_to_wrap", "Top"),
    ):
        if name in names and rng.random() < 0.2:
            arguments[name] = value
    if "fsdp_config" in names:
        arguments["fsdp_config"] = {
            rng.choice(["", "", "", "fsdp_"]) + key: rng.choice(values)
            for key, values in _FSDP_CONFIG.items()
            if rng.random() < (0.5 if key == "version" else 0.22)
        }
    return arguments


def _deepspeed(rng: random.Random) -> Arguments:
    config: Arguments = {
        "zero_optimization": {"stage": rng.choice([1, 2, 3])},
        "train_batch_size": "auto",
        "train_micro_batch_size_per_gpu": "auto",
        "gradient_accumulation_steps": "auto",
    }
    optional = {
        "fp16": {"enabled": "auto", "loss_scale": 0},
        "bf16": {"enabled": "auto"},
        "gradient_clipping": "auto",
        "optimizer": {"type": "AdamW", "params": {"lr": "auto", "betas": "auto", "eps": "auto"}},
        "steps_per_print": 2000,
    }
    return {"deepspeed": config | {k: v for k, v in optional.items() if rng.random() < 0.5}}


def _make_trainable_under_deepspeed(arguments: Arguments) -> None:
    for training, evaluation in (("bf16", "fp16_full_eval"), ("fp16", "bf16_full_eval")):
        if arguments.get(training):
            arguments.pop(evaluation, None)  # DeepSpeed has one precision for both
    if arguments.get("adafactor") or arguments.get("optim") == "adafactor":
        arguments["deepspeed"].pop("optimizer", None)


def _make_trainable(arguments: Arguments, kind: str) -> None:
    """Mends what the constructor lets through and the Trainer then fails on."""
    if {"dataloader_persistent_workers", "dataloader_multiprocessing_context"} & set(arguments):
        arguments.setdefault("dataloader_num_workers", 2)
    if arguments.get("save_strategy") == "best":
        arguments.setdefault("metric_for_best_model", "f1")
    if arguments.get("lr_scheduler_type") == "warmup_stable_decay":
        del arguments["lr_scheduler_type"]  # it crashes 4.41, which only a training shows
    if isinstance(arguments.get("debug"), list):
        arguments.pop("tpu_metrics_debug", None)  # it would be appended letter by letter
    if kind == "deepspeed":
        _make_trainable_under_deepspeed(arguments)
    if kind == "fsdp":  # these die on sharded weights, which only a training shows
        arguments.pop("adafactor", None)
        if arguments.get("optim") in ("adafactor", "adagrad"):
            del arguments["optim"]
    if kind != "plain":
        arguments.pop("auto_find_batch_size", None)
        arguments.pop("sharded_ddp", None)
        if arguments.get("load_best_model_at_end"):
            arguments.pop("save_only_model", None)
    config = {k.removeprefix("fsdp_"): v for k, v in arguments.get("fsdp_config", {}).items()}
    if arguments.get("fsdp") and (config.get("state_dict_type") or config.get("version") == 2):
        arguments.pop("save_only_model", None)
    misfit = {1: bool, 2: str}.get(config.get("version", 0), ())
    if isinstance(config.get("reshard_after_forward"), misfit):
        for key in ("reshard_after_forward", "fsdp_reshard_after_forward"):
            arguments["fsdp_config"].pop(key, None)
    if config.get("activation_checkpointing"):
        arguments.pop("gradient_checkpointing", None)
        arguments.pop("activation_checkpointing", None)


def draw(rng: random.Random, cls: type, kind: str) -> Arguments:
    """Arguments that the constructor may or may not accept. `kind`: plain, fsdp or deepspeed."""
    arguments: Arguments = {"output_dir": rng.choice(["out", "runs/my model"])}
    density = rng.choice([0.02, 0.05, 0.12])
    for field in dataclasses.fields(cls):
        odds = 0.3 if field.name in _COMMON else density / (4 if field.name in _RARE else 1)
        if field.name.startswith(("generation_", "predict_with")):
            odds = 0.4
        choices = _choices(field)
        if field.init and choices and rng.random() < odds:
            arguments[field.name] = rng.choice(choices)
    if kind == "fsdp":
        arguments.update(_fsdp(rng, library.field_names(cls)))
    if kind == "deepspeed":
        arguments.update(_deepspeed(rng))
    _make_trainable(arguments, kind)
    return arguments

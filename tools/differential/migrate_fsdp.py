"""What FSDP does under an arguments object, by the real plugin or the Trainer's own reading."""

from __future__ import annotations

import os
from typing import Any
from unittest import mock

Meaning = dict[str, Any]

_RANKED = ("FULL_SHARD", "SHARD_GRAD_OP", "NO_SHARD")
_FSDP1_ONLY = (
    "backward_prefetch",
    "forward_prefetch",
    "limit_all_gathers",
    "sync_module_states",
    "use_orig_params",
)


def _wrapping(policy: str, size: Any, classes: Any) -> Meaning:
    if policy == "SIZE_BASED_WRAP" and int(size or 0) > 0:  # Accelerate ignores a size of 0
        return {"auto_wrap_policy": policy, "min_num_params": int(size)}
    if policy == "TRANSFORMER_BASED_WRAP":
        names = classes.split(",") if isinstance(classes, str) else classes
        return {
            "auto_wrap_policy": policy,
            "transformer_layer_cls_to_wrap": sorted(names or []) or None,
        }
    return {"auto_wrap_policy": "NO_WRAP"}


def _by_trainer(arguments: Any) -> Meaning:
    """Before Accelerate took over, the Trainer wrapped the model: this follows its _wrap_model."""
    words = [word.value for word in arguments.fsdp]
    has_config = hasattr(arguments, "fsdp_config")
    config = arguments.fsdp_config if has_config else vars(arguments)
    if "backward_prefetch" in config:
        raise ValueError("the Trainer crashes on backward_prefetch")
    if not has_config and (arguments.fp16 or arguments.bf16):
        raise ValueError("the Trainer refuses FSDP with mixed precision")
    size = config.get("fsdp_min_num_params", 0)
    classes = config.get("fsdp_transformer_layer_cls_to_wrap")
    policy = "SIZE_BASED_WRAP" if size > 0 else "TRANSFORMER_BASED_WRAP" if classes else "NO_WRAP"
    return {
        "version": 1,
        "sharding_strategy": next(name for name in _RANKED if name.lower() in words),
        "cpu_offload": "offload" in words,
        "backward_prefetch": "BACKWARD_PRE" if has_config else None,
        "forward_prefetch": bool(config.get("forward_prefect", False)),
        "limit_all_gathers": bool(config["limit_all_gathers"])
        if "limit_all_gathers" in config
        else None,
        "use_orig_params": False,
        "sync_module_states": False,
        "cpu_ram_efficient_loading": False,
        "activation_checkpointing": False,
        "state_dict_type": "FULL_STATE_DICT",
        **_wrapping(policy if "auto_wrap" in words else "NO_WRAP", size, classes),
    }


def _by_plugin(arguments: Any, given: Meaning) -> Meaning:
    from accelerate.utils import FullyShardedDataParallelPlugin

    cuda = mock.patch.multiple(
        "accelerate.utils.dataclasses",
        create=True,  # each version of Accelerate asks one of the two
        is_cuda_available=lambda: True,
        get_torch_accelerator_backend=lambda: ("cuda", None),
    )
    with cuda, mock.patch("torch.cuda.current_device", lambda: 0):
        plugin = FullyShardedDataParallelPlugin(**given)
    version = getattr(plugin, "fsdp_version", 1)
    if version == 2:
        strategy = "FULL_SHARD" if plugin.reshard_after_forward else "SHARD_GRAD_OP"
        offload = type(plugin.cpu_offload).__name__ == "CPUOffloadPolicy"
    else:
        strategy = plugin.sharding_strategy.name.lstrip("_")
        offload = plugin.cpu_offload.offload_params

    def late(key: str) -> bool | None:
        """The Trainer copies these two onto the plugin, unless they were its arguments."""
        value = given.get(key, arguments.fsdp_config.get(key))
        return None if value is None else bool(value)

    def setting(name: str, variable: str) -> Any:
        return given.get(name, os.environ.get(f"FSDP_{variable}"))

    meaning = {
        "version": version,
        "sharding_strategy": strategy,
        "cpu_offload": offload,
        "backward_prefetch": getattr(plugin.backward_prefetch, "name", None),
        "forward_prefetch": plugin.forward_prefetch,
        "limit_all_gathers": late("limit_all_gathers"),
        "use_orig_params": plugin.use_orig_params,
        "sync_module_states": plugin.sync_module_states,
        "cpu_ram_efficient_loading": os.environ.get("FSDP_CPU_RAM_EFFICIENT_LOADING", "").lower()
        == "true",
        "activation_checkpointing": bool(late("activation_checkpointing")),
        "state_dict_type": plugin.state_dict_type.name,
        **_wrapping(
            setting("auto_wrap_policy", "AUTO_WRAP_POLICY"),
            setting("min_num_params", "MIN_NUM_PARAMS"),
            setting("transformer_cls_names_to_wrap", "TRANSFORMER_CLS_TO_WRAP"),
        ),
    }
    if version == 1 and "sharding_strategy" not in given and "reshard_after_forward" in given:
        # The newest Trainers ask for a strategy in a way that the plugin overrides.
        meaning["requested_strategy"] = given["reshard_after_forward"].upper()
    return {k: v for k, v in meaning.items() if version == 1 or k not in _FSDP1_ONLY}


def fsdp_meaning(arguments: Any) -> Meaning:
    """Call it while the environment is as the constructor left it."""
    if not arguments.fsdp:
        return {}
    given = getattr(arguments, "fsdp_plugin_args", None)
    if given is None and "ACCELERATE_USE_FSDP" not in os.environ:
        return _by_trainer(arguments)
    return _by_plugin(arguments, given or {})

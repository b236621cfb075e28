"""Reduces a TRL config to what its trainer acts on, in words common to all versions.

It is written from TRL's source and uses none of the program's data.
"""

from __future__ import annotations

import functools
from pathlib import Path
from typing import Any

import trl

from tools.differential import migrate_meaning
from tools.differential.migrate_meaning import Meaning

VERSION = tuple(int(part) for part in trl.__version__.split(".")[:2])

_RENAMED = {
    "max_seq_length": "max_length",
    "max_target_length": "max_completion_length",
    "use_liger": "use_liger_kernel",
    "use_liger_loss": "use_liger_kernel",
    "use_num_logits_to_keep": "use_logits_to_keep",
    "use_transformers_paged": "use_transformers_continuous_batching",
    "vllm_guided_decoding_regex": "vllm_structured_outputs_regex",
    "vllm_importance_sampling_cap": "vllm_importance_sampling_clip_max",
    "wandb_log_unique_prompts": "log_unique_prompts",
}
# What a version without the field does, where that is not the default of every version with it.
_WITHOUT_THE_FIELD: dict[str, Meaning] = {
    "SFTConfig": {"packing_strategy": "wrapped", "completion_only_loss": False},
    "DPOConfig": {"max_prompt_length": None},
    "KTOConfig": {"max_prompt_length": None, "truncation_mode": "keep_start"},
    "RewardConfig": {"disable_dropout": False},
    "GRPOConfig": {
        "max_prompt_length": None,
        "loss_type": "grpo",
        "top_k": 50,  # GenerationConfig's
        "use_bias_correction_kl": False,
        "vllm_importance_sampling_correction": False,
        "vllm_importance_sampling_mode": "token_truncate",
    },
}
# What the trainer takes for None, until the version from which None means no limit.
_FOR_NONE = (
    ("SFTConfig", "max_length", 1024, (0, 15)),
    ("SFTConfig", "dataset_text_field", "text", (0, 12)),
    ("DPOConfig", "max_length", 512, (0, 12)),
    ("DPOConfig", "max_prompt_length", 128, (0, 12)),
    ("KTOConfig", "max_length", 512, (1, 1)),
    ("KTOConfig", "max_prompt_length", 128, (0, 25)),
    ("RewardConfig", "max_length", 512, (0, 13)),
)
# A switch, and the beginnings of the settings that nothing reads while it is off.
_SWITCHES = {
    "use_vllm": ("vllm_",),
    "vllm_importance_sampling_correction": ("vllm_importance_sampling_",),
    "sync_ref_model": ("ref_model_mixup", "ref_model_sync"),
    "packing": ("packing_strategy",),
    "beta": ("use_bias_correction_kl",),
}
# They size the buffers in which old versions prepare the data, and later ones ignore them.
_BUFFERS = ("dataset_batch_size", "num_of_sequences", "chars_per_token")
_IGNORES_TRUNCATION_MODE = (0, 12)
_SIGMOID_STOPS_SMOOTHING = (0, 29)
_SAME_LOSS = {"aot_pair": "aot_unpaired", "chunked_nll": "nll"}


@functools.cache
def _trainer_source(cls: str) -> str:
    name = cls.removesuffix("Config").lower()
    paths = Path(trl.__file__).parent.glob(f"**/{name}_trainer.py")
    return "".join(path.read_text() for path in paths)


def knows_loss(cls: str, loss: str) -> bool:
    """The constructor takes any word. The trainer raises at the first step on a strange one."""
    return f'"{loss}"' in _trainer_source(cls) or (cls, loss) == ("SFTConfig", "nll")


def _fold_loss(cls: str, m: Meaning) -> None:
    losses = [m["loss_type"]] if isinstance(m["loss_type"], str) else m["loss_type"] or ["nll"]
    if strange := [loss for loss in losses if not knows_loss(cls, loss)]:
        raise ValueError(f"the trainer has no loss {strange}")
    losses = [_SAME_LOSS.get(loss, loss) for loss in losses]
    m["loss_type"] = losses[0] if len(losses) == 1 else losses


def _fold_generation(m: Meaning) -> None:
    m["top_k"] = m["top_k"] or None
    m["scale_rewards"] = {True: "group", False: "none"}.get(
        scale := m.get("scale_rewards", True), scale
    )
    m.pop("generation_batch_size", None)  # the product of the next and the batch size
    if m.get("steps_per_generation") in (None, m["gradient_accumulation_steps"]):
        m["steps_per_generation"] = None


def _drop_router_coefficient(arguments: Any, m: Meaning) -> None:
    """Only a mixture of experts reads it. Versions differ in whether its default is None."""
    if "router_aux_loss_coef" not in m:
        return
    value = m.pop("router_aux_loss_coef")
    if (value is None) != (type(arguments).router_aux_loss_coef is None):
        raise ValueError(f"the trainer fails for some models on router_aux_loss_coef={value}")


def settings_of(arguments: Any) -> Meaning:
    """All of them, even those that are switched off."""
    cls, m = type(arguments).__name__, migrate_meaning.meaning_of(arguments)
    for old, new in _RENAMED.items():
        if old in m:
            value = m.pop(old)
            m[new] = value or m.get(new, value)
    for owner, key, value, until in _FOR_NONE:
        if owner == cls and m.get(key) is None and until > VERSION:
            m[key] = value
    if "loss_type" in m:
        _fold_loss(cls, m)
    _drop_router_coefficient(arguments, m)
    m = _WITHOUT_THE_FIELD[cls] | m
    if cls == "GRPOConfig":
        _fold_generation(m)
    if cls == "KTOConfig" and "train_sampling_strategy" not in type(arguments).__annotations__:
        m["train_sampling_strategy"] = "sequential"  # the trainer has a sampler of its own
    if cls == "DPOConfig" and VERSION == _IGNORES_TRUNCATION_MODE:
        m["truncation_mode"] = "keep_start"
    if cls == "DPOConfig" and m["loss_type"] == "sigmoid" and VERSION >= _SIGMOID_STOPS_SMOOTHING:
        m["label_smoothing"] = 0.0
    return m


def meaning_of(arguments: Any) -> Meaning:
    m = settings_of(arguments)
    for switch, beginnings in _SWITCHES.items():
        if not m.get(switch):
            m = {k: v for k, v in m.items() if k == switch or not k.startswith(beginnings)}
    if m.get("f_divergence_type") != "alpha_divergence":
        m.pop("f_alpha_divergence_coef", None)
    return {key: value for key, value in m.items() if key not in _BUFFERS}

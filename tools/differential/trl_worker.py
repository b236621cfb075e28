"""Answers the requests of `trl`. Runs in one stack's Python."""

from __future__ import annotations

import dataclasses
import random
from typing import Any

import trl

from tools.differential import migrate_draw
from tools.differential.migrate_draw import Arguments
from tools.differential.migrate_meaning import Meaning
from tools.differential.migrate_worker import Worker
from tools.differential.trl_meaning import VERSION, knows_loss, meaning_of, settings_of
from tools.real import library

# Besides these, every switch is drawn.
# fmt: off
_VALUES: dict[str, list[Any]] = {
    "beta": [0.0, 0.04, 0.1, 0.5], "center_rewards_coefficient": [0.01],
    "completion_only_loss": [True, False], "dataset_kwargs": [{"add_special_tokens": False}],
    "dataset_num_proc": [4], "dataset_text_field": ["text", "body"], "desirable_weight": [1.3],
    "eos_token": ["<end>"], "epsilon": [0.1], "epsilon_high": [0.28], "eval_packing": [False],
    "f_alpha_divergence_coef": [0.5, 1.0],
    "f_divergence_type": ["js_divergence", "alpha_divergence"],
    "generation_batch_size": [256], "importance_sampling_level": ["sequence"],
    "label_smoothing": [0.1], "ld_alpha": [0.5],
    "loss_type": ["sigmoid", "ipo", "hinge", "aot_pair", "aot_unpaired", "apo_zero", "kto", "nll",
                  "apo_zero_unpaired", "dft", "grpo", "bnpo", "dr_grpo", "dapo"],
    "max_completion_length": [128, 256, 512], "max_length": [512, 1024, 4096],
    "max_prompt_length": [128, 512], "max_seq_length": [512, 1024, 4096],
    "max_target_length": [64], "min_p": [0.05], "model_adapter_name": ["train"],
    "model_init_kwargs": [{"attn_implementation": "sdpa"}], "num_generations": [2, 4, 8],
    "num_iterations": [2], "packing_strategy": ["wrapped", "bfd"], "pad_to_multiple_of": [8],
    "padding_value": [0], "ref_model_mixup_alpha": [0.6, 0.9], "ref_model_sync_steps": [64, 512],
    "repetition_penalty": [1.1], "reward_weights": [[1.0, 0.5]], "rpo_alpha": [1.0],
    "steps_per_generation": [1, 4], "temperature": [0.7, 0.9, 1.0], "top_k": [20, 50],
    "top_p": [0.9], "truncation_mode": ["keep_start", "keep_end"], "undesirable_weight": [0.7],
    "vllm_gpu_memory_utilization": [0.3, 0.5], "vllm_mode": ["server", "colocate"],
}
# fmt: on
_COMMON = {"max_length", "max_seq_length", "max_prompt_length", "loss_type", "beta", "packing"}
_KERNEL_FUSES_THE_LOSS = (0, 25)
# A written config names no class, so it gets a key that tells.
_TELLING = {
    "SFTConfig": "dataset_text_field",
    "DPOConfig": "f_divergence_type",
    "GRPOConfig": "num_generations",
    "KTOConfig": "desirable_weight",
    "RewardConfig": "center_rewards_coefficient",
}


def draw(rng: random.Random, cls: type, kind: str) -> Arguments:
    arguments = migrate_draw.draw(rng, library.CLASSES["TrainingArguments"], kind)
    base = library.field_names(library.CLASSES["TrainingArguments"])
    for field in dataclasses.fields(cls):
        name = field.name
        is_switch = isinstance(field.default, bool)
        choices: list[Any] = [not field.default] if is_switch else _VALUES.get(name, [])
        if name == "loss_type":
            choices = [loss for loss in choices if knows_loss(cls.__name__, loss)]
        odds = 1 if name == _TELLING[cls.__name__] else 0.45 if name in _COMMON else 0.1
        if name not in base and choices and rng.random() < odds:
            arguments[name] = rng.choice(choices)
    chooses_sampler = (
        cls.__name__ == "KTOConfig" and "train_sampling_strategy" in cls.__annotations__
    )
    if chooses_sampler and arguments.get("loss_type", "kto") == "kto":
        arguments.pop("train_sampling_strategy", None)  # the trainer refuses any but its default
    return arguments


class TrlWorker(Worker):
    def defaults(self, cls: str) -> Meaning:
        with library.pretend_machine(processes=2):
            return settings_of(self.classes[cls](output_dir="o"))

    def takes(self, cls: str, name: str, value: Any) -> bool:
        if name == "use_liger_kernel" and cls != "SFTConfig" and VERSION < _KERNEL_FUSES_THE_LOSS:
            return False
        if (cls, name) == ("KTOConfig", "truncation_mode"):
            return False  # it says how a prompt is cut, and cannot stop the cutting
        return super().takes(cls, name, value)

    def tells_class(self, cls: str, arguments: Arguments) -> bool:
        return _TELLING[cls] in arguments

    def spare(self, cls: str, arguments: Arguments, same_release: bool) -> list[str]:
        """A snapshot fits several versions of TRL, so a default of this one may have to stay."""
        return []


if __name__ == "__main__":
    classes = {name: getattr(trl, name) for name in _TELLING if hasattr(trl, name)}
    TrlWorker(classes, draw, meaning_of).serve()

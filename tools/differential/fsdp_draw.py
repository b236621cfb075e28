"""Draws small projects that train with FSDP, in the Trainer's dialect and in Accelerate's."""

from __future__ import annotations

import json
import random
from dataclasses import dataclass
from typing import Any

# Each with the Accelerate of its stack.
SOURCES = {"4.36": "0.33.0", "4.46": "1.5.2", "4.57": "1.12.0"}
_SCRIPT = """import json
from transformers import Trainer, TrainingArguments

args = TrainingArguments(**json.load(open("run.json")))
Trainer(model, args, train_dataset=rows).train()
"""


@dataclass(frozen=True)
class Run:
    source: str
    command: str  # "migrate" or "upgrade"
    version: int | None  # of FSDP on the target
    dropout: float
    lora: bool
    files: dict[str, str]

    def case(self, files: dict[str, str]) -> dict[str, Any]:
        read = {name: text for name, text in files.items() if name.endswith((".json", ".yaml"))}
        return {"dropout": self.dropout, "lora": self.lora, "files": read}


def _keys(draw: random.Random, wrap: str) -> dict[str, Any]:
    keys: dict[str, Any] = {}
    if wrap == "class":
        keys["transformer_layer_cls_to_wrap"] = draw.choice(["LlamaDecoderLayer", "LlamaMLP"])
    if wrap == "size":
        keys["min_num_params"] = 3000
    if wrap != "none" and draw.random() < 0.3:
        keys["activation_checkpointing"] = True
    if draw.random() < 0.3:
        keys["backward_prefetch"] = draw.choice(["BACKWARD_PRE", "BACKWARD_POST"])
    if draw.random() < 0.2:
        keys["state_dict_type"] = draw.choice(["FULL_STATE_DICT", "SHARDED_STATE_DICT"])
    return keys


def _launch_config(keys: dict[str, Any], strategy: str, wrap: str) -> str:
    policy = {"size": "SIZE_BASED_WRAP", "none": "NO_WRAP"}.get(wrap, "TRANSFORMER_BASED_WRAP")
    keys = {"auto_wrap_policy": policy, "sharding_strategy": strategy.upper(), **keys}
    keys |= {"use_orig_params": True, "cpu_ram_efficient_loading": False}
    block = "".join(f"  fsdp_{key}: {json.dumps(value)}\n" for key, value in keys.items())
    start = "# the team's launch\ncompute_environment: LOCAL_MACHINE\ndistributed_type: FSDP\n"
    return f"{start}num_machines: 1\nnum_processes: 2\nfsdp_config:\n{block}"


def draw_run(draw: random.Random) -> Run:
    source = draw.choice(list(SOURCES))
    strategy = draw.choice(["full_shard", "full_shard", "shard_grad_op"])
    wrap = draw.choice(["model", "model", "class", "class", "size", "none"])
    keys = _keys(draw, wrap)
    arguments: dict[str, Any] = {
        "output_dir": "out",
        "max_steps": 3,
        "logging_steps": 1,
        "learning_rate": 0.01,
        "per_device_train_batch_size": 2,
        "report_to": "none",
        "save_strategy": draw.choice(["no", "no", "epoch"]),
        "gradient_accumulation_steps": draw.choice([1, 1, 2]),
        "optim": draw.choice(["adamw_torch"] * 5 + ["adafactor", "sgd", "adagrad"]),
    }
    if source == "4.36":  # its torch asks for CUDA when it saves an optimizer
        arguments["save_strategy"] = "no"
    if draw.random() < 0.15:
        arguments["bf16"] = True
    if "activation_checkpointing" not in keys and draw.random() < 0.2:
        arguments["gradient_checkpointing"] = True
    pins = f"transformers=={source}.2\naccelerate=={SOURCES[source]}\n"
    files = {"requirements.txt": pins, "train.py": _SCRIPT}
    place = draw.choice(["inline", "file", "launcher"])
    if place == "launcher":
        files["launch.yaml"] = _launch_config(keys, strategy, wrap)
        files["run.sh"] = "accelerate launch --config_file launch.yaml train.py\n"
    else:
        arguments["fsdp"] = strategy + " auto_wrap" * (wrap != "none")
        if place == "file" and keys:
            files["fsdp.json"] = json.dumps({f"fsdp_{key}": value for key, value in keys.items()})
        if keys:
            arguments["fsdp_config"] = "fsdp.json" if place == "file" else keys
    files["run.json"] = json.dumps(arguments, indent=2)
    command = "upgrade" if place == "launcher" else draw.choice(["migrate", "upgrade"])
    dropout, lora = draw.choice([0, 0, 0.3]), draw.random() < 0.2
    return Run(source, command, draw.choice([1, 2, 2]), dropout, lora, files)

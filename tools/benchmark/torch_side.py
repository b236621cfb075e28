"""The Python side of the benchmark, run with a real Transformers and torch.

generate FOLDER COUNT   writes COUNT different training_args.bin files to `usual` and to `many`
loop                    converts the files below each folder on standard input, and prints the time
"""

import random
import sys
import time
from pathlib import Path
from typing import Any

import torch
from transformers import TrainingArguments


def usual_settings(draw: random.Random, number: int) -> dict[str, Any]:
    strategy = draw.choice(["steps", "epoch"])
    return {
        "output_dir": f"runs/{number}",
        "learning_rate": draw.uniform(1e-6, 1e-3),
        "per_device_train_batch_size": draw.choice([2, 4, 16, 32]),
        "gradient_accumulation_steps": draw.choice([1, 4, 8]),
        "num_train_epochs": draw.randint(1, 10),
        "lr_scheduler_type": draw.choice(["linear", "cosine"]),
        "warmup_ratio": draw.choice([0.0, 0.03, 0.1]),
        "weight_decay": draw.choice([0.0, 0.01]),
        "eval_strategy": strategy,
        "save_strategy": strategy,
        "load_best_model_at_end": draw.random() < 0.5,
        "logging_steps": draw.choice([10, 50, 100]),
        "seed": draw.randrange(10_000),
        "report_to": "none",
    }


def more_settings(draw: random.Random, number: int) -> dict[str, Any]:
    return {
        "run_name": f"sweep-{number}",
        "do_train": True,
        "overwrite_output_dir": True,
        "per_device_eval_batch_size": draw.choice([1, 2, 64]),
        "eval_accumulation_steps": draw.choice([2, 10]),
        "eval_on_start": True,
        "optim": draw.choice(["adamw_torch", "adafactor"]),
        "adam_beta2": draw.choice([0.95, 0.98]),
        "adam_epsilon": 1e-6,
        "max_grad_norm": draw.choice([0.3, 5.0]),
        "label_smoothing_factor": 0.1,
        "label_names": ["labels"],
        "neftune_noise_alpha": 5.0,
        "gradient_checkpointing": True,
        "gradient_checkpointing_kwargs": {"use_reentrant": False},
        "data_seed": draw.randrange(10_000),
        "dataloader_num_workers": draw.choice([2, 8]),
        "dataloader_drop_last": True,
        "dataloader_persistent_workers": True,
        "group_by_length": True,
        "remove_unused_columns": False,
        "ddp_find_unused_parameters": False,
        "ddp_timeout": 7200,
        "log_level": "info",
        "logging_first_step": True,
        "save_total_limit": draw.randint(2, 5),
        "metric_for_best_model": draw.choice(["accuracy", "f1"]),
        "hub_model_id": f"team/model-{number}",
        "hub_private_repo": True,
    }


def generate(folder: Path, count: int) -> None:
    draw = random.Random(0)
    for number in range(count):
        usual = usual_settings(draw, number)
        for kind, settings in (("usual", usual), ("many", usual | more_settings(draw, number))):
            (folder / kind).mkdir(parents=True, exist_ok=True)
            torch.save(TrainingArguments(**settings), folder / kind / f"{number}.bin")


def loop() -> None:
    for line in sys.stdin:
        paths = sorted(Path(line.rstrip("\n")).rglob("training_args.bin"))
        torch.load(paths[0], weights_only=False).to_json_string()
        start = time.perf_counter()
        for path in paths:
            torch.load(path, weights_only=False).to_json_string()
        print(time.perf_counter() - start, flush=True)


if __name__ == "__main__":
    if sys.argv[1] == "generate":
        generate(Path(sys.argv[2]), int(sys.argv[3]))
    else:
        loop()

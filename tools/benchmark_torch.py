"""The Python side of tools/benchmark.py, run with a real Transformers and torch.

generate FOLDER COUNT   writes COUNT different training_args.bin files
loop FOLDER             converts those below FOLDER, and prints the seconds taken after imports
"""

import random
import sys
import time
from pathlib import Path

import torch
from transformers import TrainingArguments


def generate(folder: Path, count: int) -> None:
    draw = random.Random(0)
    for number in range(count):
        strategy = draw.choice(["steps", "epoch"])
        arguments = TrainingArguments(
            output_dir=f"runs/{number}",
            learning_rate=draw.uniform(1e-6, 1e-3),
            per_device_train_batch_size=draw.choice([2, 4, 16, 32]),
            gradient_accumulation_steps=draw.choice([1, 4, 8]),
            num_train_epochs=draw.randint(1, 10),
            lr_scheduler_type=draw.choice(["linear", "cosine"]),
            warmup_ratio=draw.choice([0.0, 0.03, 0.1]),
            weight_decay=draw.choice([0.0, 0.01]),
            eval_strategy=strategy,
            save_strategy=strategy,
            load_best_model_at_end=draw.random() < 0.5,
            logging_steps=draw.choice([10, 50, 100]),
            seed=draw.randrange(10_000),
            report_to="none",
        )
        torch.save(arguments, folder / f"{number}.bin")


def loop(folder: Path) -> None:
    paths = sorted(folder.rglob("training_args.bin"))
    torch.load(paths[0], weights_only=False).to_json_string()
    start = time.perf_counter()
    for path in paths:
        torch.load(path, weights_only=False).to_json_string()
    print(time.perf_counter() - start)


if __name__ == "__main__":
    if sys.argv[1] == "generate":
        generate(Path(sys.argv[2]), int(sys.argv[3]))
    else:
        loop(Path(sys.argv[2]))

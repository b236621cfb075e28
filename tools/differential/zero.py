"""python3 -m tools.differential.zero PROGRAM: trains with ZeRO, before and after a move."""

from __future__ import annotations

import itertools
import json
import sys
from pathlib import Path

from tools.real.environments import NEWEST

from .fsdp import difference, move
from .fsdp_draw import Run
from .fsdp_lab import train_all

SOURCE = "4.57"


def run_of(stage: int, accumulation: int, recomputes: bool) -> Run:
    automatic = (
        "train_micro_batch_size_per_gpu",
        "gradient_accumulation_steps",
        "gradient_clipping",
    )
    zero = {"stage": stage, "stage3_gather_16bit_weights_on_model_save": True}
    arguments = {
        "output_dir": "out",
        "max_steps": 3,
        "logging_steps": 1,
        "learning_rate": 0.01,
        "warmup_ratio": 0.3,
        "per_device_train_batch_size": 2,
        "report_to": "none",
        "save_strategy": "no",
        "optim": "adamw_torch",
        "gradient_accumulation_steps": accumulation,
        "gradient_checkpointing": recomputes,
        "deepspeed": dict.fromkeys(automatic, "auto") | {"zero_optimization": zero},
    }
    return Run(SOURCE, "migrate", None, 0, False, {"run.json": json.dumps(arguments)})


def main() -> None:
    runs = [run_of(*choice) for choice in itertools.product((2, 3), (1, 2), (False, True))]
    moves = [move(Path(sys.argv[1]).resolve(), run) for run in runs]
    before = train_all(SOURCE, [run.case(run.files) for run in runs], "zero_worker")
    after = train_all(
        NEWEST, [r.case(m.files) for r, m in zip(runs, moves, strict=True)], "zero_worker"
    )
    faults = 0
    for run, moved, old, new in zip(runs, moves, before, after, strict=True):
        fault = (
            old.get("error")
            or difference(run, old, new)
            or "refused" * (moved.is_refused or moved.has_error)
        )
        faults += bool(fault)
        print(f"{fault}\n  {run}" if fault else f"the same: {old['losses']}")
    sys.exit(faults > 0)


if __name__ == "__main__":
    main()

"""Trains a tiny Llama under real FSDP, on each of two processes that torchrun starts.

Each argument is a case's file. Its result is written beside it, with the suffix `.result`.
"""

from __future__ import annotations

import json
import os
import shutil
import sys
import zlib
from datetime import timedelta
from pathlib import Path
from typing import Any

import torch
import torch.distributed as dist
import transformers
from accelerate.commands import launch
from accelerate.state import AcceleratorState, GradientState
from accelerate.utils import launch as launching
from torch.distributed import fsdp
from transformers import LlamaConfig, LlamaForCausalLM, Trainer, TrainingArguments

from . import fsdp_shim  # noqa: F401


def seeded(model: Any) -> Any:
    """The same weights on every release."""
    with torch.no_grad():
        for name, weight in model.named_parameters():
            if weight.dim() == 2 and weight.requires_grad:
                generator = torch.Generator().manual_seed(zlib.crc32(name.encode()))
                weight.normal_(0, 0.1, generator=generator)
    return model


def tiny_model(case: dict[str, Any]) -> Any:
    config = LlamaConfig(
        vocab_size=64,
        hidden_size=32,
        intermediate_size=64,
        num_hidden_layers=2,
        num_attention_heads=2,
        use_cache=False,
        attention_dropout=case["dropout"],
    )
    config._attn_implementation = "eager"
    model = seeded(LlamaForCausalLM(config))
    if not case["lora"]:
        return model
    import peft

    model.enable_input_require_grads()
    adapter = peft.LoraConfig(r=2, target_modules=["q_proj"], task_type="CAUSAL_LM")
    return seeded(peft.get_peft_model(model, adapter))


class InOrder(Trainer):  # type: ignore[misc]
    def _get_train_sampler(self, *_: Any) -> Any:
        return torch.utils.data.SequentialSampler(self.train_dataset)

    def training_step(self, *given: Any) -> Any:
        torch.manual_seed(self.state.global_step)  # the same dropout on every release
        return super().training_step(*given)


def units_of(model: Any) -> tuple[int | None, list[str]]:
    """The generation, and the wrapped modules: what torch holds, not what Accelerate was told."""
    version, units = None, []
    for name, module in model.named_modules():
        is_first = isinstance(module, fsdp.FullyShardedDataParallel)
        if is_first or isinstance(module, getattr(fsdp, "FSDPModule", ())):
            version = 1 if is_first else 2
            units.append(".".join(p for p in name.split(".") if not p.endswith("_wrapped_module")))
    return version, units


def enter_launch(path: Path) -> None:
    """Sets the variables that `accelerate launch` would."""
    words = ["--config_file", str(path), "train.py"]
    args = launch._validate_launch_command(launch.launch_command_parser().parse_args(words))[0]
    launching.is_port_in_use = lambda *_: False
    os.environ.update(launching.prepare_multi_gpu_env(args))


def loads(folder: Path, case: dict[str, Any]) -> bool:
    if case["lora"]:
        return any(folder.glob("adapter_model.*"))
    if not any(folder.glob("*model*")):
        return False
    _, info = LlamaForCausalLM.from_pretrained(folder, output_loading_info=True)
    return not info["missing_keys"]


def train(case: dict[str, Any], folder: Path) -> dict[str, Any]:
    for name, text in case["files"].items():
        (folder / name).write_text(text, encoding="utf-8")
    os.chdir(folder)
    if "launch.yaml" in case["files"]:
        enter_launch(folder / "launch.yaml")
    arguments = json.loads(case["files"]["run.json"])
    args = TrainingArguments(
        **arguments | {"output_dir": str(folder.parent / "out"), "report_to": []}
    )
    args.disable_tqdm = True
    ids = torch.randint(64, (32, 12), generator=torch.Generator().manual_seed(0)).tolist()
    rows = [{"input_ids": row, "labels": [-100, *row[1:]]} for row in ids]
    trainer = InOrder(model=tiny_model(case), args=args, train_dataset=rows)
    trainer.remove_callback(transformers.PrinterCallback)
    trainer.train()
    version, units = units_of(trainer.model_wrapped)
    logs = [log for log in trainer.state.log_history if "loss" in log]
    trainer.save_model(str(folder.parent / "model"))
    dist.barrier()
    return {
        "version": version,
        "units": units,
        "losses": [float(log["loss"]) for log in logs],
        "norms": [float(log.get("grad_norm") or 0) for log in logs],
        "loads": loads(folder.parent / "model", case),
    }


def main() -> None:
    # Short, so that a case that fails on one process alone frees the other.
    dist.init_process_group("gloo", timeout=timedelta(seconds=30))
    environment, rank = dict(os.environ), dist.get_rank()
    for path in map(Path, sys.argv[1:]):
        folder = path.with_suffix(".work") / str(rank)
        folder.mkdir(parents=True, exist_ok=True)
        try:
            result = train(json.loads(path.read_text(encoding="utf-8")), folder)
        except Exception as error:
            result = {"error": f"{type(error).__name__}: {error}"[:300]}
        os.chdir(path.parent)
        dist.barrier()
        if rank == 0:
            path.with_suffix(".result").write_text(json.dumps(result), encoding="utf-8")
            shutil.rmtree(folder.parent)
        AcceleratorState._reset_state(reset_partial_state=True)
        GradientState._reset_state()
        os.environ.clear()  # the arguments leave FSDP_* behind
        os.environ.update(environment)


if __name__ == "__main__":
    main()

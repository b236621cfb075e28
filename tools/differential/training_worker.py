"""Trains tiny models for `training`, one JSON request a line. Runs in one release's Python."""

from __future__ import annotations

import copy
import dataclasses
import gc
import json
import logging
import os
import sys
import traceback
from pathlib import Path
from typing import Any

import torch
import transformers

from tools.differential.training_models import MODELS, Samples, build, collate, mean_loss

Json = dict[str, Any]


class Recorder(transformers.TrainerCallback):  # type: ignore[misc]
    """Notes what the Trainer does, as the model and the optimizer see it."""

    def __init__(self, model: Any, samples: Samples, smoothing: float) -> None:
        self.model, self.samples, self.smoothing = model, samples, smoothing
        self.epoch, self.position = -1, 0
        self.batches: list[Json] = []
        self.updates: list[Json] = []
        self.optimizer: Json = {}
        self.rate = 0.0
        self.trainer: Any = None

    def see_batch(self, tokens: Any, logits: Any) -> None:
        indices = self.samples.indices_of(tokens)
        batch: Json = {"place": [self.epoch, self.position], "samples": indices}
        self.position += 1
        self.batches.append(batch)
        free = logits.detach().requires_grad_()
        labels = collate([self.samples[index] for index in indices])["labels"]

        def see_gradient(real: Any) -> None:
            # A shifted loss sends nothing to the last position.
            shift = real.dim() == 3 and not real[:, -1].any()
            with torch.enable_grad():
                (plain,) = torch.autograd.grad(mean_loss(free, labels, self.smoothing, shift), free)
            # How many times the gradient of its own mean loss the batch adds to the update.
            batch.update(weight=float(real.norm() / plain.norm()), shifted=shift)

        logits.register_hook(see_gradient)

    def on_epoch_begin(self, *_: Any, **__: Any) -> None:
        self.epoch, self.position = self.epoch + 1, 0

    def on_train_begin(self, *_: Any, **__: Any) -> None:
        self._see_optimizer()

    def on_step_end(self, _: Any, state: Any, *__: Any, **___: Any) -> None:
        self.updates.append({"step": state.global_step, "rate": self.rate, "batches": self.batches})
        self.batches = []
        self._see_optimizer()

    def on_log(self, *_: Any, logs: Json, **__: Any) -> None:
        if "loss" in logs:
            self.updates[-1].update(loss=logs["loss"], logged_rate=logs["learning_rate"])

    def _see_optimizer(self) -> None:
        inner = getattr(self.trainer.optimizer, "optimizer", self.trainer.optimizer)
        group = inner.param_groups[0]
        self.rate = float(group["lr"])
        names = {id(weight): name for name, weight in self.model.named_parameters()}
        self.optimizer = {
            "class": f"{type(inner).__module__.split('.')[0]}.{type(inner).__name__}",
            "settings": [group.get(name) for name in ("betas", "eps", "weight_decay")],
            "fused": bool(group.get("fused")),
            "decayed": sorted(names[id(p)] for p in group["params"] if group["weight_decay"]),
        }


class WatchedTrainer(transformers.Trainer):  # type: ignore[misc]
    """The real Trainer. With `in_order` it reads the samples in turn, as a control."""

    in_order = False

    def _get_train_sampler(self, *arguments: Any) -> Any:
        if self.in_order:
            return torch.utils.data.SequentialSampler(self.train_dataset)
        return super()._get_train_sampler(*arguments)


def _watch(model: Any, recorder: Recorder, dropout: bool) -> None:
    seen: Json = {}

    def embedded(module: Any, inputs: Any, output: Any) -> Any:
        seen["tokens"] = inputs[0]
        if not (dropout and module.training):
            return output
        # Dropout of our own: the models' draw other numbers under each attention kernel.
        seen["noise"] = float(torch.rand(()))
        return output * (torch.rand(output.shape) > 0.1)

    def answered(module: Any, _: Any, output: Any) -> None:
        if module.training:
            recorder.see_batch(seen["tokens"], output.logits)
            recorder.batches[-1]["noise"] = seen.get("noise")

    model.get_input_embeddings().register_forward_hook(embedded)
    model.register_forward_hook(answered)


def train(arguments: Json, model: str, size: int, in_order: bool, folder: str) -> Json:
    """Trains in `folder`. It resumes only from checkpoints that these workers wrote."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    os.chdir(folder)
    gc.freeze()  # the Trainer collects garbage, which would take longer than the training
    try:
        args = transformers.TrainingArguments(**copy.deepcopy(arguments))
        network, samples = build(model), Samples(model, size)
        recorder = Recorder(network, samples, args.label_smoothing_factor)
        _watch(network, recorder, dropout=not in_order)
        trainer = WatchedTrainer(
            model=network,
            args=args,
            data_collator=collate,
            train_dataset=samples,
            eval_dataset=Samples(model, 8),
            callbacks=[recorder],
        )
        trainer.in_order, recorder.trainer = in_order, trainer
        trainer.train(resume_from_checkpoint=args.resume_from_checkpoint)
    except Exception as error:
        frames = [frame.name for frame in traceback.extract_tb(error.__traceback__)]
        return {"error": f"{type(error).__name__}: {str(error)[:200]}", "frames": frames}
    state = trainer.state
    return {
        "planned": state.max_steps,
        "optimizer": recorder.optimizer,
        "updates": recorder.updates,
        "evaluated": [entry["step"] for entry in state.log_history if "eval_loss" in entry],
        "saved": sorted(int(path.name.split("-")[1]) for path in Path().glob("*/checkpoint-*")),
    }


def convert_weights(folder: str) -> None:
    from safetensors.torch import load_file  # old releases come without it

    torch.save(load_file(f"{folder}/model.safetensors"), f"{folder}/pytorch_model.bin")


def describe() -> Json:
    return {
        "fields": [field.name for field in dataclasses.fields(transformers.TrainingArguments)],
        "fuses_on_cpu": torch.__version__ >= "2.4",
        "schedules": [kind.value for kind in transformers.SchedulerType],
        "models": [name for name, model in MODELS.items() if hasattr(transformers, model.cls)],
    }


def main() -> None:
    answers, sys.stdout = sys.stdout, open(os.devnull, "w")  # noqa: SIM115
    logging.disable(logging.CRITICAL)
    transformers.logging.disable_progress_bar()
    torch.set_num_threads(1)
    operations: dict[str, Any] = {f.__name__: f for f in (train, convert_weights, describe)}
    for line in sys.stdin:
        request = json.loads(line)
        print(json.dumps(operations[request.pop("operation")](**request)), file=answers, flush=True)


if __name__ == "__main__":
    main()

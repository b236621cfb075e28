"""A tiny real training. `python real_support.py` is one process of a distributed one."""

import dataclasses
import os

import torch
import trainargs
import transformers

FIELDS = {field.name for field in dataclasses.fields(transformers.TrainingArguments)}
ON_CPU = {"use_cpu" if "use_cpu" in FIELDS else "no_cuda": True}
SETTINGS = {
    "output_dir": "out",
    "max_steps": 6,
    "save_steps": 2,
    "logging_steps": 1,
    "learning_rate": 0.03,
    "lr_scheduler_type": "cosine",
    "per_device_train_batch_size": 3,
    "seed": 11,
    "report_to": [],
    "disable_tqdm": True,
    **ON_CPU,
}


def arguments(cls=transformers.TrainingArguments, **more):
    return cls(**{**SETTINGS, **more})


def trainer_for(args, *callbacks, cls=transformers.Trainer):
    torch.manual_seed(0)
    sizes = {"vocab_size": 32, "hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1}
    model = transformers.BertForMaskedLM(transformers.BertConfig(**sizes, num_attention_heads=2))
    samples = [{"input_ids": row, "labels": row} for row in torch.randint(32, (48, 8))]
    trainer = cls(model=model, args=args, train_dataset=samples, callbacks=list(callbacks))
    trainer.remove_callback(transformers.PrinterCallback)
    return trainer


def losses(trainer):
    return [entry["loss"] for entry in trainer.state.log_history if "loss" in entry]


def settings_of(args):
    return {field.name: getattr(args, field.name) for field in dataclasses.fields(args)}


if __name__ == "__main__":
    backend = {"ddp_backend" if "ddp_backend" in FIELDS else "xpu_backend": "gloo"}
    args = arguments(local_rank=int(os.environ["RANK"]), **backend)
    trainer_for(args, trainargs.SaveArguments(keep_pickle=False)).train()

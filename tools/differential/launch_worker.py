"""The part of the launch test that runs inside one real stack.

Reads a launch a line from the file named first, and appends its verdict to the second.
"""

from __future__ import annotations

import contextlib
import functools
import io
import json
import logging
import os
import shlex
import sys
import tempfile
from pathlib import Path
from typing import Any
from unittest import mock

import deepspeed
import torch
import transformers
from accelerate import accelerator

from tools.differential.launch_launchers import launch
from tools.differential.launch_machine import machine

Json = dict[str, Any]
_ROWS = [{"input_ids": [1, 2], "labels": [1, 2], "prompt": "a"}] * 512


class _Configured(BaseException):
    """DeepSpeed has taken its configuration; what follows needs the devices."""


class _Engine(deepspeed.DeepSpeedEngine):  # type: ignore[misc]
    """An engine that builds nothing, and so has nothing to tear down."""

    def __init__(self) -> None:
        torch.nn.Module.__init__(self)

    def __del__(self) -> None:
        pass


def _initialize(model: Any, config_params: Json, optimizer: Any = None, **rest: Any) -> None:
    """The steps of `deepspeed.initialize` that judge the configuration."""
    engine = _Engine()
    engine._config = deepspeed.DeepSpeedConfig(config_params)
    engine.client_optimizer = optimizer
    engine.client_lr_scheduler = rest.get("lr_scheduler")
    engine._do_sanity_check()
    engine._scheduler_from_config(torch.optim.AdamW(model.parameters()))
    raise _Configured


def _adam(groups: Any, **_: Any) -> Any:
    return torch.optim.AdamW(groups)


def _same(optimizer: Any) -> Any:
    return optimizer


@functools.cache
def _model() -> Any:
    sizes = {"hidden_size": 20, "intermediate_size": 8, "vocab_size": 4}
    config = transformers.LlamaConfig(num_hidden_layers=1, num_attention_heads=2, **sizes)
    return transformers.LlamaForCausalLM(config)


def _grpo_trainer(flags: list[str]) -> Any:
    import datasets
    import tokenizers
    import trl

    (arguments,) = transformers.HfArgumentParser(trl.GRPOConfig).parse_args_into_dataclasses(flags)
    words = tokenizers.Tokenizer(tokenizers.models.WordLevel({"a": 0}, unk_token="a"))
    rows = datasets.Dataset.from_list(_ROWS[:8])
    return trl.GRPOTrainer(
        _model(),
        reward_funcs=lambda **_: [],
        args=arguments,
        train_dataset=rows,
        eval_dataset=rows,
        processing_class=transformers.PreTrainedTokenizerFast(
            tokenizer_object=words, pad_token="a", eos_token="a"
        ),
    )


def _trainer(script: str, flags: list[str]) -> Any:
    if script == "grpo.py":
        return _grpo_trainer(flags)
    if flags[0].endswith(".json"):
        arguments = transformers.TrainingArguments(**json.loads(Path(flags[0]).read_text()))
    else:
        parser = transformers.HfArgumentParser(transformers.TrainingArguments)
        (arguments,) = parser.parse_args_into_dataclasses(flags)
    return transformers.Trainer(_model(), arguments, train_dataset=_ROWS, eval_dataset=_ROWS)


def _wrapping(plugin: Any) -> Json:
    """Asks the plugin for the policy that it would hand to torch."""
    plugin.set_auto_wrap_policy(_model())
    given = getattr(plugin.auto_wrap_policy, "keywords", {})
    if "min_num_params" in given:
        return {"auto_wrap_policy": "SIZE_BASED_WRAP", "min_num_params": given["min_num_params"]}
    if "transformer_layer_cls" in given:
        names = ",".join(sorted(cls.__name__ for cls in given["transformer_layer_cls"]))
        return {
            "auto_wrap_policy": "TRANSFORMER_BASED_WRAP",
            "transformer_layer_cls_to_wrap": names,
        }
    return {"auto_wrap_policy": "NO_WRAP"}


def _fsdp(plugin: Any) -> Json:
    """The plugin, by the names of a launch config without their prefix."""
    efficient = os.environ.get("FSDP_CPU_RAM_EFFICIENT_LOADING", "")
    settings = {
        "version": getattr(plugin, "fsdp_version", 1),
        "state_dict_type": plugin.state_dict_type.name,
        "activation_checkpointing": bool(plugin.activation_checkpointing),
        "cpu_ram_efficient_loading": efficient.lower() in ("true", "1"),
        **_wrapping(plugin),
    }
    if settings["version"] == 2:
        return settings | {
            "reshard_after_forward": bool(plugin.reshard_after_forward),
            "offload_params": type(plugin.cpu_offload).__name__ == "CPUOffloadPolicy",
        }
    return settings | {
        "sharding_strategy": plugin.sharding_strategy.name.lstrip("_"),
        "offload_params": bool(plugin.cpu_offload.offload_params),
        "backward_prefetch": getattr(plugin.backward_prefetch, "name", "NO_PREFETCH"),
        "forward_prefetch": bool(plugin.forward_prefetch),
        "use_orig_params": bool(plugin.use_orig_params),
        "sync_module_states": bool(plugin.sync_module_states),
    }


def _set_up(command: str, gpus: int) -> Json:
    started = launch(shlex.split(command), gpus)
    os.environ.clear()
    os.environ.update(started.environment)
    trainer = _trainer(started.words[0], started.words[1:])
    if trainer.is_deepspeed_enabled:
        with (
            mock.patch("deepspeed.initialize", _initialize),
            # Building DeepSpeed's own Adam would compile C++.
            mock.patch("deepspeed.ops.adam.DeepSpeedCPUAdam", _adam),
            mock.patch.object(accelerator, "map_pytorch_optim_to_deepspeed", _same, create=True),
            contextlib.suppress(_Configured),
        ):
            trainer.train()
    return {
        "processes": trainer.args.world_size,
        "fsdp": _fsdp(trainer.accelerator.state.fsdp_plugin) if trainer.is_fsdp_enabled else {},
    }


def verdict(request: Json) -> Json:
    """How the libraries set the run up, or their `refusal`."""
    printed = io.StringIO()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name, text in request["files"].items():
            Path(name).write_text(text)
        try:
            with (
                machine(request["gpus"]),
                contextlib.redirect_stderr(printed),
                contextlib.redirect_stdout(printed),
            ):
                return _set_up(request["command"], request["gpus"])
        except SystemExit:  # argparse's way
            return {"refusal": printed.getvalue().strip().splitlines()[-1]}
        except Exception as error:
            return {"refusal": " ".join(f"{type(error).__name__}: {error}".split())[:600]}


if __name__ == "__main__":
    logging.disable(logging.CRITICAL)
    _model()  # before ZeRO-3 would build it in shards
    with open(sys.argv[1]) as requests, open(sys.argv[2], "a") as verdicts:
        for line in requests:
            key, wanted = json.loads(line)
            print(json.dumps([key, verdict(wanted)]), file=verdicts, flush=True)

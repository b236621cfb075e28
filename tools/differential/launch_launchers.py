"""Runs the real launchers up to the moment when they would start the training script."""

from __future__ import annotations

import base64
import json
import os
import sys
from typing import Any
from unittest import mock

import torch.distributed.run
from accelerate.commands import accelerate_cli
from deepspeed.launcher import runner


class Started(BaseException):
    """What the first process would get. No handler of a launcher catches this."""

    def __init__(
        self, words: list[str], environment: dict[str, str], processes: int | None
    ) -> None:
        script = next(index for index, word in enumerate(words) if word.endswith(".py"))
        self.words = words[script:]
        self.environment = dict(environment)
        if processes is not None:
            self.environment.update(LOCAL_RANK="0", RANK="0", WORLD_SIZE=str(processes))


def _elastic_launch(config: Any, entrypoint: str) -> Any:
    def start(*words: str) -> None:
        raise Started(list(words), dict(os.environ), config.nproc_per_node * config.max_nodes)

    return start


def _popen(words: list[str], env: dict[str, str], **_: Any) -> None:
    """Accelerate starts a lone process this way, and DeepSpeed its launcher for one machine."""
    world = next((word for word in words if word.startswith("--world_info=")), None)
    if world is None:
        raise Started(words, env, None)
    devices = json.loads(base64.urlsafe_b64decode(world.partition("=")[2]))
    raise Started(words, env, sum(map(len, devices.values())))


_MAINS = {
    "accelerate": accelerate_cli.main,
    "torchrun": torch.distributed.run.main,
    "deepspeed": runner.main,
}


def launch(words: list[str], gpus: int) -> Started:
    """Raises what the launcher raises. `words` may begin with assignments, as in a shell."""
    while "=" in words[0]:
        name, _, value = words[0].partition("=")
        os.environ[name] = value
        words = words[1:]
    if words[0] == "python":
        return Started(words, dict(os.environ), None)
    with (
        mock.patch.object(sys, "argv", words),
        mock.patch("torch.distributed.run.elastic_launch", _elastic_launch),
        mock.patch("subprocess.Popen", _popen),
        mock.patch.multiple(torch.cuda, is_available=lambda: True, device_count=lambda: gpus),
    ):
        try:
            _MAINS[words[0]]()
        except Started as started:
            return started
    raise RuntimeError("the launcher started nothing")

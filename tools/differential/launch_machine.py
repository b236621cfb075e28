"""A pretend machine with GPUs, on which no process starts and no socket opens."""

from __future__ import annotations

import contextlib
import importlib
import os
from collections.abc import Iterator
from typing import Any
from unittest import mock

import torch
from accelerate import PartialState
from accelerate.state import AcceleratorState, GradientState
from accelerate.utils import DistributedType
from deepspeed.accelerator import get_accelerator
from transformers.integrations.deepspeed import unset_hf_deepspeed_config

# What the libraries ask of the hardware, by module. No release has all of these.
_ANSWERS: dict[str, dict[str, Any]] = {
    "accelerate.accelerator": {"is_bf16_available": True, "check_os_kernel": None},
    "accelerate.commands.launch": {"is_bf16_available": True, "check_cuda_p2p_ib_support": True},
    "accelerate.utils.launch": {"is_port_in_use": False},
    "accelerate.utils.dataclasses": {"is_cuda_available": True},
    "transformers.training_args": {"is_torch_bf16_gpu_available": True},
}
_ASK_FOR_THE_BACKEND = ("accelerate.commands.launch", "accelerate.utils.dataclasses")


class Forbidden(BaseException):
    """A library reached for the network or another process. No handler of theirs catches this."""


def _forbid(*arguments: Any, **_: Any) -> None:
    raise Forbidden(arguments)


def _world_size(*_: Any, **__: Any) -> int:
    return int(os.environ.get("WORLD_SIZE", "1"))


def _join_the_group(state: Any, cpu: bool = False, **_: Any) -> None:
    """Leaves the state that `PartialState` has in the first process, with tensors on the CPU."""
    state.__dict__ = state._shared_state
    if state.initialized:
        return
    kind = DistributedType.NO
    if "LOCAL_RANK" in os.environ:
        uses_deepspeed = os.environ.get("ACCELERATE_USE_DEEPSPEED") == "true"
        kind = DistributedType.DEEPSPEED if uses_deepspeed else DistributedType.MULTI_GPU
    vars(state).update(
        _cpu=cpu,
        backend=None if kind == DistributedType.NO else "nccl",
        device=torch.device("cpu"),
        debug=False,
        distributed_type=kind,
        num_processes=_world_size(),
        process_index=0,
        local_process_index=0,
        fork_launched=False,
    )


@contextlib.contextmanager
def machine(gpus: int) -> Iterator[None]:
    """Afterwards the environment and the libraries' shared state are as before."""
    with contextlib.ExitStack() as stack:

        def answer(owner: Any, name: str, value: Any) -> None:
            stack.enter_context(mock.patch.object(owner, name, lambda *_, **__: value, create=True))

        stack.enter_context(mock.patch.dict(os.environ))
        for module, answers in _ANSWERS.items():
            for name, value in answers.items():
                answer(importlib.import_module(module), name, value)
        for module in _ASK_FOR_THE_BACKEND:
            backend = ("cuda", torch.cuda)
            answer(importlib.import_module(module), "get_torch_accelerator_backend", backend)
        answer(torch.cuda, "current_device", 0)
        answer(torch.distributed, "barrier", None)
        answer(get_accelerator(), "device_count", gpus)
        answer(get_accelerator(), "visible_devices_envs", ["CUDA_VISIBLE_DEVICES"])
        answer(get_accelerator(), "is_fp16_supported", True)
        for name, stand_in in {
            "accelerate.PartialState.__init__": _join_the_group,
            "deepspeed.comm.get_world_size": _world_size,
            "deepspeed.comm.get_rank": lambda *_: 0,
            "subprocess.Popen": _forbid,
            "socket.socket.connect": _forbid,
            "socket.socket.connect_ex": _forbid,
            "socket.socket.bind": _forbid,
            "socket.getaddrinfo": _forbid,
        }.items():
            stack.enter_context(mock.patch(name, stand_in))
        for shared in (AcceleratorState, PartialState, GradientState):
            stack.callback(shared._shared_state.clear)
        stack.callback(unset_hf_deepspeed_config)
        yield

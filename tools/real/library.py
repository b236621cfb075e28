"""Builds arguments with the real Transformers. Import it in a Python of `environments`."""

from __future__ import annotations

import contextlib
import copy
import dataclasses
import importlib
import importlib.metadata
import importlib.util
import logging
import os
import sys
import types
import warnings
from collections.abc import Iterator
from typing import Any
from unittest import mock

import torch
import transformers
from transformers import training_args

RELEASE = ".".join(transformers.__version__.split(".")[:2])
CLASSES = {
    cls.__name__: cls
    for cls in (transformers.TrainingArguments, transformers.Seq2SeqTrainingArguments)
}

_PROBES = (
    "is_safetensors_available",
    "is_torch_bf16_available",
    "is_torch_bf16_cpu_available",
    "is_torch_bf16_gpu_available",
    "is_torch_tf32_available",
)

warnings.simplefilter("ignore")
logging.disable(logging.CRITICAL)


def field_names(cls: type) -> list[str]:
    """The arguments that the constructor takes."""
    return [field.name for field in dataclasses.fields(cls) if field.init]


def _partial_state(processes: int) -> Any:
    from accelerate import PartialState
    from accelerate.utils import DistributedType

    state = object.__new__(PartialState)
    vars(state).update(
        _cpu=False,
        backend="nccl" if processes > 1 else None,
        device=torch.device("cuda", 0),
        debug=False,
        distributed_type=DistributedType.MULTI_GPU if processes > 1 else DistributedType.NO,
        num_processes=processes,
        process_index=0,
        local_process_index=0,
        fork_launched=False,
    )
    return state


def _set_up_devices(arguments: Any, processes: int) -> Any:
    """Leaves the machine state that the real set-up leaves in the first of `processes`."""
    state = vars(arguments)
    if "__cached__setup_devices" not in state:
        state["_n_gpu"] = 1
        if hasattr(training_args, "PartialState"):
            state["distributed_state"] = _partial_state(processes)
        state["__cached__setup_devices"] = torch.device("cuda", 0)
    return state["__cached__setup_devices"]


@contextlib.contextmanager
def pretend_machine(processes: int = 1) -> Iterator[None]:
    """GPUs that support every precision, with DeepSpeed. Undoes changes to the environment."""
    base = training_args.TrainingArguments
    devices = property(lambda arguments: _set_up_devices(arguments, processes))
    with contextlib.ExitStack() as stack:
        stack.enter_context(mock.patch.dict(os.environ))
        stack.enter_context(mock.patch("socket.gethostname", lambda: "box"))
        stack.enter_context(mock.patch.object(base, "_setup_devices", devices))
        stack.enter_context(mock.patch.object(base, "world_size", processes))
        if torch.__version__.startswith("2.0.0"):  # its fused optimizer cannot do fp16
            stack.enter_context(mock.patch.object(torch, "__version__", "2.0.1"))
        for probe in _PROBES:
            stack.enter_context(mock.patch.object(training_args, probe, lambda: True, create=True))
        yield


def construct(cls: type, arguments: dict[str, Any], processes: int = 1) -> Any:
    """`cls(**arguments)` on the pretend machine. `arguments` is left as it was."""
    with pretend_machine(processes):
        return cls(**copy.deepcopy(arguments))


def _finding_deepspeed(probe: Any) -> Any:
    return lambda name, *rest: mock.Mock() if name == "deepspeed" else probe(name, *rest)


def _pretend_deepspeed_is_installed() -> None:
    """The constructor runs none of DeepSpeed's code, but its integration asks for the package."""
    try:
        module: Any = importlib.import_module("transformers.integrations.deepspeed")
    except ImportError:
        module = importlib.import_module("transformers.deepspeed")
    if importlib.util.find_spec("pkg_resources") is None:
        # Old Accelerate imports it, for TPUs only, and today's setuptools has dropped it.
        sys.modules["pkg_resources"] = types.ModuleType("pkg_resources")
    with contextlib.suppress(ImportError):
        importlib.import_module("accelerate")  # before the probes mislead it too
    # The module picks its base class as it loads.
    with contextlib.ExitStack() as stack:
        for owner, name in ((importlib.util, "find_spec"), (importlib.metadata, "metadata")):
            stack.enter_context(
                mock.patch.object(owner, name, _finding_deepspeed(getattr(owner, name)))
            )
        importlib.reload(module)
    module.dep_version_check = lambda _: None


_pretend_deepspeed_is_installed()

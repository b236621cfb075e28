"""Lets Accelerate take its multi-GPU path, and so FSDP, on CPUs with gloo. Import it first."""

import contextlib
from typing import Any

import accelerate.commands.launch
import torch
import torch.distributed as dist
import transformers.training_args
from accelerate.state import PartialState
from accelerate.utils import DistributedType, FullyShardedDataParallelPlugin
from torch.distributed.fsdp import _flat_param, _init_utils

CPU = torch.device("cpu")

# 1. Accelerate turns FSDP on only for MULTI_GPU and its kin. Under MULTI_CPU it runs DDP.
PartialState._prepare_backend = lambda self, *a, **k: ("gloo", DistributedType.MULTI_GPU)
PartialState.set_device = lambda self: setattr(self, "device", CPU)

# 2. With sync_module_states, the last step of the plugin's constructor asks for an accelerator.
_post_init = FullyShardedDataParallelPlugin.__post_init__


def _post_init_on_cpu(self: Any) -> None:
    try:
        _post_init(self)
    except RuntimeError as error:
        if "no available devices" not in str(error) and "not supported on cpu" not in str(error):
            raise
        self.param_init_fn = lambda module: module.to_empty(device=CPU, recurse=False)


FullyShardedDataParallelPlugin.__post_init__ = _post_init_on_cpu

# 3. FSDP1 wants weights on a GPU before it broadcasts them, because NCCL does. Gloo does not.
_init_utils._check_module_states_for_sync_module_states = lambda states: None

# 4. Gloo's reduce-scatter takes AVG for SUM, so FSDP2's gradients would be N times too large.
_reduce_scatter = dist.reduce_scatter_tensor


def _reduce_scatter_with_mean(
    output: Any, input: Any, op: Any = dist.ReduceOp.SUM, group: Any = None, async_op: bool = False
) -> Any:
    if op != dist.ReduceOp.AVG:
        return _reduce_scatter(output, input, op, group, async_op)
    _reduce_scatter(output, input, dist.ReduceOp.SUM, group)
    output.div_(dist.get_world_size(group))
    return None


dist.reduce_scatter_tensor = _reduce_scatter_with_mean

# 5. Only for bf16: TrainingArguments asks for a GPU that has it.
transformers.training_args.is_torch_bf16_gpu_available = lambda: True

# 6. For saving under FSDP1: "offload to the CPU, then free the original" frees the only copy.
_flat_param.FlatParamHandle.to_cpu = lambda self: contextlib.nullcontext()

# 7. A launch config may ask for bf16, for which the launcher wants a device.
accelerate.commands.launch.is_bf16_available = lambda *_: True

"""As fsdp_worker, for cases that train with DeepSpeed."""

import deepspeed
from accelerate.state import PartialState
from accelerate.utils import DistributedType

from . import fsdp_worker

# It would be compiled on first use, and gloo does the same.
deepspeed.ops.__compatible_ops__["deepspeed_shm_comm"] = False
PartialState._prepare_backend = lambda self, *a, **k: ("gloo", DistributedType.MULTI_CPU)

if __name__ == "__main__":
    fsdp_worker.main()

"""The real stacks of the launch test, each with a DeepSpeed of its time."""

from __future__ import annotations

import os
from pathlib import Path

from tools.real.environments import Layer, python_for_layer

# By the name that `--to` takes. Transformers is held, so that pip fails rather than replace it.
_LAYERS = {
    "4.41,accelerate=0.33,deepspeed=0.14": Layer("4.41", ("deepspeed==0.14.5",)),
    "4.49,accelerate=1.5,deepspeed=0.16,trl=0.15": Layer(
        "4.49", ("deepspeed==0.16.9", "trl==0.15.2", "transformers==4.49.*")
    ),
    "4.57,accelerate=1.12,deepspeed=0.17,trl=0.24": Layer(
        "4.57", ("deepspeed==0.17.6", "trl==0.24.0", "transformers==4.57.*")
    ),
    "5.3,accelerate=1.13,deepspeed=0.18": Layer("5.3", ("deepspeed==0.18.9",)),
    "5.27,accelerate=1.16,deepspeed=0.20,trl=1.20": Layer(
        "5.17", ("deepspeed==0.20.3", "trl==1.20.0", "transformers==5.27.1", "accelerate==1.16.0")
    ),
}
STACKS = {stack.partition(",")[0]: stack for stack in _LAYERS}


def python_for_launch(release: str) -> Path:
    # DeepSpeed comes as source. With this it compiles nothing.
    os.environ["DS_BUILD_OPS"] = "0"
    return python_for_layer(f"launch-{release}", _LAYERS[STACKS[release]])

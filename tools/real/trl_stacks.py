"""Real versions of TRL, each over a Transformers of its time."""

from __future__ import annotations

from pathlib import Path

from tools.real.environments import NEWEST, Layer, python_for, python_for_layer

# By the name that `--to` takes.
_PATCHES = {
    "4.41,trl=0.9": "0.9.6",
    "4.46,trl=0.12": "0.12.2",
    "4.49,trl=0.15": "0.15.2",
    "4.51,trl=0.18": "0.18.2",
    "4.57,trl=0.24": "0.24.0",
    "5.3,trl=1.0": "1.0.0",
    "5.17,trl=1.9": "1.9.2",
}
LATEST = "latest"
TRL_STACKS = (*_PATCHES, LATEST)


def python_for_trl(stack: str) -> Path:
    if stack == LATEST:
        return python_for(NEWEST)
    release, version = stack.partition(",")[0], _PATCHES[stack]
    # Held, so that pip fails rather than bring in another release.
    requirements = (f"trl=={version}", f"transformers=={release}.*")
    return python_for_layer(f"trl-{version}", Layer(release, requirements))

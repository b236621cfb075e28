"""Draws command lines in every spelling that argparse has, some of them malformed."""

from __future__ import annotations

import json
import random
from typing import Any

from tools.differential.check_cases import plausible_arguments, usable_fields

_BOOLEAN_WORDS = {
    True: ["True", "true", "1", "yes", "T"],
    False: ["False", "false", "0", "no", "n"],
}
_JUNK = ["bogus", "None", "1.5", "1e3", "-1", "on", "", "1_000", " 8"]


def _words(rng: random.Random, value: Any) -> list[str]:
    if isinstance(value, bool):
        return [] if value and rng.random() < 0.4 else [rng.choice(_BOOLEAN_WORDS[value])]
    if isinstance(value, list):
        return [str(item) for item in value]
    if isinstance(value, dict):
        return [json.dumps(value)]
    if isinstance(value, float) and rng.random() < 0.3:
        return [f"{value:e}"]
    return [str(value)]


def _flag(rng: random.Random, name: str, value: Any) -> list[str]:
    words = _words(rng, value)
    if value is False and rng.random() < 0.25:
        name, words = f"no_{name}", []
    if rng.random() < 0.04:
        name = name.replace("_", "-")
    if len(words) == 1 and rng.random() < 0.3:
        return [f"--{name}={words[0]}"]
    return [f"--{name}", *words]


def draw(rng: random.Random) -> tuple[list[str], str | None]:
    """A command line, and the field whose flag was spoiled, if any."""
    arguments = {
        key: value for key, value in plausible_arguments(rng).items() if rng.random() < 0.6
    }
    flags = [_flag(rng, name, value) for name, value in {"output_dir": "out", **arguments}.items()]
    if rng.random() < 0.1:
        flags += [["--seed", "1"], ["--seed=2"]]
    spoiled = rng.choice(usable_fields()) if rng.random() < 0.25 else None
    if spoiled:
        flags.append([f"--{spoiled}", *rng.sample(_JUNK, rng.choice([0, 1, 1, 1, 2]))])
    rng.shuffle(flags)
    return [word for flag in flags for word in flag], spoiled

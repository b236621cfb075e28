"""One release's part of `replace`. Runs in that release's Python."""

from __future__ import annotations

import copy
import functools
import importlib.util
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import torch

from tools.differential.migrate_draw import draw
from tools.differential.migrate_meaning import meaning_of
from tools.differential.replace import options_of
from tools.differential.replace_cases import Attributes, World, judge
from tools.real import library


def _draw(rng: random.Random, cls: type) -> Attributes:
    return draw(rng, cls, rng.choice(["plain", "plain", "fsdp", "deepspeed"]))


def _build(cls: type, arguments: Attributes) -> tuple[Any, Attributes]:
    with library.pretend_machine(4):
        instance = cls(**copy.deepcopy(arguments))
        meaning = meaning_of(instance)
    if not arguments.get("logging_dir"):
        meaning.pop("logging_dir", None)  # the time and the host
    return instance, meaning


def main() -> int:
    options = options_of(sys.argv[1:])

    def replace(store: Path) -> None:
        run = functools.partial(subprocess.run, capture_output=not options.verbose, check=False)
        if not options.by_diff:
            run([options.program, "migrate", "--replace", "-q", str(store)])
            return
        run([options.program, "migrate", "-q", str(store)])
        for pickle in store.glob("*/training_args.bin"):
            compare = [options.program, "diff", "-q", str(pickle), str(pickle.with_suffix(".json"))]
            if run(compare).returncode == 0:
                pickle.unlink()

    # Each constructor looks on the disk for every tracker.
    importlib.util.find_spec = functools.cache(importlib.util.find_spec)
    world = World(list(library.CLASSES.values()), _draw, _build, torch.save, [torch.ones(2)])
    with tempfile.TemporaryDirectory() as store:
        seed = f"{options.seed} {library.RELEASE}"
        counts, faults = judge(world, replace, seed, options.runs, Path(store).resolve())
    for fault in faults:
        print(f"{library.RELEASE} run {fault}")
    print(f"{library.RELEASE}: {', '.join(f'{n} {what}' for what, n in sorted(counts.items()))}")
    return 1 if faults or not counts["deleted"] else 0


if __name__ == "__main__":
    sys.exit(main())

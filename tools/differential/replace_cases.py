"""Random subclasses and attached attributes, and the judge of what a deleted pickle left behind.

It needs no library of its own, so it serves the real classes and a stand-in alike.
"""

from __future__ import annotations

import argparse
import collections
import copy
import dataclasses
import json
import random
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

Attributes = dict[str, Any]

TOKEN = "hf_" + "Zq7madeUp" * 4
# The values that a subclass may have as its default, and that a run may take back.
_OVERRIDDEN: dict[str, list[Any]] = {
    "seed": [42, 1234],
    "max_steps": [-1, 1000],
    "adam_beta2": [0.999, 0.95],
    "weight_decay": [0.0, 0.1],
    "dataloader_drop_last": [False, True],
    "save_total_limit": [None, 2],
    "remove_unused_columns": [True, False],
}
_EXPRESSIBLE: list[Any] = [
    *(None, True, 0, 512, 2**70, 1e-7, float("inf"), "", "squad v2", "007", 'é\n"', "${HOME}"),
    *([], ["q_proj", "v_proj"], [[1, 2], [None]], {}, {"r": 8, "on": {"layers": ["a"]}}),
]
_INEXPRESSIBLE: list[Any] = [
    *(b"\0\1", {"q_proj", "v_proj"}, {0: "cat"}, argparse.Namespace(r=8), 1j, range(3), len),
    *([1, b"x"], {"labels": [{1: "dog"}]}, ["--lr=3", TOKEN], f"train.py --lr 3 --token {TOKEN}"),
]
_NAMES = ["dataset_name", "layers", "_note", "lora", "class_weights", "max_length", "extra"]


@dataclasses.dataclass
class World:
    """What differs between a real release and the stand-in."""

    bases: list[type]
    draw: Callable[[random.Random, type], Attributes]
    # The object, and what the Trainer makes of the base class's fields.
    build: Callable[[type, Attributes], tuple[Any, Attributes]]
    save: Callable[[Any, Path], None]
    oddities: list[Any]


@dataclasses.dataclass
class Case:
    folder: Path
    cls: type
    meaning: Attributes
    own: Attributes  # the subclass's fields, and what was attached


def _subclass(rng: random.Random, base: type, name: str) -> tuple[type, Attributes, list[str]]:
    """The class, arguments for it, and the names of its new fields."""
    overridden = rng.sample(sorted(_OVERRIDDEN), rng.randint(0, 4))
    own = [f"own_{number}" for number in range(rng.randint(0, 3))]
    choices = {**dict.fromkeys(own, (None, 8, 0.5, "text")), **_OVERRIDDEN}
    fields = [(key, Any, choices[key][-1]) for key in overridden + own]
    cls = dataclasses.make_dataclass(name, fields, bases=(base,))
    cls.__module__ = "__main__"
    setattr(sys.modules["__main__"], name, cls)
    given = {key: rng.choice(choices[key]) for key, _, _ in fields if rng.random() < 0.7}
    return cls, given, own


def make_case(world: World, rng: random.Random, folder: Path) -> Case:
    for _ in range(1000):
        cls = rng.choice(world.bases)
        arguments = world.draw(rng, cls)
        own: list[str] = []
        if rng.random() < 0.5:
            cls, given, own = _subclass(rng, cls, f"Arguments{folder.name}")
            arguments.update(given)
        if rng.random() < 0.2:
            arguments["hub_token"] = TOKEN
        try:
            instance, meaning = world.build(cls, arguments)
        except Exception:
            continue
        for name in rng.sample(_NAMES, rng.choice([0, 1, 1, 2, 3])):
            values = _EXPRESSIBLE if rng.random() < 0.75 else _INEXPRESSIBLE + world.oddities
            vars(instance)[name] = copy.deepcopy(rng.choice(values))
            own.append(name)
        folder.mkdir()
        world.save(instance, folder / "training_args.bin")
        return Case(folder, cls, meaning, {name: getattr(instance, name) for name in own})
    raise RuntimeError("the class accepts none of the drawn arguments")


def _losses(world: World, case: Case) -> list[str]:
    """Rebuilds the object from the two files, as someone would who has only the class."""
    try:
        text = (case.folder / "training_args.json").read_text("utf-8")
        origin_text = (case.folder / "training_args.origin.json").read_text("utf-8")
        written, origin = json.loads(text), json.loads(origin_text)
        taken = {field.name for field in dataclasses.fields(case.cls) if field.init}
        instance, meaning = world.build(case.cls, {k: written[k] for k in taken & set(written)})
    except Exception as error:
        return [f"{type(error).__name__}: {error}"]
    rest = {**vars(instance), **origin.get("left_out", {}), **origin.get("attached", {})}
    rest.update({key: value for key, value in written.items() if key not in taken})
    lost = [
        f"{key} was {value!r}, and is {meaning.get(key)!r}"
        for key, value in case.meaning.items()
        if meaning.get(key) != value
    ]
    # By `repr`, since True equals 1.
    lost += [
        f"{key} was {value!r}, and is {rest.get(key, 'gone')!r}"
        for key, value in case.own.items()
        if key not in rest or repr(rest[key]) != repr(value)
    ]
    return [*lost, "the token leaked"] if TOKEN in text + origin_text else lost


def judge(
    world: World, replace: Callable[[Path], None], seed: str, runs: int, store: Path
) -> tuple[collections.Counter[str], list[str]]:
    """How many pickles were deleted and kept, and what was lost with those that were deleted."""
    cases = [make_case(world, random.Random(f"{seed} {n}"), store / str(n)) for n in range(runs)]
    replace(store)
    counts: collections.Counter[str] = collections.Counter()
    faults = []
    for case in cases:
        if (case.folder / "training_args.bin").exists():
            counts["kept"] += 1
        elif lost := _losses(world, case):
            counts["deleted with a loss"] += 1
            faults.append(f"{case.folder.name}: {'; '.join(lost)}")
        else:
            counts["deleted"] += 1
    return counts, faults

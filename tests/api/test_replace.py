"""`migrate --replace` on random pickles of a stand-in for the class, which needs no torch."""

import copy
import dataclasses
import json
import pickle
import sys
import types
from typing import Any
from unittest import mock

from trainargs._program import run

from support import CHECKPOINTS, ROOT, ScratchTest

sys.path.append(str(ROOT))
from tools.differential.replace_cases import World, judge

MODULE = "transformers.training_args"
CHOICES = {"learning_rate": [5e-5, 1e-3], "bf16": [False, True], "label_names": [None, ["y"]]}


def stand_in():
    """A dataclass whose defaults are the attributes of a real pickle, less what that run set."""
    folder = CHECKPOINTS / "hung-attribute-4.46"
    stored = json.loads(run("show", "--all", str(folder / "training_args.bin")).out)
    stored.update(max_steps=-1, group_by_length=False, logging_dir="logs")
    for name in ("max_seq_length", "_n_gpu", "distributed_state", "__cached__setup_devices"):
        del stored[name]
    fields = [
        (name, Any, dataclasses.field(default_factory=lambda value=value: copy.deepcopy(value)))
        for name, value in stored.items()
    ]
    cls = dataclasses.make_dataclass("TrainingArguments", fields)
    cls.__module__ = MODULE
    return cls


def draw(rng, _):
    return {name: rng.choice(values) for name, values in CHOICES.items()}


def build(cls, arguments):
    instance = cls(**arguments)
    # The real constructor reads other spellings of these.
    respelled = ("hub_token", "fsdp", "fsdp_config", "debug", "accelerator_config")
    return instance, {key: value for key, value in vars(instance).items() if key not in respelled}


def save(instance, path):
    path.write_bytes(pickle.dumps(instance, 2))


class ReplaceTest(ScratchTest):
    def judged(self, replace):
        module = types.ModuleType(MODULE)
        module.TrainingArguments = cls = stand_in()
        self.enter(mock.patch.dict(sys.modules, {"transformers": module, MODULE: module}))
        return judge(World([cls], draw, build, save, []), replace, "1", 120, self.folder)

    def test_the_class_rebuilds_every_deleted_pickle(self):
        counts, faults = self.judged(lambda store: run("migrate", "--replace", str(store)))
        self.assertEqual(faults, [])
        self.assertGreater(counts["deleted"], 15)
        self.assertGreater(counts["kept"], 10)

    def test_the_judge_rejects_deleting_whatever_was_converted(self):
        def delete_all(store):
            run("migrate", str(store))
            for path in store.glob("*/training_args.bin"):
                path.unlink()

        self.assertGreater(self.judged(delete_all)[0]["deleted with a loss"], 10)

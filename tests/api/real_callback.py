"""Trains, saves and resumes with `SaveArguments`. tools/real/python_api.py runs this."""

import dataclasses
import json
import os
import shutil
import socket
import subprocess
import sys
import warnings
from pathlib import Path
from unittest import mock

import trainargs
import transformers
from trainargs._program import find_program

import real_support
from real_support import arguments, losses, settings_of, trainer_for
from support import JSONS, PICKLE, ScratchTest, names_in


@dataclasses.dataclass
class OwnArguments(transformers.TrainingArguments):
    flavour: str = "mint"
    adam_beta1: float = 0.5


class WithoutWriteAccess(trainargs.SaveArguments):
    def on_save(self, args, state, control, **kwargs):
        checkpoint, user = Path(args.output_dir, f"checkpoint-{state.global_step}"), os.geteuid()
        checkpoint.chmod(0o555)
        os.seteuid(user or 65534)  # no mode stops root
        try:
            super().on_save(args, state, control, **kwargs)
        finally:
            os.seteuid(user)
            checkpoint.chmod(0o755)


def saved():
    return {folder.name: names_in(folder) for folder in Path("out").glob("checkpoint-*")}


def in_each(names, steps=(2, 4, 6)):
    return {f"checkpoint-{step}": names for step in steps}


class Training(ScratchTest):
    def train(self, args, callback=None, **options):
        callback = callback or trainargs.SaveArguments(keep_pickle=False)
        trainer = trainer_for(args, callback, **options)
        trainer.train()
        self.assertEqual(trainer.state.global_step, 6)
        return trainer

    def test_a_run_resumes_from_the_json_alone(self):
        whole = self.train(arguments())
        self.assertEqual(saved(), in_each(JSONS))
        self.assertLess(len(json.loads(Path("out/checkpoint-2", JSONS[0]).read_text())), 18)
        loaded = trainargs.load("out/checkpoint-2")
        self.assertEqual(settings_of(loaded), settings_of(arguments(**same_logs(whole.args))))
        resumed = trainer_for(loaded, trainargs.SaveArguments(keep_pickle=False))
        resumed.train(resume_from_checkpoint="out/checkpoint-2")
        self.assertEqual(losses(resumed), losses(whole))
        self.assertEqual(len(losses(resumed)), 6)
        self.assertEqual(saved(), in_each(JSONS))

    def test_the_pickle_stays_by_default_and_the_losses_are_the_same(self):
        plain = self.train(arguments(output_dir="plain"), transformers.TrainerCallback())
        ours = self.train(arguments(), trainargs.SaveArguments)
        self.assertEqual(saved(), in_each(PICKLE + JSONS))
        self.assertEqual(losses(ours), losses(plain))

    def test_old_checkpoints_still_rotate(self):
        self.train(arguments(save_steps=1, save_total_limit=2))
        self.assertEqual(saved(), in_each(JSONS, steps=(5, 6)))

    def test_a_missing_program_is_logged_once(self):
        self.enter(mock.patch.dict(os.environ, TRAINARGS_PROGRAM="missing"))
        warnings.filterwarnings("error", module="trainargs")
        with self.assertLogs("trainargs") as logs:
            self.train(arguments())
        self.assertEqual(len(logs.output), 1)
        self.assertEqual(saved(), in_each(PICKLE))

    def test_a_read_only_checkpoint(self):
        self.folder.chmod(0o755)
        program = shutil.copy(find_program(), self.folder)
        self.enter(mock.patch.dict(os.environ, TRAINARGS_PROGRAM=program))
        with self.assertLogs("trainargs") as logs:
            self.train(arguments(), WithoutWriteAccess(keep_pickle=False))
        self.assertIn("write-failed", logs.output[0])
        self.assertEqual(saved(), in_each(PICKLE))

    def test_an_attached_object_keeps_the_pickle(self):
        args = arguments()
        args.pad = range(3)
        with self.assertLogs("trainargs") as logs:
            self.train(args)
        self.assertIn("stays: `pad`", logs.output[-1])
        self.assertEqual(saved(), in_each(PICKLE + JSONS))

    def test_an_own_class_keeps_what_equals_the_stock_default(self):
        self.train(arguments(OwnArguments, adam_beta1=0.9, flavour="lime"))
        self.assertEqual(saved(), in_each(JSONS))
        built = OwnArguments(**json.loads(Path("out/checkpoint-6", JSONS[0]).read_text()))
        for again in (built, trainargs.load("out/checkpoint-6", cls=OwnArguments)):
            self.assertEqual((again.adam_beta1, again.flavour), (0.9, "lime"))

    def test_a_checkpoint_without_a_pickle_gets_the_json(self):
        class AsUnderShardedFsdp(transformers.Trainer):
            def save_model(self, output_dir, _internal_call):
                os.makedirs(output_dir, exist_ok=True)

        self.train(arguments(), trainargs.SaveArguments(), cls=AsUnderShardedFsdp)
        self.assertEqual(saved(), in_each(JSONS))
        self.assertEqual(trainargs.load("out/checkpoint-4").seed, 11)

    def test_of_two_processes_one_saves(self):
        spy = self.script("spy", f'echo "$RANK" >> ranks; exec "{find_program()}" "$@"')
        with socket.socket() as free:
            free.bind(("127.0.0.1", 0))
            port = str(free.getsockname()[1])
        shared = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": port, "TRAINARGS_PROGRAM": spy}
        shared.update(WORLD_SIZE="2", LOCAL_WORLD_SIZE="2")
        ranks = [
            subprocess.Popen(
                [sys.executable, real_support.__file__],
                env={**os.environ, **shared, "RANK": rank, "LOCAL_RANK": rank},
            )
            for rank in "01"
        ]
        for process in ranks:
            self.addCleanup(process.kill)
        self.assertEqual([process.wait(600) for process in ranks], [0, 0])
        self.assertEqual(set(Path("ranks").read_text().split()), {"0"})
        self.assertEqual(saved(), in_each(JSONS))


def same_logs(args):
    """Older releases put the time into the name of this folder."""
    return {"logging_dir": args.logging_dir} if "logging_dir" in real_support.FIELDS else {}

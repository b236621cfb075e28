"""`SaveArguments` on saved checkpoints. real_callback.py trains with it."""

import copy
import os
import sys
import types
from pathlib import Path
from unittest import mock

import trainargs
from trainargs._program import find_program

from support import JSONS, PICKLE, ScratchTest, names_in, posix_only

FOLDER = "-out/checkpoint-5"


class Callback(ScratchTest):
    def save(self, version, keep_pickle=False, trial=None, **arguments):
        """`trial` is None outside a search, and "" for a trial without a name."""
        args = {"output_dir": "-out", "should_save": True, "push_to_hub": False, **arguments}
        state = {"global_step": 5, "is_hyper_param_search": trial is not None, "trial_name": trial}
        libraries = {"transformers": version, "accelerate": "1.0.0"}
        modules = {name: types.SimpleNamespace(__version__=v) for name, v in libraries.items()}
        with mock.patch.dict(sys.modules, modules):
            return trainargs.SaveArguments(keep_pickle=keep_pickle).on_save(
                types.SimpleNamespace(**args), types.SimpleNamespace(**state), None, model=None
            )

    def logged(self, *arguments, **keywords):
        with self.assertLogs("trainargs") as logs:
            self.save(*arguments, **keywords)
        return "\n".join(logs.output)

    def test_the_two_files_replace_the_pickle(self):
        run = self.checkpoint("bert-4.36", FOLDER)
        before = trainargs.read(run, "latest")
        self.assertIsNone(self.save("4.36.2", keep_pickle=True))
        self.assertEqual(names_in(run), PICKLE + JSONS)
        self.write(run / JSONS[0], '{"output_dir": "of an earlier run"}')
        self.save("4.36.2")
        self.assertEqual(names_in(run), JSONS)
        self.assertEqual(trainargs.read(run, "latest"), before)

    @posix_only
    def test_the_output_folder_may_be_a_link(self):
        run = self.checkpoint("bert-4.36", "scratch/checkpoint-5")
        os.symlink("scratch", "-out")
        self.save("4.36.2")
        self.assertEqual(names_in(run), JSONS)

    def test_only_the_saving_process_writes(self):
        run = self.checkpoint("bert-4.36", FOLDER)
        self.save("4.36.2", should_save=False)
        self.assertEqual(names_in(run), PICKLE)

    def test_a_pickle_that_says_more_stays(self):
        run = self.checkpoint("trl-quantized-4.46", FOLDER)
        self.assertIn("stays: `model_init_kwargs.quantization_config`", self.logged("4.46.3"))
        self.assertEqual(names_in(run), PICKLE + JSONS)

    def test_an_attached_attribute_outlives_the_pickle(self):
        run = self.checkpoint("hung-attribute-4.46", FOLDER)
        self.logged("4.46.3")
        self.assertEqual(names_in(run), JSONS)
        self.assertIn('"max_seq_length": 512', (run / JSONS[1]).read_text())

    def test_a_token_does_not_save_the_pickle(self):
        run = self.checkpoint("token-4.36", FOLDER)
        self.assertIn("secret-in-file", self.logged("4.36.2"))
        self.assertEqual(names_in(run), JSONS)

    def test_the_pickle_of_an_unknown_release_stays(self):
        run = self.checkpoint("qwen-fsdp2-5.17", FOLDER)
        self.assertIn("does not know the defaults", self.logged("99.0.0"))
        self.assertIn(PICKLE[0], names_in(run))

    def test_a_folder_that_is_being_uploaded_keeps_its_files(self):
        run = self.checkpoint("bert-4.36", FOLDER)
        self.assertIn(
            "uploading", self.logged("4.36.2", push_to_hub=True, hub_strategy="checkpoint")
        )
        self.assertEqual(names_in(run), PICKLE + JSONS)

    @posix_only
    def test_the_pickle_stays_if_the_json_reads_differently(self):
        run = self.checkpoint("bert-4.36", FOLDER)
        body = f'[ "$1" = migrate ] && set -- "$@" --set seed=1\nexec "{find_program()}" "$@"'
        with mock.patch.dict(os.environ, TRAINARGS_PROGRAM=self.script("wrong", body)):
            self.assertIn("stays: `seed`", self.logged("4.36.2"))
        self.assertEqual(names_in(run), PICKLE + JSONS)

    def test_no_failure_raises_or_loses_the_pickle(self):
        run = self.checkpoint("bert-4.36", FOLDER)
        with mock.patch.dict(os.environ, TRAINARGS_PROGRAM="missing"):
            self.assertIn("training goes on", self.logged("4.36.2"))
        Path(run, JSONS[1]).mkdir()
        self.assertIn("training goes on", self.logged("4.36.2"))
        self.assertIn("training goes on", self.logged("4.36.2", output_dir="elsewhere"))
        self.assertIn(PICKLE[0], names_in(run))

    def test_the_trials_of_a_search(self):
        named, finished, unfinished = (
            self.checkpoint("bert-4.36", f"-out/{trial}/checkpoint-5")
            for trial in ("lr=3", "run-0", "run-1")
        )
        self.write(finished / "trainer_state.json", "{}")
        self.save("4.36.2", trial="lr=3")
        self.assertEqual([names_in(named), names_in(finished)], [JSONS, PICKLE])
        self.save("4.36.2", trial="")
        self.assertEqual([names_in(finished), names_in(unfinished)], [JSONS, PICKLE])

    def test_answers_events_and_nothing_else(self):
        callback = copy.deepcopy(trainargs.SaveArguments())
        self.assertIsNone(callback.on_some_later_event(1, 2, 3, model=None))
        self.assertFalse(hasattr(callback, "state"))

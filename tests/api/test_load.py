"""`load`, against stand-ins for the libraries. real_load.py uses the real ones."""

import dataclasses
import json
import sys
import types
from unittest import mock

import trainargs
from trainargs import _classes

from support import ROOT, ScratchTest, errors_of


def stand_in(module, name):
    def remember(self, **given):
        self.given = given

    return type(name, (), {"__init__": remember, "__module__": module})


class Load(ScratchTest):
    def setUp(self):
        super().setUp()
        self.enter(mock.patch.dict(sys.modules))
        self.transformers = self.install(
            "transformers", "5.17.0", "TrainingArguments", "Seq2SeqTrainingArguments"
        )
        self.install("accelerate", "1.13.0")

    def install(self, package, version, *classes):
        module = sys.modules[package] = types.ModuleType(package)
        module.__version__, module.__path__ = version, []
        vars(module).update({name: stand_in(package, name) for name in classes})
        return module

    def saved_as(self, class_name):
        self.write("run/training_args.json", '{"output_dir": "out", "seed": 3}')
        stack = {"transformers": ["4.46"]}
        origin = {"class": class_name, "snapshot": True, "source": stack, "target": stack}
        self.write("run/training_args.origin.json", json.dumps({"origin_version": 1, **origin}))
        return "run"

    def test_the_imported_version_is_the_target(self):
        run = self.checkpoint("t5-seq2seq-4.33")
        for version, release in (("5.17.0", "5.17"), ("4.37.0.dev0", "4.37")):
            self.transformers.__version__ = version
            loaded = trainargs.load(run)
            self.assertIs(type(loaded), self.transformers.Seq2SeqTrainingArguments)
            self.assertEqual(loaded.given.keys(), trainargs.read(run, release).keys())

    def test_the_version_of_the_library_counts(self):
        run = self.checkpoint("trl-sft-4.46")
        for version, name in (("0.12.2", "max_seq_length"), ("1.0.0", "max_length")):
            trl = self.install("trl", version, "SFTConfig")
            loaded = trainargs.load(run)
            self.assertIs(type(loaded), trl.SFTConfig)
            self.assertIn(name, loaded.given)

    def test_a_class_that_moved_or_went(self):
        run = self.saved_as("trl.trainer.orpo_config.ORPOConfig")
        self.install("trl", "1.0.0")
        error = self.refusal(trainargs.load, run)
        self.assertIn("trl 1.0.0 has no ORPOConfig", str(error))
        home = self.install("trl.experimental.orpo", "", "ORPOConfig")
        self.assertIs(type(trainargs.load(run)), home.ORPOConfig)

    def test_a_class_that_is_gone_names_its_last_version(self):
        self.install("trl", "1.20.0")
        error = self.refusal(trainargs.load, self.saved_as("trl.trainer.ppo_config.PPOConfig"))
        self.assertRegex(str(error), r"is in .* to 1\.12")

    def test_a_file_chooses_no_import(self):
        self.write("planted.py", "raise SystemExit('imported')")
        self.enter(mock.patch.object(sys, "path", [str(self.folder), *sys.path]))
        self.transformers.LlamaModel = stand_in("transformers", "LlamaModel")
        self.install("trl", "1.0.0").__path__ = [str(self.folder)]
        for name in ("planted.TrainingArguments", "transformers.LlamaModel", "trl.planted.XConfig"):
            with self.subTest(name):
                error = self.refusal(trainargs.load, self.saved_as(name))
                self.assertEqual(errors_of(error), [("unknown-class", None)])
                self.assertIn("cls=", str(error))
        self.refusal(trainargs.load, self.saved_as("trl.planted.SFTConfig"))

    def test_the_callers_class_does_not_bring_its_defaults(self):
        @dataclasses.dataclass
        class Own:
            output_dir: str
            seed: int = 0

        loaded = trainargs.load(self.checkpoint("bert-4.36"), cls=Own)
        self.assertEqual(loaded, Own("out", 42))
        self.assertIn(("extra-keys", None), self.warned())
        config = self.write("a.yaml", "output_dir: o\nlearning_rate: 0.1\nmax_steps: 3\n")
        self.assertEqual(trainargs.load(config, cls=Own, keep="max_steps").max_steps, 3)
        self.assertEqual(trainargs.load(config, cls=Own).seed, 0)

    def test_what_a_script_attached_is_attached_again(self):
        run = self.saved_as("transformers.training_args.TrainingArguments")
        file = self.folder / run / "training_args.origin.json"
        attached = {"corpus": "wiki", "best": float("inf"), "__class__": "os.system"}
        file.write_text(json.dumps({**json.loads(file.read_text()), "attached": attached}))
        loaded = trainargs.load(run)
        self.assertIs(type(loaded), self.transformers.TrainingArguments)
        self.assertEqual((loaded.corpus, loaded.best), ("wiki", float("inf")))
        self.assertNotIn("corpus", loaded.given)
        self.assertNotIn(("unsupported-value", "corpus"), self.warned())

    def test_devices_reach_the_program(self):
        loaded = trainargs.load(self.checkpoint("bert-4.36"), devices=4)
        self.assertEqual(loaded.given["per_device_train_batch_size"], 4)

    def test_an_object_is_passed_as_it_is(self):
        token = object()
        loaded = trainargs.load(self.checkpoint("bert-4.36"), generation_config=token, seed=1)
        self.assertIs(loaded.given["generation_config"], token)
        self.assertEqual(loaded.given["seed"], 1)

    def test_a_constructor_that_refuses_names_what_to_turn_off(self):
        self.transformers.Seq2SeqTrainingArguments.__init__ = lambda _, **given: 1 / 0
        error = self.refusal(trainargs.load, self.checkpoint("whisper-seq2seq-4.57"))
        self.assertIn("fp16=False", str(error))
        self.assertIsInstance(error.__cause__, ZeroDivisionError)

    def test_an_unreadable_file_says_why(self):
        self.write("run/training_args.bin", "")
        self.assertEqual(errors_of(self.refusal(trainargs.load, "run")), [("empty-file", None)])

    def test_every_class_of_the_catalog_can_be_imported(self):
        for package in ("trl", "sentence_transformers"):
            catalog = ROOT / "schemas" / "libraries" / f"{package.replace('_', '-')}.json"
            homes = {
                name: {each["home"] for each in history.values() if each} - {package}
                for name, history in json.loads(catalog.read_bytes())["classes"].items()
            }
            self.assertEqual({n: set(h) for n, h in _classes._HOMES[package].items()}, homes)

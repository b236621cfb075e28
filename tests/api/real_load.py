"""`load` with the real libraries. tools/real/python_api.py runs this."""

import importlib.util
import unittest
from pathlib import Path

import torch
import trainargs
import transformers

from real_support import FIELDS, ON_CPU, arguments, settings_of
from support import CHECKPOINTS, ScratchTest, errors_of

MAY_BE_MISSING = "save_safetensors"  # the oldest stacks lack the package


def needs(package):
    return unittest.skipUnless(importlib.util.find_spec(package), f"this stack has no {package}")


class Loading(ScratchTest):
    def round_trip(self, args):
        Path("run").mkdir(exist_ok=True)
        torch.save(args, "run/training_args.bin")
        loaded = trainargs.load("run")
        self.assertIs(type(loaded), type(args))
        return loaded

    def test_gives_what_torch_load_would(self):
        for cls in (transformers.TrainingArguments, transformers.Seq2SeqTrainingArguments):
            args = arguments(cls, max_grad_norm=float("inf"), run_name="übung", warmup_steps=2)
            self.assertEqual(settings_of(self.round_trip(args)), settings_of(args))

    def test_carries_older_and_newer_checkpoints(self):
        old = trainargs.load(CHECKPOINTS / "gpt2-4.20", report_to=[], fp16=False)
        self.assertIs(type(old), transformers.TrainingArguments)
        bert = trainargs.load(
            CHECKPOINTS / "bert-4.36",
            output_dir="Else/where",
            learning_rate=0.5,
            drop=MAY_BE_MISSING,
        )
        self.assertEqual((bert.output_dir, bert.learning_rate), ("Else/where", 0.5))
        self.assertEqual(bert.get_warmup_steps(200), 20)
        new = trainargs.load(
            CHECKPOINTS / "whisper-seq2seq-4.57",
            drop=["accelerator_config", MAY_BE_MISSING],
            optim="adamw_torch",
            fp16=False,
        )
        strategy = new.eval_strategy if "eval_strategy" in FIELDS else new.evaluation_strategy
        self.assertEqual((strategy, new.predict_with_generate), ("steps", True))

    def test_a_private_class_needs_cls(self):
        run = CHECKPOINTS / "private-subclass-4.41"
        self.assertEqual(errors_of(self.refusal(trainargs.load, run)), [("unknown-class", None)])
        loaded = trainargs.load(run, cls=transformers.TrainingArguments, drop=MAY_BE_MISSING)
        self.assertIs(type(loaded), transformers.TrainingArguments)
        self.assertIn(("extra-keys", None), self.warned())

    def test_keep_restores_an_attached_attribute(self):
        loaded = trainargs.load(
            CHECKPOINTS / "hung-attribute-4.46", keep="max_seq_length", drop=MAY_BE_MISSING
        )
        self.assertEqual(loaded.max_seq_length, 512)

    def test_a_config_names_no_class(self):
        text = "output_dir: out\nper_device_train_batch_size: 2\nreport_to: none\n"
        loaded = trainargs.load(self.write("a.yaml", text))
        self.assertIs(type(loaded), transformers.TrainingArguments)
        loaded = trainargs.load(self.write("a.yaml", text + "predict_with_generate: true\n"))
        self.assertIs(type(loaded), transformers.Seq2SeqTrainingArguments)
        error = self.refusal(trainargs.load, self.write("a.yaml", text + "flavour: mint\n"))
        self.assertIn("drop=['flavour']", str(error))

    def test_a_generation_config_is_an_object_again(self):
        config = transformers.GenerationConfig(num_beams=3, max_new_tokens=9)
        args = arguments(transformers.Seq2SeqTrainingArguments, generation_config=config)
        self.assertEqual(self.round_trip(args).generation_config, config)
        self.assertEqual(self.warned(), [])

    @unittest.skipUnless("parallelism_config" in FIELDS, "this release has none")
    def test_a_parallelism_config_is_an_object_again(self):
        from accelerate import ParallelismConfig
        from accelerate.utils import TorchContextParallelConfig

        handler = TorchContextParallelConfig(cp_comm_strategy="alltoall")
        config = ParallelismConfig(dp_shard_size=2, cp_size=2, cp_handler=handler)
        loaded = self.round_trip(arguments(parallelism_config=config))
        self.assertEqual(loaded.parallelism_config, config)

    @needs("trl")
    def test_trl(self):
        import trl

        args = arguments(trl.GRPOConfig, num_generations=3, beta=0.2, learning_rate=5e-5)
        self.assertEqual(settings_of(self.round_trip(args)), settings_of(args))
        loaded = trainargs.load(CHECKPOINTS / "trl-sft-4.46", **ON_CPU)
        self.assertIs(type(loaded), trl.SFTConfig)
        stored = trainargs.read(CHECKPOINTS / "trl-sft-4.46")
        self.assertEqual(loaded.max_length, stored["max_seq_length"])

    @needs("sentence_transformers")
    def test_sentence_transformers(self):
        from sentence_transformers import SentenceTransformerTrainingArguments

        loaded = trainargs.load(CHECKPOINTS / "sentence-transformers-4.46")
        self.assertIs(type(loaded), SentenceTransformerTrainingArguments)

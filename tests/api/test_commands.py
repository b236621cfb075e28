"""`read`, `check` and `diff`."""

import json
import math
import os
import pickle
import sys
import unittest
from pathlib import Path
from unittest import mock

import trainargs
from trainargs._program import find_program

from support import CHECKPOINTS, ScratchTest, errors_of, posix_only

PLAIN = "output_dir: out\nlearning_rate: 1.0e-5\nper_device_train_batch_size: 4\n"
CLASH = PLAIN + "bf16: true\nfp16: true\n"


class Read(ScratchTest):
    def test_gives_what_migrate_writes_and_writes_nothing(self):
        run = self.checkpoint("bert-4.36")
        for to, name in ((None, "expected.json"), ("5.17", "expected-5.17.json")):
            expected = json.loads((CHECKPOINTS / "bert-4.36" / name).read_text())
            self.assertEqual(trainargs.read(run, to), expected)
        self.assertEqual(list(Path().rglob("*")), [run, run / "training_args.bin"])

    def test_full_has_the_defaults(self):
        run = self.checkpoint("bert-4.36")
        self.assertNotIn("seed", trainargs.read(run))
        self.assertEqual(trainargs.read(run, full=True)["seed"], 42)

    def test_from_writes_out_a_default_that_changed(self):
        config = self.write("a.yaml", "output_dir: out\nlearning_rate: 0.1\nnum_train_epochs: 2\n")
        self.assertNotIn("optim", trainargs.read(config, "5.17"))
        self.assertEqual(trainargs.read(config, "5.17", from_="4.36")["optim"], "adamw_torch")

    def test_devices_keep_the_effective_batch_size(self):
        run = self.checkpoint("bert-4.36")
        arguments = trainargs.read(run, full=True, devices=4)
        steps = arguments["gradient_accumulation_steps"]
        self.assertEqual(4 * steps * arguments["per_device_train_batch_size"], 16)
        self.refusal(trainargs.read, run, devices=5)

    def test_a_folder_means_its_own_run(self):
        self.checkpoint("windows-4.41", "out/checkpoint-1")
        self.assertEqual(
            errors_of(self.refusal(trainargs.read, "out")), [("unreadable-file", None)]
        )
        self.write("out/training_args.json", '{"output_dir": "out", "seed": 1, "max_steps": 2}')
        self.assertEqual(trainargs.read("out")["seed"], 1)
        self.write("out/checkpoint-1/training_args.json", '{"output_dir": "out", "seed": 1}')
        self.assertEqual(trainargs.read("out/checkpoint-1")["seed"], 7)

    def test_any_name_is_a_path(self):
        for name in ("-", "--force", "-o", "a, b", "übung 学"):
            with self.subTest(name):
                Path(name).write_bytes(
                    (CHECKPOINTS / "windows-4.41/training_args.bin").read_bytes()
                )
                for path in (name, Path(name), os.fsencode(name)):
                    self.assertEqual(trainargs.read(path)["seed"], 7)
                self.assertEqual(trainargs.diff(name, name), {})
                self.assertEqual(trainargs.check(name), [])

    @unittest.skipUnless(sys.platform == "linux", "other systems have only Unicode names")
    def test_a_name_need_not_be_utf8(self):
        run = self.checkpoint("windows-4.41", os.fsdecode(b"caf\xe9"))
        self.assertEqual(trainargs.read(run)["seed"], 7)
        self.assertEqual(trainargs.diff(run, run), {})
        self.assertEqual(trainargs.check(run)[0].rule, "legacy-pickle")

    def test_text_survives_an_ascii_locale(self):
        self.write("a.json", '{"output_dir": "学习", "learning_rate": 0.1, "seed": 1}')
        code = "import trainargs; print(ascii(trainargs.read('a.json')['output_dir']))"
        done = self.python("-c", code, LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
        self.assertEqual(done.stdout.strip(), ascii("学习"), done.stderr)

    def test_numbers_that_json_lacks(self):
        self.write("a.json", '{"output_dir": "o", "max_grad_norm": Infinity, "seed": 1, "x": NaN}')
        self.write("b.json", '{"output_dir": "o", "max_grad_norm": 2.0, "seed": 1, "x": NaN}')
        self.assertTrue(math.isnan(trainargs.read("a.json")["x"]))
        self.assertEqual(trainargs.diff("a.json", "b.json")["max_grad_norm"], (math.inf, 2.0))
        self.assertEqual(
            trainargs.read("b.json", max_grad_norm=math.inf)["max_grad_norm"], math.inf
        )

    def test_warnings_point_at_the_caller_and_hold_no_secret(self):
        arguments = trainargs.read(self.checkpoint("token-4.36"))
        self.assertNotIn("hub_token", arguments)
        self.assertEqual(self.warned(), [("secret-in-file", "hub_token")])
        self.assertEqual(self.warnings[0].filename, __file__)

    def test_a_release_beyond_the_catalog_is_a_warning(self):
        trainargs.read(self.checkpoint("windows-4.41"), "99.0")
        self.assertIn(("unknown-release", None), self.warned())

    def test_a_keyword_settles_a_refusal(self):
        config = self.write("a.yaml", CLASH)
        error = self.refusal(trainargs.read, config)
        self.assertEqual([rule for rule, _ in errors_of(error)], ["conflicting-precision"])
        self.assertIs(trainargs.read(config, fp16=False)["fp16"], False)
        self.assertNotIn("fp16", trainargs.read(config, drop="fp16"))

    def test_a_refusal_names_the_keyword(self):
        config = self.write("a.yaml", PLAIN + "num_generations: 4\nmax_prompt_length: 99\n")
        stacks = {"to": "latest", "from_": "4.51,trl=0.16"}
        error = self.refusal(trainargs.read, config, **stacks)
        self.assertIn("drop=['max_prompt_length']", str(error))
        arguments = trainargs.read(config, drop=["max_prompt_length"], **stacks)
        self.assertEqual(arguments["num_generations"], 4)

    def test_a_wrong_override_is_refused(self):
        error = self.refusal(trainargs.read, self.checkpoint("bert-4.36"), save_strategy="epoc")
        self.assertIn(("invalid-choice", "save_strategy"), errors_of(error))

    def test_a_dotted_override_leaves_the_rest_of_its_mapping(self):
        given = {"accelerator_config.even_batches": False}
        arguments = trainargs.read(self.checkpoint("whisper-seq2seq-4.57"), **given)
        expected = {"split_batches": True, "even_batches": False}
        self.assertEqual(arguments["accelerator_config"], expected)
        self.assertNotIn("accelerator_config.even_batches", arguments)

    @posix_only
    def test_no_secret_reaches_the_command_line(self):
        spy = self.script("spy", f'echo "$@" >> words; exec "{find_program()}" "$@"')
        given = {"hub_token": "madeup", "run_name": "https://me:madeup@host", "x": {"a": "madeup"}}
        with mock.patch.dict(os.environ, TRAINARGS_PROGRAM=spy):
            arguments = trainargs.read(self.checkpoint("bert-4.36"), seed=5, **given)
        self.assertEqual({name: arguments[name] for name in given}, given)
        self.assertIn("seed=5", Path("words").read_text())
        self.assertNotIn("madeup", Path("words").read_text())
        self.assertEqual(self.warned(), [])

    def test_wrong_calls(self):
        run = self.checkpoint("bert-4.36")
        for path, to in ((run, "soon"), (run, 4.5), ("", None), ("a\0b", None)):
            with self.subTest(path=path, to=to), self.assertRaises(trainargs.UsageError):
                trainargs.read(path, to)

    def test_an_error_crosses_processes(self):
        error = self.refusal(trainargs.read, "missing.bin")
        copy = pickle.loads(pickle.dumps(error))
        self.assertEqual((str(copy), copy.findings), (str(error), error.findings))
        self.assertEqual(copy.findings[0].path, "missing.bin")

    @posix_only
    def test_installed_is_the_running_interpreter(self):
        self.write("ours/transformers-4.41.2.dist-info/METADATA", "")
        self.write("other/lib/python3.9/site-packages/transformers-4.28.1.dist-info/METADATA", "")
        self.enter(mock.patch.dict(os.environ, VIRTUAL_ENV=str(self.folder / "other")))
        self.enter(mock.patch.object(sys, "path", ["ours", *sys.path]))
        run = self.checkpoint("bert-4.36")
        self.assertEqual(trainargs.read(run, "installed"), trainargs.read(run, "4.41"))
        self.assertNotEqual(trainargs.read(run, "installed"), trainargs.read(run, "4.28"))


class Check(ScratchTest):
    def test_an_error_carries_every_finding_with_its_place(self):
        self.write("a.yaml", "output_dir: out\nseed: 1\nsave_strategy: epoc\n")
        error = self.refusal(trainargs.check, ["a.yaml", self.checkpoint("token-4.36")])
        first = error.findings[0]
        self.assertEqual((first.rule, first.path, first.line), ("invalid-choice", "a.yaml", 3))
        self.assertIn("secret-in-file", [finding.rule for finding in error.findings])
        self.assertTrue(str(error).startswith("a.yaml:3:16: error[invalid-choice]: "), error)

    def test_warnings_are_returned_and_warned_of(self):
        run = self.checkpoint("token-4.36")
        findings = trainargs.check(run, ignore="legacy-pickle")
        self.assertEqual([finding.rule for finding in findings], ["secret-in-file"])
        self.assertEqual(self.warned(), [("secret-in-file", "hub_token")])
        self.assertIn("secret-in-file", str(self.refusal(trainargs.check, run, strict=True)))

    def test_one_rule_alone_can_fail(self):
        paths = [self.write("a.yaml", CLASH), self.checkpoint("token-4.36")]
        self.assertEqual(len(trainargs.check(paths, select="secret-in-file")), 1)
        error = self.refusal(trainargs.check, paths, select="wrong-type", error=["secret-in-file"])
        self.assertEqual(errors_of(error), [("secret-in-file", "hub_token")])

    def test_the_target_judges(self):
        config = self.write("a.yaml", "output_dir: out\nseed: 1\nevaluation_strategy: epoch\n")
        self.assertEqual(trainargs.check(config, "4.36"), [])
        error = self.refusal(trainargs.check, config, "4.57")
        self.assertEqual(errors_of(error), [("removed-key", "evaluation_strategy")])

    def test_no_paths_do_not_mean_the_working_folder(self):
        self.write("a.yaml", CLASH)
        self.assertEqual(trainargs.check(Path().glob("*.json")), [])
        self.refusal(trainargs.check, Path().glob("*.yaml"))
        self.assertTrue(trainargs.check("."))

    def test_a_missing_file_is_an_error(self):
        error = self.refusal(trainargs.check, "missing.yaml")
        self.assertEqual(errors_of(error), [("unreadable-file", None)])


class Diff(ScratchTest):
    def test_a_rename_is_no_difference(self):
        self.write("a.yaml", "evaluation_strategy: epoch\nseed: 1\nlearning_rate: 2.0e-5\n")
        self.write("b.yaml", "eval_strategy: epoch\nseed: 1\nlearning_rate: 3.0e-5\n")
        self.assertEqual(trainargs.diff("a.yaml", "b.yaml"), {"learning_rate": (2e-5, 3e-5)})

    def test_a_failure_carries_the_findings(self):
        self.write("a b.json", '{"seed": 1,\n "x" 2}')
        error = self.refusal(trainargs.diff, self.checkpoint("token-4.36"), "a b.json")
        secret, syntax = error.findings
        self.assertIn("revoke", secret.help)
        self.assertEqual((syntax.rule, syntax.path, syntax.line), ("syntax-error", "a b.json", 2))

    def test_a_script_with_two_runs_is_refused(self):
        command = (
            "python train.py --output_dir o --save_strategy no --per_device_train_batch_size {}\n"
        )
        self.write("a.sh", command.format(1) + command.format(2))
        error = self.refusal(trainargs.diff, "a.sh", self.checkpoint("bert-4.36"))
        self.assertIn("two runs", str(error))

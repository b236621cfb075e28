"""What the tests of the Python package share."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
import warnings
from pathlib import Path

import trainargs

ROOT = Path(__file__).resolve().parents[2]
CHECKPOINTS = ROOT / "testdata" / "checkpoints"
PACKAGE = Path(trainargs.__file__).parent
PICKLE = ["training_args.bin"]
JSONS = ["training_args.json", "training_args.origin.json"]

posix_only = unittest.skipIf(sys.platform == "win32", "needs a POSIX system")


class ScratchTest(unittest.TestCase):
    """Runs in an empty folder, and collects the warnings."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        self.folder = Path(scratch.name).resolve()
        os.chdir(self.folder)
        self.warnings = self.enter(warnings.catch_warnings(record=True))
        warnings.simplefilter("always", trainargs.FindingWarning)

    def enter(self, context):
        entered = context.__enter__()
        self.addCleanup(context.__exit__, None, None, None)
        return entered

    def warned(self):
        """The rule and key of each warning so far."""
        ours = [w.message for w in self.warnings if w.category is trainargs.FindingWarning]
        return [(each.finding.rule, each.finding.key) for each in ours]

    def checkpoint(self, name, folder="run"):
        Path(folder).mkdir(parents=True)
        shutil.copyfile(CHECKPOINTS / name / "training_args.bin", Path(folder, "training_args.bin"))
        return Path(folder)

    def write(self, name, text):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text.encode())
        return Path(name)

    def script(self, name, body):
        path = self.write(name, f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)
        return str(path.absolute())

    def refusal(self, call, *arguments, **keywords):
        with self.assertRaises(trainargs.Error) as caught:
            call(*arguments, **keywords)
        return caught.exception

    def python(self, *words, site=PACKAGE.parent, **variables):
        """A variable that is None is unset."""
        environment = {**os.environ, "PYTHONPATH": str(site), **variables}
        return subprocess.run(
            [sys.executable, *words],
            env={name: value for name, value in environment.items() if value is not None},
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )


def errors_of(error):
    return [(each.rule, each.key) for each in error.findings if each.severity == "error"]


def names_in(folder):
    return sorted(path.name for path in Path(folder).glob("training_args*"))

"""Finding and running the program."""

import os
import shutil
from pathlib import Path
from unittest import mock

import trainargs

from support import PACKAGE, ScratchTest, posix_only

FIND = """
import sys, sysconfig
from trainargs._program import find_program
sysconfig.get_path = lambda _: "nowhere"
sys.platform = sys.argv[1]
print(find_program())
"""

LAYOUTS = {
    "environment, --prefix, --user": ("lib/python3.11/site-packages", "bin/trainargs"),
    "lib64": ("lib64/python3.9/site-packages", "bin/trainargs"),
    "Debian": ("local/lib/python3.11/dist-packages", "local/bin/trainargs"),
    "--user on macOS": ("3.11/lib/python/site-packages", "3.11/bin/trainargs"),
    "--target": ("vendor", "vendor/bin/trainargs"),
    "build overlay": ("overlay/lib/python3.11/site-packages", "overlay/bin/trainargs"),
    "Windows": ("Lib/site-packages", "Scripts/trainargs.exe"),
    "--user on Windows": ("Python311/site-packages", "Python311/Scripts/trainargs.exe"),
    "--target on Windows": ("vendor", "vendor/bin/trainargs.exe"),
}


class Program(ScratchTest):
    def find(self, site, platform="linux", **variables):
        shutil.copytree(PACKAGE, site / "trainargs")
        return self.python("-c", FIND, platform, site=site, TRAINARGS_PROGRAM=None, **variables)

    def test_is_found_from_the_package_in_each_layout(self):
        for number, (layout, (site, script)) in enumerate(LAYOUTS.items()):
            with self.subTest(layout):
                program = self.write(self.folder / str(number) / script, "")
                platform = "win32" if program.suffix == ".exe" else "linux"
                done = self.find(self.folder / str(number) / site, platform)
                self.assertEqual(done.stdout.strip(), str(program), done.stderr)

    def test_is_not_taken_from_the_path(self):
        self.script("elsewhere/trainargs", "")
        path = os.pathsep.join([str(self.folder / "elsewhere"), os.environ["PATH"]])
        done = self.find(self.folder / "vendor", PATH=path)
        self.assertRegex(done.stderr, "ProgramError: .*vendor.*TRAINARGS_PROGRAM")

    @posix_only
    def test_that_fails_is_an_error_and_no_empty_answer(self):
        run = self.checkpoint("bert-4.36")
        programs = {
            "is no file": "missing",
            "cannot run": str(self.write("plain", "")),
            "exit code -9": self.script("killed", "kill -9 $$"),
            "exit code 0": self.script("silent", ""),
            "out of luck": self.script("loud", "echo out of luck >&2; exit 1"),
        }
        for said, program in programs.items():
            for call in (trainargs.read, trainargs.check, lambda path: trainargs.diff(path, path)):
                with self.subTest(said), mock.patch.dict(os.environ, TRAINARGS_PROGRAM=program):
                    self.assertRaisesRegex(trainargs.ProgramError, said, call, run)

    def test_runs_as_a_module(self):
        self.assertRegex(self.python("-m", "trainargs", "--version").stdout, r"^trainargs \d")
        self.assertEqual(self.python("-m", "trainargs", "check", "missing.yaml").returncode, 1)
        done = self.python("-m", "trainargs", TRAINARGS_PROGRAM="missing")
        self.assertEqual(done.returncode, 2)
        self.assertNotIn("Traceback", done.stderr)

    def test_reading_imports_no_library(self):
        for name in ("torch", "transformers", "trl", "accelerate"):
            self.write(f"{name}.py", "raise SystemExit('imported')")
        self.checkpoint("trl-sft-4.46")
        done = self.python("-c", "from trainargs import *; read('run'); SaveArguments()")
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_is_typed(self):
        self.assertTrue(Path(PACKAGE, "py.typed").exists())

"""`upgrade`."""

import trainargs

from support import ScratchTest

OLD = "from transformers import TrainingArguments\nTrainingArguments('out', no_cuda=True)\n"


class Upgrade(ScratchTest):
    def test_a_dry_run_gives_the_patch_and_changes_nothing(self):
        script = self.write("project/fit.py", OLD)
        report = trainargs.upgrade("project", dry_run=True)
        self.assertIn("use_cpu=True", report["patch"])
        self.assertEqual(report["left"], [])
        self.assertEqual(script.read_text(), OLD)

    def test_changes_only_what_can_be_brought_back_unless_told(self):
        script = self.write("project/fit.py", OLD)
        with self.assertRaisesRegex(trainargs.UsageError, "commit first"):
            trainargs.upgrade("project")
        report = trainargs.upgrade("project", "5.17", allow_dirty=True)
        self.assertIn("5.17", report["to"])
        self.assertIn("use_cpu=True", script.read_text())

"""Named archives, which need the package and none of its extras."""

import io
import json
import tarfile
import zipfile
from pathlib import Path

import trainargs

from support import CHECKPOINTS, ScratchTest

PICKLE = (CHECKPOINTS / "bert-4.36" / "training_args.bin").read_bytes()


class Archives(ScratchTest):
    def program(self, *words):
        return self.python("-m", "trainargs", *words)

    def test_the_one_run_of_an_archive_is_found(self):
        with zipfile.ZipFile("run.zip", "w") as archive:
            archive.writestr("job/training_args.bin", PICKLE)
        expected = json.loads((CHECKPOINTS / "bert-4.36" / "expected.json").read_text())
        self.assertEqual(trainargs.read("run.zip"), expected)

    def test_no_member_leads_out_of_the_output_folder(self):
        Path("deep/work").mkdir(parents=True)
        with tarfile.open("runs.tar.gz", "w:gz") as archive:
            for folder in ("../../up", "/absolute", "plain"):
                member = tarfile.TarInfo(f"{folder}/training_args.bin")
                member.size = len(PICKLE)
                archive.addfile(member, io.BytesIO(PICKLE))
            link = tarfile.TarInfo("link/training_args.bin")
            link.type, link.linkname = tarfile.SYMTYPE, "../plain/training_args.bin"
            archive.addfile(link)
        self.assertEqual(
            self.program("migrate", "runs.tar.gz", "--out-dir=deep/work").returncode, 0
        )
        written = sorted(file.parent.as_posix() for file in Path().rglob("training_args.json"))
        self.assertEqual(written, [f"deep/work/{name}" for name in ("absolute", "plain", "up")])

    def test_a_huge_member_and_a_damaged_archive_cost_only_themselves(self):
        with zipfile.ZipFile("runs.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("huge/training_args.bin", bytes(40 << 20))
            archive.writestr("good/training_args.bin", PICKLE)
        self.write("cut.tar.gz", "no archive")
        done = self.program("migrate", "--dry-run", "runs.zip", "cut.tar.gz")
        self.assertIn("40 MiB are over the limit", done.stdout)
        self.assertIn("the archive is damaged", done.stdout)
        self.assertIn("3 files: 1 would-write, 2 failed", done.stdout)

    def test_nothing_is_written_into_one(self):
        self.write("run.zip", "")
        for words in (["migrate"], ["migrate", "--replace"], ["check", "--fix"], ["upgrade"]):
            self.assertEqual(self.program(*words, "run.zip").returncode, 2)

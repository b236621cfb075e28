"""URLs, through the real clients."""

import io
import json
import os
import tarfile
from pathlib import Path
from unittest import mock

import trainargs
from support import CHECKPOINTS, ScratchTest

from servers import TOKEN, Bucket, Hub, isolated

PICKLE = (CHECKPOINTS / "bert-4.36" / "training_args.bin").read_bytes()
EXPECTED = json.loads((CHECKPOINTS / "bert-4.36" / "expected.json").read_text())
MODEL = {
    "README.md": b"# A model",
    "checkpoint-5/optimizer.pt": b"weights",
    "checkpoint-5/training_args.bin": PICKLE,
    "model.safetensors": b"weights",
    "tokenizer.json": b"{}",
    "training_args.bin": PICKLE,
}


class Remote(ScratchTest):
    def connect(self, **variables):
        self.enter(mock.patch.dict(os.environ, isolated(self.folder) | variables, clear=True))

    def program(self, *words):
        return self.python("-m", "trainargs", *words)

    def assert_no_weights(self, requests):
        self.assertTrue(any("training_args.bin" in line for line in requests))
        self.assertEqual([r for r in requests if "safetensors" in r or "optimizer" in r], [])


class OnTheHub(Remote):
    def setUp(self):
        super().setUp()
        self.hub = Hub({f"org/{name}": MODEL for name in ("model", "private", "gated")})
        self.addCleanup(self.hub.server_close)
        self.addCleanup(self.hub.shutdown)
        self.connect(HF_ENDPOINT=self.hub.url)

    def test_show_fetches_only_the_repository_s_own_run(self):
        shown = self.program("show", "hf://org/model")
        self.assertIn("learning_rate", shown.stdout, shown.stderr)
        self.assert_no_weights(self.hub.requests)
        self.assertEqual([r for r in self.hub.requests if "checkpoint-5" in r], [])
        self.assertEqual(trainargs.read("hf://org/model"), EXPECTED)

    def test_a_batch_reads_every_page_and_goes_on_after_failures(self):
        urls = [f"hf://org/{name}" for name in ("missing", "private", "gated", "model")]
        listed = self.program("list", "--format=json", *urls)
        causes = {
            r["path"]: (r["error"] or {}).get("message") for r in json.loads(listed.stdout)["runs"]
        }
        self.assertEqual(listed.returncode, 1)
        self.assertIn("no such repository", causes["hf://org/missing"])
        self.assertIn("private", causes["hf://org/private"])
        self.assertIn("login was refused", causes["hf://org/gated/training_args.bin"])
        self.assertIsNone(causes["hf://org/model/checkpoint-5/training_args.bin"])
        self.assertIsNone(causes["hf://org/model/training_args.bin"])
        self.assertTrue(any("cursor=4" in line for line in self.hub.requests))
        self.assert_no_weights(self.hub.requests)

    def test_a_login_in_the_url_is_used_and_never_shown(self):
        done = self.program(
            "migrate", f"hf://{TOKEN}@org/private", "--out-dir=out", "--format=json"
        )
        self.assertEqual(json.loads(Path("out/training_args.json").read_text()), EXPECTED)
        self.assertIn("hf://org/private/training_args.bin", done.stdout)
        written = "".join(file.read_text() for file in Path("out").rglob("*.json"))
        self.assertNotIn(TOKEN, done.stdout + done.stderr + written)

    def test_a_broken_connection_is_named(self):
        self.connect()
        self.assertIn("the connection failed", self.program("show", "hf://org/model").stderr)


class InABucket(Remote):
    @classmethod
    def setUpClass(cls):
        cls.bucket = Bucket()
        cls.addClassCleanup(cls.bucket.server.stop)

    def setUp(self):
        super().setUp()
        self.connect(AWS_ENDPOINT_URL=self.bucket.url)
        self.bucket.requests.clear()

    def test_a_listing_of_several_pages(self):
        shards = {f"a/shard-{number}.safetensors": b"weights" for number in range(1100)}
        self.bucket.put("runs", shards | {f"z/{name}": data for name, data in MODEL.items()})
        done = self.program("migrate", "s3://runs", "s3://absent", "--out-dir", "out")
        self.assertIn("3 files: 2 written, 1 failed", done.stdout, done.stderr)
        self.assertIn("s3://absent: error[unreadable-file]", done.stdout)
        self.assertTrue(Path("out/s3/runs/z/checkpoint-5/training_args.json").exists())
        self.assertTrue(any("continuation-token" in line for line in self.bucket.requests))
        self.assert_no_weights(self.bucket.requests)
        self.assertEqual([r for r in self.bucket.requests if "PUT" in r or "DELETE" in r], [])

    def test_an_archive_in_a_bucket(self):
        packed = io.BytesIO()
        with tarfile.open(fileobj=packed, mode="w:gz") as archive:
            archive.add(CHECKPOINTS / "token-4.36" / "training_args.bin", "job/training_args.bin")
        self.bucket.put("jobs", {"model.tar.gz": packed.getvalue()})
        done = self.program("check", "s3://key:madeUp/Secret@jobs/model.tar.gz")
        self.assertIn("s3://jobs/model.tar.gz/job/training_args.bin", done.stdout, done.stderr)
        self.assertIn("secret-in-file", done.stdout)
        self.assertNotIn("madeUp/Secret", done.stdout + done.stderr)

    def test_no_login_and_a_broken_connection_are_named(self):
        del os.environ["AWS_ACCESS_KEY_ID"], os.environ["AWS_SECRET_ACCESS_KEY"]
        self.assertIn("login was refused", self.program("show", "s3://runs/z").stderr)
        self.connect()
        self.assertIn("the connection failed", self.program("show", "s3://runs/z").stderr)

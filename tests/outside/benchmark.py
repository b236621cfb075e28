"""tools/test-outside.sh -p benchmark.py: times a bucket's listing, and a long page."""

import json
import os
import shutil
import sys
import time
from pathlib import Path
from unittest import mock

from playwright.sync_api import sync_playwright
from support import CHECKPOINTS, ScratchTest

from servers import Bucket, isolated

PICKLE = (CHECKPOINTS / "bert-4.36" / "training_args.bin").read_bytes()
DOWNLOAD = (
    "import fsspec; s3 = fsspec.filesystem('s3'); assert len(s3.cat(s3.find('runs'))) == 1000"
)


class Benchmark(ScratchTest):
    def seconds(self, *words):
        start = time.perf_counter()
        done = self.python(*words)
        self.assertEqual(done.returncode, 0, done.stderr)
        return time.perf_counter() - start

    def test_bucket(self):
        bucket = Bucket()
        self.addCleanup(bucket.server.stop)
        bucket.put("runs", {f"run-{n}/training_args.bin": PICKLE for n in range(1000)})
        self.enter(
            mock.patch.dict(os.environ, isolated(self.folder) | {"AWS_ENDPOINT_URL": bucket.url})
        )
        ours, theirs = (
            self.seconds("-m", "trainargs", "list", "s3://runs"),
            self.seconds("-c", DOWNLOAD),
        )
        print(
            f"\nlist on 1,000 runs: {ours:.1f} s; a concurrent download: {theirs:.1f} s",
            file=sys.stderr,
        )

    def test_page(self):
        history = [{"step": step, "loss": 2 / step**0.3} for step in range(10, 2000, 10)]
        for number in range(10_000):
            self.write(f"runs/{number}/trainer_state.json", json.dumps({"log_history": history}))
            shutil.copy(
                CHECKPOINTS / ("bert-4.36", "gpt2-4.20")[number % 2] / "training_args.bin",
                f"runs/{number}",
            )
        self.seconds("-m", "trainargs", "list", "runs", "--report", "page.html")
        with sync_playwright() as driver:
            page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            start = time.perf_counter()
            page.goto(Path("page.html").resolve().as_uri())
            self.assertEqual(page.inner_text("#count"), "10000 of 10000")
            opening = time.perf_counter() - start
        size = Path("page.html").stat().st_size / 1e6
        print(
            f"\nthe page of 10,000 runs: {size:.1f} MB, opens in {opening:.1f} s", file=sys.stderr
        )

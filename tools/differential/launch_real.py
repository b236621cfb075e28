"""Asks a real stack for its verdicts, and keeps them for the next run."""

from __future__ import annotations

import hashlib
import json
import os
import subprocess
import tempfile
from pathlib import Path

from tools.differential.check_runner import ROOT
from tools.differential.launch_case import Json
from tools.differential.launch_stacks import python_for_launch

_WORKER = ("launch_worker.py", "launch_launchers.py", "launch_machine.py")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _read(cache: Path) -> dict[str, Json]:
    return dict(map(json.loads, cache.read_text().splitlines())) if cache.exists() else {}


def _run_worker(python: Path, requests: dict[str, Json], cache: Path) -> None:
    with tempfile.TemporaryDirectory() as home:
        asked = Path(home, "requests.jsonl")
        asked.write_text("".join(json.dumps(pair) + "\n" for pair in requests.items()))
        command = [str(python), "-Wignore", "-m", "tools.differential.launch_worker"]
        # An empty HF_HOME holds no default launch config.
        environment = {**os.environ, "HF_HOME": home, "DS_ACCELERATOR": "cpu"}
        subprocess.run(
            [*command, asked, cache],
            cwd=ROOT,
            env=environment,
            stdout=subprocess.DEVNULL,
            check=True,
        )


def verdicts(release: str, requests: list[Json]) -> list[Json]:
    """The cache lies in the stack's environment, and holds for one text of the worker."""
    python = python_for_launch(release)
    worker = "".join(Path(__file__).with_name(name).read_text() for name in _WORKER)
    cache = python.parents[1] / f"verdicts-{_digest(worker)}.jsonl"
    keys = [_digest(json.dumps(request)) for request in requests]
    known = _read(cache)
    missing = {key: request for key, request in zip(keys, requests) if key not in known}
    if missing:
        _run_worker(python, missing, cache)
        known = _read(cache)
    return [known[key] for key in keys]

"""Holds what `check` says about resuming against a Trainer that resumes."""

from __future__ import annotations

import json
import re
import shutil
import zlib
from collections.abc import Iterator
from pathlib import Path

from tools.differential.training_compare import Kind, agree
from tools.differential.training_lab import QUIET, Json, Library, Program, Run, Task
from tools.differential.training_pairs import Outcome, Pair, kind_named

FAULTS = ("silent death", "false alarm", "useless advice", "other run", "wrong about a mismatch")

# The file that is to blame for a death in each of the Trainer's functions.
_BLAME = {
    "_load_rng_state": "rng_state",
    "_load_optimizer_and_scheduler": "optimizer",
    "step": "optimizer",
    "load_from_json": "trainer_state",
    "compare_trainer_and_checkpoint_args": "trainer_state",
    "_save_checkpoint": "trainer_state",
    "_load_from_checkpoint": "model",
}


def _follow(advice: str, checkpoint: Path, source: Library) -> None:
    """Does to the checkpoint what the help says."""
    if "as pytorch_model.bin" in advice:
        source.ask("convert_weights", folder=str(checkpoint))
    path = checkpoint / "trainer_state.json"
    state = json.loads(path.read_text())
    for pattern in re.findall(r"delete `([\w.*]+)`", advice):
        for file in checkpoint.glob(pattern):
            file.unlink()
    for keys in re.findall(r"remove (`.*`) from", advice):
        state = {key: value for key, value in state.items() if f"`{key}`" not in keys}
    for member in re.findall(r'add `(".*)` to', advice):
        state |= json.loads(f"{{{member}}}")
    path.write_text(json.dumps(state))


def _resume(run: Run, target: Library, output: Json, checkpoint: Path, advice: list[str]) -> Json:
    """Resumes from a copy that has had the advice."""
    name = f"{target.release}-{zlib.crc32(json.dumps(advice).encode())}"
    copy = checkpoint.parents[1] / name / checkpoint.name
    if not copy.exists():
        shutil.copytree(checkpoint, copy)
        for text in advice:
            _follow(text, copy, run.source)
    return target.train({**output, "resume_from_checkpoint": str(copy)}, run.task)


def _judge_continuation(
    pair: Pair, record: Json, findings: list[Json], advice: list[str]
) -> Iterator[Outcome]:
    """It must go on as from a checkpoint of the target's own, or `check` must say why not."""
    run = pair.run
    causes = pair.observe(run.task) - {Kind.LOGGED_RATE}
    if causes:
        unnamed = causes - {kind_named(finding) for finding in findings}
        yield ("other run", str(unnamed)) if unnamed else ("goes on differently, as foretold", "")
        return
    own = Path(pair.records(run.task)[1]["folder"], "o", run.checkpoint.name)
    deletions = [text for text in advice if "delete" in text]
    expected = _resume(run, pair.target, pair.output, own, deletions)
    if "error" in expected or not agree(expected["updates"], record["updates"]):
        yield "other run", expected.get("error", "the losses differ")
    else:
        yield "goes on with the same losses", ""


def judge(program: Program, run: Run, target: Library) -> Iterator[Outcome]:
    output, _ = run.migrate(program, target)
    if output is None or "error" in target.train(output, run.task):
        return
    if run.record["optimizer"]["fused"] and not target.facts["fuses_on_cpu"]:
        return  # the saved optimizer stays fused, which this torch can do only on a GPU
    yield "resumptions", ""
    findings = program.check(run.checkpoint, target)
    obstacles = [finding for finding in findings if finding["rule"] == "cannot-resume"]
    advice = [finding["help"] for finding in findings if finding["rule"] == "resume-mismatch"]
    followed: list[Json] = []
    # Each death must have been foretold for the file that is to blame, and that advice must end it.
    while "error" in (record := _resume(run, target, output, run.checkpoint, advice)):
        blamed = next((_BLAME[frame] for frame in record["frames"] if frame in _BLAME), "?")
        fitting = [finding for finding in obstacles if finding["message"].startswith(blamed)]
        fresh = [finding for finding in fitting if finding not in followed]
        if not fresh:
            yield "useless advice" if fitting else "silent death", f"{blamed}: {record['error']}"
            return
        followed.append(fresh[0])
        advice = [*advice, fresh[0]["help"]]
    yield "dies as foretold, and resumes after the advice" if followed else "resumes at once", ""
    for finding in obstacles:
        if finding not in followed:
            severity = finding["severity"]
            outcome = "false alarm" if severity == "error" else f"{severity}s of no death"
            yield outcome, finding["message"]
    yield from _judge_continuation(Pair(run, target, output), record, findings, advice)


_FIRST = {
    **QUIET,
    "per_device_train_batch_size": 2,
    "num_train_epochs": 1,
    "learning_rate": 0.01,
    "weight_decay": 0.1,
    "optim": "adamw_torch",
    "save_steps": 2,
}
_EDITS = {
    "per_device_train_batch_size": 3,
    "learning_rate": 0.02,
    "weight_decay": 0.2,
    "adam_beta2": 0.5,
    "save_steps": 3,
    "max_grad_norm": 0.01,
    "num_train_epochs": 2,
}


def judge_mismatches(program: Program, library: Library) -> Iterator[Outcome]:
    """Resumes with one setting edited. `check` must warn exactly where the edit has no effect."""
    task = Task("gpt2", 16, in_order=True)
    checkpoint = Path(library.train(_FIRST, task)["folder"], "o", "checkpoint-2")
    # Some of these releases cannot read their own with the torch that they have here.
    (checkpoint / "rng_state.pth").unlink(missing_ok=True)
    resuming = {**_FIRST, "resume_from_checkpoint": str(checkpoint)}
    unedited = library.train(resuming, task)
    for key, value in {"output_dir": "o", **_EDITS}.items():
        arguments = {**resuming, key: value}
        record = library.train(arguments, task)
        same = (
            agree(unedited["updates"], record["updates"]) and record["saved"] == unedited["saved"]
        )
        config = Path(record["folder"], "resuming.json")
        config.write_text(json.dumps(arguments))
        warned = {
            finding.get("key")
            for finding in program.check(config, library)
            if finding["rule"] == "resume-mismatch" and finding["severity"] == "warning"
        }
        if warned == ({key} if same and key in _EDITS else set()):
            yield "right about a mismatch", key
        else:
            yield "wrong about a mismatch", f"{key}: no effect is {same}, warned of {warned}"

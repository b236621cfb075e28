"""The Trainer callback."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from trainargs import _classes
from trainargs._findings import Finding, errors_among, findings_in_text, findings_of
from trainargs._migration import JSON_NAME, PICKLE_NAME
from trainargs._program import Answer, flags, path_argument, run

# The Trainer only calls a callback's methods, so the real base, which needs torch, is not needed.
if TYPE_CHECKING:
    from transformers import TrainerCallback
else:
    TrainerCallback = object

# The other processes wait for this one, so a hung file system must not hold it for long.
_MOST_SECONDS = 60


class SaveArguments(TrainerCallback):  # type: ignore[misc, unused-ignore]
    """Writes training_args.json and its origin file into each checkpoint.

    With `keep_pickle=False` it then removes training_args.bin, if the two files say all that it
    said. It never raises: a failure is logged once, to the logger "trainargs".
    """

    def __init__(self, *, keep_pickle: bool = True) -> None:
        self.keep_pickle = keep_pickle
        self._said: set[str] = set()

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Callable[..., None]:
            """Answers every other event, those of later releases too."""
            if not name.startswith("on_"):
                raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
            return lambda *_, **__: None

    def on_save(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        try:
            if args.should_save:
                for checkpoint in _new_checkpoints(args, state):
                    self._save(args, checkpoint)
        except Exception as error:
            self._say(type(error).__name__, f"saving {JSON_NAME} failed; training goes on: {error}")

    def _save(self, args: Any, checkpoint: str) -> None:
        findings = self._logged(_convert(args, checkpoint))
        if errors_among(findings):
            self._say("refused", f"saving {JSON_NAME} failed in {checkpoint}; training goes on")
            return
        pickled = os.path.join(checkpoint, PICKLE_NAME)
        if self.keep_pickle or not os.path.exists(pickled):
            return
        if reason := _reason_to_keep(args, findings):
            self._say(reason, f"{pickled} is kept, since {reason}")
            return
        # --replace deletes through no link, and `output_dir` is often one.
        self._logged(_convert(args, os.path.realpath(checkpoint), "--replace"))

    def _logged(self, answer: Answer) -> list[Finding]:
        report = answer.document(answer.out)["files"][0]
        findings = [*findings_in_text(answer.err), *findings_of(report)]
        for finding in findings:
            if finding.severity != "note":
                self._say(f"{finding.rule} {finding.key}", str(finding))
        return findings

    def _say(self, topic: str, message: str) -> None:
        # Not through `warnings`, whose filters can make a warning an exception.
        import logging

        if topic not in self._said:
            self._said.add(topic)
            logging.getLogger("trainargs").warning("trainargs: %s", message)


def _new_checkpoints(args: Any, state: Any) -> list[str]:
    """The Trainer does not tell a callback where it saved."""
    name, output = f"checkpoint-{state.global_step}", path_argument(args.output_dir)
    if not state.is_hyper_param_search:
        return [os.path.join(output, name)]
    if state.trial_name and os.path.isdir(named := os.path.join(output, state.trial_name, name)):
        return [named]
    # Nor does it tell the number of a trial. The state file is the last that it writes.
    trials = [os.path.join(output, trial, name) for trial in sorted(os.listdir(output))]
    return [
        folder
        for folder in trials
        if os.path.exists(os.path.join(folder, "trainer_state.json"))
        and os.path.exists(os.path.join(folder, PICKLE_NAME))
        and not os.path.exists(os.path.join(folder, JSON_NAME))
    ]


def _convert(args: Any, checkpoint: str, *options: str) -> Answer:
    stack = _classes.running_stack(_classes.packages_behind(type(args)))
    # --force, since a second run into the same folder replaces the rest of the checkpoint too.
    words = ["--force", *options, *flags("from", stack or None)]
    pickled = os.path.join(checkpoint, PICKLE_NAME)
    if os.path.exists(pickled) or not os.path.isdir(checkpoint):
        return run("migrate", *words, pickled, timeout=_MOST_SECONDS)

    # With a sharded FSDP state dict, the Trainer saves no arguments at all.
    import pickle
    import tempfile

    with tempfile.TemporaryDirectory() as scratch:
        with open(pickled := os.path.join(scratch, PICKLE_NAME), "wb") as file:
            pickle.dump(args, file)
        return run("migrate", *words, f"--out-dir={checkpoint}", pickled, timeout=_MOST_SECONDS)


def _reason_to_keep(args: Any, findings: list[Finding]) -> str | None:
    if args.push_to_hub and args.hub_strategy in ("checkpoint", "all_checkpoints"):
        return "the Trainer is uploading this folder to the Hub"
    if any(finding.rule == "unknown-release" for finding in findings):
        return "this version of trainargs does not know the defaults of the installed release"
    return None

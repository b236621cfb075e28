"""Real releases that train on request, the runs drawn for them, and the program under test."""

from __future__ import annotations

import contextlib
import dataclasses
import json
import os
import random
import subprocess
from pathlib import Path
from typing import Any

from tools.real import environments

ROOT = Path(__file__).resolve().parents[2]
Json = dict[str, Any]

# Releases at which the Trainer changed, each over the environment of a neighbour.
_TURNING_POINTS = {
    "4.30": ("4.33", "4.30.2"),
    "4.31": ("4.33", "4.31.0"),
    "4.38": ("4.41", "4.38.2"),
    "4.47": ("4.49", "4.47.1"),
    "4.48": ("4.49", "4.48.3"),
    "4.52": ("4.51", "4.52.4"),
    "4.54": ("4.57", "4.54.1"),
    "4.55": ("4.57", "4.55.4"),
    "5.0": ("5.3", "5.0.0"),
    "5.5": ("5.3", "5.5.4"),
    "5.10": ("5.17", "5.10.4"),
    "5.15": ("5.17", "5.15.1"),
}
RELEASES = sorted(
    {*environments.RELEASES, *_TURNING_POINTS}, key=lambda name: [*map(int, name.split("."))]
)


def _python_for(release: str) -> Path:
    if release == "4.28":  # newer runs ask it for safetensors
        layer = environments.Layer(release, ("safetensors==0.4.5",))
        return environments.python_for_layer(f"training-{release}", layer)
    if release in environments.RELEASES:
        return environments.python_for(release)
    base, version = _TURNING_POINTS[release]
    layer = environments.Layer(base, (f"transformers=={version}",))
    return environments.python_for_layer(f"training-{release}", layer)


@dataclasses.dataclass(frozen=True)
class Task:
    """What a training needs besides its arguments."""

    model: str
    size: int
    in_order: bool = False  # the control: no shuffling and no dropout


class Library:
    """One real release, in a Python that stays up."""

    def __init__(self, release: str, folder: Path, stack: contextlib.ExitStack) -> None:
        self.release, self._folder = release, folder / release
        python = _python_for(release)
        self._process = stack.enter_context(
            subprocess.Popen(
                [str(python), "-Wignore", "-m", "tools.differential.training_worker"],
                cwd=ROOT,
                env={**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
            )
        )
        self.facts: Json = self.ask("describe")
        self.trained: dict[str, Json] = {}

    def ask(self, operation: str, **request: Any) -> Any:
        assert self._process.stdin and self._process.stdout
        print(json.dumps({"operation": operation, **request}), file=self._process.stdin, flush=True)
        return json.loads(self._process.stdout.readline())

    def train(self, arguments: Json, task: Task) -> Json:
        """The record of the training, with its `folder`. Nothing is trained twice."""
        request = {"arguments": arguments, **dataclasses.asdict(task)}
        key = json.dumps(request, sort_keys=True)
        if key not in self.trained:
            folder = str(self._folder / str(len(self.trained)))
            self.trained[key] = {**self.ask("train", folder=folder, **request), "folder": folder}
        return self.trained[key]


class Program:
    """Runs trainargs. The wrong programs of `training_wrong` bend what it says."""

    def __init__(self, path: str) -> None:
        self.path = str(Path(path).resolve())

    def bend(self, findings: list[Json]) -> list[Json]:
        return findings

    def migrate(self, path: Path, *flags: str) -> tuple[Json | None, list[Json]]:
        command = [self.path, "migrate", str(path), "-o", "-", "--format", "json", *flags]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        # A warning about the options may stand before the report.
        findings = json.loads(done.stderr[done.stderr.index("{") :])["files"][0]["diagnostics"]
        return json.loads(done.stdout) if done.returncode == 0 else None, self.bend(findings)

    def check(self, path: Path, target: Library) -> list[Json]:
        command = [self.path, "check", str(path), "--to", target.release, "--format", "json"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        files = json.loads(done.stdout)["files"]
        return self.bend([finding for file in files for finding in file["diagnostics"]])


@dataclasses.dataclass(frozen=True)
class Run:
    name: str
    source: Library
    arguments: Json
    task: Task
    is_written: bool  # the program gets the drawn JSON and --from, not the checkpoint's pickle

    @property
    def record(self) -> Json:
        return self.source.train(self.arguments, self.task)

    @property
    def checkpoint(self) -> Path:
        """One from the middle of the run."""
        saved = self.record["saved"]
        return Path(self.record["folder"], "o", f"checkpoint-{saved[(len(saved) - 1) // 2]}")

    def migrate(
        self, program: Program, target: Library, *flags: str
    ) -> tuple[Json | None, list[Json]]:
        path = self.checkpoint / "training_args.bin"
        if self.is_written:
            path = Path(self.record["folder"], "written.json")
            path.write_text(json.dumps(self.arguments))
            flags += ("--from", self.source.release)
        output, findings = program.migrate(path, "--to", target.release, *flags)
        if (
            output
            and output.get("optim") == "adamw_torch_fused"
            and not target.facts["fuses_on_cpu"]
        ):
            output["optim"] = "adamw_torch"  # the same algorithm; this torch fuses only on a GPU
        return output, findings


QUIET = {"output_dir": "o", "report_to": [], "disable_tqdm": True, "logging_steps": 1}
_SCHEDULES = (
    "linear",
    "linear",
    "cosine",
    "constant",
    "polynomial",
    "inverse_sqrt",
    "cosine_with_restarts",
    "warmup_stable_decay",
)
_SCHEDULE_OPTIONS = {
    "inverse_sqrt": {"timescale": 5},
    "warmup_stable_decay": {"num_stable_steps": 1, "num_decay_steps": 3, "min_lr_ratio": 0.2},
}


def _draw_arguments(rng: random.Random, source: Library) -> Json:
    fields = source.facts["fields"]
    schedule = rng.choice([name for name in _SCHEDULES if name in source.facts["schedules"]])
    arguments: Json = {
        **QUIET,
        "per_device_train_batch_size": rng.choice([2, 3, 4]),
        "gradient_accumulation_steps": rng.choice([1, 1, 2, 3]),
        "num_train_epochs": rng.choice([1, 2, 2, 2.5]),
        "learning_rate": rng.choice([0.01, 0.03]),
        "lr_scheduler_type": schedule,
        "save_steps": 2,
    }
    if schedule in _SCHEDULE_OPTIONS:
        arguments["warmup_steps"] = 2
    evaluation = "eval_strategy" if "eval_strategy" in fields else "evaluation_strategy"
    grouping = {"group_by_length": True, "train_sampling_strategy": "group_by_length"}
    options: list[tuple[float, Json]] = [
        (1.0, {"lr_scheduler_kwargs": _SCHEDULE_OPTIONS.get(schedule, {})}),
        (0.25, {"max_steps": 7}),
        (0.4 * ("warmup_steps" not in arguments), {"warmup_ratio": 0.3}),
        (0.5, {"weight_decay": 0.3}),
        (0.3, {"max_grad_norm": rng.choice([0.0, 0.3])}),
        (0.15, {"label_smoothing_factor": 0.1}),
        (0.3, {"seed": 7}),
        (0.2, {"data_seed": 11}),
        (0.15, grouping),
        (0.2, {"dataloader_drop_last": True}),
        (0.5, {"optim": rng.choice(["adamw_torch", "adamw_torch", "adafactor", "adamw_torch"])}),
        (0.15, {evaluation: "steps", "eval_steps": 3}),
        (0.1, {"neftune_noise_alpha": 5.0}),
        (0.1, {"gradient_checkpointing": True}),
        (0.1, {"accelerator_config": {"use_seedable_sampler": False}}),
    ]
    for chance, option in options:
        if rng.random() < chance:
            arguments |= {
                key: value for key, value in option.items() if key in fields and value != {}
            }
    return arguments


def draw(source: Library, seed: int, index: int) -> Run:
    """Draws until the source itself trains the run."""
    name = f"{source.release}#{index}"
    rng = random.Random(f"{seed} {name}")
    for _ in range(20):
        arguments = _draw_arguments(rng, source)
        update = arguments["per_device_train_batch_size"] * arguments["gradient_accumulation_steps"]
        size = update * rng.choice([3, 4]) + rng.choice([0, *range(update)])
        task = Task(rng.choice(source.facts["models"]), size)
        run = Run(name, source, arguments, task, is_written=index % 2 == 1)
        if "error" not in run.record:
            return run
    raise RuntimeError(f"{source.release} trains nothing: {run.record['error']}")

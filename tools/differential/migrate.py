"""Migrates random runs between real releases, and compares what each library makes of them.

python3 -m tools.differential.migrate build/trainargs
"""

from __future__ import annotations

import argparse
import collections
import contextlib
import dataclasses
import itertools
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tools.real.environments import RELEASES, python_for

ROOT = Path(__file__).resolve().parents[2]
KINDS = ("plain", "fsdp", "plain", "fsdp", "deepspeed")
CLASSES = ("TrainingArguments", "TrainingArguments", "Seq2SeqTrainingArguments")
OUTCOMES = ("same run", "reported difference", "refused", "rejected by the target")
FAULTS = ("failed", "not loaded", "silent difference", "spare key", "needless refusal", "missed")
# Kept on purpose: the run's folders, and two defaults that depend on what is installed.
ALWAYS_KEPT = {"output_dir", "logging_dir", "report_to", "optim"}
# The keys under which a report may name one of the oracle's settings, besides its own.
OTHER_NAMES = {
    "accelerator_config.dispatch_batches": ["dispatch_batches"],
    "accelerator_config.split_batches": ["split_batches"],
    "ddp_backend": ["xpu_backend"],
    "eval_strategy": ["evaluation_strategy"],
    "greater_is_better": ["lr_scheduler_type"],
    "metric_for_best_model": ["lr_scheduler_type"],
    "half_precision_backend": ["fp16_backend"],
    "torch_compile": ["torch_compile_backend", "torch_compile_mode"],
    "torch_compile_backend": ["torchdynamo", "torch_compile", "torch_compile_mode"],
    "warmup": ["warmup_ratio", "warmup_steps"],
    "fsdp_config.version": ["fsdp"],
    "fsdp_config.sharding_strategy": ["fsdp", "fsdp_config.reshard_after_forward"],
    "fsdp_config.forward_prefetch": ["fsdp_config.forward_prefect"],
}
# The findings that say of a key that it is not carried as it was.
ADMISSIONS = {
    "cannot-carry",
    "changed-default",
    "derived-value",
    "dropped-setting",
    "launcher-setting",
    "replaced-value",
}
REQUESTED = "fsdp_config.requested_strategy"
STRATEGY = "fsdp_config.sharding_strategy"

Json = dict[str, Any]


class Library:
    """One real release, in a Python that stays up."""

    def __init__(self, release: str, stack: contextlib.ExitStack) -> None:
        self.release = release
        command = [str(python_for(release)), "-Wignore", "-m", "tools.differential.migrate_worker"]
        pipe = subprocess.PIPE
        self._process = stack.enter_context(
            subprocess.Popen(command, cwd=ROOT, stdin=pipe, stdout=pipe, text=True)
        )
        self.defaults = {
            cls: self.ask("load", cls=cls, arguments={"output_dir": "o"}, processes=2)["meaning"]
            for cls in CLASSES
        }

    def ask(self, operation: str, **request: Any) -> Any:
        assert self._process.stdin and self._process.stdout
        print(json.dumps({"operation": operation, **request}), file=self._process.stdin, flush=True)
        return json.loads(self._process.stdout.readline())


@dataclasses.dataclass(frozen=True)
class Run:
    source: Library
    cls: str
    processes: int
    path: Path
    arguments: Json
    meaning: Json
    is_written: bool = False  # the file holds the drawn arguments, not the constructed object


def migrate(program: str, path: Path, *flags: str) -> tuple[Json | None, Json]:
    """The output, if there is one, and the file's report."""
    command = [program, "migrate", str(path), "-o", "-", "--format", "json", *flags]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    report = json.loads(done.stderr)["files"][0]
    return json.loads(done.stdout) if done.returncode == 0 else None, report


def differences(run: Run, target: Library, after: Json) -> dict[str, str]:
    """A setting that one side lacks must be at its default on the other."""
    before, after = dict(run.meaning), dict(after)
    # Where the plugin overrides the strategy that the Trainer asks for, the source is taken at its
    # word. The target must ask for the same, and it differs if that has no effect.
    if REQUESTED in before:
        before[STRATEGY] = before.pop(REQUESTED)
    if REQUESTED in after:
        before[REQUESTED] = before.get(STRATEGY)
    changed_version = before.get("fsdp_config.version") != after.get("fsdp_config.version")
    found = {}
    for key in sorted({*before, *after}):
        old = before.get(key, target.defaults[run.cls].get(key))
        new = after.get(key, run.source.defaults[run.cls].get(key))
        unset = key not in run.arguments if run.is_written else before.get(key) is None
        if key == "logging_dir" and unset:
            continue  # a fresh time stamp
        if key not in after and old == {}:
            continue
        if (key in before) != (key in after) and key.startswith("fsdp_config.") and changed_version:
            continue  # a setting that only FSDP1 has
        if key == "run_name":  # trackers name an unnamed run as they like
            old, new = (None if name == before["output_dir"] else name for name in (old, new))
        if old != new:
            found[key] = f"{old!r} became {new!r}"
    return found


def is_named(key: str, report: Json) -> bool:
    """Whether the report says that the setting is not carried as it was."""
    named = {d.get("key") for d in report["diagnostics"] if d["rule"] in ADMISSIONS}
    named |= {change["key"] for change in report["changes"] if change["action"] == "unsupported"}
    names = {key, key.replace(".", ".fsdp_"), *OTHER_NAMES.get(key, [])}
    if key.startswith("accelerator_config."):
        names.add("accelerator_config")
    return not named.isdisjoint(names)


def judge(program: str, run: Run, target: Library) -> Iterator[tuple[str, str]]:
    """Yields the case's outcome, then any faults, each with its detail."""
    # A snapshot must tell its own release.
    flags = ["--to", target.release, *(["--from", run.source.release] if run.is_written else [])]
    output, report = migrate(program, run.path, *flags)
    errors = [d for d in report["diagnostics"] if d["severity"] == "error"]
    refused = output is None
    if refused and target is not run.source:
        output, report = migrate(program, run.path, *flags, "--best-effort")
    if output is None:
        yield "failed", "; ".join(f"{d['rule']}: {d['message']}" for d in errors)
        return
    loaded = target.ask("load", cls=run.cls, arguments=output, processes=run.processes)
    if "error" in loaded and any(d["rule"] != "cannot-carry" for d in errors):
        yield "rejected by the target", ""  # as the refusal said
        return
    if "error" in loaded:
        yield "not loaded", f"{loaded['error']} in {json.dumps(output)}"
        return
    found = differences(run, target, loaded["meaning"])
    yield (
        "refused" if refused else "reported difference" if found else "same run",
        json.dumps(found),
    )
    if refused and not found:
        yield "needless refusal", errors[0]["message"]
    for key, detail in found.items():
        if not is_named(key, report):
            yield "silent difference", f"{key}: {detail}"
    if run.is_written:
        return  # every key of its author's stays
    for key in target.ask(
        "spare", cls=run.cls, arguments=output, same_release=target is run.source
    ):
        if key not in ALWAYS_KEPT:
            yield "spare key", f"{key} in {json.dumps(output)}"


def runs(source: Library, count: int, seed: int, folder: Path) -> Iterator[Run]:
    for index in range(count):
        path = folder / f"{source.release}-{index}" / "training_args.bin"
        path.parent.mkdir(parents=True, exist_ok=True)
        cls, kind = CLASSES[index % len(CLASSES)], KINDS[index % len(KINDS)]
        processes = 1 if kind == "plain" and index % 2 else 4
        name = f"{seed} {source.release} {index}"
        made = source.ask(
            "make", seed=name, cls=cls, kind=kind, processes=processes, path=str(path)
        )
        yield Run(source, cls, processes, path, made["arguments"], made["meaning"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("--runs", type=int, default=30, help="runs drawn for each release")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--releases", nargs="+", default=RELEASES, choices=RELEASES)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the drawn files here")
    parser.add_argument("-v", "--verbose", action="store_true", help="print every case")
    options = parser.parse_args()

    counts: collections.Counter[tuple[str, str]] = collections.Counter()
    with contextlib.ExitStack() as stack:
        folder = options.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        libraries = [Library(release, stack) for release in options.releases]
        for source in libraries:
            for run in runs(source, options.runs, options.seed, folder.resolve()):
                name = run.path.parent.name
                written = run.path.with_suffix(".json")
                written.write_text(json.dumps(run.arguments))
                candidates = migrate(options.program, run.path)[1]["source"]["candidates"]
                if source.release not in candidates:
                    counts["snapshot", "missed"] += 1
                    print(f"{name}: missed: detected {candidates}")
                forms = {
                    "snapshot": run,
                    "written": dataclasses.replace(run, path=written, is_written=True),
                }
                for (form, given), target in itertools.product(forms.items(), libraries):
                    counts[form, "cases"] += 1
                    for outcome, detail in judge(options.program, given, target):
                        counts[form, outcome] += 1
                        if outcome in FAULTS or options.verbose:
                            print(f"{name} {form} to {target.release}: {outcome}: {detail}")
    print("snapshot  written")
    for outcome in ("cases", *OUTCOMES, *FAULTS):
        print(f"{counts['snapshot', outcome]:8} {counts['written', outcome]:8}  {outcome}")
    return 1 if any(outcome in FAULTS for _, outcome in counts) else 0


if __name__ == "__main__":
    sys.exit(main())

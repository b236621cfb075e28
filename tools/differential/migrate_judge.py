"""Judges one migration by what the real source and the real target make of it."""

from __future__ import annotations

import dataclasses
import json
import re
from collections.abc import Iterator
from pathlib import Path

from tools.differential.migrate_library import Json, Library, Migrate
from tools.differential.migrate_repairs import repairs, with_setting, without

OUTCOMES = ("same run", "reported difference", "refused", "rejected by the target")
FAULTS = (
    "failed",
    "not loaded",
    "silent difference",
    "needless difference",
    "needless refusal",
    "wrong reason",
    "spare key",
)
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
    "gradient_checkpointing": ["activation_checkpointing"],
    "gradient_checkpointing_kwargs": ["activation_checkpointing_kwargs"],
    "half_precision_backend": ["fp16_backend"],
    "torch_compile": ["torch_compile_backend", "torch_compile_mode"],
    "torch_compile_backend": ["torchdynamo", "torch_compile", "torch_compile_mode"],
    "log_unique_prompts": ["wandb_log_unique_prompts"],
    "max_completion_length": ["max_target_length"],
    "max_length": ["max_seq_length"],
    "steps_per_generation": ["generation_batch_size"],
    "use_liger_kernel": ["use_liger", "use_liger_loss"],
    "use_logits_to_keep": ["use_num_logits_to_keep"],
    "use_transformers_continuous_batching": ["use_transformers_paged"],
    "vllm_importance_sampling_clip_max": ["vllm_importance_sampling_cap"],
    "warmup": ["warmup_ratio", "warmup_steps"],
    "fsdp_config.version": ["fsdp"],
    "fsdp_config.sharding_strategy": ["fsdp", "fsdp_config.reshard_after_forward"],
    "fsdp_config.state_dict_type": ["save_only_model"],  # which the Trainer refuses if sharded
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

Verdict = tuple[str, str]  # an outcome or a fault, and its detail


@dataclasses.dataclass(frozen=True)
class Run:
    source: Library
    cls: str
    processes: int
    path: Path
    arguments: Json
    meaning: Json
    is_written: bool = False  # the file holds the drawn arguments, not the constructed object


def differences(run: Run, target: Library, after: Json) -> Json:
    """Each as [before, after]. What one side lacks must be at its default on the other."""
    before, after = dict(run.meaning), dict(after)
    # Where the plugin overrides the strategy that the Trainer asks for, the source is taken at its
    # word. The target must ask for the same, and it differs if that has no effect.
    if REQUESTED in before:
        before[STRATEGY] = before.pop(REQUESTED)
    if REQUESTED in after:
        before[REQUESTED] = before.get(STRATEGY)
    changed_version = before.get("fsdp_config.version") != after.get("fsdp_config.version")
    source_defaults = run.source.ask("defaults", cls=run.cls)
    target_defaults = target.ask("defaults", cls=run.cls)
    found = {}
    for key in sorted({*before, *after}):
        old = before.get(key, target_defaults.get(key))
        new = after.get(key, source_defaults.get(key))
        if key == "logging_dir" and key not in run.arguments:
            continue  # a fresh time stamp and host name
        if key not in after and old == {}:
            continue
        if (key in before) != (key in after) and key.startswith("fsdp_config.") and changed_version:
            continue  # a setting that only FSDP1 has
        if key == "run_name":  # trackers name an unnamed run as they like
            old, new = (None if name == before["output_dir"] else name for name in (old, new))
        if old != new:
            found[key] = [old, new]
    return found


def names_of(key: str) -> set[str]:
    """What a report may call one of the oracle's settings."""
    names = {key, key.replace(".", ".fsdp_"), *OTHER_NAMES.get(key, [])}
    return names | {"accelerator_config"} if key.startswith("accelerator_config.") else names


def is_named(key: str, report: Json) -> bool:
    """Whether the report says that the setting is not carried as it was."""
    named = {d.get("key") for d in report["diagnostics"] if d["rule"] in ADMISSIONS}
    named |= {change["key"] for change in report["changes"] if change["action"] == "unsupported"}
    return not named.isdisjoint(names_of(key))


def _load(run: Run, target: Library, arguments: Json) -> Json:
    return dict(target.ask("load", cls=run.cls, arguments=arguments, processes=run.processes))


def repair_for(run: Run, target: Library, output: Json, found: Json, key: str) -> str | None:
    """An argument that removes this difference and adds none; if there is one, it was needless."""
    if "lr_scheduler_type" in found.keys() & OTHER_NAMES.get(key, []) and key not in run.arguments:
        return None  # the constructor derived it for the scheduler that is lost
    for name, value in repairs(output, key, found[key][0]):
        if not target.ask("takes", cls=run.cls, name=name, value=value):
            continue
        loaded = _load(run, target, with_setting(output, name, value))
        if "error" in loaded:
            continue
        if differences(run, target, loaded["meaning"]).keys() <= found.keys() - {key}:
            return f"{name}={json.dumps(value)}"
    return None


def _judge_rejection(
    run: Run, target: Library, output: Json, errors: list[Json], rejection: str
) -> Iterator[Verdict]:
    """Both refuse. Without the keys that the errors name, the target's complaint must go."""
    yield "rejected by the target", rejection
    for error in errors:
        for key in (error["key"] or "", *re.findall(r"`([\w.]+)`", error["message"])):
            output = without(output, key)
    if _load(run, target, output).get("error") == rejection:
        yield "wrong reason", f"{errors[0]['message']}, but the target says {rejection}"


def _judge_refusal(errors: list[Json], found: Json) -> Iterator[Verdict]:
    """Only the program refuses. Each error must be about a setting that does differ."""
    yield "refused", json.dumps(found)
    differing = {name for key in found for name in names_of(key)}
    for error in errors:
        if error["key"] not in differing:
            fault = "wrong reason" if found else "needless refusal"
            yield fault, f"{error['key']}: {error['message']}; what differs is {json.dumps(found)}"


def judge(migrate: Migrate, run: Run, target: Library) -> Iterator[Verdict]:
    """Yields the case's outcome, then any faults."""
    # A snapshot must tell its own release.
    flags = ["--to", target.release, *(["--from", run.source.release] if run.is_written else [])]
    output, report = migrate(run.path, flags)
    errors = [d for d in report["diagnostics"] if d["severity"] == "error"]
    refused = output is None
    if run.cls not in target.ask("contents")["classes"]:
        yield "refused" if refused else "not loaded", f"the target has no {run.cls}"
        return
    if refused and target is not run.source:
        output, report = migrate(run.path, [*flags, "--best-effort"])
    if output is None or refused != bool(errors):
        yield "failed", "; ".join(f"{d['rule']}: {d['message']}" for d in errors)
        return
    loaded = _load(run, target, output)
    if "error" in loaded and any(d["rule"] != "cannot-carry" for d in errors):
        yield from _judge_rejection(run, target, output, errors, loaded["error"])
        return
    if "error" in loaded:
        yield "not loaded", f"{loaded['error']} in {json.dumps(output)}"
        return
    every = differences(run, target, loaded["meaning"])
    found = dict(every)
    # Whether a compensating setting keeps the run is for the test that trains.
    for finding in report["diagnostics"]:
        if finding["rule"] == "trainer-change" and "keeps it as it was" in finding["message"]:
            found.pop(finding["key"], None)
    if refused:
        yield from _judge_refusal(errors, found)
    else:
        yield "reported difference" if found else "same run", json.dumps(found)
    for key, (old, new) in found.items():
        if not is_named(key, report):
            yield "silent difference", f"{key}: {old!r} became {new!r}"
        elif repair := repair_for(run, target, output, every, key):
            yield "needless difference", f"{key}: {old!r} became {new!r}, but {repair} keeps it"
    if run.is_written:
        return  # every key of its author's stays
    # A snapshot cannot tell its release from a neighbour with the same fields.
    same_release = target.ask("contents")["release"] in report["source"]["candidates"]
    for key in target.ask("spare", cls=run.cls, arguments=output, same_release=same_release):
        if key not in ALWAYS_KEPT:
            yield "spare key", f"{key} in {json.dumps(output)}"

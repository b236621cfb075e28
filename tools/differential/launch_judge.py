"""Holds the errors of `check` against a real stack's verdict on the same launch."""

from __future__ import annotations

import re

from tools.differential.check_runner import FAULT
from tools.differential.launch_case import Case, Json
from tools.differential.launch_program import Opinion

# A refusal that names no key, or too many, and what an error for the same reason must say.
_REASONS = {
    "When using `deepspeed_config_file`": "deepspeed_config_file|a DeepSpeed config is given",
    "`--mixed_precision` arg cannot be set": "[bf][fp]16",
    "specify the ZeRO optimization config": "zero_optimization",
    "Check batch related parameters": "batch|accumulation",
    "Either train_batch_size or|'NoneType' and 'int'": "batch",
    "number of generations|divisible by num_generations": "generations",
    "along with `load_best_model_at_end`": "load_best_model_at_end",
    "SHARDED_STATE_DICT'": "save_only_model",
    "activation_checkpointing.* set to True": "checkpointing",
    "together with --deepspeed": "(?i)fsdp.*deepspeed|deepspeed.*fsdp",
    "only works in distributed training": "(?i)fsdp",
    "You can only use one of": "multi_gpu|use_fsdp|use_deepspeed",
    "at least 2 processes": "multi_gpu|num_processes",
    "Less than two GPU ids": "gpu_ids",
    "'100000000.0'": "without a size",
    "Cannot specify num_nodes/gpus": "include|num_gpus",
}
_MISMATCH = re.compile(r"- ds ([\w.]+)=")

_JUNK_RULES = ("invalid-choice", "wrong-type", "out-of-range", "invalid-launch-config")
_CLASH_RULES = ("fsdp-version", "unsynced-loading")
_UNUSED_CLASH = (
    "FSDP settings that clash in their file, which this launch overrides or does not read"
)


def text_of(finding: Json) -> str:
    return f"{finding['key']} {finding['message']} {finding.get('help')}"


def kind_of(refusal: str) -> str:
    """A refusal without its particulars, to group by."""
    mismatch = _MISMATCH.search(refusal)
    if mismatch:
        return f"mismatch in {mismatch[1]}"
    return re.sub(r"\b\d+\b", "N", refusal)[:110]


def _gives_the_reason(case: Case, refusal: str, errors: list[Json]) -> bool:
    said = " ".join(map(text_of, errors)).replace("-", "_")
    mismatches = _MISMATCH.findall(refusal)
    if mismatches:  # One is enough: a wrong micro batch makes the whole batch wrong too.
        return any(key.removesuffix(".enabled").rpartition(".")[2] in said for key in mismatches)
    for pattern, needed in _REASONS.items():
        if re.search(pattern, refusal):
            return re.search(needed, said) is not None
    keys = set(re.findall(r"[a-z]+[0-9]*(?:_[a-z0-9]+)+", refusal))
    if case.spoiled:
        keys.add(case.spoiled.removesuffix(".enabled").rpartition(".")[2])
    return any(key in said for key in keys)


def _leaves_fsdp(case: Case) -> bool:
    return not case.launcher_flags.keys().isdisjoint(("multi_gpu", "use_deepspeed"))


def _excuse(case: Case, verdict: Json, error: Json) -> str | None:
    """Why this may be an error though the set-up passes."""
    plugin = verdict.get("fsdp") or {}
    wraps_by_size = (plugin.get("version"), plugin.get("auto_wrap_policy")) == (
        2,
        "SIZE_BASED_WRAP",
    )
    if error["rule"] == "fsdp-version" and wraps_by_size:
        return "FSDP2 by size, which dies as it wraps the model: see fsdp.py"
    key = (error["key"] or "").rpartition(".")[2]
    is_planted = key == (case.spoiled or "").rpartition(".")[2] and error["file"] == "launch.yaml"
    if is_planted and error["rule"] in _JUNK_RULES:
        return "a junk value in the launch config that this launch overrides or does not read"
    is_replaced = key in case.launcher_flags or "fsdp" in case.flags or _leaves_fsdp(case)
    if error["file"] == "launch.yaml" and error["rule"] in _CLASH_RULES and is_replaced:
        return _UNUSED_CLASH
    is_unread = error["file"] == "fsdp_config.json" and "fsdp" not in case.flags
    if error["rule"] == "conflicting-wrap" and is_unread:
        return _UNUSED_CLASH
    return None


def _is_left_to_the_patch(refusal: str, opinion: Opinion, stack: str) -> bool:
    """`--to` names minor releases, and DeepSpeed closed this block in the course of one."""
    match = re.search(r"DeepSpeedFP16Config (\w+) Extra inputs", refusal)
    warned = " ".join(text_of(f) for f in opinion.findings if f["rule"] == "ignored-key")
    return "deepspeed=0.17" in stack and match is not None and match[1] in warned


def outcome_of(case: Case, verdict: Json, opinion: Opinion, stack: str) -> str:
    refusal, errors = verdict.get("refusal"), opinion.errors()
    if refusal and not errors and _is_left_to_the_patch(refusal, opinion, stack):
        return "only the libraries refuse: a key that earlier patches of this DeepSpeed ignore"
    if refusal and not errors:
        return f"{FAULT}: only the libraries refuse: {kind_of(refusal)}"
    if refusal and not _gives_the_reason(case, refusal, errors):
        return f"{FAULT}: both refuse, for different reasons: {kind_of(refusal)}"
    if refusal:
        return "both refuse"
    for error in errors:
        if _excuse(case, verdict, error) is None:
            return f"{FAULT}: only trainargs refuses: {error['rule']} {error['key']}"
    return min(
        (f"only trainargs refuses: {_excuse(case, verdict, e)}" for e in errors),
        default="both accept",
    )

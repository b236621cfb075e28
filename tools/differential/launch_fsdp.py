"""Holds what trainargs believes of FSDP against the plugin that the real launch ends with."""

from __future__ import annotations

import dataclasses
import json
import re

from tools.differential.check_runner import FAULT
from tools.differential.launch_case import Case, Json
from tools.differential.launch_judge import text_of
from tools.differential.launch_program import Opinion

# The words by which a remark names a setting of the plugin, where its key is not the only one.
_NAMES = {
    "sharding_strategy": "(?i)sharding_strategy|reshard_after_forward",
    "offload_params": "offload",
    "min_num_params": "min_num_params|auto_wrap_policy",
    "transformer_layer_cls_to_wrap": "cls_to_wrap|auto_wrap_policy",
}
_NUMBERED_STRATEGIES = {"1": "full_shard", "2": "shard_grad_op"}


def migration_input(case: Case) -> str:
    """The launch config if it alone sets FSDP up, else the script."""
    elsewhere = any("fsdp" in name for name in (*case.flags, *case.launcher_flags))
    return "run.sh" if elsewhere else "launch.yaml"


def _keeps_the_launcher(case: Case, opinion: Opinion) -> bool:
    is_told = any("keep launching with" in text_of(remark) for remark in opinion.remarks)
    return is_told and migration_input(case) == "run.sh"


def relaunch(case: Case, opinion: Opinion) -> Json:
    """Launches the output of `migrate`: as before if it says so, else by a plain `torchrun`."""
    if not _keeps_the_launcher(case, opinion):
        case = Case(processes=2, launcher_flags={"nproc_per_node": 2})
    request = dataclasses.replace(case, flags={}, fsdp_config=None).request()
    request["command"] += " training_args.json"
    request["files"]["training_args.json"] = json.dumps(opinion.migrated)
    return request


def migration_outcome(case: Case, opinion: Opinion, plugin: Json, again: Json | None) -> str:
    """Each setting that differs in the second launch must be named in a remark."""
    source = migration_input(case)
    if again is None:
        rules = sorted({r["rule"] for r in opinion.remarks if r["severity"] == "error"})
        if rules == ["cannot-carry"] and plugin["version"] == 2:
            return f"FSDP: {source} is not migrated, as this Trainer cannot turn FSDP2 on"
        return f"{FAULT}: migrate writes nothing for {source}: {' '.join(rules)}"
    if "refusal" in again:
        return f"{FAULT}: migrate's output for {source} is refused: {again['refusal'][:90]}"
    if not again["fsdp"]:
        return f"{FAULT}: migrate loses the FSDP of {source}"
    way = "the same launcher" if _keeps_the_launcher(case, opinion) else "torchrun"
    if again["fsdp"] == plugin:
        return f"FSDP: {source} migrated, under {way}: the same plugin"
    said = " ".join(map(text_of, opinion.remarks))
    for key, value in plugin.items():
        if again["fsdp"].get(key, value) != value and not re.search(_NAMES.get(key, key), said):
            return f"{FAULT}: migrate changes {source} in silence: {key}"
    return f"FSDP: {source} migrated, under {way}: each difference is named"


def _is(written: object, value: object) -> bool:
    text = str(written).lower()
    return str(value).lower() in (text, _NUMBERED_STRATEGIES.get(text))


def override_outcomes(case: Case, opinion: Opinion, plugin: Json) -> list[str]:
    """One for each launcher setting: `overridden-setting` must name just those that are lost."""
    warned = " ".join(f["message"] for f in opinion.findings if f["rule"] == "overridden-setting")
    ignored = " ".join(f["message"] for f in opinion.findings if f["rule"] == "ignored-key")
    in_config = (case.launch_config or {}).get("fsdp_config", {})
    # One warning stands for all if the launcher's FSDP, or its version, is not used at all.
    is_all_lost = "fsdp_version`" in warned or "switches off" in warned
    outcomes = []
    for key, value in plugin.items():
        name = f"fsdp_{key}"
        if name not in in_config | case.launcher_flags:
            continue
        written = [place[name] for place in (case.launcher_flags, in_config) if name in place]
        is_named = f"{name}`" in warned
        # Accelerate itself forces this, whoever asks otherwise.
        is_forced = key == "sync_module_states" and plugin["cpu_ram_efficient_loading"]
        if is_named and all(_is(one, value) for one in written):
            outcomes.append(f"{FAULT}: a setting that holds is called overridden: {key}")
        elif _is(written[0], value) and not is_named:
            outcomes.append("FSDP: a launcher setting holds, and is not called overridden")
        elif is_named or f"{name}`" in ignored or is_all_lost:
            outcomes.append("FSDP: a launcher setting is lost, and check says so")
        elif not is_forced:
            outcomes.append(f"{FAULT}: a launcher setting is lost in silence: {key}")
    return outcomes

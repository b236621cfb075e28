"""Holds what trainargs believes of FSDP against the plugin that the real launch ends with."""

from __future__ import annotations

import json
import re

from tools.differential.check_runner import FAULT
from tools.differential.launch_case import Case, Json
from tools.differential.launch_judge import text_of
from tools.differential.launch_program import Opinion

# The words by which a remark names a setting of the plugin, where its key is not the only one.
_NAMES = {
    "sharding_strategy": "sharding_strategy|reshard_after_forward",
    "offload_params": "offload",
    "min_num_params": "min_num_params|auto_wrap_policy",
    "transformer_layer_cls_to_wrap": "cls_to_wrap|auto_wrap_policy",
}


def bare_request(migrated: Json) -> Json:
    """The output of `migrate` under a launcher that knows nothing of FSDP."""
    files = {"training_args.json": json.dumps(migrated)}
    command = "torchrun --nproc_per_node 2 train.py training_args.json"
    return {"command": command, "files": files, "gpus": 8}


def migration_outcome(opinion: Opinion, plugin: Json, bare: Json | None) -> str:
    """Each setting in which the bare launch of the output differs must be named in a remark."""
    if bare is None:
        rules = sorted({r["rule"] for r in opinion.remarks if r["severity"] == "error"})
        return f"{FAULT}: migrate writes nothing: {' '.join(rules)}"
    if "refusal" in bare:
        return f"{FAULT}: migrate's output is refused: {bare['refusal'][:90]}"
    if bare["fsdp"] == plugin:
        return "FSDP: migrate's output alone gives the same plugin"
    said = " ".join(map(text_of, opinion.remarks))
    if not bare["fsdp"]:
        if any(remark["rule"] == "launcher-setting" for remark in opinion.remarks):
            return "FSDP: migrate leaves FSDP to the launcher, and says so"
        return f"{FAULT}: migrate drops FSDP in silence"
    differing = [key for key in plugin if bare["fsdp"].get(key, plugin[key]) != plugin[key]]
    unnamed = [key for key in differing if not re.search(_NAMES.get(key, key), said)]
    if unnamed:
        return f"{FAULT}: migrate changes in silence: {unnamed[0]}"
    return "FSDP: migrate names each setting that its output alone does not give"


def override_outcomes(case: Case, opinion: Opinion, plugin: Json) -> list[str]:
    return []

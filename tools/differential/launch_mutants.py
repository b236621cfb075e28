"""Wrong programs, each the real one with a lie added. The judges must catch them all."""

from __future__ import annotations

from collections.abc import Callable

from tools.differential.launch_case import Case, Json
from tools.differential.launch_program import Opinion

# Changes the opinion in place.
Lie = Callable[[Case, Opinion], None]


def _finding(rule: str, severity: str, key: str) -> Json:
    return {"file": "run.sh", "rule": rule, "severity": severity, "key": key, "message": f"`{key}`"}


def _lacks(rule: str) -> Lie:
    def lie(case: Case, opinion: Opinion) -> None:
        opinion.findings = [finding for finding in opinion.findings if finding["rule"] != rule]

    return lie


def _blames_the_seed(case: Case, opinion: Opinion) -> None:
    if opinion.errors():
        opinion.findings = [_finding("wrong-type", "error", "seed")]


def _refuses_any_literal_batch(case: Case, opinion: Opinion) -> None:
    if isinstance((case.deepspeed or {}).get("train_batch_size"), int):
        opinion.findings.append(_finding("batch-equation", "error", "train_batch_size"))


def _ignores_the_trainers_state_dict(case: Case, opinion: Opinion) -> None:
    block = (case.launch_config or {}).get("fsdp_config", {})
    if "save_only_model" in case.flags and "SHARDED" in block.get("fsdp_state_dict_type", ""):
        opinion.findings.append(_finding("save-only-model", "error", "save_only_model"))


def _lets_the_trainer_win_all(case: Case, opinion: Opinion) -> None:
    if "fsdp" in case.flags:
        opinion.findings.append(_finding("overridden-setting", "warning", "fsdp_offload_params"))


def _migrates_without_fsdp_config(case: Case, opinion: Opinion) -> None:
    (opinion.migrated or {}).pop("fsdp_config", None)


def _hides_the_launcher(case: Case, opinion: Opinion) -> None:
    opinion.remarks = [r for r in opinion.remarks if r["rule"] != "launcher-setting"]


_RULES = (
    "batch-equation",
    "deepspeed-mismatch",
    "generation-groups",
    "invalid-launch-config",
    "invalid-launcher-flag",
    "overridden-setting",
    "save-only-model",
)
MUTANTS: dict[str, Lie] = {
    **{f"lacks {rule}": _lacks(rule) for rule in _RULES},
    "blames another key": _blames_the_seed,
    "refuses any literal batch size": _refuses_any_literal_batch,
    "takes the launcher's state dict as final": _ignores_the_trainers_state_dict,
    "lets the Trainer override the offload": _lets_the_trainer_win_all,
    "migrates without `fsdp_config`": _migrates_without_fsdp_config,
    "migrates with no word of the launcher": _hides_the_launcher,
}

"""Wrong programs, each the real one with a lie added. The judge must catch them all."""

from __future__ import annotations

import copy
import functools
import random
from collections.abc import Callable
from pathlib import Path

from tools.differential.migrate_judge import FAULTS, Run, judge
from tools.differential.migrate_library import Json, Library, Migrate, Migrated

Case = tuple[Run, Library]
# Changes the output and the report in place. `strict`: without --best-effort.
Lie = Callable[[Json, Json, bool], None]

_TRIES = 400


def _say(report: Json, rule: str, key: str, is_error: bool = False) -> None:
    severity = "error" if is_error else "warning"
    report["diagnostics"].append({"rule": rule, "severity": severity, "key": key, "message": rule})


def _drops_in_silence(output: Json, report: Json, strict: bool) -> None:
    output.pop("learning_rate", None)


def _drops_as_unsupported(output: Json, report: Json, strict: bool) -> None:
    if output.pop("learning_rate", None):
        report["changes"].append({"key": "learning_rate", "action": "unsupported"})


def _drops_a_renamed_field(output: Json, report: Json, strict: bool) -> None:
    if output.pop("evaluation_strategy", None):
        _say(report, "dropped-setting", "eval_strategy")


def _drops_the_warmup(output: Json, report: Json, strict: bool) -> None:
    if output.pop("warmup_ratio", None):
        _say(report, "dropped-setting", "warmup_ratio")


def _drops_an_fsdp_key(output: Json, report: Json, strict: bool) -> None:
    if (output.get("fsdp_config") or {}).pop("activation_checkpointing", None):
        _say(report, "dropped-setting", "fsdp_config.activation_checkpointing")


def _replaces_a_value(output: Json, report: Json, strict: bool) -> None:
    output["seed"] = 7
    _say(report, "replaced-value", "seed")


def _writes_a_default(output: Json, report: Json, strict: bool) -> None:
    output.setdefault("adam_beta1", 0.9)


def _writes_a_strange_key(output: Json, report: Json, strict: bool) -> None:
    output["learning_pace"] = 1


def _refuses_everything(output: Json, report: Json, strict: bool) -> None:
    _say(report, "cannot-carry", "seed", is_error=strict)


def _refuses_what_it_drops(output: Json, report: Json, strict: bool) -> None:
    if output.pop("learning_rate", None):
        _say(report, "cannot-carry", "learning_rate", is_error=strict)


def _blames_another_key(output: Json, report: Json, strict: bool) -> None:
    for finding in report["diagnostics"]:
        if finding["severity"] == "error":
            finding.update(key="seed", message="`seed` cannot be carried")


def _breaks_it_and_blames_another_key(output: Json, report: Json, strict: bool) -> None:
    output["save_strategy"] = "never"
    _say(report, "invalid-choice", "seed", is_error=strict)


# Each with the fault that must be found.
LIES: dict[Lie, str] = {
    _drops_in_silence: "silent difference",
    _drops_as_unsupported: "needless difference",
    _drops_a_renamed_field: "needless difference",
    _drops_the_warmup: "needless difference",
    _drops_an_fsdp_key: "needless difference",
    _replaces_a_value: "needless difference",
    _writes_a_default: "spare key",
    _writes_a_strange_key: "not loaded",
    _refuses_everything: "needless refusal",
    _refuses_what_it_drops: "needless difference",
    _blames_another_key: "wrong reason",
    _breaks_it_and_blames_another_key: "wrong reason",
}


def _forgets_a_changed_default(output: Json, report: Json, strict: bool) -> None:
    output.pop("loss_type", None)


def _keeps_an_old_name(output: Json, report: Json, strict: bool) -> None:
    if "dataset_text_field" in output and "max_length" in output:
        output["max_seq_length"] = output.pop("max_length")


def _drops_the_length(output: Json, report: Json, strict: bool) -> None:
    if output.pop("max_length", None):
        _say(report, "dropped-setting", "max_length")


TRL_LIES: dict[Lie, str] = {
    _forgets_a_changed_default: "silent difference",
    _keeps_an_old_name: "not loaded",
    _drops_the_length: "needless difference",
    _drops_as_unsupported: "needless difference",
    _blames_another_key: "wrong reason",
}


def _lying(real: Migrate, lie: Lie, path: Path, flags: list[str]) -> Migrated:
    output, report = copy.deepcopy(real(path, flags))
    lie(output or {}, report, "--best-effort" not in flags)
    refuses = any(finding["severity"] == "error" for finding in report["diagnostics"])
    return None if refuses else output, report


def _faults(migrate: Migrate, case: Case) -> set[str]:
    return {outcome for outcome, _ in judge(migrate, *case) if outcome in FAULTS}


def surviving_mutants(real: Migrate, cases: list[Case], lies: dict[Lie, str]) -> int:
    """A mutant is caught by a case in which the real program has no fault."""
    sample = random.Random(1).sample(cases, min(_TRIES, len(cases)))
    survivors = 0
    for lie, fault in lies.items():
        mutant = functools.partial(_lying, real, lie)
        catches = (
            tried
            for tried, case in enumerate(sample, 1)
            if fault in _faults(mutant, case) and not _faults(real, case)
        )
        tried = next(catches, None)
        survivors += tried is None
        verdict = f"{fault}, in case {tried}" if tried else "SURVIVED"
        print(f"{lie.__name__.replace('_', ' ').strip()}: {verdict}", flush=True)
    return survivors

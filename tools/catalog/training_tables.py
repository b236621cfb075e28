"""Compiles trainer_changes.json and resuming.json into the tables of catalog/trainer_changes.h."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any, Protocol

from . import history

_TESTS = {"==": "is", "!=": "is_not", ">": "above", "<": "below", "<=": "at_most"}


class Writer(Protocol):
    lines: list[str]

    def array(self, element: str, rows: Iterable[str]) -> str: ...
    def export(self, name: str, element: str, rows: Iterable[str]) -> None: ...
    def words(self, values: Iterable[str]) -> str: ...
    def spans(self, spelled: str) -> str: ...


def _row(*members: str) -> str:
    return "{" + ", ".join(members) + "}"


def _place(dotted: str) -> str:
    field, _, member = dotted.partition(".")
    return _row(f"Field::{field}", json.dumps(member))


def _condition(spelled: str) -> str:
    """ "place test operand", where the operand is JSON or the name of a field."""
    place, test, operand = spelled.split(" ", 2)
    try:
        constant, field = json.dumps(json.loads(operand)), "std::nullopt"
    except ValueError:
        constant, field = "", f"Field::{operand}"
    return _row(_place(place), f"SettingTest::{_TESTS[test]}", json.dumps(constant), field)


def _conditions(writer: Writer, owner: dict[str, Any]) -> str:
    return writer.array("SettingCondition", map(_condition, owner.get("when", [])))


def _change(writer: Writer, name: str, change: dict[str, Any], models: list[str]) -> str:
    cases = [
        _row(
            writer.spans(case.get("releases", "0.0-")),
            f"{sum(1 << models.index(model) for model in case.get('models', models))}U",
            _conditions(writer, case),
            json.dumps(change["ways"][case["way"]] if case["way"] else ""),
        )
        for case in change["cases"]
    ]
    settings = [
        _row(_place(place), json.dumps(json.dumps(value)))
        for place, value in change.get("settings", {}).items()
    ]
    return _row(
        json.dumps(name),
        f"Field::{change['key']}" if change["key"] else "std::nullopt",
        _conditions(writer, change),
        writer.array("TrainerCase", cases),
        writer.array("Compensation", settings),
        json.dumps(change["help"]),
        f"Affects::{change.get('affects', 'training')}",
        json.dumps(change.get("regroups_optimizer", False)),
    )


def export(writer: Writer) -> None:
    data = history.load("trainer_changes.json")
    models = data["models"]
    families = [
        _row(json.dumps(name), writer.spans(model["releases"]), writer.words(model["classes"]))
        for name, model in models.items()
    ]
    writer.export("kModelFamilies", "ModelFamily", families)
    changes = [_change(writer, name, each, list(models)) for name, each in data["changes"].items()]
    writer.export("kTrainerChanges", "TrainerChange", changes)

    resuming = history.load("resuming.json")
    members = {name: writer.spans(spans) for name, spans in resuming.pop("releases_that").items()}
    keys = resuming.pop("state_keys").items()
    members["state_keys"] = writer.array(
        "Spelling", (_row(json.dumps(key), writer.spans(spans)) for key, spans in keys)
    )
    members |= {name: json.dumps(value) for name, value in resuming.items()}
    body = _row(*(f".{name} = {value}" for name, value in members.items()))
    writer.lines.append(f"constinit const Resuming kResuming = {body};")

"""Stores a value that varies by release as only the releases at which it changes."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

SCHEMAS = Path(__file__).resolve().parents[2] / "schemas"

# {"3.0": 0, "5.0": null}: the value from each release on.
History = dict[str, Any]


def version_key(version: str) -> tuple[int, ...]:
    return tuple(int(part) for part in version.split("."))


def minor(version: str) -> str:
    return ".".join(version.split(".")[:2])


def compress(by_release: Mapping[str, Any]) -> History:
    history: History = {}
    previous = ""
    for release in sorted(by_release, key=version_key):
        spelled = json.dumps(by_release[release])  # tells 0 from 0.0 and from false
        if spelled != previous:
            history[release] = by_release[release]
        previous = spelled
    return history


def value_at(history: History, release: str) -> Any:
    starts = [start for start in history if version_key(start) <= version_key(release)]
    return history[max(starts, key=version_key)]


def spans(members: set[str], releases: Sequence[str]) -> str:
    """Spells a set of releases as runs: "4.27-4.31 4.39-". An open end reaches the newest."""
    runs: list[list[str]] = []
    for index, release in enumerate(releases):
        if release not in members:
            continue
        if index > 0 and releases[index - 1] in members:
            runs[-1][1] = release
        else:
            runs.append([release, release])
    return " ".join(f"{first}-{'' if last == releases[-1] else last}" for first, last in runs)


def within(spelled: str, release: str) -> bool:
    for run in spelled.split():
        first, last = run.split("-")
        if (not first or version_key(first) <= version_key(release)) and (
            not last or version_key(release) <= version_key(last)
        ):
            return True
    return False


def load(name: str) -> Any:
    return json.loads((SCHEMAS / name).read_text(encoding="utf-8"))


def save(name: str, data: Mapping[str, Any], depth: int) -> None:
    """Writes JSON with one line for each member at `depth`, so that diffs stay readable."""

    def spell(value: Any, level: int) -> str:
        if level == depth or not isinstance(value, dict) or not value:
            return json.dumps(value, ensure_ascii=False)
        indent = "  " * (level + 1)
        lines = [f"{indent}{json.dumps(key)}: {spell(v, level + 1)}" for key, v in value.items()]
        return "{\n" + ",\n".join(lines) + "\n" + "  " * level + "}"

    (SCHEMAS / name).write_text(spell(data, 0) + "\n", encoding="utf-8")

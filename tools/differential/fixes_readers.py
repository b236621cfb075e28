"""Reads configs with other people's readers: json, PyYAML and bash."""

from __future__ import annotations

import dataclasses
import json
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import yaml  # type: ignore[import-untyped, unused-ignore]

from tools.differential.fixes_draw import MERGED
from tools.differential.fixes_meaning import SETTINGS, Settings

# With no PATH, every command of a script ends in the handler, which prints its words and streams.
_HARNESS = r"""
exec 9>&1 >/dev/null 2>&1
PATH=/nonexistent
command_not_found_handle() {
  local streams=
  [[ /dev/stdout -ef log.txt ]] && streams+='>log.txt'
  [[ /dev/stderr -ef err.txt ]] && streams+='2>err.txt'
  [[ /dev/stdin -ef /dev/null ]] && streams+='</dev/null'
  printf '%s\037' "$streams" "$@" $'\036' >&9
}
python() { command_not_found_handle python "$@"; }
torchrun() { command_not_found_handle torchrun "$@"; }
report() { command_not_found_handle report "$@"; }
for script; do
  (source "./$script") || printf 'failed\037\036\037' >&9
  printf '\035' >&9
done
"""


@dataclasses.dataclass(frozen=True)
class Reading:
    runs: list[Settings]  # one for each training command
    rest: Any  # all that no fix may change


def _resolved(value: Any, top: dict[str, Any]) -> Any:
    """With `${key}` replaced, as OmegaConf does."""
    if not isinstance(value, str):
        return value
    return re.sub(r"\$\{(\w+)\}", lambda match: str(top.get(match[1], "DANGLING")), value)


def _read_mapping(data: bytes, syntax: str) -> Reading:
    try:
        top = json.loads(data) if syntax == "json" else yaml.safe_load(data)
    except (ValueError, KeyError, yaml.YAMLError) as error:
        return Reading([], f"does not parse: {error}")
    rest = {key: _resolved(value, top) for key, value in top.items() if key not in SETTINGS}
    if MERGED in rest:  # its settings are the run's own
        rest[MERGED] = {k: v for k, v in rest[MERGED].items() if k not in SETTINGS}
    return Reading([{key: value for key, value in top.items() if key in SETTINGS}], rest)


def _split_flags(words: list[str]) -> tuple[Settings, list[str]]:
    """The settings, of which the last counts as in argparse, and all other words."""
    settings: dict[str, list[str]] = {}
    rest: list[str] = []
    values = rest
    for word in words:
        name, equals, attached = word.removeprefix("--").partition("=")
        if not word.startswith("--"):
            values.append(word)
        elif (key := name.replace("-", "_")) in SETTINGS:
            values = settings[key] = [attached] if equals else []
        else:
            values = rest
            rest.append(word)
    return {key: " ".join(given) if given else True for key, given in settings.items()}, rest


def _read_commands(printed: str) -> Reading:
    runs, rest = [], []
    for command in printed.split("\x1e\x1f")[:-1]:
        words = command.split("\x1f")[:-1]
        if "train.py" in words:
            settings, words = _split_flags(words)
            runs.append(settings)
        rest.append(words)
    return Reading(runs, rest)


def _read_scripts(scripts: dict[str, bytes]) -> dict[str, Reading]:
    with tempfile.TemporaryDirectory() as folder:
        for name, data in scripts.items():
            Path(folder, name).write_bytes(data.replace(b"\r\n", b"\n"))  # as git checks it out
        command = ["bash", "--norc", "-c", _HARNESS, "bash", *scripts]
        done = subprocess.run(command, cwd=folder, input=b"", capture_output=True, check=True)
    parts = done.stdout.decode().split("\x1d")[:-1]
    assert len(parts) == len(scripts)
    return {name: _read_commands(part) for name, part in zip(scripts, parts)}


def read_all(files: dict[str, bytes]) -> dict[str, Reading]:
    """By name, whose ending gives the syntax. Scripts are run, so pass only drawn ones."""
    readings = _read_scripts({name: data for name, data in files.items() if name.endswith(".sh")})
    for name in files.keys() - readings.keys():
        readings[name] = _read_mapping(files[name], name.rpartition(".")[2])
    return readings

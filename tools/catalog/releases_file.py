"""Converts between per-release facts and schemas/releases.json, which has each history once."""

from typing import Any

from . import history
from .transformers_source import Facts

NAME = "releases.json"
TABLES = ("fields", "accelerator_config")
PROPERTIES = ("after", "types", "flag", "default")


def pack_field(by_release: dict[str, Facts], releases: list[str]) -> Facts:
    packed: Facts = {
        "class": next(iter(by_release.values()))["class"],
        "releases": history.spans(set(by_release), releases),
    }
    for name in PROPERTIES:
        packed[name] = history.compress({r: facts[name] for r, facts in by_release.items()})
    choices = {value: m for facts in by_release.values() for value, m in facts["choices"].items()}
    if choices:
        packed["choices"] = {
            value: history.spans(
                {r for r in by_release if value in by_release[r]["choices"]}, releases
            )
            for value in choices
        }
    if any(choices.values()):
        packed["enum_names"] = {v: name for v, name in choices.items() if name != v.upper()}
    return packed


def pack(read_from: dict[str, str], facts: dict[str, Facts]) -> dict[str, Any]:
    releases = sorted(facts, key=history.version_key)
    data: dict[str, Any] = {"read_from": {release: read_from[release] for release in releases}}
    for table in TABLES:
        names = dict.fromkeys(name for release in releases for name in facts[release][table])
        data[table] = {
            name: pack_field(
                {r: facts[r][table][name] for r in releases if name in facts[r][table]}, releases
            )
            for name in names
        }
    keys = sorted({key for release in releases for key in facts[release]["fsdp_keys"]})
    data["fsdp_keys"] = {
        key: history.spans({r for r in releases if key in facts[r]["fsdp_keys"]}, releases)
        for key in keys
    }
    return data


def unpack_field(packed: Facts, release: str) -> Facts:
    names = packed.get("enum_names")
    return {
        "class": packed["class"],
        **{name: history.value_at(packed[name], release) for name in PROPERTIES},
        "choices": {
            value: "" if names is None else names.get(value, value.upper())
            for value, spans in packed.get("choices", {}).items()
            if history.within(spans, release)
        },
    }


def unpack(data: dict[str, Any], release: str) -> Facts:
    facts: Facts = {
        table: {
            name: unpack_field(packed, release)
            for name, packed in data[table].items()
            if history.within(packed["releases"], release)
        }
        for table in TABLES
    }
    facts["fsdp_keys"] = [
        k for k, spans in data["fsdp_keys"].items() if history.within(spans, release)
    ]
    return facts

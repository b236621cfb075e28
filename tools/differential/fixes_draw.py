"""Draws configs that need fixes, written in the ways that make a local edit dangerous."""

from __future__ import annotations

import json
import random
from collections.abc import Callable

# A key, and its value as YAML spells it.
Setting = tuple[str, str]

_SOUND: list[Setting] = [
    ("output_dir", "out"),
    ("per_device_eval_batch_size", "4"),
    ("save_total_limit", "2"),
    ("seed", "1"),
]
# Keys that some release wants otherwise, and their successors. Any value may shadow another.
_VALUES = {
    "evaluation_strategy": ["epoch", "steps", '"no"', "no"],
    "eval_strategy": ["epoch", "steps", '"no"'],
    "per_gpu_train_batch_size": ["2", "16", "null"],
    "per_device_train_batch_size": ["2", "32"],
    "no_cuda": ["true", "false"],
    "use_cpu": ["true", "false"],
    "warmup_ratio": ["0.1", "0.03"],
    "warmup_steps": ["500", "0"],
    "group_by_length": ["true", "false"],
    "adafactor": ["true", "false"],
    "jit_mode_eval": ["false", "false", "true"],
    "save_strategy": ["no", "epoch", "EPOCH"],
    "lr_scheduler_type": ["COSINE", "Constant", "cosine"],
    "learning_rate": ["7e-6", "1e-4", '"0.001"'],
    "max_steps": ["100.0", '"20"', "50"],
    "gradient_checkpointing": ['"true"', "true"],
    "sharded_ddp": ["simple"],
}
_ODDS = {
    "evaluation_strategy": 0.5,
    "warmup_ratio": 0.35,
    "jit_mode_eval": 0.3,
    "sharded_ddp": 0.05,
}
_FSDP_CONFIG = '{"fsdp_activation_checkpointing": true, "limit_all_gathers": true}'
# Where a YAML file keeps what it merges into its top level.
MERGED = "base"


class _Draw:
    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self._hazard = rng.choice([0.0, 0.1, 0.25])
        self._serial = 0

    def hazard(self, weight: float = 1) -> bool:
        return self.rng.random() < self._hazard * weight

    def name(self, stem: str) -> str:
        self._serial += 1
        return f"{stem}{self._serial}"

    def comment(self) -> str:
        return f"# {self.name('note')}: {self.rng.choice(['see, {x}', 'warmup_ratio', 'a --b'])}"

    def settings(self) -> list[Setting]:
        keys = [key for key in _VALUES if self.rng.random() < _ODDS.get(key, 0.13)]
        keys += [key for key in keys if self.hazard(0.6)]
        drawn = _SOUND + [self.setting(key) for key in keys]
        self.rng.shuffle(drawn)
        return drawn

    def setting(self, key: str) -> Setting:
        return key, self.rng.choice(_VALUES[key])

    def some_of(self, settings: list[Setting]) -> list[Setting]:
        """Up to two of the keys that may need a fix, with values of their own."""
        keys = [key for key, _ in settings if key in _VALUES] or ["evaluation_strategy"]
        return [self.setting(key) for key in self.rng.sample(keys, min(2, len(keys)))]


def _json_value(text: str) -> str:
    is_literal = text in ("true", "false", "null") or text[0] in '"{0123456789'
    return text if is_literal else json.dumps(text)


def _json(draw: _Draw) -> str:
    def members(settings: list[Setting]) -> list[str]:
        return [f'"{key}": {_json_value(value)}' for key, value in settings]

    settings = draw.settings()
    parts = members(settings)
    if draw.hazard(2):
        parts.append(f'"teacher": {{{", ".join(members(draw.some_of(settings)))}}}')
    if draw.hazard(2):
        parts.append(f'"notes": {json.dumps(", ".join(members(draw.some_of(settings))) + "}")}')
    if draw.hazard():
        parts.append(f'"tag": "t-${{{_referable(draw, settings)}}}"')
    if draw.hazard():
        parts += ['"fsdp": "full_shard"', f'"fsdp_config": {_FSDP_CONFIG}']
    draw.rng.shuffle(parts)
    start, comma, end = draw.rng.choice(
        [("{", ", ", "}"), ("{\n  ", ",\n  ", "\n}\n"), ("{ ", "\n, ", "\n}"), ("{", ",", "}\n")]
    )
    return start + comma.join(parts) + end


def _referable(draw: _Draw, settings: list[Setting]) -> str:
    # Those who resolve `${key}` read 7e-6 as a number already, unlike PyYAML.
    return draw.rng.choice([key for key, _ in settings if key != "learning_rate"])


def _yaml_entry(draw: _Draw, setting: Setting, later: list[str], in_flow: bool) -> str:
    """One `key: value`. What must follow it, such as an alias, is added to `later`."""
    key, value = setting
    if draw.hazard(0.3):
        value = f"{'!!bool' if value in ('no', 'true', 'false') else '!!str'} {value}"
    if draw.hazard(0.6):
        anchor = draw.name("a")
        value = f"&{anchor} {value}"
        if draw.rng.random() < 0.7:
            later.append(f"{draw.name('lora_x')}: *{anchor}")
    if draw.hazard(0.15):
        anchor = draw.name("k")
        key = f"&{anchor} {key}"
        later.append(f"{draw.name('swept')}: *{anchor}")
    elif draw.hazard(0.4):
        key = draw.rng.choice(['"{}"', "'{}'"]).format(key)
    if not in_flow and draw.hazard(0.3):
        gap = draw.rng.choice(["", " " + draw.comment()])
        return f"{key}:{gap}\n    {value}"
    if not in_flow and value.isalpha() and value.isupper() and draw.hazard(2):
        return f"{key}: >-\n    {value}"
    return f"{key}: {value}"


def _yaml_merge(draw: _Draw, settings: list[Setting], later: list[str]) -> list[str]:
    held = [f"{key}: {value}" for key, value in draw.some_of(settings)] + ["lora_r: 8"]
    if draw.rng.random() < 0.3:  # these are then merged, and not shadowed
        settings[:] = [s for s in settings if not any(h.startswith(f"{s[0]}:") for h in held)]
    if draw.rng.random() < 0.3:
        later.append(draw.rng.choice(["teacher: *base", "teacher: {<<: *base, layers: 2}"]))
    return [f"{MERGED}: &base {{{', '.join(held)}}}", draw.rng.choice(["<<: *base", "<<: [*base]"])]


def _yaml(draw: _Draw) -> str:
    settings, in_flow = draw.settings(), draw.hazard()
    later: list[str] = []
    entries = _yaml_merge(draw, settings, later) if draw.hazard(1.5) else []
    if entries and not in_flow and draw.rng.random() < 0.6:
        entries[0] = entries[0].replace(" {", "\n  ").replace(", ", "\n  ").removesuffix("}")
    for key, value in settings:
        if not in_flow and draw.hazard(0.7):
            # Were the next entry to go, its indented comment or blank line would join the text.
            entries.append(f"{draw.name('prompt')}: {draw.rng.choice(['|', '|+', '>'])}\n  Say it")
            tail = draw.rng.choice([f"\n  {draw.comment()}", "\n"])
            entries.append(f"{key}: {value}{tail}")
        elif draw.hazard(0.3):
            anchor = draw.name("v")
            entries += [f"{draw.name('model_x')}: &{anchor} {value}", f"{key}: *{anchor}"]
        else:
            entries.append(_yaml_entry(draw, (key, value), later, in_flow))
    if draw.hazard(1.5):
        later.append(f'tag: "t-${{{_referable(draw, settings)}}}"')
    if draw.hazard():
        later += ["fsdp: full_shard", f"fsdp_config: &sharding {_FSDP_CONFIG}"]
        later += ["teacher_sharding: *sharding"] * draw.rng.randrange(2)
    entries += later
    if in_flow:
        commas = [", ", ",\n  ", None]
        joints = [draw.rng.choice(commas) or f", {draw.comment()}\n  " for _ in entries[1:]]
        return "{" + "".join(a + b for a, b in zip(entries, [*joints, "}\n"]))
    lines = ["---"] * draw.hazard()
    for entry in entries:
        lines += [draw.comment()] * draw.hazard(0.5)
        takes_comment = "\n" not in entry and draw.hazard()
        lines.append(f"{entry}  {draw.comment()}" if takes_comment else entry)
    return "\ufeff" * draw.hazard(0.3) + "\n".join(lines) + draw.rng.choice(["\n", "\n", ""])


def _flag(draw: _Draw, setting: Setting, head: list[str], tail: list[str]) -> list[str]:
    """The words of one flag. Its variable is set in `head`, and may be used again in `tail`."""
    key, value = setting[0], setting[1].strip('"')
    value = {"true": "True", "false": "False", "null": "4"}.get(value, value)
    if key in ("save_total_limit", "per_device_eval_batch_size") and draw.hazard():
        key = key.replace("_", "-")
    if draw.hazard(0.5):
        variable = draw.name("V")
        head.append(f"{variable}={value}")
        tail += [f'report "${variable}"'] * draw.rng.randrange(2)
        value = draw.rng.choice(["${}", '"${{{}}}"']).format(variable)
    elif value == "True" and draw.rng.random() < 0.4:
        return [f"--{key}"]
    elif draw.hazard():
        value = draw.rng.choice(['"{}"', "'{}'"]).format(value)
    if draw.hazard(0.7):
        return [f"--{key}={value}"]
    return [f'"--{key}"' if draw.hazard(0.2) else f"--{key}", value]


def _command(draw: _Draw, words: list[str]) -> str:
    redirections = [r for r in (">log.txt", "2> err.txt", "</dev/null") if draw.hazard(1.2)]
    for redirection in redirections:
        words.insert(draw.rng.randint(0, len(words)), redirection)
    line = draw.rng.choice(["python train.py", "torchrun --nproc_per_node 2 train.py"])
    breaks = draw.rng.choice([0, 0.9])
    for word in words:
        is_broken = draw.rng.random() < (breaks if word.startswith("--") else breaks / 9)
        line += (" \\\n  " if is_broken else " ") + word
    endings = [f" {draw.comment()}", " && report done", "; report done"]
    return line + (draw.rng.choice(endings) if draw.hazard(2) else "")


def _shell(draw: _Draw) -> str:
    head: list[str] = ["#!/bin/bash", *[draw.comment()] * draw.hazard(2)]
    tail: list[str] = []
    settings = draw.settings()
    flags = [_flag(draw, setting, head, tail) for setting in settings]
    flags.insert(draw.rng.randint(0, len(flags)), ["--dataset", "a.txt", "b.txt"])
    if not draw.hazard(3):
        command = _command(draw, [word for flag in flags for word in flag])
        return "\n".join([*head, command, *tail, ""])
    cut = draw.rng.randint(len(flags) // 2, len(flags))
    shared, own = [" ".join(flag) for flag in flags[:cut]], flags[cut:]
    if draw.rng.random() < 0.3 and not any(quote in "".join(shared) for quote in "\"'"):
        head.append(f'COMMON="{" ".join(shared)}"')
        use = "$COMMON"
    else:
        lines = [f"{flag}  {draw.comment()}" if draw.hazard() else flag for flag in shared]
        one_line = f"COMMON=({' '.join(shared[:2])})\nCOMMON+=({' '.join(shared[2:])})"
        head.append(draw.rng.choice(["COMMON=(\n  " + "\n  ".join(lines) + "\n)", one_line]))
        use = '"${COMMON[@]}"'
    tail += [f"report {use}"] * draw.hazard(1.5)
    commands = []
    for _ in range(draw.rng.choice([1, 2, 2])):
        extra = [draw.rng.choice([*draw.some_of(settings), ("warmup_steps", "500")])]
        parts = [*own, *(_flag(draw, setting, head, tail) for setting in extra if draw.hazard(3))]
        parts.insert(draw.rng.randint(0, len(parts)), [use])
        commands.append(_command(draw, [word for part in parts for word in part]))
    return "\n".join([*head, *commands, *tail, ""])


_WRITERS: dict[str, Callable[[_Draw], str]] = {"json": _json, "yaml": _yaml, "sh": _shell}
SYNTAXES = tuple(_WRITERS)


def draw_config(rng: random.Random, syntax: str) -> bytes:
    text = _WRITERS[syntax](_Draw(rng))
    return (text.replace("\n", "\r\n") if rng.random() < 0.15 else text).encode()

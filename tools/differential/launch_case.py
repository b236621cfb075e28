"""One launch: a command and the files that it names."""

from __future__ import annotations

import json
import shlex
from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]

_SCRIPTS = {
    "train.py": """from transformers import HfArgumentParser, Trainer, TrainingArguments

(arguments,) = HfArgumentParser(TrainingArguments).parse_args_into_dataclasses()
Trainer(model, arguments, train_dataset=rows, eval_dataset=rows).train()
""",
    "grpo.py": """from transformers import HfArgumentParser
from trl import GRPOConfig, GRPOTrainer

(arguments,) = HfArgumentParser(GRPOConfig).parse_args_into_dataclasses()
GRPOTrainer(model, reward, arguments, train_dataset=rows, eval_dataset=rows).train()
""",
}


def _yaml(mapping: Json, indent: str = "") -> str:
    lines = []
    for key, value in mapping.items():
        if isinstance(value, dict) and value:
            lines.append(f"{indent}{key}:\n{_yaml(value, indent + '  ')}")
        else:
            is_plain = isinstance(value, str) and value[0].isalpha() and value.lower() != "no"
            lines.append(f"{indent}{key}: {value if is_plain else json.dumps(value)}\n")
    return "".join(lines)


def _words(flags: Json) -> list[str]:
    """A value of None stands for a bare switch."""
    words = []
    for name, value in flags.items():
        words.append(name if name.startswith("-") else f"--{name}")
        if value is not None:
            words.append(str(value))
    return words


@dataclass
class Case:
    processes: int
    # Whether the launch leaves the count to the machine, which then has `processes` GPUs.
    is_count_open: bool = False
    launcher: str = "torchrun"
    launcher_flags: Json = field(default_factory=dict)
    script: str = "train.py"
    flags: Json = field(default_factory=dict)
    launch_config: Json | None = None
    deepspeed: Json | None = None
    fsdp_config: Json | None = None
    # The key that a planted mistake spoils, which an error for it must name.
    spoiled: str | None = None

    def command(self) -> str:
        words = [*_words(self.launcher_flags), self.script, *_words(self.flags)]
        return f"{self.launcher} {shlex.join(words)}"

    def configs(self) -> dict[str, str]:
        files = {"ds.json": self.deepspeed, "fsdp_config.json": self.fsdp_config}
        texts = {name: json.dumps(body) + "\n" for name, body in files.items() if body is not None}
        if self.launch_config is not None:
            texts["launch.yaml"] = _yaml(self.launch_config)
        return texts

    def project(self) -> dict[str, str]:
        """The folder that trainargs sees."""
        script = {self.script: _SCRIPTS[self.script]}
        return {"run.sh": f"#!/bin/bash\n{self.command()}\n", **script, **self.configs()}

    def request(self) -> Json:
        """What the real stack is asked."""
        gpus = self.processes if self.is_count_open else 8
        return {"command": self.command(), "files": self.configs(), "gpus": gpus}

    def __str__(self) -> str:
        files = (f"{name}: {'; '.join(text.splitlines())}" for name, text in self.configs().items())
        return "\n".join([self.command(), *files])

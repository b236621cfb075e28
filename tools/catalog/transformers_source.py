"""Extracts one release's arguments, choices and FSDP keys from its source."""

import ast
import re
from pathlib import Path
from typing import Any

from . import dataclass_source as python
from .sources import Source

Facts = dict[str, Any]

JSON_TYPES = python.JSON_TYPES | {
    "path": "string",
    "literal": "boolean",
    "generationconfig": "object",
    "parallelismconfig": "object",
}
# Fields that are annotated as plain strings in some releases but parsed into enum members.
WORD_ENUMS = {"debug": "DebugOption", "fsdp": "FSDPOption", "sharded_ddp": "ShardedDDPOption"}
FSDP_KEY_USES = [
    r'(?<!xla_)fsdp_config(?:\.get\(|\.setdefault\(|\[) ?"(\w+)"',
    r'"(\w+)" in self\.(?:args\.)?fsdp_config',
]


def json_type(member: str, enums: python.Enums) -> str:
    if member in enums:
        return "string"
    return JSON_TYPES[member.split("[")[0].lower()]


def is_boolean(declaration: python.Declaration) -> bool:
    return "bool" in python.union_members(declaration.annotation)


def flag_kind(declaration: python.Declaration, default: Any, enums: python.Enums) -> str:
    """How HfArgumentParser reads the field's flag."""
    if "nargs" in declaration.metadata:
        return "switch" if is_boolean(declaration) else "optional-text"
    members = python.union_members(declaration.annotation)
    chosen = members[0]
    if len(members) > 1 and "None" not in members:
        chosen = members[0] if members[1] == "str" else members[1]
    elif len(members) > 1 and members[1] != "None":
        chosen = members[1]
    kind = json_type(chosen, enums)
    if kind == "boolean" and (members == ["bool"] or default is not None):
        return "switch"
    return {"string": "text", "object": "text", "array": "list"}.get(kind, kind)


def assigned(source: str, name: str) -> list[ast.expr]:
    return [
        node.value
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == name
    ]


def dictionary_keys(source: str, name: str) -> list[str]:
    tables = [table for table in assigned(source, name) if isinstance(table, ast.Dict)]
    return [ast.literal_eval(key) for table in tables for key in table.keys if key]


class Extractor:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.arguments = source.read("training_args.py")
        self.enums = python.enums(
            self.arguments, source.read("trainer_utils.py"), source.read("debug_utils.py")
        )

    def choices(self, declaration: python.Declaration) -> dict[str, str]:
        """{value: the name of its enum member}, the name empty where there is no enum."""
        members = python.union_members(declaration.annotation)
        for enum in [*members, WORD_ENUMS.get(declaration.name, "")]:
            if enum in self.enums:
                return {value: name for name, value in self.enums[enum].items()}
        listed: list[str] = []
        if declaration.name == "report_to":
            text = self.source.read("integrations.py")
            text += self.source.read("integrations/integration_utils.py")
            listed = dictionary_keys(text, "INTEGRATION_TO_CALLBACK")
        elif declaration.name.startswith("log_level"):
            levels = dictionary_keys(self.source.read("utils/logging.py"), "log_levels")
            listed = [*levels, "passive"]
        elif isinstance(declaration.metadata.get("choices"), ast.List):
            listed = ast.literal_eval(declaration.metadata["choices"])
        return dict.fromkeys(listed, "")

    def default(self, declaration: python.Declaration) -> Any:
        """A constant, {"required": true}, or {"machine": the value on a current machine}."""
        if isinstance(declaration.default, ast.Name):
            values = [ast.literal_eval(v) for v in assigned(self.arguments, declaration.default.id)]
            return values[0] if len(values) == 1 else {"machine": values[-1]}
        if isinstance(declaration.default, ast.IfExp):  # the other branch is for torch 1
            return ast.literal_eval(declaration.default.body)
        if declaration.default is None and declaration.factory is None:
            return {"required": True}
        value = python.constant_default(declaration, self.enums)
        if declaration.name == "report_to" and value is None:
            return {"machine": ["all"]}
        if value is None and "nargs" in declaration.metadata and is_boolean(declaration):
            return False  # None only tells the constructor that the switch was not given
        if declaration.name == "logging_dir":  # a time stamp in old releases
            return None
        if value == python.UNKNOWN:
            raise ValueError(f"cannot read the default of {declaration.name}")
        return value

    def fields(self, text: str, class_name: str) -> Facts:
        node = python.classes(text).get(class_name)
        found = {}
        previous = ""
        for declaration in python.declarations(node) if node else []:
            default = self.default(declaration)
            members = python.union_members(declaration.annotation)
            types = {json_type(member, self.enums) for member in members}
            if default is None or isinstance(default, bool):  # some annotations are wrong
                types.add("null" if default is None else "boolean")
            found[declaration.name] = {
                "class": class_name,
                "after": previous,
                "types": " ".join(sorted(types)),
                "flag": flag_kind(declaration, default, self.enums),
                "default": default,
                "choices": self.choices(declaration),
            }
            previous = declaration.name
        return found

    def fsdp_keys(self) -> list[str]:
        trainer = self.source.read("trainer.py")
        text = re.sub(r"\s+", " ", self.arguments + trainer)
        keys = {key for pattern in FSDP_KEY_USES for key in re.findall(pattern, text)}
        for loop in re.findall(r"for param in (\[[^\]]*\]): setattr\( ?fsdp_plugin", text):
            keys.update(ast.literal_eval(loop))
        return sorted(keys)


def extract(source: Source) -> Facts:
    extractor = Extractor(source)
    seq2seq = source.read("training_args_seq2seq.py")
    return {
        "fields": extractor.fields(extractor.arguments, "TrainingArguments")
        | extractor.fields(seq2seq, "Seq2SeqTrainingArguments"),
        "accelerator_config": extractor.fields(
            source.read("trainer_pt_utils.py"), "AcceleratorConfig"
        ),
        "fsdp_keys": extractor.fsdp_keys(),
    }


def layer_classes(package: Path) -> set[str]:
    """The classes that the package's models name as their repeated blocks."""
    names: set[str] = set()
    for model in package.glob("models/*/modeling_*.py"):
        text = model.read_text(encoding="utf-8")
        for listed in re.findall(r"_no_split_modules = [\[{]([^\]}]*)", text):
            names.update(re.findall(r'"([A-Z]\w+)"', listed))
    return names

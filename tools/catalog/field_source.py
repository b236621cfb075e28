"""What a subclass says about each of its fields: by declaring it, and by assigning to it."""

import ast
import re
from collections.abc import Iterator, Sequence
from typing import Any

from . import dataclass_source as python

JSON_TYPES = python.JSON_TYPES | {"tuple": "array"}


def literal_choices(annotation: ast.expr) -> list[Any]:
    return [
        item.value
        for node in ast.walk(annotation)
        if isinstance(node, ast.Subscript) and ast.unparse(node.value) == "Literal"
        for item in ast.walk(node.slice)
        if isinstance(item, ast.Constant)
    ]


def json_types(annotation: ast.expr, enums: python.Enums) -> str:
    """Empty if JSON has no name for one of the alternatives."""
    names = {type(choice).__name__.removesuffix("Type") for choice in literal_choices(annotation)}
    for member in python.union_members(annotation):
        if not member.startswith("Literal["):
            names.add("str" if member in enums else member.split("[")[0])
    types = {JSON_TYPES.get(name.lower(), "") for name in names}
    return "" if "" in types else " ".join(sorted(types))


def declared(declaration: python.Declaration, enums: python.Enums) -> dict[str, Any]:
    facts: dict[str, Any] = {}
    if (default := python.constant_default(declaration, enums)) != python.UNKNOWN:
        facts["default"] = list(default) if isinstance(default, tuple) else default
    if types := json_types(declaration.annotation, enums):
        facts["types"] = types
    choices = literal_choices(declaration.annotation)
    if isinstance(listed := declaration.metadata.get("choices"), ast.List | ast.Tuple):
        choices = [getattr(item, "value", None) for item in listed.elts]
    if choices and all(isinstance(choice, str) for choice in choices):
        facts["choices"] = choices
    return facts


def parameters(node: ast.ClassDef) -> dict[str, dict[str, Any]]:
    """The arguments of a constructor that is written out."""
    return {
        argument.arg: {}
        for method in node.body
        if isinstance(method, ast.FunctionDef) and method.name == "__init__"
        for argument in [*method.args.args[1:], *method.args.kwonlyargs]
    }


def assignments(node: ast.AST, conditions: str = "") -> Iterator[tuple[str, bool]]:
    """Each `self.NAME = ...`, and whether it may turn a given value into an unknown one."""
    if isinstance(node, ast.If):
        conditions += f" {ast.unparse(node.test)} "
    if isinstance(node, ast.Assign):
        for target in node.targets:
            if name := re.fullmatch(r"self\.([a-z]\w*)", ast.unparse(target)):
                unset = (
                    rf"self\.{name[1]} is None|not self\.{name[1]}\b|'{name[1]}', None\) is None"
                )
                fills = re.search(unset, f"{conditions} {ast.unparse(node.value)}")
                yield name[1], not fills and not isinstance(node.value, ast.Constant)
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt):
            yield from assignments(child, conditions)


def fields(lineage: Sequence[ast.ClassDef], enums: python.Enums) -> dict[str, dict[str, Any]]:
    """The fields that these classes declare, and as `inherited` the other names that they set."""
    found: dict[str, dict[str, Any]] = {}
    for node in lineage:
        found |= parameters(node) | {d.name: declared(d, enums) for d in python.declarations(node)}
    for node in lineage:
        for name, rewrites in assignments(node):
            facts = found.setdefault(name, {"inherited": True})
            facts["computed"] = "rewritten" if rewrites else facts.get("computed", "filled")
    return found

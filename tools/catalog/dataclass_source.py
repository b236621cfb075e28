"""Reads dataclass fields and enums out of Python source."""

import ast
from dataclasses import dataclass
from typing import Any

# A default that is not a constant.
UNKNOWN = {"unknown": True}

JSON_TYPES = {
    "none": "null",
    "bool": "boolean",
    "int": "integer",
    "float": "number",
    "str": "string",
    "list": "array",
    "dict": "object",
}

Enums = dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Declaration:
    name: str
    annotation: ast.expr
    default: ast.expr | None  # None if the field is required
    factory: ast.expr | None
    metadata: dict[str, ast.expr]


def classes(source: str) -> dict[str, ast.ClassDef]:
    return {node.name: node for node in ast.parse(source).body if isinstance(node, ast.ClassDef)}


def enums(*sources: str) -> Enums:
    """Each enum's members, as {name: value}."""
    found: Enums = {}
    for source in sources:
        for name, node in classes(source).items():
            if any("Enum" in ast.unparse(base) for base in node.bases):
                found[name] = {
                    ast.unparse(line.targets[0]): line.value.value
                    for line in node.body
                    if isinstance(line, ast.Assign) and isinstance(line.value, ast.Constant)
                }
    return found


def declarations(node: ast.ClassDef) -> list[Declaration]:
    """The constructor's arguments, in order."""
    found = []
    for line in node.body:
        if not isinstance(line, ast.AnnAssign) or "ClassVar" in ast.unparse(line.annotation):
            continue
        options = {"default": line.value} if line.value else {}
        if isinstance(line.value, ast.Call) and ast.unparse(line.value.func).endswith("field"):
            options = {str(keyword.arg): keyword.value for keyword in line.value.keywords}
        if "init" in options and not ast.literal_eval(options["init"]):
            continue
        table = options.get("metadata")
        metadata = {}
        if isinstance(table, ast.Dict):
            metadata = {
                ast.literal_eval(key): value
                for key, value in zip(table.keys, table.values, strict=True)
                if key
            }
        name = ast.unparse(line.target)
        default, factory = options.get("default"), options.get("default_factory")
        found.append(Declaration(name, line.annotation, default, factory, metadata))
    return found


def constant_default(declaration: Declaration, known_enums: Enums) -> Any:
    """The default as plain data, or UNKNOWN."""
    expression = declaration.default
    if isinstance(declaration.factory, ast.Lambda):
        expression = declaration.factory.body
    elif declaration.factory:
        return {"dict": {}, "list": []}.get(ast.unparse(declaration.factory), UNKNOWN)
    if expression is None:
        return UNKNOWN
    if isinstance(expression, ast.Attribute):
        return known_enums.get(ast.unparse(expression.value), {}).get(expression.attr, UNKNOWN)
    try:
        return ast.literal_eval(expression)
    except ValueError:
        return UNKNOWN


def union_members(annotation: ast.expr) -> list[str]:
    """The alternatives of a type, in the order that `typing` gives them."""
    if isinstance(annotation, ast.BinOp):
        return union_members(annotation.left) + union_members(annotation.right)
    if isinstance(annotation, ast.Subscript):
        outer = ast.unparse(annotation.value)
        if outer == "Optional":
            return [*union_members(annotation.slice), "None"]
        if outer == "Union" and isinstance(annotation.slice, ast.Tuple):
            return [name for item in annotation.slice.elts for name in union_members(item)]
    return [ast.unparse(annotation).strip("'")]

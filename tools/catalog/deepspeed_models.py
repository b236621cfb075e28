"""Reads the pydantic models of DeepSpeed, which refuse what they do not know."""

import ast
from contextlib import suppress
from typing import Any

from .package_names import Definition, NotConstant, PackageNames

# {"zero_optimization.stage": {"types": ["integer"], ...}}
Keys = dict[str, dict[str, Any]]

TYPES = {
    "bool": "boolean", "int": "integer", "float": "number", "str": "string", "Path": "string",
    "None": "null",
}  # fmt: skip


def has_base(node: ast.AST, base: str) -> bool:
    return isinstance(node, ast.ClassDef) and base in map(ast.unparse, node.bases)


def is_model(node: ast.AST) -> bool:
    return has_base(node, "DeepSpeedConfigModel")


def alternatives(annotation: ast.expr) -> list[ast.expr]:
    if isinstance(annotation, ast.BinOp):
        return alternatives(annotation.left) + alternatives(annotation.right)
    if isinstance(annotation, ast.Subscript):
        outer, inner = ast.unparse(annotation.value), annotation.slice
        if outer == "Optional":
            return [*alternatives(inner), ast.Constant(None)]
        if outer == "Union" and isinstance(inner, ast.Tuple):
            return [option for member in inner.elts for option in alternatives(member)]
    return [annotation]


def options_of(value: ast.expr | None) -> dict[str, ast.expr]:
    """The default of a field, with what else its `Field(...)` says."""
    if not isinstance(value, ast.Call) or ast.unparse(value.func) != "Field":
        return {"default": value} if value else {}
    options = {keyword.arg: keyword.value for keyword in value.keywords if keyword.arg}
    if isinstance(extra := options.get("json_schema_extra"), ast.Dict):
        options |= {
            ast.literal_eval(k): v for k, v in zip(extra.keys, extra.values, strict=True) if k
        }
    return options | ({"default": value.args[0]} if value.args else {})


class Models:
    def __init__(self, names: PackageNames, keys: Keys) -> None:
        self.names = names
        self.keys = keys
        # pydantic 1 rounds a fraction, makes text of a number, and takes a default of None.
        self.coerces = "ConfigDict" not in names.source.read("deepspeed/runtime/config_utils.py")

    def fields(self, model: Definition) -> dict[str, ast.AnnAssign]:
        assert isinstance(model.node, ast.ClassDef)
        declared = (node for node in model.node.body if isinstance(node, ast.AnnAssign))
        return {ast.unparse(node.target): node for node in declared}

    def add_model(self, model: Definition, path: str) -> None:
        self.keys.setdefault(path, {})["closed"] = True
        fields = self.fields(model)
        spellings = {
            name: ast.literal_eval(options_of(field.value).get("alias", ast.Constant(name)))
            for name, field in fields.items()
        }
        for name, field in fields.items():
            for spelling in dict.fromkeys((spellings[name], name)):
                self.add_field(model.module, field, f"{path}.{spelling}")
                fact = self.keys[f"{path}.{spelling}"]
                if "successor" in fact:
                    fact["successor"] = spellings.get(fact["successor"], fact["successor"])

    def add_field(self, module: str, field: ast.AnnAssign, path: str) -> None:
        fact = self.keys.setdefault(path, {})
        options = options_of(field.value)
        told: dict[str, Any] = {}
        for name, value in options.items():
            with suppress(NotConstant):
                if isinstance(value, ast.Call) and ast.unparse(value.func) == "pp_int":
                    told[name] = int(self.names.constant(module, value.args[0]))
                else:
                    told[name] = self.names.constant(module, value)
        types = {self.add_type(module, part, path) for part in alternatives(field.annotation)}
        if self.coerces and "default" in told and told["default"] is None:
            types.add("null")
        if self.coerces and types & {"integer", "string"}:
            fact["coerced"] = True
        if "" not in types:
            fact |= {"types": sorted(types), "checked": True}
        fact |= {name: told[name] for name in ("default", "ge", "gt", "le") if name in told}
        if told.get("deprecated"):
            fact["deprecated"] = True
            if told.get("new_param"):
                fact["successor"] = told["new_param"]
                if told.get("set_new_param", True):
                    fact["passed_on"] = "converted" if "new_param_fn" in options else "unchanged"

    def add_type(self, module: str, annotation: ast.expr, path: str) -> str:
        """JSON's name for the type; empty if it has none."""
        name = ast.unparse(annotation)
        found = self.names.find(module, name) if name not in TYPES else None
        if found and is_model(found.node):
            self.add_model(found, path)
            return "object"
        if found and isinstance(found.node, ast.ClassDef) and has_base(found.node, "Enum"):
            members = [node.value for node in found.node.body if isinstance(node, ast.Assign)]
            if all(isinstance(member, ast.Constant) for member in members):
                choices = list(dict.fromkeys(map(ast.literal_eval, members)))
                self.keys[path]["choices"] = choices
                return TYPES[type(choices[0]).__name__]
        return TYPES.get(name, "")

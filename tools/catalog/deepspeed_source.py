"""Finds the keys that one version of DeepSpeed reads, by following its config through its code."""

import ast
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from .deepspeed_models import TYPES, Keys, Models, is_model
from .package_names import Definition, NotConstant, PackageNames
from .sources import Source

CONFIG = "deepspeed.runtime.config"
SCHEDULES = "deepspeed.runtime.lr_schedules"


@dataclass(frozen=True)
class Block:
    """A part of the user's config."""

    path: str


@dataclass
class Frame:
    module: str
    owner: ast.ClassDef | None
    variables: dict[str, Any]


class Tracer:
    """Takes every branch of every function that is handed a part of the config."""

    def __init__(self, names: PackageNames) -> None:
        self.names = names
        self.keys: Keys = {}
        self.models = Models(names, self.keys)
        self.running: list[ast.AST] = []

    def read(self, block: Any, key: Any, *default: Any) -> Block | None:
        if not isinstance(block, Block) or not isinstance(key, str):
            return None
        path = f"{block.path}.{key}".lstrip(".")
        fact = self.keys.setdefault(path, {})
        if default and isinstance(default[0], bool | int | float | str) and "types" not in fact:
            kind = TYPES[type(default[0]).__name__]
            fact |= {"types": ["number" if kind == "integer" else kind], "default": default[0]}
        return Block(path)

    def run(self, function: ast.FunctionDef, frame: Frame) -> Any:
        if function in self.running:
            return None
        self.running.append(function)
        frame.variables["self._param_dict"] = Block("")
        self.value(ast.Module(function.body, []), frame)
        self.running.pop()
        return frame.variables.get("return")

    def call(self, node: ast.Call, frame: Frame) -> Any:
        given = [self.value(argument, frame) for argument in node.args]
        named = {keyword.arg: self.value(keyword.value, frame) for keyword in node.keywords}
        name, owner = ast.unparse(node.func), None
        found = self.names.find(frame.module, name) if name.isidentifier() else None
        if isinstance(frame.variables.get(name), Definition):
            found = frame.variables[name]
        if name in ("copy.copy", "copy.deepcopy"):
            return given[0]
        if isinstance(node.func, ast.Attribute):
            subject = self.value(node.func.value, frame)
            if node.func.attr == "keys":
                return subject
            if node.func.attr == "get" and given:
                return self.read(subject, *given)
            if name.startswith("self.") and frame.owner:
                owner, name = frame.owner, node.func.attr
                found = Definition(frame.module, owner)
        if found and is_model(found.node):
            self.build(found, named.get(None))
            return None
        if not found or not any(isinstance(v, Block) for v in [*given, *named.values()]):
            return None
        function: ast.AST | None = found.node
        if isinstance(found.node, ast.ClassDef):
            function = method(found.node, name if owner else "__init__")
            owner, given = found.node, [None, *given]
        if not isinstance(function, ast.FunctionDef):
            return None
        inner = Frame(found.module, owner, {})
        parameters = [parameter.arg for parameter in function.args.args]
        defaults = [self.value(default, inner) for default in function.args.defaults]
        inner.variables |= zip(reversed(parameters), reversed(defaults), strict=False)
        inner.variables |= zip(parameters, given, strict=False)
        inner.variables |= {keyword: value for keyword, value in named.items() if keyword}
        return self.run(function, inner)

    def build(self, model: Definition, keywords: Any) -> None:
        if isinstance(keywords, Block):
            self.models.add_model(model, keywords.path)
        elif isinstance(keywords, dict):  # blocks that were gathered from several places
            for name, field in self.models.fields(model).items():
                if isinstance(block := keywords.get(name), Block):
                    self.models.add_type(model.module, field.annotation, block.path)

    def table(self, module: str, name: str) -> dict[Any, Any]:
        """A module's dict of keys with their defaults; empty for any other name."""
        found = self.names.find(module, name)
        if not found or not isinstance(found.node, ast.Dict):
            return {}
        constant = partial(self.names.constant, found.module)
        try:
            pairs = zip(found.node.keys, found.node.values, strict=True)
            return {constant(key): constant(default) for key, default in pairs if key}
        except NotConstant:
            return {}

    def value(self, node: ast.AST, frame: Frame) -> Any:
        match node:
            case ast.Call():
                return self.call(node, frame)
            case ast.Name() | ast.Attribute() if ast.unparse(node) in frame.variables:
                return frame.variables[ast.unparse(node)]
            case ast.Name(id=name) if table := self.table(frame.module, name):
                return table
            case ast.Name() | ast.Constant() | ast.UnaryOp(op=ast.USub()):
                with suppress(NotConstant):
                    return self.names.constant(frame.module, node)
            case ast.Subscript(ctx=ast.Load()):
                return self.read(self.value(node.value, frame), self.value(node.slice, frame))
            case ast.Compare(ops=[ast.In() | ast.NotIn()]):
                self.read(self.value(node.comparators[0], frame), self.value(node.left, frame))
            case ast.Assign() | ast.Return() if node.value:
                result = self.value(node.value, frame)
                target = ast.unparse(node.targets[0]) if isinstance(node, ast.Assign) else "return"
                if result is not None and not isinstance(frame.variables.get(target), Block):
                    frame.variables[target] = result
            case ast.ImportFrom():
                origin = self.names.origin(frame.module, node)
                for alias in node.names:
                    frame.variables[alias.asname or alias.name] = self.names.find(
                        origin, alias.name
                    )
            case ast.For(target=ast.Name(id=name), iter=ast.List() | ast.Tuple() as items):
                for item in items.elts:
                    frame.variables[name] = self.value(item, frame)
                    self.value(ast.Module(node.body, []), frame)
            case ast.For(
                target=ast.Tuple(elts=[ast.Name(id=key), ast.Name(id=default)]),
                iter=ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr="items")),
            ) if isinstance(frame.variables.get(name), dict):
                for pair in frame.variables[name].items():
                    frame.variables |= zip((key, default), pair, strict=True)
                    self.value(ast.Module(node.body, []), frame)
            case ast.DictComp(generators=[ast.comprehension(iter=ast.Tuple() as items) as loop]):
                gathered = {}
                for item in items.elts:
                    frame.variables[ast.unparse(loop.target)] = self.value(item, frame)
                    gathered[self.value(node.key, frame)] = self.value(node.value, frame)
                return gathered
            case _:
                parts = [self.value(child, frame) for child in ast.iter_child_nodes(node)]
                if isinstance(node, ast.IfExp | ast.BoolOp):
                    return next((part for part in parts if isinstance(part, Block)), None)
        return None


def method(owner: ast.ClassDef, name: str) -> ast.FunctionDef | None:
    return next((n for n in owner.body if isinstance(n, ast.FunctionDef) and n.name == name), None)


def refused_keys(names: PackageNames) -> Keys:
    """Keys of features that are gone, which DeepSpeed looks for only to stop at them."""
    keys: Keys = {}
    for table, parent in (("TOP_LEVEL", ""), ("ZERO", "zero_optimization.")):
        found = names.find(CONFIG, f"_REMOVED_{table}_CONFIG_KEYS")
        if found and isinstance(found.node, ast.Dict):
            listed = (names.constant(CONFIG, key) for key in found.node.keys if key)
            keys |= {parent + key: {"refused": True} for key in listed}
    return keys


def compared_words(function: ast.AST) -> list[str]:
    sides = (n.comparators[0] for n in ast.walk(function) if isinstance(n, ast.Compare))
    return [s.value for s in sides if isinstance(s, ast.Constant) and isinstance(s.value, str)]


def config_keys(names: PackageNames) -> Keys:
    tracer = Tracer(names)
    config, initialize = (
        names.find(CONFIG, "DeepSpeedConfig"),
        names.find("deepspeed", "initialize"),
    )
    assert config and isinstance(config.node, ast.ClassDef)
    assert initialize and isinstance(initialize.node, ast.FunctionDef)
    for function in config.node.body:
        if isinstance(function, ast.FunctionDef):
            roots = dict.fromkeys(("config", "param_dict"), Block(""))
            tracer.run(function, Frame(CONFIG, config.node, roots))
    tracer.run(initialize.node, Frame(initialize.module, None, {"config": Block("")}))
    if optimizers := names.find(CONFIG, "DEEPSPEED_OPTIMIZERS"):
        tracer.keys["optimizer.type"]["choices"] = names.constant(CONFIG, optimizers.node)
    if reader := names.find(CONFIG, "get_communication_data_type"):
        choices = compared_words(reader.node)
        tracer.keys["communication_data_type"] |= {"types": ["string"], "choices": choices}
    return tracer.keys | refused_keys(names)


def scheduler_keys(names: PackageNames) -> Keys:
    """Each scheduler as a block of its parameters: "WarmupLR.warmup_num_steps"."""
    keys: Keys = {}
    for name in names.constant(SCHEDULES, ast.Name("VALID_LR_SCHEDULES")):
        found = names.find(SCHEDULES, name)
        assert found and isinstance(found.node, ast.ClassDef)
        constructor = method(found.node, "__init__")
        assert constructor
        keys[name] = {"closed": True}
        parameters = constructor.args.args[2:]  # after `self` and the optimizer
        required = len(parameters) - len(constructor.args.defaults)
        for place, parameter in enumerate(parameters):
            keys[f"{name}.{parameter.arg}"] = {"required": True} if place < required else {}
    return keys


def extract(source: Source) -> dict[str, Keys]:
    names = PackageNames(source)
    return {"keys": config_keys(names), "schedulers": scheduler_keys(names)}

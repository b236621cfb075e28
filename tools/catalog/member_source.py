"""Reads the members of the classes that projects extend or configure.

A signature is a list of words: "model inputs return_outputs= *args only= **". A call is the number
of its positional arguments, its keywords, and the method that makes it: "2 return_outputs @train".
"""

import ast
import re
from collections.abc import Iterator

from .library_file import Facts
from .module_source import Modules, Names
from .trainers import renames

CLASSES = {
    "transformers": r"(Seq2Seq)?Trainer|BitsAndBytesConfig",
    "trl": r"(?!_|Base)\w+Trainer",
    "peft": r"LoraConfig",
    "accelerate": r"Accelerator",
}
ATTRIBUTE = "."


def signature(function: ast.FunctionDef) -> str:
    given = function.args
    is_static = "staticmethod" in map(ast.unparse, function.decorator_list)
    positional = [*given.posonlyargs, *given.args]
    required = len(positional) - len(given.defaults)
    words = [one.arg + "=" * (place >= required) for place, one in enumerate(positional)]
    if given.vararg or given.kwonlyargs:
        words.append("*args" if given.vararg else "*")
    for one, default in zip(given.kwonlyargs, given.kw_defaults, strict=True):
        words.append(one.arg + "=" * (default is not None))
    if old_names := renames(function):
        words += ["*"] * (not given.vararg and not given.kwonlyargs) + [f"{n}=" for n in old_names]
    return " ".join(words[0 if is_static else 1 :] + ["**"] * bool(given.kwarg))


def is_on_self(node: ast.AST) -> bool:
    return isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "self"


def call_shape(call: ast.Call) -> str:
    """Empty if it unpacks its positional arguments."""
    if any(isinstance(argument, ast.Starred) for argument in call.args):
        return ""
    return " ".join([str(len(call.args)), *sorted(k.arg for k in call.keywords if k.arg)])


class Classes:
    """The classes of one version, with what they inherit from others of the package."""

    def __init__(self, modules: Modules, names: dict[str, Names]) -> None:
        self.modules, self.names = modules, names
        self.trees: dict[str, ast.Module] = {}

    def tree(self, module: str) -> ast.Module:
        if module not in self.trees:
            self.trees[module] = ast.parse(self.modules.package.read(self.modules.paths[module]))
        return self.trees[module]

    def home(self, module: str, name: str) -> tuple[str, str]:
        """Where the name is defined, or the first place outside the package."""
        seen = set()
        while (origin := self.names.get(module, {}).get(name)) and origin not in seen:
            seen.add(origin)
            module, _, name = origin.rpartition(".")
        return module, name

    def lineage(self, module: str, name: str) -> Iterator[tuple[str, ast.ClassDef]]:
        module, name = self.home(module, name)
        for node in self.tree(module).body if module in self.modules.paths else []:
            if isinstance(node, ast.ClassDef) and node.name == name:
                yield module, node
                for base in node.bases:
                    if ast.unparse(base) != name:
                        yield from self.lineage(module, ast.unparse(base))

    def defined(self, pattern: str) -> dict[str, str]:
        """The module of each such class. An experimental one is a variant, or what a shim calls."""
        found: dict[str, str] = {}
        for module in sorted(self.names, key=lambda m: ("experimental" in m, m)):
            for name, origin in self.names[module].items():
                is_own = not origin and "dummy" not in module and re.fullmatch(pattern, name)
                if is_own and any(self.lineage(module, name)):
                    found.setdefault(name, module)
        return found


def _members(lineage: list[ast.ClassDef]) -> dict[str, str]:
    members: dict[str, str] = {}
    fields = []
    for node in lineage:
        for line in node.body:
            if isinstance(line, ast.FunctionDef):
                is_property = re.search(r"property|setter", str(_spelled(line.decorator_list)))
                members.setdefault(line.name, ATTRIBUTE if is_property else signature(line))
            elif isinstance(line, ast.AnnAssign):
                fields.append(ast.unparse(line.target))
                members.setdefault(fields[-1], ATTRIBUTE)
            elif isinstance(line, ast.Assign):
                members.setdefault(ast.unparse(line.targets[0]), ATTRIBUTE)
        for part in ast.walk(node):
            if (
                isinstance(part, ast.Attribute)
                and is_on_self(part)
                and isinstance(part.ctx, ast.Store)
            ):
                members.setdefault(part.attr, ATTRIBUTE)
    if "dataclass" in _spelled(lineage[0].decorator_list):
        members.setdefault("__init__", " ".join(["*args", *(f"{name}=" for name in fields)]))
    return members


def _spelled(nodes: list[ast.expr]) -> list[str]:
    return [ast.unparse(node) for node in nodes]


def _calls(lineage: list[ast.ClassDef], members: dict[str, str]) -> dict[str, list[str]]:
    """How the class calls each of its methods. One that it hands on may get all its parameters."""
    shapes: dict[str, set[str]] = {}
    for caller in (m for node in lineage for m in node.body if isinstance(m, ast.FunctionDef)):
        parts = list(ast.walk(caller))
        called = {id(part.func): part for part in parts if isinstance(part, ast.Call)}
        for part in parts:
            if not isinstance(part, ast.Attribute) or not is_on_self(part):
                continue
            takes = members.get(part.attr, ATTRIBUTE)
            if takes == ATTRIBUTE or isinstance(part.ctx, ast.Store):
                continue
            count = len(takes.partition("*")[0].split())
            if shape := call_shape(called[id(part)]) if id(part) in called else str(count):
                shapes.setdefault(part.attr, set()).add(f"{shape} @{caller.name}")
    return {name: sorted(found) for name, found in shapes.items()}


def extract(package: str, classes: Classes) -> Facts:
    facts: Facts = {"members": {}, "calls": {}}
    for name, module in classes.defined(CLASSES[package]).items():
        lineage = [node for _, node in classes.lineage(module, name)]
        members = _members(lineage)
        facts["members"][name] = ATTRIBUTE
        facts["members"] |= {f"{name}.{member}": takes for member, takes in members.items()}
        if name.endswith("Trainer"):
            facts["calls"] |= {f"{name}.{m}": c for m, c in _calls(lineage, members).items()}
    return facts

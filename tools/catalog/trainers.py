"""Reads the trainers' constructors into schemas/trainers.json.

For each class the file says in which versions it exists (""), where it is imported from ("home"),
the place of `args` among the positional parameters ("args_at"), the class that `args` should have
("config"), a field of that class which the constructor always reads ("needs"), and the versions
that take each keyword ("takes"; "**" for any) or still take it under a new name ("renames").
"""

import ast
import re
from collections.abc import Iterator
from typing import Any

from . import history
from .sources import PypiPackage, minor_releases, published_versions

NAME = "trainers.json"
FILES = {
    "transformers": r"transformers/trainer(_seq2seq)?\.py",
    "trl": r"trl/.*_(trainer|config)\.py",
    "sentence-transformers": r"sentence_transformers/(.*/)?trainer\.py",
}
OLDEST = {"transformers": "3.0", "trl": "0.4", "sentence-transformers": "3.0"}

Facts = dict[str, Any]


def always_read(node: ast.AST) -> Iterator[str]:
    """The attributes of `args` that a statement reads whichever way it branches."""
    parts: list[ast.AST] = []
    if isinstance(node, ast.If | ast.IfExp):
        parts = [node.test]
    elif isinstance(node, ast.BoolOp):
        parts = [node.values[0]]
    elif isinstance(node, ast.Attribute) and ast.unparse(node.value) == "args":
        if isinstance(node.ctx, ast.Load):
            yield node.attr
    elif isinstance(node, ast.expr | ast.keyword | ast.Assign | ast.Expr):
        parts = [] if isinstance(node, ast.Lambda) else list(ast.iter_child_nodes(node))
    for part in parts:
        yield from always_read(part)


def converts_args(init: ast.FunctionDef) -> bool:
    """Whether it makes its own config out of other arguments: `args = SFTConfig(**given)`."""
    return any(
        isinstance(node, ast.Assign)
        and ast.unparse(node.targets[0]) == "args"
        and re.search(r"\(\*\*", ast.unparse(node.value))
        for node in ast.walk(init)
    )


def renames(init: ast.FunctionDef) -> dict[str, str]:
    found = {}
    for call in init.decorator_list:
        if isinstance(call, ast.Call) and ast.unparse(call.func) == "deprecate_kwarg":
            names = dict(zip(("old_name", "version", "new_name"), call.args, strict=False))
            names |= {keyword.arg or "": keyword.value for keyword in call.keywords}
            new = ast.literal_eval(names["new_name"]) if "new_name" in names else ""
            found[ast.literal_eval(names["old_name"])] = new
    return found


class Package:
    def __init__(self, name: str, version: str) -> None:
        self.files = PypiPackage(name, version)
        paths = [path for path in self.files.paths if re.fullmatch(FILES[name], path)]
        # Of two classes with one name, the experimental one is a variant or what a shim calls.
        self.classes: dict[str, list[tuple[str, ast.ClassDef]]] = {}
        for path in sorted(paths, key=lambda path: "experimental" in path):
            for node in ast.parse(self.files.read(path)).body:
                if isinstance(node, ast.ClassDef):
                    self.classes.setdefault(node.name, []).append((path, node))

    def fields(self, config: str) -> set[str]:
        return {
            ast.unparse(line.target)
            for _, node in self.classes.get(config, [])
            for line in node.body
            if isinstance(line, ast.AnnAssign)
        }

    def home(self, name: str) -> str:
        parts = self.classes[name][0][0].removesuffix(".py").split("/")
        for size in range(1, len(parts)):
            if re.search(rf"\b{name}\b", self.files.read("/".join([*parts[:size], "__init__.py"]))):
                return ".".join(parts[:size])
        return ".".join(parts)

    def is_shim(self, name: str) -> bool:
        """Whether it passes everything on to the class of its name that has moved."""
        return "def __init__(self, *args, **kwargs)" in ast.unparse(self.classes[name][0][1])

    def trainer(self, name: str, stock_fields: set[str]) -> Facts:
        moved = len(self.classes[name]) > 1 and self.is_shim(name)
        node = self.classes[name][-1 if moved else 0][1]
        functions = (line for line in node.body if isinstance(line, ast.FunctionDef))
        init = next((function for function in functions if function.name == "__init__"), None)
        base = ast.unparse(node.bases[0]) if node.bases else ""
        if init is None and base in self.classes and base != name:
            return self.trainer(base, stock_fields) | {"home": self.home(name)}
        facts: Facts = {"home": self.home(name), "args_at": -1, "config": "", "needs": ""}
        if init is None:
            return facts | {"takes": ["**"], "renames": {}}
        parameters = [*init.args.args[1:], *init.args.kwonlyargs]
        takes = [parameter.arg for parameter in parameters]
        if "args" in takes:
            annotation = parameters[takes.index("args")].annotation or ast.Constant(None)
            config = next(iter(re.findall(r"\w+Config\b", ast.unparse(annotation))), "")
            own = set() if converts_args(init) else self.fields(config) - stock_fields
            needs = (field for line in init.body for field in always_read(line) if field in own)
            facts |= {"args_at": takes.index("args"), "config": config, "needs": next(needs, "")}
        elif "config" in takes:  # of the time before that class stood on TrainingArguments
            facts["config"] = name.replace("Trainer", "Config")
        return facts | {"takes": takes + ["**"] * bool(init.args.kwarg), "renames": renames(init)}

    def trainers(self, stock_fields: set[str]) -> dict[str, Facts]:
        names = (name for name in self.classes if re.fullmatch(r"(?!_|Base)\w*Trainer", name))
        return {name: self.trainer(name, stock_fields) for name in names}


def pack(by_version: dict[str, Facts], versions: list[str]) -> Facts:
    packed: Facts = {"": history.spans(set(by_version), versions)}
    for fact in ("home", "args_at", "config", "needs", "renames"):
        packed[fact] = history.compress({v: facts[fact] for v, facts in by_version.items()})
    keywords = dict.fromkeys(word for facts in by_version.values() for word in facts["takes"])
    packed["takes"] = {
        word: history.spans({v for v in by_version if word in by_version[v]["takes"]}, versions)
        for word in keywords
    }
    return packed


def versions_to_read(package: str) -> dict[str, str]:
    """The catalog knows Transformers by minor release, and the others by patch."""
    if package == "transformers":
        return minor_releases(package, OLDEST[package])
    oldest = history.version_key(OLDEST[package])
    return {v: v for v in published_versions(package) if history.version_key(v) >= oldest}


def update() -> None:
    stock_fields = set(history.load("releases.json")["fields"])
    data: Facts = {}
    for package in FILES:
        found = {
            name: Package(package, version).trainers(stock_fields)
            for name, version in versions_to_read(package).items()
        }
        data[package] = {"versions": list(found)} | {
            name: pack({v: found[v][name] for v in found if name in found[v]}, list(found))
            for name in sorted({name for trainers in found.values() for name in trainers})
        }
    history.save(NAME, data, depth=3)

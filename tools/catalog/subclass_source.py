"""Extracts a library's subclasses of TrainingArguments from one version of its package."""

import ast
import os
import re
from dataclasses import dataclass
from typing import Any

from . import dataclass_source as python
from . import field_source
from .library_file import Facts
from .sources import PypiPackage

STOCK = {"TrainingArguments", "Seq2SeqTrainingArguments"}


@dataclass(frozen=True)
class Class:
    module: str
    node: ast.ClassDef


def aliases(module: str, tree: ast.Module) -> dict[str, tuple[str, str]]:
    """What each imported or assigned name stands for, as (module, name). The last one wins."""
    found: dict[str, tuple[str, str]] = {}
    lines: list[ast.AST] = list(tree.body)
    while lines:
        line = lines.pop(0)
        if isinstance(line, ast.If | ast.Try):
            lines[:0] = [*line.body, *line.orelse]
        elif isinstance(line, ast.ImportFrom):
            above = module.split(".")[: -line.level] if line.level else []
            origin = ".".join([*above, line.module or ""])
            found |= {name.asname or name.name: (origin, name.name) for name in line.names}
        elif isinstance(line, ast.Assign) and isinstance(line.value, ast.Name):
            found[ast.unparse(line.targets[0])] = found.get(line.value.id, (module, line.value.id))
    return found


class Library:
    """The classes in those files of a package that match `pattern`."""

    def __init__(self, package: PypiPackage, pattern: str) -> None:
        self.package = package
        texts = {path: package.read(path) for path in package.paths if re.fullmatch(pattern, path)}
        trees = {p.removesuffix(".py").replace("/", "."): ast.parse(t) for p, t in texts.items()}
        self.enums = python.enums(*(text for text in texts.values() if "Enum" in text))
        self.aliases = {module: aliases(module, tree) for module, tree in trees.items()}
        self.classes = [
            Class(module, node)
            for module, tree in trees.items()
            for node in tree.body
            if isinstance(node, ast.ClassDef)
        ]

    def bases(self, child: Class) -> list[Class | str]:
        """Those of other libraries are given by name: "TrainingArguments", "trl.DPOConfig"."""
        found: list[Class | str] = []
        for base in map(ast.unparse, child.node.bases):
            origin, name = self.aliases[child.module].get(base, (child.module, base))
            if "." in name:
                origin, name = name.rsplit(".", 1)
            library = origin.split(".")[0]
            if library == child.module.split(".")[0]:
                named = [c for c in self.classes if c.node.name == name and c is not child]
                nearness = [len(os.path.commonprefix([c.module, origin])) for c in named]
                found += [named[nearness.index(max(nearness))]] if named else []
            elif library == "transformers" and name in STOCK:
                found.append(name)
            elif library == "trl" and name.endswith("Config"):
                found.append(f"trl.{name}")
        return found

    def lineage(self, child: Class) -> list[Class | str]:
        """The class and its ancestors, in the order in which a dataclass collects fields."""
        line: list[Class | str] = []
        for base in reversed(self.bases(child)):
            line += self.lineage(base) if isinstance(base, Class) else [base]
        return [*line, child]

    def home(self, name: str) -> str:
        """The shortest module from which the class can be imported."""
        modules = [c.module.split(".") for c in self.classes if c.node.name == name]
        for parts in sorted((m[:n] for m in modules for n in range(1, len(m))), key=len):
            if re.search(rf"\b{name}\b", self.package.read("/".join([*parts, "__init__.py"]))):
                return ".".join(parts)
        return ".".join(modules[0])

    def facts(self) -> Facts:
        """`classes`, `recipe_keys`, and a table of fields for each class."""
        facts: Facts = {"classes": {}, "recipe_keys": {}}
        subclasses = [c for c in self.classes if any(isinstance(a, str) for a in self.lineage(c))]
        # Of two classes with one name, the experimental one is a variant or a shim.
        for found in sorted(subclasses, key=lambda c: "experimental" not in c.module):
            name, lineage = found.node.name, self.lineage(found)
            if re.match(r"_?Base", name):
                continue
            base = next(ancestor for ancestor in lineage if isinstance(ancestor, str))
            facts["classes"][name] = {"base": base, "home": self.home(name)}
            nodes = [ancestor.node for ancestor in lineage if isinstance(ancestor, Class)]
            facts[name] = field_source.fields(nodes, self.enums)
        for other in self.classes:
            if other not in subclasses and re.search(
                r"(Arguments?|Mixin|^ModelConfig)$", other.node.name
            ):
                facts["recipe_keys"] |= {d.name: True for d in python.declarations(other.node)}
        return facts


def generated_class(text: str) -> Facts:
    """The class that Unsloth writes at run time over each config of TRL, as `Unsloth*`.

    Its template declares a few fields, and dicts named `replacements` change the defaults of those
    that the config has. A default that depends on the config or on a version is left unknown.
    """
    fields: dict[str, dict[str, Any]] = {}
    for function in ast.parse(text).body:
        for node in ast.walk(function):
            if not isinstance(node, ast.Assign):
                continue
            target = ast.unparse(node.targets[0])
            if target == "replacements" and isinstance(node.value, ast.Dict):
                always = node in getattr(function, "body", [])
                for key, value in zip(node.value.keys, node.value.values, strict=True):
                    name = ast.literal_eval(key) if key else ""
                    known = always and name not in fields and isinstance(value, ast.Constant)
                    fields[name] = {"inherited": True} | (
                        {"default": ast.literal_eval(value)} if known else {}
                    )
            elif member := re.fullmatch(r"replacements\['(\w+)'\]", target):
                fields[member[1]] = {"inherited": True}
    for name, default in re.findall(r"(\w+) ?: Optional\[\w+\] = field\(\s*default = (.+),", text):
        fields[name] = {"default": ast.literal_eval(default)}
    name = re.findall(r"^class (\w+)\{RLConfig_name\}", text, re.MULTILINE)[0] + "*"
    return {"classes": {name: {"base": "trl.*", "home": ""}}, name: fields}


def extract(package: PypiPackage, settings: dict[str, Any]) -> Facts:
    facts = Library(package, settings["classes_in"]).facts()
    if "template_in" in settings:
        for table, rows in generated_class(package.read(settings["template_in"])).items():
            facts[table] = facts.get(table, {}) | rows
    return facts

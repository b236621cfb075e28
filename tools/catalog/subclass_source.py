"""Extracts the argument subclasses of TRL and sentence-transformers from every release tag."""

import ast
import re
from pathlib import Path
from typing import Any

from . import dataclass_source as python
from . import history
from .sources import GitTag, git

# For each library, the files that define its subclasses and the enums of their defaults.
LIBRARIES = {
    "trl": r"trl/.*(_configs?|/utils)\.py",
    "sentence_transformers": r"sentence_transformers/.*(training_args|sampler)\.py",
}
STOCK_BASES = {"TrainingArguments", "TransformersTrainingArguments"}

Fields = dict[str, Any]


class Library:
    """The classes of one release, by module and name."""

    def __init__(self, sources: dict[str, str]) -> None:
        self.enums = python.enums(*sources.values())
        self.classes = {
            (path.removesuffix(".py").replace("/", "."), name): node
            for path, text in sources.items()
            for name, node in python.classes(text).items()
        }

    def parent(self, node: ast.ClassDef) -> ast.ClassDef | None:
        base = ast.unparse(node.bases[0])
        # A class that moved leaves a shim behind, which imports it as `_Name`.
        for name in (base, base.removeprefix("_")):
            others = [
                n for (_, other), n in self.classes.items() if other == name and n is not node
            ]
            if others:
                return max(others, key=lambda other: len(python.declarations(other)))
        return None

    def fields(self, node: ast.ClassDef) -> Fields | None:
        """What the class adds to or changes in TrainingArguments; None if it is no subclass."""
        inherited: Fields | None = None
        if any(ast.unparse(base) in STOCK_BASES for base in node.bases):
            inherited = {}
            for base in node.bases:  # mixins
                for (_, name), mixin in self.classes.items():
                    if name == ast.unparse(base) and mixin is not node:
                        inherited |= self.own(mixin)
        elif node.bases and (parent := self.parent(node)):
            inherited = self.fields(parent)
        return None if inherited is None else inherited | self.own(node)

    def own(self, node: ast.ClassDef) -> Fields:
        return {d.name: python.constant_default(d, self.enums) for d in python.declarations(node)}

    def subclasses(self) -> dict[str, Fields]:
        found: dict[str, Fields] = {}
        for (_, name), node in self.classes.items():
            fields = self.fields(node)
            if fields is not None and not re.match(r"_?Base", name):
                found[name] = max(found.get(name, {}), fields, key=len)
        return found


def extract(library: str, clone: Path) -> dict[str, Any]:
    by_version: dict[str, dict[str, Fields]] = {}
    for tag in git(clone, "tag").split():
        if re.fullmatch(r"v\d+\.\d+\.\d+", tag):
            source = GitTag(clone, tag)
            paths = [path for path in source.paths if re.fullmatch(LIBRARIES[library], path)]
            if found := Library({path: source.read(path) for path in paths}).subclasses():
                by_version[tag[1:]] = found

    versions = sorted(by_version, key=history.version_key)
    classes: dict[str, Any] = {}
    for name in sorted({name for found in by_version.values() for name in found}):
        have = {v: by_version[v][name] for v in versions if name in by_version[v]}
        classes[name] = {"": history.spans(set(have), versions)}
        for field in dict.fromkeys(field for fields in have.values() for field in fields):
            defaults = {v: fields[field] for v, fields in have.items() if field in fields}
            classes[name][field] = [
                history.spans(set(defaults), versions),
                history.compress(defaults),
            ]
    return {"versions": versions, **classes}

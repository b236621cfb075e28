"""Finds what breaks in a project's training files, with `ast` and the libraries that are installed.

It shares nothing with the program or its tables, and runs none of the project's code. It reads a
folder on each line, and answers with a JSON list of [file, name].
"""

from __future__ import annotations

import ast
import dataclasses
import functools
import importlib
import inspect
import json
import re
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

LIBRARIES = ("transformers", "trl", "peft", "accelerate")
MISSING = object()
# With these, a model's constructor raises TypeError.
LOADING_KEYWORDS = ("load_in_4bit", "load_in_8bit", "use_auth_token", "use_flash_attention_2")
# How the Trainer calls them: the count of positional arguments, and the keywords.
CALLS = {
    "compute_loss": (2, ["num_items_in_batch"]),
    "training_step": (3, []),
    "log": (2, []),
    "_get_train_sampler": (1, []),
}
OLD_FIELDS = json.loads((Path(__file__).parents[2] / "schemas/releases.json").read_text())["fields"]


@functools.cache
def real(path: str) -> Any:
    """None if it cannot be told, as for a module that needs a package which is not installed."""
    try:
        return importlib.import_module(path)
    except ModuleNotFoundError as error:
        if not path.startswith(str(error.name)):
            return None
    except Exception:
        return None
    above, _, name = path.rpartition(".")
    owner = real(above)
    if owner is None or owner is MISSING or not inspect.ismodule(owner):
        return owner if owner is MISSING else None
    try:
        return getattr(owner, name, MISSING)
    except Exception:
        return None


def unguarded(node: ast.AST) -> Iterator[ast.AST]:
    """All nodes but those that a `try`, or a test of a version or of what is there, protects."""
    yield node
    probe = r"version|hasattr|TYPE_CHECKING|_available|_enabled|signature"
    if isinstance(node, ast.If | ast.IfExp) and re.search(probe, ast.unparse(node.test), re.I):
        return
    if isinstance(node, ast.Try) and node.handlers:
        return
    for child in ast.iter_child_nodes(node):
        yield from unguarded(child)


class File:
    def __init__(self, path: Path, tree: ast.Module) -> None:
        self.path, self.tree = path, tree
        self.bound: dict[str, str] = {}
        for node in ast.walk(tree):
            for name, dotted in self.imports(node):
                self.bound[name] = dotted if isinstance(node, ast.ImportFrom) else name
        self.classes = {n.name: n for n in ast.walk(tree) if isinstance(n, ast.ClassDef)}

    @staticmethod
    def imports(node: ast.AST) -> Iterator[tuple[str, str]]:
        if isinstance(node, ast.ImportFrom):
            for alias in node.names:
                yield alias.asname or alias.name, f"{node.module or ''}.{alias.name}".strip(".")
        elif isinstance(node, ast.Import):
            yield from ((alias.name.partition(".")[0], alias.name) for alias in node.names)

    def path_of(self, node: ast.AST) -> str:
        first, dot, rest = ast.unparse(node).partition(".")
        path = "" if first in self.classes else self.bound.get(first, "") + dot + rest
        is_ours = re.fullmatch(r"[\w.]+", path) and path.partition(".")[0] in LIBRARIES
        return path if is_ours else ""

    def trains(self) -> bool:
        used = (
            part
            for node in ast.walk(self.tree)
            for part in ([node.func] if isinstance(node, ast.Call) else getattr(node, "bases", []))
        )
        ours = r"\.(\w*Trainer|\w*TrainingArguments)$|^trl\..*[A-Z]{3}Config$"
        return any(re.search(ours, self.path_of(part)) for part in used)

    def library_class(self, node: ast.AST) -> Any:
        found = real(path) if (path := self.path_of(node)) else None
        return found if inspect.isclass(found) else None

    def in_call(self, call: ast.Call) -> Iterator[str]:
        given = [keyword.arg for keyword in call.keywords if keyword.arg]
        if isinstance(call.func, ast.Attribute) and call.func.attr == "from_pretrained":
            if re.search(r"^transformers\..*(Model|For)", self.path_of(call.func.value)):
                yield from (name for name in given if name in LOADING_KEYWORDS)
        elif called := self.library_class(call.func):
            # An output's constructor is wrapped to take old names, which its signature hides.
            is_output = issubclass(called, real("transformers.utils.ModelOutput"))
            takes = inspect.signature(called.__init__, follow_wrapped=not is_output).parameters
            if not any(one.kind == one.VAR_KEYWORD for one in takes.values()):
                yield from (name for name in given if name not in takes)

    def in_trainer(self, node: ast.ClassDef) -> Iterator[str]:
        bases = [self.library_class(base) for base in node.bases]
        if not any(base and issubclass(base, real("transformers.Trainer")) for base in bases):
            return
        methods = {m.name: m for m in node.body if isinstance(m, ast.FunctionDef)}
        if "get_train_dataloader" in methods:  # its only caller
            methods.pop("_get_train_sampler", None)
        for name in CALLS.keys() & methods.keys():
            count, keywords = CALLS[name]
            takes = methods[name].args
            names = [one.arg for one in [*takes.args, *takes.kwonlyargs]]
            lacks_keyword = not takes.kwarg and not set(keywords) <= set(names)
            if lacks_keyword or (not takes.vararg and len(takes.args) <= count):
                yield name
        if not re.search(r"self\.tokenizer =", ast.unparse(node)):
            parts = (ast.unparse(p) for p in unguarded(node) if isinstance(p, ast.Attribute))
            yield from ("tokenizer" for part in parts if part == "self.tokenizer")

    def breaks(self, declared: set[str]) -> Iterator[str]:
        fields = {f.name for f in dataclasses.fields(real("transformers.Seq2SeqTrainingArguments"))}
        for node in unguarded(self.tree):
            for name, path in self.imports(node) if not getattr(node, "level", 0) else ():
                is_ours = path.partition(".")[0] in LIBRARIES and name != "*"
                if is_ours and real(path) is MISSING:
                    yield path.rpartition(".")[2]
            if isinstance(node, ast.Call):
                yield from self.in_call(node)
            elif isinstance(node, ast.ClassDef):
                yield from self.in_trainer(node)
            elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
                owner = self.path_of(node.value)
                if owner and inspect.ismodule(real(owner)):
                    yield from [node.attr] * (real(f"{owner}.{node.attr}") is MISSING)
                elif ast.unparse(node.value) == "training_args" and node.attr in OLD_FIELDS:
                    yield from {node.attr} - fields - declared


def python_files(folder: Path) -> list[File]:
    files = []
    for path in sorted(folder.rglob("*.py")):
        try:
            text = path.read_text(encoding="utf-8")
            if "import" in text and len(text) < 400_000:
                files.append(File(path.relative_to(folder), ast.parse(text)))
        except (SyntaxError, ValueError, OSError):
            continue
    return files


def training_files(files: list[File]) -> list[File]:
    taking_part = [file for file in files if file.trains()]
    for file in taking_part:  # it grows by what its members import, from beside or above them
        imported = {path for node in ast.walk(file.tree) for _, path in file.imports(node)}
        paths = {
            above / f"{module.replace('.', '/')}.py"
            for path in imported
            for module in (path, path.rpartition(".")[0])
            for above in file.path.parents
        }
        taking_part += [one for one in files if one.path in paths and one not in taking_part]
    return taking_part


def breaks_in(folder: Path) -> list[tuple[str, str]]:
    files = python_files(folder)
    declared = {
        ast.unparse(node.target)
        for file in files
        for node in ast.walk(file.tree)
        if isinstance(node, ast.AnnAssign)
    }
    return sorted(
        {(str(f.path), name) for f in training_files(files) for name in f.breaks(declared)}
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    answers, sys.stdout = sys.stdout, sys.stderr
    for line in sys.stdin:
        print(json.dumps(breaks_in(Path(line.strip()))), file=answers, flush=True)

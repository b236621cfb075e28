"""Holds `check --to latest` and its fixes against Python's `ast` and the newest real stack.

    python3 -m tools.differential.python_fix PROGRAM CHECKOUTS

It fixes a copy of the Python files and notebooks, and runs none of them. Of each call that has only
literal arguments, it gives those values to the real class.
"""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tools.real.environments import NEWEST, python_for

from .python_ast import without_magics

WORKER = """
import importlib, inspect, json, sys
for line in sys.stdin:
    module, name, values = json.loads(line)
    try:
        cls = getattr(importlib.import_module(module), name)
        taken = inspect.signature(cls.__init__).parameters
        takes_any = any(p.kind is p.VAR_KEYWORD for p in taken.values())
        refused = [key for key in values if key not in taken and key != "**" and not takes_any]
        if not refused and "use_cpu" in taken and None not in values.values():
            cls(**{key: value[0] for key, value in values.items()} | {"use_cpu": True})
        answer = {"refused": refused}
    except Exception as error:
        answer = {"failure": f"{type(error).__name__}: {error}"[:150]}
    print("answer", json.dumps(answer), flush=True)
"""
# These would reach for a network, a file or a device.
NOT_PASSED = {"push_to_hub", "hub_token", "report_to", "deepspeed", "fsdp", "fsdp_config", "tf32"}
UNSLOTH = json.loads((Path(__file__).parents[2] / "schemas/libraries/unsloth.json").read_bytes())
# Unsloth adds these to TRL's configs, so they were never removed.
UNSLOTHS_OWN = {
    key
    for key, eras in UNSLOTH["Unsloth*"].items()
    if not any("inherited" in e for e in eras.values() if e)
}
# A cell's number (0 in a .py file), and its tree.
Piece = tuple[int, ast.Module]


def pieces(path: Path) -> Iterator[Piece]:
    cells = [(0, path.read_bytes())]
    if path.suffix == ".ipynb":
        numbered = enumerate(json.loads(cells[0][1])["cells"], 1)
        cells = [
            (n, "".join(c["source"]).encode()) for n, c in numbered if c["cell_type"] == "code"
        ]
    for number, code in cells:
        try:
            yield number, ast.parse(without_magics(code) if number else code)
        except (SyntaxError, ValueError):
            continue


def library_calls(path: Path) -> Iterator[tuple[int, ast.Call, str, str]]:
    """Each call of an arguments class or a trainer: its cell, itself, its module and its name."""
    trees = list(pieces(path))
    names = {"transformers": "transformers", "trl": "trl"}
    for node in (node for _, tree in trees for node in ast.walk(tree)):
        if isinstance(node, ast.ImportFrom) and not node.level:
            names |= {a.asname or a.name: f"{node.module}.{a.name}" for a in node.names}
    for number, node in ((number, node) for number, tree in trees for node in ast.walk(tree)):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name | ast.Attribute):
            head, dot, rest = ast.unparse(node.func).partition(".")
            module, _, name = (names.get(head, "") + dot + rest).rpartition(".")
            package = module.split(".")[0]
            is_config = package == "trl" and name.endswith("Config") and name != "ModelConfig"
            if package in ("transformers", "trl") and (
                is_config or name.endswith(("TrainingArguments", "Trainer"))
            ):
                yield number, node, module, name


def values_of(call: ast.Call) -> dict[str, list[Any] | None]:
    """Each keyword's value in a list, or None if it is no literal."""
    values: dict[str, list[Any] | None] = {}
    for keyword in call.keywords:
        try:
            values[keyword.arg or "**"] = [ast.literal_eval(keyword.value)]
        except (ValueError, TypeError):
            values[keyword.arg or "**"] = None
    return {key: value for key, value in values.items() if key not in NOT_PASSED}


class Sameness(ast.NodeTransformer):
    """Takes out of a tree what the fixes may touch: the keywords that were found, and new names."""

    def __init__(self, names: set[str]) -> None:
        self.names = names

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.keyword) and node.arg in self.names:
            return None
        if isinstance(node, ast.Attribute) and node.attr in self.names:
            node.attr = ""
        if isinstance(node, ast.Constant) and node.value in self.names:
            node.value = ""
        return self.generic_visit(node)


def shape(path: Path, findings: list[Any]) -> list[Any]:
    fixes = [found for found in findings if found.get("fix") == "safe"]
    names = {word for f in fixes for word in [f["key"], *f.get("help", "").split("`")[1::2]]}
    parts: list[Any] = [ast.dump(Sameness(names).visit(tree)) for _, tree in pieces(path)]
    if path.suffix == ".ipynb":
        notebook = json.loads(path.read_bytes())
        cells = [c | {"source": ""} if c["cell_type"] == "code" else c for c in notebook["cells"]]
        parts.append(notebook | {"cells": cells})
    return parts


def check(program: str, folder: Path, *options: str) -> dict[Path, list[Any]]:
    command = [program, "check", "--to", "latest", "--format", "json", *options, str(folder)]
    report = json.loads(subprocess.run(command, capture_output=True).stdout)
    found: dict[Path, list[Any]] = defaultdict(list)
    for file in report["files"]:  # a notebook comes twice if its pins have findings
        found[Path(file["input"]).relative_to(folder)] += file["diagnostics"]
    return found


class Trial:
    def __init__(self, scratch: str) -> None:
        self.counts: Counter[str] = Counter()
        self.answers: dict[str, Any] = {}
        self.worker = subprocess.Popen(
            [python_for(NEWEST), "-c", WORKER],
            cwd=scratch,
            env=os.environ | {"HF_HUB_OFFLINE": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )

    def ask(self, module: str, name: str, values: dict[str, Any]) -> Any:
        question = json.dumps([module, name, values], default=str)
        assert self.worker.stdin and self.worker.stdout
        if question not in self.answers:
            print(question, file=self.worker.stdin, flush=True)
            line = next(line for line in self.worker.stdout if line.startswith("answer "))
            self.answers[question] = json.loads(line[7:])
        return self.answers[question]

    def count(self, what: str, holds: bool, *where: object) -> None:
        self.counts[f"{what}: {'yes' if holds else 'NO'}"] += 1
        if not holds:
            print(f"{what}: NO:", *where)

    def calls(self, path: Path, findings: list[Any], is_fixed: bool) -> None:
        has_unsloth = re.search(rb"(import|from) unsloth\b", path.read_bytes()) is not None
        for cell, call, module, name in library_calls(path):
            lines = range(call.lineno, (call.end_lineno or 0) + 1)
            here = [f for f in findings if f.get("cell", 0) == cell and f.get("line") in lines]
            values = values_of(call)
            is_patched = has_unsloth and module.startswith("trl")
            if is_patched:
                values = {key: value for key, value in values.items() if key not in UNSLOTHS_OWN}
            if not is_fixed:
                what = f"refused keyword of {'a trainer' if 'Trainer' in name else 'a config'}"
                for key in self.ask(module, name, dict.fromkeys(values)).get("refused", []):
                    found = any(f["key"] == key for f in here)
                    self.count(f"{what} is reported", found, path, cell, call.lineno, key)
            elif "Trainer" not in name and None not in values.values():
                answer = self.ask(module, name, values)
                # Unsloth's classes take what TRL's refuse, so an error would be false.
                least = "warning" if is_patched else "error"
                holds = answer == {"refused": []} or any(
                    f["severity"] in (least, "error") for f in here
                )
                self.count(f"literal call constructs or has its {least}", holds, path, cell, answer)


def main(program: str, checkouts: str) -> None:
    warnings.simplefilter("ignore")
    folder = Path(checkouts)
    paths = sorted(
        p.relative_to(folder) for p in folder.rglob("*") if p.suffix in (".py", ".ipynb")
    )
    with tempfile.TemporaryDirectory() as scratch:
        trial, copy = Trial(scratch), Path(scratch, "copy")
        for path in (path for path in paths if (folder / path).is_file()):
            (copy / path.parts[0] / ".git").mkdir(parents=True, exist_ok=True)
            (copy / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(folder / path, copy / path)
        before, after = check(program, copy), check(program, copy, "--fix")
        for path in (path for path in paths if (folder / path).is_file()):
            old, new = before[path], after[path]
            text = (folder / path).read_bytes()
            if (copy / path).read_bytes() != text:
                same = shape(folder / path, old) == shape(copy / path, old)
                trial.count("fixed file is the same but for the edits", same, path)
            if b"TrainingArguments(" in text or b"Trainer(" in text or b"from trl" in text:
                trial.calls(folder / path, old, False)
                trial.calls(copy / path, new, True)
        trial.worker.communicate()
    for what, count in sorted(trial.counts.items()):
        print(count, what)


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Reads what a library is sure to use of its neighbours whenever it trains.

A use is "transformers.Cache" for an import, or "transformers.Trainer.__init__(tokenizer)".
"""

import ast
import re
from collections.abc import Iterator

from .member_source import Classes, is_on_self
from .module_source import absolute

# A use is the library's if every one of these needs it, since a project may take any.
ENTRIES = {
    "transformers": ("Trainer",),
    "trl": ("SFTTrainer", "DPOTrainer", "GRPOTrainer", "KTOTrainer", "RewardTrainer"),
    "peft": ("LoraConfig",),
}
_STARTS = ("__init__", "train", "_inner_training_loop")


def _imports(block: list[ast.stmt], path: str) -> Iterator[str]:
    for statement in block:
        if isinstance(statement, ast.ImportFrom):
            yield from (f"{absolute(statement, path)}.{alias.name}" for alias in statement.names)
        # Whoever asks about a neighbour has it installed.
        elif isinstance(statement, ast.If) and re.fullmatch(
            r"is_(accelerate|peft|torch)_available\(\)", ast.unparse(statement.test)
        ):
            yield from _imports(statement.body, path)


def _imported(classes: Classes, start: str) -> set[str]:
    """All that importing the module imports from other packages."""
    paths = classes.modules.paths
    left, seen, outside = [start], set(), set()
    while left:
        module = left.pop()
        if module in seen or module not in paths:
            continue
        seen.add(module)
        left.append(module.rpartition(".")[0])
        for name in _imports(classes.tree(module).body, paths[module]):
            origin, _, last = name.rpartition(".")
            if origin in classes.names:
                left += [origin, name, classes.home(origin, last)[0]]
            else:
                outside.add(name)
    return outside


def _sure_calls(node: ast.AST) -> Iterator[ast.Call]:
    """The calls that a statement makes whichever way it branches."""
    parts: list[ast.AST] = []
    if isinstance(node, ast.If | ast.IfExp):
        parts = [node.test]
    elif isinstance(node, ast.BoolOp):
        parts = [node.values[0]]
    elif isinstance(node, ast.expr | ast.keyword | ast.Assign | ast.Expr | ast.Return):
        parts = [] if isinstance(node, ast.Lambda) else list(ast.iter_child_nodes(node))
    if isinstance(node, ast.Call):
        yield node
    for part in parts:
        yield from _sure_calls(part)


def _keywords(node: ast.ClassDef) -> set[str]:
    methods = {line.name: line for line in node.body if isinstance(line, ast.FunctionDef)}
    uses, left = set(), list(_STARTS)
    while left:
        method = methods.pop(left.pop(), None)
        for call in (c for line in (method.body if method else []) for c in _sure_calls(line)):
            spelled = ast.unparse(call.func)
            if is_on_self(call.func):
                left.append(spelled.removeprefix("self."))
            if spelled == "super().__init__" and node.name != "Trainer":
                callee = "transformers.Trainer.__init__"
            elif spelled == "Accelerator":
                callee = "accelerate.Accelerator.__init__"
            elif found := re.fullmatch(r"self\.accelerator\.(\w+)", spelled):
                callee = f"accelerate.Accelerator.{found[1]}"
            else:
                continue
            uses |= {f"{callee}({keyword.arg})" for keyword in call.keywords if keyword.arg}
    return uses


def extract(package: str, classes: Classes) -> dict[str, list[str]]:
    """Under the package's name what all its entries use, and under a trainer's what it adds."""
    each = {}
    for name, module in classes.defined("|".join(ENTRIES.get(package, ()))).items():
        node = next(classes.lineage(module, name))[1]
        keywords = _keywords(node) if name.endswith("Trainer") else set()
        each[name] = _imported(classes, module) | keywords
    common = set.intersection(*each.values()) if each else set()
    own = {f"{package}.{name}": sorted(uses - common) for name, uses in each.items()}
    return {package: sorted(common)} | own

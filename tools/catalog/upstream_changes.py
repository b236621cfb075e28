"""Shows what changed between two releases in the code that gives the arguments their meaning.

Comments, docstrings, help texts, annotations of functions and layout are left out, so that what
remains can change a run.
"""

import ast
import difflib
from collections.abc import Iterator, Sequence

from .sources import Source

PARTS = {
    "constructor": ("training_args.py", "training_args_seq2seq.py", "hf_argparser.py"),
    "trainer": (
        "trainer.py",
        "trainer_optimizer.py",
        "trainer_pt_utils.py",
        "trainer_utils.py",
        "trainer_callback.py",
        "optimization.py",
        "integrations/deepspeed.py",
    ),
}


class _WithoutProse(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else self.generic_visit(node)

    def visit_Dict(self, node: ast.Dict) -> ast.AST:
        pairs = zip(node.keys, node.values, strict=True)
        kept = [(k, v) for k, v in pairs if not (isinstance(k, ast.Constant) and k.value == "help")]
        node.keys, node.values = [key for key, _ in kept], [value for _, value in kept]
        return self.generic_visit(node)

    def visit_arg(self, node: ast.arg) -> ast.AST:
        node.annotation = None
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        return self.generic_visit(node)


def _named(body: Sequence[ast.stmt], owner: str) -> Iterator[tuple[str, ast.stmt]]:
    for node in body:
        if isinstance(node, ast.ClassDef):
            yield from _named(node.body, f"{owner}{node.name}.")
        elif isinstance(node, ast.FunctionDef):
            yield owner + node.name, node
        elif isinstance(node, ast.AnnAssign):
            yield owner + ast.unparse(node.target), node
        elif isinstance(node, ast.Assign):
            yield owner + ast.unparse(node.targets[0]), node


def definitions(text: str) -> dict[str, list[str]]:
    """The lines of each function, method, field and constant, by name, so that moves don't show."""
    found: dict[str, list[str]] = {}
    for name, node in _named(_WithoutProse().visit(ast.parse(text)).body, ""):
        found.setdefault(name, []).extend(ast.unparse(node).splitlines())
    return found


def _file_changes(path: str, old_text: str, new_text: str) -> Iterator[str]:
    if old_text == new_text:
        return
    old, new = definitions(old_text), definitions(new_text)
    for name in new | old:
        if name not in new:
            yield f"@@ {path}: {name} is gone"
        elif old.get(name) != new[name]:
            _, _, *lines = difflib.unified_diff(old.get(name, []), new[name], n=1, lineterm="")
            yield from (f"@@ {path}: {name}" if line.startswith("@@") else line for line in lines)


def between(old: Source, new: Source, parts: Sequence[str] = tuple(PARTS)) -> str:
    paths = [path for part in parts for path in PARTS[part]]
    lines = [line for p in paths for line in _file_changes(p, old.read(p), new.read(p))]
    return "\n".join(lines) or "no change"

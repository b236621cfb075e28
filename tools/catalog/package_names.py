"""Finds what a name in a module of a package stands for, without importing the package."""

import ast
from dataclasses import dataclass
from typing import Any

from .sources import Source


@dataclass(frozen=True)
class Definition:
    module: str
    node: ast.AST  # a function, a class, or the value that is assigned


class NotConstant(Exception):
    pass


class PackageNames:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.trees: dict[str, tuple[str, ast.Module]] = {}

    def parsed(self, module: str) -> tuple[str, ast.Module]:
        """The package that the module's relative imports start from, and its tree."""
        if module not in self.trees:
            path = module.replace(".", "/")
            plain = self.source.read(f"{path}.py")
            package = module.rpartition(".")[0] if plain else module
            text = plain or self.source.read(f"{path}/__init__.py")
            self.trees[module] = package, ast.parse(text)
        return self.trees[module]

    def find(self, module: str, name: str, seen: frozenset[str] = frozenset()) -> Definition | None:
        if module in seen:
            return None
        for node in reversed(self.parsed(module)[1].body):
            if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name == name:
                return Definition(module, node)
            if isinstance(node, ast.Assign) and name in map(ast.unparse, node.targets):
                return Definition(module, node.value)
            if not isinstance(node, ast.ImportFrom):
                continue
            for alias in node.names:
                if (alias.asname or alias.name) in ("*", name):
                    wanted = name if alias.name == "*" else alias.name
                    if found := self.find(self.origin(module, node), wanted, seen | {module}):
                        return found
        return None

    def origin(self, module: str, statement: ast.ImportFrom) -> str:
        """The module that a statement of `module` imports from."""
        above = (
            self.parsed(module)[0].rsplit(".", statement.level - 1)[0] if statement.level else ""
        )
        return ".".join(part for part in (above, statement.module) if part)

    def constant(self, module: str, node: ast.AST) -> Any:
        if isinstance(node, ast.Constant):
            return node.value
        if isinstance(node, ast.List | ast.Tuple):
            return [self.constant(module, item) for item in node.elts]
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
            return -self.constant(module, node.operand)
        if isinstance(node, ast.Name) and (found := self.find(module, node.id)):
            return self.constant(found.module, found.node)
        raise NotConstant(ast.dump(node))

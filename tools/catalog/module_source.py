"""Reads which modules a package has, and which names can be imported from each."""

import ast
import re
from collections.abc import Iterator

from .sources import PypiPackage

# For each name, where the module has it from: "" if it defines it, else a full dotted name.
Names = dict[str, str]
# Among the names of a module whose `__getattr__` may give any other.
OPEN = "*"

# Each starts with a line break, which is several times faster than `^`.
_DEFINITION = re.compile(r"\n(?=\w)(?:(?:class|def) (\w+)|(\w+)(?::.*)? = )")
_IMPORT = re.compile(r"\n(?:    )?(from \S+ import (?:\([^)]*\)|[^(\n]+))")
_ALL = re.compile(r"\n(__all__ = [\[(][^\])]*[\])])")
# How Transformers serves an old module by a new one: in a call, or in a dict.
_ALIAS = re.compile(r'_alias\(f"{__name__}\.(\w+)", "\.(\w+)"\)|\n +"(\w+_utils\w*)": "(\w+)",')


def is_model(module: str) -> bool:
    """The models are nine tenths of Transformers."""
    return module.startswith("transformers.models.") and module.count(".") > 2


def module_name(path: str) -> str:
    return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def absolute(statement: ast.ImportFrom, path: str) -> str:
    """The module that a statement in the file imports from."""
    above = path.split("/")[: -statement.level] if statement.level else []
    return ".".join([*above, *filter(None, [statement.module])])


def _outline(text: str) -> ast.Module:
    """A model's definitions and imports, without the cost of parsing their bodies."""
    lines = [f"{first or second} = 0" for first, second in _DEFINITION.findall(text)]
    statements = []
    for line in [*_IMPORT.findall(text), "\n".join(lines), *_ALL.findall(text)]:
        try:
            statements += ast.parse(line).body
        except SyntaxError:
            continue  # prose in a docstring
    return ast.Module(statements, [])


def _top_level(block: list[ast.stmt], is_lazy: bool) -> Iterator[ast.stmt]:
    for statement in block:
        if not isinstance(statement, ast.If | ast.Try | ast.With):
            yield statement
            continue
        # A lazy module spells out for type checkers what it will import on demand.
        is_for_types = isinstance(statement, ast.If) and "TYPE_CHECKING" in ast.dump(statement.test)
        blocks = [] if is_for_types and not is_lazy else [statement.body]
        blocks += [getattr(statement, part, []) for part in ("orelse", "finalbody")]
        blocks += [handler.body for handler in getattr(statement, "handlers", [])]
        for inner in blocks:
            yield from _top_level(inner, is_lazy)


def _words(node: ast.AST) -> Iterator[str]:
    for part in ast.walk(node):
        if isinstance(part, ast.Constant) and str(part.value).isidentifier():
            yield str(part.value)


class Modules:
    def __init__(self, package: PypiPackage, top: str) -> None:
        self.package = package
        paths = (path for path in package.paths if path.startswith(f"{top}/"))
        self.paths = {module_name(path): path for path in paths}
        self.names: dict[str, Names] = {}
        self.public: dict[str, list[str]] = {}

    def of(self, module: str) -> Names:
        if module not in self.names:
            self.names[module] = {}
            if module in self.paths:
                self._read(module)
        return self.names[module]

    def _starred(self, module: str) -> list[str]:
        names = self.of(module)
        return self.public.get(module) or [n for n in names if n[0] != "_" and n != OPEN]

    def _read(self, module: str) -> None:
        path, names = self.paths[module], self.names[module]
        text = self.package.read(path)
        tree = _outline(text) if is_model(module) and "__init__" not in path else ast.parse(text)
        for statement in _top_level(tree.body, "_LazyModule(" in text):
            if isinstance(statement, ast.ImportFrom):
                origin = absolute(statement, path)
                for alias in statement.names:
                    for name in self._starred(origin) if alias.name == "*" else [alias.name]:
                        names[alias.asname or name] = f"{origin}.{name}"
            elif isinstance(statement, ast.Import):
                for alias in statement.names:
                    top = alias.name.partition(".")[0]
                    names[alias.asname or top] = alias.name if alias.asname else top
            elif isinstance(statement, ast.FunctionDef | ast.ClassDef):
                names.setdefault(OPEN if statement.name == "__getattr__" else statement.name, "")
            else:
                self._read_assignment(module, statement)

    def _read_assignment(self, module: str, statement: ast.stmt) -> None:
        names = self.names[module]
        parts = [part for part in ast.walk(statement) if isinstance(part, ast.Name)]
        for part in parts:
            if isinstance(part.ctx, ast.Store):
                names.setdefault(part.id, "")
        mentioned = {part.id for part in parts}
        if "__all__" in mentioned:
            self.public.setdefault(module, []).extend(_words(statement))
        if "_import_structure" in mentioned:
            for word in _words(statement):
                names.setdefault(word, f"{module}.{word}")

    def all(self) -> dict[str, Names]:
        found = {module: self.of(module) for module in self.paths}
        for module in self.paths:  # a folder needs no __init__.py
            while module := module.rpartition(".")[0]:
                found.setdefault(module, {})
        self._add_models(found)
        self._add_aliases(found)
        return found

    def _add_models(self, found: dict[str, Names]) -> None:
        """Transformers finds these by a walk of its folders; its lists for type checkers lag."""
        if "define_import_structure(" not in self.package.read("transformers/__init__.py"):
            return
        for module, public in self.public.items():
            if not is_model(module) or ".modular_" in module:
                continue
            for above in ("transformers", "transformers.models", module.rpartition(".")[0]):
                for name in public:
                    found[above].setdefault(name, f"{module}.{name}")

    def _add_aliases(self, found: dict[str, Names]) -> None:
        """Transformers 5 still serves the modules and the classes that were called "fast"."""
        for words in _ALIAS.findall(self.package.read("transformers/__init__.py")):
            old, new = (f"transformers.{word}" for word in words if word)
            found.setdefault(old, {name: f"{new}.{name}" for name in found.get(new, {})})
        lazy = self.package.read("transformers/utils/import_utils.py")
        endings = tuple(re.findall(r'name\.endswith\("(\w+)Fast"\)', lazy))
        for module, names in list(found.items()):
            is_processor = "ImageProcessor" in endings and ".image_processing_" in module
            if is_processor and is_model(module):
                names = found.setdefault(f"{module}_fast", dict(names))
            if is_processor or not is_model(module):
                names |= {f"{n}Fast": f"{module}.{n}" for n in names if n.endswith(endings)}

"""Holds our Python parser against Python's own, on every call in a folder of checkouts.

    ninja -C build-dev tests/list-calls
    python3 -m tools.differential.python_ast build-dev/tests/list-calls CHECKOUTS

The two must agree on where each call begins and ends, on its keywords, and on the value of each
literal keyword of a class. Nothing in the checkouts is run.
"""

import ast
import json
import re
import subprocess
import sys
import warnings
from collections import Counter
from itertools import accumulate
from pathlib import Path
from typing import Any

# A magic, with its continuation lines.
MAGIC = re.compile(rb"^([ \t]*(?:\w+ *= *)?)[!%](?:.*\\\r?\n)*.*", re.MULTILINE)


def calls_by_ast(code: bytes) -> list[list[Any]] | None:
    try:
        tree = ast.parse(code.decode())
    except (SyntaxError, ValueError, RecursionError):
        return None
    starts = [0, 0, *accumulate(map(len, code.splitlines(keepends=True)))]
    calls = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and node.end_lineno and node.end_col_offset:
            given: list[ast.expr | ast.keyword] = [*node.args, *node.keywords]
            given.sort(key=lambda n: (n.lineno, n.col_offset))
            begin = starts[node.lineno] + node.col_offset
            calls.append([begin, starts[node.end_lineno] + node.end_col_offset, *map(mark, given)])
    return calls


def mark(argument: ast.AST) -> str:
    if isinstance(argument, ast.keyword):
        return argument.arg or "**"
    return "*" if isinstance(argument, ast.Starred) else ""


def without_magics(cell: bytes) -> bytes:
    """A cell that Python can parse, with every offset as it was."""
    return MAGIC.sub(lambda found: (found[1] + b"0").ljust(len(found[0])), cell)


def compare_piece(code: bytes, ours: list[list[Any]] | None, counts: Counter[str]) -> bool:
    theirs = calls_by_ast(code)
    if theirs is None:
        theirs = calls_by_ast(without_magics(code))
    if theirs is None:
        counts["pieces that Python refuses"] += 1
        return True
    counts["calls"] += len(theirs)
    return ours is not None and sorted(ours) == sorted(theirs)


def literal_agrees(code: bytes, value: object, counts: Counter[str]) -> bool:
    try:
        expected = ast.literal_eval(f"({code.decode()})")
    except (ValueError, SyntaxError):
        return True  # a list or dict with a name in it
    counts["literals"] += 1
    return json.dumps(expected) == json.dumps(value)


def agrees(path: Path, answer: list[Any] | None, counts: Counter[str]) -> bool:
    try:
        text = path.read_bytes().decode("utf-8-sig")
        cells = json.loads(text)["cells"] if path.suffix == ".ipynb" else None
    except (ValueError, KeyError):
        counts["pieces that Python refuses"] += 1
        return True
    if answer is None:
        return cells is None and compare_piece(text.encode(), None, counts)
    pieces, keywords, notebook_code = answer
    whole = (text if cells is None else notebook_code).encode()
    results = [literal_agrees(whole[begin:end], value, counts) for begin, end, value in keywords]
    for number, begin, calls in pieces:
        code = whole if cells is None else "".join(cells[number - 1]["source"]).encode()
        results.append(compare_piece(code[begin:], calls, counts))
    return all(results)


def main(program: str, folder: str) -> int:
    if sys.version_info < (3, 12):
        sys.exit("before 3.12, Python gives wrong positions inside f-strings")
    warnings.simplefilter("ignore")
    found = Path(folder).rglob("*")
    paths = sorted(path for path in found if path.suffix in (".py", ".ipynb") and path.is_file())
    names = "".join(f"{path}\n" for path in paths).encode()
    answers = subprocess.run([program], input=names, stdout=subprocess.PIPE, check=True).stdout
    counts: Counter[str] = Counter({"files": len(paths), "files that differ": 0})
    for path, line in zip(paths, answers.splitlines(), strict=True):
        if not agrees(path, json.loads(line), counts):
            counts["files that differ"] += 1
            print("differs:", path)
    print(", ".join(f"{count} {what}" for what, count in counts.items()))
    return 1 if counts["files that differ"] else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

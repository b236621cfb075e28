"""Reads the options that a program gives to argparse."""

import ast
from typing import Any

SWITCHES = {"store_true", "store_false", "store_const", "help", "version", "check_env"}


def _option(call: ast.Call, names: list[str]) -> dict[str, Any]:
    keywords = {keyword.arg: keyword.value for keyword in call.keywords}
    spelled = {name: ast.unparse(value).strip("'") for name, value in keywords.items()}
    option: dict[str, Any] = {"takes": "text"}
    if spelled.get("action") in SWITCHES:
        option["takes"] = "nothing"
    elif spelled.get("nargs") in ("*", "+"):
        option["takes"] = "words"
    elif spelled.get("type") in ("int", "float"):
        option["takes"] = "integer" if spelled["type"] == "int" else "number"
    if short := [name[1] for name in names if len(name) == 2]:
        option["short"] = short[0]
    if any("-" in name[2:] for name in names):
        option["dashes"] = True
    # A `type` may change the word before argparse compares it.
    choices = keywords.get("choices") if spelled.get("type", "str") == "str" else None
    if isinstance(choices, ast.List) and all(isinstance(c, ast.Constant) for c in choices.elts):
        option["choices"] = ast.literal_eval(choices)
    option["group"] = ast.unparse(call.func).removesuffix(".add_argument")
    return option


def options(source: str) -> dict[str, dict[str, Any]]:
    """Each long option, by its name with underscores, in the order of the source."""
    calls = [
        node
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Call) and ast.unparse(node.func).endswith(".add_argument")
    ]
    found = {}
    for call in sorted(calls, key=lambda node: node.lineno):
        names = [str(word.value) for word in call.args if isinstance(word, ast.Constant)]
        for name in names:
            if name.startswith("--"):
                found[name[2:].replace("-", "_")] = _option(call, names)
    return found

"""option_table.py FILE: writes interface.py as the C++ tables that src/cli/options.h includes."""

from __future__ import annotations

import json
import sys
from pathlib import Path

from interface import COMMANDS, COMMON, Option


def identifier(option: Option) -> str:
    return option.flags.split()[-1][2:].replace("-", "_")


def option_row(option: Option) -> str:
    names = ",".join(flag.lstrip("-") for flag in option.flags.split())
    texts = ", ".join(json.dumps(text) for text in (names, option.value, option.about))
    return f"    {{OptionId::{identifier(option)}, {texts}}},\n"


def header() -> str:
    options = {command.name: [*command.options, *COMMON] for command in COMMANDS}
    ids = dict.fromkeys(identifier(option) for listed in options.values() for option in listed)
    text = "// Generated from packaging/interface.py.\n"
    text += f"enum class OptionId : std::uint8_t {{ {', '.join(ids)} }};\n"
    commands = ""
    for command in COMMANDS:
        table = f"k{command.name.title()}Options"
        rows = "".join(option_row(option) for option in options[command.name])
        text += f"inline constexpr Option {table}[] = {{\n{rows}}};\n"
        texts = ", ".join(json.dumps(t) for t in (command.name, command.operands, command.about))
        commands += f"    {{{texts}, {table}}},\n"
    array = f"std::array<CommandHelp, {len(COMMANDS)}>"
    return f"{text}inline constexpr {array} kCommands{{{{\n{commands}}}}};\n"


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(header(), encoding="utf-8")

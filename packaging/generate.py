"""generate.py VERSION FOLDER: writes the man page and the shell completions. The build runs it."""

from __future__ import annotations

import sys
from pathlib import Path

import completions
from interface import COMMANDS, COMMON, Option


def roff(text: str) -> str:
    return text.replace("-", "\\-")


def sentence(text: str) -> str:
    return f"{roff(text)}.\n"


def entries(options: list[Option]) -> str:
    text = ""
    for option in options:
        flags = ", ".join(f"\\fB{roff(flag)}\\fR" for flag in option.flags.split())
        text += f".TP\n{flags} \\fI{roff(option.value)}\\fR\n{sentence(option.about)}"
    return text


def man_page(version: str) -> str:
    commands = "".join(
        f".SS {command.name} {roff(command.operands)}\n{sentence(command.about)}"
        + entries(command.options)
        for command in COMMANDS
    )
    page = Path(__file__).with_name("trainargs.1.in").read_text(encoding="utf-8")
    page = page.replace("@COMMANDS@\n", commands).replace("@COMMON@\n", entries(COMMON))
    return page.replace("@VERSION@", version)


def main(version: str, folder: Path) -> None:
    outputs = {
        "trainargs.1": man_page(version),
        "trainargs": completions.bash(),
        "_trainargs": completions.zsh(),
        "trainargs.fish": completions.fish(),
    }
    for name, text in outputs.items():
        (folder / name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))

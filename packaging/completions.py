"""The completion scripts for bash, zsh and fish."""

from __future__ import annotations

from shlex import quote

from interface import COMMANDS, COMMON, SCHEMA_KINDS

from tools.catalog.catalog_data import Catalog
from tools.catalog.embed import read_rules

_CATALOG = Catalog()
_FIELDS, _RULES = list(_CATALOG.data["fields"]), list(read_rules())
_WORDS = {
    "STACK": ["latest", "pinned", "installed", *_CATALOG.releases],
    "FIELD": _FIELDS,
    "FIELD=VALUE": [f"{field}=" for field in _FIELDS],
    "RULE": _RULES,
    "NAME": sorted({*_RULES, *_FIELDS, *_CATALOG.fsdp_keys}),
    "[KIND]": SCHEMA_KINDS,
}


def words(value: str) -> str:
    """What can stand for a placeholder; empty for paths and free text."""
    is_choice = "|" in value and " " not in value
    return " ".join(value.split("|") if is_choice else _WORDS.get(value, []))


def bash() -> str:
    cases = []
    for command in COMMANDS:
        options = [*command.options, *COMMON]
        cases += [
            "|".join(f"{command.name}:{flag}:*" for flag in option.flags.split())
            + f") words='{words(option.kind)}' ;;"
            for option in options
            if option.value
        ]
        cases.append(f"{command.name}:*:-*) words='{' '.join(o.flags for o in options)}' ;;")
        cases.append(f"{command.name}:*) words='{words(command.operands)}' ;;")
    body = "\n      ".join(cases)
    return f"""\
_trainargs() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}} words=
  if ((COMP_CWORD == 1)); then
    words='{" ".join(command.name for command in COMMANDS)} --help --version'
  else
    case ${{COMP_WORDS[1]}}:$previous:$current in
      {body}
    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
  if [[ ${{COMPREPLY[0]-}} == *= ]]; then compopt -o nospace; fi
}}
complete -o default -F _trainargs trainargs
"""


def zsh_action(value: str, otherwise: str) -> str:
    if value == "FIELD=VALUE":
        return f' compadd -S "" {words(value)}'
    if words(value):
        return f"({words(value)})"
    return {"FILE": "_files", "DIR": "_files -/"}.get(value, otherwise)


def zsh() -> str:
    cases = ""
    for command in COMMANDS:
        specs = [
            quote(
                f"*{flag}[{option.about}]"
                + (f":{option.value}:{zsh_action(option.kind, ' ')}" if option.value else "")
            )
            for option in [*command.options, *COMMON]
            for flag in option.flags.split()
        ]
        specs.append(f"'*:operand:{zsh_action(command.operands, '_files')}'")
        joined = " \\\n    ".join(specs)
        cases += f"  {command.name}) _arguments -S \\\n    {joined} ;;\n"
    commands = " ".join(quote(f"{command.name}:{command.about}") for command in COMMANDS)
    return f"""\
#compdef trainargs
if ((CURRENT == 2)); then
  local -a commands=({commands})
  _describe command commands
  return
fi
shift words
((CURRENT--))
case $words[1] in
{cases}esac
"""


def fish() -> str:
    lines = ["-n __fish_use_subcommand -l help", "-n __fish_use_subcommand -l version"]
    for command in COMMANDS:
        lines.append(f"-n __fish_use_subcommand -f -a {command.name} -d {quote(command.about)}")
        inside = f"-n '__fish_seen_subcommand_from {command.name}'"
        if words(command.operands):
            lines.append(f"{inside} -f -a '{words(command.operands)}'")
        for option in [*command.options, *COMMON]:
            parts = [f"-l {f[2:]}" if f[1] == "-" else f"-s {f[1]}" for f in option.flags.split()]
            if option.kind in ("FILE", "DIR"):
                parts.append("-r")
            elif option.value:
                parts.append(f"-x -a '{words(option.kind)}'")
            lines.append(f"{inside} {' '.join(parts)} -d {quote(option.about)}")
    return "".join(f"complete -c trainargs {line}\n" for line in lines)

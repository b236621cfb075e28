"""The commands and options that the man page and the completions describe.

tools/test-package.sh compares them with the program's --help.
"""

from __future__ import annotations

from typing import NamedTuple


class Option(NamedTuple):
    flags: str
    # A kind of word (FILE, DIR, RELEASE, FIELD, RULE), choices (a|b), a placeholder, or nothing.
    value: str
    about: str


class Command(NamedTuple):
    name: str
    operands: str
    about: str
    options: list[Option]


TO = Option("--to", "RELEASE", "the release of Transformers to target, or latest")
FROM = Option("--from", "RELEASE", "the release that the input was made for")
COMMON = [
    Option("--color", "auto|always|never", "when to use colour"),
    Option("-q --quiet", "", "print only errors"),
    Option("-v --verbose", "", "print everything"),
    Option("-h --help", "", "show the options"),
    Option("--version", "", "show the version"),
]
BATCH = [
    Option("-j --jobs", "N", "number of threads"),
    Option("--files-from", "FILE", "read paths from a file, or from standard input for -"),
    Option("-0 --null", "", "the paths of --files-from end with NUL"),
    Option("--exclude", "GLOB", "skip paths that match"),
]

COMMANDS = [
    Command(
        "migrate",
        "PATH...",
        "write training_args.json and report what happened to each key",
        [
            TO,
            FROM,
            Option("--fsdp-config", "FILE", "merge in this FSDP config"),
            Option("--fsdp-version", "1|2", "move the run to this generation of FSDP"),
            Option("--set", "FIELD=VALUE", "give a field a value"),
            Option("--keep", "FIELD", "write a field that would be dropped"),
            Option("--drop", "FIELD", "leave a field out and waive its errors"),
            Option("--minimal", "", "drop defaults from a written config too"),
            Option("--full", "", "write every field of the target"),
            Option("--best-effort", "", "write what can be written, with warnings for errors"),
            Option("-o --output", "FILE", "write here, or to standard output for -"),
            Option("--out-dir", "DIR", "mirror the input tree in this folder"),
            Option("--dry-run", "", "report, but write nothing"),
            Option("--force", "", "replace an existing, different output"),
            Option("--exit-on-write", "", "exit with 1 if a file was written"),
            Option("--report", "FILE", "write the report to this file"),
            Option("--format", "text|json|markdown", "format of the report"),
            *BATCH,
        ],
    ),
    Command(
        "check",
        "[PATH...]",
        "find mistakes in arguments, FSDP configs and launch scripts",
        [
            TO,
            Option("--fix", "", "apply the safe fixes in place"),
            Option("--unsafe-fixes", "", "also apply fixes that change the run"),
            Option("--diff", "", "show the fixes without applying them"),
            Option("--strict", "", "fail on warnings too"),
            Option("--ignore", "RULE", "silence a rule"),
            Option("--hook", "", "pass over named files that are not training configs"),
            Option("--format", "text|json|github|sarif", "format of the findings"),
            *BATCH,
        ],
    ),
    Command(
        "show",
        "FILE",
        "print what was set",
        [
            TO,
            FROM,
            Option("--all", "", "print every attribute"),
            Option("--format", "text|json", "format of the output"),
        ],
    ),
    Command(
        "diff",
        "A B...",
        "print what differs between runs",
        [
            TO,
            Option("--all", "", "compare machine state and time stamps too"),
            Option("--format", "text|json", "format of the output"),
            *BATCH,
        ],
    ),
    Command("explain", "NAME", "describe a rule, a field or an FSDP key", []),
    Command("schema", "[KIND]", "print a JSON Schema", [TO]),
]

SCHEMA_KINDS = ["training-args", "fsdp-config", "accelerate", "axolotl"]

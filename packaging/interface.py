"""The commands and their options, declared once.

The build makes the program's tables (and so --help), the man page and the completions from this.
A new option also needs its case in `take` (src/cli/arguments.cc), and the compiler says so.
"""

from __future__ import annotations

from typing import NamedTuple


class Option(NamedTuple):
    flags: str
    # A kind of word (FILE, DIR, STACK, FIELD, RULE), choices (a|b), a placeholder, or nothing.
    value: str
    about: str

    @property
    def kind(self) -> str:
        """The value, less the dash that stands for a standard stream."""
        return self.value.removesuffix("|-")


class Command(NamedTuple):
    name: str
    operands: str
    about: str
    options: list[Option]


TO = Option("--to", "STACK", "Versions to work for: 4.49, 4.57,trl=0.24, latest, pinned, installed")
FROM = Option("--from", "STACK", "Versions that the input was made for")
FROM_IF_UNTOLD = Option("--from", "STACK", "Versions of the inputs that do not tell their own")
TEXT_OR_JSON = Option("--format", "text|json", "Format of the output")
COMMON = [
    Option("--color", "auto|always|never", "Colour; auto respects NO_COLOR"),
    Option("-q --quiet", "", "Print only errors"),
    Option("-v --verbose", "", "Print everything"),
    Option("-h --help", "", "Print this help"),
    Option("--version", "", "Print the version"),
]
REPORT = Option("--report", "FILE", "Write the report to this file: .html, .md, .json or text")
JOBS = Option("-j --jobs", "N", "Threads (default: one for each core)")
EXCLUDE = Option("--exclude", "GLOB", "Skip matching files and folders")
BATCH = [
    JOBS,
    Option("--files-from", "FILE|-", "Read further paths from here, one on each line"),
    Option("-0 --null", "", "Those paths end in NUL instead"),
    EXCLUDE,
]

COMMANDS = [
    Command(
        "migrate",
        "PATH... | -- FLAGS...",
        "Write a minimal training_args.json, and report what became of each key",
        [
            TO,
            FROM,
            Option("--fsdp-config", "FILE", "Merge this FSDP config into the input"),
            Option("--fsdp-version", "1|2", "Generation of FSDP to write"),
            Option("--devices", "N", "Keep the effective batch size on this many devices"),
            Option("--set", "FIELD=VALUE", "Give a field a value (JSON, or else text)"),
            Option("--keep", "FIELD", "Write a field that would be dropped"),
            Option("--drop", "FIELD", "Leave a field out, and waive its errors"),
            Option("--minimal", "", "Drop defaults from a written config too"),
            Option("--full", "", "Write every field of the target"),
            Option("--new-defaults", "", "Take the target's defaults and ways, not the old run's"),
            Option("--best-effort", "", "Turn errors into warnings, and write what can be"),
            Option("-o --output", "FILE|-", "Where to write the one output"),
            Option("--out-dir", "DIR", "Write outputs here, mirroring the folders of the inputs"),
            Option("--no-origin", "", "Write no training_args.origin.json beside the output"),
            Option("--dry-run", "", "Write nothing"),
            Option("--force", "", "Replace a different training_args.json"),
            Option("--replace", "", "Delete each pickle that its JSON fully replaces"),
            Option("--exit-on-write", "", "Exit with 1 if a file was written, for hooks"),
            Option("--ignore", "RULE", "Leave out the warnings and notes of this rule"),
            REPORT,
            Option("--format", "text|json|markdown", "Format of the report"),
            *BATCH,
        ],
    ),
    Command(
        "upgrade",
        "[PATH]",
        "Change a project's code, launches and pins, so that it trains the same on newer versions",
        [
            Option("--to", "STACK", "Versions to move to: latest (the default), 4.57,trl=0.24"),
            Option("--from", "STACK", "Versions that it ran on (default: by its pins and code)"),
            Option("--fsdp-version", "1|2", "Generation of FSDP to move to (default: keep it)"),
            Option("--new-defaults", "", "Take the target's defaults, and write no old ones"),
            Option("--unsafe-fixes", "", "Also apply fixes that may change the run"),
            Option("--dry-run", "", "Print the patch, and change nothing"),
            Option("--allow-dirty", "", "Change files that Git could not bring back"),
            REPORT,
            Option("--format", "text|json|markdown", "Format of the report"),
            JOBS,
            EXCLUDE,
        ],
    ),
    Command(
        "pins",
        "[PATH]",
        "Print requirement lines for the versions on which a project's code can run",
        [TEXT_OR_JSON, JOBS, EXCLUDE],
    ),
    Command(
        "check",
        "[PATH...] | -- FLAGS...",
        "Validate configs, checkpoints and launch scripts",
        [
            TO,
            Option("--fix", "", "Apply safe fixes in place"),
            Option("--unsafe-fixes", "", "Also apply fixes that may change the run"),
            Option("--diff", "", "Print the fixes as a patch, and change nothing"),
            Option("--strict", "", "Fail on warnings too"),
            Option("--select", "RULE", "Report and fix only the findings of this rule"),
            Option("--error", "RULE", "Make the findings of this rule errors"),
            Option("--ignore", "RULE", "Leave out the findings of this rule"),
            Option("--hook", "", "Treat named files as if found in a folder"),
            Option("--baseline", "FILE", "Leave out the findings that this file lists"),
            Option("--update-baseline", "", "Write all findings to the baseline, and pass"),
            Option("--statistics", "", "Print only how many findings each rule has"),
            Option("--exit-zero", "", "Exit with 0 whatever is found"),
            Option("--stdin-filename", "FILE", "Check standard input as if it were this file"),
            Option("--format", "text|concise|json|github|sarif", "Format of the findings"),
            *BATCH,
        ],
    ),
    Command(
        "show",
        "FILE",
        "Print what was set",
        [TO, FROM, Option("--all", "", "Every attribute, as stored"), TEXT_OR_JSON],
    ),
    Command(
        "list",
        "[PATH...]",
        "Print a row for each run: class, release, batch size, secrets and chosen settings",
        [
            Option("--columns", "FIELD", "Settings to show, separated by commas"),
            Option("--to", "STACK", "Show the settings as these versions have them"),
            FROM_IF_UNTOLD,
            Option("--report", "FILE", "Also write a page with loss curves to this .html file"),
            Option("--format", "text|csv|json", "Format of the output"),
            *BATCH,
        ],
    ),
    Command(
        "diff",
        "A B...",
        "Print what differs between runs",
        [
            TO,
            FROM_IF_UNTOLD,
            Option("--all", "", "Machine state and time stamps too"),
            TEXT_OR_JSON,
            *BATCH,
        ],
    ),
    Command("explain", "NAME", "Explain a rule, a field, or a key of FSDP or DeepSpeed", []),
    Command(
        "schema",
        "[KIND]",
        "Print the JSON Schema of training-args, fsdp-config, accelerate, axolotl or deepspeed",
        [TO],
    ),
]

SCHEMA_KINDS = ["training-args", "fsdp-config", "accelerate", "axolotl", "deepspeed"]

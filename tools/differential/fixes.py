"""Runs `check --fix` over drawn configs, and holds the results against independent readers.

python3 -m tools.differential.fixes build/trainargs
"""

from __future__ import annotations

import argparse
import collections
import difflib
import json
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from tools.differential.fixes_draw import SYNTAXES, draw_config
from tools.differential.fixes_meaning import (
    Settings,
    Version,
    has_a_release,
    meaning_of,
    refused_keys,
    version_of,
)
from tools.differential.fixes_readers import Reading, read_all

TARGETS = (None, "4.36", "4.49", "4.57", "5.3", "5.17")
# Of the files of each syntax; or else a program that fixes nothing would pass.
LEAST_SHARE_FIXED = 0.3

Fault = tuple[str, str]  # its kind, and the detail

PARSER = """from transformers import HfArgumentParser, TrainingArguments
from elsewhere import DataArguments
HfArgumentParser((DataArguments, TrainingArguments)).parse_args_into_dataclasses()
"""


def fix(program: str, folder: Path, target: str | None) -> dict[str, tuple[bytes, int]]:
    """Each file's new content, and the number of fixes that the program reports for it."""
    command = [program, "check", "--fix", "--format", "json", *(["--to", target] if target else [])]
    done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    if done.returncode not in (0, 1):
        raise SystemExit(f"exit code {done.returncode} in {folder}: {done.stderr.decode()}")
    report = json.loads(done.stdout)
    counts = {Path(file["input"]).name: file["fixed"] for file in report["files"]}
    if sum(counts.values()) != report["summary"]["fixed"]:
        raise SystemExit(f"the summary's count of fixes is not the sum of the files' in {folder}")
    return {path.name: (path.read_bytes(), counts.get(path.name, 0)) for path in folder.iterdir()}


def _edited_words(old: bytes, new: bytes) -> int:
    before, after = (re.findall(rb"[\w.-]+|\S", text) for text in (old, new))
    edits = difflib.SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    return sum(max(b - a, d - c) for kind, a, b, c, d in edits if kind != "equal")


def text_faults(old: bytes, new: bytes, count: int) -> Iterator[Fault]:
    if (old != new) != (count > 0) or (count and count > _edited_words(old, new)):
        yield "wrong count", f"{count} fixed"
    if re.findall(rb"# note.*\S", old) != re.findall(rb"# note.*\S", new):
        yield "lost comment", ""
    for what, pattern in {"CRLF": rb"\r\n", "LF": rb"(?<!\r)\n", "BOM": b"^\xef\xbb\xbf"}.items():
        was, is_now = (re.search(pattern, text) is not None for text in (old, new))
        if is_now > was or (what == "BOM" and was > is_now):
            yield "other encoding", what


def run_faults(old: Settings, new: Settings, target: Version | None) -> Iterator[Fault]:
    before, after = meaning_of(old, target), meaning_of(new, target)
    for key in before:
        if before[key] != after[key]:
            yield "other run", f"{key}: {before[key]!r} became {after[key]!r}"
    if target and (added := refused_keys(new, target) - refused_keys(old, target)):
        yield "no longer starts", f"the target refuses {sorted(added)}"
    if not target and has_a_release(old) and not has_a_release(new):
        yield "no longer starts", "no release takes all its keys"


def reading_faults(old: Reading, new: Reading, target: str | None) -> Iterator[Fault]:
    if repr(old.rest) != repr(new.rest):  # to ==, 1 and True are the same
        yield "neighbour changed", f"{old.rest!r} became {new.rest!r}"
    for before, after in zip(old.runs, new.runs):
        yield from run_faults(before, after, version_of(target) if target else None)


def cases(
    program: str, files: dict[str, bytes], target: str | None
) -> Iterator[tuple[str, bytes, list[Fault]]]:
    """Each file's name, fixed content and faults."""
    with tempfile.TemporaryDirectory() as folder:
        # No code here shows that a Trainer gets these files, so the settings vouch for them.
        Path(folder, ".trainargs.yaml").write_text("exclude: []\n", encoding="utf-8")
        Path(folder, "train.py").write_text(PARSER, encoding="utf-8")
        for name, data in files.items():
            Path(folder, name).write_bytes(data)
        first, second = (fix(program, Path(folder), target) for _ in range(2))
    changed = [name for name in files if first[name][0] != files[name]]
    before = read_all({name: files[name] for name in changed})
    after = read_all({name: first[name][0] for name in changed})
    for name, data in files.items():
        fixed, count = first[name]
        faults = list(text_faults(data, fixed, count))
        if name in before:
            assert before[name].runs, f"a drawn file must read: {before[name].rest}\n{data!r}"
            faults += reading_faults(before[name], after[name], target)
        if second[name] != (fixed, 0):
            faults.append(("not settled", f"a second run reports {second[name][1]} fixed"))
        yield name, fixed, faults


def describe(title: str, old: bytes, new: bytes, faults: list[Fault]) -> str:
    lines = difflib.unified_diff(old.decode().splitlines(), new.decode().splitlines(), n=99)
    shown = list(lines)[3:] or old.decode().splitlines()
    return "\n".join([f"== {title}", *(f"{kind}: {detail}" for kind, detail in faults), *shown, ""])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=lambda path: str(Path(path).resolve()))
    parser.add_argument("--files", type=int, default=100, help="for each syntax and target")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", type=int, default=2, help="cases printed for each kind of fault")
    options = parser.parse_args()

    counts: collections.Counter[tuple[str, str]] = collections.Counter()
    for target in TARGETS:
        rng = random.Random(f"{options.seed} {target}")
        files = {
            f"{index}.{syntax}": draw_config(rng, syntax)
            for index in range(options.files)
            for syntax in SYNTAXES
        }
        for name, fixed, faults in cases(options.program, files, target):
            syntax = name.rpartition(".")[2]
            kinds = sorted({kind for kind, _ in faults})
            if any(counts[kind, syntax] < options.show for kind in kinds):
                print(describe(f"{name}, target {target}", files[name], fixed, faults))
            rows = ["files", *["fixed"] * (fixed != files[name]), *["faulty"] * bool(faults)]
            counts.update((row, syntax) for row in rows + kinds)

    print("".join(f"{syntax:>7}" for syntax in SYNTAXES))
    for row in dict.fromkeys(["files", "fixed", "faulty", *(row for row, _ in counts)]):
        print("".join(f"{counts[row, syntax]:7}" for syntax in SYNTAXES), "", row)
    idle = [s for s in SYNTAXES if counts["fixed", s] < LEAST_SHARE_FIXED * counts["files", s]]
    if idle:
        print(f"fewer than {LEAST_SHARE_FIXED:.0%} of these were fixed: {', '.join(idle)}")
    return 1 if idle or any(counts["faulty", syntax] for syntax in SYNTAXES) else 0


if __name__ == "__main__":
    sys.exit(main())

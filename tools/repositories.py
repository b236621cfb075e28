"""python3 -m tools.repositories PROGRAM FOLDER [CHECK OPTION...]: checks a folder of checkouts.

Prints the findings by rule, and what changed since the last run with the same options. Run it
before and after a change to a rule, and read each new error: fixtures do not show false ones.
"""

from __future__ import annotations

import argparse
import hashlib
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

SEVERITIES = ("error", "warning", "note")
CACHE = Path(__file__).resolve().parent.parent / ".cache" / "repositories"


class Finding(NamedTuple):
    checkout: str
    place: str
    severity: str
    rule: str
    message: str
    fix: str

    def __str__(self) -> str:
        fix = f" [{self.fix} fix]" if self.fix else ""
        return f"{self.checkout}/{self.place}: {self.severity}[{self.rule}]: {self.message}{fix}"


def check(program: Path, checkout: Path, options: list[str]) -> tuple[int, list[Finding]]:
    """How many files of the checkout are ours, and their findings."""
    command = [str(program), "check", "--format", "json", *options]
    result = subprocess.run(command, cwd=checkout, capture_output=True, text=True, check=False)
    if result.returncode not in (0, 1):
        sys.exit(f"{checkout}: exit code {result.returncode}\n{result.stderr}")
    files = json.loads(result.stdout)["files"]
    findings = []
    for file in files:
        for found in file["diagnostics"]:
            position = (str(found[part]) for part in ("cell", "line", "column") if part in found)
            place = ":".join([found.get("file", file["input"]), *position])
            about = (found["severity"], found["rule"], found["message"], found.get("fix", ""))
            findings.append(Finding(checkout.name, place, *about))
    return len(files), findings


def table(findings: list[Finding]) -> str:
    counts = Counter((found.rule, found.severity) for found in findings)
    rules = Counter(found.rule for found in findings)
    rows = ["| rule | errors | warnings | notes | checkouts |", "| --- |" + " ---: |" * 4]
    for rule, _ in rules.most_common():
        checkouts = len({found.checkout for found in findings if found.rule == rule})
        cells = [rule, *(counts[rule, severity] for severity in SEVERITIES), checkouts]
        rows.append("| " + " | ".join(map(str, cells)) + " |")
    return "\n".join(rows)


def changes(before: list[Finding], after: list[Finding]) -> list[str]:
    old, new = Counter(before), Counter(after)
    marked = [(found, "-") for found in old - new] + [(found, "+") for found in new - old]
    return [f"{mark} {found}" for found, mark in sorted(marked)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--errors", action="store_true", help="also print every error")
    parser.add_argument("program", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("options", nargs=argparse.REMAINDER, help="passed on to check")
    arguments = parser.parse_args()
    if "--fix" in arguments.options:
        parser.error("--fix would change the checkouts")

    checkouts = sorted(path for path in arguments.folder.iterdir() if path.is_dir())
    results = [check(arguments.program.resolve(), path, arguments.options) for path in checkouts]
    findings = [found for _, some in results for found in some]
    print(f"{len(checkouts)} checkouts, {sum(count for count, _ in results)} files of ours\n")
    print(table(findings))
    if arguments.errors:
        print("", *(found for found in findings if found.severity == "error"), sep="\n")

    run = json.dumps([str(arguments.folder.resolve()), arguments.options])
    state = CACHE / f"{hashlib.sha256(run.encode()).hexdigest()[:16]}.json"
    if state.exists():
        last = [Finding(*row) for row in json.loads(state.read_text(encoding="utf-8"))]
        changed = changes(last, findings)
        print(f"\n{len(changed)} changes since the last run", *changed, sep="\n")
    CACHE.mkdir(parents=True, exist_ok=True)
    state.write_text(json.dumps(findings), encoding="utf-8")


if __name__ == "__main__":
    main()

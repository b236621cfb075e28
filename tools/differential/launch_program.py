"""What trainargs says of a list of launches. Each lies in a folder of its own."""

from __future__ import annotations

import json
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from tools.differential.launch_case import Case, Json


@dataclass
class Opinion:
    # Each with the name of its `file`.
    findings: list[Json] = field(default_factory=list)
    # Only for a launch with FSDP: what `migrate` wrote, and its diagnostics.
    migrated: Json | None = None
    remarks: list[Json] = field(default_factory=list)

    def errors(self) -> list[Json]:
        return [finding for finding in self.findings if finding["severity"] == "error"]


def _report(program: Path, words: list[str], folder: str) -> list[tuple[int, Json]]:
    """The report of each file, with the number of its case."""
    command = [str(program), *words, "--format", "json"]
    printed = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    if not printed.stdout:
        raise SystemExit(f"{program} gave no report: {printed.stderr.decode()}")
    return [(int(Path(f["input"]).parts[0]), f) for f in json.loads(printed.stdout)["files"]]


def opinions(program: Path, stack: str, cases: list[Case], to_migrate: list[str]) -> list[Opinion]:
    """`to_migrate` holds paths such as "7/run.sh", at most one for each case."""
    found = [Opinion() for _ in cases]
    with tempfile.TemporaryDirectory() as folder:
        for number, case in enumerate(cases):
            Path(folder, str(number)).mkdir()
            for name, text in case.project().items():
                Path(folder, str(number), name).write_text(text)
        names = [str(number) for number in range(len(cases))]
        for number, file in _report(program, ["check", "--to", stack, *names], folder):
            for finding in file["diagnostics"]:
                name = Path(finding.get("file", file["input"])).name
                found[number].findings.append(finding | {"file": name})
        migrate = [
            "migrate",
            "--from",
            stack,
            "--to",
            stack,
            "--set",
            "output_dir=out",
            *to_migrate,
        ]
        for number, file in _report(program, migrate, folder) if to_migrate else ():
            output = Path(folder, str(number), "training_args.json")
            found[number].migrated = json.loads(output.read_text()) if output.exists() else None
            found[number].remarks = file["diagnostics"]
    return found

"""python3 -m tools.differential.fsdp PROGRAM: trains with real FSDP, before and after a move.

A run that is written must train as before, or have the cause in its report. One that is refused
must fail or differ. `check` must give an error for each that dies, and for none that trains.
"""

from __future__ import annotations

import argparse
import math
import random
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from tools.real.environments import NEWEST

from .fsdp_draw import SOURCES, Run, draw_run
from .fsdp_lab import Result, train_all

# The old releases log four decimals, and bfloat16 has under three digits.
TOLERANCE, HALF_TOLERANCE = 3e-4, 3e-2


@dataclass
class Move:
    files: dict[str, str]  # as written; after a refusal, as they would be without it
    is_refused: bool
    report: str
    has_error: bool  # by `check`, on the target


def move(program: Path, run: Run) -> Move:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / ".git").mkdir()
        for file, text in run.files.items():
            (folder / file).write_text(text, encoding="utf-8")

        def call(*words: str) -> subprocess.CompletedProcess[str]:
            return subprocess.run([program, *words], cwd=folder, capture_output=True, text=True)

        version = ["--fsdp-version", "2"] * (run.version == 2)
        migrating = ["migrate", "run.json", "--from", run.source, "--to", "latest", "-o", "-"]
        if run.command == "upgrade":
            done = call("upgrade", "--allow-dirty", *version)
        else:
            done = call(*migrating, *version)
        if "launch.yaml" in run.files and done.returncode != 0:
            forced = run.files["launch.yaml"].replace("  fsdp_sharding_strategy", "  #")
            forced += "  fsdp_version: 2\n  fsdp_reshard_after_forward: true\n"
            (folder / "launch.yaml").write_text(forced, encoding="utf-8")
        elif run.command == "migrate" or done.returncode != 0:
            for file in run.files.keys() & {"run.json", "fsdp.json"}:
                (folder / file).write_text(run.files[file], encoding="utf-8")
            written = call(*migrating, *version, "--best-effort").stdout
            (folder / "run.json").write_text(written, encoding="utf-8")
        files = {file: (folder / file).read_text(encoding="utf-8") for file in run.files}
        named = [file for file in ("run.json", "run.sh") if file in files]
        checked = call("check", "--to", "latest", *named)
        report = done.stderr if run.command == "migrate" else done.stdout
        return Move(files, done.returncode != 0, report, checked.returncode != 0)


def difference(run: Run, old: Result, new: Result) -> str:
    if "error" in new:
        return f"dies ({new['error'][:120]})"
    tolerance = HALF_TOLERANCE if "bf16" in run.files["run.json"] else TOLERANCE
    for kind in ("losses", "norms"):
        # Before 4.38 no norm is logged.
        pairs = [(a, b) for a, b in zip(old[kind], new[kind], strict=True) if a]
        if not all(
            math.isclose(
                a, b, rel_tol=tolerance * (10 if kind == "norms" else 0), abs_tol=tolerance
            )
            for a, b in pairs
        ):
            return f"other {kind}: {old[kind]} and {new[kind]}"
    if new["version"] != run.version:
        return f"FSDP{new['version']}"
    # FSDP2 makes units of the embeddings and the head by itself, and FSDP1 of adapters.
    lost = {unit for unit in old["units"] if "lora_" not in unit} - set(new["units"])
    if lost or (run.version == 1 and not run.lora and old["units"] != new["units"]):
        return f"other units: {old['units']} and {new['units']}"
    return "saves no model" if old["loads"] and not new["loads"] else ""


def verdict(run: Run, moved: Move, old: Result, new: Result) -> str:
    """It starts with FAULT if the program is wrong."""
    if moved.has_error != ("error" in new):
        return f"FAULT of check: {new.get('error', 'trains')}"
    if "error" in old:
        return "did not train on its source"
    differs = difference(run, old, new)
    if moved.is_refused:
        if differs:
            return "refused, and fails or differs"
        return "left to a person, for dropout" if "dropout" in moved.report else "FAULT: refused"
    if not differs:
        return "trains the same"
    is_named = differs.startswith("other units") and run.lora and "PEFT" in moved.report
    return "wraps otherwise, and the report says so" if is_named else f"FAULT: {differs}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=lambda path: Path(path).resolve())
    parser.add_argument("--runs", type=int, default=350)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only-migrate", action="store_true", help="for a program without upgrade")
    options = parser.parse_args()
    draw = random.Random(options.seed)
    runs = [draw_run(draw) for _ in range(options.runs)]
    if options.only_migrate:
        runs = [run for run in runs if run.command == "migrate"]
    before: dict[int, Result] = {}
    for source in SOURCES:
        some = {i: run.case(run.files) for i, run in enumerate(runs) if run.source == source}
        before |= zip(some, train_all(source, list(some.values())), strict=True)
    moves = [move(options.program, run) for run in runs]
    after = train_all(NEWEST, [run.case(m.files) for run, m in zip(runs, moves, strict=True)])
    counts: Counter[str] = Counter()
    for index, run in enumerate(runs):
        said = verdict(run, moves[index], before[index], after[index])
        counts[said.partition(":")[0]] += 1
        if said.startswith("FAULT"):
            print(f"run {index}: {said[:200]}\n  {run}")
    for said, count in counts.most_common():
        print(f"{count:4} {said}")
    sys.exit(any(said.startswith("FAULT") for said in counts))


if __name__ == "__main__":
    main()

"""The rows of `list` and `diff`."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from .bench import Bench
from .timing import Command, Row, medians, within

MOST_MEMORY = 150  # MiB
GROWTH = 4


def own_key_store(folder: Path, count: int) -> Path:
    """Runs of which each has a setting that no other has."""
    for number in range(count):
        run = folder / f"model-{number // 100}" / f"checkpoint-{number}"
        run.mkdir(parents=True)
        settings = {"output_dir": "out", "seed": number % 7, f"option_{number}": number}
        (run / "training_args.json").write_text(json.dumps(settings), encoding="utf-8")
    os.sync()
    return folder


def require_ending(command: Command, start_of_last_line: str) -> None:
    """Exit code 1 is also that of a failure, which would be quick."""
    done = subprocess.run(command, capture_output=True, text=True)
    last_line = done.stdout.rstrip().rpartition("\n")[2]
    if "error" in done.stderr or not last_line.startswith(start_of_last_line):
        sys.exit(f"`{command[1]}` ended with {last_line!r}:\n{done.stderr[-2000:]}")


def store(bench: Bench) -> Iterator[Row]:
    commands: dict[str, Command] = {
        name: [bench.program, *name.split(), bench.store]
        for name in ("list", "diff", "diff --format json")
    }
    require_ending(commands["list"], f"{bench.count} runs")
    require_ending(commands["diff --format json"], "}")
    dry_run, *times = medians(
        min(bench.runs, 3), bench.dry_run(bench.store), *commands.values(), most_exit_code=1
    )
    for (name, command), ours in zip(commands.items(), times):
        job = f"`{name}` on {bench.count:,} runs"
        yield within(job, ours, "`migrate --dry-run`", dry_run, 3)
        yield bench.memory(job, command, MOST_MEMORY)


def own_keys(bench: Bench) -> Iterator[Row]:
    """Four times the runs take four times as long if the growth is linear, and else sixteen."""
    fewer = bench.count // GROWTH
    small = own_key_store(bench.folder / "few-keys", fewer)
    large = own_key_store(bench.folder / "many-keys", bench.count)
    for name, ending in (("list", f"{bench.count} runs"), ("diff", f"{bench.count + 1} diff")):
        command: Command = [bench.program, name, large]
        require_ending(command, ending)
        before, ours = medians(
            min(bench.runs, 3), [bench.program, name, small], command, most_exit_code=1
        )
        job = f"`{name}` on {bench.count:,} runs, each with a key of its own"
        yield within(job, ours, f"{fewer:,} such runs", before, GROWTH + 1)
        yield bench.memory(job, command, MOST_MEMORY)

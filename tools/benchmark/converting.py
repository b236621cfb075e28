"""The rows for `migrate`."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from subprocess import PIPE

from .bench import TORCH_SIDE, Bench
from .timing import Command, Row, faster, medians, one_core, output_of, seconds, within

LOAD_ONE = "import sys, torch; print(torch.load(sys.argv[1], weights_only=False).to_json_string())"


def single(bench: Bench) -> Iterator[Row]:
    file = shutil.copyfile(bench.samples()[0], bench.folder / "training_args.bin")
    convert: Command = [bench.program, "migrate", file, "-o", "-"]
    ours, empty = medians(bench.runs * 20, convert, [bench.empty_program])
    [python] = medians(min(bench.runs, 3), [bench.python, "-c", LOAD_ONE, file])
    job = "one file, whole process"
    yield faster(job, ours, "`torch.load` and `to_json_string`, new process", python, 1000)
    yield within(job, ours, "an empty program linked the same way", empty, 2.5)


def loop(bench: Bench) -> Iterator[Row]:
    count = bench.count // 5  # short turns, since the machine's speed drifts
    command: Command = [bench.python, TORCH_SIDE, "loop"]
    with one_core(), subprocess.Popen(command, stdin=PIPE, stdout=PIPE, text=True) as python:
        assert python.stdin and python.stdout
        for kind, label in (("usual", ""), ("many", " with many settings")):
            store = bench.make_store(bench.folder / kind, count, kind)
            ours, theirs = [], []
            for _ in range(bench.runs):
                print(store, file=python.stdin, flush=True)
                theirs.append(float(python.stdout.readline()))
                ours.append(seconds(bench.dry_run(store, "-j", "1")))
            job = f"{count:,} files{label}, `--dry-run`, one thread"
            yield faster(job, median(ours), "a warm Python loop", median(theirs), 15)


def threads(bench: Bench) -> Iterator[Row]:
    cat: Command = ["find", bench.store, "-name", "training_args.bin", "-exec", "cat", "{}", "+"]
    # Shows how much of a second core the machine really gives.
    folders = sorted(bench.store.iterdir())
    halves = [bench.dry_run(folders[part], "-j", "1", *folders[part + 2 :: 2]) for part in (0, 1)]
    pair = " & ".join(shlex.join(map(str, half)) for half in halves) + "; wait"
    one, two, apart, reading = medians(
        bench.runs,
        bench.dry_run(bench.store, "-j", "1"),
        bench.dry_run(bench.store, "-j", "2"),
        ["sh", "-c", pair],
        cat,
    )
    job = f"{bench.count:,} files, `--dry-run`, two threads"
    yield faster(job, two, "one thread", one, 1.7)
    control = faster("the same files, half each for two processes", apart, "one thread", one, 0)
    yield control._replace(goal="none", met=None)
    yield within(job, two, "`find -exec cat {} +`", reading, 1)


def write(bench: Bench) -> Iterator[Row]:
    outputs, target = bench.folder / "outputs", bench.folder / "target"
    migrate: Command = [bench.program, "migrate", bench.store, "--out-dir"]
    output_of([*migrate, outputs])
    if len(list(outputs.rglob("*.json"))) != 2 * bench.count:
        sys.exit(f"trainargs did not write {bench.count} files, each with its origin file")

    def set_aside() -> None:
        # Not deleted: ext4 is slow to reuse inodes that were freed a moment ago.
        if target.exists():
            target.rename(Path(tempfile.mkdtemp(dir=bench.folder), "used"))

    copy: Command = ["cp", "-r", outputs, target]
    ours, copying = medians(min(bench.runs, 3), [*migrate, target], copy, before=set_aside)
    job = f"{bench.count:,} files with their origin files, written to `--out-dir`"
    yield within(job, ours, "`cp -r` of the outputs", copying, 3)


def scale(bench: Bench) -> Iterator[Row]:
    large = bench.folder / "large"
    large.mkdir()
    for part in range(10):
        output_of(["cp", "-al", bench.store, large / str(part)])
    os.sync()
    small, ours = medians(min(bench.runs, 3), bench.dry_run(bench.store), bench.dry_run(large))
    job = f"{bench.count * 10:,} files (ten hard links to each), `--dry-run`"
    yield within(job, ours, f"{bench.count:,} files", small, 11)
    yield bench.memory(job, bench.dry_run(large), 64)

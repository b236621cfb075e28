"""python3 -m tools.benchmark [ROW...]: times trainargs beside its alternatives, in one run.

Prints a Markdown table of medians, with a warm page cache. Needs micromamba, a C++ compiler and
GNU time. Every file is generated here, so torch.load sees no one else's pickle.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Union

from .real.environments import python_for

ROOT = Path(__file__).resolve().parents[1]
TORCH_SIDE = ROOT / "tools" / "benchmark_torch.py"
LINT = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "trainargs" / "lint"
RELEASE = "4.57"
DISTINCT_FILES = 100
LOAD_ONE = "import sys, torch; print(torch.load(sys.argv[1], weights_only=False).to_json_string())"

CLASS_NAMES = "TrainingArguments|(SFT|DPO|GRPO|KTO|Reward)Config"
PYTHON_PROJECT = {
    "requirements.txt": "transformers==4.36.2\naccelerate==0.25.0\n",
    "arguments.py": "from dataclasses import dataclass\n"
    "from transformers import TrainingArguments\n"
    "@dataclass\nclass Arguments(TrainingArguments):\n    flavour: str = 'mint'\n",
    "train.py": "from arguments import Arguments\n"
    + "def helper(x):\n    return [item * 2 for item in x if item]\n" * 200
    + "args = Arguments('out', evaluation_strategy='epoch', flavour='lime')\n",
}

Command = Sequence[Union[str, Path]]


class Row(NamedTuple):
    job: str
    ours: str
    against: str
    result: str
    goal: str
    met: bool | None


def output_of(command: Command) -> str:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{command[0]} exited with {done.returncode}:\n{done.stdout[-2000:]}{done.stderr}")
    return done.stdout


def seconds(command: Command, most_exit_code: int = 0) -> float:
    """Uses posix_spawn, since subprocess costs as much as the shortest commands here."""
    words, environment = [str(word) for word in command], dict(os.environb)
    silence = [(os.POSIX_SPAWN_OPEN, fd, os.devnull, os.O_WRONLY, 0) for fd in (1, 2)]
    start = time.perf_counter()
    _, status = os.waitpid(os.posix_spawnp(words[0], words, environment, file_actions=silence), 0)
    elapsed = time.perf_counter() - start
    if not 0 <= os.waitstatus_to_exitcode(status) <= most_exit_code:
        sys.exit(f"failed: {' '.join(words)[:300]}")
    return elapsed


def medians(
    runs: int, *commands: Command, before: Callable[[], None] | None = None, most_exit_code: int = 0
) -> list[float]:
    """Takes turns, so that noise falls on all alike. The first round only warms up."""
    times: list[list[float]] = [[] for _ in commands]
    for _ in range(runs + 1):
        for command, taken in zip(commands, times):
            if before:
                before()
            taken.append(seconds(command, most_exit_code))
    return [statistics.median(taken[1:]) for taken in times]


def linter(name: str) -> Path:
    path = Path(shutil.which(name) or LINT / "bin" / name)
    if not path.exists():
        sys.exit(f"{name} is missing: `.ci/run python` installs it")
    return path


def spell(duration: float) -> str:
    return f"{duration:.2f} s" if duration >= 1 else f"{duration * 1000:.3g} ms"


def faster(job: str, ours: float, rival: str, theirs: float, goal: float) -> Row:
    ratio = theirs / ours
    result, against = f"{ratio:,.2f} times faster", f"{rival}: {spell(theirs)}"
    return Row(job, spell(ours), against, result, f"at least {goal:,}", ratio >= goal)


def within(job: str, ours: float, rival: str, theirs: float, goal: float) -> Row:
    ratio = ours / theirs
    result, against = f"{ratio:.2f} times as long", f"{rival}: {spell(theirs)}"
    return Row(job, spell(ours), against, result, f"at most {goal}", ratio <= goal)


class Benchmark:
    def __init__(
        self, program: Path, folder: Path, count: int, runs: int, checkouts: Path | None
    ) -> None:
        self.checkouts = checkouts
        self.program, self.folder, self.count, self.runs = program, folder, count, runs
        self.python = python_for(RELEASE)

    @cached_property
    def samples(self) -> list[Path]:
        folder = self.folder / "samples"
        folder.mkdir()
        output_of([self.python, TORCH_SIDE, "generate", folder, str(DISTINCT_FILES)])
        return sorted(folder.iterdir())

    def make_store(self, store: Path, count: int) -> Path:
        for number in range(count):
            run = store / f"model-{number // 100}" / f"checkpoint-{number}"
            run.mkdir(parents=True)
            shutil.copyfile(self.samples[number % DISTINCT_FILES], run / "training_args.bin")
        report = json.loads(output_of([*self.dry_run(store), "--format", "json"]))
        if [file["status"] for file in report["files"]] != ["would-write"] * count:
            sys.exit(f"trainargs did not convert all {count} files")
        os.sync()
        return store

    @cached_property
    def store(self) -> Path:
        return self.make_store(self.folder / "store", self.count)

    def dry_run(self, store: Path, *flags: str | Path) -> Command:
        return [self.program, "migrate", store, "--dry-run", *flags]

    def empty_program(self) -> Path:
        """Static if trainargs is, and otherwise with the same shared libraries."""
        listed = subprocess.run(["ldd", self.program], capture_output=True, text=True).stdout
        libraries = re.findall(r"=> (/\S+)", listed)
        static = ["-static", "-Wl,--gc-sections"]
        linking = ["-Wl,--no-as-needed", *libraries] if libraries else static
        source, program = self.folder / "empty.cc", self.folder / "empty"
        source.write_text("int main() {}\n")
        output_of(["c++", "-O2", source, "-o", program, *linking])
        return program

    def single(self) -> Iterator[Row]:
        file = shutil.copyfile(self.samples[0], self.folder / "training_args.bin")
        convert: Command = [self.program, "migrate", file, "-o", "-"]
        ours, empty = medians(self.runs * 20, convert, [self.empty_program()])
        [python] = medians(min(self.runs, 3), [self.python, "-c", LOAD_ONE, file])
        job = "one file, whole process"
        yield faster(job, ours, "`torch.load` and `to_json_string`, new process", python, 1000)
        yield within(job, ours, "an empty program linked the same way", empty, 2)

    def loop(self) -> Iterator[Row]:
        [ours] = medians(self.runs, self.dry_run(self.store, "-j", "1"))
        python = float(output_of([self.python, TORCH_SIDE, "loop", self.store]))
        job = f"{self.count:,} files, `--dry-run`, one thread"
        yield faster(job, ours, "a warm Python loop, run once", python, 10)

    def threads(self) -> Iterator[Row]:
        cat: Command = ["find", self.store, "-name", "training_args.bin", "-exec", "cat", "{}", "+"]
        # Shows how much of a second core the machine really gives.
        folders = sorted(self.store.iterdir())
        halves = [
            self.dry_run(folders[part], "-j", "1", *folders[part + 2 :: 2]) for part in (0, 1)
        ]
        pair = " & ".join(shlex.join(map(str, half)) for half in halves) + "; wait"
        one, two, apart, reading = medians(
            self.runs,
            self.dry_run(self.store, "-j", "1"),
            self.dry_run(self.store, "-j", "2"),
            ["sh", "-c", pair],
            cat,
        )
        job = f"{self.count:,} files, `--dry-run`, two threads"
        yield faster(job, two, "one thread", one, 1.7)
        control = faster("the same files, half each for two processes", apart, "one thread", one, 0)
        yield control._replace(goal="none", met=None)
        yield within(job, two, "`find -exec cat {} +`", reading, 1.5)

    def write(self) -> Iterator[Row]:
        outputs, target = self.folder / "outputs", self.folder / "target"
        migrate: Command = [self.program, "migrate", self.store, "--out-dir"]
        output_of([*migrate, outputs])
        if len(list(outputs.rglob("training_args.json"))) != self.count:
            sys.exit(f"trainargs did not write {self.count} files")

        def set_aside() -> None:
            # Not deleted: ext4 is slow to reuse inodes that were freed a moment ago.
            if target.exists():
                target.rename(Path(tempfile.mkdtemp(dir=self.folder), "used"))

        copy: Command = ["cp", "-r", outputs, target]
        ours, copying = medians(min(self.runs, 3), [*migrate, target], copy, before=set_aside)
        job = f"{self.count:,} files, written to `--out-dir`"
        yield within(job, ours, "`cp -r` of the outputs", copying, 3)

    def check(self) -> Iterator[Row]:
        rival = linter("check-jsonschema")
        store, folder = self.make_store(self.folder / "small", 100), self.folder / "configs"
        output_of([self.program, "migrate", store, "--to", RELEASE, "--out-dir", folder])
        configs = sorted(folder.rglob("training_args.json"))
        schema = self.folder / "schema.json"
        schema.write_text(output_of([self.program, "schema", "--to", RELEASE]), encoding="utf-8")
        ours, theirs = medians(
            self.runs,
            [self.program, "check", "--to", RELEASE, *configs],
            [rival, "--schemafile", schema, *configs],
        )
        job = f"`check` on {len(configs)} configs"
        yield faster(job, ours, "`check-jsonschema` with our schema", theirs, 50)

    def scale(self) -> Iterator[Row]:
        large = self.folder / "large"
        large.mkdir()
        for part in range(10):
            output_of(["cp", "-al", self.store, large / str(part)])
        os.sync()
        small, ours = medians(min(self.runs, 3), self.dry_run(self.store), self.dry_run(large))
        job = f"{self.count * 10:,} files (ten hard links to each), `--dry-run`"
        yield within(job, ours, f"{self.count:,} files", small, 11)
        yield self.memory(job, self.dry_run(large), 64)

    def memory(self, job: str, command: Command, goal: int) -> Row:
        # Through GNU time, since a child of this process would inherit its peak.
        seconds(["time", "-q", "-f", "%M", "-o", self.folder / "peak", *command], most_exit_code=1)
        peak = int((self.folder / "peak").read_text()) / 1024
        return Row(job, f"{peak:.1f} MiB", "", "peak memory", f"under {goal} MiB", peak < goal)

    def repositories(self) -> Iterator[Row]:
        if self.checkouts is None:
            return
        check: Command = [self.program, "check", self.checkouts]
        # The projects' own settings would make ruff skip files, or refuse to start.
        ruff: Command = [linter("ruff"), "check", "--no-cache", "--isolated", self.checkouts]
        grep: Command = ["grep", "-rlE", CLASS_NAMES, self.checkouts]
        ours, linting, searching = medians(min(self.runs, 3), check, ruff, grep, most_exit_code=1)
        job = f"`check` on {len(list(self.checkouts.iterdir()))} repositories"
        yield faster(job, ours, "`ruff check --no-cache`", linting, 5)
        yield within(job, ours, "`grep -rl` for the class names", searching, 3)
        yield self.memory(job, check, 100)

    def python_file(self) -> Iterator[Row]:
        project = self.folder / "project"
        (project / ".git").mkdir(parents=True)
        for name, text in PYTHON_PROJECT.items():
            (project / name).write_text(text, encoding="utf-8")
        check: Command = [self.program, "check", project / "train.py"]
        ours, empty = medians(self.runs * 20, check, [self.empty_program()])
        yield within(
            "`check` on a Python file with its project", ours, "an empty program", empty, 20
        )


ROWS = {
    row.__name__: row
    for row in (
        Benchmark.single,
        Benchmark.loop,
        Benchmark.threads,
        Benchmark.check,
        Benchmark.repositories,
        Benchmark.python_file,
        Benchmark.scale,
        Benchmark.write,
    )
}


def hardware(folder: Path) -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    file_system = output_of(["df", "--output=fstype", folder]).split()[-1]
    return (
        f"{model[1] if model else os.uname().machine}, {len(os.sched_getaffinity(0))} cores, "
        f"{memory:.0f} GiB, {file_system}, Linux {os.uname().release.split('-')[0]}; "
        f"Transformers {RELEASE}; load average {os.getloadavg()[0]:.1f} at the start."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"of {', '.join(ROWS)}")
    parser.add_argument("--program", type=Path, help="default: build/trainargs, brought up to date")
    parser.add_argument("--files", type=int, default=10_000, help="size of the store")
    parser.add_argument("--runs", type=int, default=15, help="timed runs of each batch command")
    parser.add_argument("--folder", type=Path, help="where the temporary files go")
    parser.add_argument("--checkouts", type=Path, help="a folder of repositories, for that row")
    options = parser.parse_args()
    if unknown := [name for name in options.rows if name not in ROWS]:
        parser.error(f"no row is called {unknown[0]}")
    if options.files < 200 or options.runs < 1:
        parser.error("--files must be at least 200, and --runs at least 1")
    if not options.program:
        subprocess.run([ROOT / "tools" / "build.sh", "build"], check=True)
    program = (options.program or ROOT / "build" / "trainargs").resolve()

    # Python would otherwise compile torch afresh at each start, which flatters us.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory(prefix="trainargs-benchmark-", dir=options.folder) as name:
        benchmark = Benchmark(program, Path(name), options.files, options.runs, options.checkouts)
        print(hardware(Path(name)), end="\n\n")
        print("| job | trainargs | against | result | goal | met |")
        print("| --- | --- | --- | --- | --- | --- |")
        for selected in dict.fromkeys(options.rows or ROWS):
            for row in ROWS[selected](benchmark):
                verdict = {True: "yes", False: "no", None: ""}[row.met]
                print(f"| {' | '.join(row[:-1])} | {verdict} |", flush=True)


if __name__ == "__main__":
    main()

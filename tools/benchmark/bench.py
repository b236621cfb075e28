"""What the rows share: the program, the stores of checkpoints, and the empty program."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tools.real.environments import python_for

from .timing import Command, Row, output_of, seconds

TORCH_SIDE = Path(__file__).with_name("torch_side.py")
RELEASE = "4.57"
DISTINCT_FILES = 100


def installed(program: Path, folder: Path) -> Path:
    """A copy, as an installer makes one. Until it leaves the page cache, the linker's own file lies
    there in small pieces, which take longer to map."""
    (folder / "bin").mkdir(exist_ok=True)
    return Path(shutil.copy(program, folder / "bin"))


@dataclass
class Bench:
    program: Path
    folder: Path
    count: int  # of the files in the store
    runs: int
    checkouts: Path | None

    @cached_property
    def python(self) -> Path:
        return python_for(RELEASE)

    @cached_property
    def generated(self) -> Path:
        folder = self.folder / "samples"
        output_of([self.python, TORCH_SIDE, "generate", folder, str(DISTINCT_FILES)])
        return folder

    def samples(self, kind: str = "usual") -> list[Path]:
        """Checkpoints with the `usual` number of settings, or with `many`."""
        return sorted((self.generated / kind).iterdir())

    def make_store(self, store: Path, count: int, kind: str = "usual") -> Path:
        samples = self.samples(kind)
        for number in range(count):
            run = store / f"model-{number // 100}" / f"checkpoint-{number}"
            run.mkdir(parents=True)
            shutil.copyfile(samples[number % DISTINCT_FILES], run / "training_args.bin")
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

    @cached_property
    def empty_program(self) -> Path:
        """Static if trainargs is, and otherwise with the same shared libraries."""
        listed = subprocess.run(["ldd", self.program], capture_output=True, text=True).stdout
        libraries = re.findall(r"=> (/\S+)", listed)
        static = ["-static", "-Wl,--gc-sections"]
        linking = ["-Wl,--no-as-needed", *libraries] if libraries else static
        source, program = self.folder / "empty.cc", self.folder / "empty"
        source.write_text("int main() {}\n")
        output_of(["c++", "-O2", source, "-o", program, *linking])
        return installed(program, self.folder)

    def memory(self, job: str, command: Command, goal: int) -> Row:
        # Through GNU time, since a child of this process would inherit its peak.
        seconds(["time", "-q", "-f", "%M", "-o", self.folder / "peak", *command], most_exit_code=1)
        peak = int((self.folder / "peak").read_text()) / 1024
        return Row(job, f"{peak:.1f} MiB", "", "peak memory", f"under {goal} MiB", peak < goal)

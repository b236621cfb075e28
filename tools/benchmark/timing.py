"""Times commands, and holds the times against a goal."""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, Union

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


@contextmanager
def one_core() -> Iterator[None]:
    """Keeps all that is started on the same core: those of a shared machine differ in speed."""
    usable = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(usable)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, usable)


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

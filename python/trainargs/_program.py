"""Finds the program and runs it."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, Union

from trainargs._findings import ProgramError, UsageError

AnyPath = Union[str, bytes, "os.PathLike[str]", "os.PathLike[bytes]"]

_OVERRIDE = "TRAINARGS_PROGRAM"
_USAGE_EXIT_CODE = 2
_FAULT_PREFIX = "trainargs: error: "


def _script_folders() -> Iterator[str]:
    """Those of this copy of the package come first, since another may hold another version."""
    site = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    # Linked in from a cache or store, the package may be far from the folder it is seen in.
    for packages in dict.fromkeys([site, os.path.realpath(site)]):
        if os.path.basename(packages) not in ("site-packages", "dist-packages"):  # --target
            yield os.path.join(packages, "bin")
            yield os.path.join(packages, "Scripts")
            continue
        # An environment, --user, --prefix and pip's build overlay all have one of these layouts.
        parent = os.path.dirname(packages)
        prefix = os.path.dirname(parent)
        yield os.path.join(parent, "Scripts")  # Python311/site-packages
        yield os.path.join(prefix, "Scripts")  # Lib/site-packages
        yield os.path.join(os.path.dirname(prefix), "bin")  # lib/python3.11/site-packages

    import sysconfig

    yield sysconfig.get_path("scripts")


def find_program() -> str:
    """Never from the PATH, whose `trainargs` may be of any version."""
    if named := os.environ.get(_OVERRIDE):
        if not os.path.isfile(named):
            raise ProgramError(f"{_OVERRIDE} names {named}, which is no file")
        return os.path.abspath(named)
    name = "trainargs.exe" if sys.platform == "win32" else "trainargs"
    searched = []
    for folder in _script_folders():
        if os.path.isfile(program := os.path.join(folder, name)):
            return program
        searched.append(folder)
    raise ProgramError(
        f"the program {name} is in none of {', '.join(dict.fromkeys(searched))}; "
        f"install trainargs again, or set {_OVERRIDE} to the program's path"
    )


def environment() -> dict[str, str]:
    """Makes the stack `installed` mean this interpreter, whichever one the shell has active."""
    folders = [os.path.abspath(entry) for entry in sys.path if isinstance(entry, str)]
    python = {"VIRTUAL_ENV": sys.prefix, "TRAINARGS_PYTHON": sys.executable}
    return {**os.environ, **python, "PYTHONPATH": os.pathsep.join(folders)}


def path_argument(path: AnyPath) -> str:
    name = os.fsdecode(path)
    if not name or "\0" in name:
        raise UsageError(f"{name!r} is no path")
    return os.path.join(os.curdir, name) if name.startswith("-") else name


def names_in(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def flags(name: str, values: str | Iterable[str] | None) -> list[str]:
    """The flag once for each value."""
    if isinstance(values, float):
        raise UsageError(f'give the release as text, such as "4.50": {values} may have lost a zero')
    return [] if values is None else [f"--{name}={value}" for value in names_in(values)]


class Answer(NamedTuple):
    exit_code: int
    out: str
    err: str

    def fault(self) -> ProgramError:
        said = self.err.strip()[-2000:] or "it printed no cause"
        return ProgramError(f"trainargs ended with exit code {self.exit_code}: {said}")

    def document(self, text: str) -> dict[str, Any]:
        """The JSON object that starts a line of `text`, which is `out` or `err`."""
        start = f"\n{text}".find("\n{")
        try:
            document: dict[str, Any] = json.JSONDecoder().raw_decode(text, max(start, 0))[0]
        except ValueError:
            raise self.fault() from None
        if not isinstance(document, dict):
            raise self.fault()
        return document


def run(command: str, *words: str, stdin: bytes = b"", timeout: float | None = None) -> Answer:
    program = find_program()
    try:
        done = subprocess.run(
            [program, command, "--format=json", "--color=never", *words],
            input=stdin,
            capture_output=True,
            env=environment(),
            timeout=timeout,
            close_fds=False,  # allows posix_spawn: a training process may be too large to fork
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ProgramError(f"cannot run {program}: {error}") from error
    # The program writes UTF-8 in every locale.
    out, err = (stream.decode("utf-8", "surrogateescape") for stream in (done.stdout, done.stderr))
    answer = Answer(done.returncode, out, err)
    if answer.exit_code == _USAGE_EXIT_CODE and _FAULT_PREFIX in err:
        raise UsageError(err.partition(_FAULT_PREFIX)[2].splitlines()[0])
    if answer.exit_code not in (0, 1):
        raise answer.fault()
    return answer

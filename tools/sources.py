"""Prints the C++ sources below a folder that are built for a system: `sources.py src/fs linux`."""

from __future__ import annotations

import sys
from pathlib import Path

# A source whose name has one of these words is built only for those systems.
_SYSTEMS = {
    "posix": ("linux", "darwin"),
    "linux": ("linux",),
    "macos": ("darwin",),
    "win32": ("windows",),
    "windows": ("windows",),
}
# Each of these is a program of its own.
_PROGRAMS = ("main", "list_calls")


def _systems_of(source: Path) -> tuple[str, ...]:
    return next((_SYSTEMS[word] for word in source.stem.split("_") if word in _SYSTEMS), ())


def sources_for(folder: Path, system: str) -> list[Path]:
    """The system's own come last, so that in a unity build its macros reach no other file."""
    found = sorted(path for path in folder.rglob("*.cc") if path.stem not in _PROGRAMS)
    common = [path for path in found if not _systems_of(path)]
    return common + [path for path in found if system in _systems_of(path)]


if __name__ == "__main__":
    root = Path(sys.argv[1])
    for source in sources_for(root, sys.argv[2]):
        print(source.relative_to(root.parent).as_posix())

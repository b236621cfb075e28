"""Hands out the text of upstream files. Upstream code is parsed, never imported."""

import os
import subprocess
from pathlib import Path
from typing import Protocol

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "trainargs"


class Source(Protocol):
    def read(self, path: str) -> str:
        """The file's text, or "" if this release has no such file."""


class CondaPackage:
    """One conda-forge build of Transformers, unpacked without its dependencies."""

    def __init__(self, version: str) -> None:
        prefix = CACHE / "sources" / f"transformers-{version}"
        if not prefix.exists():
            create = ["micromamba", "create", "-q", "-y", "--no-pyc", "--no-deps"]
            spec = f"transformers={version}"
            subprocess.run([*create, "-c", "conda-forge", "-p", str(prefix), spec], check=True)
        self.root = next(prefix.glob("**/transformers/training_args.py")).parent

    def read(self, path: str) -> str:
        file = self.root / path
        return file.read_text(encoding="utf-8") if file.exists() else ""


class GitTag:
    """A tag of a local clone."""

    def __init__(self, clone: Path, tag: str, folder: str = "") -> None:
        self.clone, self.tag, self.folder = clone, tag, folder
        self.paths = git(clone, "ls-tree", "-r", "--name-only", f"{tag}:{folder}").split("\n")

    def read(self, path: str) -> str:
        if path not in self.paths:
            return ""
        return git(self.clone, "show", f"{self.tag}:{Path(self.folder, path)}")


def git(clone: Path, *words: str) -> str:
    command = ["git", "-C", str(clone), *words]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout

"""Hands out the text of upstream files. Upstream code is parsed, never imported."""

import os
import re
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Protocol

from . import history

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "trainargs"

# pip, unable to start a process. It unpacks a source archive, and then cannot run its setup.py.
_PIP_WITHOUT_BUILDS = """
import runpy, sys

def refuse_processes(event, _):
    if event == "subprocess.Popen":
        raise PermissionError("the package is only to be read")

sys.addaudithook(refuse_processes)
runpy.run_module("pip", run_name="__main__")
"""


class Source(Protocol):
    def read(self, path: str) -> str:
        """The file's text, or "" if this release has no such file."""


def _pip(*words: str, scratch: Path | None = None) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-c", _PIP_WITHOUT_BUILDS, *words, "--ignore-requires-python"]
    environment = os.environ | ({"TMPDIR": str(scratch)} if scratch else {})
    return subprocess.run(command, capture_output=True, text=True, env=environment)


def published_versions(package: str, python: str = "") -> list[str]:
    """The package's final versions on PyPI, oldest first. Yanked ones are left out.

    Of a compiled package, pip lists only those that have a wheel for this Python, or for `python`.
    """
    options = ["--python-version", python, "--only-binary=:all:"] if python else []
    answer = _pip("index", "versions", package, *options)
    listed = re.search(r"^Available versions: (.*)", answer.stdout, re.MULTILINE)
    if listed is None:
        raise SystemExit(f"pip cannot list the versions of {package}:\n{answer.stderr}")
    final = [v for v in listed[1].split(", ") if re.fullmatch(r"\d+(\.\d+)+", v)]
    return sorted(final, key=history.version_key)


def minor_releases(package: str, since: str = "0.0", python: str = "") -> dict[str, str]:
    """Each minor release from `since` on with its last patch, oldest first: {"4.57": "4.57.6"}."""
    return {
        history.minor(version): version
        for version in published_versions(package, python)
        if history.version_key(version) >= history.version_key(since)
    }


def _unpacked(package: str, version: str) -> Path:
    """The cached files of the version's wheel or, where it has none, of its source archive."""
    home = CACHE / "packages" / f"{package}-{version}"
    if home.exists():
        return home
    home.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=home.parent) as name:
        scratch = Path(name)
        options = ["--no-deps", "--no-clean", "--prefer-binary", "--dest", name]
        answer = _pip("download", f"{package}=={version}", *options, scratch=scratch)
        if wheel := next(scratch.glob("*.whl"), None):
            files = scratch / "wheel"
            with zipfile.ZipFile(wheel) as archive:
                archive.extractall(files)
        elif metadata := next(scratch.glob("pip-download-*/*/PKG-INFO"), None):
            files = metadata.parent
        else:
            raise SystemExit(f"pip cannot download {package} {version}:\n{answer.stderr}")
        if not home.exists():  # another process may have been quicker
            files.rename(home)
    return home


class PypiPackage:
    """One published version, without its dependencies. Paths start at `folder` inside it."""

    def __init__(self, package: str, version: str, folder: str = "") -> None:
        self.home = _unpacked(package, version)
        # A source archive may keep its code under src/.
        self.root = (self.home / "src" if (self.home / "src").is_dir() else self.home) / folder

    def read(self, path: str) -> str:
        file = self.root / path
        return file.read_text(encoding="utf-8") if file.is_file() else ""

    @property
    def paths(self) -> list[str]:
        """Every Python file."""
        return sorted(file.relative_to(self.root).as_posix() for file in self.root.rglob("*.py"))

    def metadata(self) -> str:
        """The package's core metadata, with its `Requires-Dist` lines."""
        file = next(self.home.glob("*.dist-info/METADATA"), self.home / "PKG-INFO")
        return file.read_text(encoding="utf-8")

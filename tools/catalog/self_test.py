"""python3 -m tools.catalog.self_test: forgets PEFT's newest version in a copy of the catalog, and
sees that `update` brings back just what the catalog has. It reads packages from PyPI."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from . import library_file
from .history import SCHEMAS

_UPDATE = """
import sys
from tools.catalog import __main__, library_file
known = library_file.load("peft")
del known[sys.argv[1]]
library_file.save("peft", known)
assert sys.argv[1] not in library_file.load("peft")
__main__.update(again=False)
"""


def main() -> None:
    newest = list(library_file.load("peft"))[-1]
    with tempfile.TemporaryDirectory() as name:
        copy = Path(name)
        for folder in ("schemas", "tools", "docs"):
            shutil.copytree(SCHEMAS.parent / folder, copy / folder)
        shutil.rmtree(copy / "schemas" / "api")
        subprocess.run([sys.executable, "-c", _UPDATE, newest], cwd=copy, check=True)
        changed = [
            str(path.relative_to(SCHEMAS))
            for path in sorted(SCHEMAS.rglob("peft*.json"))
            if json.loads(path.read_bytes())
            != json.loads((copy / "schemas" / path.relative_to(SCHEMAS)).read_bytes())
        ]
    if changed:
        names = ", ".join(changed)
        sys.exit(f"`update` gives other contents, as it does once PEFT has a new release: {names}")
    print(f"`update` restores PEFT {newest}, and its table of names")


if __name__ == "__main__":
    main()

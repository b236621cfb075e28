"""The build backend: meson-python, but for one case.

pre-commit always runs `pip install .` in its clone of a hook, which would compile the program. So
the `-wheel` hooks pass the setting `released`, and get an empty wheel that only depends on the
released one of this version.
"""

from __future__ import annotations

import base64
import hashlib
import re
import zipfile
from pathlib import Path
from typing import Any

Settings = dict[str, Any]


def _version() -> str:
    found = re.search(r"^ +version: '(.+)',$", Path("meson.build").read_text("utf-8"), re.MULTILINE)
    if not found:
        raise RuntimeError("meson.build names no version")
    return found[1]


def _record_line(path: str, text: str) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(text.encode()).digest()).decode().rstrip("=")
    return f"{path},sha256={digest},{len(text)}\n"


def _write_pointer(folder: str) -> str:
    version = _version()
    stem = f"trainargs_hooks-{version}"
    files = {
        f"{stem}.dist-info/METADATA": "Metadata-Version: 2.1\nName: trainargs-hooks\n"
        f"Version: {version}\nRequires-Dist: trainargs=={version}\n",
        f"{stem}.dist-info/WHEEL": "Wheel-Version: 1.0\nGenerator: trainargs\n"
        "Root-Is-Purelib: true\nTag: py3-none-any\n",
    }
    record = f"{stem}.dist-info/RECORD"
    files[record] = "".join(_record_line(*file) for file in files.items()) + f"{record},,\n"
    name = f"{stem}-py3-none-any.whl"
    with zipfile.ZipFile(Path(folder, name), "w") as wheel:
        for path, text in files.items():
            wheel.writestr(path, text)
    return name


def __getattr__(hook: str) -> Any:
    """The other hooks are meson-python's, where that is installed."""
    try:
        import mesonpy
    except ImportError:
        raise AttributeError(hook) from None
    return getattr(mesonpy, hook)


def build_wheel(
    wheel_directory: str,
    config_settings: Settings | None = None,
    metadata_directory: str | None = None,
) -> str:
    if "released" in (config_settings or {}):
        return _write_pointer(wheel_directory)
    import mesonpy

    return str(mesonpy.build_wheel(wheel_directory, config_settings, metadata_directory))

"""python3 -m tools.catalog.embed_launcher_flags FILE: compiles schemas/launcher_flags.json."""

import sys
from pathlib import Path

from . import history
from .embed import braces, definitions, text


def source() -> str:
    rows = [
        braces(
            f"Launcher::{launcher}",
            text(name),
            f"LauncherFlag::Takes::{flag['takes']}",
            text(flag.get("short", "")),
            flag.get("dashes", False),
            text(" ".join(flag.get("choices", []))),
            text(flag.get("block", "")),
        )
        for launcher, flags in history.load("launcher_flags.json").items()
        for name, flag in flags.items()
    ]
    body = ",\n".join(rows)
    lines = [
        f"constexpr LauncherFlag kRows[] = {{\n{body}}};",
        "constinit const std::span<const LauncherFlag> kLauncherFlags = kRows;",
    ]
    return definitions("embed_launcher_flags", "syntax/shell/launcher_flags.h", lines)


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(source(), encoding="utf-8")

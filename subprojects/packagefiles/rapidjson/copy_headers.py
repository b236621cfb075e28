"""Copies the headers into the folder that is given, without GenericStringRef's assignment."""

import sys
from pathlib import Path

for header in Path("include").rglob("*.h"):
    copy = Path(sys.argv[1], header.relative_to("include"))
    lines = header.read_bytes().splitlines(keepends=True)
    text = b"".join(line for line in lines if b"GenericStringRef& operator=" not in line)
    if not copy.exists() or copy.read_bytes() != text:
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(text)

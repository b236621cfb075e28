"""page_template.py PAGE.html OUT.h: the report's page as two strings, before and after its data."""

import base64
import hashlib
import re
import sys
from pathlib import Path


def main() -> None:
    page = Path(sys.argv[1]).read_text(encoding="utf-8")
    script = re.findall(r"<script>(.*)</script>", page, re.DOTALL)[0]
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    head, tail = page.replace("SCRIPT_DIGEST", digest).split("REPORT_DATA")
    constants = "".join(
        f'inline constexpr std::string_view {name} = R"page({text})page";\n'
        for name, text in (("kPageHead", head), ("kPageTail", tail))
    )
    Path(sys.argv[2]).write_text(f"#pragma once\n#include <string_view>\n{constants}", "utf-8")


if __name__ == "__main__":
    main()

"""Makes each import of the libraries that a project's training files have, and prints the failures.

Only those statements run, and none of the project's code.
"""

from __future__ import annotations

import ast
import sys
from pathlib import Path

from tools.differential.breaks_worker import LIBRARIES, python_files, training_files, unguarded


def main() -> None:
    statements = {
        ast.unparse(node)
        for file in training_files(python_files(Path(sys.argv[1])))
        for node in unguarded(file.tree)
        if (paths := [path for _, path in file.imports(node)])
        and not getattr(node, "level", 0)
        and all(path.partition(".")[0] in LIBRARIES for path in paths)
    }
    failures = 0
    for statement in sorted(statements):
        try:
            exec(statement, {})
        except Exception as error:
            print(f"  {statement[:80]}: {str(error)[-160:]}")
            failures += 1
    print(f"  {failures} of {len(statements)} imports fail")
    sys.exit(failures > 0 or not statements)


if __name__ == "__main__":
    main()

"""`python -m trainargs` runs the program that was installed with this package."""

import os
import signal
import subprocess
import sys

from trainargs._findings import ProgramError
from trainargs._program import environment, find_program


def main() -> int:
    try:
        command = [find_program(), *sys.argv[1:]]
        if sys.platform == "win32":
            # Windows has no exec. Ctrl-C reaches the child too, and we wait for its exit code.
            signal.signal(signal.SIGINT, lambda *_: None)
            return subprocess.call(command, env=environment())
        else:
            signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, which exec inherits
            os.execve(command[0], command, environment())
    except (ProgramError, OSError) as error:
        print(f"trainargs: error: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())

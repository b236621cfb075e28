"""Holds the reading of command lines against the real HfArgumentParser, on seeded cases."""

from tools.differential.check_runner import run

if __name__ == "__main__":
    raise SystemExit(run("tools.differential.flags_worker", __doc__, cases=150))

"""Holds `trainargs check --to` against the real constructor, on seeded argument sets."""

from tools.differential.check_runner import run

if __name__ == "__main__":
    raise SystemExit(run("tools.differential.check_worker", __doc__, cases=600))

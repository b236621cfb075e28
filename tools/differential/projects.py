"""Two seeded properties of `check` on projects of several files.

    python3 -m tools.differential.projects build/trainargs [--projects N] [--seed N]

behaviour: really run on a stand-in for the library, a project does the same after `--fix`.
severity: comments, renamed identifiers and unrelated files change no finding's severity.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tools.differential.projects_draw import IDENTIFIERS, RELEASES, Project, draw_project

_COMMENTS = (
    "never cd before this",
    "git clone it first",
    "was: deepspeed.initialize(model)",
    "cfg['evaluation_strategy'] and args.no_cuda and opts.warmup_ratio",
    "if transformers.__version__ is old",
)
_UNRELATED = {
    "plots/draw.py": "import math\n\n\nclass Plot:\n    version = math.pi\n",
    "plots/style.yaml": "colour: red\nseed: 3\n",
    "clean.sh": "cd plots && rm -f *.png\n",
    "other/loop.py": "import argparse\nparser = argparse.ArgumentParser()\n"
    "parser.add_argument('--warmup_ratio')\nprint(parser.parse_args().warmup_ratio)\n",
    "other/old.py": "from dataclasses import dataclass\nfrom transformers import HfArgumentParser\n"
    "@dataclass\nclass Own:\n    colour: str = ''\n"
    "HfArgumentParser(Own).parse_args_into_dataclasses()\n",
}
_NEW_NAMES = ("Thing", "Parent", "Looper", "tell_version", "table", "trl_args", "make_all")


def _run(folder: Path, release: str) -> str | None:
    """What the project prints; nothing if it dies."""
    script = f'python() {{ "{sys.executable}" -BS "$@"; }}; set -e; . ./run.sh'
    stand_in = str(Path(__file__).with_name("stand_in"))
    done = subprocess.run(
        ["bash", "-c", script],
        cwd=folder,
        env={"PATH": os.environ["PATH"], "STAND_IN_RELEASE": release, "PYTHONPATH": stand_in},
        capture_output=True,
        text=True,
        check=False,
    )
    return done.stdout if done.returncode == 0 else None


def _check(program: Path, folder: Path, *options: str) -> dict:  # type: ignore[type-arg]
    command = [str(program), "check", "--format", "json", *options]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    return json.loads(done.stdout)  # type: ignore[no-any-return]


def behaviour(program: Path, project: Project, scratch: Path) -> tuple[list[str], int]:
    """The faults, and how many findings were fixed."""
    faults = []
    plain, targeted = scratch / "plain", scratch / "targeted"
    project.write(plain)
    project.write(targeted)
    before = {release: _run(plain, release) for release in project.releases}
    fixed = _check(program, plain, "--fix")["summary"]["fixed"]
    for release, printed in before.items():
        if fixed and printed is not None and _run(plain, release) != printed:
            faults.append(f"--fix changed the run on {release}")

    summary = _check(program, targeted, "--fix", "--to", "latest")["summary"]
    meant = [printed for printed in before.values() if printed is not None]
    after = _run(targeted, RELEASES[-1])
    if after is not None and meant and after not in meant and summary["fixed"]:
        faults.append("--fix --to latest changed the run")
    if after is None and summary["errors"] == 0:
        faults.append("the run dies on the latest release, and check has no error")
    return faults, fixed + summary["fixed"]


def _disguised(rng: random.Random, project: Project) -> Project:
    new_names = dict(zip(IDENTIFIERS, _NEW_NAMES))
    files = {}
    for name, text in project.files.items():
        if name.endswith(".py"):
            text = re.sub(r"\w+", lambda word: new_names.get(word[0], word[0]), text)
        files[name] = text if name.endswith(".json") else f"# {rng.choice(_COMMENTS)}\n{text}"
    return Project({**files, **dict(rng.sample(sorted(_UNRELATED.items()), 3))}, project.releases)


def severity(program: Path, project: Project, scratch: Path, rng: random.Random) -> list[str]:
    # A flag that no class declares is an error only if the script is known for sure.
    stray = project.files["run.sh"].replace(" --save_strategy", " --colour red --save_strategy")
    if rng.random() < 0.5:
        script = project.files["make.py"] + "build()\n"
        project = Project({**project.files, "run.sh": stray, "train.py": script}, project.releases)
    project.write(scratch / "as-drawn")
    _disguised(rng, project).write(scratch / "disguised")
    faults = []
    for options in ((), ("--to", "latest")):
        one, other = (
            Counter(
                (file["input"], found["rule"], found["key"], found["severity"])
                for file in _check(program, scratch / name, *options)["files"]
                for found in file["diagnostics"]
            )
            for name in ("as-drawn", "disguised")
        )
        faults += [f"{options}: {found}" for found in (one - other) + (other - one)]
    return faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=lambda path: Path(path).resolve())
    parser.add_argument("--projects", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--verbose", "-v", action="store_true", help="print each faulty project")
    arguments = parser.parse_args()

    def try_one(number: int) -> Counter[str]:
        rng = random.Random(f"{arguments.seed}:{number}")
        project = draw_project(rng)
        with tempfile.TemporaryDirectory() as scratch:
            changed, fixed = behaviour(arguments.program, project, Path(scratch))
            regraded = severity(arguments.program, project, Path(scratch), rng)
        if arguments.verbose and (changed or regraded):
            listing = "".join(f"--- {name}\n{text}" for name, text in project.files.items())
            print(f"project {number}: {changed + regraded}\n{listing}")
        return Counter(behaviour=bool(changed), severity=bool(regraded), fixed=fixed > 0)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        counts = sum(pool.map(try_one, range(arguments.projects)), Counter[str]())
    print(
        f"{arguments.projects} projects: {counts['fixed']} fixed, {counts['behaviour']} behave "
        f"otherwise, {counts['severity']} are graded otherwise"
    )
    # A program that fixes nothing would pass the first property.
    fixes_enough = counts["fixed"] * 4 >= arguments.projects
    return 0 if fixes_enough and counts["behaviour"] + counts["severity"] == 0 else 1


if __name__ == "__main__":
    sys.exit(main())

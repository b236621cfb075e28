"""The rows for `check`."""

import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from tools.real.environments import NEWEST, Layer, python_for, python_for_layer

from .bench import RELEASE, Bench
from .timing import Command, Row, faster, medians, output_of, within

LINT = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "trainargs" / "lint"
CLASS_NAMES = "TrainingArguments|(SFT|DPO|GRPO|KTO|Reward)Config"
PYTHON_PROJECT = {
    "requirements.txt": "transformers==4.36.2\naccelerate==0.25.0\n",
    "arguments.py": "from dataclasses import dataclass\n"
    "from transformers import TrainingArguments\n"
    "@dataclass\nclass Arguments(TrainingArguments):\n    flavour: str = 'mint'\n",
    "train.py": "from arguments import Arguments\n"
    + "def helper(x):\n    return [item * 2 for item in x if item]\n" * 200
    + "args = Arguments('out', evaluation_strategy='epoch', flavour='lime')\n",
}


def linter(name: str) -> Path:
    path = Path(shutil.which(name) or LINT / "bin" / name)
    if not path.exists():
        sys.exit(f"{name} is missing: `.ci/run python` installs it")
    return path


def check(bench: Bench) -> Iterator[Row]:
    rival = linter("check-jsonschema")
    store, folder = bench.make_store(bench.folder / "small", 100), bench.folder / "configs"
    output_of([bench.program, "migrate", store, "--to", RELEASE, "--out-dir", folder])
    configs = sorted(folder.rglob("training_args.json"))
    schema = bench.folder / "schema.json"
    schema.write_text(output_of([bench.program, "schema", "--to", RELEASE]), encoding="utf-8")
    ours, theirs = medians(
        bench.runs * 4,
        [bench.program, "check", "--to", RELEASE, *configs],
        [rival, "--schemafile", schema, *configs],
    )
    job = f"`check` on {len(configs)} configs"
    yield faster(job, ours, "`check-jsonschema` with our schema", theirs, 50)


def repositories(bench: Bench) -> Iterator[Row]:
    if bench.checkouts is None:
        return
    check: Command = [bench.program, "check", "--to", "latest", bench.checkouts]
    # The projects' own settings would make ruff skip files, or refuse to start.
    ruff: Command = [linter("ruff"), "check", "--no-cache", "--isolated", bench.checkouts]
    grep: Command = ["grep", "-rlE", CLASS_NAMES, bench.checkouts]
    ours, linting, searching = medians(bench.runs, check, ruff, grep, most_exit_code=1)
    job = f"`check --to latest` on {len(list(bench.checkouts.iterdir()))} repositories"
    yield faster(job, ours, "`ruff check --no-cache`", linting, 5)
    yield within(job, ours, "`grep -rl` for the class names", searching, 3)
    yield bench.memory(job, check, 100)


def python_file(bench: Bench) -> Iterator[Row]:
    project = bench.folder / "project"
    (project / ".git").mkdir(parents=True)
    for name, text in PYTHON_PROJECT.items():
        (project / name).write_text(text, encoding="utf-8")
    check: Command = [bench.program, "check", project / "train.py"]
    ours, empty = medians(bench.runs * 20, check, [bench.empty_program])
    yield within("`check` on a Python file with its project", ours, "an empty program", empty, 20)


def many_calls(bench: Bench) -> Iterator[Row]:
    commands: list[Command] = []
    for count in (3000, 1000):
        script = bench.folder / f"calls_{count}.py"
        calls = "TrainingArguments('out', evaluation_strategy='no')\n" * count
        script.write_text(f"from transformers import TrainingArguments\n{calls}", encoding="utf-8")
        commands.append([bench.program, "check", "--to", "latest", script])
    many, few = medians(bench.runs, *commands, most_exit_code=1)
    yield within("`check` on a file with 3,000 calls", many, "1,000 calls", few, 4)


def upgrade(bench: Bench) -> Iterator[Row]:
    # In place, this whole checkout would count as their project.
    ours_in_place = Path(__file__).resolve().parents[2] / "testdata" / "projects"
    projects = shutil.copytree(ours_in_place, bench.folder / "projects")
    checker = python_for_layer("ty", Layer(RELEASE, ("ty",))).with_name("ty")
    ours, theirs = medians(
        bench.runs,
        [bench.program, "upgrade", "--dry-run", projects],
        [checker, "check", "--python", python_for(NEWEST), projects],
        most_exit_code=1,
    )
    yield faster("`upgrade --dry-run` on six small projects", ours, "`ty check`", theirs, 50)

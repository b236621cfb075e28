"""Draws small projects of several files, which give old settings in many ways and read them."""

from __future__ import annotations

import json
import random
from dataclasses import dataclass
from pathlib import Path

RELEASES = ("4.36", "4.46", "4.57", "5.27")
_SETTINGS: dict[str, object] = {
    "evaluation_strategy": "epoch",
    "no_cuda": True,
    "warmup_ratio": 0.1,
}
# Every name of the project's own, so that a test can rename them.
IDENTIFIERS = ("Options", "BaseOptions", "MyGRPOTrainer", "describe", "settings", "opts", "build")

_CLASSES = {
    "alias": "from transformers import TrainingArguments as Options\n",
    "subclass": "@dataclass\nclass Options(transformers.TrainingArguments):\n    note: str = ''\n",
    "own default": "@dataclass\nclass Options(transformers.TrainingArguments):\n"
    "    warmup_steps: float = 500\n",
    "grandchild": "@dataclass\nclass BaseOptions(transformers.TrainingArguments):\n"
    "    note: str = ''\n@dataclass\nclass Options(BaseOptions):\n    tag: str = ''\n",
}


@dataclass
class Project:
    files: dict[str, str]  # `bash run.sh` runs it
    releases: tuple[str, ...]  # that its pins allow

    def write(self, folder: Path) -> None:
        (folder / ".git").mkdir(parents=True)
        for name, text in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)


def _pin(rng: random.Random, files: dict[str, str]) -> tuple[str, ...]:
    release = rng.choice(RELEASES[:3])
    way = rng.choice(["none", "exact", "exact", "floor", "docker"])
    if way == "docker":
        files["Dockerfile"] = f"FROM python:3.11\nRUN pip install transformers=={release}.1\n"
    elif way != "none":
        files["requirements.txt"] = f"transformers{'==' if way == 'exact' else '>='}{release}.1\n"
    return {"none": RELEASES, "floor": RELEASES[RELEASES.index(release) :]}.get(way, (release,))


def _give(rng: random.Random, given: dict[str, object], files: dict[str, str]) -> str:
    """Returns the body of the function that builds the arguments."""
    way = rng.choice(["call", "dict", "flags", "flags", "recipe"])
    whole = {"output_dir": "out", "per_device_train_batch_size": 2, **given}
    keywords = ", ".join(f"{key}={value!r}" for key, value in whole.items())
    key = rng.choice(list(given))
    is_shared = rng.random() < 0.5
    if way == "call":
        return f"return Options({keywords})"
    if way == "dict":
        files["make.py"] += f"settings = dict({keywords})\n"
        if is_shared:
            files["tool.py"] = f"from make import settings\nprint(settings.get({key!r}))\n"
        return "return Options(**settings)"
    if way == "recipe":
        files["run.json"] = json.dumps({**whole, "save_strategy": "no"}, indent=1)
        if is_shared:
            files["tool.py"] = f"import json\nprint(json.load(open('run.json')).get({key!r}))\n"
        return "return Options(**json.load(open('run.json')))"
    flags = " ".join(f"--{k}" if v is True else f"--{k} {v}" for k, v in whole.items())
    more = "$MORE " if rng.random() < 0.2 else ""
    files["run.sh"] = 'if [ -z "$1" ]; then MORE="--warmup_steps 2000"; fi\n' if more else ""
    files["run.sh"] += f"python train.py {more}{flags} --save_strategy no\n"
    if is_shared:
        files["run.sh"] += "python train.py --output_dir b --per_device_train_batch_size 4\n"
    return "return transformers.HfArgumentParser(Options).parse_args_into_dataclasses()[0]"


def _read(rng: random.Random, key: str, files: dict[str, str]) -> str:
    """Returns the lines of the script that read the setting."""
    way = rng.choice(["none", "none", "here", "function", "trainer", "getattr", "vars"])
    if way == "function":
        files["util.py"] = f"def describe(given):\n    print(given.{key})\n"
        return "from util import describe\ndescribe(opts)\n"
    if way == "trainer":
        files["own.py"] = (
            "from transformers import Trainer\nclass MyGRPOTrainer(Trainer):\n"
            f"    def show(self):\n        print(self.args.{key})\n"
        )
        return "from own import MyGRPOTrainer\nMyGRPOTrainer(args=opts).show()\n"
    return {
        "here": f"print(opts.{key})\n",
        "getattr": f"print(getattr(opts, {key!r}, None))\n",
        "vars": f"print(vars(opts).get({key!r}))\n",
    }.get(way, "")


def draw_project(rng: random.Random) -> Project:
    given = dict(rng.sample(sorted(_SETTINGS.items()), rng.choice([1, 1, 2, 3])))
    files = {
        "run.sh": "python train.py\n",
        "make.py": "import json\nimport transformers\nfrom dataclasses import dataclass\n"
        + rng.choice(list(_CLASSES.values())),
    }
    body = _give(rng, given, files)
    files["make.py"] += f"def build():\n    {body}\n"
    files["train.py"] = (
        "from transformers import Trainer\nfrom make import build\nopts = build()\n"
        + _read(rng, rng.choice(list(given)), files)
        + "Trainer(args=opts).train()\n"
    )
    if "tool.py" in files:
        files["run.sh"] += "python tool.py\n"
    return Project(files, _pin(rng, files))

"""python3 -m tools.differential.upgrades PROGRAM [PROJECT...]: trains before and after `upgrade`.

Each project of testdata/projects/ trains on its old stack, is upgraded, and trains on the newest.
Its losses must be equal, or else the report must name the cause that is listed here.
"""

from __future__ import annotations

import argparse
import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from tools.real.environments import NEWEST, Layer, python_for, python_for_layer

ROOT = Path(__file__).resolve().parents[2]
# The old releases log four decimals.
TOLERANCE = 2e-4
STACKS = {
    "4.36": Layer(
        "4.36", ("transformers==4.36.2", "trl==0.7.10", "peft==0.8.2", "datasets==2.21.0")
    ),
    "4.46": Layer("4.46", ("transformers==4.46.3", "datasets==3.2.0")),
    "4.49": Layer("4.46", ("transformers==4.49.0", "trl==0.15.2")),
}


@dataclass(frozen=True)
class Project:
    stack: str
    cause: str = ""  # of other losses, as the report words it
    # Lines of the upgrade without which the losses must differ: the test can fail.
    needed: tuple[str, ...] = ()


PROJECTS = {
    "own-trainer": Project("4.36", needed=("loss_is_scaled_for_ga = False",)),
    "sft": Project("4.36"),
    "dpo": Project("4.36", cause="first token"),
    "grpo": Project("4.49", cause="sampling"),
    "lora": Project("4.36"),
    "notebook": Project("4.46"),
}


def losses(folder: Path, python: Path) -> list[float] | str:
    """Or else the end of what the run printed."""
    if (folder / "train.ipynb").exists():
        cells = json.loads((folder / "train.ipynb").read_text(encoding="utf-8"))["cells"]
        code = ("".join(cell["source"]) for cell in cells)
        (folder / "train.py").write_text("\n".join(c for c in code if c[0] != "!"), "utf-8")
    command = ["sh", "run.sh"] if (folder / "run.sh").exists() else ["python", "train.py"]
    environment = os.environ | {
        "PATH": f"{python.parent}{os.pathsep}{os.environ['PATH']}",
        "HF_HUB_OFFLINE": "1",
        "HF_HOME": str(folder / "cache"),
        "OMP_NUM_THREADS": "1",
    }
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode != 0:
        return done.stderr[-600:]
    history = json.loads((folder / "state.json").read_text(encoding="utf-8"))["log_history"]
    return [float(row["loss"]) for row in history if "loss" in row]


def are_equal(old: list[float] | str, new: list[float] | str) -> bool:
    if isinstance(old, str) or isinstance(new, str) or len(old) != len(new):
        return False
    return all(math.isclose(a, b, abs_tol=TOLERANCE) for a, b in zip(old, new, strict=True))


def try_project(program: Path, name: str, scratch: Path) -> bool:
    project = PROJECTS[name]
    old, new = (scratch / f"{name}-{side}" for side in ("old", "new"))
    for folder in (old, new):
        shutil.copytree(ROOT / "testdata/projects" / name, folder)
    before = losses(old, python_for_layer(f"upgrade-{project.stack}", STACKS[project.stack]))
    command = [str(program), "upgrade", "--allow-dirty", "--format", "json"]
    report = json.loads(subprocess.run(command, cwd=new, capture_output=True).stdout)
    again = json.loads(subprocess.run(command, cwd=new, capture_output=True).stdout)
    after = losses(new, python_for(NEWEST))
    is_named = project.cause and any(project.cause in i["message"] for i in report["different"])
    has_trained = isinstance(before, list) and isinstance(after, list)
    faults = [
        *(f"left: {item['message']}" for item in report["left"]),
        *(f"changed again: {item['message']}" for item in again["changed"]),
        *["other losses"] * (not are_equal(before, after) and not (is_named and has_trained)),
    ]
    for line in project.needed:
        for file in new.glob("*.py"):
            file.write_text(file.read_text(encoding="utf-8").replace(line, "pass"), "utf-8")
        if are_equal(before, losses(new, python_for(NEWEST))):
            faults.append(f"the losses are equal without `{line}` too")
    verdict = "; ".join(faults) or ("equal" if are_equal(before, after) else "the cause is named")
    print(f"{name}: {verdict}\n  before {before}\n  after  {after}", flush=True)
    return not faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=lambda path: Path(path).resolve())
    parser.add_argument("projects", nargs="*", default=list(PROJECTS))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor(os.cpu_count()) as pool:
        maker = [python_for("4.36"), Path(__file__).with_name("upgrades_inputs.py")]
        subprocess.run(maker, cwd=name, check=True, capture_output=True)
        passed = pool.map(lambda p: try_project(options.program, p, Path(name)), options.projects)
        sys.exit(not all(list(passed)))


if __name__ == "__main__":
    main()

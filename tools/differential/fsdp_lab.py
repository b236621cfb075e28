"""Has cases trained on a real stack, and remembers what each gave."""

from __future__ import annotations

import hashlib
import json
import os
import socket
import subprocess
from pathlib import Path
from typing import Any

from tools.real.environments import NEWEST, Layer, python_for, python_for_layer

HERE = Path(__file__).resolve().parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "trainargs" / "fsdp"
_WITH_PEFT = {"4.36": "0.8.2", "4.46": "0.13.2", "4.57": "0.17.1", "5.17": "0.18.1"}

# One DeepSpeed for both: under ZeRO-2 with accumulation, 0.17.6 takes other steps than 0.20.3.
_WITH_DEEPSPEED = {
    "4.57": Layer("4.57", ("deepspeed==0.20.3",)),
    NEWEST: Layer("5.17", ("transformers==5.27.1", "accelerate==1.16.0", "deepspeed==0.20.3")),
}

Case = dict[str, Any]
Result = dict[str, Any]


def _python(release: str, worker: str) -> Path:
    if worker == "zero_worker":
        return python_for_layer(f"zero-{release}", _WITH_DEEPSPEED[release])
    if release == NEWEST:
        return python_for(NEWEST)
    return python_for_layer(f"peft-{release}", Layer(release, (f"peft=={_WITH_PEFT[release]}",)))


def _start(python: Path, module: str, paths: list[Path]) -> None:
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    launcher = ["-m", "torch.distributed.run", "--nproc_per_node=2", "--master_addr=127.0.0.1"]
    worker = [f"--master_port={port}", "-m", f"tools.differential.{module}"]
    os.environ["DS_ACCELERATOR"] = "cpu"
    settings = {"HF_HUB_OFFLINE": "1", "OMP_NUM_THREADS": "1", "GLOO_SOCKET_IFNAME": "lo"}
    with open(CACHE / "last.log", "w", encoding="utf-8") as log:
        subprocess.run(
            [str(python), *launcher, *worker, *map(str, paths)],
            cwd=HERE.parents[1],
            env=os.environ | settings,
            stdout=log,
            stderr=log,
        )


def train_all(release: str, cases: list[Case], worker: str = "fsdp_worker") -> list[Result]:
    """A case that kills its processes has an error too, and the rest go on."""
    code = b"".join(
        (HERE / name).read_bytes()
        for name in dict.fromkeys((f"{worker}.py", "fsdp_worker.py", "fsdp_shim.py"))
    )
    folder = CACHE / hashlib.sha256(code).hexdigest()[:12] / release
    folder.mkdir(parents=True, exist_ok=True)
    texts = [json.dumps(case, sort_keys=True) for case in cases]
    paths = [folder / f"{hashlib.sha256(text.encode()).hexdigest()[:16]}.json" for text in texts]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text, encoding="utf-8")

    def untrained() -> list[Path]:
        return [path for path in dict.fromkeys(paths) if not path.with_suffix(".result").exists()]

    while left := untrained():
        _start(_python(release, worker), worker, left)
        if fatal := untrained():
            if not fatal[0].with_suffix(".work").exists():
                raise SystemExit(f"the worker does not start; see {CACHE / 'last.log'}")
            fatal[0].with_suffix(".result").write_text('{"error": "killed"}', encoding="utf-8")
    return [json.loads(path.with_suffix(".result").read_text(encoding="utf-8")) for path in paths]

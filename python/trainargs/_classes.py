"""The classes that `load` may import, and the versions of their libraries in this interpreter."""

from __future__ import annotations

import importlib
import sys
from collections.abc import Iterable

# A file's class name only picks a row. Even `getattr(transformers, name)` would let it choose
# which module is imported. A row lists where the class is in versions that do not export it.
_HOMES: dict[str, dict[str, tuple[str, ...]]] = {
    "transformers": {"TrainingArguments": (), "Seq2SeqTrainingArguments": ()},
    "trl": {
        "A2POConfig": ("trl.experimental.a2po",),
        "AsyncDistillationConfig": ("trl.experimental.async_distillation",),
        "AsyncGRPOConfig": ("trl.experimental.async_grpo",),
        "BCOConfig": ("trl.experimental.bco",),
        "CPOConfig": ("trl.experimental.cpo",),
        "DPOConfig": (),
        "DPPOConfig": ("trl.experimental.dppo",),
        "DistillationConfig": ("trl.experimental.distillation",),
        "GFPOConfig": ("trl.experimental.gfpo",),
        "GKDConfig": ("trl.experimental.gkd",),
        "GMPOConfig": ("trl.experimental.gmpo",),
        "GOLDConfig": ("trl.experimental.gold",),
        "GRPOConfig": (),
        "GRPOWithReplayBufferConfig": ("trl.experimental.grpo_with_replay_buffer",),
        "IWOPDConfig": ("trl.experimental.iw_opd",),
        "IterativeSFTConfig": (),
        "KTOConfig": (),
        "MiniLLMConfig": ("trl.experimental.minillm",),
        "NashMDConfig": ("trl.experimental.nash_md",),
        "ORPOConfig": ("trl.experimental.orpo",),
        "OnPolicyConfig": ("trl.trainer.utils",),
        "OnlineDPOConfig": ("trl.experimental.online_dpo",),
        "PAPOConfig": ("trl.experimental.papo",),
        "PPOConfig": ("trl.experimental.ppo",),
        "PPOv2Config": ("trl.trainer.ppov2_config",),
        "PRMConfig": ("trl.experimental.prm",),
        "RLOOConfig": ("trl.trainer.rloo_config",),
        "RewardConfig": (),
        "SDFTConfig": ("trl.experimental.sdft",),
        "SDPOConfig": ("trl.experimental.sdpo",),
        "SFTConfig": (),
        "SSDConfig": ("trl.experimental.ssd",),
        "SelfDistillationConfig": ("trl.experimental.self_distillation",),
        "ServerDistillationConfig": ("trl.experimental.server_distillation",),
        "TPOConfig": ("trl.experimental.tpo",),
        "XPOConfig": ("trl.experimental.xpo",),
    },
    "sentence_transformers": {
        "CrossEncoderTrainingArguments": (),
        "MultiVectorEncoderTrainingArguments": (),
        "SentenceTransformerTrainingArguments": (),
        "SparseEncoderTrainingArguments": (),
    },
}

# By package, the names that a stack has for the libraries that subclass the arguments.
_SUBCLASSING_LIBRARIES = {
    "trl": "trl",
    "sentence_transformers": "sentence-transformers",
    "llamafactory": "llamafactory",
    "swift": "ms-swift",
    "unsloth": "unsloth",
}


def package_of(name: str) -> str:
    return name.partition(".")[0]


def is_importable(class_name: str) -> bool:
    return class_name.rpartition(".")[2] in _HOMES.get(package_of(class_name), ())


def import_class(class_name: str) -> type:
    """Takes a name that `is_importable`. Raises ImportError if the installed version lacks it."""
    package, name = package_of(class_name), class_name.rpartition(".")[2]
    library = importlib.import_module(package)
    # The specific home first: what the package still exports may be a deprecated stand-in.
    for home in (*_HOMES[package][name], package):
        try:
            module = importlib.import_module(home)
        except ModuleNotFoundError as error:
            if not f"{home}.".startswith(f"{error.name}."):
                raise
            continue
        if isinstance(found := getattr(module, name, None), type):
            return found
    raise ImportError(f"{package} {library.__version__} has no {name}")


def _version(package: str, distribution: str) -> str | None:
    # What is imported wins: a checkout on `sys.path` has no metadata, or that of another copy.
    if version := getattr(sys.modules.get(package), "__version__", None):
        return str(version)
    from importlib import metadata

    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return None


def running_stack(packages: Iterable[str]) -> str:
    """Transformers, Accelerate and those of `packages` that subclass the arguments.

    No other is named, since a library in the stack makes a config look like one of its own.
    """
    libraries = {"transformers": "transformers", "accelerate": "accelerate"}
    libraries.update(
        {p: _SUBCLASSING_LIBRARIES[p] for p in packages if p in _SUBCLASSING_LIBRARIES}
    )
    versions = {library: _version(package, library) for package, library in libraries.items()}
    return ",".join(f"{library}={version}" for library, version in versions.items() if version)


def packages_behind(cls: type) -> list[str]:
    return [package_of(base.__module__) for base in cls.__mro__]

"""`load`: from a file to an object of the installed library."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any, TypeVar, overload

from trainargs import _classes
from trainargs._findings import Error, Finding, warn_of
from trainargs._migration import Migration, choice_flags, migrate, run_file
from trainargs._program import AnyPath, flags, names_in

T = TypeVar("T")

# Settings for which the constructor wants hardware or a package, with a value that wants none.
_DEMANDING = {
    "bf16": False,
    "fp16": False,
    "bf16_full_eval": False,
    "fp16_full_eval": False,
    "tf32": None,
    "deepspeed": None,
    "fsdp": "",
    "ddp_backend": None,
    "save_safetensors": False,
}

# With the real class at hand, `load` does what these findings ask for.
_SETTLED_HERE = ("needs-object", "extra-keys", "unknown-class")


@overload
def load(
    path: AnyPath,
    *,
    cls: type[T],
    from_: str | None = None,
    drop: str | Iterable[str] = (),
    keep: str | Iterable[str] = (),
    fsdp_version: int | None = None,
    devices: int | None = None,
    **overrides: Any,
) -> T: ...


@overload
def load(
    path: AnyPath,
    *,
    cls: None = None,
    from_: str | None = None,
    drop: str | Iterable[str] = (),
    keep: str | Iterable[str] = (),
    fsdp_version: int | None = None,
    devices: int | None = None,
    **overrides: Any,
) -> Any: ...


def load(
    path: AnyPath,
    *,
    cls: type | None = None,
    from_: str | None = None,
    drop: str | Iterable[str] = (),
    keep: str | Iterable[str] = (),
    fsdp_version: int | None = None,
    devices: int | None = None,
    **overrides: Any,
) -> Any:
    """The arguments of a checkpoint or config, carried to the libraries of this interpreter.

    The class is the file's own if it is of Transformers, TRL or sentence-transformers, and must
    otherwise be given as `cls`. `drop` leaves settings out, and any other keyword overrides the
    setting of its name. What a script had attached to the arguments is attached again.

    Raises `Error`, which says what to choose, if the run cannot be carried.
    """
    import transformers  # noqa: F401  (its version is the target)

    file, kept = run_file(path), names_in(keep)
    choices = choice_flags(from_, drop, kept, fsdp_version, devices)

    def carried(packages: list[str], *words: str) -> Migration:
        target = flags("to", _classes.running_stack(packages))
        return migrate(file, [*target, *choices, *words], overrides)

    # The class says which libraries belong to the target, so a first reading finds the class.
    report = carried([]).report
    if cls is None:
        migration = carried([_classes.package_of(report["class"] or "")])
    else:
        # A snapshot's minimal file leans on the defaults of its class, and these may differ.
        all_fields = ["--full"] if report["class"] and report["target"] else []
        migration = carried(_classes.packages_behind(cls), *all_fields)
    if migration.arguments is None:
        raise migration.refusal()
    chosen = cls or _class_of(migration)

    arguments = dict(migration.arguments)
    foreign = [name for name in _not_taken(chosen, arguments) if name not in overrides]
    attributes = {name: arguments.pop(name) for name in foreign}
    attached = json.loads(migration.report.get("attached_json", "{}"))
    findings = [
        each
        for each in migration.findings
        if each.rule not in _SETTLED_HERE
        and not (each.rule == "unsupported-value" and each.key in attached)
    ]
    # Only the file's own class tells that what it does not take was attached to it.
    if cls is not None and cls.__name__ == (report["class"] or "").rpartition(".")[2]:
        attached.update(attributes)
    attached.update({name: attributes[name] for name in foreign if name in kept})
    if lost := [name for name in foreign if name not in attached]:
        message = f"{chosen.__name__} does not take {', '.join(lost)}"
        if cls is None:
            raise _error(
                migration, "extra-keys", message, f"pass your class as cls=, or drop={lost}"
            )
        advice = "they are left out; keep=[...] sets them as attributes"
        findings.append(Finding("extra-keys", "warning", message, advice, path=file))
    wanting = [each.key for each in migration.findings if each.rule == "needs-object"]
    loaded = _construct(chosen, arguments, wanting, migration)
    if attached:
        # As unpickling does it, so that a name in the file calls no setter.
        vars(loaded).update(attached)
    warn_of(findings)
    return loaded


def _error(migration: Migration, rule: str, message: str, advice: str) -> Error:
    finding = Finding(rule, "error", message, advice, path=migration.report["input"])
    return Error(str(finding), [finding, *migration.findings])


def _class_of(migration: Migration) -> type:
    import transformers

    name = migration.report["class"]
    if not migration.report["target"]:
        message = f"the file holds {f'a {name}' if name else 'settings'}, not Trainer arguments"
        advice = "`trainargs.read` gives them as a dict, and cls= builds a class of yours"
        raise _error(migration, "not-training-arguments", message, advice)
    if name is None:
        stock: list[type] = [transformers.TrainingArguments, transformers.Seq2SeqTrainingArguments]
        return min(stock, key=lambda cls: len(_not_taken(cls, migration.arguments or {})))
    if not _classes.is_importable(name):
        message = f"the class is {name}, and a file does not choose what is imported"
        advice = "pass it as cls=, or pass cls=transformers.TrainingArguments for the base fields"
        raise _error(migration, "unknown-class", message, advice)
    try:
        return _classes.import_class(name)
    except (ImportError, RuntimeError) as error:  # lazy modules wrap theirs in RuntimeError
        message = f"the class is {name}, which cannot be imported here: {error}"
        advice = "install a version of its library that has it, or pass another class as cls="
        raise _error(migration, "subclass-fields", message, advice) from error


def _not_taken(cls: type, arguments: Iterable[str]) -> list[str]:
    import dataclasses
    import inspect

    parameters = inspect.signature(cls).parameters
    taken = set(parameters)
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values()):
        if not dataclasses.is_dataclass(cls):
            return []
        taken.update(field.name for field in dataclasses.fields(cls) if field.init)
    return [name for name in arguments if name not in taken]


def _generation_config(settings: dict[str, Any]) -> Any:
    from transformers import GenerationConfig

    return GenerationConfig.from_dict(settings)


def _parallelism_config(settings: dict[str, Any]) -> Any:
    from accelerate import utils
    from accelerate.parallelism_config import ParallelismConfig

    def build(cls: Any, values: dict[str, Any]) -> Any:
        derived = _not_taken(cls, values)
        return cls(**{name: value for name, value in values.items() if name not in derived})

    handlers = {
        name: build(getattr(utils, class_name), settings[name])
        for name, class_name in (
            ("tp_handler", "TorchTensorParallelConfig"),
            ("cp_handler", "TorchContextParallelConfig"),
            ("sp_handler", "DeepSpeedSequenceParallelConfig"),
        )
        if isinstance(settings.get(name), dict)
    }
    return build(ParallelismConfig, {**settings, **handlers})


_BUILDERS = {"generation_config": _generation_config, "parallelism_config": _parallelism_config}


def _construct(
    cls: type, arguments: dict[str, Any], wanting: list[str | None], migration: Migration
) -> Any:
    try:
        for name, build in _BUILDERS.items():
            if name in wanting and isinstance(arguments.get(name), dict):
                arguments[name] = build(arguments[name])
        return cls(**arguments)
    except Exception as error:
        message = f"{cls.__name__} refuses the arguments here: {type(error).__name__}: {error}"
        advice = "a keyword gives a setting another value, and `trainargs.read` builds nothing"
        if off := [
            f"{name}={value!r}" for name, value in _DEMANDING.items() if arguments.get(name)
        ]:
            advice = f"if this machine lacks what the run used, pass {', '.join(off)}; {advice}"
        raise _error(migration, "cannot-carry", message, advice) from error

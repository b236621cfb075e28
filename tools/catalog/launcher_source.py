"""Extracts what one version of `accelerate launch` takes."""

import ast
import re

from . import argparse_source
from . import dataclass_source as python
from .library_file import Facts
from .sources import PypiPackage

PARSER = "accelerate/commands/launch.py"
# The key of a launch config whose value each enum receives.
ENUMS = {
    "ComputeEnvironment": "compute_environment",
    "DistributedType": "distributed_type",
    "SageMakerDistributedType": "distributed_type",
    "PrecisionType": "mixed_precision",
    "DynamoBackend": "dynamo_backend",
}


def _choices(package: PypiPackage) -> list[str]:
    """Each value that a key takes, as "key=value"."""
    paths = ("utils/dataclasses.py", "utils.py", "state.py", "commands/config/config_utils.py")
    found = []
    for path in paths:
        for name, node in python.classes(package.read(f"accelerate/{path}")).items():
            members = [line.value for line in node.body if isinstance(line, ast.Assign)]
            values = [str(member.value) for member in members if isinstance(member, ast.Constant)]
            found += [f"{ENUMS[name]}={value}" for value in values if name in ENUMS]
    return found


def extract(package: PypiPackage) -> Facts:
    """The keys of a launch config, and the flags, which the keys of its blocks are named after."""
    config = package.read("accelerate/commands/config/config_args.py")
    config += package.read("accelerate/commands/config.py")
    keys = [d.name for node in python.classes(config).values() for d in python.declarations(node)]
    # Old keys that are converted on reading.
    keys += re.findall(r'(?:del config_dict\[|config_dict\.pop\()"(\w+)"', config)
    return {
        "launch_keys": dict.fromkeys(keys, True),
        "launch_flags": dict.fromkeys(argparse_source.options(package.read(PARSER)), True),
        "launch_choices": dict.fromkeys(_choices(package), True),
    }

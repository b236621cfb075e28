"""Extracts what one version of `accelerate launch` takes."""

import re

from . import dataclass_source as python
from .library_file import Facts
from .sources import PypiPackage


def extract(package: PypiPackage) -> Facts:
    """The keys of a launch config, and the flags, which the keys of its blocks are named after."""
    config = package.read("accelerate/commands/config/config_args.py")
    config += package.read("accelerate/commands/config.py")
    keys = [d.name for node in python.classes(config).values() for d in python.declarations(node)]
    # Old keys that are converted on reading.
    keys += re.findall(r'(?:del config_dict\[|config_dict\.pop\()"(\w+)"', config)
    launch = package.read("accelerate/commands/launch.py")
    flags = re.findall(r'add_argument\(\s*(?:"-\w",\s*)?"--(\w+)"', launch)
    return {"launch_keys": dict.fromkeys(keys, True), "launch_flags": dict.fromkeys(flags, True)}

"""Loads, checks and compares the training arguments of Transformers, and never unpickles them.

Importing this package imports neither torch nor Transformers.
"""

from trainargs._callback import SaveArguments
from trainargs._commands import check, diff, read
from trainargs._findings import Error, Finding, FindingWarning, ProgramError, UsageError
from trainargs._load import load
from trainargs._upgrade import upgrade

__all__ = [
    "Error",
    "Finding",
    "FindingWarning",
    "ProgramError",
    "SaveArguments",
    "UsageError",
    "check",
    "diff",
    "load",
    "read",
    "upgrade",
]

#!/usr/bin/env bash
# The entry of the pre-commit hooks: ./trainargs, forbidden to install packages.

# No exec: pre-commit 3.0 takes death by a signal for a pass.
TRAINARGS_NO_INSTALL=1 "$(dirname "$0")/../trainargs" "$@"
exit $?

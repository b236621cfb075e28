#!/usr/bin/env bash
# tools/test-outside.sh [UNITTEST OPTION...]: the tests that need other programs: an S3 server and a
# stand-in for the Hub on loopback, a browser for the report's page, and actionlint for the docs.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")/.."

# shellcheck source=tools/packages.sh
source tools/packages.sh
require_packages chromium
tools/build-dev.sh

wanted=tests/outside/requirements.txt
environment=${XDG_CACHE_HOME:-$HOME/.cache}/trainargs/outside
if ! cmp -s "$wanted" "$environment/installed"; then
  micromamba create -q -y -p "$environment" -c conda-forge python=3.12 uv actionlint
  "$environment/bin/uv" pip install -q --python "$environment/bin/python" -r "$wanted"
  cp "$wanted" "$environment/installed"
fi
TRAINARGS_PROGRAM=${TRAINARGS_PROGRAM:-$PWD/build-dev/trainargs} PYTHONPATH=$PWD/python:$PWD/tests/api \
  PATH=$environment/bin:$PATH "$environment/bin/python" -B -m unittest discover -s tests/outside "$@"

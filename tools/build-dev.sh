#!/usr/bin/env bash
# Brings build-dev/ up to date: the program and its tests, unoptimised, with warnings as errors.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")/.."

# shellcheck source=tools/packages.sh
source tools/packages.sh
require_packages "${build_packages[@]}" doctest-dev ccache

exec tools/build.sh build-dev -Ddeveloper=true -Doptimization=0 -Db_ndebug=false

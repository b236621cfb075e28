#!/usr/bin/env bash
# tools/test-foreign.sh TARGET [DOCTEST OPTION...]: runs the tests on the program of a wheel in
# dist/, which packaging/release.sh has built for another system. The test program stays native.
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "$0")")")
# shellcheck source=tools/packages.sh
source "$root/tools/packages.sh"
# shellcheck source=tools/expect.sh
source "$root/tools/expect.sh"
target=${1:-}

case $target in
  linux-aarch64)
    require_packages qemu-user-static
    platform=aarch64 runner=qemu-aarch64-static
    ;;
  windows-x86_64)
    require_packages wine wine64
    platform=win_amd64 runner=wine
    export WINEPREFIX=${XDG_CACHE_HOME:-$HOME/.cache}/trainargs/wine WINEDEBUG=-all LC_ALL=C.UTF-8
    mkdir -p "$WINEPREFIX"
    # Else each run would start Wine's services, and wait for them to end.
    wineserver --persistent=60 || true
    wine wineboot </dev/null >/dev/null 2>&1
    ;;
  *) fail "give linux-aarch64 or windows-x86_64" ;;
esac

wheel=$(printf '%s\n' "$root"/dist/*"$platform".whl | sort -V | tail -n 1)
python3 -m zipfile -e "$wheel" "$scratch/wheel"
program=$(echo "$scratch"/wheel/*.data/scripts/trainargs*)
printf '#!/bin/sh\nexec %s "%s" "$@"\n' "$(command -v $runner)" "$program" >"$scratch/trainargs"
chmod +x "$program" "$scratch/trainargs"

# The oldest Python that the wheel suits.
try_python_package() {
  local python=$scratch/python
  micromamba create -q -y -p "$python" --platform win-64 -c conda-forge python=3.9 >/dev/null
  rm -rf "${python:?}/lib" # made for Linux, it would hide Lib
  export WINEPATH=Z:$python/Library/bin
  wine "$python/python.exe" -m ensurepip </dev/null 2>&1 | cat >/dev/null
  expect "pip installs the wheel" 0 Success wine "$python/python.exe" -m pip install --no-index "$wheel"
  expect "the package's tests pass" 0 '^OK' \
    wine "$python/python.exe" -B -m unittest discover -s "$root/tests/api"
}

if [[ $runner == wine ]]; then
  "$root/tools/test-windows.sh" "$scratch/trainargs"
  try_python_package </dev/null
fi

mapfile -t skipped < <(sed -E '/^(#|$)/d; s/,/\\,/g' "$root/tests/base/skipped-$target.txt")
TRAINARGS_TEST_FOLDER=$scratch "$root/run-tests" \
  --test-case-exclude="$(IFS=, && echo "${skipped[*]}")" "${@:2}"

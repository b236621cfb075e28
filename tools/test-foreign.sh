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

python3 -m zipfile -e "$(printf '%s\n' "$root"/dist/*"$platform".whl | sort -V | tail -n 1)" "$scratch"
program=$(echo "$scratch"/*.data/scripts/trainargs*)
printf '#!/bin/sh\nexec %s "%s" "$@"\n' "$(command -v $runner)" "$program" >"$scratch/trainargs"
chmod +x "$program" "$scratch/trainargs"

[[ $runner != wine ]] || "$root/tools/test-windows.sh" "$scratch/trainargs"

mapfile -t skipped < <(sed -E '/^(#|$)/d; s/,/\\,/g' "$root/tests/system/skipped-$target.txt")
TRAINARGS_TEST_FOLDER=$scratch "$root/run-tests" \
  --test-case-exclude="$(IFS=, && echo "${skipped[*]}")" "${@:2}"

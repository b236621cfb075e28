#!/usr/bin/env bash
# tools/tidy.sh [PATTERN]: clang-tidy on all C++, or on the units whose path matches: `engine`.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")/.."

# shellcheck source=tools/packages.sh
source tools/packages.sh
require_packages clang-tidy g++-mingw-w64-x86-64-posix
tools/build-dev.sh

sources() { git ls-files --cached --others --exclude-standard -- "$@"; }

# The arguments of one run on each line. A unit is a whole folder, so its headers are read once.
runs() {
  local unit file mingw=x86_64-w64-mingw32 headers
  local -A covered=()
  headers=$(echo /usr/lib/gcc/$mingw/*-posix/include/c++)
  for unit in $(ninja -C build-dev -t inputs all | grep -- '-unity[0-9]*\.cpp$'); do
    echo "-p build-dev build-dev/$unit"
    while read -r file; do
      covered[$file]=yes
    done < <(sed -n 's|^#include *<.*/\.\./\(.*\)>$|\1|p' "build-dev/$unit")
  done
  for file in $(sources '*.cc'); do
    if [[ $file == *win32.cc || $file == *windows*.cc ]]; then
      echo "$file -- --target=$mingw -std=c++20 -Isrc -Ibuild-dev/src" \
        "-isystem $headers -isystem $headers/$mingw"
    elif [[ $file == *macos.cc ]]; then
      echo "$file -- -std=c++20 -Isrc -Ibuild-dev/src -Itools/tidy-macos -Dst_ctimespec=st_ctim"
    elif [[ ! -v covered[$file] ]]; then
      echo "-p build-dev $file"
    fi
  done
}

runs | grep -E -- "${1:-}" | xargs -L 1 -P "$(nproc)" clang-tidy --quiet 2>&1 |
  sed -E '/^[0-9]+ warnings? generated\.$/d'

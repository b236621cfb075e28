#!/usr/bin/env bash
# tools/build.sh FOLDER [MESON OPTION...]: brings a build folder of the checkout up to date.
# The options apply when the folder is first set up. All output goes to standard error.
set -euo pipefail
exec </dev/null >&2
CDPATH='' cd -P "$(dirname "$0")/.."
folder=$1
shift

# Git exports these to hooks, where they describe the user's repository.
unset "${!GIT_@}"

mkdir -p .cache
exec 9>".cache/$(basename "$folder").lock"
flock 9

# shellcheck source=tools/packages.sh
source tools/packages.sh
require_packages "${build_packages[@]}"

# Meson lists the sources when it configures, and does not notice one that comes or goes.
sources=$(find src tests -name '*.cc' | sort)

# The commands close the lock, lest a compiler cache's server inherit it.
if [[ ! -f $folder/build.ninja ]]; then
  meson setup "$folder" "$@" 9>&-
elif [[ -f $folder/origin && $(<"$folder/origin") != "$PWD" ]]; then
  # Meson records absolute paths, so a moved or copied checkout starts afresh.
  meson setup --wipe "$folder" "$@" 9>&-
elif [[ $sources != "$(cat "$folder/sources" 2>/dev/null)" ]]; then
  meson setup --reconfigure "$folder" 9>&-
fi
echo "$sources" >"$folder/sources"
echo "$PWD" >"$folder/origin"

# Dated before the build, so that a file edited meanwhile still counts as newer.
touch "$folder/started"
ninja -C "$folder" 9>&-
mv "$folder/started" "$folder/built"

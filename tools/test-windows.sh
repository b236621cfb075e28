#!/usr/bin/env bash
# tools/test-windows.sh COMMAND: what only Windows has, for a command that runs the program in Wine.
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "$0")")")
# shellcheck source=tools/expect.sh
source "$root/tools/expect.sh"
program=$1
pickle=$root/testdata/checkpoints/bert-4.36/training_args.bin
cd "$scratch"
drive=Z:${scratch//\//\\} # Wine's name for the folder

checkpoint() { mkdir -p "$1" && cp "$pickle" "$1"; }

checkpoint 'läufe/模型 1'
expect "backslashes, and a name outside the code page" 0 '^läufe/模型 1/training_args.bin.*written' \
  "$program" migrate 'läufe\模型 1' --to 4.57
expect "a drive letter, and a file that is replaced" 0 written \
  "$program" migrate "$drive\\läufe" --to latest --force
grep -q warmup_steps 'läufe/模型 1/training_args.json' || fail "the file was not replaced"
[[ -z $(find . -name '*.trainargs-tmp') ]] || fail "a temporary file is left"

long=$(printf 'a-folder-with-a-long-name/%.0s' {1..12})
checkpoint "$long"
expect "a path of over 260 characters" 0 written "$program" migrate "${long%%/*}"
expect "drives are mirrored" 0 written "$program" migrate "$drive\\läufe" "$long" --out-dir 'o\p'
[[ -d o/p/Z ]] || fail "no folder for the drive"

# shellcheck disable=SC2002 # a pipe ends otherwise than a file
cat "$pickle" | "$program" migrate - --to 4.57 2>/dev/null >piped.json
grep -q output_dir piped.json || fail "standard input is not binary"
! grep -q $'\r' piped.json || fail "standard output is not binary"

mkdir -p env/Lib/site-packages/transformers-4.57.1.dist-info
PYTHONPATH="C:\\none;C:\\other" VIRTUAL_ENV=$drive\\env expect "an environment is found" 0 '4\.57' \
  "$program" migrate "$pickle" --to installed --dry-run --format json

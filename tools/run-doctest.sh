#!/usr/bin/env bash
# tools/run-doctest.sh FOLDER [DOCTEST OPTION...]: runs a build's tests on all cores, and ends with
# the counts.
set -uo pipefail
program=$1/tests/trainargs-tests logs=$1/test-logs
shift

rm -rf "$logs"
mkdir "$logs"
root=$(dirname "$(readlink -f "$0")")/..
RULES_SEEN=$(readlink -f "$logs")/rules
export RULES_SEEN
findings=$root/testdata/snapshots/findings.tsv
[[ ! -v UPDATE_SNAPSHOTS ]] || (($# > 0)) || : >"$findings"
total=$("$program" --count --no-colors "$@" | sed -n 's/.*passing the current filters: *//p')

# Small shards, so that no core waits long for a slow one.
shard=10
# shellcheck disable=SC2016 # the inner shell expands these
seq 1 "$shard" "${total:-0}" | xargs -P "$(nproc)" -I FIRST bash -c '
  first=$1 last=$(($1 + $2 - 1)) log=$3/$1.log
  "${@:4}" --first="$first" --last="$last" >"$log" 2>&1 || echo "The shard exited with $?." >>"$log"
' shard FIRST "$shard" "$logs" "$program" --no-colors "$@"

# doctest counts the tests outside a shard as passed, so only its failures are taken.
failed=0
for log in "$logs"/*.log; do
  grep -aqs '^The shard exited with' "$log" || continue
  cat "$log"
  failures=$(sed -n 's/^\[doctest\] test cases:.*| *\([0-9]*\) failed.*/\1/p' "$log")
  # A crash, or a leak found at exit, is a failure too.
  failed=$((failed + (${failures:-0} > 0 ? failures : 1)))
done
[[ ! -v UPDATE_SNAPSHOTS ]] || LC_ALL=C sort -uo "$findings" "$findings"
if (($# == 0)) && sed -n 's/^### //p' "$root/docs/rules.md" | grep -vxFf "$RULES_SEEN"; then
  echo "No test makes the program report these rules."
  failed=$((failed + 1))
fi
if ((${total:-0} == 0)); then
  echo "No test matches."
  total=1 failed=1
fi
echo "$((total - failed)) passed, $failed failed"
((failed == 0))

#!/usr/bin/env bash
# tools/run-doctest.sh FOLDER [DOCTEST OPTION...]: runs a build's tests on all cores, and ends with
# the counts.
set -uo pipefail
program=$1/tests/trainargs-tests logs=$1/test-logs
shift

rm -rf "$logs"
mkdir "$logs"
total=$("$program" --count --no-colors "$@" | sed -n 's/.*passing the current filters: *//p')

# Small shards, so that no core waits long for a slow one.
shard=10
# shellcheck disable=SC2016 # the inner shell expands these
seq 1 "$shard" "${total:-0}" | xargs -P "$(nproc)" -I FIRST bash -c '
  first=$1 last=$(($1 + $2 - 1)) log=$3/$1.log
  "${@:4}" --first="$first" --last="$last" >"$log" 2>&1 || echo "The shard exited with $?." >>"$log"
' shard FIRST "$shard" "$logs" "$program" --no-colors "$@"

passed=0 failed=0
counts='test cases: *[0-9]+ \| *([0-9]+) passed \| *([0-9]+) failed'
for first in $(seq 1 "$shard" "${total:-0}"); do
  log=$logs/$first.log failures=0
  if [[ $(grep -a '^\[doctest\] test cases:' "$log") =~ $counts ]]; then
    passed=$((passed + BASH_REMATCH[1])) failures=${BASH_REMATCH[2]}
  fi
  # A crash, or a leak found at exit, is a failure too.
  if grep -aq '^The shard exited with' "$log"; then
    cat "$log"
    failed=$((failed + (failures > 0 ? failures : 1)))
  fi
done
if ((failed == 0 && (passed == 0 || passed != total))); then
  echo "Of ${total:-0} tests that match, $passed ran."
  failed=1
fi
echo "$passed passed, $failed failed"
((failed == 0))

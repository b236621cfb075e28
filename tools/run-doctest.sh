#!/usr/bin/env bash
# tools/run-doctest.sh FOLDER [DOCTEST OPTION...]: runs a build's tests and ends with the counts.
set -uo pipefail
folder=$1
shift

"$folder/tests/trainargs-tests" --no-colors "$@" 2>&1 | tee "$folder/tests.log"
status=${PIPESTATUS[0]}

passed=0 failed=0
counts='test cases: *[0-9]+ \| *([0-9]+) passed \| *([0-9]+) failed'
if [[ $(grep -a '^\[doctest\] test cases:' "$folder/tests.log") =~ $counts ]]; then
  passed=${BASH_REMATCH[1]} failed=${BASH_REMATCH[2]}
fi
# A crash, a leak found at exit or a filter that matches nothing is a failure too.
if ((failed == 0 && (status != 0 || passed == 0))); then
  echo "The test program exited with $status after $passed passing tests."
  failed=1
fi
echo "$passed passed, $failed failed"
((failed == 0))

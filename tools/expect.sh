# shellcheck shell=bash
# Sourced by the end-to-end tests: a scratch folder, and assertions on commands.

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
  echo "FAILED: $1" >&2
  exit 1
}

# expect TITLE EXIT_CODE PATTERN COMMAND...: the output, kept in $output, must match the pattern.
expect() {
  local title=$1 code=$2 pattern=$3 status=0
  shift 3
  output=$("$@" 2>&1) || status=$?
  if ((status != code)) || ! grep -Eq -- "$pattern" <<<"$output"; then
    echo "$output" >&2
    fail "$title: wanted exit code $code and /$pattern/, got exit code $status and the text above"
  fi
  echo "ok: $title"
}

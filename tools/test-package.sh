#!/usr/bin/env bash
# Builds the .deb, unpacks it away from the checkout, and tries everything in it.
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "$0")")")
# shellcheck source=tools/packages.sh
source "$root/tools/packages.sh"
require_packages "${build_packages[@]}" zsh fish
# shellcheck source=tools/expect.sh
source "$root/tools/expect.sh"

deb=$("$root/packaging/make-deb.sh" | tail -n 1)
cd "$scratch"
dpkg-deb --extract "$root/$deb" .
share=$scratch/usr/share
PATH=$scratch/usr/bin:$PATH

expect "the program is static" 1 'not a dynamic executable' env LC_ALL=C ldd usr/bin/trainargs
mkdir run
cp "$root/testdata/checkpoints/bert-4.36/training_args.bin" run
expect "it converts a checkpoint" 0 training_args.json env -i usr/bin/trainargs migrate run --to 4.57
expect "the result loads as JSON" 0 '"output_dir"' python3 -m json.tool run/training_args.json
trainargs check run/training_args.json --to 4.57 || fail "the result does not pass check"

# bash_offers WORD...: the completions of the last word.
bash_offers() (
  # shellcheck source=/dev/null
  source "$share/bash-completion/completions/trainargs"
  COMP_WORDS=(trainargs "$@") COMP_CWORD=$#
  _trainargs
  printf '%s\n' "${COMPREPLY[@]}"
)

fish_offers() {
  HOME=$scratch fish --no-config -c \
    "source $share/fish/vendor_completions.d/trainargs.fish; complete -C 'trainargs $*'"
}

# Completion works only in the line editor, so this types into a terminal.
zsh_offers() {
  timeout 60 zsh -f -s "$share/zsh/vendor-completions" "$*" <<'END'
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell "fpath=($1 \$fpath); autoload compinit; compinit -uD; trainargs() { print -l \$@ }"
zpty -w shell "trainargs $2"$'\t'
zpty -w shell 'print the$((1))end'
zpty -r shell typed '*the1end*'
print -r -- ${typed//$'\r'/}
END
}

for shell in bash fish zsh; do
  expect "$shell completes a command" 0 '^migrate\b' "${shell}_offers" migr
  expect "$shell completes an option" 0 '^--dry-run\b' "${shell}_offers" migrate --dry
  expect "$shell completes a value" 0 '^sarif\b' "${shell}_offers" check --format sa
  expect "$shell completes a rule" 0 '^lfs-pointer\b' "${shell}_offers" explain lfs-p
done

expect "the man page has the options" 0 'dry\\-run' zcat "$share/man/man1/trainargs.1.gz"

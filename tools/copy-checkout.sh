# shellcheck shell=bash
# Sourced by the end-to-end tests, which set $root and $scratch.
# shellcheck disable=SC2154

# copy_checkout FOLDER: a repository of the checkout as it is, with its uncommitted changes.
copy_checkout() {
  unset "${!GIT_@}"
  export GIT_CONFIG_GLOBAL=$scratch/gitconfig GIT_CONFIG_NOSYSTEM=1
  git config --global user.name Test
  git config --global user.email test@example.org
  git config --global init.defaultBranch main

  git init -q "$1"
  (cd "$root" && git ls-files -z --cached --others --exclude-standard |
    tar -c --null --ignore-failed-read -T -) | tar -x -C "$1"
  git -C "$1" add -A
  git -C "$1" commit -qm Copy
}

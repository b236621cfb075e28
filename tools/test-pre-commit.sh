#!/usr/bin/env bash
# Commits through the real pre-commit in a scratch repository, with hooks from a git URL.
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "$0")")")
# shellcheck source=tools/packages.sh
source "$root/tools/packages.sh"
require_packages "${build_packages[@]}" git pre-commit
# shellcheck source=tools/expect.sh
source "$root/tools/expect.sh"
# shellcheck source=tools/copy-checkout.sh
source "$root/tools/copy-checkout.sh"

wheel=$root/$("$root/packaging/release.sh" "linux-$(uname -m)" | tail -n 1)
# The wheel's build has tried the optimiser, which takes most of a build's time.
export PRE_COMMIT_HOME=$scratch/cache CXXFLAGS=-O0
copy_checkout "$scratch/hooks"

# new_project SUFFIX: enters a new repository that uses both hooks with that suffix.
new_project() {
  cd "$(mktemp -d -p "$scratch")"
  git init -q
  cat >.pre-commit-config.yaml <<END
repos:
  - repo: file://$scratch/hooks
    rev: $(git -C "$scratch/hooks" rev-parse HEAD)
    hooks:
      - id: trainargs-migrate$1
        args: [--to, "4.57"]
      - id: trainargs-check$1
        args: [--to, "4.57"]
END
  touch .trainargs.yaml # no code here shows that a Trainer gets the recipe
  pre-commit install >/dev/null
}

commit() {
  git add -A && git commit -m Change
}

# rejects FILE CONTENT: the file stops a commit, and the finding has its position.
rejects() {
  printf '%b' "$2" >"$1"
  expect "a fault in $1 stops the commit" 1 "^$1:[0-9]+:[0-9]+: error" commit
  rm "$1"
}

try_hooks() {
  echo '{"name": "site", "version": "1.0.0"}' >package.json
  echo 'image: {{ .Values.image }' >chart.yaml
  echo 'make all' >make.sh
  echo 'firmware' >firmware.bin
  expect "files of other tools pass" 0 'trainargs check\.+Passed' commit
  expect "and do so in silence" 0 Passed pre-commit run --all-files --verbose
  ! grep -E 'package.json|chart.yaml|make.sh|firmware.bin' <<<"$output" || fail "one was named"

  local launch='torchrun train.py --output_dir out --learning_rate 1e-5 --save_strategy often\n'
  rejects fsdp_config.json '{"fsdp_auto_wrap_policy": "FULL_SHARD"}\n'
  rejects recipe.yaml 'output_dir: out\nlearning_rate: 1.0e-5\nsave_strategy: often\n'
  rejects train.sh "$launch"
  for name in train.sbatch train.slurm train.bash; do
    rejects "$name" "#!/bin/bash\n#SBATCH --nodes=1\nsrun $launch"
  done

  mkdir 'my run'
  cp "$root/testdata/checkpoints/bert-4.36/training_args.bin" 'my run'
  expect "a new .bin is converted, and stops the commit" 1 'git add' commit
  grep -q '"output_dir"' 'my run/training_args.json' || fail "no training_args.json"
  expect "the commit passes with the JSON added" 0 'trainargs migrate\.+Passed' commit

  head -c 500 'my run/training_args.bin' >training_args.bin
  expect "a cut .bin stops the commit" 1 'truncated-file' commit

  printf 'version https://git-lfs.github.com/spec/v1\noid sha256:%064d\nsize 4728\n' 0 \
    >training_args.bin
  SKIP=trainargs-migrate,trainargs-migrate-system,trainargs-migrate-wheel \
    expect "the checking hook lets an LFS pointer pass" 0 'trainargs check\.+Passed' commit
}

# fake NAME BODY: prints a folder that holds a program of that name.
fake() {
  mkdir "$scratch/fake-$1"
  printf '#!/bin/sh\n%s\n' "$2" >"$scratch/fake-$1/$1"
  chmod +x "$scratch/fake-$1/$1"
  echo "$scratch/fake-$1"
}

echo "Hooks that install the wheel"
new_project -wheel
export CXX=false PIP_NO_INDEX=1 # so that they can neither compile nor download
expect "a missing wheel is named" 3 'No matching distribution found for trainargs==' \
  pre-commit install-hooks
PIP_FIND_LINKS=$(dirname "$wheel") try_hooks
# shellcheck disable=SC2016 # the fake program expands it
crashing=$(fake trainargs 'kill -KILL $$')
cp "$crashing/trainargs" "$PRE_COMMIT_HOME"/repo*/py_env*/bin
expect "a crash of the wheel's program fails" 1 'exit code: 247' \
  pre-commit run --all-files trainargs-check-wheel
unset CXX PIP_NO_INDEX

echo "Hooks that build trainargs"
new_project ''
PATH=$(fake apt-get "touch '$scratch/installed'"):$PATH PKG_CONFIG_LIBDIR=$scratch PKG_CONFIG_PATH='' \
  expect "missing packages are named" 1 'apt-get install -y .*libyaml-cpp-dev' commit
[[ ! -e $scratch/installed ]] || fail "the hook ran apt-get"
try_hooks
built=$(echo "$PRE_COMMIT_HOME"/repo*/build/trainargs)

echo "Hooks for an installed trainargs"
new_project -system
PATH=$(dirname "$built"):$PATH try_hooks

PATH=$crashing:$PATH expect "a crash of the installed program fails" 1 'exit code: 137' \
  pre-commit run --all-files trainargs-check-system
cp "$crashing/trainargs" "$built"
new_project ''
expect "a crash of the built program fails" 1 'exit code: 137' commit

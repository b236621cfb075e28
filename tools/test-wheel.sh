#!/usr/bin/env bash
# Installs trainargs in each way that Python's tools offer, away from the checkout, and uses it.
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "$0")")")
# shellcheck source=tools/packages.sh
source "$root/tools/packages.sh"
require_packages "${build_packages[@]}" python3-venv git
# shellcheck source=tools/expect.sh
source "$root/tools/expect.sh"
# shellcheck source=tools/copy-checkout.sh
source "$root/tools/copy-checkout.sh"

wheel=$root/$("$root/packaging/release.sh" "linux-$(uname -m)" | tail -n 1)
version=$(basename "$wheel" | cut -d - -f 2)
cd "$scratch"
unset TRAINARGS_PROGRAM PYTHONPATH
export PIP_DISABLE_PIP_VERSION_CHECK=1

# converts TITLE COMMAND...: the main job.
converts() {
  rm -rf run
  mkdir run
  cp "$root/testdata/checkpoints/bert-4.36/training_args.bin" run
  expect "$1 converts a checkpoint" 0 training_args.json "${@:2}" migrate run --to 4.57
  python3 -c 'import json; assert json.load(open("run/training_args.json"))["output_dir"]'
}

# installs NAME PIP_ARGUMENT...: into a new environment of that name.
installs() {
  "${PYTHON:-python3}" -m venv "$1"
  "$1/bin/pip" install -q "${@:2}"
  expect "$1: the version" 0 "^trainargs $version\$" "$1/bin/trainargs" --version
  converts "$1: the program" "$1/bin/trainargs"
  expect "$1: the package reads it" 0 output_dir \
    "$1/bin/python" -c 'import trainargs; print(trainargs.read("run"))'
}

installs wheel --no-index "$wheel"
expect "the package is typed" 0 py.typed wheel/bin/pip show --files trainargs
grep -q 'third-party/libyaml-cpp' <<<"$output" || fail "the wheel lacks the libraries' notices"
expect "the program needs no C library" 1 'not a dynamic' env LC_ALL=C ldd wheel/bin/trainargs
expect "the package's tests pass" 0 '^OK' wheel/bin/python -B -m unittest discover -s "$root/tests/api"
for platform in manylinux2014 musllinux_1_1; do
  expect "pip takes it for Python 3.9 on $platform" 0 Success wheel/bin/pip download --no-index \
    --only-binary :all: --python-version 3.9 --platform "${platform}_$(uname -m)" -d saved "$wheel"
done

# fetches NAME: the extra of that environment, with its real client, asks a port on loopback that
# the test holds and does not listen on.
fetches() {
  expect "$1: the extra reaches for the Hub" 1 'the connection failed' python3 -c '
import os, socket, subprocess, sys
held = socket.socket()
held.bind(("127.0.0.1", 0))
os.environ.update(HF_ENDPOINT="http://%s:%d" % held.getsockname(), no_proxy="127.0.0.1")
sys.exit(subprocess.call(sys.argv[1:]))' "$1/bin/trainargs" show hf://org/model
}

expect "without the extra, it says what to install" 1 'trainargs\[remote\]' \
  wheel/bin/trainargs show hf://org/model
wheel/bin/pip install -q "${wheel}[remote]"
fetches wheel

python3 -m venv runners
runners/bin/pip install -q uv pipx
export UV_CACHE_DIR=$scratch/uv UV_PYTHON_DOWNLOADS=never PIPX_HOME=$scratch/pipx
converts uvx runners/bin/uvx --no-index --from "$wheel" trainargs
converts pipx runners/bin/pipx run --spec "$wheel" trainargs

# The wheel's build has tried the optimiser, which takes most of a build's time.
export CXXFLAGS=-O0
copy_checkout "$scratch/source"
installs git "trainargs[remote] @ git+file://localhost$scratch/source"
fetches git

# As on a machine without our libraries, which the sdist brings along.
sdist=source/$(source/packaging/release.sh sdist)
installs sdist "$sdist" --config-settings=setup-args=--wrap-mode=forcefallback

# shellcheck shell=bash
# Sourced: finds out which Debian packages are missing, and installs them where it may.

# shellcheck disable=SC2034 # for the scripts that source this one
build_packages=(g++ meson ninja-build pkg-config python3 libyaml-cpp-dev libminizip-dev zlib1g-dev
  rapidjson-dev libcxxopts-dev libtomlplusplus-dev libutfcpp-dev)

# Looks for the thing itself, so that one from conda or another distribution counts.
have_package() {
  case $1 in
    g++) command -v "${CXX:-c++}" || [[ ${CXX:-} == *' '* ]] ;;
    ninja-build) command -v ninja ;;
    libyaml-cpp-dev) pkg-config --exists yaml-cpp ;;
    libminizip-dev) pkg-config --exists minizip ;;
    zlib1g-dev) pkg-config --exists zlib ;;
    rapidjson-dev) pkg-config --exists RapidJSON ;;
    libcxxopts-dev) pkg-config --exists cxxopts ;;
    libtomlplusplus-dev) pkg-config --exists tomlplusplus ;;
    libutfcpp-dev) ${CXX:-c++} -E -x c++ -include utf8.h /dev/null ;;
    xz-utils) command -v xz ;;
    python3-venv) python3 -c 'import ensurepip' ;;
    g++-mingw-w64-x86-64-posix) command -v x86_64-w64-mingw32-g++-posix ;;
    qemu-user-static) command -v qemu-aarch64-static ;;
    wine64) command -v wine && [[ -e /usr/lib/wine/wine64 || ! -d /usr/lib/wine ]] ;;
    doctest-dev) ${CXX:-c++} -E -x c++ -include doctest/doctest.h /dev/null ;;
    libclang-rt-dev) compgen -G "$(clang -print-runtime-dir)/libclang_rt.asan*" ;;
    *) command -v "$1" ;;
  esac >/dev/null 2>&1
}

apt_install() {
  local run=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  command -v apt-get >/dev/null || return 1
  if ((EUID != 0)); then
    sudo -n true 2>/dev/null || return 1
    run=(sudo -n "${run[@]}")
  fi
  echo "trainargs: installing $*"
  # One unreachable source fails the update, though the others may have all that we need.
  "${run[@]}" update || true
  "${run[@]}" install -y --no-install-recommends "$@"
}

# require_packages NAME...: with TRAINARGS_NO_INSTALL set, only says what to install.
require_packages() {
  local name missing=() sudo='sudo '
  for name; do
    have_package "$name" || missing+=("$name")
  done
  ((${#missing[@]} > 0)) || return 0
  if [[ -z ${TRAINARGS_NO_INSTALL:-} ]] && apt_install "${missing[@]}" </dev/null >&2; then
    return 0
  fi
  ((EUID != 0)) || sudo=
  echo "trainargs: some packages are missing. On Debian or Ubuntu, run:" >&2
  echo "  ${sudo}apt-get update && ${sudo}apt-get install -y ${missing[*]}" >&2
  return 1
}

#!/usr/bin/env bash
# packaging/release.sh [TARGET...]: builds every release file into dist/, or those of the targets.
# It publishes nothing. Each target keeps its build folder, so a second run compiles what changed.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")/.."
umask 022
# shellcheck source=tools/packages.sh
source tools/packages.sh

# Each target's name for zig, and the tags of its wheel. A static program suits every C library.
declare -A triples=(
  [linux-x86_64]=x86_64-linux-musl [linux-aarch64]=aarch64-linux-musl
  [macos-arm64]=aarch64-macos.11.0 [macos-x86_64]=x86_64-macos.11.0
  [windows-x86_64]=x86_64-windows-gnu)
declare -A tags=(
  [linux-x86_64]=manylinux_2_17_x86_64.manylinux2014_x86_64.musllinux_1_1_x86_64
  [linux-aarch64]=manylinux_2_17_aarch64.manylinux2014_aarch64.musllinux_1_1_aarch64
  [macos-arm64]=macosx_11_0_arm64 [macos-x86_64]=macosx_11_0_x86_64
  [windows-x86_64]=win_amd64)

(($# > 0)) || set -- sdist "${!triples[@]}"
for target; do
  [[ $target == sdist || -v triples[$target] ]] && continue
  echo "No target is called '$target'. The targets are: sdist ${!triples[*]}" >&2
  exit 2
done

require_packages "${build_packages[@]}" python3-venv git
tools=${XDG_CACHE_HOME:-$HOME/.cache}/trainargs/release
[[ -x $tools/bin/pip ]] || python3 -m venv "$tools"
install_tools() { "$tools/bin/pip" install -q --disable-pip-version-check "$@"; }
install_tools 'meson-python>=0.18' 'meson>=1.8' patchelf build 'wheel>=0.45'

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p dist

# python_build ARGUMENT...
python_build() {
  PATH=$tools/bin:$PATH "$tools/bin/python" -m build --no-isolation "$@" >"$work/log" 2>&1 ||
    { cat "$work/log" >&2 && false; }
}

# pack_wheel TARGET PROGRAM NOTICES: with the notices of the libraries that the program holds.
pack_wheel() {
  local stage=$work/wheel-$1
  python_build --wheel --outdir "$stage" -Csetup-args=-Dprebuilt="$2"
  "$tools/bin/wheel" unpack --dest "$stage/unpacked" "$stage"/*.whl >/dev/null
  rm "$stage"/*.whl
  cp -r "$3" "$(echo "$stage"/unpacked/*/*.dist-info)/licenses/third-party"
  "$tools/bin/wheel" pack --dest-dir "$stage" "$stage"/unpacked/* >/dev/null
  local name
  name=$("$tools/bin/wheel" tags --platform-tag "${tags[$1]}" "$stage"/*.whl)
  mv "$stage/$name" dist
  echo "dist/$name"
}

# The wheel holds the .deb's program, whose static glibc is faster than musl.
release_native() {
  local deb
  deb=$(packaging/make-deb.sh | tail -n 1)
  echo "$deb"
  dpkg-deb --extract "$deb" "$work/deb"
  local notices=$work/deb/usr/share/doc/trainargs/licenses
  cp /usr/share/common-licenses/{LGPL-2.1,GPL-3} "$notices"  # Debian's notices only point to them
  pack_wheel "$1" "$work/deb/usr/bin/trainargs" "$notices"
}

# cross_file TARGET ZIG
cross_file() {
  local triple=${triples[$1]} system=${1%-*}
  # zig builds its runtime libraries anew for other flags, so Meson's probes get the same.
  local flags="'-target', '$triple', '-O2', '-g0', '-fno-sanitize=undefined'"
  cat <<END
[binaries]
c = ['$2', 'cc', $flags]
cpp = ['$2', 'c++', $flags]
ar = ['$2', 'ar']
ranlib = ['$2', 'ranlib']

[built-in options]
cpp_link_args = ['-s']

[host_machine]
system = '${system/macos/darwin}'
cpu_family = '${triple%%-*}'
cpu = '${triple%%-*}'
endian = 'little'
END
}

release_foreign() {
  local folder=build-$1 notices=$work/notices-$1 static=enabled zig file
  install_tools ziglang==0.17.1
  zig=$(echo "$tools"/lib/python*/site-packages/ziglang)
  packaging/fill-subprojects.sh >&2
  [[ $1 != macos-* ]] || static=disabled # macOS has no static C library
  mkdir -p "$folder"
  [[ -f $folder/build.ninja ]] || cross_file "$1" "$zig/zig" >"$folder/cross.ini"
  PATH=$tools/bin:$PATH tools/build.sh "$folder" --cross-file "$folder/cross.ini" \
    --wrap-mode=forcefallback -Dstatic=$static

  mkdir "$notices"
  for file in subprojects/*/{copyright,LICENSE,license.txt,README} "$zig"/LICENSE \
    "$zig"/lib/{libcxx,libcxxabi,libunwind}/LICENSE.TXT "$zig"/lib/libc/{musl/COPYRIGHT,mingw/COPYING}; do
    [[ ! -f $file ]] || cp "$file" "$notices/$(basename "$(dirname "$file")")"
  done
  local program=$PWD/$folder/trainargs
  [[ $1 != windows-* ]] || program+=.exe
  pack_wheel "$1" "$program" "$notices"
}

# With the libraries' sources, so that it builds on a machine that cannot download them.
release_sdist() {
  packaging/fill-subprojects.sh >&2
  python_build --sdist --outdir "$work/sdist" -Csetup-args=--wrap-mode=forcefallback \
    -Cdist-args=--include-subprojects
  echo "dist/$(ls "$work/sdist")"
  mv "$work"/sdist/* dist
}

for target; do
  case $target in
    sdist) release_sdist ;;
    "linux-$(uname -m)") release_native "$target" ;;
    *) release_foreign "$target" ;;
  esac
done

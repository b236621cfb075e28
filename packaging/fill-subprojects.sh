#!/usr/bin/env bash
# Fills subprojects/ from Debian 12, which has the versions that the wraps name. So a release holds
# the libraries that the tests ran with, and its build needs no host but Debian's.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")/.."
# shellcheck source=tools/packages.sh
source tools/packages.sh
require_packages "${build_packages[@]}" bzip2 xz-utils

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
apt=(apt-get -qq -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts=-
  -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work" -o APT::Sandbox::User="$(id -un)")

# The machine's own apt sources stay as they are.
list_sources() {
  [[ ! -d $work/lists ]] || return 0
  mkdir -p "$work/lists/partial"
  # shellcheck disable=SC2016 # apt-get expands these
  apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) main' \
    'Release: bookworm' | sort -u >"$work/sources.list"
  "${apt[@]}" update
}

# from_source FOLDER NAME PATTERN...: these parts of the upstream archive in a source package.
from_source() {
  list_sources
  (cd "$work" && "${apt[@]}" source --download-only "$2")
  tar -xf "$work/$2"_*.orig.tar.* -C "$1" --strip-components=1 --no-same-owner \
    --wildcards --no-wildcards-match-slash "${@:3}"
}

# from_headers FOLDER PATH: a library of headers alone is whole in its -dev package.
from_headers() {
  mkdir "$1/include"
  cp -r "/usr/include/$2" "$1/include"
}

# fill NAME PACKAGE
fill() {
  local folder new=$work/new-$1 version
  folder=subprojects/$(sed -n 's/^directory = //p' "subprojects/$1.wrap")
  if [[ ! -d $folder ]]; then
    version=$(dpkg-query -W -f '${source:Upstream-Version}' "$2")
    if [[ $version != "${folder##*-}"* ]]; then
      echo "$2 is $version, not ${folder##*-}. Run: meson subprojects download" >&2
      exit 1
    fi
    mkdir "$new"
    case $1 in
      yaml-cpp) from_source "$new" yaml-cpp '*/include' '*/src' ;;
      zlib) from_source "$new" zlib '*/*.[ch]' '*/contrib/minizip/*.[ch]' ;;
      rapidjson) from_headers "$new" rapidjson ;;
      cxxopts) from_headers "$new" cxxopts.hpp ;;
      tomlplusplus) from_headers "$new" toml++ ;;
      utfcpp) cp -r /usr/include/utf8cpp "$new/source" ;;
    esac
    cp "/usr/share/doc/$2/copyright" "$new"
    mv "$new" "$folder"
  fi
  cp -pu "subprojects/packagefiles/$1"/* "$folder"
}

fill yaml-cpp libyaml-cpp-dev
fill zlib zlib1g-dev
fill rapidjson rapidjson-dev
fill cxxopts libcxxopts-dev
fill tomlplusplus libtomlplusplus-dev
fill utfcpp libutfcpp-dev

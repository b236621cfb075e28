#!/usr/bin/env bash
# Builds a static dist/trainargs and dist/trainargs_VERSION_ARCHITECTURE.deb.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")/.."
umask 022

tools/build.sh build-package --prefix=/usr -Dstatic=enabled

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
chmod 755 "$stage"
meson install -C build-package --no-rebuild --quiet --strip --destdir "$stage"
version=$(meson introspect build-package --projectinfo |
  python3 -c 'import json, sys; print(json.load(sys.stdin)["version"])')
architecture=$(dpkg --print-architecture)

share=$stage/usr/share
gzip -9n "$share/man/man1/trainargs.1"
# Debian's zsh looks in site-functions only under /usr/local.
mv "$share/zsh/site-functions" "$share/zsh/vendor-completions"

# The binary holds code of these packages, so their notices go with it.
linked=(libc6 libstdc++6 libyaml-cpp-dev libminizip-dev zlib1g-dev rapidjson-dev libcxxopts-dev
  libtomlplusplus-dev libutfcpp-dev)
install -D -m 644 LICENSE "$share/doc/trainargs/copyright"
install -m 644 docs/*.md "$share/doc/trainargs"
for package in "${linked[@]}"; do
  notice=/usr/share/doc/$package/copyright
  install -D -m 644 "$notice" "$share/doc/trainargs/licenses/$package"
done
# shellcheck disable=SC2016 # dpkg-query expands these
built_using=$(dpkg-query -W -f '${source:Package} (= ${source:Version})\n' "${linked[@]}" |
  sort -u | paste -sd , | sed 's/,/, /g')

size=$(du -sk "$stage" | cut -f 1)
mkdir "$stage/DEBIAN"
cat >"$stage/DEBIAN/control" <<END
Package: trainargs
Version: $version
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-trainargs maintainers} <${DEBEMAIL:-trainargs@example.org}>
Installed-Size: $size
Built-Using: $built_using
Section: science
Priority: optional
Description: convert, check and compare Hugging Face Trainer arguments
 Turns training_args.bin into a short training_args.json for any release of
 Transformers, and finds mistakes in training configs. Needs no Python.
END

mkdir -p dist
install -m 755 "$stage/usr/bin/trainargs" dist/trainargs
deb=dist/trainargs_${version}_$architecture.deb
dpkg-deb --root-owner-group --build "$stage" "$deb" >&2
printf '%s\n' dist/trainargs "$deb"

#!/usr/bin/env bash
# Installs what is missing, and builds the .deb and the tarball. Prints the path
# of the .deb, or with --tarball builds only the tarball and prints its path.
set -euo pipefail
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"

if [[ $* != "" && $* != --tarball ]]; then
  say "usage: ci/package.sh [--tarball]"
  exit 2
fi
install_packages dpkg-dev file xz-utils zlib1g-dev
build_project forall-tools
cmake --build "$build" --target forall-static >&2 || exit 2

version=$("$build/bin/forall-gpu-worker" --version)
name=forall-fuzz-${version##* }-linux-x86_64
tarball=$build/$name.tar.xz
rm -rf "${build:?}/$name"
cmake --install "$build" --component tarball --prefix "$build/$name" >/dev/null || exit 2
say "Packing $tarball"
tar -C "$build" --owner=0 --group=0 --mode=a+rX --sort=name -c "$name" |
  xz --threads=0 --x86 --lzma2=preset=4 >"$tarball.part" || exit 2
mv "$tarball.part" "$tarball"
rm -rf "${build:?}/$name"
if (($#)); then
  printf '%s\n' "$tarball"
  exit
fi

rm -f "$build"/forall-fuzz_*.deb
cpack --config "$build/CPackConfig.cmake" -B "$build" >&2 || exit 2
ls "$build"/forall-fuzz_*.deb

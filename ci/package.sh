#!/usr/bin/env bash
# Installs what is missing, and builds the tarball, the wheel and the .deb.
# Prints the path of the .deb. With --tarball or --wheel it leaves the .deb out,
# and prints the path of that file.
set -euo pipefail
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"

if [[ $* != "" && $* != --tarball && $* != --wheel ]]; then
  say "usage: ci/package.sh [--tarball | --wheel]"
  exit 2
fi
install_packages dpkg-dev file xz-utils zlib1g-dev python3-wheel
# Debian's Z3 needs a newer C++ library than some systems with glibc 2.34 have.
# This is the same release, as its authors build it.
z3=$build/z3-4.8.12
install_wheel "$z3" z3-solver==4.8.12.0
build_project forall-tools
cmake --build "$build" --target forall-static >&2 || exit 2

version=$("$build/bin/forall-gpu-worker" --version)
version=${version##* }
name=forall-fuzz-$version-linux-x86_64
tree=$build/$name tarball=$build/$name.tar.xz
tag=py3-none-manylinux_2_34_x86_64
wheel=$build/forall_fuzz-$version-$tag.whl
rm -rf "$tree" "$tree.wheel"
cmake --install "$build" --component tarball --prefix "$tree" >/dev/null || exit 2
install -D "$z3/z3/lib/libz3.so" "$tree/lib/forall-fuzz/libz3.so.4"

# A wheel's scripts go to bin/, and its data beside that. It has no links.
pack_wheel() {
  local data=$tree.wheel/forall_fuzz-$version.data info=$tree.wheel/forall_fuzz-$version.dist-info
  mkdir -p "$data/data" "$info"
  cp -rl "$tree/bin" "$data/scripts"
  cp -rl "$tree/lib" "$tree/share" "$data/data/"
  rm "$data/scripts/forall-opt"
  # shellcheck disable=SC2016
  printf '%s\n' '#!/usr/bin/env bash' \
    'exec -a forall-opt "$(dirname "$(readlink -f "$0")")/forall-fuzz" "$@"' >"$data/scripts/forall-opt"
  chmod +x "$data/scripts/forall-opt"
  cp "$root/LICENSE" "$info/"
  printf '%s\n' "Wheel-Version: 1.0" "Generator: forall-fuzz" "Root-Is-Purelib: false" "Tag: $tag" \
    >"$info/WHEEL"
  printf '%s\n' "Metadata-Version: 2.1" "Name: forall-fuzz" "Version: $version" \
    "Summary: Finds transforms that change what an MLIR program computes" \
    "License: Apache-2.0 WITH LLVM-exception" "Provides-Extra: iree" \
    'Requires-Dist: iree-base-compiler; extra == "iree"' \
    'Requires-Dist: iree-base-runtime; extra == "iree"' \
    "Description-Content-Type: text/markdown" "" | cat - "$root/README.md" >"$info/METADATA"
  /usr/bin/python3 -m wheel pack --dest-dir "$build" "$tree.wheel" >&2
}

say "Packing $tarball and $wheel"
rm -f "$build"/forall-fuzz-*-linux-x86_64.tar.xz "$build"/forall_fuzz-*.whl
tar -C "$build" --owner=0 --group=0 --mode=a+rX --sort=name -c "$name" |
  xz --threads=0 --x86 --lzma2=preset=4 >"$tarball.part" || exit 2
mv "$tarball.part" "$tarball"
pack_wheel
rm -rf "$tree" "$tree.wheel"
case $* in
--tarball) printf '%s\n' "$tarball" ;;
--wheel) printf '%s\n' "$wheel" ;;
*)
  rm -f "$build"/forall-fuzz_*.deb
  cpack --config "$build/CPackConfig.cmake" -B "$build" >&2 || exit 2
  ls "$build"/forall-fuzz_*.deb
  ;;
esac

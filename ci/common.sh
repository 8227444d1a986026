# shellcheck shell=bash
# Shared by the scripts in this folder: installing packages and building.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${FORALL_BUILD_DIR:-$root/build}

say() { printf '%s\n' "$*" >&2; }

# install_packages PACKAGE...: installs those that are missing.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    say "This is not Debian, so nothing is installed. Needed: $*"
    return
  fi
  local missing=() package
  for package; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  if [[ $(id -u) != 0 ]]; then
    if ! command -v sudo >/dev/null; then
      say "error: there is no sudo. As root, install: ${missing[*]}"
      exit 2
    fi
    apt=(sudo "${apt[@]}")
  fi
  say "Installing: ${missing[*]}"
  if ! { "${apt[@]}" update &&
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}"; } >&2; then
    say "error: apt could not install: ${missing[*]}"
    exit 2
  fi
}

# build_project TARGET [CMAKE_FLAG...]: a failure is trouble (2), never a
# finding (1).
build_project() {
  local target=$1
  shift
  # LLVM's CMake package insists on a file from clang-tools-22.
  install_packages cmake ninja-build clang-22 clang-tools-22 lld-22 llvm-22-dev \
    libmlir-22-dev mlir-22-tools libcli11-dev
  local generator=(-G Ninja)
  [[ ! -f $build/CMakeCache.txt ]] || generator=()
  say "Building in $build"
  {
    cmake -S "$root" -B "$build" "${generator[@]}" --log-level=WARNING "$@" &&
      cmake --build "$build" --parallel "$(nproc)" --target "$target"
  } >&2 || exit 2
}

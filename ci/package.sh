#!/usr/bin/env bash
# Installs what is missing, builds the .deb, and prints its path.
set -euo pipefail
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"

install_packages dpkg-dev file
build_project forall-tools
rm -f "$build"/forall-fuzz_*.deb
cpack --config "$build/CPackConfig.cmake" -B "$build" >&2 || exit 2
ls "$build"/forall-fuzz_*.deb

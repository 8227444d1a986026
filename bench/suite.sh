#!/usr/bin/env bash
# Judges a list of another project's lit tests, from a clone of that project.
#
#   bench/suite.sh LIST CLONE [CHECK_FLAG...]
#
# LIST is iree, iree-other, mlir or mlir-other: a file in bench/suites.
# docs/results.md names the repositories and their commits.
set -euo pipefail
# shellcheck source=ci/common.sh
source "$(dirname "$0")/../ci/common.sh"

list=$root/bench/suites/${1:-}.txt
if [[ ! -f $list || ! -d ${2:-} ]]; then
  say "usage: bench/suite.sh iree|iree-other|mlir|mlir-other CLONE [CHECK_FLAG...]"
  exit 2
fi
find_tools
target=mlir-opt-22
[[ $1 != iree* ]] || target=$("$root/ci/compilers.sh" iree-3.12.0)
mapfile -t files <"$list"
exec "$bin/forall-fuzz" check --target "$target" "${@:3}" "${files[@]/#/$2/}"

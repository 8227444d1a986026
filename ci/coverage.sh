#!/usr/bin/env bash
# Measures the line coverage of the built-in fusion under the `pair` family, and
# fails if it is below 95%. The lines are listed in build/coverage/lines.txt.
set -euo pipefail
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"

install_packages libclang-rt-22-dev llvm-22
build_project forall-fuzz-coverage
out=$build/coverage tool=$build/bin/forall-fuzz-coverage
rm -rf "$out"
LLVM_PROFILE_FILE=$out/counts%c.profraw "$tool" fuzz --family pair --seed 1 --cases 5000 \
  --jobs 1 --exec interp --no-known --out "$out" >&2
llvm-profdata-22 merge "$out"/*.profraw -o "$out/counts.profdata"
what=("$tool" -instr-profile "$out/counts.profdata" "$root"/compiler/Fusion{,Legality}.cpp)
llvm-cov-22 show "${what[@]}" >"$out/lines.txt"
llvm-cov-22 report "${what[@]}" --show-region-summary=false --show-branch-summary=false |
  awk '/%/ { printf "%s: %s of %d lines\n", $1, $NF, $(NF - 2); share = $NF + 0 }
       END { exit share < 95 }'

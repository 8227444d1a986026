#!/usr/bin/env bash
# Compares guided with blind generation in fuzz-upstream, from an empty corpus.
#
#   bench/guidance.sh [SECONDS [SEEDS]]    by default, 60 seconds and 5 seeds
#
# Both run at once, so that they get the same share of the machine. A cause is
# an entry of the known issues. A new failure ends a run early, and shows as "-".
set -euo pipefail
# shellcheck source=ci/common.sh
source "$(dirname "$0")/../ci/common.sh"

seconds=${1:-60} seeds=${2:-5}
[[ -n ${FORALL_BIN:-} ]] || build_project fuzz-upstream -DFORALL_BUILD_FUZZERS=ON
out=$build/guidance
mkdir -p "$out"

# run MODE SEED FLAG...
run() {
  "${FORALL_BIN:-$build/bin}/fuzz-upstream" -seed="$2" -max_total_time="$seconds" \
    -artifact_prefix="$out/" "${@:3}" 2>"$out/$1-$2.log" || true
}

printf '%-7s %4s %7s %9s %7s\n' mode seed cases counters causes
for ((seed = 1; seed <= seeds; ++seed)); do
  run guided "$seed" &
  run blind "$seed" --blind="$seed" &
  wait
  for mode in guided blind; do
    awk -v mode="$mode" -v seed="$seed" '
      BEGIN { cases = counters = causes = "-" }
      /^==forall-fuzz== cases/ { cases = $3; counters = $7; causes = $10 }
      END { printf "%-7s %4s %7s %9s %7s\n", mode, seed, cases, counters, causes }' "$out/$mode-$seed.log"
  done
done

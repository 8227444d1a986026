#!/usr/bin/env bash
# Compares `fuzz --coverage` with plain `fuzz`, each with one job, from an empty corpus.
#
#   bench/guidance.sh OUT [SECONDS [SEEDS]]    by default, 60 seconds and 5 seeds
#
# Both run at once, so that they get the same share of the machine. A cause is a
# known issue that was hit, or a new finding.
set -euo pipefail
# shellcheck source=ci/common.sh
source "$(dirname "$0")/../ci/common.sh"

out=${1:?usage: bench/guidance.sh OUT [SECONDS [SEEDS]]} seconds=${2:-60} seeds=${3:-5}
find_tools
install_packages jq
mkdir -p "$out"

# run MODE SEED FLAG...
run() {
  rm -rf "${out:?}/$1-$2"
  "$bin/forall-fuzz" fuzz --seed "$2" --time "${seconds}s" --jobs 1 --timeout 2 \
    --out "$out/$1-$2" "${@:3}" &>"$out/$1-$2.log" || (($? == 1))
}

printf 'mode\tseed\tcases\tknown\tnew\n'
for ((seed = 1; seed <= seeds; ++seed)); do
  run guided "$seed" --coverage &
  run blind "$seed"
  wait $!
  for mode in guided blind; do
    jq -r --arg mode "$mode" '[$mode, .seed, .cases, (.known, .findings | length)] | @tsv' \
      "$out/$mode-$seed/summary.json"
  done
done

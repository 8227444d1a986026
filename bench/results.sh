#!/usr/bin/env bash
# Measures the figures of docs/results.md, which takes about four hours on two
# cores. Each part is kept as OUT/PART.txt, and is not run again.
#
#   bench/results.sh OUT IREE_CLONE MLIR_CLONE [PART...]
set -euo pipefail
# shellcheck source=ci/common.sh
source "$(dirname "$0")/../ci/common.sh"

all=(bugs tests models oracle devices quiet speed)
if (($# < 3)); then
  say "usage: bench/results.sh OUT IREE_CLONE MLIR_CLONE [PART...]; parts: ${all[*]}"
  exit 2
fi
out=$1 iree_clone=$2 mlir_clone=$3
parts=("${@:4}")
((${#parts[@]})) || parts=("${all[@]}")
[[ -n ${FORALL_BIN:-} ]] || build_project all
export FORALL_BIN=${FORALL_BIN:-$build/bin}
find_tools
install_packages jq
iree=$("$root/ci/compilers.sh" iree-3.14.0)
mkdir -p "$out"

# tolerate COMMAND...: a verdict on a compiler is a figure here, and no failure.
tolerate() { "$@" || (($? <= 2)); }

# count_green NAME TARGET RUNS: runs of a minute on one core, with fresh seeds.
count_green() {
  local folder=$out/quiet/$1 seed
  mkdir -p "$folder"
  for seed in $(seq 9001 $((9000 + $3))); do
    [[ -f $folder/$seed/summary.json ]] || echo "$seed"
  done | tolerate xargs -P "$(nproc)" -I {} sh -c '"$@" >/dev/null 2>&1 || true' - \
    "$bin/forall-fuzz" fuzz --target "$2" --seed {} --time 60s --jobs 1 --out "$folder/{}"
  jq -rs --arg name "$1" '"\($name): \(map(select(.exit_code == 0)) | length) of \(length) green"' \
    "$folder"/*/summary.json
}

# rate TARGET FAMILY: cases a second over half a minute, start-up included.
rate() {
  local start=$SECONDS cases
  rm -rf "$out/rate"
  cases=$(tolerate "$bin/forall-fuzz" fuzz --target "$1" --family "$2" --seed 7 --time 30s \
    --jobs 1 --json --out "$out/rate" 2>/dev/null | jq .cases)
  echo "$2: $((cases / (SECONDS - start))) cases a second"
}

measure() {
  local each
  case $1 in
  bugs)
    for each in 1 2 3; do
      "$root/bench/real_bugs.py" "$iree_clone" "$root/bench/suites/iree-fixes.tsv" \
        --seed "$each" --out "$out/bugs"
    done
    "$root/bench/real_bugs.py" "$iree_clone" "$root/bench/suites/iree-fixes-other.tsv" --out "$out/bugs"
    ;;
  tests)
    for each in iree iree-other mlir mlir-other; do
      echo "$each:"
      tolerate "$root/bench/suite.sh" "$each" \
        "$([[ $each == iree* ]] && echo "$iree_clone" || echo "$mlir_clone")" |
        grep -E '^[0-9]+ cases:|^  judged'
    done
    ;;
  models) "$root/bench/models.sh" && "$root/bench/onnx-nodes.sh" ;;
  oracle)
    for each in generated f16 bf16; do "$bin/forall-oracle-bench" --group "$each"; done
    "$bin/forall-oracle-bench" --group layers --edits 120
    "$root/bench/planted.sh" "$out/planted" "2 3"
    ;;
  devices)
    tolerate "$bin/forall-fuzz" fuzz --exec interp,vulkan --family pair,gpu-reduction \
      --seed 2301 --cases 5000 --out "$out/devices"
    FORALL_GPU_EXEC=vulkan FORALL_GPU_CASES=100 FORALL_GPU_FUZZ_CASES=0 "$root/ci/gpu.sh"
    ;;
  quiet)
    count_green mlir linked "${FORALL_MLIR_RUNS:-50}"
    count_green iree "$iree" "${FORALL_IREE_RUNS:-20}"
    ;;
  speed)
    "$bin/forall-bench" --rounds 5 --cases 8000
    rate linked pair
    rate "$iree" iree-pair
    rate "$iree" iree-hoist
    ;;
  *)
    say "error: '$1' is not one of: ${all[*]}"
    exit 2
    ;;
  esac
}

for part in "${parts[@]}"; do
  if [[ ! -f $out/$part.txt ]]; then
    measure "$part" >"$out/$part.draft"
    mv "$out/$part.draft" "$out/$part.txt"
  fi
  printf '== %s\n' "$part"
  cat "$out/$part.txt"
done

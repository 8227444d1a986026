#!/usr/bin/env bash
# Plants bugs in mlir-opt-22, one at a time, and shows whether `fuzz` and `gate`
# turn red. Each run has one job and 20 seconds; as many run as there are cores.
#
#   bench/planted.sh OUT [SEEDS [BUG...]]    such as: out "1 2 3" pad-crash
#
# It prints a line for each run: bug, command, seed, exit code, seconds, and how
# many findings are the bug's own, in that mlir-opt-22 does not fail on them. The
# bug `none` is the wrapper without an edit. bench/planted/Bugs.cpp has the rest.
set -euo pipefail
# shellcheck source=ci/common.sh
source "$(dirname "$0")/../ci/common.sh"

out=${1:?usage: bench/planted.sh OUT [SEEDS [BUG...]]}
read -ra seeds <<<"${2:-1 2 3}"
bugs=("${@:3}")
find_tools
((${#bugs[@]})) || mapfile -t bugs < <(echo none && "$bin/forall-planted-opt" --list-bugs | cut -d' ' -f1)
mkdir -p "$out/tools"
for bug in "${bugs[@]}"; do
  ln -sfn "$bin/forall-planted-opt" "$out/tools/$bug"
done

run_one() {
  local name=$out/$1-$2-$3 code=0 start=$SECONDS sides=(--target "$out/tools/$1")
  [[ $2 == fuzz ]] || sides=(--baseline mlir-opt-22 --candidate "$out/tools/$1")
  rm -rf "$name"
  "$bin/forall-fuzz" "$2" "${sides[@]}" --seed "$3" --time 20s --jobs 1 \
    --out "$name" >"$name.log" 2>&1 </dev/null || code=$?
  local seconds=$((SECONDS - start)) own=0 file
  for file in "$name"/findings/*/case.mlir; do
    "$bin/forall-fuzz" check --target mlir-opt-22 "$file" &>/dev/null && own=$((own + 1))
  done
  echo "$1 $2 $3 $code $seconds $own"
}
export -f run_one
export out bin

for seed in "${seeds[@]}"; do
  for bug in "${bugs[@]}"; do
    printf '%s\n' "$bug" fuzz "$seed" "$bug" gate "$seed"
  done
done | xargs -n 3 -P "$(nproc)" bash -c 'run_one "$@"' - | tee "$out/runs.txt"

awk '$1 == "none" { clean++; green += $4 == 0; next }
     { runs[$2]++; red[$2] += $4 == 1 && $6 > 0; if ($5 > longest) longest = $5 }
     END { for (own in runs) printf "%s: %d of %d runs red\n", own, red[own], runs[own]
           printf "no bug: %d of %d runs green\nlongest run: %d s\n", green, clean, longest }' "$out/runs.txt"

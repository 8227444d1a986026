#!/usr/bin/env bash
# Fuzzes the passes of each listed lit test from that test, on one core each,
# and lists the new findings. A file that has a result in OUT is not run again.
#
#   bench/passes.sh CLONE LIST TARGET OUT [FUZZ_FLAG...]
set -euo pipefail
# shellcheck source=ci/common.sh
source "$(dirname "$0")/../ci/common.sh"

if (($# < 4)); then
  say "usage: bench/passes.sh CLONE LIST TARGET OUT [FUZZ_FLAG...]"
  exit 2
fi
clone=$1 list=$2 target=$3 out=$4
shift 4
(($#)) || set -- --time 20s --seed 1
find_tools
install_packages jq
mkdir -p "$out"

fuzz_file() {
  local folder=$out/${1//\//_}
  [[ ! -f $folder.done ]] || return 0
  "$bin/forall-fuzz" fuzz "$clone/$1" --target "$target" --jobs 1 --out "$folder" "${@:2}" \
    >"$folder.log" 2>&1 && echo 0 >"$folder.done" || echo $? >"$folder.done"
}
export -f fuzz_file
export bin clone target out
grep -v '^#' "$list" | xargs -P "$(nproc)" -I {} bash -c 'fuzz_file "$@"' fuzz_file {} "$@"

find "$out" -name finding.json -print0 | sort -z |
  xargs -0 -r jq -r 'select(.merged_into == null) | "\(.title)\n  \(input_filename)"'
echo "exit codes, by files:"
cat "$out"/*.done | sort | uniq -c

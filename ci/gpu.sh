#!/usr/bin/env bash
# Runs correct kernels and injected faults on this machine's GPU.
#
#   ci/gpu.sh                builds the project, makes the bundles, runs them
#   ci/gpu.sh --prepare DIR  only makes DIR, which needs no GPU
#   ci/gpu.sh DIR            only runs DIR, which needs nothing but a driver
#
# FORALL_GPU_CASES and FORALL_GPU_FAULT_CASES say how many cases are generated
# for the correct bundle and for each fault, and FORALL_SEED which ones.
# Exits 1 if a correct kernel fails, and 2 if the run proves nothing.
set -euo pipefail
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"

# make_bundle DIR GEN_FLAG...: a case without kernels is left out, not an error.
make_bundle() {
  local out=$1 status=0
  shift
  rm -rf "$out.cases"
  "$bin/forall-fuzz" gen --seed "${FORALL_SEED:-1}" --out "$out.cases" "$@" >/dev/null
  "$bin/forall-fuzz" bundle "$out.cases" --out "$out" 2>"$out.log" || status=$?
  if ((status > 1)); then
    tail -n 5 "$out.log" >&2
    exit 2
  fi
}

prepare() {
  local dir=$1 fault
  find_tools
  install_ptxas
  mkdir -p "$dir/faults"
  cp "$bin/forall-gpu-worker" "$dir/"
  make_bundle "$dir/correct" --family pair,gpu-reduction --cases "${FORALL_GPU_CASES:-5400}"
  # The output of use-before-def does not verify, so it has no kernels.
  for fault in $("$bin/forall-fuzz" list faults | awk '$1 != "use-before-def" { print $1 }'); do
    make_bundle "$dir/faults/$fault" --inject "$fault" --cases "${FORALL_GPU_FAULT_CASES:-100}"
  done
}

run() {
  local dir=$1 status=0 caught=0 manifest bundle code
  "$dir/forall-gpu-worker" "$dir/correct" || status=$?
  ((status < 2)) || exit 2

  printf '\n%-26s %6s %16s %14s\n' fault cases 'caught on device' 'caught by sim'
  for manifest in "$dir"/faults/*/bundle.json; do
    bundle=$(dirname "$manifest") code=0
    "$dir/forall-gpu-worker" "$bundle" >"$bundle.out" || code=$?
    ((code < 2)) || exit 2
    caught=$((caught + code))
    tail -n 2 "$bundle.out" | awk -v name="$(basename "$bundle")" '
      NR == 1 { cases = $1 }
      NR == 2 { printf "%-26s %6d %16d %14d\n", name, cases, $2, $6 }'
  done
  if ((caught == 0)); then
    say "error: the device caught no fault, so its agreement proves nothing"
    exit 2
  fi
  exit "$status"
}

if (($# == 0)); then
  find_tools
  "$bin/forall-gpu-worker" --device >&2
  prepare "$build/gpu"
  run "$build/gpu"
elif [[ $# == 2 && $1 == --prepare ]]; then
  prepare "$2"
elif [[ $# == 1 && -x $1/forall-gpu-worker ]]; then
  run "$1"
else
  say "usage: ci/gpu.sh [[--prepare] DIR], where DIR comes from --prepare"
  exit 2
fi

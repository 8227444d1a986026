#!/usr/bin/env bash
# Runs libFuzzer targets from their shipped seeds, one after another.
#
#   ci/libfuzzer.sh SECONDS DIR [TARGET...]    by default, all targets
#
# DIR/corpus/TARGET is read, grown and then merged down, so keep it for the next
# run. Failures go to DIR/artifacts/TARGET, and make this exit 1. FORALL_SEED
# fixes the seed.
set -euo pipefail
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"

if (($# < 2)) || [[ ! $1 =~ ^[1-9][0-9]*$ ]]; then
  say "usage: ci/libfuzzer.sh SECONDS DIR [TARGET...]"
  exit 2
fi
seconds=$1 dir=$2
shift 2
targets=("$@")
((${#targets[@]})) || mapfile -t targets < <(ls "$root/corpus/seeds")
if [[ -z ${FORALL_BIN:-} ]]; then
  install_packages libclang-rt-22-dev
  build_project forall-fuzzers -DFORALL_BUILD_FUZZERS=ON
fi

status=0
for target in "${targets[@]}"; do
  fuzzer=${FORALL_BIN:-$build/bin}/$target
  corpus=$dir/corpus/$target artifacts=$dir/artifacts/$target log=$dir/$target.log
  if [[ ! -x $fuzzer ]]; then
    say "error: there is no target $fuzzer"
    exit 2
  fi
  mkdir -p "$corpus" "$artifacts"
  if ! "$fuzzer" -max_total_time="$seconds" -artifact_prefix="$artifacts/" -timeout=60 \
    -seed="${FORALL_SEED:-0}" \
    "$corpus" "$root/corpus/seeds/$target" 2>"$log"; then
    say "$target failed:"
    tail -n 60 "$log" >&2
    status=1
    continue
  fi
  if grep -q ' transformed: 0 ' "$log"; then
    say "error: $target transformed no case"
    exit 2
  fi
  printf '%s: %s\n' "$target" "$(grep '^Done' "$log")"
  # A brief run adds too little to be worth merging.
  ((seconds >= 60)) || continue
  rm -rf "$corpus.merged"
  mkdir "$corpus.merged"
  "$fuzzer" -merge=1 -artifact_prefix="$artifacts/" "$corpus.merged" "$corpus" 2>>"$log"
  rm -r "$corpus"
  mv "$corpus.merged" "$corpus"
done
exit "$status"

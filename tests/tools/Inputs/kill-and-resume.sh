#!/usr/bin/env bash
# kill-and-resume.sh KILLS DIR FUZZ_FLAG...: kills a run at random moments, and
# checks its folder and its processes each time. Then lets it end.
set -euo pipefail
kills=$1 dir=$2
shift 2
RANDOM=1
for ((round = 0; round < kills; ++round)); do
  before=$(find "$dir/findings" -name case.mlir 2>/dev/null || true)
  forall-fuzz fuzz --out "$dir" "$@" >/dev/null 2>&1 &
  if ((round == 0)); then
    # However fast the machine, one kill meets a run that has stored something.
    until compgen -G "$dir/findings/*" >/dev/null || ! kill -0 $!; do :; done
  else
    sleep "$((RANDOM % ${LONGEST_SECONDS:-1})).$((RANDOM % 10))"
  fi
  kill -9 $! 2>/dev/null || true
  status=0
  wait $! 2>/dev/null || status=$?
  ((round > 0 || status == 137))

  for _ in {1..50}; do
    pgrep -f -- "fuzz --out $dir " >/dev/null || break
    sleep 0.1
  done
  if pgrep -af -- "fuzz --out $dir "; then exit 3; fi
  for file in $before; do
    [[ -s $file ]]
  done
  [[ ! -f $dir/summary.json ]] || forall-fuzz report "$dir" >/dev/null
  for folder in "$dir"/findings/*/; do
    [[ ! -d $folder || -s $folder/finding.json ]]
  done
done
forall-fuzz fuzz --out "$dir" "$@" || (($? == 1))

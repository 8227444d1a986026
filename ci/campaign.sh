#!/usr/bin/env bash
# The steps of a sharded campaign, for Slurm, GitHub Actions or a shell.
#
#   ci/campaign.sh shard DIR I N SEED [FUZZ_FLAG...]   runs or resumes DIR/shard-I
#   ci/campaign.sh merge DIR                           writes DIR/merged, with its report
#   ci/campaign.sh bundle DIR I SEED CASES             writes DIR/bundle-I
#   ci/campaign.sh gpu DIR                             checks the bundles on a GPU
#
# A shard succeeds whatever it finds. `merge` gives the verdict: 1 for a new
# finding, and 2 if a shard is missing or unfinished.
set -euo pipefail
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"

step=${1:-} dir=${2:-} status=0
case $step:$# in
shard:[0-4] | merge:[01] | bundle:[0-4] | gpu:[01]) step=usage ;;
esac
case $step in
shard)
  find_tools
  "$bin/forall-fuzz" fuzz --out "$dir/shard-$3" --shard "$3/$4" --seed "$5" "${@:6}" || status=$?
  ((status < 2)) || exit "$status"
  ;;
merge)
  find_tools
  shopt -s nullglob
  # A shard without its summary is for `merge` to name, not for us to pass over.
  shards=("$dir"/shard-*/)
  if ((${#shards[@]} == 0)); then
    say "error: no shard has written to $dir"
    exit 2
  fi
  "$bin/forall-fuzz" merge "${shards[@]%/}" --out "$dir/merged" --verdict 2>&1 |
    tee "$dir/merged.txt" || status=$?
  "$bin/forall-fuzz" report "$dir/merged" || status=$((status ? status : 2))
  # Indented, the summary is a block of plain text whatever it holds.
  sed 's/^/    /' "$dir/merged.txt" >>"${GITHUB_STEP_SUMMARY:-/dev/null}"
  exit "$status"
  ;;
bundle)
  find_tools
  "$bin/forall-fuzz" gen --family pair,gpu-reduction --seed "$4$3" --cases "$5" --out "$dir/cases-$3"
  "$bin/forall-fuzz" bundle "$dir/cases-$3" --out "$dir/bundle-$3"
  ;;
gpu)
  find_tools
  "$bin/forall-gpu-worker" "$dir"/bundle-*
  ;;
*)
  sed -n 's/^#   /usage: /p' "$0" >&2
  exit 2
  ;;
esac

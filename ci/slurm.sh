#!/usr/bin/env bash
# Submits a campaign to Slurm: an array of shards, then a merge and a report.
#
#   ci/slurm.sh [OPTION...] DIR [FUZZ_FLAG...]
#     --shards N           how many; 4 by default
#     --seed S             by default the time, or that of the campaign in DIR
#     --gpu-partition P    each shard also makes a bundle, which a job on P checks
#     --gpu-cases N        the cases of each bundle; 1000 by default
#     --gpu-gres G         what that job asks for; gpu:1 by default
#     --wait               waits, and exits with the campaign's verdict
#
# The nodes must see DIR, this checkout and its build under the same paths.
# SBATCH_PARTITION, SBATCH_TIMELIMIT and their like apply to all the jobs.
set -euo pipefail
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"

usage() {
  sed -n '4,10s/^#  //p' "$0" >&2
  exit 2
}

shards=4 seed='' partition='' gpu_cases=1000 gres=gpu:1 waits=''
while [[ ${1:-} == --* ]]; do
  [[ $1 == --wait ]] || (($# > 1)) || usage
  case $1 in
  --shards) shards=$2 && shift ;;
  --seed) seed=$2 && shift ;;
  --gpu-partition) partition=$2 && shift ;;
  --gpu-cases) gpu_cases=$2 && shift ;;
  --gpu-gres) gres=$2 && shift ;;
  --wait) waits=yes ;;
  *) usage ;;
  esac
  shift
done
[[ $# -gt 0 && $shards =~ ^[1-9][0-9]*$ && $seed =~ ^[0-9]*$ ]] || usage
if ! command -v sbatch >/dev/null; then
  say "error: there is no sbatch on PATH"
  exit 2
fi
mkdir -p "$1/logs"
dir=$(cd "$1" && pwd)
shift
[[ -n $seed ]] || seed=$(cat "$dir/seed" 2>/dev/null || date +%s)
echo "$seed" >"$dir/seed"
find_tools
FORALL_BIN=$(cd "$bin" && pwd)
export FORALL_BIN

# submit NAME SCRIPT SBATCH_FLAG... -- ARGUMENT...: prints the job's id. SCRIPT
# gets ci/campaign.sh and DIR, then the arguments.
submit() {
  local name=$1 script=$2 flags=()
  shift 2
  while [[ $1 != -- ]]; do flags+=("$1") && shift; done
  printf '#!/usr/bin/env bash\nset -e\n%s\n' "$script" >"$dir/logs/$name.sh"
  sbatch --parsable --job-name="forall-$name" --chdir="$dir" --open-mode=append \
    --output="logs/$name-%j.log" "${flags[@]}" "$dir/logs/$name.sh" \
    "$root/ci/campaign.sh" "$dir" "${@:2}" | cut -d';' -f1
}

# shellcheck disable=SC2016 # These expand in the job.
{
  script='"$1" shard "$2" "$SLURM_ARRAY_TASK_ID" "$3" "$4" "${@:6}"'
  [[ -z $partition ]] || script+=$'\n''"$1" bundle "$2" "$SLURM_ARRAY_TASK_ID" "$4" "$5"'
  array=$(submit shard "$script" --array="0-$((shards - 1))" --requeue -- \
    "$shards" "$seed" "$gpu_cases" "$@")
  say "shards: job $array, seed $seed"
  rm -f "$dir"/{merge,gpu}.status
  # Whatever becomes of a shard, the merge runs, and says what is missing.
  last='"$1" "$3" "$2" && status=0 || status=$?; echo $status >"$2/$3.status"; exit $status'
  jobs=$(submit merge "$last" --dependency="afterany:$array" -- merge)
  steps=(merge)
  if [[ -n $partition ]]; then
    jobs+=,$(submit gpu "$last" --dependency="afterany:$array" --partition="$partition" \
      --gres="$gres" -- gpu)
    steps+=(gpu)
  fi
}
say "then: job $jobs; the report will be $dir/merged/report.html"
[[ -n $waits ]] || exit 0

while [[ -n $(squeue --noheader --jobs="$jobs" 2>/dev/null) ]]; do sleep 2; done
cat "$dir/merged.txt" || true
verdict=0
for step in "${steps[@]}"; do
  status=$(cat "$dir/$step.status" 2>/dev/null || echo 2)
  say "$step: exit $status"
  if ((status == 1 || (status != 0 && verdict == 0))); then
    verdict=$((status == 1 ? 1 : 2))
  fi
done
exit "$verdict"

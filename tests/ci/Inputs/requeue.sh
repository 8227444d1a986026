#!/usr/bin/env bash
# requeue.sh PROJECT FUZZ_FLAG...: runs four shards in the folder `campaign`. One
# is killed once it has counted some cases, and is requeued.
set -euo pipefail
project=$1
shift
"$project/ci/slurm.sh" --shards 4 --seed 3 --gpu-partition gpu --gpu-gres none --gpu-cases 3 \
  --wait campaign "$@" &
until grep -qs '^  "cases": [1-9]' campaign/shard-0/summary.json; do sleep 0.05; done
job=$(squeue --noheader --name=forall-shard --format=%F | head -n 1)_0
scancel --signal=STOP --full "$job"
scontrol requeue "$job"
# Slurm would hold a requeued job back for two minutes.
until [[ $(squeue --noheader --jobs="$job" --format=%T) == PENDING ]]; do sleep 0.5; done
scontrol update job="$job" StartTime=now
wait $!

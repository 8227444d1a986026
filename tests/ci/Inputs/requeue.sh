#!/usr/bin/env bash
# requeue.sh PROJECT FUZZ_FLAG...: runs four shards in the folder `campaign`. The
# first stalls part of the way through, and is killed and requeued.
set -euo pipefail
project=$1
shift
mkdir bin
ln -s "$FORALL_BIN/forall-gpu-worker" bin/
ln -s "$FORALL_BIN/forall-fuzz" bin/real-forall-fuzz
cp "$(dirname "$0")/stalling-fuzz" bin/forall-fuzz
FORALL_BIN=$PWD/bin "$project/ci/slurm.sh" --shards 4 --seed 3 --gpu-partition gpu \
  --gpu-gres none --gpu-cases 3 --wait campaign "$@" &
until [[ -s campaign/stalled ]]; do
  kill -0 $!
  sleep 0.1
done
scontrol requeue "$(cat campaign/stalled)"
wait $!

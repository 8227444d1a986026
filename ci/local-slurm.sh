#!/usr/bin/env bash
# Runs a command beside a one-node Slurm cluster, and then ends the cluster.
#
#   ci/local-slurm.sh COMMAND...
#
# It has the partitions `cpu` and `gpu`, neither with a GPU. It lives in
# namespaces of its own, whose only network is loopback. That takes root.
set -euo pipefail
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"

if (($# == 0)); then
  say "usage: ci/local-slurm.sh COMMAND..."
  exit 2
fi
if [[ -z ${FORALL_IN_CLUSTER:-} ]]; then
  install_packages slurm-wlm munge iproute2
  # When the first process of a PID namespace ends, all in it do.
  FORALL_IN_CLUSTER=1 exec unshare --net --uts --pid --fork --kill-child --mount-proc "$0" "$@"
fi

hostname localhost
ip link set lo up
# With 127.0.0.1 alone, the C library takes it that there is no IPv4.
ip address add 127.0.0.2/8 dev lo
state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
chmod 755 "$state"
export SLURM_CONF=$state/slurm.conf
# A requeued job is held back until its credential has expired.
cat >"$SLURM_CONF" <<CONF
ClusterName=forall
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=root
AuthInfo=socket=$state/munge.socket,cred_expire=5
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/controller.pid
SlurmdPidFile=$state/node.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=localhost NodeAddr=127.0.0.1 CPUs=$(nproc)
PartitionName=cpu Nodes=localhost Default=YES
PartitionName=gpu Nodes=localhost
CONF

mungekey --create --keyfile="$state/munge.key"
munged --force --key-file="$state/munge.key" --socket="$state/munge.socket" \
  --pid-file="$state/munge.pid" --seed-file="$state/munge.seed" --log-file="$state/munge.log"
slurmctld -D >"$state/controller.log" 2>&1 &
slurmd -D -N localhost >"$state/node.log" 2>&1 &
for _ in {1..20}; do
  if timeout 2 sinfo --noheader --states=idle 2>/dev/null | grep localhost >/dev/null; then
    "$@"
    exit
  fi
  sleep 0.5
done
say "error: Slurm did not come up"
tail -n 20 "$state"/*.log >&2
exit 2

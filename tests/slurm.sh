#!/usr/bin/env bash
# tests/slurm.sh FOLDER: run a SLURM cluster of one node on loopback, until standard input closes.
# It needs root, and Debian's slurm-wlm and munge. Its two GPUs are names only.
# Clients set SLURM_CONF=FOLDER/slurm.conf, and put FOLDER/bin first on their PATH.
set -euo pipefail
folder=$(realpath "$1")
read -r controller node < <(python3 -c '
import socket
print(*(each.getsockname()[1] for each in [socket.create_server(("127.0.0.1", 0)) for _ in range(2)]))')
mkdir -p "$folder"/{state,spool,bin}
cat > "$folder/slurm.conf" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$controller
SlurmdPort=$node
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$folder/munge.socket
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
GresTypes=gpu
MinJobAge=3600
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=64000 Gres=gpu:2
PartitionName=main Nodes=localhost Default=YES State=UP
END
echo "Name=gpu File=/dev/null,/dev/zero Flags=nvidia_gpu_env" > "$folder/gres.conf"
export SLURM_CONF=$folder/slurm.conf
# Snakemake's executor drops that variable before it calls srun.
printf '#!/bin/bash\nSLURM_CONF=%q exec %q "$@"\n' "$SLURM_CONF" "$(command -v srun)" > "$folder/bin/srun"
chmod +x "$folder/bin/srun"
trap 'scancel --me; kill $(jobs -p); wait' EXIT
mungekey --create --keyfile "$folder/munge.key"
munged --foreground --force --key-file "$folder/munge.key" --socket "$folder/munge.socket" \
    --pid-file "$folder/munged.pid" --seed-file "$folder/munged.seed" 2> "$folder/munged.log" &
sleep 1
slurmctld -D &> "$folder/slurmctld.log" &
slurmd -D -N localhost &> "$folder/slurmd.log" &
timeout 60 bash -c 'until [ "$(sinfo --noheader --format %t)" = idle ]; do sleep 0.5; done'
echo ready
cat > /dev/null

#!/usr/bin/env bash
# Runs tests/slurm against a one-node Slurm of its own, on loopback. It needs root and a finished `npm run build`.
set -euo pipefail
cd "$(dirname "$0")/.."
PATH=$PATH:/usr/sbin

fail() {
  echo ".ci/slurm.sh: $1" >&2
  exit 1
}
[ "$(id -u)" = 0 ] || fail "run this as root"
[ -x dist/cli.js ] || fail "run npm run build first"

state=$(mktemp -d /tmp/enfilade-slurm.XXXXXX)
# munged refuses a socket in a folder that not everyone can enter.
chmod 755 "$state"
daemons=()
no_start_policy=""

clean_up() {
  local status=$?
  trap - EXIT
  set +e
  if [ ${#daemons[@]} -gt 0 ]; then
    # A job outlives its slurmd, so jobs go first. SLURM_CONF names this cluster alone.
    timeout 5 scancel --partition=sweeps --full --signal=KILL 2>/dev/null
    for _ in $(seq 50); do
      [ -n "$(timeout 2 squeue --noheader 2>/dev/null)" ] || break
      sleep 0.2
    done
    kill "${daemons[@]}" 2>/dev/null
    for _ in $(seq 50); do
      [ -n "$(jobs -pr)" ] || break
      sleep 0.2
    done
    jobs -pr | xargs -r kill -KILL
    wait
    [ "$status" = 0 ] || tail -n 20 "$state"/*.log >&2
  fi
  [ -z "$no_start_policy" ] || rm -f "$no_start_policy"
  rm -rf "$state"
  exit "$status"
}
trap clean_up EXIT
trap 'exit 130' INT TERM

install_packages() {
  # Debian starts a service as it installs it, unless this policy forbids that.
  if [ ! -e /usr/sbin/policy-rc.d ]; then
    no_start_policy=/usr/sbin/policy-rc.d
    printf '#!/bin/sh\nexit 101\n' >"$no_start_policy"
    chmod 755 "$no_start_policy"
  fi
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends slurmctld slurmd slurm-client munge >/dev/null
}

for program in slurmctld slurmd sbatch munged; do
  command -v "$program" >/dev/null || install_packages
done

# Both are held open at once, so that they differ.
read -r controller_port node_port < <(node -e '
  const listen = () => new Promise((done) => {
    const server = require("node:net").createServer().listen(0, "127.0.0.1", () => done(server.unref().address().port));
  });
  Promise.all([listen(), listen()]).then((ports) => console.log(ports.join(" ")));
')

export SLURM_CONF=$state/slurm.conf
mkdir "$state/controller" "$state/node"
cat >"$SLURM_CONF" <<CONF
ClusterName=enfilade
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$controller_port
SlurmdPort=$node_port
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
KillWait=5
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 State=UNKNOWN
PartitionName=sweeps Nodes=localhost Default=YES MaxTime=5 State=UP
CONF

start() {
  "$@" >"$state/$1.log" 2>&1 &
  daemons+=($!)
}

wait_until() {
  local deadline=$((SECONDS + 30))
  until "$@" >/dev/null 2>&1; do
    [ "$SECONDS" -lt "$deadline" ] || fail "gave up waiting for: $*"
    sleep 0.2
  done
}

node_is_idle() { [ "$(timeout 5 sinfo --noheader --format=%T)" = idle ]; }

(umask 077 && head -c 128 /dev/urandom >"$state/munge.key")
start munged --foreground --key-file="$state/munge.key" --socket="$state/munge.socket" \
  --pid-file="$state/munged.pid" --seed-file="$state/munged.seed"
wait_until munge --no-input --socket="$state/munge.socket"
start slurmctld -D -c
start slurmd -D -N localhost
wait_until node_is_idle

timeout 150 npx vitest run --config tests/slurm/vitest.config.js

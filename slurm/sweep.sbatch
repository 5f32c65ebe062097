#!/bin/sh
# Runs one shard of a sweep in each task of a Slurm job array:
#
#   sbatch --array=1-8 --cpus-per-task=16 sweep.sbatch 8 clash --vary tanks=100,1000 --seeds 500 --out results
#
# The first argument is the number of shards, and the rest go to `enfilade sweep`. It is not taken from the size of the
# array, so that one task can be submitted again by itself, with --array=3. That task then does only what is missing.
# With the word "tournament" or "study" after the number, the rest go to that command.
# An array may also start at 0, as --array=0-7: task 0 then does the last shard.
#
# The folder must be one that all nodes share. Set ENFILADE to the command's path if it is neither in ./node_modules
# nor on the PATH.
#SBATCH --job-name=enfilade-sweep
#SBATCH --output=enfilade-%A-%a.log
#SBATCH --open-mode=append
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --requeue
set -eu

if [ $# -lt 2 ] || [ -z "${SLURM_ARRAY_TASK_ID:-}" ]; then
  echo "usage: sbatch --array=1-N sweep.sbatch N SCENARIO [options of enfilade sweep]" >&2
  exit 2
fi
shards=$1
shift

refuse() {
  echo "sweep.sbatch: $1" >&2
  exit 2
}
case $shards in
'' | 0* | *[!0-9]*) refuse "the first argument is the number of tasks in the whole array, not \"$shards\"" ;;
esac
task=$SLURM_ARRAY_TASK_ID
if [ "$task" -gt "$shards" ] || { [ "$task" = 0 ] && [ "${SLURM_ARRAY_TASK_MAX:-0}" = "$shards" ]; }; then
  refuse "array task $task has no shard of its own among $shards; submit with --array=1-$shards or --array=0-$((shards - 1))"
fi
[ "$task" != 0 ] || task=$shards

job=sweep
if [ "$1" = tournament ] || [ "$1" = study ]; then
  job=$1
  shift
fi
command=node_modules/.bin/enfilade
[ -x "$command" ] || command=enfilade

# With exec, Slurm's signal at the time limit reaches the sweep itself.
exec "${ENFILADE:-$command}" "$job" --jobs "${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}" "$@" \
  --shard "$task/$shards"

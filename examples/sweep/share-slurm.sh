#!/usr/bin/env bash
# Submits any script as a Slurm job array, and a last job that puts its output together. Submit it again to resume.
# Usage: share-slurm.sh STORE SHARDS NGAME_ARGUMENT...
# INPUT is a command whose output each job reads, such as `geng -qc 9`.
# The output goes to STORE/output.txt. Variables such as SBATCH_TIMELIMIT and SBATCH_PARTITION reach both jobs.
set -euo pipefail
store=$1 shards=$2
shift 2
mkdir -p "$store"
run="${INPUT:+$INPUT | }$(printf '%q ' "${NGAME:-ngame}" --store "$store" "$@")"

array=$(sbatch --parsable --array="1-$shards" --requeue --output="$store/shard-%a.txt" <<< "#!/usr/bin/env bash
$run --shard \$SLURM_ARRAY_TASK_ID/$shards")

# The last job runs however the shards end, and does whatever they have left.
sbatch --dependency="afterany:${array%%;*}" --output="$store/output.txt" --error="$store/errors.txt" <<< "#!/usr/bin/env bash
set -o pipefail
$run"

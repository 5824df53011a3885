#!/usr/bin/env bash
# One task of a Slurm job array. Submit it from this folder, and submit it again to resume.
# Usage: sbatch --array=0-99 slurm.sh SCRIPT FOLDER 100 GENG_ARGUMENT...
#SBATCH --cpus-per-task=1
#SBATCH --requeue
set -euo pipefail
exec "$SLURM_SUBMIT_DIR/shard.sh" "$1" "$2" "$SLURM_ARRAY_TASK_ID" "${@:3}"

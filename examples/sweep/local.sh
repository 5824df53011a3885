#!/usr/bin/env bash
# Runs a sweep on all cores with GNU parallel, and prints its rows. Run it again to resume.
# Usage: local.sh SCRIPT FOLDER SHARDS GENG_ARGUMENT...
set -euo pipefail
here=$(dirname "$0") script=$1 folder=$2 shards=$3
shift 3

seq 0 $((shards - 1)) | parallel --quote "$here/shard.sh" "$script" "$folder" {} "$shards" "$@"
"$here/merge.sh" "$folder" "$shards"

#!/usr/bin/env bash
# Prints the rows of a finished sweep, sorted. It fails if a shard is missing.
# Usage: merge.sh FOLDER SHARDS
set -euo pipefail
folder=$1 shards=$2

results=()
for ((shard = 0; shard < shards; shard++)); do
  results+=("$folder/$shard-of-$shards.jsonl")
  [[ -e ${results[shard]} ]] || { echo "shard $shard is missing: run the sweep again to resume it" >&2; exit 1; }
done
printf '%s\0' "${results[@]}" | xargs -0 cat | LC_ALL=C sort

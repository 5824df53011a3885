#!/usr/bin/env bash
# Runs any script in shards with GNU parallel, and then puts its output together. Run it again to resume.
# Usage: share.sh STORE SHARDS NGAME_ARGUMENT...
# INPUT is a command whose output each run reads, such as `geng -qc 9`.
# PARALLEL holds options for GNU parallel, such as `--sshlogin a,b --workdir .` for machines that share this folder.
set -euo pipefail
store=$1 shards=$2
shift 2
run="${INPUT:+$INPUT | }$(printf '%q ' "${NGAME:-ngame}" --store "$store" "$@")"

# Whole commands go by standard input, so that GNU parallel finds no replacement strings in them.
# A shard that fails is no reason to stop: the last run does what it has left, and meets any error again.
for ((shard = 1; shard <= shards; shard++)); do
  echo "$run --shard $shard/$shards --threads 1 ${MEMORY:+--memory $MEMORY}"
done | parallel > /dev/null || true
eval "$run"

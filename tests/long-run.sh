#!/usr/bin/env bash
# Compares the solver with the naive one on random games, with all its thresholds drawn at random.
# Usage: long-run.sh SECONDS [SEED]
set -euo pipefail
cd "$(dirname "$0")/.."
export NGAME_SECONDS=${1:?expected the seconds to run for} NGAME_SEED=${2:-$((RANDOM * 32768 + RANDOM))}
# A name that matches no test would pass, so the test's own last line is required too.
cargo test --lib solve::tests::mixed::long_run -- --exact --ignored --nocapture | tee /dev/stderr | grep 'answers agree' > /dev/null

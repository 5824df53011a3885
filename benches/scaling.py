#!/usr/bin/env python3
"""Time matchings, flows and long games, whole process, on boards of 100,000 vertices and ten times as many."""
import argparse
import math
import sys

import race

ORDERS = (100_000, 1_000_000)
MOST_GROWTH = 20
# In a question, n is the number of vertices, and side is an odd number near its root.
QUESTIONS = {
    "matching, path": "outcome(geography(path(n), start: 1))",
    "matching, grid": "outcome(geography(grid(side, side), start: 0))",
    "matching, star": "outcome(geography(star(n), start: 1))",
    "matching, odd torus": "outcome(geography(torus(side, side)))",
    "flow, path": "outcome(neighboring_nim(path(n), heaps: v => 10^30 + v * v % 101, start: 0))",
    "flow, grid": "outcome(neighboring_nim(grid(side, side), heaps: v => 1 + v * v % 1009 % 7, start: 0))",
    "search, cycle": "nimber(geography(cycle(n), start: 0))",
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ngame", default="target/release/ngame")
    parser.add_argument("--limit", type=float, default=60, help="seconds for one run")
    args = parser.parse_args()

    print(f"{'board':20}" + "".join(f"{order:20,}" for order in ORDERS) + "  growth")
    is_linear = True
    for name, question in QUESTIONS.items():
        scripts = [f"let n = {order}; let side = {math.isqrt(order) | 1}; print {question}" for order in ORDERS]
        small, large = (race.run([args.ngame], script, args.limit) for script in scripts)
        if "failed" in (small.answer, large.answer):
            print(f"{name}: ngame failed")
            return 1
        growth = large.seconds / small.seconds
        is_linear &= growth <= MOST_GROWTH
        columns = "".join(f"{run.seconds:8.3f} s {run.mebibytes:5.0f} MiB" for run in (small, large))
        print(f"{name:20}{columns}{growth:8.1f}", flush=True)
    return int(not is_linear)


if __name__ == "__main__":
    sys.exit(main())

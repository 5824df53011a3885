#!/usr/bin/env python3
"""Time rulesets written in ngame beside the same memoised recursion in this Python, whole process."""
import argparse
import sys

import race

MEX = """
import sys
from functools import cache
sys.setrecursionlimit(100_000)

def mex(seen):
    n = 0
    while n in seen:
        n += 1
    return n
"""
GAMES = {
    "Wythoff's game, 300 and 300": (
        """
ruleset wythoff(a, b) {
  move wythoff(a - k, b) for k in 1..a
  move wythoff(a, b - k) for k in 1..b
  move wythoff(a - k, b - k) for k in 1..min(a, b)
}
print nimber(wythoff(300, 300))
""",
        """
@cache
def wythoff(a, b):
    seen = {wythoff(a - k, b) for k in range(1, a + 1)}
    seen |= {wythoff(a, b - k) for k in range(1, b + 1)}
    seen |= {wythoff(a - k, b - k) for k in range(1, min(a, b) + 1)}
    return mex(seen)

print(wythoff(300, 300))
""",
    ),
    "Grundy's game, 8,000": (
        """
ruleset grundy(n) { move grundy(k) + grundy(n - k) for k in 1..(n - 1) // 2 }
print nimber(grundy(8000))
""",
        """
@cache
def grundy(n):
    return mex({grundy(k) ^ grundy(n - k) for k in range(1, (n - 1) // 2 + 1)})

print(grundy(8000))
""",
    ),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ngame", default="target/release/ngame")
    args = parser.parse_args()
    for name, (script, program) in GAMES.items():
        theirs, ours = race.run([sys.executable], MEX + program, 300), race.run([args.ngame], script, 300)
        if ours.answer != theirs.answer or ours.answer == "failed":
            print(f"{name}: Python says {theirs.answer!r}, ngame says {ours.answer!r}")
            return 1
        print(f"{name:30} Python {theirs.seconds:6.2f} s   ngame {ours.seconds:6.2f} s {theirs.seconds / ours.seconds:6.1f} times", flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())

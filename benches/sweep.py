#!/usr/bin/env python3
"""Time the Node Kayles nimbers of all connected graphs on 9 vertices, piped from geng, beside geng alone."""
import argparse
import shlex
import shutil
import sys

import race


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ngame", default="target/release/ngame")
    args = parser.parse_args()
    listing = f"{shutil.which('nauty-geng') or 'geng'} -cq 9"
    pipelines = (listing, f"{listing} | {shlex.quote(args.ngame)} examples/sweep/kayles.ngame")
    alone, swept = (race.run(["bash", "-o", "pipefail", "-c", f"{pipeline} | wc -l"], "", 300) for pipeline in pipelines)
    print(f"{swept.answer} rows: geng {alone.seconds:.2f} s, with ngame {swept.seconds:.2f} s, {swept.seconds / alone.seconds:.1f} times")
    return int(swept.answer != alone.answer or swept.answer == "failed")


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Time ngame beside the baseline, whole process against whole process, and check that they agree."""
import argparse
import math
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import fresh
import natural
import workloads
import written

SUITES = {
    "token": "gadgets:30:2 gadgets:30:3 nim_lattice:5:1 nim_lattice:5:6 nim_sparse:18:1 nim_sparse:18:2 "
    "geography:60:1 geography:60:2 edge_nimg:19:3 edge_nimg:22:6",
    "occupation": "subset_sum:14:1 subset_sum:14:2",
    "takeaway": "takeaway:12:1 takeaway:12:2",
    "kayles": "kayles_grid:5:9 kayles_sparse:43:1 kayles_sparse:43:2 queens:10 cram:4:7 cram:3:10",
    "written": "own_kayles_grid:5:9 own_kayles_sparse:43:1 own_cram:4:7 own_nim:18:1 grim:22:2 domineering:7:6 "
    "clobber:2:12 nogo:2:9",
    "conventions": "domination:32:2 dominator:24:1 hex:4:5 colouring:18:3:3:2 coins:12:1",
}
MORE_SUITES = {
    # Rulesets that no built-in engine takes over.
    "general": "grim:22:7 clobber:2:12 nogo:2:9 connected_pairs:5:6 fjords:32:2 cycles:38:3 keep_away:60:1 "
    "domination:32:2 total:30:1 colouring:16:3:4:1 coins:12:1 incidence:20:1",
    # Rulesets that were written with no thought of the compiler.
    "natural": "push edge_delete crosscut mnk cannibal kalah surround",
    "fresh": "chomp:10:12 othello:5:5 duotaire:12 monotone:18:6:6 sylver:36 pawns:5:4",
    # Too long for the baselines, so these race another build of ngame.
    "hard": "geography:80:2 geography:80:3 nim_lattice:6:2 nim_sparse:26:1 edge_nimg:22:1 subset_sum:16:1 "
    "kayles_sparse:48:1 kayles_grid:7:9 cram:5:8 queens:13",
}


class Run(NamedTuple):
    answer: str
    seconds: float
    mebibytes: float


def run(command: list[str], text: str, limit: float) -> Run:
    # GNU time measures the memory, because the peak of a direct child would include this process's own.
    measured = ["time", "--format=%M", "timeout", "--foreground", str(limit), *command]
    started = time.perf_counter()
    done = subprocess.run(measured, input=text, text=True, capture_output=True, check=False)
    seconds = time.perf_counter() - started
    return Run(done.stdout.strip() if done.returncode == 0 else "failed", seconds, int(done.stderr.split()[-1]) / 1024)


def named(name: str) -> workloads.Workload:
    """The workload called, for example, `geography:60:7`."""
    family, *numbers = name.split(":")
    module = next(module for module in (workloads, written, natural, fresh) if hasattr(module, family))
    workload: workloads.Workload = getattr(module, family)(*map(int, numbers))
    return workload


def compiled(baseline: str, folder: Path) -> str:
    """The program of a baseline, which is built unless `folder` has it."""
    source, program = Path(__file__).with_name(f"{baseline}.rs"), folder / baseline
    if program.exists():
        return str(program)
    subprocess.run(["rustc", "-Copt-level=3", "-Ctarget-cpu=native", "--edition=2021", "-o", program, source], check=True)
    return str(program)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+", help=f"suites ({', '.join(SUITES | MORE_SUITES)}) or workloads such as geography:60:7")
    parser.add_argument("--ngame", default="target/release/ngame")
    parser.add_argument("--against", help="another ngame program, in place of the baseline")
    parser.add_argument("--threads", help="passed on to ngame")
    parser.add_argument("--limit", type=float, default=60, help="seconds for one run")
    parser.add_argument("--need", type=float, default=0, help="fail under this geometric mean")
    args = parser.parse_args()
    flags = ["--threads", args.threads] if args.threads else []
    suites = SUITES | MORE_SUITES

    ratios = []
    unfinished = 0
    with tempfile.TemporaryDirectory() as folder:
        print(f"{'workload':24} answer   baseline            ngame               ratio")
        for name in " ".join(suites.get(name, name) for name in args.names).split():
            workload = named(name)
            if args.against:
                theirs = run([args.against, *flags], workload.script, args.limit)
            else:
                theirs = run([compiled(workload.baseline, Path(folder))], workload.baseline_input, args.limit)
            ours = run([args.ngame, *flags], workload.script, args.limit)
            if ours.answer == "failed":
                unfinished += 1
                print(f"{name:24} no answer in {ours.seconds:.1f} s, against {theirs.seconds:.1f} s", flush=True)
                continue
            if ours.answer != theirs.answer:
                print(f"{name}: the baseline says {theirs.answer!r}, ngame says {ours.answer!r}")
                return 1
            ratios.append(theirs.seconds / ours.seconds)
            columns = "".join(f"{r.seconds:7.3f} s {r.mebibytes:5.0f} MiB " for r in (theirs, ours))
            print(f"{name:24} {ours.answer:7}{columns}{ratios[-1]:7.2f}", flush=True)
    if not ratios:
        print("ngame finished none")
        return 1
    mean = math.exp(sum(map(math.log, ratios)) / len(ratios))
    print(f"{mean:.1f} times the baseline (geometric mean); worst {min(ratios):.1f}; {unfinished} unfinished")
    return int(unfinished > 0 or mean < args.need)


if __name__ == "__main__":
    sys.exit(main())

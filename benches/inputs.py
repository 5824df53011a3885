#!/usr/bin/env python3
"""Time the parser and each reader, whole process, on 100,000 edges and on ten times as many."""
import argparse
import math
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

import race

SIZES = (100_000, 1_000_000)
Lines = Callable[[int], Iterable[str]]


def edges(count: int, line: str) -> Iterable[str]:
    """A path with `count` edges, one to a line, made as they are written so that this process stays small."""
    return (line.format(vertex, vertex + 1) for vertex in range(1, count + 1))


def between(first: str, line: str, last: str = "") -> Lines:
    def lines(count: int) -> Iterable[str]:
        yield first.format(edges=count, vertices=count + 1)
        yield from edges(count, line)
        yield last

    return lines


def graphml(count: int) -> Iterable[str]:
    yield '<graphml><graph edgedefault="undirected"><node id="1"/>'
    yield from edges(count, '<node id="{1}"/><edge source="{0}" target="{1}"/>')
    yield "</graph></graphml>"


def node_link(count: int) -> Iterable[str]:
    yield '{"directed": false, "nodes": [{"id": 1}'
    yield from edges(count, ', {{"id": {1}}}')
    yield '], "links": [{"source": 1, "target": 2}'
    yield from edges(count, ', {{"source": {0}, "target": {1}}}')
    yield "]}"


def matrix(count: int) -> Iterable[str]:
    order = math.isqrt(2 * count)
    return (" ".join("0" if row == column else "1" for column in range(order)) for row in range(order))


FILES: dict[str, Lines | str] = {
    "script.ngame": between("print len(edges(graph {{", "{} -- {}", "}))"),
    "graph.dot": between("graph {{", "{} -- {}", "}"),
    "graph.col": between("p edge {vertices} {edges}", "e {} {}"),
    "graph.mtx": between("%%MatrixMarket matrix coordinate pattern symmetric\n{vertices} {vertices} {edges}", "{1} {0}"),
    "edges.csv": between("source,target", "{},{}"),
    "graph.graphml": graphml,
    "graph.json": node_link,
    "matrix.txt": matrix,
    "graph.g6": "complete(isqrt(2 * {}))",
    "graph.s6": "path({} + 1)",
    "formula.qdimacs": between("p cnf {vertices} {edges}", "{} -{} 0"),
}


def measured(ngame: str, path: Path, contents: Lines | str, count: int) -> race.Run:
    if isinstance(contents, str):
        subprocess.run([ngame, "-e", f'write_graph({contents.format(count)}, "{path}")'], check=True)
    else:
        with path.open("w") as file:
            file.writelines(line + "\n" for line in contents(count))
    if path.suffix == ".ngame":
        return race.run([ngame, str(path)], "", 120)
    reading = f'qbf("{path}")' if path.suffix == ".qdimacs" else f'read_graph("{path}", directed: false)'
    return race.run([ngame], f"let _ = {reading}", 120)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ngame", default="target/release/ngame")
    args = parser.parse_args()
    print("| file | a million edges | memory | growth of time | growth of memory |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for name, contents in FILES.items():
            small, large = (measured(args.ngame, Path(folder, name), contents, count) for count in SIZES)
            if "failed" in (small.answer, large.answer):
                print(f"{name}: ngame failed")
                return 1
            growth = f"{large.seconds / small.seconds:.1f} | {large.mebibytes / small.mebibytes:.1f}"
            print(f"| `{name}` | {large.seconds:.2f} s | {large.mebibytes:.0f} MiB | {growth} |", flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())

"""Six games of other kinds than those in natural.py, each as it was first written. Leave their phrasing as it is."""
from workloads import Workload, _words
from written import ruleset


def _fresh(game: str, question: str, *sizes: int) -> Workload:
    return Workload(f"{ruleset(game)}print {question}\n", _words(game, *sizes), "fresh")


def chomp(rows: int, columns: int) -> Workload:
    return _fresh("chomp", f"nimber(chomp([{columns}] * {rows}))", rows, columns)


def othello(rows: int, columns: int) -> Workload:
    return _fresh("othello", f"score(opening({rows}, {columns}), first: L)", rows, columns)


def duotaire(repeats: int) -> Workload:
    return _fresh("duotaire", f'nimber(duotaire("{"oo." * repeats}"))', repeats)


def monotone(cards: int, rising: int, falling: int) -> Workload:
    return _fresh("monotone", f"outcome(monotone({cards}, {rising}, {falling}))", cards, rising, falling)


def sylver(least_named: int) -> Workload:
    return _fresh("sylver", f"nimber(sylver(set(2..<{least_named})))", least_named)


def pawns(rows: int, columns: int) -> Workload:
    return _fresh("pawns", f"winner(two_rows({rows}, {columns}), first: L)", rows, columns)

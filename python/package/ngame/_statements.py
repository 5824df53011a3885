"""The statements of the language that take a position, as functions."""

import json
import os
from dataclasses import dataclass
from typing import Any

from ._errors import MistakeError
from ._native import Event
from ._outcome import Outcome
from ._session import evaluate


@dataclass(frozen=True, repr=False)
class Solution:
    """Who wins a position, and how. It prints as `solve` does."""

    outcome: Outcome
    moves: dict[Outcome, str]
    """A winning move for each player, `L` or `R`, who has one; in a game with points or draws, a best move."""
    method: str
    text: str

    def __repr__(self) -> str:
        return self.text


def solve(position: Any) -> Solution:
    """Finds who wins, and how."""
    events: list[Event] = []
    evaluate("solve position", {"position": position}, kept=events)
    answer = json.loads(events[-1].json())
    moves = {}
    for found in answer.get("moves") or answer.get("starts", []):
        # In an impartial game the move names no player, and serves both.
        player = found.get("player") or found.get("first")
        moves.update({Outcome(side): found["move"] for side in (player[0] if player else "LR") if found["move"]})
    return Solution(Outcome(answer["outcome"]), moves, answer["method"], events[-1].text().rstrip())


def explain(position: Any) -> None:
    """Prints each move's outcome, a line of play and any theorem's witness."""
    evaluate("explain position", {"position": position})


def verify(subject: Any) -> None:
    """Checks a reduced position or proves a gadget, and prints the evidence. It raises `FailedError` if that fails."""
    evaluate("verify subject", {"subject": subject})


def play(position: Any, side: Any = "first") -> None:
    """Plays against the solver, as "first", "second", "both", `L` or `R`. The moves come from `input`."""
    evaluate("play position as side", {"position": position, "side": side})


def draw(subject: Any, to: str | os.PathLike[str] | None = None) -> None:
    """Shows a picture with the winning moves, or writes it to an .svg, .dot or .tex file."""
    evaluate("draw subject" if to is None else "draw subject to path", {"subject": subject, "path": to})


def reduce(subject: Any, to: str, using: Any = None) -> Any:
    """Turns a position or a problem into a position of the ruleset that `to` names."""
    if not (isinstance(to, str) and to.isidentifier()):
        raise MistakeError('expected the name of a ruleset in quotes, such as "neighboring_nim"')
    code = f"reduce subject to {to}" + ("" if using is None else " using means")
    return evaluate(code, {"subject": subject, "means": using})

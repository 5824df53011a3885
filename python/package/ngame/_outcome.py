"""Who wins."""

from enum import Enum


class Outcome(str, Enum):
    """The next player, the previous one, Left, Right, or a draw. Each is equal to its letters.

    Where only one start is drawn, the outcome names the winner of each, Left's start first, as in "L/D".
    """

    N = "N"
    P = "P"
    L = "L"
    R = "R"
    D = "D"
    LD = "L/D"
    RD = "R/D"
    DL = "D/L"
    DR = "D/R"

    def __str__(self) -> str:
        return str(self.value)

    __repr__ = __str__

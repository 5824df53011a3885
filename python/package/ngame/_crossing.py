"""The values of one request, on their way to ngame and back."""

from __future__ import annotations

import keyword
import math
import numbers
import sys
from collections.abc import Iterable, Mapping
from collections.abc import Set as AbstractSet
from fractions import Fraction
from typing import Any

from . import _native, _networkx, _sage, _session, _values
from ._errors import ConversionError, LimitError

MOST_ITEMS = 100_000_000


def ngame_name(name: str) -> str:
    return name[:-1] if name.endswith("_") and keyword.iskeyword(name[:-1]) else name


def as_printed(real: numbers.Real) -> Fraction:
    """The decimal that a floating-point number prints as, which is what a script would read."""
    try:
        decimal = Fraction(str(real))
    except ValueError:
        raise ConversionError(f"ngame has no number {real}") from None
    # Sage prints fewer digits than it has. numpy prints all that its narrower types have.
    is_complete = hasattr(real, "dtype") or math.isinf(real) or float(decimal) == float(real)
    return decimal if is_complete else Fraction(repr(float(real)))


class Crossing:
    """Notes the sessions that the arguments come from. They decide where the request runs, and the results need them."""

    def __init__(self, *sessions: _session.Session | None) -> None:
        self.sessions = {session: None for session in sessions if session}
        self._chosen = sessions[0]

    def session(self) -> _session.Session:
        """The one that was asked for, or the first that the user made, or else this thread's default."""
        if not self._chosen:
            self._chosen = next((own for own in self.sessions if not own._is_default), None)
            self._chosen = self._chosen or _session.default_session()
            self.sessions = {self._chosen: None, **self.sessions}
        return self._chosen

    def to_ngame(self, value: object) -> _native.Handle:
        return _native.to_ngame(value, self.simplify)

    def to_python(self, handle: _native.Handle) -> Any:
        return _native.to_python(handle, self.wrap)

    def wrap(self, kind: str, handle: _native.Handle) -> Any:
        return getattr(_values, kind)(handle, tuple(self.sessions))

    def simplify(self, value: Any) -> object:
        """Plain data or a handle, for an object that is neither."""
        if isinstance(value, _values.Value):
            self.sessions.update(dict.fromkeys(value._sessions))
            return value._handle
        if (networkx := sys.modules.get("networkx")) and isinstance(value, networkx.Graph):
            return _networkx.to_ngame(value, None, self)
        if _sage.is_graph(value):
            return _sage.to_ngame(value, self)
        if isinstance(value, numbers.Integral):
            return int(value)
        if isinstance(value, numbers.Real) and not isinstance(value, numbers.Rational):
            value = as_printed(value)
        if hasattr(value, "tolist"):
            return value.tolist()
        if hasattr(value, "as_integer_ratio"):
            return _native.fraction(*map(int, value.as_integer_ratio()))
        if name := getattr(value, "_builtin_name", None):
            self.sessions[default := _session.default_session()] = None
            return default._builtin(name)
        if isinstance(value, range) and value[MOST_ITEMS:]:
            raise LimitError(f"ngame takes at most {MOST_ITEMS:,} items in a list")
        # networkx's views of vertices and edges are both, and their order matters.
        if isinstance(value, Mapping) and not isinstance(value, AbstractSet):
            return dict(value)
        if isinstance(value, Iterable) and not isinstance(value, (bytes, bytearray)):
            return list(value)
        if hasattr(value, "__fspath__"):
            return value.__fspath__()
        hint = 'write it in ngame, as in `Session().eval("v => 2 * v")`' if callable(value) else None
        raise ConversionError(f"ngame has no value for Python's {type(value).__name__}", hint)

"""Sessions."""

from __future__ import annotations

import numbers
import sys
import threading
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Concatenate, NoReturn, ParamSpec, SupportsIndex, TypeVar

from . import _crossing, _native
from ._console import Console
from ._errors import ConversionError, Error, MistakeError

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

MOST_THREADS = 1024
LEAST_MEMORY = 1 << 20


def _integer_between(least: int, most: int, given: object, expected: str) -> int:
    """Takes the integers of numpy and Sage too."""
    if isinstance(given, numbers.Integral) and least <= int(given) <= most:
        return int(given)
    raise MistakeError(f"expected {expected}, found {given!r}")


class Session:
    """Definitions that last from one request to the next, and what the solver has learnt.

    `timeout` is the seconds that each request may take. `threads` is all cores unless it is given, and `memory`, in
    bytes, is half of the machine's. An error or Ctrl-C ends the request, and leaves the session as it was.
    """

    __module__ = "ngame"

    def __init__(
        self, *, timeout: float | None = None, threads: SupportsIndex | None = None, memory: SupportsIndex | None = None
    ) -> None:
        if threads is not None:
            threads = _integer_between(1, MOST_THREADS, threads, f"from 1 to {MOST_THREADS} threads")
        if memory is not None:
            expected = f"the memory as an integer of at least {LEAST_MEMORY} bytes"
            memory = _integer_between(LEAST_MEMORY, sys.maxsize, memory, expected)
        self.timeout = timeout
        self._size = (threads, memory)
        self._core = _native.Core(threads, memory)
        self._lock = threading.RLock()
        self._is_default = False
        self._builtins: dict[str, _native.Handle] = {}
        # A position needs the session of its ruleset.
        self._borrowed_from: dict[Session, None] = {}

    @property
    def timeout(self) -> float | None:
        """The seconds that each request may take, or `None`."""
        return self._timeout

    @timeout.setter
    def timeout(self, seconds: float | None) -> None:
        given: object = seconds
        if given is not None and not (isinstance(given, numbers.Real) and float(given) > 0):
            raise MistakeError(f"expected a timeout of more than 0 seconds, found {given!r}")
        self._timeout = None if seconds is None else float(seconds)

    def run(self, script: str) -> None:
        """Runs a script, prints its results, and keeps its definitions."""
        self._request(self._core.run, script)

    def eval(self, expression: str, /, **names: Any) -> Any:
        """The value of an expression, which also sees `names`. What it defines on the way is not kept."""
        return evaluate(expression, names, self)

    def call(self, name: str, /, *arguments: Any, **named: Any) -> Any:
        """Calls the function or ruleset of this name."""
        return apply(self._request(self._core.get, name), arguments, named, self)

    def define(self, name: str, value: Any) -> None:
        """Does what `let` does. So does `session[name] = value`."""
        crossing = _crossing.Crossing(self)
        self._request(self._core.define, name, crossing.to_ngame(value))
        self._borrowed_from.update({other: None for other in crossing.sessions if other is not self})

    def get(self, name: str) -> Any:
        """What a name means: the session's own definition, or else the built-in. So is `session[name]`."""
        return _crossing.Crossing(self).to_python(self._request(self._core.get, name))

    __setitem__ = define
    __getitem__ = get

    def __contains__(self, name: str) -> bool:
        return name in self.names()

    def names(self) -> list[str]:
        """The names that the session has defined, oldest first."""
        return self._request(self._core.names)

    def check(self, script: str) -> list[Error]:
        """Every syntax error and unknown name of a script, which is not run."""
        return self._request(self._core.check, script)

    def complete(self, text: str) -> list[str]:
        """What the last word of `text` could be."""
        return self._request(self._core.complete, text)

    def help(self, topic: str) -> str:
        """What a name means, with an example; or else the names whose descriptions have these words."""
        return self._request(self._core.help, topic)

    def __reduce__(self) -> NoReturn:
        raise ConversionError("cannot pickle a session", 'its positions and functions pickle: use `session["name"]`')

    def _builtin(self, name: str) -> _native.Handle:
        if name not in self._builtins:
            self._builtins[name] = self._request(self._core.builtin, name)
        return self._builtins[name]

    def _request(
        self,
        method: Callable[Concatenate[Console, _Arguments], _Result],
        *arguments: _Arguments.args,
        **named: _Arguments.kwargs,
    ) -> _Result:
        return self._attended(Console(self._timeout), lambda console: method(console, *arguments, **named))

    def _attended(self, console: Console, request: Callable[[Console], _Result]) -> _Result:
        with self._lock:
            try:
                return request(console)
            finally:
                console.close()


_of_thread = threading.local()


def default_session() -> Session:
    """The session in which this thread's calls of built-ins run, unless an argument comes from another."""
    session: Session | None = getattr(_of_thread, "session", None)
    if session is None:
        session = _of_thread.session = Session()
        session._is_default = True
    return session


def apply(function: Any, arguments: Iterable[Any], named: Mapping[str, Any], session: Session | None = None) -> Any:
    """Calls a function of ngame, or the built-in that a string names."""
    crossing = _crossing.Crossing(session)
    handle = None if isinstance(function, str) else crossing.to_ngame(function)
    handles = [crossing.to_ngame(argument) for argument in arguments]
    # A parameter that is a keyword of Python, such as `from`, is written `from_`.
    pairs = [(_crossing.ngame_name(name), crossing.to_ngame(value)) for name, value in named.items()]
    session = crossing.session()
    result = session._request(session._core.apply, handle or session._builtin(function), handles, pairs)
    return crossing.to_python(result)


def evaluate(
    code: str, names: Mapping[str, Any], session: Session | None = None, kept: list[_native.Event] | None = None
) -> Any:
    """Evaluates code that sees `names`. Its results go to `kept` if that is given, and are not shown."""
    crossing = _crossing.Crossing(session)
    pairs = [(name, crossing.to_ngame(value)) for name, value in names.items()]
    chosen = crossing.session()
    result = chosen._attended(Console(chosen.timeout, kept), lambda console: chosen._core.eval(console, code, pairs))
    return crossing.to_python(result)

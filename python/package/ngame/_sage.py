"""Graphs from Sage, which is never imported here."""

from __future__ import annotations

import numbers
import sys
from typing import TYPE_CHECKING, Any

from . import _native

if TYPE_CHECKING:
    from ._crossing import Crossing


def is_graph(value: object) -> bool:
    module = sys.modules.get("sage.graphs.generic_graph")
    return module is not None and isinstance(value, module.GenericGraph)


def to_ngame(graph: Any, crossing: Crossing) -> _native.Handle:
    """A number that `set_vertex` has put on a vertex, or that labels an edge, is its heap."""

    def heap(held: object) -> object:
        return held if isinstance(held, numbers.Real) else None

    labels = list(graph)
    index = {label: at for at, label in enumerate(labels)}
    vertices = [(label, heap(graph.get_vertex(label))) for label in labels]
    edges = [(index[tail], index[head], heap(label)) for tail, head, label in graph.edge_iterator()]
    return _native.graph(graph.is_directed(), vertices, edges, None, crossing.simplify)

"""The numbers and graphs of Sage and numpy, as passagemath has them."""

from fractions import Fraction

import ngame
import numpy
import pytest
from sage.all__sagemath_graphs import DiGraph, Integer, graphs
from sage.all__sagemath_modules import QQ, RR, RealNumber


def test_a_session_takes_any_kind_of_number() -> None:
    session = ngame.Session(timeout=Integer(60), threads=numpy.int64(2), memory=Integer(2) ** 26)
    assert (session.timeout, session.eval("1 + 1")) == (60, 2)
    assert ngame.Session(timeout=RealNumber("0.5")).timeout == 0.5
    for mistaken in [{"threads": RR(2)}, {"timeout": Integer(0)}, {"timeout": "60"}]:
        with pytest.raises(ngame.MistakeError):
            ngame.Session(**mistaken)


def test_a_decimal_crosses_as_it_was_written() -> None:
    session = ngame.Session()
    for tenth in [RealNumber("0.1"), RR(0.1), numpy.float32(0.1), numpy.array([0.1], "float32")[0], QQ("1/10")]:
        assert session.eval("x", x=tenth) == Fraction(1, 10)
    assert session.eval("x", x=RR(2**53 + 2)) == 2**53 + 2
    assert session.eval("x", x=Integer(10) ** 30) == 10**30
    with pytest.raises(ngame.ConversionError):
        session.eval("x", x=RR("NaN"))


def test_a_graph_of_sage_crosses_as_a_graph() -> None:
    assert ngame.nimber(ngame.node_kayles(graphs.PetersenGraph())) == 1
    board = DiGraph([("a", "b", Integer(3)), ("b", "c", "a remark")])
    board.set_vertex("c", Integer(2))
    session = ngame.Session()
    assert session.eval("is_isomorphic(g, digraph { a -[3]-> b -> c[2] })", g=board)

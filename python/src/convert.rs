//! Values between Python and ngame. Plain data crosses here, and the rest goes through functions of `_crossing.py`.

use crate::errors::{OrRaise, refusal};
use dashu_int::IBig;
use dashu_ratio::RBig;
use ngame::{Board, Data, Outcome, Value};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{IntoPyDict, PyBool, PyBytes, PyDict, PyFrozenSet, PyInt, PyList, PySet, PyString, PyTuple, PyType};

type Object<'py> = Bound<'py, PyAny>;

/// As deep as ngame's values go. A list that holds itself gets here.
const DEEPEST: usize = 1_000;

/// A value of ngame, as it is.
#[pyclass(frozen, eq, module = "ngame._native")]
#[derive(PartialEq)]
pub struct Handle(pub Value);

#[pymethods]
impl Handle {
    fn script(&self, py: Python<'_>) -> String {
        py.detach(|| self.0.to_string())
    }

    fn brief(&self) -> String {
        format!("{:?}", self.0)
    }
}

fn outcome_class(py: Python<'_>) -> PyResult<&Bound<'_, PyType>> {
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    CLASS.import(py, "ngame._outcome", "Outcome")
}

fn big_integer(integer: &Object<'_>) -> PyResult<IBig> {
    if let Ok(small) = integer.extract::<i64>() {
        return Ok(small.into());
    }
    let length = integer.call_method0("bit_length")?.extract::<usize>()? / 8 + 1;
    let signed = [("signed", true)].into_py_dict(integer.py())?;
    Ok(IBig::from_le_bytes(integer.call_method("to_bytes", (length, "little"), Some(&signed))?.extract()?))
}

fn python_integer<'py>(py: Python<'py>, integer: &IBig) -> PyResult<Object<'py>> {
    if let Ok(small) = i64::try_from(integer) {
        return small.into_bound_py_any(py);
    }
    let bytes = PyBytes::new(py, &integer.to_le_bytes());
    let signed = [("signed", true)].into_py_dict(py)?;
    py.get_type::<PyInt>()
        .call_method("from_bytes", (bytes, "little"), Some(&signed))
}

fn made(py: Python<'_>, data: Data) -> PyResult<Value> {
    match Value::new(data) {
        Err(error) if error.kind() == ngame::ErrorKind::Mistake => Err(refusal(py, error.message())),
        result => result.or_raise(py),
    }
}

/// `simplify` turns any object that is not plain data into some that is, or into a handle.
fn value_of(object: &Object<'_>, simplify: &Object<'_>, depth: usize) -> PyResult<Value> {
    let py = object.py();
    if depth > DEEPEST {
        return Err(refusal(py, "this value holds itself, or nests more than 1,000 levels deep"));
    }
    let part = |part: Object<'_>| value_of(&part, simplify, depth + 1);
    let parts = || {
        py.check_signals()
            .and_then(|()| object.try_iter()?.map(|item| part(item?)).collect())
    };
    let data = if object.is_none() {
        Data::None
    } else if let Ok(handle) = object.cast::<Handle>() {
        return Ok(handle.get().0.clone());
    } else if let Ok(truth) = object.cast::<PyBool>() {
        Data::Bool(truth.is_true())
    } else if object.is_instance_of::<PyInt>() {
        Data::Integer(big_integer(object)?)
    } else if let Ok(text) = object.cast::<PyString>() {
        let text = text.to_str().map_err(|_| refusal(py, "this string has a lone surrogate"))?;
        match Outcome::named(text) {
            Some(outcome) if object.get_type().is(outcome_class(py)?) => Data::Outcome(outcome),
            _ => Data::Text(text.to_owned()),
        }
    } else if object.is_instance_of::<PyList>() {
        Data::List(parts()?)
    } else if object.is_instance_of::<PyTuple>() {
        Data::Tuple(parts()?)
    } else if object.is_instance_of::<PySet>() || object.is_instance_of::<PyFrozenSet>() {
        Data::Set(parts()?)
    } else if object.is_instance_of::<PyDict>() {
        let entry = |key: Object<'_>| Ok((part(key.clone())?, part(object.get_item(key)?)?));
        Data::Map(object.try_iter()?.map(|key| entry(key?)).collect::<PyResult<_>>()?)
    } else {
        return part(simplify.call1((object,))?);
    };
    made(py, data)
}

#[pyfunction]
pub fn to_ngame(object: &Object<'_>, simplify: &Object<'_>) -> PyResult<Handle> {
    value_of(object, simplify, 0).map(Handle)
}

#[pyfunction]
pub fn fraction(numerator: &Object<'_>, denominator: &Object<'_>) -> PyResult<Handle> {
    let ratio = RBig::from_parts_signed(big_integer(numerator)?, big_integer(denominator)?);
    made(numerator.py(), Data::Fraction(ratio)).map(Handle)
}

#[pyfunction]
pub fn graph<'py>(
    is_directed: bool,
    vertices: Vec<(Object<'py>, Object<'py>)>,
    edges: Vec<(usize, usize, Object<'py>)>,
    start: Option<usize>,
    simplify: &Object<'py>,
) -> PyResult<Handle> {
    let value = |object| value_of(object, simplify, 0);
    let vertices = vertices
        .iter()
        .map(|(label, heap)| Ok((value(label)?, value(heap)?)))
        .collect::<PyResult<_>>()?;
    let edges = edges
        .iter()
        .map(|(tail, head, heap)| Ok((*tail, *head, value(heap)?)))
        .collect::<PyResult<_>>()?;
    made(simplify.py(), Data::Graph(Board { is_directed, vertices, edges, start })).map(Handle)
}

/// `wrap` makes the object for a handle, given the name of its class. A key must be hashable.
fn object_of<'py>(value: &Value, wrap: &Object<'py>, is_key: bool) -> PyResult<Object<'py>> {
    static FRACTION: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    let py = wrap.py();
    let all = |items: &[Value], is_key| -> PyResult<Vec<Object<'py>>> {
        py.check_signals()?;
        items.iter().map(|item| object_of(item, wrap, is_key)).collect()
    };
    let wrapped = |class: &str| wrap.call1((class, Handle(value.clone())));
    match value.data().or_raise(py)? {
        Data::None => Ok(py.None().into_bound(py)),
        Data::Bool(truth) => truth.into_bound_py_any(py),
        Data::Integer(integer) => python_integer(py, &integer),
        Data::Fraction(ratio) => {
            let (numerator, denominator) = ratio.into_parts();
            let parts = (python_integer(py, &numerator)?, python_integer(py, &denominator.into())?);
            FRACTION.import(py, "fractions", "Fraction")?.call1(parts)
        }
        Data::Text(text) => text.into_bound_py_any(py),
        Data::Outcome(_) => outcome_class(py)?.call1((value.to_string(),)),
        Data::List(items) if !is_key => all(&items, false)?.into_bound_py_any(py),
        Data::List(items) | Data::Tuple(items) => PyTuple::new(py, all(&items, is_key)?).map(Bound::into_any),
        Data::Set(members) => {
            let members = keys(members.iter(), wrap)?;
            if is_key {
                members_as::<PyFrozenSet>(&members)
            } else {
                members_as::<PySet>(&members)
            }
        }
        Data::Map(_) if is_key => Err(refusal(py, &format!("Python cannot hold the map {value:?} in a key or a set"))),
        Data::Map(entries) => {
            let map = keys(entries.iter().map(|entry| &entry.0), wrap)?;
            for (key, (_, value)) in map.keys().iter().zip(&entries) {
                map.set_item(key, object_of(value, wrap, false)?)?;
            }
            Ok(map.into_any())
        }
        Data::Graph(_) => wrapped("Graph"),
        Data::Position => wrapped("Position"),
        Data::Game => wrapped("Game"),
        Data::Function => wrapped("Function"),
        Data::Sequence => wrapped("Sequence"),
        _ => wrapped("Value"),
    }
}

fn members_as<'py, T: pyo3::PyTypeInfo>(members: &Bound<'py, PyDict>) -> PyResult<Object<'py>> {
    members.py().get_type::<T>().call1((members,))
}

/// Distinct values as the keys of a dictionary, unless Python takes two of them for the same.
fn keys<'v, 'py>(values: impl Iterator<Item = &'v Value>, wrap: &Object<'py>) -> PyResult<Bound<'py, PyDict>> {
    let values = Vec::from_iter(values);
    let keys = PyDict::new(wrap.py());
    for (index, value) in values.iter().enumerate() {
        let key = object_of(value, wrap, true)?;
        if let Some(earlier) = keys.get_item(&key)? {
            let message =
                format!("Python would merge the keys {:?} and {value:?}", values[earlier.extract::<usize>()?]);
            return Err(refusal(wrap.py(), &message));
        }
        keys.set_item(key, index)?;
    }
    Ok(keys)
}

#[pyfunction]
pub fn to_python<'py>(handle: &Handle, wrap: &Object<'py>) -> PyResult<Object<'py>> {
    object_of(&handle.0, wrap, false)
}

/// What `graph` takes.
#[pyfunction]
pub fn graph_parts<'py>(handle: &Handle, wrap: &Object<'py>) -> PyResult<Object<'py>> {
    let py = wrap.py();
    let Data::Graph(board) = handle.0.data().or_raise(py)? else {
        return Err(refusal(py, "expected a graph"));
    };
    let labels = keys(board.vertices.iter().map(|vertex| &vertex.0), wrap)?.keys();
    let heap = |heap| object_of(heap, wrap, false);
    let vertices = labels
        .iter()
        .zip(&board.vertices)
        .map(|(label, (_, held))| Ok((label, heap(held)?)));
    let edges = board.edges.iter().map(|(tail, head, held)| Ok((*tail, *head, heap(held)?)));
    let vertices = vertices.collect::<PyResult<Vec<_>>>()?;
    let edges = edges.collect::<PyResult<Vec<_>>>()?;
    (board.is_directed, vertices, edges, board.start).into_bound_py_any(py)
}

//! Reports and errors as Python objects.

use mexlab::{Datum, Error, ErrorKind, IBig, Report};
use pyo3::{
    IntoPyObjectExt,
    prelude::*,
    types::{PyDict, PyInt, PyList},
};

use crate::Picture;

/// The exception of an error, with the text at fault underlined.
pub fn exception(py: Python, error: &Error) -> PyErr {
    let mut message = error.to_string();
    if let Some(place) = error.place().filter(|place| !place.excerpt.is_empty()) {
        let [before, fault] =
            [0..place.span.start, place.span.clone()].map(|part| place.excerpt[part].chars().count());
        message +=
            &format!("\n    {}\n    {}{}", place.excerpt, " ".repeat(before), "^".repeat(fault.max(1)));
    }
    message.extend(error.help().map(|help| format!("\n{help}")));
    let class = match error.kind() {
        ErrorKind::Input => "InputError",
        ErrorKind::Budget | ErrorKind::Interrupted => "BudgetError",
        _ => "FileError",
    };
    let made = py.import("mexlab._errors").and_then(|errors| errors.call_method1(class, (message,)));
    made.map_or_else(|failure| failure, PyErr::from_value)
}

pub fn checked<T>(py: Python, result: mexlab::Result<T>) -> PyResult<T> {
    result.map_err(|error| exception(py, &error))
}

fn integer(py: Python, number: &IBig) -> PyResult<Py<PyAny>> {
    match i64::try_from(number) {
        Ok(small) => small.into_py_any(py),
        Err(_) => Ok(py.get_type::<PyInt>().call1((format!("{number:x}"), 16))?.unbind()),
    }
}

pub fn object(py: Python, datum: &Datum) -> PyResult<Py<PyAny>> {
    match datum {
        Datum::Null => Ok(py.None()),
        Datum::Bool(yes) => yes.into_py_any(py),
        Datum::Integer(number) => integer(py, number),
        Datum::Real(number) => number.into_py_any(py),
        Datum::Fraction(text) => {
            let (above, below) = text.split_once('/').unwrap_or((text, "1"));
            let (Ok(above), Ok(below)) = (above.parse(), below.parse()) else { return text.into_py_any(py) };
            Ok(py
                .import("fractions")?
                .call_method1("Fraction", (integer(py, &above)?, integer(py, &below)?))?
                .unbind())
        }
        Datum::Game(text) => Ok(py.import("mexlab._game")?.call_method1("_unparsed", (text,))?.unbind()),
        Datum::List(items) => {
            PyList::new(py, items.iter().map(|item| object(py, item)).collect::<PyResult<Vec<_>>>()?)?
                .into_py_any(py)
        }
        Datum::Record(facts) => {
            let record = PyDict::new(py);
            facts.iter().try_for_each(|fact| record.set_item(&*fact.key, object(py, &fact.datum)?))?;
            record.into_py_any(py)
        }
        other => other.to_string().into_py_any(py),
    }
}

/// A report, converted.
#[pyclass(frozen, get_all, module = "mexlab._native")]
pub struct Answer {
    facts: Py<PyAny>,
    /// The name and the text of each line that the terminal shows.
    lines: Vec<(String, String)>,
    text: String,
    passed: bool,
    document: Option<String>,
    picture: Option<Py<Picture>>,
}

impl Answer {
    pub fn new(py: Python, report: Report) -> PyResult<Self> {
        Ok(Self {
            facts: object(py, &report.all_facts().into())?,
            lines: report.lines(),
            text: report.to_string(),
            passed: report.passed,
            document: report.document,
            picture: report.figure.map(|figure| Py::new(py, Picture(figure))).transpose()?,
        })
    }
}

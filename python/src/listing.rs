//! The terms of `values`, packed for NumPy.

use mexlab::{Datum, Stream, Terms};
use pyo3::{prelude::*, types::PyByteArray};

use crate::{
    convert::{self, Answer},
    work::Request,
};

/// The terms so far, in the most compact form that holds them all.
enum Packed {
    /// 64-bit integers, in this machine's byte order.
    Integers(Vec<u8>),
    /// Single letters as 32-bit code points.
    Letters(Vec<u8>),
    Data(Vec<Datum>),
}

impl Packed {
    fn unpacked(&self) -> Vec<Datum> {
        match self {
            Self::Integers(bytes) => {
                bytes.as_chunks().0.iter().map(|&term| i64::from_ne_bytes(term).into()).collect()
            }
            Self::Letters(bytes) => bytes
                .as_chunks()
                .0
                .iter()
                .map(|&term| char::from_u32(u32::from_ne_bytes(term)).into())
                .collect(),
            Self::Data(data) => data.clone(),
        }
    }

    fn push(&mut self, term: Datum) {
        match (&mut *self, &term) {
            (Self::Integers(bytes), Datum::Integer(number)) if let Ok(small) = i64::try_from(number) => {
                bytes.extend(small.to_ne_bytes())
            }
            (Self::Letters(bytes), Datum::Text(letter)) if let &[letter] = letter.as_bytes() => {
                bytes.extend(u32::from(letter).to_ne_bytes())
            }
            (Self::Data(data), _) => data.push(term),
            _ => *self = Self::Data(self.unpacked().into_iter().chain([term]).collect()),
        }
    }

    fn add(&mut self, terms: Terms) {
        match (&mut *self, terms) {
            (Self::Integers(bytes), Terms::Nimbers(values)) => {
                bytes.extend(values.iter().flat_map(|&value| i64::from(value).to_ne_bytes()))
            }
            (Self::Letters(bytes), Terms::Losing(words, len)) => {
                let letter = |at: usize| if words[at / 64] >> (at % 64) & 1 == 1 { 'P' } else { 'N' };
                bytes.extend((0..len).flat_map(|at| u32::from(letter(at)).to_ne_bytes()));
            }
            _ => (0..terms.len()).for_each(|at| self.push(terms.get(at))),
        }
    }

    fn bytes(&self) -> usize {
        match self {
            Self::Integers(bytes) | Self::Letters(bytes) => bytes.len(),
            Self::Data(data) => 256 * data.len(),
        }
    }
}

/// The key of the terms, their NumPy type, their bytes or list, and the sides of the range or box.
type Packet = (Option<&'static str>, &'static str, Py<PyAny>, Vec<u64>);

/// Lists the terms of a ruleset.
#[pyfunction]
pub fn values(py: Python, ruleset: &str, request: Request) -> PyResult<(Answer, Packet)> {
    let budget = request.budget(py)?;
    let (report, key, packed, shape) = request.work(py, |options| {
        let stream = Stream::new(ruleset, options)?;
        let letters = stream.layout().kind == mexlab::Kind::Outcomes && stream.key() == Some("values");
        let mut packed = if letters { Packed::Letters(Vec::new()) } else { Packed::Integers(Vec::new()) };
        if stream.key() == Some("values") {
            let count: f64 = stream.layout().shape.iter().map(|&side| side as f64).product();
            budget.admit(count * if letters { 12.0 } else { 24.0 }, "the array of terms")?;
        }
        let report = stream.run(|terms| {
            budget.check_memory(3 * packed.bytes())?;
            packed.add(terms);
            Ok(())
        })?;
        Ok((report, stream.key(), packed, stream.layout().shape.clone()))
    })?;
    let (dtype, terms) = match packed {
        Packed::Integers(bytes) => ("int64", PyByteArray::new(py, &bytes).into_any().unbind()),
        Packed::Letters(bytes) => ("U1", PyByteArray::new(py, &bytes).into_any().unbind()),
        Packed::Data(data) => ("object", convert::object(py, &Datum::List(data))?),
    };
    Ok((Answer::new(py, report)?, (key, dtype, terms, shape)))
}

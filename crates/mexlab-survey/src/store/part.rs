//! The rows of one chunk as a Parquet file that checks itself.
//!
//! The footer holds a hash of the whole file, taken with that hash's digits as zeros. It is checked before any
//! byte is parsed, and it is seeded with the survey and the chunk, so a misplaced part counts as damaged.

use std::{hash::Hasher, sync::Arc};

use mexlab_core::{Error, ErrorKind, Result};
use parquet::{
    basic::{Encoding, LogicalType, Repetition, Type as Physical},
    data_type::{ByteArray, ByteArrayType, DataType, Int64Type},
    errors::ParquetError,
    file::{
        metadata::KeyValue,
        properties::WriterProperties,
        reader::{FileReader, RowGroupReader, SerializedFileReader},
        writer::SerializedFileWriter,
    },
    schema::types::Type,
};

use crate::{NULL, Survey};

const KEY: &str = "mexlab.checksum";
const PREFIX: &str = "xxh64:";
const ZEROS: &str = "0000000000000000";

/// The ruleset's number in its family, and the ruleset as it is typed.
const INDEX: &str = "index";
const RULESET: &str = "ruleset";

fn failed(cause: ParquetError) -> Error {
    Error::new(ErrorKind::Io, format!("a Parquet part failed: {cause}"))
}

/// Where the digits of the hash stand, and what they should be.
fn checksum(bytes: &[u8], seal: &str) -> Option<(usize, String)> {
    let at = bytes.windows(PREFIX.len()).rposition(|window| window == PREFIX.as_bytes())? + PREFIX.len();
    let mut hasher = twox_hash::XxHash64::with_seed(0);
    for piece in [seal.as_bytes(), &bytes[..at], ZEROS.as_bytes(), bytes.get(at + ZEROS.len()..)?] {
        hasher.write(piece);
    }
    Some((at, format!("{:016x}", hasher.finish())))
}

pub(super) fn is_whole(bytes: &[u8], seal: &str) -> bool {
    checksum(bytes, seal).is_some_and(|(at, digits)| bytes[at..].starts_with(digits.as_bytes()))
}

/// The values of a column, without the rows that have none.
enum Values {
    Numbers(Vec<i64>),
    Words(Vec<ByteArray>),
}

pub(super) fn encode(survey: &Survey, rows: &[i64], seal: &str) -> Result<Vec<u8>> {
    let rows = || rows.chunks_exact(1 + survey.columns().len());
    let all = || vec![1; rows().len()];
    let names = rows().map(|row| survey.name(&row[1..]).into_bytes().into());
    let mut columns = vec![
        (INDEX, Values::Numbers(rows().map(|row| row[0]).collect()), all()),
        (RULESET, Values::Words(names.collect()), all()),
    ];
    for (at, column) in survey.columns().iter().enumerate().filter(|(at, _)| survey.computes(*at)) {
        let cells = rows().map(|row| row[1 + at]).filter(|&cell| cell != NULL);
        let labels: Vec<ByteArray> = column.labels.iter().map(|&label| label.into()).collect();
        let values = if labels.is_empty() {
            Values::Numbers(cells.collect())
        } else {
            Values::Words(cells.map(|cell| labels[cell as usize].clone()).collect())
        };
        columns.push((&column.name, values, rows().map(|row| i16::from(row[1 + at] != NULL)).collect()));
    }
    let mut bytes = write(&columns).map_err(failed)?;
    if let Some((at, digits)) = checksum(&bytes, seal) {
        bytes[at..at + digits.len()].copy_from_slice(digits.as_bytes());
    }
    Ok(bytes)
}

fn write(columns: &[(&str, Values, Vec<i16>)]) -> parquet::errors::Result<Vec<u8>> {
    let field = |(name, values, _): &(&str, Values, Vec<i16>)| {
        let field = match values {
            Values::Numbers(_) => Type::primitive_type_builder(name, Physical::INT64),
            Values::Words(_) => Type::primitive_type_builder(name, Physical::BYTE_ARRAY)
                .with_logical_type(Some(LogicalType::String)),
        };
        field.with_repetition(Repetition::OPTIONAL).build().map(Arc::new)
    };
    let schema = Type::group_type_builder("survey")
        .with_fields(columns.iter().map(field).collect::<Result<_, _>>()?)
        .build()?;
    // Neighbouring rows have nearly the same number and name, so differences take little room.
    let properties = WriterProperties::builder()
        .set_column_dictionary_enabled(INDEX.into(), false)
        .set_column_encoding(INDEX.into(), Encoding::DELTA_BINARY_PACKED)
        .set_column_dictionary_enabled(RULESET.into(), false)
        .set_column_encoding(RULESET.into(), Encoding::DELTA_BYTE_ARRAY)
        .set_key_value_metadata(Some(vec![KeyValue::new(KEY.to_owned(), format!("{PREFIX}{ZEROS}"))]));
    let mut file = SerializedFileWriter::new(Vec::new(), Arc::new(schema), Arc::new(properties.build()))?;
    let mut group = file.next_row_group()?;
    for (_, values, present) in columns {
        let Some(mut column) = group.next_column()? else { break };
        match values {
            Values::Numbers(numbers) => {
                column.typed::<Int64Type>().write_batch(numbers, Some(present), None)?
            }
            Values::Words(words) => {
                column.typed::<ByteArrayType>().write_batch(words, Some(present), None)?
            }
        };
        column.close()?;
    }
    group.close()?;
    file.into_inner()
}

/// The rows of a whole part, laid out as the survey's. Columns that the part lacks have no values.
pub(super) fn decode(survey: &Survey, bytes: Vec<u8>) -> Result<Vec<i64>> {
    let file = SerializedFileReader::new(bytes::Bytes::from(bytes)).map_err(failed)?;
    let (group, width) = (file.get_row_group(0).map_err(failed)?, 1 + survey.columns().len());
    let mut rows = vec![NULL; group.metadata().num_rows() as usize * width];
    for (at, stored) in group.metadata().columns().iter().enumerate() {
        let name = stored.column_descr().name();
        let (place, labels) = match survey.column(name) {
            Some(column) => (1 + column, survey.columns()[column].labels),
            None if name == INDEX => (0, &[][..]),
            None => continue,
        };
        let cells = rows.iter_mut().skip(place).step_by(width);
        let label = |word: ByteArray| {
            labels.iter().position(|label| label.as_bytes() == word.data()).map_or(NULL, |at| at as i64)
        };
        if labels.is_empty() {
            read::<Int64Type>(&*group, at, cells, |number| number)
        } else {
            read::<ByteArrayType>(&*group, at, cells, label)
        }
        .map_err(failed)?;
    }
    Ok(rows)
}

fn read<'a, T: DataType>(
    group: &dyn RowGroupReader,
    at: usize,
    cells: impl Iterator<Item = &'a mut i64>,
    cell_of: impl Fn(T::T) -> i64,
) -> parquet::errors::Result<()> {
    let mut reader = T::get_column_reader(group.get_column_reader(at)?)
        .ok_or_else(|| ParquetError::General("a column has the wrong type".to_owned()))?;
    let (mut present, mut values) = (Vec::new(), Vec::new());
    reader.read_records(group.metadata().num_rows() as usize, Some(&mut present), None, &mut values)?;
    cells
        .zip(present)
        .filter(|(_, present)| *present == 1)
        .zip(values)
        .for_each(|((cell, _), value)| *cell = cell_of(value));
    Ok(())
}

//! Tables as spreadsheets and data frames save them.

use crate::{Result, Text};

/// What spreadsheets and data frames write for a value that is missing. None of these is a heading or a comment.
const MISSING: [&str; 16] = [
    "nan", "na", "<na>", "n/a", "inf", "infinity", "null", "none", "#n/a", "#div/0!", "#value!", "#ref!",
    "#name?", "#num!", "#null!", "#spill!",
];

/// Whether a program wrote `cell` in place of a value.
pub fn is_missing(cell: &str) -> bool {
    let cell = cell.trim_matches(['"', ' ']);
    MISSING.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// Whether `text` starts with a spreadsheet's error, such as `#N/A`, and so with no comment.
pub fn starts_with_error(text: &str) -> bool {
    text.starts_with('#') && text.split([',', ';', '"', ' ', '\t', '\n']).next().is_some_and(is_missing)
}

/// The line without its `#` comment.
pub fn uncommented(line: Text<'_>) -> Text<'_> {
    let text = line.as_str();
    let comment = text.match_indices('#').find(|&(at, _)| !starts_with_error(&text[at..]));
    comment.map_or(line, |(at, _)| line.slice(0..at).trim())
}

/// One row of a table.
pub struct Record<'a> {
    /// The row as it is written.
    pub place: Text<'a>,
    /// The cells, without their quotes and the space around them.
    pub cells: Vec<String>,
}

impl Record<'_> {
    /// How many cells hold something.
    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

/// What a cell holds. A space after the separator hides its quotes from CSV.
fn content(cell: &str) -> String {
    let spaced = cell.strip_prefix(' ').and_then(|cell| cell.trim().strip_prefix('"')?.strip_suffix('"'));
    spaced.unwrap_or(cell).trim().to_owned()
}

/// The rows of CSV with the given separator. Rows may differ in length, and empty lines are left out.
pub fn records(text: Text<'_>, separator: u8) -> impl Iterator<Item = Result<Record<'_>>> {
    // No text holds a NUL, so a cell that swallows this last row has an open quote.
    const LAST_ROW: &[u8] = b"\n\0";
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(std::io::Read::chain(text.as_str().as_bytes(), LAST_ROW));
    let mut row = csv::StringRecord::new();
    std::iter::from_fn(move || {
        let start = text.len().min(reader.position().byte() as usize);
        let found = reader.read_record(&mut row);
        let place = text.slice(start..text.len().min(reader.position().byte() as usize)).trim();
        match found {
            Err(cause) => Some(Err(place.error(format!("this is not CSV: {cause}")))),
            Ok(false) => None,
            Ok(true) if row.as_slice() == "\0" => None,
            Ok(true) if row.as_slice().ends_with('\0') => Some(Err(place.error("a quote is not closed"))),
            Ok(true) => Some(Ok(Record { place, cells: row.iter().map(content).collect() })),
        }
    })
}

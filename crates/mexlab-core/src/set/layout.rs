//! What surrounds the numbers in a file: comments, headings, and the index column of a b-file.

use crate::{Result, Source, Text, arguments::key_and_value};

/// What spreadsheets and data frames write for a value that is missing. None of these is a heading or a comment.
const MISSING: [&str; 14] = [
    "nan", "na", "n/a", "inf", "infinity", "null", "none", "#n/a", "#div/0!", "#value!", "#ref!", "#name?",
    "#num!", "#null!",
];

fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|word| word.eq_ignore_ascii_case(cell.trim_matches(['"', ' '])))
}

/// The lines that hold more than separators and quotes.
pub(super) fn rows(text: Text<'_>) -> impl Iterator<Item = Text<'_>> {
    text.lines().filter(|line| !line.as_str().trim_matches([',', ';', ' ', '"']).is_empty())
}

fn cells(row: Text<'_>) -> Vec<Text<'_>> {
    row.split(&[',', ';', ' '])
        .unwrap_or_default()
        .into_iter()
        .filter(|cell| !cell.is_empty())
        .map(Text::unquoted)
        .collect()
}

/// Whether a line is a title or a row of column names: it starts with a word and holds no set.
fn is_heading(line: Text) -> bool {
    let names_a_set = key_and_value(line).is_some_and(|(_, value)| value.as_str().contains(char::is_numeric));
    let start = line.as_str().trim_start_matches(['"', '\'', ',', ';', ' ']);
    let is_call = super::WRAPPERS.iter().any(|name| {
        start.strip_prefix(name).is_some_and(|rest| rest.starts_with('(') && rest.contains(char::is_numeric))
    });
    let is_data = |cell: &str| is_missing(cell) || cell.trim_matches(['"', ' ']).parse::<u64>().is_ok();
    start.starts_with(char::is_alphabetic)
        && !names_a_set
        && !is_call
        && !start.split([',', ';']).any(is_data)
}

/// Blanks out comments, code fences and headings. Returns whether a heading named several columns.
pub(super) fn strip(source: &mut Source) -> bool {
    let remark = |line: Text| {
        let at = if line.as_str().starts_with("```") { 0 } else { line.as_str().find('#')? };
        let is_cell = line.as_str()[at..].split([',', ';']).next().is_some_and(is_missing);
        (!is_cell).then(|| line.skip(at).range())
    };
    source.blank(&source.text().lines().filter_map(remark).collect::<Vec<_>>());

    let mut headings: Vec<Text> = rows(source.text()).take_while(|&line| is_heading(line)).collect();
    // Under a row of names, words with a number are a damaged cell, not one more heading.
    let holds_number = |line: &Text| cells(*line).iter().any(|cell| cell.as_str().parse::<u64>().is_ok());
    if headings.len() > 1 && headings.last().is_some_and(holds_number)
        || headings.len() == rows(source.text()).count()
    {
        headings.pop();
    }
    let columns =
        headings.last().is_some_and(|names| names.as_str().trim_matches([',', ';']).contains([',', ';']));
    source.blank(&headings.into_iter().map(Text::range).collect::<Vec<_>>());
    columns
}

/// The second column of a b-file or a table, whose first column counts up by one. None if the text is no such
/// table. With `named_columns`, any other table is refused, since nothing says which column is meant.
pub(super) fn indexed_terms(text: Text<'_>, named_columns: bool) -> Result<Option<Vec<Text<'_>>>> {
    let (mut terms, mut expected) = (Vec::new(), None);
    for row in rows(text) {
        let cells = cells(row);
        // A data frame may have written the index as `1.0`.
        let index = cells.first().and_then(|cell| cell.as_str().parse::<f64>().ok());
        match (index.filter(|index| index.fract() == 0.0), &cells[..]) {
            (Some(index), &[_, term]) if expected.is_none_or(|expected| index == expected) => {
                terms.push(term);
                expected = Some(index + 1.0);
            }
            _ if terms.len() >= 3 => {
                return Err(
                    row.error("the rows above are `index term` pairs, and this one does not continue them")
                );
            }
            (_, [_]) if named_columns => {
                return Err(row.error("the heading names several columns, and this row has one cell"));
            }
            _ if named_columns && rows(text).nth(1).is_some() => {
                return Err(row
                    .error("this table has several columns, and the first does not count the rows")
                    .with_help("keep only the column of numbers that you mean"));
            }
            _ => return Ok(None),
        }
    }
    Ok((terms.len() >= 3 || named_columns && terms.len() > 1).then_some(terms))
}

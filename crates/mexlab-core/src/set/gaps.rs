//! Cells of a table of numbers that are empty or marked as missing.
//!
//! A reader of lists passes over spare separators, so it would drop such a cell unseen. They are looked for
//! first, while the file still has its tabs.

use super::layout::is_heading;
use crate::{
    Budget, Result, Source, Text,
    table::{self, Record, is_missing, uncommented},
};

impl Text<'_> {
    /// The content of the file of numbers that this names, if it names one. A missing cell is refused.
    pub fn named_table(self) -> Result<Option<Source>> {
        let (Some(saved), Some(budget)) = (self.named_file_verbatim()?, self.files()) else {
            return Ok(None);
        };
        let text = saved.untrimmed();
        refuse_gaps(text, budget)?;
        // Tabs will become spaces, which do not part the names in a heading.
        let is_above_data = |line: &Text| uncommented(*line).is_empty() || is_heading(*line);
        let top = text.lines().take_while(is_above_data).last().map_or(0, |line| line.range().end);
        let (top, data) = text.as_str().split_at(top);
        let content = top.replace('\t', ";") + data;
        Ok(Some(Source::of_file(text.source_name().unwrap_or_default(), &content).with_files(budget)))
    }
}

/// The first of tab, semicolon and comma that stands outside comments.
fn separator(text: Text) -> Option<u8> {
    let parts_cells = |&mark: &u8| {
        text.as_str().contains(char::from(mark))
            && text.as_str().lines().any(|line| !line.starts_with('#') && line.contains(char::from(mark)))
    };
    [b'\t', b';', b','].into_iter().find(parts_cells)
}

fn refuse_gaps(text: Text, budget: &Budget) -> Result<()> {
    let separator = separator(text);
    if separator.is_none() && !text.as_str().contains(['"', '#']) {
        return Ok(());
    }
    let empty = |row: Text| row.error("a cell of this row is empty").with_help("fill it in, or delete it");
    let mut heading: Vec<String> = Vec::new();
    // By column: whether some row fills it, and the first row that skips it.
    let mut columns: Vec<(bool, Option<Text>)> = Vec::new();
    let mut blank_cell = None;
    let mut data_rows = 0_u64;
    for record in table::records(text, separator.unwrap_or(b',')) {
        let record = record?;
        let Record { place, cells } = &record;
        let said = uncommented(*place);
        if record.filled() == 0 {
            // A data frame of one column writes a missing value as `""`.
            blank_cell = blank_cell.or((place.as_str() == "\"\"").then_some(*place));
            continue;
        }
        if said.is_empty() {
            continue;
        }
        if data_rows == 0 && is_heading(said) {
            (heading, blank_cell) = (record.cells, None);
            continue;
        }
        let is_comment = |cell: &String| cell.contains('#') && !table::starts_with_error(cell);
        let cells = &cells[..cells.iter().position(is_comment).map_or(cells.len(), |at| at + 1)];
        if let Some(gap) = cells.iter().find(|cell| is_missing(cell)) {
            return Err(place.error(format!("a value is missing here: the cell holds `{gap}`")));
        }
        // Brackets, and not columns, say what belongs together in a list that is typed over several lines.
        if said.as_str().contains(['(', '[', '{']) {
            return Ok(());
        }
        let first = cells.iter().position(|cell| !cell.is_empty()).unwrap_or(0);
        let last = cells.iter().rposition(|cell| !cell.is_empty()).unwrap_or(0);
        columns.resize(columns.len().max(cells.len()), (false, None));
        for (at, cell) in cells.iter().enumerate() {
            let is_named = heading.get(at).is_some_and(|name| !name.is_empty());
            // Tabs may be doubled only to line the columns up.
            let is_inside = (first..last).contains(&at) && separator != Some(b'\t') && heading.is_empty();
            match cell.is_empty() {
                true if is_named || is_inside => return Err(empty(*place)),
                true if at < last => columns[at].1 = columns[at].1.or(Some(*place)),
                true => {}
                false => columns[at].0 = true,
            }
        }
        data_rows += 1;
        if data_rows.is_multiple_of(1 << 14) {
            budget.check()?;
        }
    }
    let skipped = columns.into_iter().find_map(|(is_filled, skipped)| skipped.filter(|_| is_filled));
    blank_cell.or(skipped).map_or(Ok(()), |row| Err(empty(row)))
}

//! Edges in a table whose heading names the columns of their two ends.

use mexlab_core::{Result, Text};

use super::{Edges, is_missing};

/// The headings of the column where an edge starts, and of that where it ends.
const HEADINGS: [[&str; 8]; 2] = [
    ["source", "from", "src", "node1", "vertex1", "position", "parent", "tail"],
    ["target", "to", "dst", "node2", "vertex2", "option", "child", "head"],
];

/// The cells of a row of a table, without their quotes.
fn cells(line: Text<'_>, separator: char) -> Vec<Text<'_>> {
    let (mut cells, mut start, mut quoted) = (Vec::new(), 0, false);
    for (at, letter) in line.as_str().char_indices().chain([(line.len(), separator)]) {
        quoted ^= letter == '"';
        if letter == separator && (!quoted || at == line.len()) {
            let cell = line.slice(start..at).trim();
            let inside = cell.as_str().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
            cells.extend(
                (separator != ' ' || !cell.is_empty())
                    .then(|| inside.map_or(cell, |inside| cell.slice(1..1 + inside.len()).trim())),
            );
            start = at + 1;
        }
    }
    cells
}

/// The layout of a table, as its heading gives it.
pub(super) struct Columns {
    separator: char,
    count: usize,
    ends: [usize; 2],
}

impl Columns {
    pub fn of(line: Text) -> Option<Self> {
        [',', ';', '|', ' '].into_iter().find_map(|separator| {
            let names = Vec::from_iter(
                cells(line, separator)
                    .iter()
                    .map(|cell| cell.as_str().to_lowercase().replace([' ', '_'], "")),
            );
            let [from, to] =
                HEADINGS.map(|words| names.iter().position(|name| words.contains(&name.as_str())));
            // Among many words, `from` and `to` are a sentence.
            let ends = [from?, to?];
            (separator != ' ' || names.len() <= 3).then_some(Self { separator, count: names.len(), ends })
        })
    }
}

impl<'a> Edges<'a> {
    pub(super) fn table_row(&mut self, line: Text<'a>, columns: &Columns) -> Result<()> {
        let row = cells(line, columns.separator);
        // An empty row, the rule under a Markdown heading, or a comment.
        if row.iter().all(|cell| cell.as_str().trim_matches(['-', ':']).is_empty())
            || line.as_str().starts_with('#') && !is_missing(line.as_str())
        {
            return Ok(());
        }
        if let [lone] = row[..] {
            self.vertex(lone);
            return Ok(());
        }
        if row.len() < columns.count.min(columns.ends[0].max(columns.ends[1]) + 1)
            || row.iter().skip(columns.count).any(|cell| !cell.is_empty())
        {
            return Err(line.error(format!(
                "the heading has {} columns, and this row has {}",
                columns.count,
                row.len()
            )));
        }
        let [from, to] = columns.ends.map(|at| row[at]);
        if let Some(gap) = [from, to].iter().find(|cell| cell.is_empty() || is_missing(cell.as_str())) {
            return Err(gap
                .error("an end of this edge is missing")
                .with_help("write a lone vertex with no separator after it"));
        }
        let is_float = |cell: &&Text| {
            cell.as_str().contains(['+', '.'])
                && cell.as_str().contains(['e', 'E'])
                && cell.as_str().parse::<f64>().is_ok()
        };
        if let Some(float) = [from, to].iter().find(is_float) {
            return Err(float
                .error(format!("`{float}` may be the same vertex as a plain number"))
                .with_help("save the column as whole numbers"));
        }
        self.join(from, to);
        Ok(())
    }
}

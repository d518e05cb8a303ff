//! `arena ...`: games with a token on a graph.

pub(super) mod bidding;
pub(super) mod equilibrium;
pub(super) mod parity;
pub(super) mod ranked;

use mexlab_core::{Claim, Facts, Result};

use crate::{Report, flags::Flag};

/// The rows of a table that a person is shown.
const MOST_ROWS: usize = 20;

/// A cell of more than twice this length is cut to it.
const WIDEST: usize = 32;

const AT: Flag = Flag::valued("at", "V", "Answer for this vertex, in place of the arena's start");

/// The first rows in aligned columns.
pub(super) fn table(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut rows: Vec<Vec<String>> = rows.into_iter().take(MOST_ROWS + 1).collect();
    let cut = rows.len() > MOST_ROWS;
    rows.truncate(MOST_ROWS);
    for cell in rows.iter_mut().flatten().filter(|cell| cell.len() > 2 * WIDEST) {
        *cell = format!("{}...", &cell[..cell.floor_char_boundary(WIDEST - 3)]);
    }
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max().unwrap_or(0)
    };
    let line = |row: &Vec<String>| {
        let cells = row.iter().enumerate().map(|(column, cell)| format!("{cell:0$}  ", width(column)));
        cells.collect::<String>().trim_end().to_owned()
    };
    rows.iter().map(line).chain(cut.then(|| "... --json gives all".to_owned())).collect::<Vec<_>>().join("\n")
}

/// The same under a line of headings.
fn headed(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    table(std::iter::once(headings.iter().map(ToString::to_string).collect()).chain(rows))
}

/// The report, or one of unknown status if the budget ran out.
pub(super) fn or_stopped(method: &'static str, report: Result<Report>) -> Result<Report> {
    report.or_else(|error| Ok(Report::new(Claim::stopped(method, error)?, Facts::new())))
}

//! Rulesets on their way through a survey, and the solver that they are handed to.
//!
//! # Idea
//! The quickest solver takes less time for a ruleset than writing out its row would. So a [`Batch`] keeps only the
//! first ruleset of each *run*, and the [`Results`] lie in columns. A row is put together when something reads it.
//!
//! # Layout
//! ```text
//!          a  b  c  largest size   status  preperiod  period
//! run 0    1  2  3     3      3    proved      0         4
//!                +1    +1          proved      0         3
//! run 1    1  3  4     4      3    proved      0         7
//!          '------ Batch ------'   '-------- Results -------'
//! ```

use std::ops::Range;

use mexlab_core::{Budget, Datum, Result};

use crate::Family;

/// A cell with no value.
pub const NULL: i64 = i64::MIN;

/// What a cell of each row holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    /// The name in expressions, reports and files.
    pub name: String,
    /// The words that the values 0, 1, 2, ... stand for. A column of numbers has none.
    pub labels: &'static [&'static str],
    /// Whether it is costly, and so computed only for an expression that uses it.
    pub on_demand: bool,
}

impl Column {
    /// A column of numbers.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), labels: &[], on_demand: false }
    }

    /// A column of words.
    pub fn labelled(name: &str, labels: &'static [&'static str]) -> Self {
        Self { labels, ..Self::new(name) }
    }

    /// The same, computed only for an expression that uses it.
    #[must_use]
    pub fn on_demand(self) -> Self {
        Self { on_demand: true, ..self }
    }

    /// A cell as report data.
    pub fn datum(&self, cell: i64) -> Datum {
        let label = usize::try_from(cell).ok().and_then(|at| self.labels.get(at));
        label.map_or_else(|| (cell != NULL).then_some(cell).into(), |&label| label.into())
    }
}

/// What became of a ruleset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// Its results are proved.
    Proved,
    /// They come from a closed form that only computation confirms.
    Formula,
    /// They are a pattern in its first terms.
    Observed,
    /// It passed the limit on steps.
    Undecided,
    /// Its parameters break the game's rules.
    Invalid,
}

impl Fate {
    pub(crate) const LABELS: &[&str] = &["proved", "formula", "observed", "unknown", "invalid"];
}

/// The columns between the variables and the results.
pub(crate) fn fixed_columns() -> [Column; 3] {
    [Column::new("largest"), Column::new("size"), Column::labelled("status", Fate::LABELS)]
}

/// Rulesets that follow each other. From each to the next, the number, the last variable and the last move grow by 1.
#[derive(Clone, Copy, Debug)]
pub struct Run<'a> {
    /// The number of the first in its family.
    pub index: u64,
    /// How many there are.
    pub count: usize,
    /// The variables of the first.
    pub variables: &'a [i64],
    /// The moves of the first: all of them or Left's, and Right's.
    pub moves: [&'a [usize]; 2],
}

impl Run<'_> {
    /// The largest move of the ruleset that comes `later` places after the first.
    #[inline]
    pub(crate) fn largest(&self, later: usize) -> usize {
        match self.moves.map(<[usize]>::last) {
            [left, Some(right)] => left.copied().unwrap_or(0).max(right + later),
            [only, None] => only.map_or(0, |last| last + later),
        }
    }

    /// Puts together the row of that ruleset: the variables, `largest`, `size`, and then the results at `at`.
    #[inline]
    pub(crate) fn write_row(&self, later: usize, results: &Results, at: usize, row: &mut Vec<i64>) {
        row.clear();
        row.extend_from_slice(self.variables);
        if let Some(last) = row.last_mut() {
            *last += later as i64;
        }
        row.extend([self.largest(later) as i64, (self.moves[0].len() + self.moves[1].len()) as i64]);
        row.extend(results.columns.iter().map(|column| column.get(at).copied().unwrap_or(NULL)));
    }
}

/// Where a run lies in its batch.
#[derive(Clone, Copy, Debug)]
struct Extent {
    index: u64,
    count: u32,
    /// Where its moves start, where Right's start, and where they end.
    bounds: [u32; 3],
}

/// Some rulesets, in the order of their numbers.
#[derive(Debug, Default)]
pub struct Batch {
    len: usize,
    runs: Vec<Extent>,
    /// The variables of each run in turn.
    variables: Vec<i64>,
    moves: Vec<usize>,
}

impl Batch {
    /// Some members of a family.
    pub fn of(family: &dyn Family, numbers: Range<u64>) -> Self {
        let mut batch = Self::default();
        if !numbers.is_empty() {
            family.fill(numbers, &mut batch);
        }
        batch
    }

    pub(crate) fn clear(&mut self) {
        self.len = 0;
        self.runs.clear();
        self.variables.clear();
        self.moves.clear();
    }

    /// Adds a ruleset whose moves from `split` on are Right's.
    #[inline]
    pub(crate) fn push(
        &mut self,
        index: u64,
        variables: &[i64],
        moves: impl Iterator<Item = usize>,
        split: usize,
    ) {
        let start = self.moves.len();
        self.moves.extend(moves);
        let end = self.moves.len();
        let split = end.min(start.saturating_add(split));
        self.variables.extend_from_slice(variables);
        self.runs.push(Extent { index, count: 1, bounds: [start as u32, split as u32, end as u32] });
        self.len += 1;
    }

    /// Makes the last run longer by `more` rulesets.
    #[inline]
    pub(crate) fn lengthen(&mut self, more: usize) {
        if let Some(run) = self.runs.last_mut() {
            run.count += more as u32;
            self.len += more;
        }
    }

    /// The number of rulesets.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Each run in turn.
    #[inline]
    pub fn runs(&self) -> impl Iterator<Item = Run<'_>> {
        let width = self.variables.len() / self.runs.len().max(1);
        self.runs.iter().enumerate().map(move |(at, run)| {
            let [start, split, end] = run.bounds.map(|bound| bound as usize);
            Run {
                index: run.index,
                count: run.count as usize,
                variables: &self.variables[at * width..][..width],
                moves: [&self.moves[start..split], &self.moves[split..end]],
            }
        })
    }

    /// The row of each ruleset, up to `size`.
    pub fn rows(&self) -> impl Iterator<Item = Vec<i64>> {
        self.runs().flat_map(|run| {
            (0..run.count).map(move |later| {
                let mut row = Vec::new();
                run.write_row(later, &Results::default(), 0, &mut row);
                row
            })
        })
    }

    /// Hands the number and the whole row of each ruleset to `visit`.
    pub(crate) fn each_row(&self, results: &Results, visit: &mut dyn FnMut(u64, &[i64])) {
        let mut row = Vec::new();
        let mut at = 0;
        for run in self.runs() {
            for later in 0..run.count {
                run.write_row(later, results, at + later, &mut row);
                visit(run.index + later as u64, &row);
            }
            at += run.count;
        }
    }

    /// Keeps the rulesets that `keep` accepts, given their number and row. It may change the results in the row.
    pub(crate) fn retain(
        &mut self,
        results: &mut Results,
        keep: &mut dyn FnMut(u64, &mut [i64]) -> Result<bool>,
    ) -> Result<()> {
        let mut kept = Self::default();
        let mut row = Vec::new();
        let mut at = 0;
        for run in self.runs() {
            let (variables, [left, right]) = (run.variables.len(), run.moves);
            let mut follows_kept = false;
            for later in 0..run.count {
                let index = run.index + later as u64;
                run.write_row(later, results, at + later, &mut row);
                let is_kept = keep(index, &mut row)?;
                if is_kept {
                    results.set(kept.len, row[variables + 2], &row[variables + 3..]);
                    if follows_kept {
                        kept.lengthen(1);
                    } else {
                        kept.push(index, &row[..variables], left.iter().chain(right).copied(), left.len());
                        // Only a ruleset with a move can be later than the first.
                        kept.moves.iter_mut().rev().take(1).for_each(|last| *last += later);
                    }
                }
                follows_kept = is_kept;
            }
            at += run.count;
        }
        results.columns.iter_mut().for_each(|column| column.truncate(kept.len));
        *self = kept;
        Ok(())
    }
}

/// What a solver finds for the rulesets of a batch: the column `status`, and then its own.
#[derive(Debug, Default)]
pub struct Results {
    /// A column that is not wanted stays empty, and reads as [`NULL`].
    columns: Vec<Vec<i64>>,
    wanted: Vec<bool>,
}

impl Results {
    /// Room for `status`, and for those of the solver's columns that are `wanted`.
    pub(crate) fn new(wanted: &[bool]) -> Self {
        Self { columns: vec![Vec::new(); 1 + wanted.len()], wanted: [&[true], wanted].concat() }
    }

    /// Makes room for `len` rulesets, of which none has a status yet.
    pub(crate) fn reset(&mut self, len: usize) {
        self.columns[0].clear();
        for (column, _) in self.columns.iter_mut().zip(&self.wanted).filter(|(_, wanted)| **wanted) {
            column.resize(len, NULL);
        }
    }

    /// Gives ruleset `at` this status and these first cells. The others are empty.
    fn set(&mut self, at: usize, status: i64, cells: &[i64]) {
        let cells = [&status].into_iter().chain(cells).chain(std::iter::repeat(&NULL));
        for (column, &cell) in self.columns.iter_mut().zip(cells).filter(|(column, _)| !column.is_empty()) {
            column[at] = cell;
        }
    }

    /// A column, counted from `status`.
    pub(crate) fn column(&self, place: usize) -> &[i64] {
        &self.columns[place]
    }

    /// The cells of one of the solver's columns. Those of a ruleset with no results must be [`NULL`].
    pub fn cells(&mut self, column: usize) -> &mut [i64] {
        &mut self.columns[1 + column]
    }

    /// Records that every ruleset is proved, once the cells are filled.
    pub fn prove_all(&mut self) {
        self.columns[0].fill(Fate::Proved as i64);
    }

    /// Records that ruleset `at` was not reached.
    pub fn skip(&mut self, at: usize) {
        self.set(at, NULL, &[]);
    }

    /// Records what became of ruleset `at`, with its first cells. The others are empty.
    pub fn record(&mut self, at: usize, fate: Fate, cells: &[i64]) {
        self.set(at, fate as i64, cells);
    }
}

/// Solves every ruleset of a batch. If the budget stops it, those that have a status by then still count. Each thread
/// has its own.
pub type Worker<'a> = Box<dyn FnMut(&Batch, &mut Results, &Budget) -> Result<()> + 'a>;

/// A way to solve many rulesets.
pub trait Solver: Send + Sync {
    /// The results that it gives for each ruleset.
    fn columns(&self) -> Vec<Column>;

    /// Whether it solves rulesets side by side, and so is quicker on large batches.
    fn is_bulk(&self) -> bool {
        false
    }

    /// A worker that fills at least the columns that are `wanted`.
    fn worker(&self, wanted: &[bool]) -> Worker<'_>;
}

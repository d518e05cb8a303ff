//! What a survey keeps of its rows: totals, records and examples.

use std::cmp::Reverse;

use fearless_simd::{Level, dispatch};
use mexlab_core::Result;

use crate::{Batch, Fate, NULL, Results, Run, Score, Survey};

/// How many counterexamples are kept.
const COUNTEREXAMPLES: usize = 10;

/// How many undecided rulesets are kept. The rest are counted, and stand in the stored rows.
const UNDECIDED: usize = 10_000;

/// One ruleset.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// Its number in the family.
    pub index: u64,
    /// A cell for each of the survey's columns.
    pub cells: Vec<i64>,
    /// The number that it was ranked by.
    pub score: Score,
}

/// A row's place in a ranking. The higher score comes first, and the earlier row among equals.
type Rank<'a> = (Reverse<&'a Score>, u64);

impl Row {
    fn rank(&self) -> Rank<'_> {
        (Reverse(&self.score), self.index)
    }
}

/// The sum and the maximum of fewer than 2^31 cells. An empty cell is passed over.
fn total(cells: &[i64]) -> (i128, i64) {
    // A vector has no lanes of 128 bits, so the two halves of a cell are added up apart.
    let (mut low_halves, mut high_halves, mut max) = (0_i64, 0_i64, NULL);
    dispatch!(Level::new(), _ => for &cell in cells {
        let number = if cell == NULL { 0 } else { cell };
        low_halves += number & 0xffff_ffff;
        high_halves += number >> 32;
        max = max.max(cell);
    });
    ((i128::from(high_halves) << 32) + i128::from(low_halves), max)
}

/// The rows of highest score, the earliest first among equals.
#[derive(Clone, Debug, Default)]
struct Best {
    rows: Vec<Row>,
    /// The score and the number of the row that another must beat to enter.
    bar: Option<(Score, u64)>,
}

impl Best {
    /// Rows may come in any order.
    #[inline(always)]
    fn offer(&mut self, room: usize, score: &Score, index: u64, row: impl FnOnce(Score) -> Row) {
        if room > 0
            && self.bar.as_ref().is_none_or(|(bar, last)| (Reverse(score), index) < (Reverse(bar), *last))
        {
            self.admit(room, row(score.clone()));
        }
    }

    /// A small score that is lower than this cannot enter.
    fn small_bar(&self, room: usize) -> i64 {
        match self.bar {
            _ if room == 0 => i64::MAX,
            Some((Score::Small(bar), _)) => bar,
            _ => NULL,
        }
    }

    #[cold]
    fn admit(&mut self, room: usize, row: Row) {
        self.rows.push(row);
        if self.rows.len() >= 2 * room {
            self.trim(room);
        }
    }

    fn trim(&mut self, room: usize) {
        self.rows.sort_unstable_by(|one, other| one.rank().cmp(&other.rank()));
        self.rows.truncate(room);
        self.bar = self.rows.get(room.wrapping_sub(1)).map(|last| (last.score.clone(), last.index));
    }

    fn merge(&mut self, other: Self, room: usize) {
        self.rows.extend(other.rows);
        self.trim(room);
    }
}

/// The totals of some rulesets. They do not depend on the order in which chunks were done.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// How many members of the family were looked at.
    pub visited: u64,
    /// How many rulesets met each [`Fate`], after the filters.
    pub fates: [u64; 5],
    /// The sum and the maximum of each column in `Survey::totalled`.
    pub totals: Vec<(i128, i64)>,
    /// How often each label of the column `class` occurs.
    pub classes: Vec<u64>,
    /// How many rulesets fail the check.
    pub counterexamples: u64,
    /// All rows, if the survey keeps them.
    pub rows: Vec<Row>,
    smallest: Best,
    top: Best,
    undecided: Best,
    /// By largest move.
    records: Vec<Option<Box<Row>>>,
    /// By largest move, a period below which no record is broken.
    record_bars: Vec<i64>,
}

impl Summary {
    /// The summary of no rows.
    pub fn new(survey: &Survey) -> Self {
        let classes = survey.column("class").map_or(0, |column| survey.columns()[column].labels.len());
        Self {
            totals: vec![(0, NULL); survey.totalled().len()],
            classes: vec![0; classes],
            ..Self::default()
        }
    }

    pub(crate) fn add(&mut self, survey: &Survey, batch: &Batch, results: &Results) -> Result<()> {
        let cells_of = |column: usize| results.column(column - survey.status());
        for ((sum, max), column) in self.totals.iter_mut().zip(survey.totalled()) {
            let (own_sum, own_max) = total(cells_of(column));
            *sum += own_sum;
            *max = own_max.max(*max);
        }
        let class = survey.column("class");
        let period = survey.column("period");
        let is_plain =
            !survey.keeps_rows && class.is_none() && survey.checks.is_empty() && survey.ranking.is_none();
        let statuses = cells_of(survey.status());
        let periods = period.filter(|_| is_plain).map(cells_of);
        let mut row = Vec::new();
        let mut first = 0;
        for run in batch.runs() {
            let mut later = 0;
            while later < run.count {
                if let Some(periods) = periods {
                    let rest = first + later..first + run.count;
                    later += self.pass_over(survey, &run, later, &periods[rest.clone()], &statuses[rest]);
                }
                if later < run.count {
                    run.write_row(later, results, first + later, &mut row);
                    self.add_row(survey, run.index + later as u64, &row, [class, period])?;
                    later += 1;
                }
            }
            first += run.count;
        }
        Ok(())
    }

    /// Nearly every ruleset of a plain survey is proved and breaks no record, and need only be counted. Counts
    /// those that follow each other from place `later` of a run on, and returns how many they are.
    #[inline(always)]
    fn pass_over(
        &mut self,
        survey: &Survey,
        run: &Run,
        later: usize,
        periods: &[i64],
        statuses: &[i64],
    ) -> usize {
        // In a partizan run the largest move need not grow with each ruleset.
        let records = self.record_bars.get(run.largest(later)..).filter(|_| run.moves[1].is_empty());
        let top = self.top.small_bar(survey.top);
        let passed = (periods.iter().zip(statuses).zip(records.unwrap_or_default()))
            .take_while(|&((&period, &status), &record)| {
                period < record.min(top) && status == Fate::Proved as i64
            })
            .count();
        self.fates[Fate::Proved as usize] += passed as u64;
        passed
    }

    #[inline(never)]
    fn add_row(
        &mut self,
        survey: &Survey,
        index: u64,
        cells: &[i64],
        [class, period]: [Option<usize>; 2],
    ) -> Result<()> {
        let (largest, fate) = (cells[survey.first_fixed()], cells[survey.first_fixed() + 2]);
        let row = |score| Row { index, cells: cells.to_vec(), score };
        self.fates[fate as usize] += 1;
        if survey.keeps_rows && fate != Fate::Invalid as i64 {
            self.rows.push(row(Score::Small(0)));
        }
        if fate >= Fate::Undecided as i64 {
            self.undecided.offer(
                if fate == Fate::Undecided as i64 { UNDECIDED } else { 0 },
                &Score::Small(0),
                index,
                row,
            );
            return Ok(());
        }
        if let Some(count) = class.and_then(|class| self.classes.get_mut(cells[class] as usize)) {
            *count += 1;
        }
        if !survey.checks.is_empty() && !survey.all_hold(&survey.checks, cells)? {
            self.counterexamples += 1;
            self.smallest.offer(COUNTEREXAMPLES, &Score::Small(-largest), index, row);
        }
        let score = match &survey.ranking {
            Some(ranking) => Some(ranking.value(cells, || survey.name(cells))?),
            None => period.map(|period| cells[period]).filter(|&cell| cell != NULL).map(Score::Small),
        };
        if let Some(score) = score {
            self.top.offer(survey.top, &score, index, row);
            let record = self.record(largest as usize);
            if record.as_ref().is_none_or(|record| (Reverse(&score), index) < record.rank()) {
                *record = Some(Box::new(row(score.clone())));
                if let Score::Small(bar) = score {
                    self.record_bars.resize(self.records.len(), NULL);
                    self.record_bars[largest as usize] = bar;
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn record(&mut self, largest: usize) -> &mut Option<Box<Row>> {
        if self.records.len() <= largest {
            self.records.resize(largest + 1, None);
        }
        &mut self.records[largest]
    }

    pub(crate) fn merge(mut self, other: Self, survey: &Survey) -> Self {
        self.visited += other.visited;
        self.counterexamples += other.counterexamples;
        let counts = self.fates.iter_mut().chain(&mut self.classes);
        counts.zip(other.fates.iter().chain(&other.classes)).for_each(|(count, more)| *count += more);
        for (total, more) in self.totals.iter_mut().zip(other.totals) {
            *total = (total.0 + more.0, total.1.max(more.1));
        }
        self.rows.extend(other.rows);
        self.rows.sort_by_key(|row| row.index);
        self.smallest.merge(other.smallest, COUNTEREXAMPLES);
        self.top.merge(other.top, survey.top);
        self.undecided.merge(other.undecided, UNDECIDED);
        for (largest, rival) in other.records.into_iter().enumerate().filter(|(_, rival)| rival.is_some()) {
            let record = self.record(largest);
            *record =
                record.take().into_iter().chain(rival).min_by(|one, other| one.rank().cmp(&other.rank()));
        }
        self
    }

    /// The first counterexamples, by largest move and then in the family's order.
    pub fn smallest(&self) -> &[Row] {
        &self.smallest.rows
    }

    /// The rulesets of highest score.
    pub fn top(&self) -> &[Row] {
        &self.top.rows
    }

    /// The first undecided rulesets.
    pub fn undecided(&self) -> &[Row] {
        &self.undecided.rows
    }

    /// For each largest move, the first ruleset of highest score.
    pub fn records(&self) -> impl Iterator<Item = &Row> {
        self.records.iter().flatten().map(|row| &**row)
    }
}

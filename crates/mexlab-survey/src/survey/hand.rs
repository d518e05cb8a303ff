//! One thread's part in a survey: each batch is enumerated, filtered, solved or read back, and summarised.

use std::{
    ops::Range,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use mexlab_core::{Budget, Result, Task};

use super::{Storage, Survey};
use crate::{Batch, Fate, Formula, NULL, Results, Summary, Worker};

pub(super) struct Hand<'a> {
    survey: &'a Survey,
    task: &'a Task,
    /// The rulesets of this batch that the worker has already added to the task.
    told: Arc<AtomicU64>,
    budget: Budget,
    worker: Worker<'a>,
    /// The filters that need no results, and the others.
    early: Vec<&'a Formula>,
    late: Vec<&'a Formula>,
    batch: Batch,
    results: Results,
    pub summary: Summary,
    /// The cells of the rows so far, if they are to be listed.
    pub listed: Option<Vec<i64>>,
}

impl<'a> Hand<'a> {
    pub fn new(survey: &'a Survey, task: &'a Arc<Task>, budget: &Budget) -> Self {
        let status = survey.status();
        let wanted: Vec<bool> =
            (status + 1..survey.columns.len()).map(|column| survey.computes(column)).collect();
        let (early, late) =
            survey.filters.iter().partition(|filter| filter.uses().all(|column| column < status));
        // The count of rulesets is the only progress worth showing. A worker may tell of each that took it long.
        let told = Arc::new(AtomicU64::new(0));
        let (shared_task, shared_told) = (Arc::clone(task), Arc::clone(&told));
        let budget = budget.clone().with_progress(move |progress| {
            if progress.unit == "rulesets" {
                shared_told.fetch_add(1, Relaxed);
                shared_task.advance(1).ok();
            }
        });
        Self {
            survey,
            task,
            told,
            budget,
            worker: survey.solver.worker(&wanted),
            early,
            late,
            batch: Batch::default(),
            results: Results::new(&wanted),
            summary: Summary::new(survey),
            listed: None,
        }
    }

    /// Solves one chunk, or several that together fit a batch.
    pub fn pool(&mut self, chunks: &[u64]) -> Result<()> {
        let members: Vec<Range<u64>> = chunks.iter().map(|&chunk| self.survey.members(chunk)).collect();
        match &members[..] {
            [only] => self.stretch(only.clone()),
            _ => self.solve_and_count(&members),
        }
    }

    /// Solves some members, a batch at a time.
    pub fn stretch(&mut self, members: Range<u64>) -> Result<()> {
        self.batches(members).try_for_each(|numbers| self.solve_and_count(&[numbers]))
    }

    /// Reads a chunk back from `storage`, or else solves and stores it.
    pub fn stored_chunk(&mut self, chunk: u64, storage: &dyn Storage) -> Result<()> {
        let survey = self.survey;
        let mut batches = self.batches(survey.members(chunk));
        if let Some(rows) = storage.load(survey, chunk)? {
            let mut rows = rows.chunks_exact(1 + survey.columns.len()).peekable();
            let status = survey.status();
            return batches.try_for_each(|numbers| {
                // Time is limited for solving only, so that a stopped survey still reports what is stored.
                self.budget.without_time_limit().check()?;
                let members = self.enumerate(&[numbers]);
                self.batch.retain(&mut self.results, &mut |index, row| {
                    let stored = rows.next_if(|stored| stored[0] == index as i64);
                    Ok(stored
                        .inspect(|stored| row[status..].copy_from_slice(&stored[1 + status..]))
                        .is_some())
                })?;
                self.count(members)
            });
        }
        let mut rows = Vec::new();
        for numbers in batches {
            self.task.advance(0)?;
            let members = self.enumerate(&[numbers]);
            self.solve()?;
            self.filter_late()?;
            self.batch.each_row(&self.results, &mut |index, row| {
                rows.push(index as i64);
                rows.extend_from_slice(row);
            });
            self.count(members)?;
        }
        storage.save(survey, chunk, &rows)
    }

    fn batches(&self, members: Range<u64>) -> impl Iterator<Item = Range<u64>> + use<> {
        let size = self.survey.batch_size();
        members.clone().step_by(size as usize).map(move |start| start..members.end.min(start + size))
    }

    /// Solves one batch. After a stop its finished rulesets still count, unless they would leave gaps in a list.
    fn solve_and_count(&mut self, numbers: &[Range<u64>]) -> Result<()> {
        self.task.advance(0)?;
        let mut members = self.enumerate(numbers);
        let done = self.solve();
        if let Err(error) = &done {
            if !error.is_stop() || self.listed.is_some() {
                return done;
            }
            let status = self.survey.status();
            self.batch.retain(&mut self.results, &mut |_, row| Ok(row[status] != NULL))?;
            members = self.batch.len() as u64;
        }
        self.filter_late()?;
        self.count(members).and(done)
    }

    /// Makes a batch of these members, and returns how many they are.
    fn enumerate(&mut self, numbers: &[Range<u64>]) -> u64 {
        self.batch.clear();
        numbers.iter().for_each(|numbers| self.survey.family.fill(numbers.clone(), &mut self.batch));
        self.results.reset(self.batch.len());
        numbers.iter().map(|numbers| numbers.end - numbers.start).sum()
    }

    fn solve(&mut self) -> Result<()> {
        let (survey, early) = (self.survey, &self.early);
        if !early.is_empty() {
            self.batch
                .retain(&mut self.results, &mut |_, row| survey.all_hold(early.iter().copied(), row))?;
        }
        (self.worker)(&self.batch, &mut self.results, &self.budget)
    }

    /// No filter can judge an undecided ruleset, so it stays.
    fn filter_late(&mut self) -> Result<()> {
        let (survey, late) = (self.survey, &self.late);
        if late.is_empty() {
            return Ok(());
        }
        self.batch.retain(&mut self.results, &mut |_, row| {
            Ok(row[survey.status()] >= Fate::Undecided as i64
                || survey.all_hold(late.iter().copied(), row)?)
        })
    }

    /// Adds the batch, which is what the filters left of so many `members`, to the summary and the list.
    fn count(&mut self, members: u64) -> Result<()> {
        let survey = self.survey;
        self.summary.add(survey, &self.batch, &self.results)?;
        self.summary.visited += members;
        if let Some(listed) = &mut self.listed {
            self.batch.each_row(&self.results, &mut |_, row| {
                if row[survey.status()] != Fate::Invalid as i64 {
                    listed.extend_from_slice(row);
                }
            });
        }
        let bytes =
            survey.bytes_of_rows(self.summary.rows.len()) + 8 * self.listed.as_ref().map_or(0, Vec::len);
        self.budget.check_memory(bytes * rayon::current_num_threads())?;
        // A stop is noticed before the next batch, so that a chunk that is finished gets saved.
        self.task.advance(members.saturating_sub(self.told.swap(0, Relaxed))).ok();
        Ok(())
    }
}

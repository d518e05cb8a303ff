//! The least preperiod and period of a walk, proved by a repeated window.
//!
//! The window is remembered at doubling distances, as *marks*. A rolling hash compares each word of the walk
//! with every mark at all of its 64 bit offsets at once. The first mark that lies in the cycle therefore
//! comes back after exactly one period, and a single pass finds the least one. Hashes only pick the
//! candidates: a match is always compared in full.
//!
//! The preperiod then lies between that mark and the one before it. Two short walks, one period apart, find
//! the last term at which they differ.

mod checkpoint;
mod cycle;
mod marks;

use mexlab_core::{Budget, Error, Result, units::grouped};

use self::marks::{Detector, Match};
pub use self::{
    checkpoint::Checkpoint,
    cycle::{Cycle, MAX_PATTERN},
};
use crate::{
    kernel::BLOCK,
    walk::{Shape, Tape, Walker},
};

/// How a search ended.
#[derive(Debug)]
pub enum Search {
    /// With the least preperiod and period.
    Found(Cycle),
    /// With no answer.
    Stopped {
        /// How many terms were computed.
        walked: u64,
        /// The limit that was met.
        cause: Error,
    },
}

impl Search {
    /// The cycle, or a stop that says how far the search got.
    pub fn into_cycle(self) -> Result<Cycle> {
        match self {
            Self::Found(cycle) => Ok(cycle),
            Self::Stopped { walked, cause } => {
                let error = Error::new(
                    cause.kind(),
                    format!("no period showed in {} heaps: {cause}", grouped(walked)),
                );
                Err(cause.help().into_iter().fold(error, Error::with_help))
            }
        }
    }
}

/// All that a search has learnt. Every tape but `tape` holds just a start's worth of words.
struct State {
    tape: Tape,
    /// The first is the start of the walk, and is not looked for.
    marks: Vec<Tape>,
    /// Evenly spread places from which to walk again, so that the preperiod costs no second period.
    milestones: Vec<Tape>,
    found: Option<Match>,
}

/// Finds the least preperiod and period, giving up after about `limit` terms.
pub fn search(
    walker: &dyn Walker,
    limit: Option<u64>,
    mut checkpoint: Option<Checkpoint>,
    budget: &Budget,
) -> Result<Search> {
    let (shape, start) = (walker.shape(), Tape::new(walker, budget)?);
    let resumed = checkpoint.as_ref().map(|checkpoint| checkpoint.load(shape)).transpose()?.flatten();
    let mut state = resumed.unwrap_or_else(|| State {
        marks: vec![start.clone()],
        tape: start,
        milestones: Vec::new(),
        found: None,
    });
    let found = state.find_match(walker, limit, &mut checkpoint, budget);
    checkpoint.as_mut().map(|checkpoint| checkpoint.save(&state, shape)).transpose()?;
    match found.and_then(|found| state.cycle(walker, found, budget)) {
        Ok(cycle) => Ok(Search::Found(cycle)),
        Err(cause) if cause.is_stop() => Ok(Search::Stopped { walked: state.walked(shape), cause }),
        Err(error) => Err(error),
    }
}

impl State {
    fn walked(&self, shape: Shape) -> u64 {
        shape.terms(self.tape.end - shape.start() as u64)
    }

    fn find_match(
        &mut self,
        walker: &dyn Walker,
        limit: Option<u64>,
        checkpoint: &mut Option<Checkpoint>,
        budget: &Budget,
    ) -> Result<Match> {
        let shape = walker.shape();
        let mut detector = Detector::new(shape, &self.tape, &self.marks);
        let task = budget.task("heaps", None);
        task.advance(self.walked(shape))?;
        loop {
            if let Some(found) = self.found {
                return Ok(found);
            }
            if limit.is_some_and(|limit| self.walked(shape) >= limit) {
                return Err(Error::budget("the limit on steps ran out"));
            }
            // Short first pieces keep a small game quick.
            let words =
                (self.tape.end as usize - shape.start()).next_multiple_of(BLOCK).clamp(BLOCK, shape.piece());
            task.advance(shape.terms(words as u64))?;
            self.tape.advance(walker, words);
            self.found = detector.scan(&self.tape, words, &self.marks);
            if self.found.is_none() {
                self.remember(shape, &mut detector, budget)?;
            }
            if let Some(checkpoint) = checkpoint.as_mut().filter(|checkpoint| checkpoint.is_due()) {
                checkpoint.save(self, shape)?;
            }
        }
    }

    /// Leaves a mark or a milestone where one is due.
    fn remember(&mut self, shape: Shape, detector: &mut Detector, budget: &Budget) -> Result<()> {
        let (end, keep) = (self.tape.end, shape.start());
        if end >= 2 * self.marks[self.marks.len() - 1].end {
            budget.check_memory((self.marks.len() + self.milestones.len() + 8) * shape.bytes() as usize)?;
            self.marks.push(self.tape.earlier(end, keep));
            detector.watch(&self.marks, self.marks.len() - 1);
        }
        let room = ((1 << 24) as f64 / shape.bytes()).min(64.0) as u64;
        let gap = end.next_power_of_two() / room.max(1);
        if room > 1 && end >= self.milestones.last().map_or(1 << 14, |last| last.end + gap) {
            self.milestones.dedup_by(|later, earlier| later.end < earlier.end + gap);
            self.milestones.push(self.tape.earlier(end, keep));
        }
        Ok(())
    }

    /// Finds the preperiod that goes with a match.
    fn cycle(&self, walker: &dyn Walker, found: Match, budget: &Budget) -> Result<Cycle> {
        let shape = walker.shape();
        // Had the mark before lain in the cycle, it would have matched first.
        let mut behind = self.marks[found.mark - 1].clone();
        let (mut word, end) = (behind.begin(), self.marks[found.mark].end);
        let places = self.marks.iter().chain(&self.milestones).chain([&self.tape]);
        let usable = places.filter(|tape| 64 * tape.begin() <= 64 * word + found.distance);
        let mut ahead = usable.max_by_key(|tape| tape.end).unwrap_or(&behind).clone();

        let task = budget.task("heaps for the preperiod", Some(shape.terms(end - word)));
        let (piece, mut periodic_from) =
            (shape.piece().min(((end - word) as usize).next_multiple_of(BLOCK)), 0);
        while word < end {
            if word == behind.end {
                behind.advance(walker, piece);
            }
            while 64 * ahead.end < 64 * (word + 1) + found.distance {
                ahead.advance(walker, piece);
                budget.check()?;
            }
            let stop = end.min(behind.end).min((64 * ahead.end - found.distance) / 64);
            let difference = |at: u64| {
                let planes = 0..shape.planes;
                planes.fold(0, |bits, plane| {
                    bits | behind.word(plane, 64 * at) ^ ahead.word(plane, 64 * at + found.distance)
                })
            };
            if let Some(at) = (word..stop).rfind(|&at| difference(at) != 0) {
                periodic_from = 64 * at + u64::from(difference(at).ilog2()) + 1;
            }
            task.advance(shape.terms(stop - word))?;
            word = stop;
        }
        let preperiod = periodic_from.saturating_sub(shape.bit(0)).div_ceil(shape.unit as u64);
        Ok(Cycle { preperiod: preperiod.into(), period: (found.distance / shape.unit as u64).into() })
    }
}

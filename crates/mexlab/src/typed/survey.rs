//! The periods of many small subtraction games at once.

use mexlab_core::{Budget, Claim, Error, Known, Result, Status};
use mexlab_heaps::{
    bulk::{Bulk, Findings, Rules, Run, Variant},
    period::Cycle,
};
use mexlab_survey::family::MAX_MOVE;
use rayon::prelude::*;

/// The games that one thread takes at a time.
const BATCH: usize = 4096;

/// A list of subtraction games to solve on all cores, far more quickly than one by one.
///
/// It holds every result. For families of billions, with checks and files, there is [`survey`](crate::survey).
///
/// ```
/// use mexlab::{Budget, SubtractionSurvey};
///
/// let additive = (1..100).flat_map(|b| (1..b).map(move |a| [a, b, a + b])).filter(|set| set[2] <= 100);
/// let members = SubtractionSurvey::new(additive)?.run(&Budget::new())?.value;
/// assert_eq!(members.iter().filter_map(|member| Some(member.cycle?.period)).max(), Some(4495));
/// # Ok::<(), mexlab::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SubtractionSurvey {
    sets: Vec<Vec<usize>>,
    variant: Variant,
    misere: bool,
    outcomes: bool,
    max_steps: u64,
}

/// One game of a survey.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Member {
    /// The moves in increasing order.
    pub moves: Vec<usize>,
    /// The least preperiod and period, unless they add up to more than the steps allowed.
    pub cycle: Option<Cycle<u64>>,
}

impl SubtractionSurvey {
    /// The games of these sets of moves. Each needs a move, and the moves lie between 1 and 2^24.
    pub fn new(sets: impl IntoIterator<Item = impl IntoIterator<Item = usize>>) -> Result<Self> {
        let checked = |mut moves: Vec<usize>| {
            moves.sort_unstable();
            moves.dedup();
            let fits = moves.first() > Some(&0) && moves.last() <= Some(&(MAX_MOVE as usize));
            if fits {
                Ok(moves)
            } else {
                Err(Error::input(format!("{moves:?} is no set of moves between 1 and 2^24")))
            }
        };
        let sets = sets.into_iter().map(Vec::from_iter).map(checked).collect::<Result<_>>()?;
        Ok(Self { sets, variant: Variant::Wall, misere: false, outcomes: false, max_steps: 1_000_000_000 })
    }

    /// Allows overshooting.
    #[must_use]
    pub fn sink(self) -> Self {
        Self { variant: Variant::Sink, ..self }
    }

    /// Lets who cannot move win.
    #[must_use]
    pub fn misere(self) -> Self {
        Self { misere: true, ..self }
    }

    /// Asks for the periods of the outcomes, not of the nim-values.
    #[must_use]
    pub fn outcomes(self) -> Self {
        Self { outcomes: true, ..self }
    }

    /// Leaves a game undecided past this many heaps, which is 10^9 by default and 2^54 at most.
    #[must_use]
    pub fn max_steps(self, heaps: u64) -> Self {
        Self { max_steps: heaps.min(1 << 54), ..self }
    }

    /// Solves the games, in their order. The status is unknown if some are undecided.
    pub fn run(&self, budget: &Budget) -> Result<Known<Vec<Member>>> {
        let question = self.variant.question(self.outcomes, self.misere, self.max_steps);
        let mut found = vec![None; self.sets.len()];
        self.sets.par_chunks(BATCH).zip(found.par_chunks_mut(BATCH)).try_for_each_init(
            || (Bulk::new(question), Findings::default()),
            |(bulk, findings), (sets, found)| -> Result<()> {
                let runs: Vec<Run> =
                    sets.iter().map(|moves| Rules { moves, ..Rules::default() }.into()).collect();
                bulk.solve(&runs, findings, budget)?;
                found.iter_mut().zip(findings.each()).for_each(|(place, facts)| *place = facts);
                Ok(())
            },
        )?;
        let status = if found.contains(&None) { Status::Unknown } else { Status::Proved };
        let members = self.sets.iter().zip(found).map(|(moves, found)| Member {
            moves: moves.clone(),
            cycle: found.map(|found| Cycle { preperiod: found.preperiod, period: found.period }),
        });
        Ok(Claim::new(status, "survey").of(members.collect()))
    }
}

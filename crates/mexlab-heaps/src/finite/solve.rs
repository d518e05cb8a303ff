//! The least preperiod and period of a finite game, by the cheapest sound way.

use std::path::Path;

use mexlab_checker::Sequence;
use mexlab_core::{Budget, Claim, Known, Result, Status, UBig, number::lcm};

use super::{Method, Subtraction, families};
use crate::{
    period::{Checkpoint, Cycle, Search},
    race::{self, Winner},
    walk::MOMENT,
};

/// How many seconds of walking a proof is worth, where a formula has the answer without one.
pub(super) const PATIENCE: f64 = 1.0;

/// The same when a certificate is wanted.
const PATIENCE_FOR_CERTIFICATE: f64 = 50.0;

/// How a search ended, and by what method.
#[derive(Debug)]
pub struct Solved {
    /// The cycle, or how far the search got.
    pub search: Search,
    /// The grounds of the cycle, if there is one.
    pub claim: Claim,
    /// Whether the terms were computed, so that computing them again costs no more than the search did.
    pub walked: bool,
    /// The whole sequence in blocks, with its proof, if the search on runs found it.
    pub runs: Option<Box<mexlab_runs::Solved>>,
}

impl Subtraction {
    /// The least preperiod and period. Running out of budget is an error.
    pub fn cycle(&self, sequence: Sequence, budget: &Budget) -> Result<Known<Cycle>> {
        let solved = self.solve(sequence, false, None, &budget.for_search())?;
        Ok(solved.claim.of(solved.search.into_cycle()?))
    }

    /// Searches for the least preperiod and period. With `certify`, a walk is preferred to a closed form.
    pub fn solve(
        &self,
        sequence: Sequence,
        certify: bool,
        checkpoint: Option<&Path>,
        budget: &Budget,
    ) -> Result<Solved> {
        self.check(sequence)?;
        let found = |known: Known<Cycle>| {
            Result::Ok(Solved {
                search: Search::Found(known.value),
                claim: known.claim,
                walked: false,
                runs: None,
            })
        };
        if let Some(known) = self.closed_cycle(sequence) {
            let patience = match known.claim.status {
                _ if certify && self.certificate(sequence, &known.value).is_some() => {
                    PATIENCE_FOR_CERTIFICATE
                }
                Status::Proved => MOMENT,
                _ => PATIENCE,
            };
            if self.takes_formula(sequence, &known.value, patience, budget) {
                let is_guess = known.claim.status != Status::Proved;
                let runs =
                    is_guess.then(|| self.in_blocks(sequence, self.patience_for_runs(), budget)).flatten();
                return runs.map_or_else(|| found(known), |solved| Ok(Solved::of_runs(solved)));
            }
        }
        if let (Some(scale), Method::Auto | Method::Runs | Method::Formula) = (self.scale(), self.method) {
            if self.start.is_empty() {
                let solved = self.strand(&scale, &UBig::ZERO).solve(sequence, certify, checkpoint, budget)?;
                return Ok(solved.stretched(&scale));
            }
            match self.interleaved_cycle(&scale, budget) {
                Ok(Some(known)) => return found(known).map(|solved| Solved { walked: true, ..solved }),
                Err(error) if !error.is_stop() => return Err(error),
                _ => {}
            }
        }
        if self.method == Method::Runs && checkpoint.is_some() {
            return Err(race::no_checkpoint());
        }
        let runs = self.runs(sequence, None).filter(|_| checkpoint.is_none());
        if let Some(runs) = runs.as_ref().filter(|_| self.leaves_to_runs(sequence, budget)) {
            return Ok(match runs.period(budget) {
                Ok(solved) => Solved::of_runs(solved),
                Err(search) => Solved { search, claim: race::claim(true), walked: false, runs: None },
            });
        }
        let (walker, method) = self.need_walker(sequence)?;
        let name = || format!("{self} {sequence} misere={} start={}", self.misere, self.start());
        let checkpoint = checkpoint.map(|path| Checkpoint::new(path, name())).transpose()?;
        let claim = Claim::proved(method).noting("a window as long as the largest move repeats");
        Ok(match race::for_period(&*walker, runs, checkpoint, budget)? {
            Winner::Walk(search) => Solved { search, claim, walked: true, runs: None },
            Winner::Runs(solved) => Solved::of_runs(solved),
        })
    }

    /// The seconds that the search on runs gets to prove what a formula says.
    pub(super) fn patience_for_runs(&self) -> f64 {
        match self.moves.first() {
            _ if self.additive().is_some() => race::LITTLE_PATIENCE,
            Some(least) if self.moves == families::cubic(least).moves => race::LONG_PATIENCE,
            _ => race::PATIENCE,
        }
    }

    /// The whole sequence in blocks, if the search on runs finds it in about so many seconds.
    pub fn in_blocks(
        &self,
        sequence: Sequence,
        seconds: f64,
        budget: &Budget,
    ) -> Option<Box<mexlab_runs::Solved>> {
        let scale = self.scale().unwrap_or(UBig::ONE);
        let solved = self.strand(&scale, &UBig::ZERO).runs(sequence, None)?.within(seconds, budget)?;
        Some(Box::new(solved.stretched(&scale)))
    }

    /// Whether to answer by a closed form with this cycle, given the seconds that a walk may take.
    pub(super) fn takes_formula(
        &self,
        sequence: Sequence,
        cycle: &Cycle,
        patience: f64,
        budget: &Budget,
    ) -> bool {
        if self.method != Method::Auto || self.moves.is_empty() {
            return self.method == Method::Formula || self.moves.is_empty();
        }
        let scale = self.scale().filter(|_| self.start.is_empty()).unwrap_or(UBig::ONE);
        let Some((walker, _)) = self.strand(&scale, &UBig::ZERO).walker(sequence) else { return true };
        // A search passes the preperiod about four times, and its snapshots cost some tens of windows.
        let terms = (4_u8 * &cycle.preperiod + &cycle.period + 32_u8 * self.largest_move()) / scale;
        let shape = walker.shape();
        shape.seconds(&terms) > patience || !budget.fits(32.0 * shape.bytes())
    }

    /// The outcome cycle of a game with a starting pattern whose strands mod `scale` are solved one by one.
    ///
    /// A period that is no multiple of `scale` would map each strand onto another of the same least period.
    /// None where that cannot be ruled out.
    fn interleaved_cycle(&self, scale: &UBig, budget: &Budget) -> Result<Option<Known<Cycle>>> {
        let Some(count) = usize::try_from(scale).ok().filter(|&count| count <= 1 << 12) else {
            return Ok(None);
        };
        let strands =
            (0..count).map(|residue| self.strand(scale, &residue.into()).cycle(Sequence::Outcomes, budget));
        let strands: Vec<Known<Cycle>> = strands.collect::<Result<_>>()?;
        let period_of = |residue: usize| &strands[residue % count].value.period;
        if (1..count).any(|shift| (0..count).all(|residue| period_of(residue) == period_of(residue + shift)))
        {
            return Ok(None);
        }
        let period = scale * (0..count).fold(UBig::ONE, |all, residue| lcm(&all, period_of(residue)));
        let irregular = strands.iter().enumerate().filter(|(_, strand)| !strand.value.preperiod.is_zero());
        let preperiod = irregular
            .map(|(residue, strand)| scale * (&strand.value.preperiod - 1_u8) + residue + 1_u8)
            .max();
        let own = Claim::proved("strands")
            .noting(format!("the heaps of each residue mod {count} are a game of their own"));
        let claim = strands.iter().fold(own, |claim, strand| claim.and(strand.claim.clone()));
        Ok(Some(claim.of(Cycle::new(preperiod.unwrap_or_default(), period))))
    }
}

impl Solved {
    /// The answer of the search on runs.
    pub fn of_runs(solved: Box<mexlab_runs::Solved>) -> Self {
        let cycle = Cycle::new(solved.preperiod.clone(), solved.period.clone());
        Self { search: Search::Found(cycle), claim: race::claim(true), walked: false, runs: Some(solved) }
    }

    /// The answer for moves `scale` times as long, which repeat each term that often.
    ///
    /// The sequence of a game with a move is never constant, so no shorter period can appear.
    fn stretched(self, scale: &UBig) -> Self {
        let search = match self.search {
            Search::Found(cycle) => Search::Found(Cycle::new(cycle.preperiod * scale, cycle.period * scale)),
            Search::Stopped { walked, cause } => {
                Search::Stopped { walked: (walked * scale).try_into().unwrap_or(u64::MAX), cause }
            }
        };
        Self { search, runs: self.runs.map(|runs| Box::new(runs.stretched(scale))), ..self }
    }
}

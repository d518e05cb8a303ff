//! The verb `solve`: what holds for a whole game.

use mexlab_core::{Claim, Error, Facts, Result, Status, UBig, units::grouped};
use mexlab_heaps::period::Cycle;
use mexlab_plot::Figure;

use crate::{
    Options, Report,
    flags::{Flag, PLOT},
    registry, values,
};

pub(crate) const FLAGS: &[&Flag] = &[&PLOT];

/// What is known of the period of a game's sequence.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Periodicity {
    /// The least number of terms before the sequence repeats.
    pub preperiod: Option<UBig>,
    /// The least period. None with a proved claim means that there is no period.
    pub period: Option<UBig>,
    /// The sequence as `preperiod(period)`, up to 10,000 terms.
    pub pattern: Option<String>,
}

impl Periodicity {
    pub(crate) fn of(cycle: Cycle, pattern: Option<String>) -> Self {
        Self { preperiod: Some(cycle.preperiod), period: Some(cycle.period), pattern }
    }
}

/// The answer of [`solve`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solution {
    /// The ruleset, written so that it reads back.
    pub ruleset: String,
    /// The grounds of the main answer.
    pub claim: Claim,
    /// The period, for a game that has a sequence.
    pub periodicity: Option<Periodicity>,
    /// What else is known of this kind of game, under the keys that `--json` prints.
    pub details: Facts,
    /// The picture, if one was asked for.
    pub figure: Option<Figure>,
}

impl Solution {
    pub(crate) fn new(claim: Claim, periodicity: Option<Periodicity>, details: Facts) -> Self {
        Self { ruleset: String::new(), claim, periodicity, details, figure: None }
    }

    /// The answer of a period search that `cause` stopped after `walked` heaps.
    pub(crate) fn not_found(method: &'static str, walked: u64, cause: Error, details: Facts) -> Result<Self> {
        let details = details.with("searched", walked).shown_as(format!("{} heaps", grouped(walked)));
        Ok(Self::new(Claim::stopped(method, cause)?, Some(Periodicity::default()), details))
    }

    /// The least period, if one was found.
    pub fn period(&self) -> Option<&UBig> {
        self.periodicity.as_ref()?.period.as_ref()
    }

    /// The least preperiod, if one was found.
    pub fn preperiod(&self) -> Option<&UBig> {
        self.periodicity.as_ref()?.preperiod.as_ref()
    }
}

/// Solves a ruleset: the least preperiod and period of its sequence, or whatever holds for the whole game.
pub fn solve(ruleset: &str, options: &Options) -> Result<Solution> {
    let game = registry::build(ruleset, "solve", FLAGS, options)?;
    let solver = game.as_solve().ok_or_else(|| registry::unsupported(&*game, "solve"))?;
    let mut solution = match solver.solve(options) {
        Ok(solution) => solution,
        Err(error) => Solution::new(Claim::stopped("search", error)?, None, Facts::new()),
    };
    solution.ruleset = game.to_string();
    solution.details = with_conventions(solution.details, options);
    if options.has(&PLOT) && solution.figure.is_none() && solution.claim.status != Status::Unknown {
        solution.figure = values::picture_of(&*game, &solution, options)?;
    }
    Ok(solution)
}

/// Puts before `details` those conventions of the options that they do not name themselves.
pub(crate) fn with_conventions(details: Facts, options: &Options) -> Facts {
    let conventions = options.conventions();
    conventions
        .iter()
        .filter(|fact| details.get(&fact.key).is_none())
        .cloned()
        .collect::<Facts>()
        .and(details)
}

impl From<Solution> for Report {
    fn from(solution: Solution) -> Self {
        let mut facts = Facts::new().with("ruleset", solution.ruleset);
        if let Some(Periodicity { preperiod, period, pattern }) = solution.periodicity {
            let (found, written) = (period.is_some(), pattern.is_some());
            let none =
                if solution.claim.status == Status::Proved { "none: it never repeats" } else { "not found" };
            facts = facts.with("pattern", pattern).hidden_if(!written).with("period", period);
            facts = if found { facts } else { facts.shown_as(none) };
            facts = facts.with("preperiod", preperiod).hidden_if(!found);
        }
        Self { figure: solution.figure, ..Self::new(solution.claim, facts.and(solution.details)) }
    }
}

//! The solvers that a survey is handed: the bulk kernels for subtraction games, and `solve` for any other.

use std::{sync::Arc, time::Duration};

use mexlab_core::{Budget, Datum, ErrorKind, Result, Status, ops::Gcd};
use mexlab_heaps::{
    bulk::{Bulk, Found, Question, Rules},
    certificate::{Boundary, Sequence},
    finite::Subtraction,
    partizan::Class,
};
use mexlab_survey::{Batch, Column, Family, Fate, NULL, Solver, Worker};

use super::family::Kind;
use crate::{
    Options, Report,
    flags::{MISERE, OUTCOMES},
};

pub(super) fn choose(
    kind: Kind,
    family: Arc<dyn Family>,
    max_steps: u64,
    options: &Options,
) -> Result<Box<dyn Solver>> {
    if kind == Kind::Other {
        return Ok(Box::new(OneByOne::new(family, max_steps, options)?));
    }
    let outcomes = options.has(&OUTCOMES) || matches!(kind, Kind::Partizan | Kind::Patterns);
    let question = Question {
        sequence: if outcomes { Sequence::Outcomes } else { Sequence::Values },
        boundary: if kind == Kind::Sink { Boundary::Sink } else { Boundary::Wall },
        misere: options.has(&MISERE),
        max_steps,
    };
    let ordinary = kind == Kind::Wall && !question.misere;
    let offered = [
        (Output::Class, kind == Kind::Partizan),
        (Output::Max, !outcomes),
        (Output::Bipartite, !outcomes),
        (Output::OutcomePeriod, !outcomes),
        (Output::OutcomePreperiod, !outcomes),
        (Output::Sums, kind != Kind::Partizan),
        (Output::Ward, kind != Kind::Partizan),
        (Output::Duality, matches!(kind, Kind::Wall | Kind::Sink) && !question.misere),
        (Output::NonExpandable, ordinary && !outcomes),
        (Output::Ho, ordinary && !outcomes),
    ];
    let outputs = offered.into_iter().filter_map(|(output, offered)| offered.then_some(output)).collect();
    Ok(Box::new(InBulk { question, patterns: kind == Kind::Patterns, outputs }))
}

/// A result beyond the preperiod and the period.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Output {
    Class,
    Max,
    Bipartite,
    OutcomePeriod,
    OutcomePreperiod,
    /// Which of a+b, a+c and b+c the period divides.
    Sums,
    /// Ward's conjecture: unless c = a+b, the period is the gcd of those sums.
    Ward,
    /// The wall/sink duality of an additive set.
    Duality,
    NonExpandable,
    /// Ho's conjecture as recalled: an ultimately bipartite set is non-expandable.
    Ho,
}

const CLASSES: &[&str] = &["strong-left", "strong-right", "weak-left", "weak-right", "fair", "impartial"];
const SUMS: &[&str] = &["no sum", "a+b", "a+c", "a+b, a+c", "b+c", "a+b, b+c", "a+c, b+c", "all three"];

impl Output {
    fn column(self) -> Column {
        match self {
            Self::Class => Column::labelled("class", CLASSES),
            Self::Max => Column::new("max"),
            Self::Bipartite => Column::new("bipartite"),
            Self::OutcomePeriod => Column::new("outcome_period").on_demand(),
            Self::OutcomePreperiod => Column::new("outcome_preperiod").on_demand(),
            Self::Sums => Column::labelled("sums", SUMS).on_demand(),
            Self::Ward => Column::new("ward").on_demand(),
            Self::Duality => Column::new("duality").on_demand(),
            Self::NonExpandable => Column::new("non_expandable").on_demand(),
            Self::Ho => Column::new("ho").on_demand(),
        }
    }

    /// The cell of a game with these moves, these results, and these of its outcomes if they were asked for.
    #[inline]
    fn cell(self, moves: &[usize], found: Found, outcomes: Option<Found>, budget: &Budget) -> Result<i64> {
        let bipartite = found.period == 2 && found.preperiod > 0;
        let game = || Subtraction::new(moves.iter().copied());
        let sums = || {
            <[usize; 3]>::try_from(moves).ok().map(|[a, b, c]| [a + b, a + c, b + c].map(|sum| sum as u64))
        };
        let divided = |sum: &u64| sum.is_multiple_of(found.period);
        Ok(match self {
            Self::Class => {
                let class = Class::of(|outcome| found.outcomes().any(|held| held == outcome));
                CLASSES.iter().position(|name| *name == class.name()).map_or(NULL, |at| at as i64)
            }
            Self::Max => found.max.into(),
            Self::Bipartite => bipartite.into(),
            Self::OutcomePeriod => outcomes.map_or(NULL, |found| found.period as i64),
            Self::OutcomePreperiod => outcomes.map_or(NULL, |found| found.preperiod as i64),
            Self::Sums => sums().map_or(NULL, |sums| {
                sums.iter().rev().fold(0, |bits, sum| bits << 1 | i64::from(divided(sum)))
            }),
            Self::Ward => sums().map_or(NULL, |sums| {
                (moves[2] as u64 == sums[0]
                    || sums.into_iter().filter(divided).reduce(Gcd::gcd) == Some(found.period))
                .into()
            }),
            Self::Duality => {
                let duality = game()?.additive().map(|additive| additive.duality(budget)).transpose()?;
                duality
                    .filter(|known| known.claim.status == Status::Proved)
                    .map_or(NULL, |known| known.value.into())
            }
            Self::Ho if !bipartite => 1,
            Self::NonExpandable | Self::Ho => game()?.expansion(budget)?.value.non_expandable.into(),
        })
    }
}

struct InBulk {
    question: Question,
    patterns: bool,
    outputs: Vec<Output>,
}

impl Solver for InBulk {
    fn columns(&self) -> Vec<Column> {
        ["preperiod", "period"]
            .map(Column::new)
            .into_iter()
            .chain(self.outputs.iter().map(|output| output.column()))
            .collect()
    }

    fn worker(&self, wanted: &[bool]) -> Worker<'_> {
        let outputs: Vec<(usize, Output)> =
            (2..).zip(self.outputs.iter().copied()).filter(|&(at, _)| wanted[at]).collect();
        let twice = outputs
            .iter()
            .any(|(_, output)| matches!(output, Output::OutcomePeriod | Output::OutcomePreperiod));
        let mut solvers = vec![(Bulk::new(self.question), Vec::new())];
        solvers
            .extend(twice.then(|| {
                (Bulk::new(Question { sequence: Sequence::Outcomes, ..self.question }), Vec::new())
            }));
        Box::new(move |batch: &mut Batch, budget: &Budget| {
            for (bulk, found) in &mut solvers {
                let rules = |at: usize| {
                    let [moves, right] = batch.moves(at);
                    Rules { moves, right, start: self.patterns.then(|| batch.row(at)[0] as u64) }
                };
                found.resize(batch.len(), None);
                bulk.solve(rules, found, budget)?;
            }
            for (at, &found) in solvers[0].1.iter().enumerate() {
                let Some(found) = found else {
                    batch.settle(at, Fate::Undecided);
                    continue;
                };
                let (moves, cells) = batch.settle(at, Fate::Proved);
                (cells[0], cells[1]) = (found.preperiod as i64, found.period as i64);
                for &(place, output) in &outputs {
                    cells[place] =
                        output.cell(moves, found, solvers.get(1).and_then(|second| second.1[at]), budget)?;
                }
            }
            Ok(())
        })
    }
}

/// Any game of the catalogue, through its `solve`. The columns are the whole numbers in its answer.
struct OneByOne {
    family: Arc<dyn Family>,
    options: Options,
    /// `solve` counts no steps, so a ruleset gets the time that so many would take: 10 s for 10^9.
    time: Duration,
    keys: Vec<String>,
}

/// How many members are tried for one whose answer shows the columns.
const TRIALS: u64 = 64;

impl OneByOne {
    fn new(family: Arc<dyn Family>, max_steps: u64, options: &Options) -> Result<Self> {
        let time = Duration::from_nanos(max_steps.saturating_mul(10)).max(Duration::from_millis(10));
        let mut solver = Self {
            family,
            options: options.keeping(|name| name == OUTCOMES.name || name == MISERE.name),
            time,
            keys: Vec::new(),
        };
        let (first, mut refusal) = (Batch::of(&*solver.family, 0..solver.family.count().min(TRIALS)), None);
        for at in 0..first.len() {
            match solver.solve(first.row(at), options.budget()) {
                Ok(report) => {
                    let is_period = |key: &str| ["period", "preperiod"].contains(&key);
                    let numbers =
                        report.facts.iter().filter(|fact| is_period(&fact.key) || cell(&fact.datum) != NULL);
                    let fresh = numbers.filter(|fact| {
                        !["largest", "size", "searched"].contains(&&*fact.key) && fact.key.len() > 1
                    });
                    solver.keys = fresh.map(|fact| fact.key.to_string()).collect();
                    if report.claim.status <= Status::Formula {
                        return Ok(solver);
                    }
                }
                Err(error) if error.is_stop() => return Err(error),
                Err(error) => refusal = refusal.or(Some(error)),
            }
        }
        refusal.filter(|_| solver.keys.is_empty()).map_or(Ok(solver), Err)
    }

    fn solve(&self, row: &[i64], budget: &Budget) -> Result<Report> {
        let options = self.options.clone().within(budget.at_most(self.time));
        let solution = crate::solve(&self.family.name(row), &options);
        // A member that is refused has taken time too.
        budget.check().and(solution.map(Report::from))
    }
}

fn cell(datum: &Datum) -> i64 {
    match datum {
        Datum::Integer(number) => number.try_into().unwrap_or(NULL),
        Datum::Bool(yes) => (*yes).into(),
        _ => NULL,
    }
}

impl Solver for OneByOne {
    fn columns(&self) -> Vec<Column> {
        self.keys.iter().map(Column::new).collect()
    }

    fn worker(&self, _: &[bool]) -> Worker<'_> {
        Box::new(|batch: &mut Batch, budget: &Budget| {
            for at in 0..batch.len() {
                let report = match self.solve(batch.row(at), budget) {
                    Err(error) if error.kind() == ErrorKind::Input => {
                        batch.settle(at, Fate::Invalid);
                        continue;
                    }
                    other => other?,
                };
                let fate = match report.claim.status {
                    Status::Proved => Fate::Proved,
                    Status::Formula => Fate::Formula,
                    _ => Fate::Undecided,
                };
                let cells =
                    batch.settle(at, fate).1.iter_mut().zip(&self.keys).filter(|_| fate != Fate::Undecided);
                cells.for_each(|(slot, key)| *slot = report.get(key).map_or(NULL, cell));
            }
            Ok(())
        })
    }
}

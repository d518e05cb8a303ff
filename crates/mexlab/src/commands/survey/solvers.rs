//! The solvers that a survey is handed: the bulk kernels for subtraction games, and `solve` for any other.

use std::{sync::Arc, time::Duration};

use mexlab_core::{Budget, Claim, Datum, Error, ErrorKind, Result, Status};
use mexlab_heaps::bulk::{Property, Question, Rules, Run, Study, Variant};
use mexlab_survey::{Batch, Column, Family, Fate, NULL, Results, Solver, Worker};

use super::{family::Kind, own::Own};
use crate::{
    Options, Report, Solution,
    commands::verbs::solve,
    flags::{MISERE, OUTCOMES},
};

pub(super) fn choose(
    kind: Kind,
    family: Arc<dyn Family>,
    own: Own,
    max_steps: u64,
    options: &Options,
) -> Result<Box<dyn Solver>> {
    let variant = match kind {
        Kind::Wall => Variant::Wall,
        Kind::Sink => Variant::Sink,
        Kind::Patterns => Variant::Patterns,
        Kind::Partizan => Variant::Partizan,
        Kind::Other => return Ok(Box::new(OneByOne::new(family, own, max_steps, options)?)),
    };
    let question = variant.question(options.has(&OUTCOMES), options.has(&MISERE), max_steps);
    Ok(Box::new(InBulk { variant, question }))
}

/// Stands in for a solver whose columns were still being sought when the budget ran out. It is never run.
pub(super) struct Unready;

impl Solver for Unready {
    fn columns(&self) -> Vec<Column> {
        ["preperiod", "period"].map(Column::new).into()
    }

    fn worker(&self, _: &[bool]) -> Worker<'_> {
        Box::new(|_: &Batch, _: &mut Results, budget: &Budget| budget.check())
    }
}

const SUMS: &[&str] = &["no sum", "a+b", "a+c", "a+b, a+c", "b+c", "a+b, b+c", "a+c, b+c", "all three"];

fn column(property: Property) -> Column {
    match property {
        Property::Class => Column::labelled("class", Property::CLASSES),
        Property::Max => Column::new("max"),
        Property::Bipartite => Column::new("bipartite"),
        Property::OutcomePeriod => Column::new("outcome_period").on_demand(),
        Property::OutcomePreperiod => Column::new("outcome_preperiod").on_demand(),
        Property::Sums => Column::labelled("sums", SUMS).on_demand(),
        Property::Ward => Column::new("ward").on_demand(),
        Property::Duality => Column::new("duality").on_demand(),
        Property::NonExpandable => Column::new("non_expandable").on_demand(),
        Property::Ho => Column::new("ho").on_demand(),
    }
}

/// Subtraction games on the bulk kernels. The columns are the preperiod, the period and then the properties.
struct InBulk {
    variant: Variant,
    question: Question,
}

impl Solver for InBulk {
    fn columns(&self) -> Vec<Column> {
        let properties = self.variant.properties(self.question).into_iter().map(column);
        ["preperiod", "period"].map(Column::new).into_iter().chain(properties).collect()
    }

    fn is_bulk(&self) -> bool {
        true
    }

    fn worker(&self, wanted: &[bool]) -> Worker<'_> {
        let placed = (2..).zip(self.variant.properties(self.question));
        let properties: Vec<(usize, Property)> = placed.filter(|&(place, _)| wanted[place]).collect();
        let mut study = Study::new(self.question, properties.iter().map(|&(_, property)| property));
        Box::new(move |batch: &Batch, results: &mut Results, budget: &Budget| {
            let run = |run| {
                let mexlab_survey::Run { moves: [moves, right], variables, count, .. } = run;
                let start = (self.variant == Variant::Patterns).then(|| variables[0] as u64);
                Run { first: Rules { moves, right, start }, count }
            };
            let runs: Vec<Run> = batch.runs().map(run).collect();
            let done = study.solve(&runs, budget);
            let found = study.found();
            for (place, lengths) in [found.preperiods(), found.periods()].into_iter().enumerate() {
                results
                    .cells(place)
                    .iter_mut()
                    .zip(lengths)
                    .for_each(|(cell, &length)| *cell = length as i64);
            }
            for &(place, property) in &properties {
                study.tell(property, &runs, results.cells(place), NULL, budget)?;
            }
            results.prove_all();
            for game in found.open() {
                // After a stop, an open game may not have been reached.
                if done.is_ok() { results.record(game, Fate::Undecided, &[]) } else { results.skip(game) }
            }
            done
        })
    }
}

/// Any game of the catalogue, or of your own, through its `solve`. The columns are the whole numbers in its answer.
struct OneByOne {
    family: Arc<dyn Family>,
    own: Own,
    options: Options,
    /// `solve` counts no steps, so a ruleset gets the time that so many would take: 10 s for 10^9.
    time: Duration,
    keys: Vec<String>,
}

/// How many members are tried for one whose answer shows the columns.
const TRIALS: u64 = 64;

impl OneByOne {
    fn new(family: Arc<dyn Family>, own: Own, max_steps: u64, options: &Options) -> Result<Self> {
        let time = Duration::from_nanos(max_steps.saturating_mul(10)).max(Duration::from_millis(10));
        let mut solver = Self {
            family,
            own,
            options: options.keeping(|name| name == OUTCOMES.name || name == MISERE.name),
            time,
            keys: Vec::new(),
        };
        let mut refusal = None;
        let trials = 0..solver.family.count().min(TRIALS);
        let family = Arc::clone(&solver.family);
        for row in trials.filter_map(|at| Batch::of(&*family, at..at + 1).rows().next()) {
            match solver.solve(&row, options.budget()) {
                Ok(report) => {
                    let is_period = |key: &str| ["period", "preperiod"].contains(&key);
                    let numbers = report.facts.iter().filter(|fact| {
                        is_period(&fact.key) || matches!(fact.datum, Datum::Integer(_) | Datum::Bool(_))
                    });
                    let fresh = numbers.filter(|fact| {
                        !["largest", "size", "searched"].contains(&&*fact.key) && fact.key.len() > 1
                    });
                    solver.keys = fresh.map(|fact| fact.key.to_string()).collect();
                    if report.claim.status <= Status::Observed {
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
        let solution = match &self.own {
            Some(own) => own.solve(row, &options),
            None => solve(&self.family.name(row), &options),
        };
        // A column of periods of values must hold none that is only of outcomes.
        let comparable = |solution: Solution| match solution.is_of_outcomes && !options.has(&OUTCOMES) {
            true => Report { claim: Claim::new(Status::Unknown, "quotient"), ..solution.into() },
            false => solution.into(),
        };
        // A member that is refused has taken time too.
        budget.check().and(solution.map(comparable))
    }
}

/// The cell for a fact. None if that is an integer that no cell holds.
fn cell(datum: &Datum) -> Option<i64> {
    match datum {
        Datum::Integer(number) => number.try_into().ok().filter(|&cell| cell != NULL),
        Datum::Bool(yes) => Some((*yes).into()),
        _ => Some(NULL),
    }
}

impl Solver for OneByOne {
    fn columns(&self) -> Vec<Column> {
        self.keys.iter().map(Column::new).collect()
    }

    fn worker(&self, _: &[bool]) -> Worker<'_> {
        Box::new(|batch: &Batch, results: &mut Results, budget: &Budget| {
            for (at, row) in batch.rows().enumerate() {
                let report = match self.solve(&row, budget) {
                    Err(error) if error.kind() == ErrorKind::Input => {
                        results.record(at, Fate::Invalid, &[]);
                        continue;
                    }
                    other => other?,
                };
                let fate = match report.claim.status {
                    Status::Proved => Fate::Proved,
                    Status::Formula => Fate::Formula,
                    Status::Observed => Fate::Observed,
                    _ => Fate::Undecided,
                };
                let mut cells = Vec::new();
                for key in self.keys.iter().filter(|_| fate != Fate::Undecided) {
                    cells.push(report.get(key).map_or(Some(NULL), cell).ok_or_else(|| {
                        let name = self.family.name(&row);
                        Error::input(format!("the `{key}` of {name} is past the limit of 2^63 in a survey"))
                            .with_help("`solve` gives it exactly")
                    })?);
                }
                results.record(at, fate, &cells);
            }
            Ok(())
        })
    }
}

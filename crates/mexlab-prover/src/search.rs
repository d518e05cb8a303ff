//! The cells of a family take turns, until none is left or the time is up.
//!
//! A family of several variables may fall into endlessly many cones, so the order matters. Random large members
//! are handed down as cells split, and the cell that holds most of them for the work that it needs goes first.
//! A second lot of random members has no say in that, and measures the share that is covered.

use fastrand::Rng;
use mexlab_checker::{
    Class, Condition, Linear, Region, Rules,
    theorem::{MOST_CLASSES, MOST_VARIABLES},
};
use mexlab_core::{Budget, Error, IBig, Result};
use rayon::prelude::*;

use crate::cell::{Attempt, Cell, Patch, Single};

/// No try of a cell gets more work than this.
const MOST_WORK: f64 = (1 << 24) as f64;

/// The work of a cell's first try, and the factor by which each later one gets more.
///
/// With one variable every try solves the same member. With several each has a new one, and the widest cones have
/// the shortest proofs, so many cheap tries are best.
fn schedule(variables: usize) -> (f64, f64) {
    if variables == 1 { (1024.0, 2.0) } else { (64.0, 1.25) }
}

/// The cells that are tried side by side.
const BATCH: usize = 64;

/// The random members are drawn from below this bound.
const SAMPLE_BOUND: u64 = 1 << 40;

/// Roughly the memory of one step of a proof, with its copies for the certificate.
const BYTES_PER_STEP: usize = 400;

#[derive(Default)]
pub struct Results {
    pub patches: Vec<Patch>,
    pub singles: Vec<Single>,
    /// The share of the measuring members that the patches hold, if there are any such members.
    pub covered: Option<f64>,
    /// Why some cells are left, if any are.
    pub stop: Option<Error>,
}

struct Sample {
    member: [u64; MOST_VARIABLES],
    /// Whether it steers the search, or else measures it.
    steers: bool,
}

struct Waiting<'a> {
    cell: Cell,
    samples: Vec<&'a Sample>,
    /// The work of its next try.
    work: f64,
    /// The cell that waits with the highest number goes next.
    priority: f64,
}

/// Takes out the samples that lie in a class and a region of it. Rounding can misplace only a very rare one.
fn take_within<'a>(samples: &mut Vec<&'a Sample>, class: &Class, region: &Region) -> Vec<&'a Sample> {
    if samples.is_empty() {
        return Vec::new();
    }
    let rounded = |form: &Linear| -> ([f64; MOST_VARIABLES], f64) {
        (std::array::from_fn(|at| form.slope(at).to_f64().value()), form.constant.to_f64().value())
    };
    let forms: Vec<_> = region.forms().iter().rev().map(rounded).collect();
    let holds = |sample: &mut &Sample| {
        let mut k = [0.0; MOST_VARIABLES];
        for (at, &modulus) in class.moduli.iter().enumerate() {
            let x = sample.member[at];
            if modulus > 1 && x % modulus != class.residues[at] {
                return false;
            }
            k[at] = if modulus > 1 { x / modulus } else { x } as f64;
        }
        forms.iter().all(|(slopes, constant)| {
            (0..MOST_VARIABLES).map(|at| slopes[at] * k[at]).sum::<f64>() + constant >= 0.0
        })
    };
    samples.extract_if(.., holds).collect()
}

impl<'a> Waiting<'a> {
    fn new(cell: Cell, samples: &mut Vec<&'a Sample>, work: f64) -> Self {
        let samples = take_within(samples, &cell.class, &cell.region);
        let weight = samples.iter().filter(|sample| sample.steers).count() as f64;
        Self { cell, samples, work, priority: (weight + 0.001) / (work * work) }
    }
}

/// Cells that have no member in common, and hold all of the family.
fn first_cells(members: &Condition, variables: usize) -> Result<Vec<Cell>> {
    let mut moduli = vec![1; variables];
    members.0.iter().for_each(|clause| clause.refine(&mut moduli));
    let classes = Class::all(&moduli, MOST_CLASSES >> 6)
        .ok_or_else(|| Error::input("the conditions make too many residue classes"))?;
    let mut cells = Vec::new();
    for class in classes {
        let regions: Vec<Region> = members.0.iter().filter_map(|clause| clause.region(&class)).collect();
        for (number, region) in regions.iter().enumerate().filter(|(_, region)| !region.is_empty()) {
            let without = |parts: Vec<Region>, earlier: &Region| {
                parts.iter().flat_map(|part| part.outside(earlier.forms())).collect()
            };
            let parts = regions[..number].iter().fold(vec![region.clone()], without);
            cells.extend(parts.into_iter().map(|region| Cell { class: class.clone(), region }));
        }
    }
    Ok(cells)
}

/// Searches all of a family, or only as far as it takes to serve the member `near`.
pub fn run(
    rules: &Rules,
    members: &Condition,
    variables: usize,
    near: Option<&[IBig]>,
    budget: &Budget,
) -> Result<Results> {
    let mut rng = Rng::with_seed(0);
    let (first_work, growth) = schedule(variables);
    let count = if variables == 1 { 1 << 11 } else { 1 << (10 + 3 * variables.min(3)) };
    let sample = |number: usize| Sample {
        member: std::array::from_fn(|_| rng.u64(..SAMPLE_BOUND)),
        steers: !number.is_multiple_of(4),
    };
    let samples: Vec<Sample> = (0..count).map(sample).collect();
    let mut samples: Vec<&Sample> = samples.iter().collect();
    let measuring = |samples: &[&Sample]| samples.iter().filter(|sample| !sample.steers).count();
    let matters = |cell: &Cell| near.is_none_or(|member| cell.contains(member));

    let mut waiting: Vec<Waiting> = first_cells(members, variables)?
        .into_iter()
        .filter(matters)
        .map(|cell| Waiting::new(cell, &mut samples, first_work))
        .collect();
    let all: usize = waiting.iter().map(|own| measuring(&own.samples)).sum();
    let (mut results, mut covered, mut steps) = (Results::default(), 0, 0);
    let task = budget.task("cases", None);
    while !waiting.is_empty() {
        let first = waiting.len().saturating_sub(BATCH.min(2 + waiting.len() / 4));
        waiting.select_nth_unstable_by(first, |a, b| a.priority.total_cmp(&b.priority));
        let batch: Vec<(Waiting, u64)> = waiting.drain(first..).map(|own| (own, rng.u64(..))).collect();
        let tried = |(own, seed): &(Waiting, u64)| {
            own.cell.attempt(rules, own.work as u64, &mut Rng::with_seed(*seed), budget)
        };
        let attempts: Vec<Result<Attempt>> = batch.par_iter().map(tried).collect();

        let mut stop = None;
        for ((mut own, _), attempt) in batch.into_iter().zip(attempts) {
            let mut parts = Vec::new();
            match attempt {
                Ok(Attempt::Proved(patch, rest)) => {
                    parts = rest;
                    if matters(&Cell { class: own.cell.class, region: patch.region.clone() }) {
                        covered +=
                            measuring(&take_within(&mut own.samples, &patch.piece.class, &patch.region));
                        steps += patch.piece.proof.lead.len() + patch.piece.proof.cycle.len();
                        results.patches.push(*patch);
                    }
                }
                Ok(Attempt::Solved(singles)) => {
                    results.singles.extend(
                        singles
                            .into_iter()
                            .filter(|single| near.is_none_or(|member| single.member == member)),
                    );
                }
                Ok(Attempt::Split(cells)) => parts = cells,
                Ok(Attempt::Open) if own.work < MOST_WORK => {
                    waiting.push(Waiting::new(own.cell, &mut own.samples, own.work * growth))
                }
                Ok(Attempt::Open | Attempt::Stuck) => {
                    results.stop = Some(Error::budget("no proof was found for some members"))
                }
                Err(error) if error.is_stop() => stop = Some(error),
                Err(error) => return Err(error),
            }
            let work = (own.work / growth).max(first_work);
            waiting.extend(
                parts.into_iter().filter(matters).map(|cell| Waiting::new(cell, &mut own.samples, work)),
            );
        }
        let limit = || {
            task.advance(1)
                .and_then(|()| budget.check_memory((steps + 16 * waiting.len()) * BYTES_PER_STEP))
                .err()
        };
        if let Some(stop) = stop.or_else(|| limit().filter(|_| !waiting.is_empty())) {
            results.stop = Some(stop);
            break;
        }
    }
    results.covered = (all > 0).then(|| covered as f64 / all as f64);
    Ok(results)
}

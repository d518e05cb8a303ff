//! The least preperiod and period of every game in a family, such as {2, 7, n} or {a, b, c}.
//!
//! One huge member is solved by `mexlab-runs`, and each length in its proof is read back as a linear form in the
//! variables. The checker replays that proof with symbols, and says for which members it holds. What is left of
//! the family is treated in the same way, until nothing is.
//!
//! | to see how | read |
//! |---|---|
//! | a member is chosen from whose numbers the forms can be read | `witness.rs` |
//! | one part of a family is proved, or split | `cell.rs` |
//! | the few small members that are left are solved | `single.rs` |
//! | the parts take turns | `search.rs` |
//! | their results are merged into cases | `line.rs` for one variable, `cones.rs` for several |
//! | formulas are guessed where there is no proof | `fit.rs` |
//! | formulas and conditions are written | `writing.rs` |
//!
//! Nothing is given out that the checker has not passed.
//!
//! ```
//! use mexlab_checker::{Boundary, Convention, Sequence, theorem::Family};
//!
//! let family = Family {
//!     variables: vec!["n".into()],
//!     sides: vec![["1", "2", "n"].map(String::from).to_vec()],
//!     conditions: Vec::new(),
//!     convention: Convention { boundary: Boundary::Wall, misere: false, sequence: Sequence::Values },
//! };
//! let cases = mexlab_prover::prove(family, None, &mexlab_core::Budget::new())?.theorem.cases;
//! assert_eq!((&cases[0].condition[..], &cases[0].period[..]), ("n % 3 == 0", "n+1"));
//! # Ok::<(), mexlab_core::Error>(())
//! ```
//!
//! This crate is a part of `mexlab`, which is the stable interface.

mod cell;
mod cones;
mod fit;
mod line;
mod search;
mod single;
#[cfg(test)]
mod tests;
mod witness;
mod writing;

use mexlab_checker::{
    Refusal, Rules, Theorem,
    theorem::{self, Case, Extent, Family, Stated},
    verdict,
};
use mexlab_core::{Budget, Error, Fraction, IBig, Result};

use self::{
    cell::{Answer, Patch},
    search::Results,
};
pub use self::{
    fit::{Computed, Observation, observe},
    writing::written_sequence,
};

/// The proofs of which a member is walked as well, and the most heaps of such a walk.
const SAMPLED_PROOFS: usize = 24;
const LONGEST_SAMPLED_WALK: u32 = 1 << 16;

/// What has been proved about a family.
#[derive(Clone, Debug)]
pub struct Findings {
    /// The cases, which the checker has passed. There may be none.
    pub theorem: Theorem,
    /// The share of large members that the cases hold. Unless that is all, it is estimated from random members.
    pub covered: Option<f64>,
    /// Why the cases are not all, if they are not.
    pub stop: Option<Error>,
}

/// One case before it is written.
struct Row {
    condition: String,
    answer: Answer,
    patches: Vec<Patch>,
}

/// Proves as much about a family as the budget allows; or, with `near`, about the members round that one.
pub fn prove(mut family: Family, near: Option<&[IBig]>, budget: &Budget) -> Result<Findings> {
    let (rules, members) = family.read()?;
    if near.is_some_and(|point| !members.holds_at(point)) {
        return Err(Error::input("that game is no member of the family"));
    }
    let budget = &budget.for_search();
    let variables = &family.variables.clone();
    let is_on_a_line = variables.len() == 1 && !search::first_cells(&members, 1)?.is_empty();
    let searched = if is_on_a_line { line::unbounded(&members) } else { members.clone() };
    let is_widened = searched != members;
    let mut results = search::run(&rules, &searched, variables.len(), near, budget)?;
    if results.stop.is_none() && results.patches.is_empty() && results.singles.is_empty() {
        return Err(
            Error::input("this family has no members").with_help("the moves must be positive and increase")
        );
    }
    // What was found before a request to stop is still checked, so that it can be given out.
    let budget = &if budget.is_interrupted() {
        Budget::new().at_most(std::time::Duration::from_millis(500))
    } else {
        budget.clone()
    };
    walk_a_sample(&rules, &results, budget)?;
    let (samples, mut stop) = (results.samples, results.stop.take());
    let rows = match &variables[..] {
        [variable] if is_widened => {
            line::with_members(line::rows(results, &searched, variable), &members, variables)?
        }
        [variable] => line::rows(results, &members, variable),
        _ => cones::rows(results, &members, variables, budget),
    };
    if near.is_some() {
        family.conditions.extend(rows.first().map(|row| row.condition.clone()));
    }
    let mut held: Vec<usize> = rows.iter().map(Row::samples).collect();
    let cases = rows.into_iter().map(|row| row.case(variables)).collect();
    let mut theorem = Theorem { family, status: Extent::Partial, cases };

    let verdicts = verdict(theorem.check_cases(budget))?.map_err(Error::input)?;
    let passed: Vec<bool> = verdicts.iter().map(Result::is_ok).collect();
    keep(&mut theorem.cases, &passed);
    keep(&mut held, &passed);
    if let Some(refusal) = verdicts.into_iter().find_map(Result::err) {
        stop = Some(reason(refusal)?);
    }
    if stop.is_none() {
        match theorem.check_cover(budget) {
            Ok(()) => theorem.status = Extent::Whole,
            Err(refusal) => stop = Some(reason(refusal)?),
        }
    }

    let share = (samples > 0 && !is_widened).then(|| held.iter().sum::<usize>() as f64 / samples as f64);
    Ok(Findings { theorem, covered: if stop.is_none() { Some(1.0) } else { share }, stop })
}

fn keep<T>(items: &mut Vec<T>, is_kept: &[bool]) {
    let mut is_kept = is_kept.iter();
    items.retain(|_| is_kept.next() == Some(&true));
}

/// Why a theorem is partial if the checker did not pass all of it.
fn reason(refusal: Refusal) -> Result<Error> {
    match refusal {
        Refusal::Flaw(flaw) => Ok(Error::budget(format!("the checker refused what was found: {flaw}"))),
        Refusal::Error(error) if error.is_stop() => Ok(error),
        Refusal::Error(error) => Err(error),
    }
}

impl Row {
    /// How many of the random members it holds.
    fn samples(&self) -> usize {
        self.patches.iter().map(|patch| patch.samples).sum()
    }

    fn case(self, variables: &[String]) -> Case {
        let [preperiod, period] =
            self.answer.formulas.each_ref().map(|formula| writing::formula(formula, variables));
        Case {
            condition: self.condition,
            preperiod,
            period,
            class: self.answer.class.map(str::to_owned),
            proofs: self.patches.into_iter().map(|patch| patch.piece).collect(),
        }
    }
}

/// Walks a small member of some proofs heap by heap. That shares no reasoning with the replay of a proof.
fn walk_a_sample(rules: &Rules, results: &Results, budget: &Budget) -> Result<()> {
    let mut rng = fastrand::Rng::with_seed(0);
    for patch in results.patches.iter().step_by(1 + results.patches.len() / SAMPLED_PROOFS) {
        let class = &patch.piece.class;
        let points = (0..100)
            .map(|tries| class.moduli.iter().map(|_| rng.u32(..4 + tries).into()).collect::<Vec<IBig>>());
        let is_short = |member: &Vec<IBig>| {
            patch
                .answer
                .formulas
                .iter()
                .all(|formula| formula.at(member) < Fraction::from(LONGEST_SAMPLED_WALK))
        };
        let Some(member) =
            points.filter(|k| patch.region.contains(k)).map(|k| class.member(&k)).find(is_short)
        else {
            continue;
        };
        // A limit that ends the walk also ends the check that follows, which reports it.
        let stated = Stated { formulas: patch.answer.formulas.clone(), class: patch.answer.class };
        if let Ok(Err(flaw)) = verdict(theorem::walk(rules, &member, &stated, budget)) {
            return Err(Error::input(format!(
                "a proof and a walk disagree, which is a fault of mexlab: {flaw}"
            )));
        }
    }
    Ok(())
}

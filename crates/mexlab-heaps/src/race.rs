//! The search on runs as a rival of a walk.
//!
//! Nothing tells beforehand which of the two will win: a walk costs the same for every heap, and runs cost by the
//! structure of the game. So both go on together. The search may spend a twentieth of the time that a walk needs to
//! come as far as either of them has. It thus slows a walk by no more than that, and is never held back once it is
//! twenty times as fast.

use std::sync::Mutex;

use mexlab_checker::{Convention, Letter};
use mexlab_core::{Budget, Claim, Error, Known, Result, UBig, lock};
use mexlab_runs::{Found, Solved, Solver};

use crate::{
    period::{self, Checkpoint, Search},
    walk::{Shape, Walker},
};

/// The name of the method.
pub(crate) const RUNS: &str = "runs";

/// How many seconds of the search a proof is worth, where a formula has the answer without one.
pub(crate) const PATIENCE: f64 = 0.1;

/// The same for the cubic family, which the search is known to reach through loops within loops.
pub(crate) const LONG_PATIENCE: f64 = 3.0;

/// The same for additive sets and coin problems. Their loops nest as deeply as Euclid's algorithm runs, so the search
/// succeeds at once or hardly at all.
pub(crate) const LITTLE_PATIENCE: f64 = 0.002;

/// The share of a walk's time that the search gets.
const SHARE: f64 = 0.05;

/// About the work that the search does in a second.
const WORK_PER_SECOND: f64 = 3e6;

/// The search is not begun until it may do this much work for each move.
const LEAST_WORK: u64 = 32;

/// A search that is behind the walk after this much work gives up, so that a long walk needs no more memory.
const HOPELESS_WORK: u64 = 1 << 19;

/// The grounds of what the search has found.
pub(crate) fn claim(is_whole: bool) -> Claim {
    let claim = Claim::proved(RUNS);
    if is_whole {
        claim.noting("a window as long as the largest move repeats, by a proof that was replayed")
    } else {
        claim
    }
}

/// A game as the search on runs takes it.
pub(crate) struct Runs<'a> {
    /// One set of moves, or Left's and Right's. None is empty.
    pub sides: Vec<&'a [UBig]>,
    pub convention: Convention,
    /// The last index that is wanted, unless the period is.
    pub last: Option<UBig>,
}

/// Who was first, and with what.
pub(crate) enum Winner<W, R> {
    Walk(W),
    Runs(R),
}

/// The refusal of a checkpoint for the search on runs.
pub(crate) fn no_checkpoint() -> Error {
    Error::input("a checkpoint holds a walk, and cannot go with the method `runs`")
        .with_help("leave out --method")
}

impl Runs<'_> {
    fn least_work(&self) -> u64 {
        self.sides.iter().map(|side| LEAST_WORK * side.len() as u64).sum()
    }

    fn solver(&self) -> Solver {
        Solver::new(self.sides.iter().map(|side| side.to_vec()).collect(), self.convention, self.last.clone())
    }

    /// The whole sequence, if that takes no more than about so many seconds.
    pub fn within(&self, seconds: f64, budget: &Budget) -> Option<Box<Solved>> {
        let work = (seconds * WORK_PER_SECOND) as u64;
        (work >= self.least_work()).then(|| self.solver().advance(work, budget))?.ok()??.whole()
    }

    /// The period by the search on its own, or how far that got.
    pub fn period(&self, budget: &Budget) -> Result<Box<Solved>, Search> {
        let mut solver = self.solver();
        let found = solver.advance(u64::MAX, &budget.for_search());
        let solved = found.and_then(|found| found.and_then(Found::whole).ok_or_else(stuck));
        solved.map_err(|cause| Search::Stopped {
            walked: solver.passed().try_into().unwrap_or(u64::MAX),
            cause,
        })
    }

    /// The terms by the search on its own.
    pub fn terms(&self, budget: &Budget) -> Result<Found> {
        let found = self.solver().advance(u64::MAX, &budget.for_search());
        found.and_then(|found| found.ok_or_else(stuck)).map_err(|stop| stop.during(RUNS))
    }
}

fn stuck() -> Error {
    Error::budget("this game has no structure that runs can use")
}

/// Does `walk`, with the search on runs beside it if there is one.
pub(crate) fn beside<T>(
    walker: &dyn Walker,
    game: Option<Runs>,
    budget: &Budget,
    walk: impl FnOnce(&dyn Walker) -> Result<T>,
) -> Result<Winner<T, Found>> {
    let Some(game) = &game else { return walk(walker).map(Winner::Walk) };
    let raced = Raced { walker, game, budget, rival: Mutex::new(Rival::Waiting) };
    // A search for the period walks two windows at least, so their share is granted before one is allocated.
    let shape = walker.shape();
    let certain = UBig::from(shape.terms(2 * shape.window as u64));
    let certain = game.last.as_ref().map_or(&certain, |last| last.min(&certain));
    let walked = raced.may_go_on(certain.try_into().unwrap_or(0)).and_then(|()| walk(&raced));
    match std::mem::replace(&mut *lock(&raced.rival), Rival::GaveUp) {
        Rival::Won(found) => Ok(Winner::Runs(found)),
        _ => walked.map(Winner::Walk),
    }
}

/// The same for the period.
pub(crate) fn for_period(
    walker: &dyn Walker,
    game: Option<Runs>,
    checkpoint: Option<Checkpoint>,
    budget: &Budget,
) -> Result<Winner<Search, Box<Solved>>> {
    Ok(match beside(walker, game, budget, |walker| period::search(walker, None, checkpoint, budget))? {
        Winner::Walk(search) => Winner::Walk(search),
        Winner::Runs(found) => Winner::Runs(found.whole().ok_or_else(stuck)?),
    })
}

/// The terms at some indices, each made from its letter by `term`.
pub(crate) fn terms_at<T>(
    found: &Found,
    indices: &[UBig],
    term: impl Fn(Letter) -> T,
    budget: &Budget,
) -> Result<Known<Vec<T>>> {
    let terms = indices.iter().map(|index| budget.check().map(|()| term(found.terms().at(index))));
    let terms = terms.collect::<Result<_>>().map_err(|stop| stop.during(RUNS))?;
    Ok(claim(matches!(found, Found::Whole(_))).of(terms))
}

/// Hands over `count` letters from the index `first` on.
pub(crate) fn stream(
    found: &Found,
    first: &UBig,
    count: u64,
    budget: &Budget,
    mut visit: impl FnMut(&[Letter]) -> Result<()>,
) -> Result<Claim> {
    let task = budget.task("heaps", Some(count));
    let counted = |letters: &[Letter]| task.advance(letters.len() as u64).and_then(|()| visit(letters));
    found.terms().stream(first, count, counted).map_err(|stop| stop.during(RUNS))?;
    Ok(claim(matches!(found, Found::Whole(_))))
}

enum Rival {
    Waiting,
    Searching(Box<Solver>),
    Won(Found),
    GaveUp,
}

/// A walker that gives the search its turn whenever it is asked whether it may go on.
struct Raced<'a> {
    walker: &'a dyn Walker,
    game: &'a Runs<'a>,
    budget: &'a Budget,
    rival: Mutex<Rival>,
}

impl Raced<'_> {
    /// The work that the search may have done when either side has come so far.
    fn allowance(&self, terms: &UBig) -> u64 {
        (SHARE * WORK_PER_SECOND * self.walker.shape().seconds(terms)) as u64
    }

    fn take_turn(&self, mut solver: Box<Solver>, walked: &UBig) -> Rival {
        loop {
            let passed = solver.passed();
            if !solver.can_go_on() || solver.work() > HOPELESS_WORK && passed < *walked {
                return Rival::GaveUp;
            }
            let allowance = self.allowance(walked.max(&passed));
            if allowance < solver.work() + LEAST_WORK {
                return Rival::Searching(solver);
            }
            match solver.advance(allowance.min(solver.work() + HOPELESS_WORK), self.budget) {
                Ok(None) => {}
                Ok(Some(found)) => return Rival::Won(found),
                // The walk needs less memory, and meets any other limit itself.
                Err(_) => return Rival::GaveUp,
            }
        }
    }
}

impl Walker for Raced<'_> {
    fn shape(&self) -> Shape {
        self.walker.shape()
    }

    fn start(&self, planes: &mut [Vec<u64>]) {
        self.walker.start(planes);
    }

    fn extend(&self, planes: &mut [Vec<u64>], from: usize) {
        self.walker.extend(planes, from);
    }

    fn decode(&self, planes: &[Vec<u64>], bit: usize, terms: &mut [u32]) {
        self.walker.decode(planes, bit, terms);
    }

    fn may_go_on(&self, walked: u64) -> Result<()> {
        let (mut rival, walked) = (lock(&self.rival), UBig::from(walked));
        *rival = match std::mem::replace(&mut *rival, Rival::GaveUp) {
            Rival::Waiting if self.allowance(&walked) >= self.game.least_work() => {
                self.take_turn(Box::new(self.game.solver()), &walked)
            }
            Rival::Searching(solver) => self.take_turn(solver, &walked),
            unchanged => unchanged,
        };
        if matches!(*rival, Rival::Won(_)) {
            Err(Error::budget("the search on runs was first"))
        } else {
            Ok(())
        }
    }
}

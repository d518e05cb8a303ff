//! A game whose options come from a Python function. Its positions are numbers that Python hands out.
//!
//! The search stays on the caller's thread and keeps the interpreter's lock, since most of it is Python code.

use std::cell::RefCell;

use mexlab::{Error, Impartial, MisereSolver, Outcome, Partizan, PartizanSolver, Player, Solver, Successors};
use pyo3::prelude::*;

use crate::{convert::checked, value::Value, work::Request};

/// A move: the place of the part that is played, and the parts that it leaves.
type Move = (usize, Vec<u32>);

struct Callback<'py> {
    /// Takes a position and whether Left moves, and gives each option as a list of parts.
    options: Bound<'py, PyAny>,
    /// The exception that ended the search.
    raised: RefCell<Option<PyErr>>,
}

impl<'py> Callback<'py> {
    fn new(options: Bound<'py, PyAny>) -> Self {
        Self { options, raised: RefCell::default() }
    }

    fn list(&self, from: u32, mover: Player) -> mexlab::Result<Vec<Vec<u32>>> {
        let listed = self.options.call1((from, mover == Player::Left)).and_then(|options| options.extract());
        listed.map_err(|exception| {
            self.raised.replace(Some(exception));
            Error::input("the function of options raised an exception")
        })
    }

    /// The moves of `mover` in a sum after which `wins` holds.
    fn moves(
        &self,
        parts: &[u32],
        mover: Player,
        mut wins: impl FnMut(&[u32]) -> mexlab::Result<bool>,
    ) -> mexlab::Result<Vec<Move>> {
        let mut moves = Vec::new();
        for (place, &part) in parts.iter().enumerate() {
            for option in self.list(part, mover)? {
                if wins(&[&parts[..place], &option, &parts[place + 1..]].concat())? {
                    moves.push((place, option));
                }
            }
        }
        Ok(moves)
    }

    /// The result, or the function's own exception if that is what went wrong.
    fn finish<T>(&self, result: mexlab::Result<T>) -> PyResult<T> {
        self.raised.take().map_or_else(|| checked(self.options.py(), result), Err)
    }
}

impl Impartial for Callback<'_> {
    type Position = u32;

    fn options(&self, from: &u32, to: &mut Successors<u32>) -> mexlab::Result<()> {
        Partizan::options(&self, from, Player::Left, to)
    }
}

impl Partizan for &Callback<'_> {
    type Position = u32;

    fn options(&self, from: &u32, mover: Player, to: &mut Successors<u32>) -> mexlab::Result<()> {
        self.list(*from, mover)?.into_iter().for_each(|parts| to.push_sum(parts));
        Ok(())
    }
}

/// The nim-value of each sum, and the winning moves of the last.
#[pyfunction]
pub fn nim_values(
    options: Bound<PyAny>,
    sums: Vec<Vec<u32>>,
    request: Request,
) -> PyResult<(Vec<u32>, Vec<Move>)> {
    let (budget, game) = (request.budget(options.py())?, Callback::new(options));
    let mut solver = Solver::new(&game, &budget);
    let mut solve = || {
        let values = sums.iter().map(|parts| solver.nim_value(parts)).collect::<mexlab::Result<_>>()?;
        let last = sums.last().map_or(&[][..], Vec::as_slice);
        Ok((values, game.moves(last, Player::Left, |after| Ok(solver.nim_value(after)? == 0))?))
    };
    game.finish(solve())
}

/// The outcome of each sum under misère play, and the winning moves of the last.
#[pyfunction]
pub fn misere_outcomes(
    options: Bound<PyAny>,
    sums: Vec<Vec<u32>>,
    request: Request,
) -> PyResult<(Vec<String>, Vec<Move>)> {
    let (budget, game) = (request.budget(options.py())?, Callback::new(options));
    let mut solver = MisereSolver::new(&game, &budget);
    let mut solve = || {
        let outcomes =
            sums.iter().map(|parts| Ok(solver.outcome(parts)?.to_string())).collect::<mexlab::Result<_>>()?;
        let last = sums.last().map_or(&[][..], Vec::as_slice);
        Ok((outcomes, game.moves(last, Player::Left, |after| Ok(solver.outcome(after)? == Outcome::P))?))
    };
    game.finish(solve())
}

/// The value of each sum of a partizan game, and each player's winning moves in the last.
#[pyfunction]
pub fn game_values(
    options: Bound<PyAny>,
    sums: Vec<Vec<u32>>,
    request: Request,
) -> PyResult<(Vec<Value>, Vec<Move>, Vec<Move>)> {
    let (budget, game) = (request.budget(options.py())?, Callback::new(options));
    let mut solver = PartizanSolver::new(&game, &budget);
    let mut solve = || {
        let values = sums
            .iter()
            .map(|parts| mexlab::Value::of(&mut solver, parts).map(Value))
            .collect::<mexlab::Result<_>>()?;
        let last = sums.last().map_or(&[][..], Vec::as_slice);
        let mut moves = |mover: Player| {
            game.moves(last, mover, |after| {
                Ok(!mexlab::Value::of(&mut solver, after)?.outcome().won_by(mover.opponent()))
            })
        };
        Ok((values, moves(Player::Left)?, moves(Player::Right)?))
    };
    game.finish(solve())
}

//! The winner of a sum in any game, with all winning moves.

use mexlab_core::{Decision, Move, Outcome, Player, Result};

use crate::{Impartial, MisereSolver, Partizan, PartizanSolver, Solver, Successors};

/// The moves in a sum after which `wins` holds, given how to list the `options` of one part.
fn winning_moves<P: Clone>(
    parts: &[P],
    options: impl Fn(&P, &mut Successors<P>) -> Result<()>,
    mut wins: impl FnMut(&[P]) -> Result<bool>,
) -> Result<Vec<Move<P>>> {
    let mut moves = Vec::new();
    for (heap, part) in parts.iter().enumerate() {
        let mut list = Successors::default();
        options(part, &mut list)?;
        for option in list.iter().map(|leaves| Move { heap, leaves: leaves.to_vec() }) {
            if wins(&option.apply(parts))? {
                moves.push(option);
            }
        }
    }
    Ok(moves)
}

/// Decides a sum under normal play.
pub fn normal<G: Impartial>(
    solver: &mut Solver<&G>,
    parts: &[G::Position],
) -> Result<Decision<Move<G::Position>>> {
    let game = *solver.game();
    let value = solver.nim_value(parts)?;
    let moves =
        winning_moves(parts, |part, to| game.options(part, to), |after| Ok(solver.nim_value(after)? == 0))?;
    Ok(Decision::new(Outcome::impartial(value == 0), moves).valued(Some(value)))
}

/// Decides a sum under misère play.
pub fn misere<G: Impartial>(
    game: &G,
    solver: &mut MisereSolver<&G>,
    parts: &[G::Position],
) -> Result<Decision<Move<G::Position>>> {
    let outcome = solver.outcome(parts)?;
    let wins = |after: &[G::Position]| Ok(solver.outcome(after)? == Outcome::P);
    Ok(Decision::new(outcome, winning_moves(parts, |part, to| game.options(part, to), wins)?))
}

/// Decides a partizan sum by its canonical forms. Left's moves come first.
pub fn partizan<G: Partizan>(
    game: &G,
    solver: &mut PartizanSolver<Borrowed<G>>,
    parts: &[G::Position],
) -> Result<Decision<(Player, Move<G::Position>)>> {
    let mut outcome_of =
        |parts: &[G::Position]| solver.form(parts).map(|(games, value)| games.outcome(value));
    let mut decision = Decision::new(outcome_of(parts)?, Vec::new());
    for mover in [Player::Left, Player::Right] {
        let wins = |after: &[G::Position]| Ok(!outcome_of(after)?.won_by(mover.opponent()));
        let moves = winning_moves(parts, |part, to| game.options(part, mover, to), wins)?;
        decision.moves.extend(moves.into_iter().map(|option| (mover, option)));
    }
    Ok(decision)
}

/// A partizan game that is only borrowed. `&G` itself is left for users to implement [`Partizan`] on.
pub struct Borrowed<'a, G>(pub &'a G);

impl<G: Partizan> Partizan for Borrowed<'_, G> {
    type Position = G::Position;

    fn options(&self, from: &G::Position, mover: Player, to: &mut Successors<G::Position>) -> Result<()> {
        self.0.options(from, mover, to)
    }

    fn canonical(&self, position: G::Position) -> G::Position {
        self.0.canonical(position)
    }
}

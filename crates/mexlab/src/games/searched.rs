//! What the games that are decided by search have in common.

use mexlab_core::{Claim, Datum, Facts, Outcome, Result, units::grouped};

use crate::{Moves, Verdict};

/// Runs `work` on a blank verdict. After a stop, whatever it had filled in stands.
pub(super) fn verdict(
    method: &'static str,
    position: impl Into<Datum>,
    work: impl FnOnce(&mut Verdict) -> Result<()>,
) -> Result<Verdict> {
    let mut verdict = Verdict::new(Claim::proved(method), position);
    if let Err(error) = work(&mut verdict) {
        verdict.claim = Claim::stopped(method, error)?;
        verdict.all_moves = verdict.moves == Moves::Unknown;
    }
    Ok(verdict)
}

/// Records who wins. A lost position has no winning move.
pub(super) fn decide(verdict: &mut Verdict, losing: bool) {
    verdict.outcome = Some(Outcome::impartial(losing));
    if losing {
        verdict.moves = Moves::Impartial(Vec::new());
    }
}

/// Adds a winning move, by the name of what it removes.
pub(super) fn add_move(verdict: &mut Verdict, name: Datum, wording: String) {
    verdict.outcome = Some(Outcome::N);
    verdict.wording.push(wording);
    match &mut verdict.moves {
        Moves::Impartial(moves) => moves.push(name),
        moves => *moves = Moves::Impartial(vec![name]),
    }
}

/// The size of the table, which a person needs only when the search was cut short.
pub(super) fn searched(count: usize, claim: &Claim) -> Facts {
    let stopped = claim.status == mexlab_core::Status::Unknown;
    Facts::new().with("searched", count).shown_as(format!("{} positions", grouped(count))).hidden_if(!stopped)
}

/// A name that is a plain number stays a number in JSON.
pub(super) fn named(name: &str) -> Datum {
    name.parse::<u64>()
        .ok()
        .filter(|number| number.to_string() == name)
        .map_or_else(|| name.into(), Datum::from)
}

//! What the games that are decided by search have in common.

use mexlab_core::{Claim, Datum, Facts, Outcome, Result, Text, units::grouped};

use crate::{Moves, Verdict};

/// How a position with nothing left is written.
pub(super) const EMPTY: &str = "{}";

/// The positions that the winning moves reach are listed up to this many operands in all.
const MOST_WRITTEN: usize = 200_000;

pub(super) fn is_empty(position: &[Text]) -> bool {
    matches!(position, [only] if only.as_str() == EMPTY)
}

/// The operands of a position, so that it reads back even with nothing left.
pub(super) fn operands(parts: Vec<String>) -> Vec<String> {
    if parts.is_empty() { vec![EMPTY.to_owned()] } else { parts }
}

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

/// Puts the positions `reached` in place of the moves, whose names go under `removed`. Where the positions are
/// too large to list, the names stand alone.
pub(super) fn reaching(verdict: Verdict, reached: Option<impl Iterator<Item = Vec<String>>>) -> Verdict {
    let Moves::Impartial(names) = verdict.moves else { return verdict };
    let mut room = MOST_WRITTEN;
    let fits = |position: Vec<String>| {
        room = room.checked_sub(position.len())?;
        Some(Datum::from(position))
    };
    let moves: Option<Vec<Datum>> = reached.and_then(|reached| reached.map(fits).collect());
    let details = Facts::new().with("removed", names).hidden_if(moves.is_some()).and(verdict.details);
    Verdict { moves: moves.map_or(Moves::Unknown, Moves::Impartial), details, ..verdict }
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

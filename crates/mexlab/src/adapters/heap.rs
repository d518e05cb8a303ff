//! The adapter of an impartial game on one heap. Several heaps are a sum.

use mexlab_core::{Claim, Error, Facts, Kind, Result, Text, UBig};
use mexlab_heaps::sum::{self, HeapGame};

use super::{Adapter, Domain, Request};
use crate::report::Verdict;

/// The most heaps in a sum.
const MOST_HEAPS: usize = 1_000_000;

pub(crate) fn adapter<G: HeapGame + 'static>(name: impl ToString, game: G) -> Adapter<G> {
    let domain = Domain::range(Kind::NimValues, game.first_heap());
    let mut adapter = Adapter::new(name, game)
        .with_values(domain, G::list)
        .with_play(|game, position, request| play(game, &read_heaps(position)?, request))
        .with_referee(|game, heaps, _, budget| {
            Ok(sum::moves(game, heaps, budget)?.iter().map(|option| option.apply(heaps)).collect())
        });
    adapter.ruleset.heaps = Some(adapter.game.clone());
    adapter
}

/// Reads heaps given one to an argument, or as a list such as `(3, 5, 8)`.
pub(crate) fn read_heaps(position: &[Text]) -> Result<Vec<UBig>> {
    let mut heaps = Vec::new();
    for part in position {
        heaps.extend(part.sequence("a heap")?);
        if heaps.len() > MOST_HEAPS {
            return Err(part.error("the position is past the limit of a million heaps"));
        }
    }
    if heaps.is_empty() {
        return Err(Error::input("the position is missing").with_help("give the size of each heap"));
    }
    Ok(heaps)
}

/// Reads the position of a game whose heaps do not add. `why` is the refusal of several.
pub(crate) fn read_one_heap(position: &[Text], why: &str) -> Result<UBig> {
    <[UBig; 1]>::try_from(read_heaps(position)?).map(|[heap]| heap).map_err(|_| Error::input(why))
}

fn play(game: &impl HeapGame, heaps: &[UBig], request: &Request) -> Result<Verdict> {
    let mut known = match game.decide(heaps, request.outcomes, &request.budget) {
        Ok(known) => known,
        Err(error) => return Ok(Verdict::new(Claim::stopped("search", error)?, heaps.to_vec())),
    };
    let most = Verdict::most_moves(heaps, &request.budget);
    known.value.all_moves &= known.value.moves.len() <= most;
    known.value.moves.truncate(most);
    let decision = known.value.clone();
    let mut verdict = Verdict::of(known, heaps.to_vec(), |option| option.apply(heaps).into());
    verdict.word(&decision.moves, heaps);
    let several = decision.part_values.len() > 1;
    Ok(verdict.with(Facts::new().with("heap_values", decision.part_values).hidden_if(!several)))
}

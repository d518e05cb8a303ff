//! Sums of heaps of one partizan game: the winner, and each player's winning moves.

use mexlab_core::{Budget, Claim, Decision, Error, Known, Move, Outcome, Player, Result, UBig};
use mexlab_values::{Game, Games};
use rustc_hash::FxHashMap;

use super::{Outcomes, PLAYERS, Partizan, ValueTable};

/// Who wins a sum. Each winning move comes with its player, Left's first.
pub type Judgement = Decision<(Player, Move)>;

impl Partizan {
    /// The moves of `mover` in a sum of `heaps`.
    pub fn sum_moves(&self, heaps: &[UBig], mover: Player, budget: &Budget) -> Result<Vec<Move>> {
        let mut moves = Vec::new();
        for (at, heap) in heaps.iter().enumerate() {
            let count = moves.len() + self.moves(mover).partition_point(|step| step <= heap);
            budget.check_memory(count * (128 + 16 * heap.as_words().len()))?;
            moves.extend(self.options(heap, mover).map(|left| Move { heap: at, leaves: vec![left] }));
        }
        Ok(moves)
    }

    /// Whether the heaps that are in play are at most one, so that outcomes decide the sum.
    pub fn is_lone(&self, heaps: &[UBig]) -> bool {
        heaps.iter().filter(|heap| PLAYERS.iter().any(|&mover| self.moves(mover)[0] <= **heap)).count() < 2
    }

    fn both_moves(&self, heaps: &[UBig], budget: &Budget) -> Result<[Vec<Move>; 2]> {
        Ok([self.sum_moves(heaps, Player::Left, budget)?, self.sum_moves(heaps, Player::Right, budget)?])
    }
}

/// Keeps the moves for which `wins`, which sees them in order, Left's first.
fn judged(
    moves: [Vec<Move>; 2],
    misere: bool,
    mut wins: impl FnMut(Player, &Move) -> Result<bool>,
) -> Result<Judgement> {
    let mut winning = Vec::new();
    let mut first_move_wins = moves.each_ref().map(|moves| misere && moves.is_empty());
    for ((moves, mover), has_won) in moves.into_iter().zip(PLAYERS).zip(&mut first_move_wins) {
        for option in moves {
            if wins(mover, &option)? {
                winning.push((mover, option));
                *has_won = true;
            }
        }
    }
    let [left, right] = first_move_wins;
    Ok(Decision::new(Outcome::from_first_moves(left, right), winning))
}

fn targets(moves: &[Vec<Move>; 2]) -> Vec<UBig> {
    moves.iter().flatten().map(|option| option.leaves[0].clone()).collect()
}

/// Decides a sum in which only one heap is in play. That heap may be of any size.
pub fn by_outcomes(outcomes: Outcomes, heaps: &[UBig], budget: &Budget) -> Result<Known<Judgement>> {
    let moves = outcomes.game.both_moves(heaps, budget)?;
    let known = outcomes.at(&targets(&moves), budget)?;
    let mut reached = known.value.into_iter();
    let wins =
        |mover: Player, _: &Move| Ok(reached.next().is_some_and(|next| !next.won_by(mover.opponent())));
    Ok(known.claim.of(judged(moves, outcomes.misere, wins)?))
}

/// Decides a sum under normal play from the values of its heaps.
pub fn by_values(
    game: &Partizan,
    table: &mut ValueTable,
    games: &mut Games,
    heaps: &[UBig],
) -> Result<Judgement> {
    let moves = game.both_moves(heaps, games.budget())?;
    let values: Vec<Game> = table.values_at(games, heaps)?;
    let mut reached = table.values_at(games, &targets(&moves))?.into_iter();
    let others = games.complements(&values)?;
    judged(moves, false, |mover, option| {
        games.wins_second(mover, reached.next().unwrap_or_default(), others[option.heap])
    })
}

/// The heaps in play, sorted, and the player to move.
type State = (Vec<u64>, Player);

/// Decides a sum under misère play, where there are no values, by searching it.
pub fn by_misere_search(game: &Partizan, heaps: &[UBig], budget: &Budget) -> Result<Known<Judgement>> {
    let small = |sizes: &[UBig]| sizes.iter().map_while(|size| size.try_into().ok()).collect::<Vec<u64>>();
    let (sizes, steps) = (small(heaps), PLAYERS.map(|mover| small(game.moves(mover))));
    if sizes.len() < heaps.len() {
        return Err(Error::budget("a misère sum is decided by search, and these heaps are too large for it"));
    }
    let least = steps.iter().flatten().copied().min().unwrap_or(u64::MAX);
    let after = |sizes: &[u64], at: usize, left: u64, mover: Player| -> State {
        let mut sizes = sizes.to_vec();
        sizes[at] = left;
        sizes.retain(|&size| size >= least);
        sizes.sort_unstable();
        (sizes, mover.opponent())
    };
    let options = |(sizes, mover): &State| -> Vec<State> {
        let from = |(at, &size): (usize, &u64)| {
            let left =
                steps[usize::from(*mover == Player::Right)].iter().map_while(move |&s| size.checked_sub(s));
            left.map(move |left| after(sizes, at, left, *mover))
        };
        sizes.iter().enumerate().flat_map(from).collect()
    };
    let (mut wins, task) = (FxHashMap::<State, bool>::default(), budget.for_search().task("positions", None));
    let judgement = judged(game.both_moves(heaps, budget)?, true, |mover, option| {
        let start = after(&sizes, option.heap, (&option.leaves[0]).try_into().unwrap_or(0), mover);
        let mut path = vec![start.clone()];
        while let Some(state) = path.last() {
            let options = options(state);
            let won = options.is_empty() || options.iter().any(|option| wins.get(option) == Some(&false));
            // The last option takes the most from the largest heap, so it is the soonest decided.
            match options.into_iter().rfind(|option| !won && !wins.contains_key(option)) {
                Some(open) => path.push(open),
                None => wins.extend(path.pop().map(|state| (state, won))),
            }
            task.advance(1)?;
            budget.check_memory((wins.len() + path.len()) * (128 + 8 * sizes.len()))?;
        }
        Ok(!wins[&start])
    })?;
    Ok(Claim::proved("search").of(judgement))
}

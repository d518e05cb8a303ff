//! Sums of heaps of one impartial game: the winner and all winning moves.

use mexlab_core::{Budget, Claim, Error, Known, Outcome, Result, UBig};
use mexlab_search::{Impartial, MisereSolver, Successors};

/// How the heaps of a game combine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Addition {
    /// Normal play: nim-values add by XOR.
    Xor,
    /// Misère play: the whole sum must be searched, unless the game is tame.
    Misere,
}

/// An impartial game on one heap. Under misère play, its values and outcomes are the misère ones.
pub trait HeapGame {
    /// The distinct options of `heap`, each as the heaps that it leaves.
    fn options(&self, heap: &UBig, budget: &Budget) -> Result<Vec<Vec<UBig>>>;

    /// The nim-values of `heaps`. They are asked for together so that one table or walk can serve all.
    fn nim_values(&self, heaps: &[UBig], budget: &Budget) -> Result<Known<Vec<u32>>>;

    /// Which of `heaps`, each on its own, lose for the mover.
    fn losing(&self, heaps: &[UBig], budget: &Budget) -> Result<Known<Vec<bool>>> {
        Ok(self.nim_values(heaps, budget)?.map(|values| values.iter().map(|&value| value == 0).collect()))
    }

    /// How heaps combine.
    fn addition(&self) -> Addition {
        Addition::Xor
    }
}

/// A move in a sum.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    /// The place in the sum of the heap that is played.
    pub heap: usize,
    /// The heaps that take its place.
    pub leaves: Vec<UBig>,
}

impl Move {
    /// The position that this move reaches from `heaps`.
    pub fn apply(&self, heaps: &[UBig]) -> Vec<UBig> {
        [&heaps[..self.heap], &self.leaves, &heaps[self.heap + 1..]].concat()
    }
}

/// Who wins a sum, and how.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Judgement {
    /// Whether the mover loses.
    pub losing: bool,
    /// The nim-value of the sum, where it was computed.
    pub value: Option<u32>,
    /// The nim-value of each heap, where they were computed.
    pub heap_values: Vec<u32>,
    /// All winning moves.
    pub moves: Vec<Move>,
}

/// All moves in a sum of `heaps`.
pub fn moves(game: &dyn HeapGame, heaps: &[UBig], budget: &Budget) -> Result<Vec<Move>> {
    let mut moves = Vec::new();
    for (heap, size) in heaps.iter().enumerate() {
        moves.extend(game.options(size, budget)?.into_iter().map(|leaves| Move { heap, leaves }));
        budget.check_memory(moves.len() * (256 + 16 * size.as_words().len()))?;
        // One heap is answered even when no time is given.
        if heap > 0 {
            budget.check()?;
        }
    }
    Ok(moves)
}

/// Decides a sum of `heaps`. With `outcome_only`, a lone heap is decided without nim-values.
pub fn judge(
    game: &dyn HeapGame,
    heaps: &[UBig],
    outcome_only: bool,
    budget: &Budget,
) -> Result<Known<Judgement>> {
    let moves = moves(game, heaps, budget)?;
    let lone = moves.iter().all(|option| option.heap == moves[0].heap && option.leaves.len() == 1);
    let misere = game.addition() == Addition::Misere;
    if misere && (!lone || moves.is_empty()) {
        return by_search(game, heaps, moves, budget);
    }
    if !lone || !outcome_only && !misere {
        return by_nim_values(game, heaps, moves, budget);
    }
    let targets: Vec<UBig> = moves.iter().map(|option| option.leaves[0].clone()).collect();
    Ok(game.losing(&targets, budget)?.map(|losing| {
        let moves: Vec<Move> =
            moves.into_iter().zip(losing).filter_map(|(option, wins)| wins.then_some(option)).collect();
        Judgement { losing: moves.is_empty(), value: None, heap_values: Vec::new(), moves }
    }))
}

fn by_nim_values(
    game: &dyn HeapGame,
    heaps: &[UBig],
    mut moves: Vec<Move>,
    budget: &Budget,
) -> Result<Known<Judgement>> {
    let asked: Vec<UBig> =
        heaps.iter().chain(moves.iter().flat_map(|option| &option.leaves)).cloned().collect();
    Ok(game.nim_values(&asked, budget)?.map(|values| {
        let (heap_values, mut rest) = values.split_at(heaps.len());
        let xor = |values: &[u32]| values.iter().fold(0, |xor, value| xor ^ value);
        let value = xor(heap_values);
        moves.retain(|option| {
            let left = rest.split_off(..option.leaves.len()).unwrap_or_default();
            xor(left) == value ^ heap_values[option.heap]
        });
        Judgement { losing: value == 0, value: Some(value), heap_values: heap_values.to_vec(), moves }
    }))
}

/// Decides a misère sum of a subtraction game with a wall, from `game` under normal play.
///
/// By Ferguson's pairing such a game is tame, and misère play only swaps the values 0 and 1. So the sum plays as
/// in misère Nim: as in normal play, unless no heap has a value above 1.
pub fn judge_tame(game: &dyn HeapGame, heaps: &[UBig], budget: &Budget) -> Result<Known<Judgement>> {
    let mut moves = moves(game, heaps, budget)?;
    let asked: Vec<UBig> =
        heaps.iter().chain(moves.iter().map(|option| &option.leaves[0])).cloned().collect();
    Ok(game.nim_values(&asked, budget)?.map(|values| {
        let (heap_values, reached) = values.split_at(heaps.len());
        let (misere, firm) = (|value: u32| value ^ u32::from(value < 2), |value: u32| usize::from(value > 1));
        let xor = heap_values.iter().fold(0, |xor, &value| xor ^ value);
        let firm_heaps: usize = heap_values.iter().copied().map(firm).sum();
        let mut reached = reached.iter();
        moves.retain(|option| {
            let (from, to) = (heap_values[option.heap], reached.next().copied().unwrap_or_default());
            xor ^ from ^ to == u32::from(firm_heaps - firm(from) + firm(to) == 0)
        });
        let (value, heap_values) =
            (xor ^ u32::from(firm_heaps == 0), heap_values.iter().copied().map(misere).collect());
        Judgement { losing: value == 0, value: Some(value), heap_values, moves }
    }))
}

/// The options of every heap up to some size, as the search wants them.
struct OptionTable(Vec<Vec<Box<[u32]>>>);

impl Impartial for OptionTable {
    type Position = u32;

    fn options(&self, from: &u32, to: &mut Successors<u32>) -> Result<()> {
        // A heap with no move is left out, so that more sums meet in the table.
        let live = |heap: &u32| !self.0[*heap as usize].is_empty();
        self.0[*from as usize].iter().for_each(|leaves| to.push_sum(leaves.iter().copied().filter(live)));
        Ok(())
    }
}

fn by_search(
    game: &dyn HeapGame,
    heaps: &[UBig],
    moves: Vec<Move>,
    budget: &Budget,
) -> Result<Known<Judgement>> {
    let budget = &budget.for_search();
    let too_large =
        || Error::budget("a misère sum is decided by search, and these heaps are too large for it");
    let small = |heaps: &[UBig]| -> Result<Box<[u32]>> {
        heaps.iter().map(|heap| u32::try_from(heap).map_err(|_| too_large())).collect()
    };
    let largest = small(heaps)?.iter().copied().max().unwrap_or(0);
    if !budget.fits(f64::from(largest) * 200.0) {
        return Err(too_large());
    }
    let (mut table, mut bytes) = (OptionTable(Vec::new()), 0);
    for heap in 0..=largest {
        let options = game.options(&heap.into(), budget)?;
        bytes += 48 * (options.len() + 1);
        budget.check().and_then(|()| budget.check_memory(2 * bytes))?;
        table.0.push(options.iter().map(|leaves| small(leaves)).collect::<Result<_>>()?);
    }
    let mut search = MisereSolver::new(&table, budget);
    let mut winning = Vec::new();
    for option in moves {
        if search.outcome(&small(&option.apply(heaps))?)? == Outcome::P {
            winning.push(option);
        }
    }
    let losing = search.outcome(&small(heaps)?)? == Outcome::P;
    Ok(Claim::proved("search").of(Judgement { losing, value: None, heap_values: Vec::new(), moves: winning }))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::finite::Subtraction;

    proptest! {
        #[test]
        fn tame_sums_agree_with_the_search(
            set in prop::collection::btree_set(1..12_u8, 0..5),
            heaps in prop::collection::vec(0..22_u8, 1..4),
        ) {
            let (game, budget) = (Subtraction::new(set).unwrap().misere(true), &Budget::new());
            let heaps: Vec<UBig> = heaps.into_iter().map(UBig::from).collect();
            let searched = by_search(&game, &heaps, moves(&game, &heaps, budget).unwrap(), budget).unwrap().value;
            prop_assert_eq!(judge_tame(&game.clone().misere(false), &heaps, budget).unwrap().value.heap_values, game.nim_values(&heaps, budget).unwrap().value);
            let tame = judge_tame(&game.misere(false), &heaps, budget).unwrap().value;
            prop_assert_eq!((tame.losing, tame.moves), (searched.losing, searched.moves));
        }
    }
}

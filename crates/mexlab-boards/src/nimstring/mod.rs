//! Nimstring: cut a string, and move again after freeing a coin. Who cannot move loses.

mod game;
mod notation;

use mexlab_core::{Budget, Error, Result};
use mexlab_search::{Impartial, Solver, Successors};
use mexlab_values::affine::Affine;

pub use self::game::NimstringGame;
use crate::masks::{self, Mask, Symmetry, bits};

/// A string from a coin to another, or to the ground.
pub type Tie = (usize, Option<usize>);

/// The strings of a Dots and Boxes board, each with the two dots of its line as (column, row).
pub fn board(rows: usize, columns: usize) -> Vec<(Tie, [(usize, usize); 2])> {
    let coin = |row: usize, column: usize| (row < rows && column < columns).then(|| row * columns + column);
    let mut strings = Vec::new();
    for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
        let across = (column < columns).then(|| (coin(row.wrapping_sub(1), column), (column + 1, row)));
        let along = (row < rows).then(|| (coin(row, column.wrapping_sub(1)), (column, row + 1)));
        for (before, end) in across.into_iter().chain(along) {
            let after = coin(row, column);
            strings.extend(before.or(after).map(|first| ((first, before.and(after)), [(column, row), end])));
        }
    }
    strings
}

/// Connected sets of strings in which no coin can be freed. A move that offers the moon loses, and a coin that
/// is offered otherwise may as well be taken, so between these sets the game is an ordinary impartial one.
struct Strings {
    ties: Vec<Tie>,
    /// The strings of each coin.
    held: Vec<u128>,
    /// The strings that share a coin with each string.
    near: Vec<u128>,
    symmetry: Symmetry,
}

impl Strings {
    fn new(ties: &[Tie]) -> Self {
        let mut coins: Vec<usize> = ties.iter().flat_map(|&(a, b)| [Some(a), b]).flatten().collect();
        coins.sort_unstable();
        coins.dedup();
        let number = |coin: usize| coins.partition_point(|&other| other < coin);
        let ties: Vec<Tie> = ties.iter().map(|&(a, b)| (number(a), b.map(number))).collect();
        // The strings between two coins, with those to the ground on the diagonal.
        let mut between = vec![vec![0_u128; coins.len()]; coins.len()];
        for (string, &(a, b)) in ties.iter().enumerate() {
            between[a][b.unwrap_or(a)] |= 1 << string;
            between[b.unwrap_or(a)][a] |= 1 << string;
        }
        let held: Vec<u128> = between.iter().map(|row| row.iter().sum()).collect();
        let matrix: Vec<Vec<u8>> =
            between.iter().map(|row| row.iter().map(|set| set.count_ones() as u8).collect()).collect();
        let on_strings = |to: Vec<usize>| {
            let image = |(string, &(a, b)): (usize, &Tie)| {
                let (b, earlier) = (b.unwrap_or(a), masks::first(string));
                bits(between[to[a]][to[b]]).nth((between[a][b] & earlier).count_ones() as usize)
            };
            ties.iter().enumerate().map(image).collect()
        };
        let permutations: Vec<Vec<usize>> =
            masks::automorphisms(&matrix).into_iter().filter_map(on_strings).collect();
        let near = ties.iter().map(|&(a, b)| held[a] | held[b.unwrap_or(a)]).collect();
        Self { symmetry: Symmetry::new(between.concat(), &permutations), ties, held, near }
    }

    /// The coin at the end of `string` that is not `coin`.
    fn beyond(&self, string: u128, coin: usize) -> Option<usize> {
        let (a, b) = self.ties[string.trailing_zeros() as usize];
        if a == coin { b } else { Some(a) }
    }

    /// Takes the offered coins, given the `coins` that may be such. Nothing is left where the value is the moon.
    fn settled(&self, mut set: u128, coins: impl Iterator<Item = usize>) -> Option<u128> {
        let degree = |coin: usize, set: u128| bits(self.held[coin] & set).take(3).count();
        for coin in coins {
            let mut offered = Some(coin);
            while let Some(coin) = offered.filter(|&coin| degree(coin, set) == 1) {
                let string = self.held[coin] & set;
                set ^= string;
                offered = self.beyond(string, coin);
                let middle = offered.filter(|&middle| degree(middle, set) == 1);
                if middle.is_some_and(|middle| {
                    self.beyond(self.held[middle] & set, middle).is_none_or(|far| degree(far, set) > 1)
                }) {
                    return None;
                }
            }
        }
        Some(set)
    }
}

impl Impartial for Strings {
    type Position = Mask;

    fn options(&self, from: &Mask, to: &mut Successors<Mask>) -> Result<()> {
        for string in bits(from.get()) {
            let (a, b) = self.ties[string];
            if let Some(left) = self.settled(from.get() ^ 1 << string, [a].into_iter().chain(b)) {
                to.push_sum(masks::components(left, &self.near).map(Mask::from));
            }
        }
        Ok(())
    }

    fn canonical(&self, position: Mask) -> Mask {
        self.symmetry.canonical(position)
    }
}

/// One position, and the search of all that follow from it.
pub struct Nimstring {
    solver: Solver<Strings>,
    all: u128,
}

impl Nimstring {
    /// The position with these strings, none of which ties a coin to itself.
    pub fn new(ties: &[Tie], budget: &Budget) -> Result<Self> {
        if ties.len() > 128 {
            return Err(Error::input(format!("{} uncut strings are past the limit of 128", ties.len())));
        }
        Ok(Self { solver: Solver::new(Strings::new(ties), budget), all: masks::first(ties.len()) })
    }

    fn parts(&self, set: u128) -> Option<Vec<Mask>> {
        let game = self.solver.game();
        Some(masks::components(game.settled(set, 0..game.held.len())?, &game.near).map(Mask::from).collect())
    }

    fn value_of(&mut self, set: u128) -> Result<Affine> {
        self.parts(set).map_or(Ok(Affine::Moon), |parts| self.solver.nim_value(&parts).map(Affine::Nimber))
    }

    fn is_lost(&mut self, set: u128) -> Result<bool> {
        self.parts(set).map_or(Ok(false), |parts| self.solver.has_value(&parts, 0))
    }

    /// The value.
    pub fn value(&mut self) -> Result<Affine> {
        self.value_of(self.all)
    }

    /// Whether the mover loses, by the search that stops early.
    pub fn loses(&mut self) -> Result<bool> {
        self.is_lost(self.all)
    }

    /// Whether cutting `string` frees a coin, so that the mover goes on.
    pub fn frees(&self, string: usize) -> bool {
        self.solver.game().held.contains(&(1 << string))
    }

    /// Whether cutting `string` wins.
    pub fn wins(&mut self, string: usize) -> Result<bool> {
        Ok(self.is_lost(self.all ^ 1 << string)? != self.frees(string))
    }

    /// How many positions the table holds.
    pub fn searched(&self) -> usize {
        self.solver.searched()
    }
}

/// The value of every subset of a few strings, straight from the mex rule for carry-on moves.
#[doc(hidden)]
pub fn plain_values(ties: &[Tie]) -> Vec<Affine> {
    let (held, mut wins) = (Strings::new(ties).held, mexlab_values::affine::Wins::new());
    let mut values: Vec<Affine> = Vec::new();
    for set in 0..1 << ties.len() {
        wins.clear();
        for string in bits(set) {
            let after = values[(set ^ 1 << string) as usize];
            if held.iter().any(|held| held & set == 1 << string) {
                wins.add_carry_on(after)
            } else {
                wins.add_quiet(after)
            }
        }
        values.push(wins.value());
    }
    values
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{Affine::*, *};

    fn game(ties: &[Tie]) -> Nimstring {
        Nimstring::new(ties, &Budget::new()).unwrap()
    }

    fn empty(rows: usize, columns: usize) -> Vec<Tie> {
        board(rows, columns).into_iter().map(|(tie, _)| tie).collect()
    }

    fn assert_follows_the_rule(ties: &[Tie]) {
        let (mut game, values) = (game(ties), plain_values(ties));
        assert_eq!(
            (0..ties.len()).any(|string| game.wins(string).unwrap()),
            values.last() != Some(&Affine::ZERO)
        );
        for (set, value) in (0..).zip(values) {
            assert_eq!(game.value_of(set).unwrap(), value, "{ties:?} {set:b}");
        }
    }

    proptest! {
        #[test]
        fn any_coins_follow_the_mex_rule(ends in prop::collection::vec((0..6_usize, 0..7_usize), 0..11)) {
            assert_follows_the_rule(&Vec::from_iter(ends.iter().map(|&(a, b)| (a, (b != a && b < 6).then_some(b)))));
        }
    }

    #[test]
    fn the_check_values_hold() {
        assert_follows_the_rule(&empty(2, 3));
        assert_eq!(plain_values(&empty(2, 2)).iter().filter(|&&value| value == Moon).count(), 732);
        let value = |ties: Vec<Tie>| game(&ties).value().unwrap();
        assert!((1..=5).all(|columns| value(empty(1, columns)) == Nimber(1)));
        assert_eq!([value(empty(2, 2)), value(empty(2, 3))], [Nimber(0), Nimber(1)]);
        let hanging = |coins: usize| (0..coins).map(|coin| (coin, coin.checked_sub(1)));
        assert_eq!(
            [1, 2, 3, 4, 5].map(|coins| value(hanging(coins).collect())),
            [Nimber(0), Moon, Moon, Moon, Moon]
        );
        assert_eq!(
            [1, 2, 3, 4, 5].map(|k| value(hanging(k).chain([(k - 1, None)]).collect())),
            [1, 1, 0, 0, 0].map(Nimber)
        );
        assert_eq!(value((0..4).map(|coin| (coin, Some((coin + 1) % 4))).collect()), Nimber(0));
    }
}

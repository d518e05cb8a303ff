//! The definition: of all pairs of bids from which neither player gains by deviating, the lowest.

use mexlab_core::{Error, Result, UBig};

use super::{Piece, Tree, auction::Prospects, piece_at};
use crate::work::Work;

pub(super) struct Table<'a> {
    tree: &'a Tree,
    chips: usize,
    /// Each player's prospect at every holding of White.
    best: [Vec<usize>; 2],
}

/// The budget has admitted a table of this size.
fn small(number: &UBig) -> usize {
    usize::try_from(number).unwrap_or(usize::MAX)
}

impl<'a> Table<'a> {
    pub fn new(prospects: &Prospects<'a>) -> Self {
        let chips = small(prospects.chips);
        let spread = |pieces: &Vec<Piece>| {
            (0..=chips).map(|held| pieces[piece_at(pieces, &held.into())].outcome).collect()
        };
        Self { tree: prospects.tree, chips, best: prospects.best.each_ref().map(spread) }
    }

    pub fn auction(&self, held: &UBig, work: &mut Work) -> Result<(usize, UBig)> {
        self.lowest(small(held), work).map(|(winner, price, _)| (winner, price.into()))
    }

    pub fn pieces(&self, work: &mut Work) -> Result<Vec<Piece>> {
        let piece = |held: usize| Ok(Piece { from: held.into(), outcome: self.lowest(held, work)?.2 });
        let mut pieces: Vec<Piece> = (0..=self.chips).map(piece).collect::<Result<_>>()?;
        pieces.dedup_by_key(|piece| piece.outcome);
        Ok(pieces)
    }

    /// The winner, the price and the outcome. At one price, a win of Black is the lower.
    fn lowest(&self, held: usize, work: &mut Work) -> Result<(usize, usize, usize)> {
        let funds = [held, self.chips - held];
        let win = |player: usize, price: usize| {
            self.best[player][if player == 0 { held - price } else { held + price }]
        };
        // The best that each player can get by winning at this price or a higher one.
        let best_from = [0, 1].map(|player| {
            let mut ranks: Vec<usize> =
                (0..=funds[player]).map(|price| self.tree.rank(player, win(player, price))).collect();
            (1..ranks.len()).rev().for_each(|price| ranks[price - 1] = ranks[price - 1].max(ranks[price]));
            ranks
        });
        work.spend(self.chips)?;
        for (price, winner) in (0..=self.chips).flat_map(|price| [(price, 1), (price, 0)]) {
            if !(winner..=funds[winner]).contains(&price) {
                continue;
            }
            // To beat a bid, White must match it and Black must add 1: that is, add the player's number.
            let (loser, outcome) = (1 - winner, win(winner, price));
            let no_gain = |player: usize, against: usize| {
                best_from[player]
                    .get(against + player)
                    .is_none_or(|&rank| rank <= self.tree.rank(player, outcome))
            };
            let no_retreat = |bid: usize| {
                bid < loser || self.tree.rank(winner, win(loser, bid)) <= self.tree.rank(winner, outcome)
            };
            let losing = (0..=funds[loser].min(price - winner)).rev();
            if no_gain(loser, price) && losing.take_while(|&bid| no_gain(winner, bid)).any(no_retreat) {
                return Ok((winner, price, outcome));
            }
        }
        Err(Error::input(format!("no pair of bids is an equilibrium when White holds {held} chips")))
    }
}

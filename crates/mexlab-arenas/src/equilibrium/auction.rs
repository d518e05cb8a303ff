//! The ascending auction of a binary game, which jumps over the prices at which nothing changes.

use mexlab_core::{Result, UBig};

use super::{Piece, Tree, piece_at};
use crate::work::Work;

/// What each player gets by winning the auction at a node, by White's holding after it.
pub(super) struct Prospects<'a> {
    pub tree: &'a Tree,
    pub chips: &'a UBig,
    pub best: [Vec<Piece>; 2],
}

impl Prospects<'_> {
    /// The winner and the price. The price rises for as long as the player behind would rather lead.
    pub fn auction(&self, held: &UBig, work: &mut Work) -> Result<(usize, UBig)> {
        let [white, black] = &self.best;
        // White's holding after her win and after Black's, at the present price.
        let (mut low, mut high) = (held.clone(), held.clone());
        let (mut w, mut k) = (piece_at(white, held), piece_at(black, held));
        let eager = |player: usize, w: usize, k: usize| {
            let wins = [white[w].outcome, black[k].outcome];
            self.tree.rank(player, wins[player]) > self.tree.rank(player, wins[1 - player])
        };
        loop {
            work.spend(1 + held.as_words().len())?;
            if eager(0, w, k) && eager(1, w, k) {
                let above =
                    black.get(k + 1).map_or_else(|| self.chips - &high, |next| &next.from - &high - 1_u8);
                let room = above.min(&low - &white[w].from);
                low -= &room;
                high += room;
            }
            high += 1_u8;
            k += usize::from(black.get(k + 1).is_some_and(|next| next.from == high));
            if high > *self.chips || !eager(1, w, k) {
                return Ok((0, held - low));
            }
            if low.is_zero() {
                return Ok((1, high - held));
            }
            w -= usize::from(white[w].from == low);
            low -= 1_u8;
            if !eager(0, w, k) {
                return Ok((1, high - held));
            }
        }
    }

    fn outcome(&self, held: &UBig, work: &mut Work) -> Result<usize> {
        let (winner, price) = self.auction(held, work)?;
        let after = if winner == 0 { held - price } else { held + price };
        Ok(self.best[winner][piece_at(&self.best[winner], &after)].outcome)
    }

    /// The node's own pieces. Their cut-offs are multiples of 2^-`height` of the chips, and an outcome never
    /// comes back as the budget rises, so bisection finds them.
    pub fn pieces(&self, height: usize, work: &mut Work) -> Result<Vec<Piece>> {
        let unit = self.chips >> height;
        let mut at = |from: UBig| self.outcome(&from, work).map(|outcome| Piece { from, outcome });
        let (mut below, mut ahead) = (at(UBig::ZERO)?, vec![(at(self.chips.clone())?, height)]);
        let mut pieces = vec![below.clone()];
        while let Some((above, level)) = ahead.pop() {
            if above.outcome != below.outcome && level > 0 {
                let middle = at(&below.from + (&unit << (level - 1)))?;
                ahead.extend([(above, level - 1), (middle, level - 1)]);
            } else {
                pieces.extend((above.outcome != below.outcome).then(|| above.clone()));
                below = above;
            }
        }
        Ok(pieces)
    }
}

//! The two approximations: atomic weight, which measures the all-small, and the reduced form, which ignores it.

use std::cmp::Ordering;

use mexlab_core::{Error, IBig, Result};

use super::{Compact, Game, Games, LEFT, NONE, RIGHT, SIDES};
use crate::Dyadic;

impl Games {
    /// About how many ups the game is worth. None unless it is all-small: in each follower, both players can
    /// move or neither can.
    pub fn atomic_weight(&mut self, game: Game) -> Result<Option<Game>> {
        if !self.node(game).all_small {
            return Ok(None);
        }
        if self.node(game).remote == NONE && self.as_compact(game).is_none() {
            return Err(Error::budget("an atomic weight needs the nimbers in a form to be below 2^32"));
        }
        let remote = self.nimber(self.node(game).remote);
        let ups = |games: &mut Self, game| {
            let ups = games.as_compact(game).map(|value| value.ups.clone()).unwrap_or_default();
            games.number(ups)
        };
        let weight = self.remembering(
            |games| &mut games.weights,
            |games, memo| {
                games.fold(game, memo, |_, _| false, ups, |g, game, options| g.weigh(game, options, remote))
            },
        );
        weight.map(Some)
    }

    /// The atomic weight calculus of Winning Ways, from the weights of the options.
    fn weigh(&mut self, game: Game, weights: [Vec<Game>; 2], remote: Game) -> Result<Game> {
        let options = self.shifted(weights, &Dyadic::from(-2))?;
        let weight = self.form(&options[LEFT], &options[RIGHT])?;
        if !self.as_number(weight).is_some_and(Dyadic::is_integer) {
            return Ok(weight);
        }
        // Of the integers that fit between the options, the remote star picks the greatest, the least or 0.
        let side = match self.compare(game, remote)? {
            Some(Ordering::Greater) => LEFT,
            Some(Ordering::Less) => RIGHT,
            _ => return Ok(Game::ZERO),
        };
        let furthest = |&option: &Game| {
            let stop = self.stop_of(option, side);
            let floor = if side == LEFT { stop.floor() } else { (-stop).floor() };
            floor - u8::from(stop.is_integer() && self.node(option).bounded[side])
        };
        let weight: IBig = options[1 - side].iter().map(furthest).min().unwrap_or_default();
        Ok(self.number(if side == LEFT { weight } else { -weight }))
    }

    /// Adds `amount` to Left's options and takes it from Right's.
    pub(super) fn shifted(&mut self, options: [Vec<Game>; 2], amount: &Dyadic) -> Result<[Vec<Game>; 2]> {
        let amounts = [self.number(amount.clone()), self.number(-amount)];
        self.plus_each(options, amounts)
    }

    /// Adds one game to each of Left's options and another to each of Right's.
    pub(super) fn plus_each(
        &mut self,
        mut options: [Vec<Game>; 2],
        added: [Game; 2],
    ) -> Result<[Vec<Game>; 2]> {
        for side in SIDES {
            for option in &mut options[side] {
                *option = self.add(*option, added[side])?;
            }
        }
        Ok(options)
    }

    /// The simplest game that differs from `game` by an infinitesimal.
    ///
    /// By Calistrate's construction: cooling by ∗ sends just the infinitesimals to 0, and leaves stars that are
    /// then dropped from the numbers.
    pub fn reduced(&mut self, game: Game) -> Result<Game> {
        let star = self.compact(Compact { star: 1_u8.into(), ..Compact::default() });
        let stop = |games: &mut Self, game| games.node(game).stops[LEFT];
        let cool = |games: &mut Self, _, options| {
            let [left, right] = games.plus_each(options, [star; 2])?;
            games.form(&left, &right)
        };
        let cooled = self.remembering(
            |games| &mut games.star_cooled,
            |games, memo| games.fold(game, memo, Self::is_numberish, stop, cool),
        )?;
        self.remembering(
            |games| &mut games.projected,
            |games, memo| games.fold(cooled, memo, Self::is_numberish, stop, |g, _, [l, r]| g.form(&l, &r)),
        )
    }
}

//! The functions of the calculator. Each gives a game.

use mexlab_core::{Player, Result, Text};
use mexlab_values::{Dyadic, Game, Games};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Function {
    Tiny,
    Miny,
    Cool,
    Temperature,
    Mean,
    Stop(Player),
    AtomicWeight,
    Reduced,
    Birthday,
}

const FUNCTIONS: [(&str, Function); 10] = [
    ("tiny", Function::Tiny),
    ("miny", Function::Miny),
    ("cool", Function::Cool),
    ("temperature", Function::Temperature),
    ("mean", Function::Mean),
    ("left_stop", Function::Stop(Player::Left)),
    ("right_stop", Function::Stop(Player::Right)),
    ("atomic_weight", Function::AtomicWeight),
    ("reduced", Function::Reduced),
    ("birthday", Function::Birthday),
];

impl Function {
    pub fn named(word: &str) -> Option<Self> {
        FUNCTIONS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|(_, function)| *function)
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        FUNCTIONS.iter().map(|(name, _)| *name)
    }

    pub fn arity(self) -> usize {
        if self == Self::Cool { 2 } else { 1 }
    }

    /// Refuses a wrong number of arguments.
    pub fn check(self, count: usize, name: Text) -> Result<()> {
        let takes = if self == Self::Cool { "a game and a temperature" } else { "one game" };
        if count == self.arity() { Ok(()) } else { Err(name.error(format!("`{name}` takes {takes}"))) }
    }

    pub fn apply(self, games: &mut Games, arguments: &[Game], call: Text) -> Result<Game> {
        let game = arguments[0];
        let number = match self {
            Self::Tiny | Self::Miny => {
                let loss = games.negative(game)?;
                let threat = games.form(&[Game::ZERO], &[loss])?;
                let tiny = games.form(&[Game::ZERO], &[threat])?;
                return if self == Self::Tiny { Ok(tiny) } else { games.negative(tiny) };
            }
            Self::Cool => {
                let tax = games.as_number(arguments[1]).filter(|&tax| *tax >= Dyadic::ZERO).cloned();
                let refusal = || call.error("the temperature must be a number that is not negative");
                return games.cool(game, &tax.ok_or_else(refusal)?);
            }
            Self::AtomicWeight => {
                let refusal = || call.error("only an all-small game has an atomic weight");
                return games.atomic_weight(game)?.ok_or_else(refusal);
            }
            Self::Reduced => return games.reduced(game),
            Self::Temperature => games.thermograph(game)?.temperature().clone(),
            Self::Mean => games.thermograph(game)?.mean().clone(),
            Self::Stop(mover) => games.stop(game, mover).clone(),
            Self::Birthday => games.birthday(game)?.into(),
        };
        Ok(games.number(number))
    }
}

//! Toral's cooperative Parrondo games on a ring.
//!
//! Each turn a random player tosses a coin for a gain of 1 or a loss of 1. In game A it is fair. In game B
//! it depends on whether each neighbour won his latest toss.

mod region;
mod ring;
mod study;
#[cfg(test)]
mod tests;

use std::{cmp::Ordering, fmt};

use mexlab_core::{Budget, Error, Known, Result, Text, ops::Abs};
pub use ring::{MOST_PLAYERS, Mean, Precision, Ring};
pub use study::{Comparison, Limit, Stationary, region_points, region_thickness};

use crate::{
    Fraction,
    number::{Number, ratio},
    sampler::Sampler,
};

/// The chances of heads in game B, indexed by twice the left neighbour's status plus the right one's.
#[derive(Clone, Debug, PartialEq)]
pub struct Coins(pub [Fraction; 4]);

impl Coins {
    /// Reads `p0,p1,p2,p3`, or `p0,p1,p3` with p2 = p1.
    pub fn read(text: Text) -> Result<Self> {
        let mut chances: Vec<Fraction> = text.list(|item| item.probability())?;
        let count = chances.len();
        if count == 3 {
            chances.insert(1, chances[1].clone());
        }
        let wrong = |_| text.error(format!("game B has the four probabilities p0,p1,p2,p3, not {count}"));
        chances.try_into().map(Self).map_err(wrong)
    }

    /// The coins of playing A with this probability, and otherwise B.
    #[must_use]
    pub fn mixed(&self, share: &Fraction) -> Self {
        Self(self.0.each_ref().map(|p| share * ratio(1, 2_u8) + (Fraction::ONE - share) * p))
    }

    /// Whether the sides may be exchanged.
    pub fn is_symmetric(&self) -> bool {
        self.0[1] == self.0[2]
    }

    /// How far the neighbours can sway a toss, in all. Below 1, the spin system on the integers is ergodic.
    pub fn influence(&self) -> Fraction {
        let gap = |a: usize, b: usize| (&self.0[a] - &self.0[b]).abs();
        gap(0, 1).max(gap(2, 3)) + gap(0, 2).max(gap(1, 3))
    }
}

/// Which game is played on each turn.
#[derive(Clone, Debug, PartialEq)]
pub enum Schedule {
    /// Game A with this probability, and otherwise B.
    Mixture(Fraction),
    /// A word that holds both games, repeated. `true` is A.
    Word(Vec<bool>),
}

const LONGEST_WORD: u64 = 10_000;

impl Schedule {
    /// Game B alone.
    pub const B: Self = Self::Mixture(Fraction::ZERO);

    /// Reads `mix`, `mix(1/3)`, a word such as `ABB` or `A^2B^3`, or the pattern `[2,3]`.
    pub fn read(text: Text) -> Result<Self> {
        if let Some((name, weight)) = text.as_call()
            && ["mix", "mixture"].contains(&name.as_str().to_lowercase().as_str())
        {
            let weight = weight.and_then(Text::inside_brackets).map(Text::probability).transpose()?;
            return Ok(Self::Mixture(weight.unwrap_or(ratio(1, 2_u8))));
        }
        let unknown = || {
            text.error(format!("unknown schedule `{text}`"))
                .with_help("write B, mix, mix(1/3), a word such as ABB or A^2B^3, or a pattern such as 2,3")
        };
        let count =
            |typed: Text| typed.bounded("a number of turns", 1, LONGEST_WORD).map(|count| count as usize);
        let (mut runs, mut rest) = (Vec::new(), text);
        if !text.as_str().starts_with(char::is_alphabetic) {
            let [a, b] = text.items()?[..] else { return Err(unknown()) };
            (runs, rest) = (vec![(true, count(a)?), (false, count(b)?)], text.skip(text.len()));
        }
        while !rest.is_empty() {
            if !rest.as_str().starts_with(['A', 'a', 'B', 'b']) {
                return Err(unknown());
            }
            let digits = rest.skip(if rest.as_str()[1..].starts_with('^') { 2 } else { 1 });
            let end = digits.as_str().bytes().take_while(u8::is_ascii_digit).count();
            runs.push((
                rest.as_str().starts_with(['A', 'a']),
                if end == 0 && digits.len() + 1 == rest.len() { 1 } else { count(digits.slice(0..end))? },
            ));
            rest = digits.skip(end).trim();
        }
        if runs.iter().map(|run| run.1 as u64).sum::<u64>() > LONGEST_WORD {
            return Err(text.error(format!("a word has at most {LONGEST_WORD} turns")));
        }
        let word = Self::Word(runs.into_iter().flat_map(|(fair, count)| vec![fair; count]).collect());
        Ok(if word.share().is_int() { Self::Mixture(word.share()) } else { word })
    }

    /// The share of turns on which A is played. On large rings a word acts as the mixture with this weight.
    pub fn share(&self) -> Fraction {
        match self {
            Self::Mixture(share) => share.clone(),
            Self::Word(word) => ratio(word.iter().filter(|&&fair| fair).count(), word.len()),
        }
    }

    /// The coins in use, and which of them each turn of a round takes.
    fn turns(&self, coins: &Coins) -> (Vec<Coins>, Vec<usize>) {
        match self {
            Self::Mixture(share) => (vec![coins.mixed(share)], vec![0]),
            Self::Word(word) => (
                vec![coins.clone(), coins.mixed(&Fraction::ONE)],
                word.iter().map(|&fair| fair.into()).collect(),
            ),
        }
    }
}

impl fmt::Display for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Mixture(share) if share.is_int() => f.write_str(if share.is_one() { "A" } else { "B" }),
            Self::Mixture(share) => write!(f, "mix({share})"),
            Self::Word(word) => word.chunk_by(|a, b| a == b).try_for_each(|run| {
                let letter = if run[0] { "A" } else { "B" };
                if run.len() > 4 {
                    write!(f, "{letter}^{}", run.len())
                } else {
                    f.write_str(&letter.repeat(run.len()))
                }
            }),
        }
    }
}

/// What joining A to B does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// B does not win, but the schedule does.
    Parrondo,
    /// B does not lose, but the schedule does.
    AntiParrondo,
    /// Neither of those.
    Neither,
}

impl Effect {
    /// The effect, given the signs of the two means, if enough of them is known.
    pub fn of(alone: Option<Ordering>, joined: Option<Ordering>) -> Option<Self> {
        Some(match joined? {
            Ordering::Greater if alone?.is_le() => Self::Parrondo,
            Ordering::Less if alone?.is_ge() => Self::AntiParrondo,
            _ => Self::Neither,
        })
    }
}

/// A game to play.
#[derive(Clone, Copy, Debug)]
pub struct Parrondo<'a> {
    /// The coins of game B.
    pub coins: &'a Coins,
    /// The order of the games.
    pub schedule: &'a Schedule,
    /// Who has won at the start, repeated round the ring. It is needed only where the mean depends on it.
    pub start: Option<&'a [bool]>,
}

fn needs_start() -> Error {
    Error::input("the mean depends on the start, since the ring can be trapped in several ways")
        .with_help("give each player's first status with --start, as in --start 0110")
}

impl Parrondo<'_> {
    /// Whether a ring of losers alone, and one of winners alone, stays so for ever. Only game B can do that.
    pub fn traps(&self) -> [bool; 2] {
        let (alone, p) = (*self.schedule == Schedule::B, &self.coins.0);
        [alone && p[0].is_zero(), alone && p[3].is_one()]
    }

    /// The mean of a ring of any size that must end in one of those traps. If the other is none, a player can
    /// always change, and the change can spread round the ring unless both mixed coins forbid it.
    pub fn trapped_mean(&self) -> Option<i32> {
        let mixed = &self.coins.0[1..3];
        match self.traps() {
            [true, false] if !mixed.iter().all(Fraction::is_one) => Some(-1),
            [false, true] if !mixed.iter().all(Fraction::is_zero) => Some(1),
            _ => None,
        }
    }

    /// The mean profit of each of some runs of `turns`, after a fifth as many to settle.
    pub fn simulate(
        &self,
        players: usize,
        turns: u64,
        sampler: Sampler,
        budget: &Budget,
    ) -> Result<Known<Vec<f64>>> {
        let (coins, order) = self.schedule.turns(self.coins);
        if self.start.is_none() && self.traps() == [true; 2] {
            return Err(needs_start());
        }
        let chances: Vec<[f64; 4]> =
            order.iter().map(|&at| coins[at].0.each_ref().map(Number::near)).collect();
        let turns = turns.next_multiple_of(order.len() as u64);
        sampler.draw(budget, |rng| {
            let mut won: Vec<bool> = (0..players)
                .map(|at| self.start.map_or_else(|| rng.bool(), |start| start[at % start.len()]))
                .collect();
            let mut wins = 0_u64;
            for (turn, chances) in (0..turns + turns / 5).zip(chances.iter().cycle()) {
                if turn % (1 << 18) == 0 {
                    budget.check()?;
                }
                let at = rng.usize(..players);
                let left = won[at.checked_sub(1).unwrap_or(players - 1)];
                let right = won[if at + 1 == players { 0 } else { at + 1 }];
                won[at] = rng.f64() < chances[2 * usize::from(left) + usize::from(right)];
                wins += u64::from(won[at] && turn >= turns / 5);
            }
            Ok(2.0 * wins as f64 / turns as f64 - 1.0)
        })
    }
}

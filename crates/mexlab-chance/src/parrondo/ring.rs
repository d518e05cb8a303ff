//! The chain of statuses, with states merged under rotation and perhaps reflection.

use std::cmp::Ordering;

use mexlab_core::{Budget, Claim, Error, Result};
use rayon::prelude::*;

use super::{Coins, Parrondo, needs_start};
use crate::{
    Fraction,
    markov::{self, Bounds, Chain},
    number::{Number, sum},
};

/// The largest ring whose chain is built.
pub const MOST_PLAYERS: usize = 30;

/// A doubtful sign is settled in fractions up to this many states.
const SETTLED: usize = 700;

/// The classes of statuses of one ring.
#[derive(Debug)]
pub struct Ring {
    players: usize,
    mirrored: bool,
    /// The least member of each class, in order.
    members: Vec<u32>,
    /// For each class and player, the class that a change of his status leads to.
    targets: Vec<u32>,
}

/// How well a mean is wanted.
#[derive(Clone, Copy, Debug)]
pub struct Precision {
    /// Fractions are used up to this many states, divided by the length of the word.
    pub exact_states: usize,
    /// The error allowed otherwise.
    pub tolerance: f64,
}

/// The long-run profit of a turn.
#[derive(Clone, Debug)]
pub struct Mean {
    /// The nearest float, or the middle of the bounds.
    pub value: f64,
    /// The true mean lies within this of `value`.
    pub error: f64,
    /// The fraction, if it was found.
    pub exact: Option<Fraction>,
    /// Unknown if the work stopped short of the tolerance.
    pub claim: Claim,
}

impl Mean {
    /// How the mean compares with 0, if that is certain.
    pub fn sign(&self) -> Option<Ordering> {
        let certain = (self.value.abs() > self.error).then(|| self.value.total_cmp(&0.0));
        self.exact.as_ref().map(|exact| exact.cmp(&Fraction::ZERO)).or(certain)
    }
}

impl Ring {
    /// The ring of 3 to [`MOST_PLAYERS`]. Reflections are merged if it is `mirrored`, which needs p1 = p2.
    pub fn new(players: usize, mirrored: bool, budget: &Budget) -> Result<Self> {
        if !(3..=MOST_PLAYERS).contains(&players) {
            return Err(Error::input(format!(
                "the chain is built for 3 to {MOST_PLAYERS} players, not {players}"
            )));
        }
        let classes = (1_u64 << players) as f64 / (players << usize::from(mirrored)) as f64;
        budget.admit(classes * (4.0 * players as f64 + 100.0), format!("the chain of {players} players"))?;
        let mut ring = Self { players, mirrored, members: Vec::new(), targets: Vec::new() };
        // Duval's rule steps through the necklaces in order: raise the last 0, then repeat the prefix.
        let (mut word, full) = (0_u32, (1 << players) - 1);
        ring.members.push(0);
        while word != full {
            let period = players - word.trailing_ones() as usize;
            word = (word + 1) >> (players - period) << (players - period);
            (1..players.div_ceil(period)).for_each(|_| word |= word >> period);
            if players.is_multiple_of(period) && (!mirrored || ring.least(word) == word) {
                ring.members.push(word);
                if ring.members.len().is_multiple_of(1 << 14) {
                    budget.check()?;
                }
            }
        }
        // An index by leading bits leaves each search a few neighbouring members.
        let starts: Vec<u32> = (0..=(full >> 6) + 1)
            .map(|top| ring.members.partition_point(|member| member >> 6 < top) as u32)
            .collect();
        let mut targets = vec![0; ring.members.len() * players];
        let task = budget.task("states", Some(ring.members.len() as u64));
        targets.par_chunks_mut(1024 * players).zip(ring.members.par_chunks(1024)).try_for_each(
            |(rows, members)| {
                for (row, member) in rows.chunks_mut(players).zip(members) {
                    for (player, target) in row.iter_mut().enumerate() {
                        let least = ring.least(member ^ 1 << player);
                        let first = starts[least as usize >> 6];
                        *target = first
                            + ring.members[first as usize..].iter().take_while(|&&m| m < least).count()
                                as u32;
                    }
                }
                task.advance(members.len() as u64)
            },
        )?;
        Ok(Self { targets, ..ring })
    }

    fn least(&self, state: u32) -> u32 {
        let turned = |state: u32| {
            let twice = u64::from(state) << self.players | u64::from(state);
            (0..self.players).map(|by| (twice >> by) as u32 & ((1 << self.players) - 1)).fold(state, u32::min)
        };
        let own = turned(state);
        if self.mirrored { own.min(turned(state.reverse_bits() >> (32 - self.players))) } else { own }
    }

    /// The number of classes.
    pub fn states(&self) -> usize {
        self.members.len()
    }

    /// The least member of a class, as a word in 0 and 1.
    pub fn name(&self, state: usize) -> String {
        format!("{:01$b}", self.members[state], self.players)
    }

    /// The chain of a game, its closed classes and its start.
    fn prepare(&self, game: Parrondo, budget: &Budget) -> Result<(Play<'_>, Vec<Vec<usize>>, usize)> {
        if self.mirrored && !game.coins.is_symmetric() {
            return Err(Error::input("a mirrored ring needs p1 = p2"));
        }
        let (coins, order) = game.schedule.turns(game.coins);
        let trapping = coins.iter().flat_map(|coins| &coins.0).any(Fraction::is_int);
        let play = Play {
            ring: self,
            rules: coins.iter().map(|coins| Rule::new(coins, self.players)).collect(),
            order,
        };
        let classes = if trapping {
            markov::closed_classes(&play, budget)?
        } else {
            vec![(0..self.states()).collect()]
        };
        let start = match game.start {
            _ if classes.len() == 1 => classes[0][0],
            None => return Err(needs_start()),
            Some(start) => {
                let bits =
                    start.iter().cycle().take(self.players).fold(0, |bits, &won| 2 * bits + u32::from(won));
                self.members.partition_point(|&member| member < self.least(bits))
            }
        };
        Ok((play, classes, start))
    }

    /// The mean of a game. One that is too near 0 for its sign to show is made exact, where that is cheap.
    pub fn mean(&self, game: Parrondo, precision: Precision, budget: &Budget) -> Result<Mean> {
        let (play, classes, start) = self.prepare(game, budget)?;
        let size = if classes.len() == 1 { classes[0].len() } else { self.states() };
        if size.saturating_mul(play.phases()) > precision.exact_states {
            let mut bounds = Bounds(-1.0, 1.0);
            let outcome = bounds.narrow(&play, &classes, start, precision.tolerance, budget);
            let (value, error) = (bounds.0.midpoint(bounds.1), (bounds.1 - bounds.0) / 2.0);
            let claim = match outcome {
                Err(stop) => Claim::stopped("iteration", stop)?,
                Ok(()) if error <= precision.tolerance => Claim::proved("iteration"),
                Ok(()) => {
                    Claim::stopped("iteration", Error::budget("the bounds stalled above the tolerance"))?
                }
            };
            if value.abs() > error || size * play.phases() > SETTLED || budget.check().is_err() {
                return Ok(Mean { value, error, exact: None, claim });
            }
        }
        let exact = markov::exact(&play, &classes, start, budget)?.0;
        Ok(Mean { value: exact.near(), error: 0.0, exact: Some(exact), claim: Claim::proved("exact") })
    }

    /// The long-run probability of each class at the start of a round.
    pub fn exact_law(&self, game: Parrondo, budget: &Budget) -> Result<Vec<Fraction>> {
        let (play, classes, start) = self.prepare(game, budget)?;
        Ok(markov::exact(&play, &classes, start, budget)?.1)
    }

    /// The same, iterated until a round moves it by less than `tolerance`.
    pub fn law(&self, game: Parrondo, tolerance: f64, budget: &Budget) -> Result<Vec<f64>> {
        let (play, _, start) = self.prepare(game, budget)?;
        markov::law(&play, start, tolerance, &budget.for_search())
    }
}

/// One set of coins. The index is three bits: the left neighbour, the player, the right neighbour.
struct Rule {
    /// The chance that this player is drawn and keeps his status, and that he is drawn and changes it.
    chances: [[Fraction; 2]; 8],
    changes: [f64; 8],
    gains: [Fraction; 8],
    near_gains: [f64; 8],
}

impl Rule {
    fn new(coins: &Coins, players: usize) -> Self {
        let tosses = coins
            .0
            .each_ref()
            .map(|p| [Fraction::ONE - p, p.clone()].map(|side| side / Fraction::from(players)));
        let toss = |view: usize| &tosses[view >> 1 & 2 | view & 1];
        let chances: [_; 8] =
            std::array::from_fn(|view| [0, 1].map(|change| toss(view)[view >> 1 & 1 ^ change].clone()));
        let gains: [_; 8] = std::array::from_fn(|view| &toss(view)[1] - &toss(view)[0]);
        let (changes, near_gains) =
            (chances.each_ref().map(|pair| pair[1].near()), gains.each_ref().map(Number::near));
        Self { chances, changes, gains, near_gains }
    }
}

struct Play<'a> {
    ring: &'a Ring,
    rules: Vec<Rule>,
    order: Vec<usize>,
}

impl Play<'_> {
    /// Each player's three bits, and the class that his change leads to.
    fn views(&self, state: usize) -> impl Iterator<Item = (usize, usize)> {
        let (players, bits) = (self.ring.players, u64::from(self.ring.members[state]));
        let wrapped = (bits << players | bits) >> (players - 1) | (bits & 1) << (players + 1);
        let targets = self.ring.targets[state * players..][..players].iter().enumerate();
        targets.map(move |(player, &target)| ((wrapped >> player & 7) as usize, target as usize))
    }
}

impl Chain for Play<'_> {
    fn states(&self) -> usize {
        self.ring.states()
    }

    fn phases(&self) -> usize {
        self.order.len()
    }

    fn steps(&self, phase: usize, state: usize) -> impl Iterator<Item = (usize, &Fraction)> {
        let chances = &self.rules[self.order[phase]].chances;
        let changes = self.views(state).map(move |(view, target)| (target, &chances[view][1]));
        let stays = self.views(state).map(move |(view, _)| (state, &chances[view][0]));
        changes.chain(stays).filter(|(_, chance)| !chance.is_zero())
    }

    fn reward(&self, phase: usize, state: usize) -> Fraction {
        sum(self.views(state).map(|(view, _)| self.rules[self.order[phase]].gains[view].clone()))
    }

    fn near_reward(&self, phase: usize, state: usize) -> f64 {
        self.views(state).map(|(view, _)| self.rules[self.order[phase]].near_gains[view]).sum()
    }

    fn rounding(&self) -> f64 {
        (self.ring.players + 12) as f64 * f64::EPSILON
    }

    fn expect(&self, phase: usize, state: usize, next: &[f64]) -> f64 {
        let (changes, here) = (&self.rules[self.order[phase]].changes, next[state]);
        here + self.views(state).map(|(view, target)| changes[view] * (next[target] - here)).sum::<f64>()
    }
}

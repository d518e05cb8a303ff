//! Random min-max games. Alice and Bob choose 0 or 1 in turn, Alice first, for some rounds. Beforehand each
//! outcome is labelled as Bob's with probability p. An outcome records a player's whole sequence of moves
//! (a capital letter) or only how many were 1 (a small one).

#[cfg(test)]
mod tests;
mod transition;

use std::ops::{AddAssign, SubAssign};

use fastrand::Rng;
use mexlab_core::{Budget, Error, IBig, Known, Result, Text, UBig, ops::UnsignedAbs};
pub use transition::{Threshold, TurningPoints};

use crate::{
    Fraction,
    number::{Number, ratio, rising_root},
    sampler::Sampler,
};

/// What an outcome records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    /// AB: both sequences.
    Tree,
    /// Ab: Alice's sequence and Bob's count.
    BobCounts,
    /// aB: Alice's count and Bob's sequence.
    AliceCounts,
    /// ab: both counts.
    Lattice,
}

use Variant::{AliceCounts, BobCounts, Lattice, Tree};

impl Variant {
    /// Each variant with its name.
    const ALL: [(&str, Self); 4] = [("AB", Tree), ("Ab", BobCounts), ("aB", AliceCounts), ("ab", Lattice)];

    /// Reads a name, whose letter case matters.
    pub fn read(text: Text) -> Result<Self> {
        let found = Self::ALL.iter().find(|(name, _)| *name == text.as_str());
        found.map(|found| found.1).ok_or_else(|| {
            text.error(format!("unknown variant `{text}`")).with_help("write AB, Ab, aB or ab")
        })
    }

    /// The most rounds for which the probability is computed rather than sampled.
    pub fn most_computed(self) -> usize {
        match self {
            Tree => 10_000,
            BobCounts | AliceCounts => 25,
            Lattice => 4,
        }
    }

    /// The most rounds that are sampled.
    fn most_sampled(self) -> usize {
        match self {
            Tree => 15,
            BobCounts | AliceCounts => 30,
            Lattice => 5000,
        }
    }
}

/// A variant with its number of rounds.
#[derive(Clone, Copy, Debug)]
pub struct MinMax {
    /// What an outcome records.
    pub variant: Variant,
    /// The moves of each player.
    pub rounds: usize,
}

/// The fractional bits of the row method. Rounding adds at most 3^L units to the law of a row of L bits, and
/// each later round doubles the error, so 25 rounds keep it below 10^-16.
const POINT: usize = 124;

fn fixed_product(a: i128, b: i128) -> i128 {
    let halves = |value: i128| (value.max(0) >> (POINT / 2), value.max(0) & ((1 << (POINT / 2)) - 1));
    let ((a_high, a_low), (b_high, b_low)) = (halves(a), halves(b));
    a_high * b_high + ((a_high * b_low + a_low * b_high + ((a_low * b_low) >> (POINT / 2))) >> (POINT / 2))
}

/// The law of the AND of two independent rows, or of their OR: sum over supersets or subsets, square, invert.
fn join<T>(law: &mut [T], and: bool, product: &impl Fn(&T, &T) -> T, budget: &Budget) -> Result<()>
where
    T: for<'a> AddAssign<&'a T> + for<'a> SubAssign<&'a T>,
{
    for inverse in [false, true] {
        for bit in 0..law.len().ilog2() {
            budget.check()?;
            for block in law.chunks_mut(2 << bit) {
                let (without, with) = block.split_at_mut(1 << bit);
                let (to, from) = if and { (without, with) } else { (with, without) };
                to.iter_mut()
                    .zip(&*from)
                    .for_each(|(to, from)| if inverse { *to -= from } else { *to += from });
            }
        }
        if !inverse {
            law.iter_mut().for_each(|weight| *weight = product(weight, weight));
        }
    }
    Ok(())
}

impl MinMax {
    /// Whether the sequence of Alice, and that of Bob, is recorded.
    fn recorded(self) -> [bool; 2] {
        [matches!(self.variant, Tree | BobCounts), matches!(self.variant, Tree | AliceCounts)]
    }

    /// The number of outcomes.
    pub fn outcomes(self) -> f64 {
        let records = |whole| if whole { 2_f64.powi(self.rounds as i32) } else { self.rounds as f64 + 1.0 };
        self.recorded().map(records).iter().product()
    }

    fn within(self, most: usize, what: &str) -> Result<()> {
        if self.rounds > most {
            return Err(Error::input(format!(
                "this variant is {what} for at most {most} rounds, not {}",
                self.rounds
            )));
        }
        Ok(())
    }

    /// Ab and aB: the weight of Bob's wins, by the law of a row that is indexed by the counting player's count.
    fn by_rows<T>(self, label: [T; 2], product: impl Fn(&T, &T) -> T, budget: &Budget) -> Result<T>
    where
        T: Clone + Default + for<'a> AddAssign<&'a T> + for<'a> SubAssign<&'a T>,
    {
        budget.admit(3.0 * size_of::<T>() as f64 * 2_f64.powi(self.rounds as i32 + 1), "the law of a row")?;
        let mut law = label.to_vec();
        for _ in 0..self.rounds {
            law = label.iter().flat_map(|bit| law.iter().map(|weight| product(weight, bit))).collect();
        }
        while law.len() > 2 {
            if self.variant == AliceCounts {
                join(&mut law, false, &product, budget)?;
            }
            let mut shorter = vec![T::default(); law.len() / 2];
            for (row, weight) in law.iter().enumerate() {
                let merged = if self.variant == AliceCounts { row & row >> 1 } else { row | row >> 1 };
                shorter[merged & (law.len() / 2 - 1)] += weight;
            }
            law = shorter;
            if self.variant == BobCounts {
                join(&mut law, true, &product, budget)?;
            }
        }
        Ok(law.swap_remove(1))
    }

    /// ab: Bob's wins among all labellings, each held in the bits of a word.
    fn enumerate(self) -> Vec<UBig> {
        let side = self.rounds + 1;
        let mut counts = vec![0_u64; side * side + 1];
        for labels in 0..1_u32 << (side * side) {
            let root = (0..self.rounds).fold(labels, |won, _| (won | won >> 1) & (won | won >> 1) >> side);
            counts[labels.count_ones() as usize] += u64::from(root & 1);
        }
        counts.into_iter().map(UBig::from).collect()
    }

    /// The weight of the labellings that Bob wins, when the labels 0 and 1 have these weights.
    fn weight(self, [zero, one]: [IBig; 2], budget: &Budget) -> Result<IBig> {
        self.within(self.variant.most_computed(), "computed")?;
        if self.outcomes() * (&zero + &one).to_string().len() as f64 > 1e6 {
            return Err(Error::input("the exact answer would have more than a million digits"));
        }
        Ok(match self.variant {
            Tree => {
                let round = |(won, all): (IBig, IBig), _| ((&won * (&all * 2_u8 - &won)).pow(2), all.pow(4));
                (0..self.rounds).fold((one.clone(), zero + one), round).0
            }
            Lattice => {
                let counts = self.enumerate();
                counts
                    .iter()
                    .enumerate()
                    .map(|(ones, count)| one.pow(ones) * zero.pow(counts.len() - 1 - ones) * count)
                    .sum()
            }
            _ => self.by_rows([zero, one], |a, b| a * b, budget)?,
        })
    }

    /// The labellings that Bob wins, by their number of 1s from none upwards.
    pub fn counts(self, budget: &Budget) -> Result<Vec<UBig>> {
        // With a weight of 2^outcomes on the label 1, the counts are the digits of the total.
        let bits = self.outcomes().min(1e4) as usize;
        let total = self.weight([IBig::ONE, IBig::ONE << bits], budget)?.unsigned_abs();
        Ok((0..=bits).map(|ones| (&total >> (ones * bits)) & ((UBig::ONE << bits) - 1_u8)).collect())
    }

    /// The exact probability that Bob wins.
    pub fn exact(self, p: &Fraction, budget: &Budget) -> Result<Fraction> {
        let weight = self.weight([p.denominator() - p.numerator(), p.numerator().clone()], budget)?;
        Ok(if p.is_int() { p.clone() } else { ratio(weight, p.denominator().pow(self.outcomes() as usize)) })
    }

    /// The probability that Bob wins, as a function of p.
    pub fn curve(self, budget: &Budget) -> Result<Curve> {
        self.within(self.variant.most_computed(), "computed")?;
        let counts = if self.variant == Lattice { self.enumerate() } else { Vec::new() };
        Ok(Curve {
            game: self,
            counts: counts.iter().map(|count| count.to_f64().value()).collect(),
            budget: budget.clone(),
        })
    }

    /// For each of some random boards, the least p at which Bob wins it, in increasing order.
    /// Each outcome gets a uniform number, and is Bob's when that is below p.
    pub fn sample(self, sampler: Sampler, budget: &Budget) -> Result<Known<Vec<f64>>> {
        self.within(self.variant.most_sampled(), "sampled")?;
        let side = self.rounds + 1;
        let size = if self.variant == Lattice { side * side } else { 3 * side * side };
        budget.admit((4 * size * rayon::current_num_threads()) as f64, "a board for each thread")?;
        let mut drawn = sampler.draw(budget, |rng| {
            let mut cells = vec![0; size];
            if self.variant == Lattice {
                cells.fill_with(|| rng.u32(..));
                for size in (1..side).rev() {
                    if size % 64 == 0 {
                        budget.check()?;
                    }
                    for row in 0..size {
                        let (upper, lower) = cells[row * side..].split_at_mut(side);
                        (0..size).for_each(|at| {
                            upper[at] = upper[at].min(upper[at + 1]).max(lower[at].min(lower[at + 1]))
                        });
                    }
                }
            } else {
                self.sample_row(self.rounds, &mut cells, rng, budget)?;
            }
            Ok((f64::from(cells[0]) + 0.5) / 2_f64.powi(32))
        })?;
        drawn.value.sort_by(f64::total_cmp);
        Ok(drawn)
    }

    /// Writes a random row, `left` rounds from the end, at the start of `cells`. The rest is scratch space.
    fn sample_row(self, left: usize, cells: &mut [u32], rng: &mut Rng, budget: &Budget) -> Result<()> {
        let len = if self.variant == Tree { 1 } else { self.rounds - left + 1 };
        match left {
            0 => {
                cells[..len].fill_with(|| rng.u32(..));
                return Ok(());
            }
            8 => budget.check()?,
            _ => {}
        }
        let (copies, stride) = if self.variant == Tree { (4, 1) } else { (2, len + 1) };
        (0..copies)
            .try_for_each(|copy| self.sample_row(left - 1, &mut cells[copy * stride..], rng, budget))?;
        let (bob, alice) = match self.variant {
            AliceCounts => (stride, 1),
            BobCounts => (1, stride),
            _ => (1, 2),
        };
        for at in 0..len {
            cells[at] = cells[at].min(cells[at + bob]).max(cells[at + alice].min(cells[at + alice + bob]));
        }
        Ok(())
    }

    /// Random labels, each Bob's with probability p.
    pub fn random_board(self, p: f64, seed: u64, budget: &Budget) -> Result<Vec<bool>> {
        budget.admit(8.0 * self.outcomes(), "the board")?;
        let mut rng = Rng::with_seed(seed);
        let (mut labels, size) = (Vec::new(), self.outcomes() as usize);
        while labels.len() < size {
            budget.check()?;
            labels.extend((labels.len()..size).take(1 << 20).map(|_| rng.f64() < p));
        }
        Ok(labels)
    }

    /// Whether Bob wins after each first move of Alice and each reply. The labels go by Alice's record, then
    /// Bob's; a sequence is a binary number with the first move highest. There is at least one round.
    pub fn replies(self, labels: &[bool], budget: &Budget) -> Result<[[bool; 2]; 2]> {
        if self.rounds == 0 {
            return Err(Error::input("a board needs at least one round"));
        }
        if labels.len() as f64 != self.outcomes() {
            let outcomes =
                if self.outcomes() < 1e15 { self.outcomes().to_string() } else { "over 10^15".into() };
            return Err(Error::input(format!(
                "a board needs a label for each outcome: {outcomes}, not {}",
                labels.len()
            )));
        }
        let ([alice, bob], mut won) = (self.recorded(), labels.to_vec());
        let records = |whole: bool, round: usize| if whole { 1 << round } else { round + 1 };
        let after = |whole: bool, record: usize, choice: usize| (record << usize::from(whole)) + choice;
        for round in (1..self.rounds).rev() {
            let cell = |a, b| {
                (0..2).all(|x| {
                    (0..2).any(|y| won[after(alice, a, x) * records(bob, round + 1) + after(bob, b, y)])
                })
            };
            let mut earlier = Vec::new();
            for a in 0..records(alice, round) {
                if a % 64 == 0 {
                    budget.check()?;
                }
                earlier.extend((0..records(bob, round)).map(|b| cell(a, b)));
            }
            won = earlier;
        }
        Ok([[won[0], won[1]], [won[2], won[3]]])
    }
}

/// The probability that Bob wins, in floats.
#[derive(Debug)]
pub struct Curve {
    game: MinMax,
    counts: Vec<f64>,
    budget: Budget,
}

impl Curve {
    /// The probability at p.
    pub fn at(&self, p: &Fraction) -> Result<f64> {
        let chance = match self.game.variant {
            _ if p.is_int() => p.near(),
            Tree => {
                // A round stretches an error by less than 2, so a bit for each is enough.
                let point = 2 * self.game.rounds + POINT;
                let start = (p * Fraction::from(UBig::ONE << point)).floor();
                let round = |won: IBig, done| {
                    self.budget.check_every(64, done)?;
                    Result::<IBig>::Ok(((&won * ((IBig::from(2) << point) - &won)) >> point).pow(2) >> point)
                };
                let won = (0..self.game.rounds).try_fold(start, round)?;
                (won >> (point - POINT)).to_f64().value() / 2_f64.powi(POINT as i32)
            }
            Lattice => {
                let (p, last) = (p.near(), self.counts.len() as i32 - 1);
                (0..)
                    .zip(&self.counts)
                    .map(|(ones, count)| count * p.powi(ones) * (1.0 - p).powi(last - ones))
                    .sum()
            }
            _ => {
                let one = i128::try_from((p * Fraction::from(UBig::ONE << POINT)).floor()).unwrap_or(0);
                let won = self.game.by_rows(
                    [(1 << POINT) - one, one],
                    |a, b| fixed_product(*a, *b),
                    &self.budget,
                )?;
                won as f64 / 2_f64.powi(POINT as i32)
            }
        };
        Ok(chance.clamp(0.0, 1.0))
    }

    /// The p at which Bob wins with this probability, to within 10^-9.
    pub fn point(&self, chance: f64) -> Result<f64> {
        let gap = |p: f64| {
            self.budget.check()?;
            Ok(self.at(&ratio((p * 2_f64.powi(60)) as u64, 1_u64 << 60))? - chance)
        };
        rising_root(gap, (0.0, 1.0), 1e-9)
    }
}

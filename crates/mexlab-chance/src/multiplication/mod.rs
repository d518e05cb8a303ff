//! The multiplication game. The casino and the player each pick a positive integer in secret, and the casino
//! wins if the product starts with a digit of its set. Logarithms turn the product into a turn of a circle,
//! so Benford's law gives the same result against every opponent.

mod mantissa;
mod table;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub use mantissa::{MOST_DIGITS, mantissa_distribution};
use mexlab_core::{Budget, Error, Known, Result, Text, UBig};
pub use table::Table;

use crate::{
    Fraction,
    matrix::{self, Equilibrium, Mixed},
    number::{Number, check_total, ratio, sum},
    sampler::Sampler,
};

/// The most numbers of one length that are listed.
const MOST_NUMBERS: u64 = 100_000_000;

/// A base, and the mantissas on which the casino wins.
#[derive(Clone, Debug)]
pub struct Multiplication {
    base: u64,
    /// Intervals of [1, base), in order and apart.
    wins: Vec<Range<Fraction>>,
}

/// What a strategy guarantees: the casino's chance at its extremes, each with a reply that brings it about.
#[derive(Clone, Debug, PartialEq)]
pub struct Guarantee<T> {
    /// The least chance, which is what the strategy secures for the casino.
    pub least: (T, UBig),
    /// The greatest, which is the most that it concedes when the player uses it.
    pub greatest: (T, UBig),
}

/// Reads a strategy: numbers with their weights, as in `1:1/4,4:3/4`, or with equal weights, as in `1,4`.
pub fn read_strategy(text: Text) -> Result<Mixed<UBig>> {
    let parts = text.items()?;
    let choice = |item: &Text| match item.split(&[':', '='])?[..] {
        [number, weight] => Ok((number.positive("a choice")?, weight.probability()?)),
        _ => Ok((item.positive("a choice")?, ratio(1, parts.len()))),
    };
    let mixed: Mixed<UBig> = parts.iter().map(choice).collect::<Result<_>>()?;
    check_total(text, &Vec::from_iter(mixed.iter().map(|(_, weight)| weight.clone()))).map(|()| mixed)
}

impl Multiplication {
    /// Reads the winning set in a base of 2 or more: digits, runs such as `1..3`, prefixes such as `25`, and
    /// intervals of mantissas such as `1.5:2.5`.
    pub fn read(base: u64, text: Text) -> Result<Self> {
        let prefix = |item: Text| {
            let item = item.slice(0..item.as_str().strip_suffix(".0").map_or(item.len(), str::len));
            let digit = item.as_str().parse().ok().filter(|&digit| digit < base);
            let numeral = || (base <= 36).then(|| u64::from_str_radix(item.as_str(), base as u32).ok())?;
            let number =
                digit.or_else(numeral).filter(|&number| number > 0 && !item.as_str().starts_with('0'));
            let number =
                number.ok_or_else(|| item.error(format!("no number starts with `{item}` in base {base}")))?;
            let scale = base.pow(number.ilog(base));
            Ok::<_, Error>(ratio(number, scale)..ratio(u128::from(number) + 1, scale))
        };
        let mut wins = text.list(|item| {
            let interval = match (item.as_str().find(".."), item.as_str().find(':')) {
                (Some(at), _) => {
                    prefix(item.slice(0..at).trim())?.start..prefix(item.skip(at + 2).trim())?.end
                }
                (_, Some(at)) => item.slice(0..at).trim().fraction()?..item.skip(at + 1).trim().fraction()?,
                _ => prefix(item)?,
            };
            if interval.is_empty() || interval.start < Fraction::ONE || interval.end > base.into() {
                return Err(item.error(format!("`{item}` is not a rising interval between 1 and {base}")));
            }
            Ok(interval)
        })?;
        wins.sort_by(|a, b| a.start.cmp(&b.start));
        wins.dedup_by(|next, kept| {
            let joins = next.start <= kept.end;
            if joins && next.end > kept.end {
                kept.end = next.end.clone();
            }
            joins
        });
        Ok(Self { base, wins })
    }

    /// The winning mantissas.
    pub fn intervals(&self) -> &[Range<Fraction>] {
        &self.wins
    }

    fn log(&self, excess: f64) -> f64 {
        excess.ln_1p() / ((self.base - 1) as f64).ln_1p()
    }

    /// The casino's chance when both may pick any number: the Benford measure of its set.
    pub fn value(&self) -> f64 {
        let growth = self.wins.iter().fold(Fraction::ONE, |growth, wins| growth * &wins.end / &wins.start);
        self.log((growth - Fraction::ONE).near())
    }

    /// How far from the value the Benford strategy on numbers of this length can be.
    pub fn benford_error(&self, digits: u32) -> f64 {
        let ends = self.wins.first().zip(self.wins.last());
        let wraps = ends.is_some_and(|(first, last)| first.start.is_one() && last.end == self.base.into());
        (self.wins.len() - usize::from(wraps)) as f64
            * self.log((self.base as f64).powf(1.0 - f64::from(digits)))
    }

    /// The numbers of this length, if they are few enough to list.
    pub fn numbers(&self, digits: u32) -> Result<Range<u64>> {
        let end = self.base.checked_pow(digits).filter(|&end| digits > 0 && end <= MOST_NUMBERS);
        end.map(|end| end / self.base..end).ok_or_else(|| {
            Error::input(format!(
                "{digits} digits in base {} are past the limit of {MOST_NUMBERS} numbers",
                self.base
            ))
        })
    }

    /// The Benford strategy on numbers of this length: k has the weight log(1 + 1/k).
    pub fn benford(&self, digits: u32, budget: &Budget) -> Result<Vec<(UBig, f64)>> {
        let numbers = self.numbers(digits)?;
        budget.admit(numbers.end as f64 * 50.0, "the strategy")?;
        Ok(numbers.map(|number| (number.into(), self.log(1.0 / number as f64))).collect())
    }

    /// Draws from the Benford strategy, of any length, by thinning uniform numbers.
    pub fn sample(&self, digits: u32, sampler: Sampler, budget: &Budget) -> Result<Known<Vec<UBig>>> {
        budget.admit(sampler.samples as f64 * (100.0 + 4.0 * f64::from(digits)), "the list of samples")?;
        let least = UBig::from(self.base).pow(digits as usize - 1);
        sampler.draw(budget, |rng| {
            // The first digit follows the law itself, so at least half of the draws are kept.
            let first = ((self.base as f64).powf(rng.f64()) as u64).clamp(1, self.base - 1);
            loop {
                let number = (1..digits)
                    .fold(UBig::from(first), |number, _| number * self.base + rng.u64(..self.base));
                let (lowest, size) = (&least * first, |number: &UBig| number.to_f64().value().min(1e18));
                let shape = |number: &UBig| size(number) * size(number).recip().ln_1p();
                if rng.f64() * shape(&lowest) < ratio(lowest.clone(), number.clone()).near() * shape(&number)
                {
                    return Ok(number);
                }
            }
        })
    }

    /// The products of two numbers of these lengths that win, as intervals in order.
    fn winning_products(&self, digits: [u32; 2]) -> Vec<Range<u64>> {
        let scaled = |power: u32| {
            let whole = move |end: &Fraction| {
                u64::try_from((end * Fraction::from(self.base.pow(power))).ceil()).unwrap_or(u64::MAX)
            };
            self.wins.iter().map(move |wins| whole(&wins.start)..whole(&wins.end))
        };
        [2, 1].into_iter().flat_map(|less| scaled(digits[0] + digits[1] - less)).collect()
    }

    /// How many pairs of numbers of these lengths the casino wins, and how many pairs there are.
    pub fn count(&self, digits: [u32; 2], budget: &Budget) -> Result<(u64, u64)> {
        let (short, long) =
            (self.numbers(digits[0].min(digits[1]))?, self.numbers(digits[0].max(digits[1]))?);
        let mut count = 0;
        for products in self.winning_products(digits) {
            budget.check()?;
            let partner = |x: u64, product: u64| product.div_ceil(x).clamp(long.start, long.end);
            count +=
                short.clone().map(|x| partner(x, products.end) - partner(x, products.start)).sum::<u64>();
        }
        Ok((count, (short.end - short.start) * (long.end - long.start)))
    }

    /// Solves the game in which the casino and the player pick numbers of these lengths.
    pub fn solve(&self, digits: [u32; 2], budget: &Budget) -> Result<Equilibrium<u64>> {
        let (rows, columns) = (self.numbers(digits[0])?, self.numbers(digits[1])?);
        let (row, column) = (|at: usize| rows.start + at as u64, |at: usize| columns.start + at as u64);
        let products = self.winning_products(digits);
        let payoff = |x: usize, y: usize| {
            let product = row(x) * column(y);
            let next = products.get(products.partition_point(|wins| wins.end <= product));
            Fraction::whole(next.is_some_and(|wins| wins.start <= product).into())
        };
        let size = ((rows.end - rows.start) as usize, (columns.end - columns.start) as usize);
        Ok(matrix::solve(size, payoff, budget)?.named(row, column))
    }

    /// What a strategy guarantees against all positive integers. As the reply's mantissa runs from 1 to the
    /// base, the casino's chance steps only where some product meets an end of the winning set.
    pub fn guarantee<T: Number>(&self, strategy: &[(UBig, T)], budget: &Budget) -> Result<Guarantee<T>> {
        budget.admit(300.0 * strategy.len() as f64 * self.wins.len() as f64, "the sweep")?;
        let (base, mut steps, mut opening) = (Fraction::from(self.base), Vec::new(), Vec::new());
        for (number, weight) in strategy {
            budget.check()?;
            let whole_base = UBig::from(self.base);
            let mantissa = ratio(number.clone(), whole_base.pow(number.ilog(&whole_base)));
            for wins in &self.wins {
                opening.extend(wins.contains(&mantissa).then(|| weight.clone()));
                for (end, change) in [(&wins.start, weight.clone()), (&wins.end, T::whole(0) - weight)] {
                    let place = if *end < mantissa { end * &base / &mantissa } else { end / &mantissa };
                    steps.extend((!place.is_one() && place < base).then(|| (place.near(), place, change)));
                }
            }
        }
        steps.push((self.base as f64, base.clone(), T::whole(0)));
        steps.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then_with(|| a.1.cmp(&b.1)));
        let (mut chance, mut from) = (sum(opening), &Fraction::ONE);
        let mut extremes = [0, 1].map(|_| (chance.clone(), from, &steps[0].1));
        for (_, place, change) in &steps {
            if place != from {
                let beyond = [chance < extremes[0].0, chance > extremes[1].0];
                (0..2)
                    .filter(|&side| beyond[side])
                    .for_each(|side| extremes[side] = (chance.clone(), from, place));
            }
            (chance, from) = (chance + change, place);
        }
        let [least, greatest] = extremes.map(|(chance, from, to)| {
            let (mut from, mut to) = (from.clone(), to.clone());
            while Fraction::from(from.ceil()) >= to {
                (from, to) = (from * &base, to * &base);
            }
            (chance, from.ceil().into_parts().1)
        });
        Ok(Guarantee { least, greatest })
    }
}

//! The Frobenius coin problem: which amounts some coins can pay, and where the last gap among them ends.
//!
//! It is NP-hard in general. Two or three coins of any size take Euclid's algorithm, and more take a table with
//! a place for each residue of the least coin.

use std::collections::VecDeque;

use mexlab_core::{
    Budget, IBig, Result, UBig,
    number::gcd,
    ops::{ExtendedGcd, RemEuclid},
};

/// The largest least coin for which the table of residues is made.
const MOST_RESIDUES: usize = 1 << 25;

/// With three large coins, the amounts of a window are tried one by one up to this width.
const WIDEST_WINDOW: usize = 1000;

/// Coins with no common divisor.
pub(super) struct Coins {
    /// In increasing order, without some that the others can pay.
    coins: Vec<UBig>,
    /// The least payable amount in each residue of the least coin, once it is needed.
    least_payable: Vec<UBig>,
}

fn ceiling(top: &UBig, bottom: &UBig) -> UBig {
    (top + bottom - 1_u8) / bottom
}

fn inverse(value: &UBig, modulus: &UBig) -> UBig {
    let (_, inverse, _) = value.gcd_ext(modulus);
    inverse.rem_euclid(IBig::from(modulus.clone()))
}

/// The least y with (`start` - y·`step`) mod `modulus` < `width`, by Euclid's algorithm.
fn first_hit(
    start: &UBig,
    step: &UBig,
    modulus: &UBig,
    width: &UBig,
    budget: &Budget,
) -> Result<Option<UBig>> {
    let mut high = start % modulus;
    if high < *width {
        return Ok(Some(UBig::ZERO));
    }
    // Each round asks for the least y with low <= y·step mod modulus <= high.
    let (mut low, mut step, mut modulus) = (&high + 1_u8 - width, step % modulus, modulus.clone());
    let (mut rounds, bytes) = (Vec::new(), 24 * modulus.as_words().len());
    while !step.is_zero() {
        let least = ceiling(&low, &step);
        if &least * &step <= high {
            let unwind = |laps: UBig, (low, step, modulus): (UBig, UBig, UBig)| {
                ceiling(&(low + modulus * laps), &step)
            };
            return Ok(Some(rounds.into_iter().rev().fold(least, unwind)));
        }
        // No multiple of the step lies between the ends, so ask how many laps of the modulus it takes.
        let next = (&step - &high % &step, &step - &low % &step, &modulus % &step, step.clone());
        rounds.push((low, step, modulus));
        (low, high, step, modulus) = next;
        if rounds.len() % 256 == 0 {
            budget.check().and_then(|()| budget.check_memory(rounds.len() * bytes))?;
        }
    }
    Ok(None)
}

/// Whether the coins `a` and `b` pay one of the `width` amounts up to `last`.
fn pair_pays(a: &UBig, b: &UBig, last: &UBig, width: &UBig, budget: &Budget) -> Result<bool> {
    Ok(first_hit(last, b, a, width, budget)?.is_some_and(|count| count * b <= *last))
}

/// The end of the last gap wider than `width` among the sums of coprime `a` < `b`, where `width` < `a`.
///
/// Each further coin b adds a point to the circle of residues mod a. By the three-distance theorem the gaps
/// between the points shrink as in Euclid's algorithm, and one point splits the last wide gap.
fn pair_gap_end(a: &UBig, b: &UBig, width: &UBig) -> UBig {
    // For the nearest point above 0 and the nearest below: its distance, and its number of coins.
    let (mut above, mut below) = ((b % a, UBig::ONE), (a.clone(), UBig::ZERO));
    while above.0 > *width || below.0 > *width {
        let (far, near) = if above.0 > below.0 { (&mut above, &below) } else { (&mut below, &above) };
        let steps = ceiling(&(&far.0 - width.max(&near.0)), &near.0);
        *far = (&far.0 - &steps * &near.0, &far.1 + steps * &near.1);
    }
    (above.1 + below.1 - 1_u8) * b + below.0 - a
}

/// Three coins, after Johnson's reduction and Rødseth's algorithm.
struct Triple {
    /// The first two divided by their common divisor, and the third.
    coins: [UBig; 3],
    divisor: UBig,
    /// The least payable amounts mod a are x·b + y·c, with (x, y) below one of these two corners.
    corners: [(UBig, UBig); 2],
}

impl Triple {
    fn new(a: &UBig, b: &UBig, c: &UBig) -> Self {
        let divisor = gcd(a, b);
        let (a, b) = (a / &divisor, b / &divisor);
        // Each pair (s, p) has s·b = p·c mod a. They run down a continued fraction until s·b <= p·c.
        let (mut last, mut next) = ((a.clone(), UBig::ZERO), (c * inverse(&b, &a) % &a, UBig::ONE));
        while &next.0 * &b > &next.1 * c {
            let (fall, rise) = (&last.0 - &next.0, &next.1 - &last.1);
            if fall <= next.0 {
                // A run of quotients 2 is an arithmetic progression, and may be far too long to step through.
                let surplus = &next.0 * &b - &next.1 * c;
                let steps = (&next.0 / &fall).min(ceiling(&surplus, &(&fall * &b + &rise * c)));
                next = (&next.0 - &steps * &fall, &next.1 + steps * &rise);
                last = (&next.0 + fall, &next.1 - rise);
            } else {
                let quotient = ceiling(&last.0, &next.0);
                let after = (&quotient * &next.0 - &last.0, quotient * &next.1 - &last.1);
                last = std::mem::replace(&mut next, after);
            }
        }
        let corners = [(&last.0 - &next.0, next.1.clone()), (last.0, next.1 - last.1)];
        Self { coins: [a, b, c.clone()], divisor, corners }
    }

    /// One more than the Frobenius number.
    fn conductor(&self) -> UBig {
        let [a, b, c] = &self.coins;
        let [first, second] = self.corners.each_ref().map(|(x, y)| (x - 1_u8) * b + (y - 1_u8) * c);
        &self.divisor * first.max(second) + (&self.divisor - 1_u8) * c + 1_u8 - &self.divisor * a
    }

    fn pays(&self, amount: &UBig, budget: &Budget) -> Result<bool> {
        let [a, b, c] = &self.coins;
        let forced = amount * inverse(c, &self.divisor) % &self.divisor * c;
        if forced > *amount {
            return Ok(false);
        }
        let (amount, per_b) = ((amount - forced) / &self.divisor, inverse(b, a));
        for (columns, rows) in &self.corners {
            let hit = first_hit(&(&amount * &per_b), &(c * &per_b), a, columns, budget)?;
            if let Some(paid) = hit.filter(|y| y < rows).map(|y| y * c).filter(|paid| *paid <= amount) {
                let rest = &amount - paid;
                if &rest * &per_b % a * b <= rest {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

impl Coins {
    /// Coins in increasing order, with no common divisor.
    pub fn new(given: Vec<UBig>, budget: &Budget) -> Result<Self> {
        let mut coins: Vec<UBig> = Vec::new();
        for coin in given {
            let spare = match &coins[..] {
                [] => false,
                [a] => (&coin % a).is_zero(),
                [a, b] | [a, b, _] => pair_pays(a, b, &coin, &UBig::ONE, budget)?,
                _ => false,
            };
            coins.extend((!spare).then_some(coin));
        }
        Ok(Self { coins, least_payable: Vec::new() })
    }

    /// Schur's bound: every amount from this one on is payable.
    pub fn surely_payable(&self) -> UBig {
        (&self.coins[0] - 1_u8) * (&self.coins[self.coins.len() - 1] - 1_u8)
    }

    fn has_table(&self, budget: &Budget) -> bool {
        usize::try_from(&self.coins[0]).is_ok_and(|least| {
            let words = self.coins[self.coins.len() - 1].as_words().len();
            least <= MOST_RESIDUES && budget.fits(least as f64 * (48 + 8 * words) as f64)
        })
    }

    /// Whether [`Coins::pays_within`] can answer for any window of this width.
    pub fn decides(&self, width: &UBig, budget: &Budget) -> bool {
        self.coins.len() < 3
            || self.has_table(budget)
            || self.coins.len() == 3 && *width <= WIDEST_WINDOW.into()
    }

    /// The round-robin algorithm of Böcker and Lipták.
    fn table(&mut self, budget: &Budget) -> Result<&[UBig]> {
        if self.least_payable.is_empty() {
            let (least, unreached) = (&self.coins[0], self.surely_payable() + &self.coins[0]);
            let size = usize::try_from(least).unwrap_or(MOST_RESIDUES);
            let (mut table, task) = (vec![unreached; size], budget.task("residues", None));
            table[0] = UBig::ZERO;
            for coin in &self.coins[1..] {
                let step = coin % size;
                if table[step] <= *coin {
                    continue;
                }
                let cycles = usize::try_from(gcd(coin, least)).unwrap_or(1);
                for first in 0..cycles {
                    // The least entry of a cycle is final, so one lap from it is enough.
                    let mut at = (first..size).step_by(cycles).min_by_key(|&at| &table[at]).unwrap_or(first);
                    for done in 1..size / cycles {
                        let amount = &table[at] + coin;
                        at = if at + step < size { at + step } else { at + step - size };
                        if amount < table[at] {
                            table[at] = amount;
                        }
                        if done % (1 << 16) == 0 {
                            task.advance(1 << 16)?;
                        }
                    }
                }
                budget.check()?;
            }
            self.least_payable = table;
        }
        Ok(&self.least_payable)
    }

    /// Whether one of the `width` amounts up to `last` is payable. None where that is too hard to decide.
    pub fn pays_within(&mut self, last: &UBig, width: &UBig, budget: &Budget) -> Result<Option<bool>> {
        if last < width || *last >= self.surely_payable() {
            return Ok(Some(true));
        }
        let amounts = || (0..usize::try_from(width).unwrap_or(usize::MAX)).map(|back| last - back);
        Ok(match &self.coins[..] {
            [a, b] => Some(pair_pays(a, b, last, width, budget)?),
            [a, b, c] if *width <= WIDEST_WINDOW.into() => {
                let triple = Triple::new(a, b, c);
                Some(
                    amounts().try_fold(false, |paid, amount| {
                        Result::<_>::Ok(paid || triple.pays(&amount, budget)?)
                    })?,
                )
            }
            _ if self.has_table(budget) => {
                let table = self.table(budget)?;
                Some(amounts().any(|amount| table[&amount % table.len()] <= amount))
            }
            _ => None,
        })
    }

    /// The first payable amount after the last run of `width` that are not; 0 if there is no such run. With a
    /// width of 1 that is one more than the Frobenius number. None where it is too hard to find.
    pub fn gap_end(&mut self, width: &UBig, budget: &Budget) -> Result<Option<UBig>> {
        Ok(match &self.coins[..] {
            [least, ..] if least <= width => Some(UBig::ZERO),
            [a, b] => Some(pair_gap_end(a, b, width)),
            [a, b, c] if width.is_one() => Some(Triple::new(a, b, c).conductor()),
            _ if self.has_table(budget) => {
                // The last empty window on given residues ends one lap before the first of them is paid.
                let (width, table) = (usize::try_from(width).unwrap_or(1), self.table(budget)?);
                let (size, mut end) = (table.len(), UBig::ZERO);
                let mut rising: VecDeque<(usize, UBig)> = VecDeque::new();
                for at in 0..size + width - 1 {
                    let key = &table[at % size] + (2 * size - at);
                    while rising.pop_back_if(|(_, other)| *other >= key).is_some() {}
                    rising.push_back((at, key));
                    rising.pop_front_if(|(first, _)| *first + width <= at);
                    if at + 1 >= width {
                        end = end.max(&rising[0].1 + (at + 1));
                    }
                }
                Some(end - 3 * size)
            }
            _ => None,
        })
    }
}

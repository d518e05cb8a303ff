//! The infinite sets of moves.

use std::{fmt, iter::successors};

use mexlab_core::{Budget, Claim, Error, Known, Result, UBig, number::within_limit, ops::BitTest};

use super::Formula;
use crate::bits;

/// An infinite set of positive integers.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum InfiniteSet {
    /// 1, 4, 9, 16, ...
    Squares,
    /// 1, 8, 27, 64, ...
    Cubes,
    /// 1, 3, 6, 10, ...
    Triangular,
    /// 2, 3, 5, 7, ...
    Primes,
    /// 1, 2, 3, 5, 8, ...
    Fibonacci,
    /// The numbers m for which 1 to m are all sums of distinct divisors of m: 1, 2, 4, 6, 8, 12, ...
    Practical,
    /// The sums of distinct powers of 4: 1, 4, 5, 16, ...
    MoserDeBruijn,
    /// The powers of a base of at least 2, from 1.
    Powers(UBig),
    /// The values of a formula at 1, 2, 3, ...
    Formula(Formula),
}

impl InfiniteSet {
    /// Why neither the values nor the outcomes can have a period, where that is known.
    ///
    /// If a multiple of the period were a move, it would join two heaps of equal value. Outcomes that end as
    /// all N escape this, but finitely many P-positions cannot be reached from every heap by moves of density 0.
    pub fn aperiodic(&self) -> Option<Claim> {
        let why = match self {
            Self::Squares => "p^2",
            Self::Cubes => "p^3",
            Self::Triangular => "p(2p+1)",
            Self::Fibonacci => "some Fibonacci multiple of p",
            Self::Practical => "p times a large power of 2",
            Self::MoserDeBruijn => "a multiple of p that sums distinct powers of 4",
            _ => return None,
        };
        Some(
            Claim::proved("multiples")
                .noting(format!("with a period p, a move of {why} would join two P-positions")),
        )
    }

    /// The members of a set that grows exponentially, in increasing order.
    fn sparse_members(&self) -> Option<Box<dyn Iterator<Item = UBig> + '_>> {
        let pairs = || {
            successors(Some((UBig::ONE, UBig::from(2_u8))), |(this, next)| Some((next.clone(), this + next)))
        };
        match self {
            Self::Fibonacci => Some(Box::new(pairs().map(|(this, _)| this))),
            Self::Powers(base) => {
                Some(Box::new(successors(Some(UBig::ONE), move |power| Some(power * base))))
            }
            _ => None,
        }
    }

    /// The members below `end`, with the grounds for there being no others.
    pub(super) fn moves_below(&self, end: usize, budget: &Budget) -> Result<Known<Vec<usize>>> {
        // A move is held twice: in order, and grouped for the kernel.
        let admit = |count: f64| budget.admit(16.0 * count, "the list of moves");
        let by_index = |term: fn(u128) -> u128| {
            (1..).map(term).take_while(|&term| term < end as u128).map(|term| term as usize).collect()
        };
        let dense = end as f64 * 1.5 / (end as f64 + 2.0).ln();
        let moves = match self {
            Self::Formula(formula) => return formula.terms_below(end, budget),
            Self::Primes => admit(dense).and_then(|()| primes_below(end, budget))?,
            Self::Practical => admit(dense).and_then(|()| practical_below(end, budget))?,
            Self::Squares => admit((end as f64).sqrt()).map(|()| by_index(|k| k * k))?,
            Self::Cubes => admit((end as f64).cbrt()).map(|()| by_index(|k| k * k * k))?,
            Self::Triangular => admit((2.0 * end as f64).sqrt()).map(|()| by_index(|k| k * (k + 1) / 2))?,
            Self::MoserDeBruijn => {
                admit(2.0 * (end as f64).sqrt())?;
                by_index(|k| bits::ones_of(k as u64).map(|place| 1 << (2 * place)).sum())
            }
            _ => self
                .sparse_members()
                .into_iter()
                .flatten()
                .map_while(|step| usize::try_from(step).ok().filter(|&step| step < end))
                .collect(),
        };
        Ok(Claim::proved("table").of(moves))
    }

    /// The members up to `last`.
    pub(crate) fn moves_up_to(&self, last: &UBig, budget: &Budget) -> Result<Vec<UBig>> {
        if let Some(members) = self.sparse_members() {
            budget.admit((last.bit_len() as f64).powi(2) / 2.0, "the list of moves")?;
            return Ok(members.take_while(|step| step <= last).collect());
        }
        budget.admit(
            last.to_f64().value() * if matches!(self, Self::MoserDeBruijn) { 1e-3 } else { 0.3 },
            "a table of all heaps up to this one",
        )?;
        let end =
            usize::try_from(last + 1_u8).map_err(|_| Error::input("this heap is past the limit of 2^64"))?;
        let moves = self.moves_below(end, budget)?.value;
        budget.admit(160.0 * moves.len() as f64, "the list of moves")?;
        Ok(moves.into_iter().map(UBig::from).collect())
    }

    /// The `count` least members.
    pub fn first(&self, count: usize, budget: &Budget) -> Result<Vec<UBig>> {
        if let Self::Formula(formula) = self {
            return formula.first(count, budget);
        }
        if let Some(members) = self.sparse_members() {
            let mut bytes = 0;
            let held = |member: UBig| {
                bytes += 32 + member.bit_len() / 8;
                budget.check_memory(bytes).and_then(|()| within_limit(member))
            };
            return members.take(count).map(held).collect();
        }
        let mut end = 64_usize;
        loop {
            let moves = self.moves_below(end, budget)?.value;
            if moves.len() >= count {
                return Ok(moves[..count].iter().map(|&step| step.into()).collect());
            }
            end = end.checked_mul(2).ok_or_else(|| Error::input("these moves are past the limit of 2^63"))?;
        }
    }
}

/// The sieve of Eratosthenes on the odd numbers.
fn primes_below(end: usize, budget: &Budget) -> Result<Vec<usize>> {
    let mut composite = vec![0; end.div_ceil(128) + 1];
    composite[0] = 1;
    for prime in (3..=end.isqrt()).step_by(2) {
        if !bits::get(&composite, prime / 2) {
            (prime * prime / 2..end / 2).step_by(prime).for_each(|half| bits::set(&mut composite, half));
            budget.check()?;
        }
    }
    composite.iter_mut().for_each(|word| *word = !*word);
    Ok([2]
        .into_iter()
        .chain(bits::ones(&composite).map(|half| 2 * half + 1))
        .take_while(|&prime| prime < end)
        .collect())
}

/// By Stewart's rule: each prime factor is at most one more than the divisor sum of the smaller factors.
fn practical_below(end: usize, budget: &Budget) -> Result<Vec<usize>> {
    // A factor p needs a cofactor whose divisor sum is at least p - 1, and that is below 8 times the cofactor.
    let primes = primes_below(3 * end.isqrt() + 4, budget)?;
    // A practical number, its divisor sum, and the place of the least prime that may still join it.
    let (mut open, mut found) = (vec![(1, 1, 0)], Vec::new());
    while let Some((number, divisor_sum, next)) = open.pop() {
        found.extend((number < end).then_some(number));
        for (at, &prime) in primes.iter().enumerate().skip(next) {
            if prime > divisor_sum + 1 || number * prime >= end {
                break;
            }
            let powers = successors(Some((number * prime, prime + 1)), |&(multiple, sum)| {
                Some((multiple.checked_mul(prime)?, sum * prime + 1))
            });
            open.extend(
                powers
                    .take_while(|&(multiple, _)| multiple < end)
                    .map(|(multiple, sum)| (multiple, divisor_sum * sum, at + 1)),
            );
        }
    }
    found.sort_unstable();
    Ok(found)
}

/// The nim-value under the Moser-de Bruijn moves: the heap's base-4 digits mod 2, read in binary.
pub(super) fn moser_de_bruijn_value(heap: &UBig) -> Result<u32> {
    let heap = u64::try_from(heap)
        .map_err(|_| Error::input("this heap is past the limit of 2^64, where nim-values pass 32 bits"))?;
    Ok((0..32).map(|place| ((heap >> (2 * place) & 1) as u32) << place).sum())
}

impl fmt::Display for InfiniteSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Squares => "squares",
            Self::Cubes => "cubes",
            Self::Triangular => "triangular",
            Self::Primes => "primes",
            Self::Fibonacci => "fibonacci",
            Self::Practical => "practical",
            Self::MoserDeBruijn => "moser-de-bruijn",
            Self::Powers(base) => return write!(f, "powers({base})"),
            Self::Formula(formula) => return write!(f, "seq({formula})"),
        })
    }
}

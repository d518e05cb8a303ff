//! The groups in which heaps multiply: the units modulo m, and those of a finite field.

use mexlab_core::{Error, Result, UBig, number::prime_factors};

/// A group of units, each coded as a positive integer below `size`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Units {
    size: u64,
    /// The primes that divide the size.
    primes: Vec<u64>,
    /// For a field, the code of its polynomial.
    polynomial: Option<u64>,
}

/// The coefficients of a polynomial, from the constant term up.
fn digits(code: u64, p: u64) -> Vec<u64> {
    std::iter::successors(Some(code), |rest| Some(rest / p))
        .take_while(|&rest| rest > 0)
        .map(|rest| rest % p)
        .collect()
}

/// The code of the remainder after division by a monic polynomial.
fn remainder(mut terms: Vec<u64>, monic: &[u64], p: u64) -> u64 {
    while terms.len() >= monic.len() {
        let (lead, start) = (terms[terms.len() - 1], terms.len() - monic.len());
        terms[start..]
            .iter_mut()
            .zip(monic)
            .for_each(|(term, factor)| *term = (*term + (p - lead) * factor) % p);
        terms.pop();
    }
    terms.iter().rev().fold(0, |code, term| code * p + term)
}

/// The least monic polynomial of lower degree that divides this one.
fn factor(polynomial: u64, p: u64) -> Option<u64> {
    let terms = digits(polynomial, p);
    let mut monic = (1..=(terms.len() as u32 - 1) / 2).flat_map(|degree| p.pow(degree)..2 * p.pow(degree));
    monic.find(|&divisor| remainder(terms.clone(), &digits(divisor, p), p) == 0)
}

impl Units {
    /// The largest modulus.
    pub const MAX_MODULUS: u64 = 1_000_000_000_000_000;
    /// The largest field.
    pub const MAX_FIELD: u64 = 1 << 32;

    /// The units modulo m, for m from 2.
    pub fn modular(m: u64) -> Self {
        Self { size: m, primes: prime_factors(m), polynomial: None }
    }

    /// The field of q elements, by a monic irreducible polynomial: the least one, if none is given.
    pub fn field(q: u64, polynomial: Option<u64>) -> Result<Self> {
        let [p] = prime_factors(q)[..] else {
            return Err(Error::input(format!("a field has a prime power of elements, and {q} is none")));
        };
        let least = || (q..2 * q).find(|&code| factor(code, p).is_none()).unwrap_or(q);
        let polynomial = polynomial.unwrap_or_else(least);
        let fault = match polynomial {
            _ if !(q..2 * q).contains(&polynomial) => {
                format!("must be monic of degree {}: from {q} to {}", q.ilog(p), 2 * q - 1)
            }
            _ => match factor(polynomial, p) {
                Some(divisor) => {
                    format!("must be irreducible, and the polynomial {divisor} divides {polynomial}")
                }
                None => return Ok(Self { size: q, primes: vec![p], polynomial: Some(polynomial) }),
            },
        };
        Err(Error::input(format!("the modulus {fault}")).with_help(format!("modulus={} will do", least())))
    }

    /// The modulus, or the number of elements of the field.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// For a field, the code of its polynomial.
    pub fn polynomial(&self) -> Option<u64> {
        self.polynomial
    }

    /// The prime powers whose product is the modulus. A field has none.
    pub fn prime_powers(&self) -> Vec<u64> {
        let power = |&p: &u64| {
            (1..=self.size.ilog(p)).map(|times| p.pow(times)).rfind(|&power| self.size.is_multiple_of(power))
        };
        self.primes.iter().filter(|_| self.polynomial.is_none()).filter_map(power).collect()
    }

    /// Whether a heap may occur.
    pub fn admits(&self, heap: &UBig) -> bool {
        match self.polynomial {
            Some(_) => !heap.is_zero() && *heap < self.size.into(),
            None => self.primes.iter().all(|&p| heap % p != 0),
        }
    }

    pub(super) fn times(&self, a: u64, b: u64) -> u64 {
        let Some(polynomial) = self.polynomial else {
            return (u128::from(a) * u128::from(b) % u128::from(self.size)) as u64;
        };
        let p = self.primes[0];
        let (a, b) = (digits(a, p), digits(b, p));
        let mut terms = vec![0; a.len() + b.len()];
        for (shift, a) in a.iter().enumerate() {
            terms[shift..].iter_mut().zip(&b).for_each(|(term, b)| *term = (*term + a * b) % p);
        }
        remainder(terms, &digits(polynomial, p), p)
    }

    /// The product of some heaps in the group.
    pub fn product(&self, heaps: &[UBig]) -> u64 {
        heaps.iter().fold(1, |product, heap| self.times(product, heap % self.size))
    }

    pub(super) fn inverse(&self, unit: u64) -> u64 {
        let exponent = self.rank(self.size) - 1;
        (0..u64::BITS - exponent.leading_zeros()).rev().fold(1, |power, place| {
            self.times(self.times(power, power), if exponent >> place & 1 == 1 { unit } else { 1 })
        })
    }

    /// The number of units below a positive `code`.
    pub fn rank(&self, code: u64) -> u64 {
        fn coprime(most: u64, primes: &[u64]) -> u64 {
            match primes {
                [p, rest @ ..] if most > 0 => coprime(most, rest) - coprime(most / p, rest),
                _ => most,
            }
        }
        coprime(code - 1, if self.polynomial.is_some() { &[] } else { &self.primes })
    }

    /// The unit of a given rank, if there are that many.
    pub fn ranked(&self, rank: u64) -> Option<u64> {
        let (mut low, mut high) = (1, self.size);
        while low < high {
            let middle = low.midpoint(high);
            if self.rank(middle + 1) > rank { high = middle } else { low = middle + 1 }
        }
        (low < self.size).then_some(low)
    }
}

//! Exact linear systems, by Dixon's p-adic lifting: one elimination modulo a prime, then a digit at a time.

use crate::{Budget, Fraction, IBig, Result, UBig, number::integers, ops::*};

/// A row of a system: the columns that are not 0, and the right side.
struct Row {
    terms: Vec<(usize, IBig)>,
    right: IBig,
}

/// The solution of a square system whose rows end with their right sides, or `None` if it is singular
/// modulo each of three primes. A solution is checked before it is returned.
pub fn solve(system: &[Vec<Fraction>], budget: &Budget) -> Result<Option<Vec<Fraction>>> {
    let row = |row: &Vec<Fraction>| {
        let mut terms = integers(row.iter()).0;
        let right = terms.pop().unwrap_or_default();
        Row { terms: terms.into_iter().enumerate().filter(|(_, term)| !term.is_zero()).collect(), right }
    };
    let rows: Vec<Row> = system.iter().map(row).collect();
    for attempt in [lift::<2_147_483_629>, lift::<2_147_483_587>, lift::<2_147_483_579>] {
        if let Some(solution) = attempt(&rows, budget)? {
            return Ok(Some(solution));
        }
    }
    Ok(None)
}

fn residue<const P: u64>(value: &IBig) -> u64 {
    (value % P as i64).rem_euclid(P as i64) as u64
}

fn reciprocal<const P: u64>(value: u64) -> u64 {
    (0..32)
        .rev()
        .fold(1, |power, bit| power * power % P * if (P - 2) >> bit & 1 == 1 { value } else { 1 } % P)
}

fn dot<const P: u64>(left: &[u64], right: &[u64]) -> u64 {
    (left.iter().zip(right).map(|(a, b)| u128::from(a * b)).sum::<u128>() % u128::from(P)) as u64
}

fn lift<const P: u64>(rows: &[Row], budget: &Budget) -> Result<Option<Vec<Fraction>>> {
    let size = rows.len();
    let (mut factors, mut order) = (vec![vec![0; size]; size], Vec::from_iter(0..size));
    for (line, row) in factors.iter_mut().zip(rows) {
        row.terms.iter().for_each(|(column, term)| line[*column] = residue::<P>(term));
    }
    // LU factors in place, with the reciprocals of the pivots on the diagonal.
    for column in 0..size {
        budget.check()?;
        let Some(pivot) = (column..size).find(|&row| factors[row][column] != 0) else { return Ok(None) };
        factors.swap(column, pivot);
        order.swap(column, pivot);
        let (done, rest) = factors.split_at_mut(column + 1);
        let top = &mut done[column];
        top[column] = reciprocal::<P>(top[column]);
        for line in rest.iter_mut().filter(|line| line[column] != 0) {
            line[column] = line[column] * top[column] % P;
            let factor = P - line[column];
            line.iter_mut().zip(&*top).skip(column + 1).for_each(|(a, b)| *a = (*a + factor * b) % P);
        }
    }
    let mut rest: Vec<IBig> = rows.iter().map(|row| row.right.clone()).collect();
    let (mut lifted, mut modulus, task) = (vec![UBig::ZERO; size], UBig::ONE, budget.task("digits", None));
    loop {
        for _ in 0..task.done() / 4 + 2 {
            task.advance(1)?;
            let mut digits: Vec<u64> = order.iter().map(|&row| residue::<P>(&rest[row])).collect();
            for (at, line) in factors.iter().enumerate() {
                digits[at] = (digits[at] + P - dot::<P>(&line[..at], &digits)) % P;
            }
            for (at, line) in factors.iter().enumerate().rev() {
                digits[at] = (digits[at] + P - dot::<P>(&line[at + 1..], &digits[at + 1..])) * line[at] % P;
            }
            for (rest, row) in rest.iter_mut().zip(rows) {
                row.terms.iter().for_each(|(column, term)| *rest -= term * digits[*column]);
                *rest /= P;
            }
            lifted.iter_mut().zip(digits).for_each(|(value, digit)| *value += &modulus * digit);
            modulus *= P;
        }
        if let Some(solution) = recover(rows, &lifted, &modulus) {
            return Ok(Some(solution));
        }
    }
}

/// The fractions with these residues, if the modulus is large enough to tell them.
fn recover(rows: &[Row], lifted: &[UBig], modulus: &UBig) -> Option<Vec<Fraction>> {
    let (bound, mut common) = (UBig::ONE << (modulus.bit_len() / 2 - 1), UBig::ONE);
    for value in lifted {
        let (mut old, mut new) = ((modulus.clone(), IBig::ZERO), (value * &common % modulus, IBig::ONE));
        while new.0 > bound {
            let (quotient, rest) = (&old.0).div_rem(&new.0);
            let next = (rest, old.1 - quotient * &new.1);
            (old, new) = (new, next);
        }
        common *= new.1.unsigned_abs();
        if common > bound {
            return None;
        }
    }
    let half = modulus >> 1;
    let tops: Vec<IBig> =
        lifted.iter().map(|value| IBig::from((value * &common + &half) % modulus) - &half).collect();
    let holds = |row: &Row| {
        row.terms.iter().map(|(column, term)| term * &tops[*column]).sum::<IBig>() == &row.right * &common
    };
    rows.iter()
        .all(holds)
        .then(|| tops.into_iter().map(|top| Fraction::from_parts(top, common.clone())).collect())
}

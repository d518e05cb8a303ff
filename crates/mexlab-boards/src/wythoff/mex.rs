//! Three ways to the p-complementary pairs (a, b) with b(n) = a(n) + mn, each by a least excluded number.

use mexlab_core::{Budget, Error, Result, number::gcd};
use rustc_hash::FxHashMap;

/// What a(n) must avoid among the earlier pairs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm {
    /// The numbers that occur p times already.
    Count,
    /// The a(i) with i = n and the b(i) with i = -n, modulo p.
    Index,
    /// The heaps whose partner exceeds them by mn, modulo p. This needs gcd(m, p) = 1.
    Difference,
}

/// Hands the first `count` pairs to `visit`.
pub fn pairs(
    algorithm: Algorithm,
    [m, p]: [u64; 2],
    count: u64,
    budget: &Budget,
    mut visit: impl FnMut([u128; 2]) -> Result<()>,
) -> Result<()> {
    if algorithm == Algorithm::Difference && !gcd(&m.into(), &p.into()).is_one() {
        return Err(Error::input("the third mex algorithm needs m and p with no common factor"));
    }
    budget.admit(100.0 * count as f64 + 16.0 * p as f64, "the table of the mex algorithm")?;
    let (step, allowed) = match algorithm {
        Algorithm::Count => (0, p),
        Algorithm::Index => (1, 1),
        Algorithm::Difference => (m % p, 1),
    };
    let (mut uses, mut least) = (FxHashMap::<(u64, u128), u64>::default(), vec![0_u128; p as usize]);
    let task = budget.task("pairs", Some(count));
    for n in 0..count {
        let class = n % p * step % p;
        let a = &mut least[class as usize];
        while uses.get(&(class, *a)).is_some_and(|&times| times >= allowed) {
            uses.remove(&(class, *a));
            *a += 1;
        }
        let b = *a + u128::from(m) * u128::from(n);
        *uses.entry((class, *a)).or_default() += 1;
        *uses.entry(((p - class) % p, b)).or_default() += u64::from(n > 0);
        visit([*a, b])?;
        if n % 1024 == 1023 {
            task.advance(1024)?;
        }
    }
    Ok(())
}

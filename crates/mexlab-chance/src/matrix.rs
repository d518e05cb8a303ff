//! Zero-sum matrix games. The simplex method finds the supports in floats; fractions then confirm them.

use mexlab_core::{Budget, Error, Result};

use crate::{
    Fraction, linear,
    number::{Number, integers, sum},
};

/// The choices that a mixed strategy uses, with their probabilities.
pub type Mixed<T> = Vec<(T, Fraction)>;

/// The value of a game, with a strategy for each side that guarantees it.
#[derive(Clone, Debug, PartialEq)]
pub struct Equilibrium<T> {
    /// The mean payoff to the first side.
    pub value: Fraction,
    /// The strategy of the side that wants a high payoff.
    pub first: Mixed<T>,
    /// The strategy of the other.
    pub second: Mixed<T>,
}

impl Equilibrium<usize> {
    /// The same with rows and columns named.
    pub(crate) fn named<T>(&self, row: impl Fn(usize) -> T, column: impl Fn(usize) -> T) -> Equilibrium<T> {
        Equilibrium {
            value: self.value.clone(),
            first: self.first.iter().map(|(at, weight)| (row(*at), weight.clone())).collect(),
            second: self.second.iter().map(|(at, weight)| (column(*at), weight.clone())).collect(),
        }
    }
}

/// Solves the game with these payoffs, which lie in -1..1. Neither side is empty.
pub(crate) fn solve(
    (rows, columns): (usize, usize),
    payoff: impl Fn(usize, usize) -> Fraction,
    budget: &Budget,
) -> Result<Equilibrium<usize>> {
    // Jitter parts the ties of a degenerate game. A small enough one leaves the basis optimal.
    for (seed, jitter) in [1e-6, 1e-8, 1e-7, 1e-10].into_iter().enumerate() {
        let mut rng = fastrand::Rng::with_seed(seed as u64);
        let basis = simplex((rows, columns), &payoff, || 1.0 + jitter * rng.f64(), 1e-11, budget)?;
        if let Some(found) = confirm((rows, columns), &payoff, &basis, budget)? {
            return Ok(found);
        }
    }
    let basis = simplex((rows, columns), &payoff, || Fraction::ONE, Fraction::ZERO, budget)?;
    confirm((rows, columns), &payoff, &basis, budget)?
        .ok_or_else(|| Error::budget("the optimal basis is singular modulo each prime tried"))
}

/// The rows and columns of an optimal basis of: maximise the sum of y, with (payoff + 2) y <= 1.
/// Floats pivot by steepest edge; fractions, which have no `noise`, by Bland's rule, which cannot cycle.
fn simplex<T: Number>(
    (rows, columns): (usize, usize),
    payoff: &impl Fn(usize, usize) -> Fraction,
    mut one: impl FnMut() -> T,
    noise: T,
    budget: &Budget,
) -> Result<[Vec<usize>; 2]> {
    budget.check_memory(rows.saturating_mul(columns).saturating_mul(size_of::<T>()))?;
    let (zero, task, mut table) = (T::whole(0), budget.task("pivots", None), Vec::<Vec<T>>::new());
    for row in 0..rows {
        budget.check()?;
        table.push((0..columns).map(|at| T::of(&payoff(row, at)) + &T::whole(2)).chain([one()]).collect());
    }
    table.push((0..=columns).map(|_| zero.clone() - &one()).collect());
    // Variables below `columns` are columns of the game, and the rest are the slacks of its rows.
    let (mut free, mut basic) = (Vec::from_iter(0..columns), Vec::from_iter(columns..columns + rows));
    let (exact, falling, least_pivot) = (noise == zero, zero.clone() - &noise, noise * &T::whole(100));
    let mut lengths = vec![1.0; columns + 1];
    while exact || task.done() < 50 * (rows + columns) as u64 {
        task.advance(1)?;
        let score =
            |at: usize| if exact { free[at] as f64 } else { -table[rows][at].near().powi(2) / lengths[at] };
        let improving = (0..columns).filter(|&at| table[rows][at] < falling);
        let Some(column) = improving.min_by(|&a, &b| score(a).total_cmp(&score(b))) else { break };
        let room = |at: usize| (table[at][columns].clone() / &table[at][column], basic[at]);
        let limiting = (0..rows).filter(|&at| table[at][column] > least_pivot);
        let Some(row) = limiting.reduce(|a, b| if room(b) < room(a) { b } else { a }) else { break };
        let mut top = std::mem::take(&mut table[row]);
        let pivot = std::mem::replace(&mut top[column], T::whole(1));
        top.iter_mut().for_each(|entry| *entry = entry.clone() / &pivot);
        lengths.iter_mut().zip(&top).for_each(|(length, entry)| *length = 1.0 + entry.near().powi(2));
        for line in table.iter_mut().filter(|line| !line.is_empty()) {
            let factor = std::mem::replace(&mut line[column], zero.clone());
            for ((entry, above), length) in line.iter_mut().zip(&top).zip(&mut lengths) {
                *entry = entry.clone() - &(factor.clone() * above);
                *length += entry.near() * entry.near();
            }
        }
        table[row] = top;
        std::mem::swap(&mut free[column], &mut basic[row]);
    }
    let mut basis: [Vec<usize>; 2] = [
        free.iter().filter_map(|at| at.checked_sub(columns)).collect(),
        basic.into_iter().filter(|&at| at < columns).collect(),
    ];
    basis.iter_mut().for_each(|side| side.sort_unstable());
    Ok(basis)
}

/// The equilibrium on this basis, if both strategies hold against every reply.
fn confirm(
    (rows, columns): (usize, usize),
    payoff: &impl Fn(usize, usize) -> Fraction,
    [used_rows, used_columns]: &[Vec<usize>; 2],
    budget: &Budget,
) -> Result<Option<Equilibrium<usize>>> {
    // The strategy on `own` that makes the replies in `other` equal, and the least that it gains.
    let side =
        |own: &[usize], other: &[usize], replies, gain: &dyn Fn(usize, usize) -> Fraction| -> Result<_> {
            let mut system: Vec<Vec<Fraction>> = other
                .iter()
                .map(|&reply| {
                    own.iter().map(|&at| gain(at, reply)).chain([Fraction::NEG_ONE, Fraction::ZERO]).collect()
                })
                .collect();
            system.push(own.iter().map(|_| Fraction::ONE).chain([Fraction::ZERO, Fraction::ONE]).collect());
            let Some(weights) = linear::solve(&system, budget)? else { return Ok(None) };
            let mixed: Mixed<usize> =
                own.iter().copied().zip(weights).filter(|(_, weight)| !weight.is_zero()).collect();
            let (tops, common) = integers(mixed.iter().map(|(_, weight)| weight));
            let against = |reply| sum(mixed.iter().zip(&tops).map(|((at, _), top)| gain(*at, reply) * top));
            let least = (0..replies)
                .map(against)
                .min()
                .filter(|_| mixed.iter().all(|(_, weight)| *weight > Fraction::ZERO));
            Ok(least.map(|least| (mixed, least / common)))
        };
    let first = side(used_rows, used_columns, columns, payoff)?;
    let second = side(used_columns, used_rows, rows, &|column, row| -payoff(row, column))?;
    Ok(first
        .zip(second)
        .filter(|(first, second)| first.1 == -&second.1)
        .map(|((first, value), (second, _))| Equilibrium { value, first, second }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::number::ratio;

    #[test]
    fn floats_agree_with_the_simplex_in_fractions() {
        let (mut rng, budget) = (fastrand::Rng::with_seed(1), Budget::new());
        for _ in 0..300 {
            let size = (rng.usize(1..8), rng.usize(1..8));
            let cells: Vec<_> = (0..64).map(|_| ratio(rng.i32(-2..=2), 2_u8)).collect();
            let payoff = |row: usize, column: usize| cells[8 * row + column].clone();
            let basis = simplex(size, &payoff, || Fraction::ONE, Fraction::ZERO, &budget).unwrap();
            let plain = confirm(size, &payoff, &basis, &budget).unwrap().unwrap();
            assert_eq!(solve(size, payoff, &budget).unwrap().value, plain.value);
        }
    }

    #[test]
    fn differences_below_the_reach_of_floats_count() {
        let tiny = crate::number::read("1e-40");
        let payoff = |row: usize, column: usize| &tiny * Fraction::whole([[2, 0], [0, 1]][row][column]);
        assert_eq!(solve((2, 2), payoff, &Budget::new()).unwrap().value, &tiny * ratio(2, 3_u8));
    }
}

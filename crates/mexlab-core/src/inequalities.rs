//! Linear inequalities over the integers, and Fourier–Motzkin elimination.
//!
//! To eliminate x, pair each lower bound on x with each upper bound, and add them with the weights that cancel
//! x. Every sum follows from the system, so a contradiction among the sums proves that no integers satisfy it.
//! The converse fails: a system that shows no contradiction may have only fractional solutions.
//!
//! ```
//! use mexlab_core::inequalities::System;
//!
//! let mut system = System::new();
//! system.require(&[1, -2], 0); // x >= 2y
//! system.require(&[0, 1], -3); // y >= 3
//! assert!(!system.clone().is_refuted());
//! system.require(&[-1, 0], 5); // x <= 5
//! assert!(system.is_refuted());
//! ```

use std::collections::BTreeMap;

use crate::{
    IBig,
    ops::{DivEuclid, Gcd},
};

/// The statement that the variables times their factors, plus the constant, sum to at least 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inequality {
    /// One for each variable. They have no common divisor.
    pub factors: Vec<i64>,
    /// The constant term.
    pub constant: IBig,
}

/// Inequalities that must all hold, in the same number of integer variables.
#[derive(Clone, Debug, Default)]
pub struct System {
    /// For each list of factors, the least constant, which is the strictest.
    rows: BTreeMap<Vec<i64>, IBig>,
    contradictory: bool,
}

impl System {
    /// The system that every point satisfies.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the inequality `factors` · x + `constant` >= 0, rounded to the integers that satisfy it.
    pub fn require(&mut self, factors: &[i64], constant: impl Into<IBig>) {
        let constant: IBig = constant.into();
        let sizes = factors.iter().map(|factor| factor.unsigned_abs()).filter(|&size| size > 0);
        let Some(common) = sizes.reduce(Gcd::gcd) else {
            self.contradictory |= constant < IBig::ZERO;
            return;
        };
        let factors = factors.iter().map(|&factor| (i128::from(factor) / i128::from(common)) as i64);
        let constant = constant.div_euclid(IBig::from(common));
        let known = self.rows.entry(factors.collect()).or_insert_with(|| constant.clone());
        if constant < *known {
            *known = constant;
        }
    }

    /// Whether a false statement about no variable, such as -1 >= 0, has been required or derived so far.
    pub fn is_contradictory(&self) -> bool {
        self.contradictory
    }

    /// Replaces the inequalities in which `variable` occurs by what they imply for the others, and returns them.
    ///
    /// One step can square the size of the system, so only the first `most_pairs` pairs of bounds are added up.
    /// A sum whose factors pass 64 bits is left out too. Either way the system only gets weaker.
    pub fn eliminate(&mut self, variable: usize, most_pairs: usize) -> Vec<Inequality> {
        let removed = self.rows.extract_if(.., |factors, _| factors[variable] != 0);
        let bounds = Vec::from_iter(removed.map(|(factors, constant)| Inequality { factors, constant }));
        let side = |sign: i64| bounds.iter().filter(move |bound| bound.factors[variable].signum() == sign);
        let pairs = side(1).flat_map(|lower| side(-1).map(move |upper| (lower, upper)));
        for (lower, upper) in pairs.take(most_pairs) {
            let lower_weight = -i128::from(upper.factors[variable]);
            let upper_weight = i128::from(lower.factors[variable]);
            let sum = |(&low, &high): (&i64, &i64)| {
                i64::try_from(lower_weight * i128::from(low) + upper_weight * i128::from(high)).ok()
            };
            if let Some(factors) =
                lower.factors.iter().zip(&upper.factors).map(sum).collect::<Option<Vec<_>>>()
            {
                self.require(&factors, lower_weight * &lower.constant + upper_weight * &upper.constant);
            }
        }
        bounds
    }

    /// Whether eliminating every variable proves that no integers satisfy the system. False proves nothing.
    pub fn is_refuted(mut self) -> bool {
        const MOST_PAIRS: usize = 10_000;
        let variables = self.rows.keys().next().map_or(0, Vec::len);
        for variable in 0..variables {
            self.eliminate(variable, MOST_PAIRS);
        }
        self.contradictory
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_solution_survives_and_its_denial_is_refuted(
            point in prop::array::uniform3(-9..9_i64),
            rows in prop::collection::vec((prop::array::uniform3(-4..5_i64), 0..3_i64), 2..7),
        ) {
            let mut system = System::new();
            let constant = |(factors, slack): ([i64; 3], i64)| slack - (0..3).map(|at| factors[at] * point[at]).sum::<i64>();
            rows.iter().for_each(|&row| system.require(&row.0, constant(row)));
            prop_assert!(!system.clone().is_refuted());
            let denial = [0, 1, 2].map(|at| -rows[0].0[at] - rows[1].0[at]);
            system.require(&denial, -constant(rows[0]) - constant(rows[1]) - 1);
            prop_assert!(system.is_refuted());
        }
    }

    #[test]
    fn rounding_refutes_a_system_with_only_fractional_solutions() {
        let mut system = System::new();
        system.require(&[2], -1);
        system.require(&[-2], 1);
        assert!(system.is_refuted());
    }
}

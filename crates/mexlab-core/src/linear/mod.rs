//! Exact solutions of linear systems over the fractions.
//!
//! The shape of a system decides the method. [`solve`] takes any square system, in n^2 words and about n^3
//! word operations, and no fraction is formed until the end. [`Chain`] takes those of Markov chains with few
//! moves from each state, which may have far too many states for a square table.

mod dense;
mod sparse;

pub use dense::solve;
pub use sparse::Chain;

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{Budget, Fraction};

    proptest! {
        #[test]
        fn both_methods_agree(states in prop::collection::vec((0..8_usize, 0..8_usize, -9..9_i32), 1..8)) {
            let size = states.len();
            let budget = Budget::new();
            let third = Fraction::ONE / Fraction::from(3);
            let mut chain = Chain::new(size, &budget).unwrap();
            let mut system = vec![vec![Fraction::ZERO; size + 1]; size];
            for (state, &(one, other, reward)) in states.iter().enumerate() {
                chain.add_reward(state, reward.into());
                system[state][size] = reward.into();
                system[state][state] = Fraction::ONE;
                for next in [one % size, other % size] {
                    chain.add_move(state, next, third.clone());
                    system[state][next] -= &third;
                }
            }
            prop_assert_eq!(chain.solve(&budget, |_| Ok(())).ok(), solve(&system, &budget).unwrap());
        }
    }
}

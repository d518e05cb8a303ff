//! Games of chance: Parrondo rings, the coin race, counters in boxes, random min-max and multiplication.
//! They share one Markov chain solver, one matrix game solver and one seeded sampler.
//!
//! This crate is a part of `mexlab`, which is the stable interface.

pub mod counters;

mod markov;
pub mod matrix;
pub mod minmax;
pub mod multiplication;
pub mod number;
pub mod parrondo;
pub mod race;
pub mod sampler;

use mexlab_core::{Fraction, linear};

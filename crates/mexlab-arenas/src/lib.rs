//! Games with a token on a graph: parity, ranked and bidding games.
//!
//! The players are numbered 0 and 1 throughout. This crate is a part of `mexlab`, which is the stable interface.

pub mod bidding;
mod board;
mod description;
pub mod equilibrium;
mod graph;
mod input;
mod json;
pub mod parity;
pub mod ranked;
#[cfg(test)]
mod testing;
mod work;

pub use description::Description;
pub use graph::{Arena, Graph, Vertex};
pub use input::Input;
use mexlab_core::Fraction;

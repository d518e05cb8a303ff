//! The trait for any finite game, and the memoised search over it.
//!
//! This crate is a part of `mexlab`, which is the stable interface.

mod misere;
mod rules;

pub use misere::MisereSearch;
pub use rules::Impartial;

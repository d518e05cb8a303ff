//! The algebra of game values.
//!
//! This crate is a part of `mexlab`, which is the stable interface.

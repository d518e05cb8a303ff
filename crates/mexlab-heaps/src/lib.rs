//! Games on one heap: rules, kernels, periods, certificates and closed forms.
//!
//! This crate is a part of `mexlab`, which is the stable interface.

pub mod fox;
pub mod partizan;
pub mod stream;
pub mod sum;

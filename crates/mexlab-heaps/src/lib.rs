//! Games on one heap: rules, kernels, periods, certificates and closed forms.
//!
//! This crate is a part of `mexlab`, which is the stable interface.

#[cfg(target_endian = "big")]
compile_error!("the kernels read packed bits as bytes, which needs a little-endian processor");

mod bits;
pub mod certificate;
pub mod finite;
pub mod fox;
mod kernel;
pub mod partizan;
pub mod period;
pub mod stream;
pub mod sum;
#[cfg(test)]
mod testing;
pub mod walk;

//! The command, as its users meet it. One test binary keeps the linking short.

mod examples;
mod heaps;
mod support;

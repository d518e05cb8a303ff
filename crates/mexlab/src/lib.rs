//! mexlab solves subtraction games and their relatives, and says how each answer is known.
//!
//! Three verbs serve every game: [`solve`] the ruleset, list its [`values`], [`play`] a position. Rulesets
//! and positions are written as on the command line, and [`Options`] holds the same flags.
//!
//! ```
//! use mexlab::{Options, Outcome};
//!
//! let verdict = mexlab::play("fox", ["10^100"], &Options::new())?;
//! assert_eq!(verdict.outcome, Some(Outcome::N));
//! # Ok::<(), mexlab::Error>(())
//! ```
//!
//! Every other command is reached through [`run`]. Long work uses the current `rayon` pool and obeys the
//! [`Budget`] in its options. When that runs out, the answer has the status [`Status::Unknown`] and holds
//! what was learnt. Text nested to the limit of 1,000 levels takes up to 4 MiB of stack in a debug build, which
//! is more than a spawned thread has by default.
//!
//! | to | use |
//! |---|---|
//! | read an answer by its JSON keys | [`Report`], [`Facts`], [`Datum`] |
//! | list more terms than memory holds | [`Stream`] |
//! | calculate with game values | [`eval`], [`Value`] |
//! | sweep a family | [`survey`], [`Survey`] |
//! | solve a game of your own | [`Impartial`] with [`Solver`], [`Partizan`] with [`PartizanSolver`], [`Dag`] |
//!
//! What this documentation shows is the stable interface. The crates `mexlab-*` behind it, and whatever is hidden
//! here, may change in any release. [`UBig`] and [`IBig`] are those of `dashu-int` 0.6.

mod calculator;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod commands;
mod flags;
mod games;
mod options;
mod play;
mod registry;
mod report;
mod ruleset;
mod solve;
mod survey;
mod values;

pub use calculator::{Value, eval};
pub use commands::{describe_commands, run};
pub use mexlab_core::{
    Budget, Claim, Datum, Error, ErrorKind, Fact, Facts, IBig, Outcome, Place, Player, Progress, Result,
    Status, Terms, UBig,
};
pub use mexlab_plot::Figure;
pub use mexlab_search::{Impartial, MisereSolver, Partizan, PartizanSolver, Solver, Successors, dag::Dag};
pub use options::Options;
pub use play::{Moves, Verdict, play};
pub use report::Report;
pub use solve::{Periodicity, Solution, solve};
pub use survey::{Survey, survey};
pub use values::{Kind, Layout, Listing, Stream, values};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/own-games.md")]
struct OwnGames;

//! What a ruleset can do, as one small trait for each verb.

use std::fmt::Display;

use mexlab_core::{Budget, Claim, Facts, Player, Result, Sink, Text, UBig};
use mexlab_heaps::{finite::Subtraction, partizan::Partizan, sum::HeapGame};
use mexlab_plot::Figure;
use mexlab_search::dag::Dag;

use crate::{Kind, Layout, Options, Solution, Verdict};

/// A game with its parameters checked. It shows as text that reads back as the same game.
pub(crate) trait Ruleset: Display {
    fn as_solve(&self) -> Option<&dyn Solve> {
        None
    }

    fn as_values(&self) -> Option<&dyn Values> {
        None
    }

    /// An impartial game on one heap. It gets `play`, for sums and against the user, from this alone.
    fn as_heap(&self) -> Option<&dyn HeapGame> {
        None
    }

    /// A partizan subtraction game, whose heaps the calculator can value.
    fn as_partizan(&self) -> Option<&Partizan> {
        None
    }

    fn as_play(&self) -> Option<&dyn Play> {
        None
    }

    fn as_referee(&self) -> Option<&dyn Referee> {
        None
    }

    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    fn as_narrator(&self) -> Option<&dyn Narrator> {
        None
    }

    fn as_unfold(&self) -> Option<&dyn Unfold> {
        None
    }

    /// The rules, for analyses that only finite subtraction games have.
    fn as_finite(&self) -> Option<&Subtraction> {
        None
    }
}

/// Writes the methods of [`Ruleset`] for the traits that the game itself implements, as in `serves!(solve, play)`.
macro_rules! serves {
    (solve) => { $crate::ruleset::serves!(@ as_solve $crate::ruleset::Solve); };
    (values) => { $crate::ruleset::serves!(@ as_values $crate::ruleset::Values); };
    (play) => { $crate::ruleset::serves!(@ as_play $crate::ruleset::Play); };
    (referee) => { $crate::ruleset::serves!(@ as_referee $crate::ruleset::Referee); };
    (narrator) => { $crate::ruleset::serves!(@ as_narrator $crate::ruleset::Narrator); };
    (unfold) => { $crate::ruleset::serves!(@ as_unfold $crate::ruleset::Unfold); };
    (heap) => { $crate::ruleset::serves!(@ as_heap mexlab_heaps::sum::HeapGame); };
    (@ $method:ident $kind:path) => {
        fn $method(&self) -> Option<&dyn $kind> {
            Some(self)
        }
    };
    ($first:ident, $($rest:ident),+) => {
        $crate::ruleset::serves!($first);
        $crate::ruleset::serves!($($rest),+);
    };
}

pub(crate) use serves;

/// What holds for the whole game.
///
/// Here and below, an error that is a stop becomes an answer of unknown status. A game that has learnt
/// something by then returns it with `Claim::stopped`.
pub(crate) trait Solve {
    fn solve(&self, options: &Options) -> Result<Solution>;
}

/// The terms of the game's sequence or table.
pub(crate) trait Values {
    /// Which terms the options ask for.
    fn layout(&self, options: &Options) -> Result<Layout> {
        Layout::line(Kind::NimValues, 0, options)
    }

    /// Hands those terms to `sink` in order. Where outcomes are asked for, nim-values will do.
    fn stream(&self, layout: &Layout, options: &Options, sink: &mut Sink) -> Result<Claim>;

    /// The method to name when a stop cuts the stream short and does not name one itself.
    fn method(&self, _layout: &Layout) -> &'static str {
        "table"
    }

    /// What is to be said after the terms, and a picture to stand in for the usual one.
    fn remarks(&self, _layout: &Layout, _options: &Options) -> Result<(Facts, Option<Figure>)> {
        Ok(Default::default())
    }

    /// Whether counts and values grow like powers of the heap, so that a summary should fit exponents.
    fn grows(&self) -> bool {
        false
    }
}

/// The winner of a position.
pub(crate) trait Play {
    fn play(&self, position: &[Text], options: &Options) -> Result<Verdict>;
}

/// The whole graph of a position that is no list of heaps, for `dag`. The position is its last.
pub(crate) trait Unfold {
    fn unfold(&self, position: Text, budget: &Budget) -> Result<Dag>;
}

/// The legal moves between positions that are lists of numbers, for play against the user.
pub(crate) trait Referee {
    fn options(&self, position: &[UBig], mover: Player, budget: &Budget) -> Result<Vec<Vec<UBig>>>;
}

/// The legal moves, by name, between positions that are text, for play against the user.
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) trait Narrator {
    /// What a player does to the name of a move, such as "delete".
    fn verb(&self) -> &'static str;

    /// The name of some legal move.
    fn any_move(&self, position: &[Text]) -> Result<Option<String>>;

    /// The position after the move called `name`, and whether the same player moves again.
    fn after(&self, position: &[Text], name: Text) -> Result<(Vec<String>, bool)>;
}

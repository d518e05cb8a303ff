//! Subtraction with a whole range of moves, which is never listed.

use mexlab_core::Facts;
use mexlab_heaps::interval::Interval;

use super::Entry;
use crate::{
    adapters::heap,
    flags::{MISERE, OUTCOMES},
    report::{Periodicity, Solution},
};

pub(super) const ENTRIES: &[Entry] = &[Entry {
    name: "interval",
    form: "interval(a..b)",
    summary: "subtraction with all moves from a to b, however many",
    rules: "A move takes from a to b tokens from a heap. Who cannot move loses. A bare range is read as this \
            game when it is too long to list.",
    source: "Berlekamp, Conway and Guy, Winning Ways",
    methods: &[],
    examples: &["mexlab solve 10^8..10^9", "mexlab play 'interval(10^8..10^9)' 10^30"],
    flags: &[&OUTCOMES, &MISERE],
    build: |arguments, options| {
        let range = arguments.all();
        let (least, most) = range.range_ends().ok_or_else(|| range.error("expected a range such as 3..9"))?;
        let game = Interval::new(least, most, options.has(&MISERE)).map_err(|error| range.locate(error))?;
        let adapter = heap::adapter(game.to_string(), game).with_summary(|game, _| {
            let known = game.cycle();
            Ok(Solution::periodic(known.claim, Periodicity::of(known.value, None), Facts::new()))
        });
        Ok(adapter.periodic().done())
    },
}];

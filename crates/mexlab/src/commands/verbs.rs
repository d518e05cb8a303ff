//! `solve`, `values` and `play`.

use super::Command;
use crate::{Report, Stream, play, solve, values};

pub(super) const RULESET: (&str, &str) =
    ("RULESET", "A set of moves such as 2,5,7, or a game from `mexlab games`");

pub(super) const COMMANDS: &[Command] = &[
    Command {
        name: "solve",
        about: "What holds for a whole game: its period, with proof",
        operands: &[RULESET],
        flags: solve::FLAGS,
        examples: &[
            "mexlab solve 2,5,7",
            "mexlab solve 4,38,53,57 --outcomes",
            "mexlab solve 2,4,7 --plot game.png",
        ],
        run: |operands, options| solve(operands[0], options).map(Report::from),
    },
    Command {
        name: "values",
        about: "List nim-values or outcomes, or summarise them",
        operands: &[RULESET],
        flags: values::FLAGS,
        examples: &["mexlab values 2,5,7 --to 40", "mexlab values fox --to 20 --format bfile"],
        run: |operands, options| {
            let stream = Stream::new(operands[0], options)?;
            let (terms, report) = stream.collect()?;
            let facts =
                if let Some(key) = stream.key() { report.facts.with(key, terms) } else { report.facts };
            Ok(Report { facts, ..report })
        },
    },
    Command {
        name: "play",
        about: "The winner of a position, and all winning moves",
        operands: &[RULESET, ("[POSITION]...", "The heaps; several heaps of a one-heap game are a sum")],
        flags: play::FLAGS,
        examples: &["mexlab play 5,12,17 100 205 10^100", "mexlab play 1..3 2 2 --misere"],
        run: |operands, options| play(operands[0], &operands[1..], options).map(Report::from),
    },
];

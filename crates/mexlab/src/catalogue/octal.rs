//! Octal games and Grundy's game.

use mexlab_core::{Arguments, Claim, Facts, Kind, Outcome, Result, Source, Status, units::grouped};
use mexlab_heaps::{
    octal::{OctalGame, TakeAndBreak},
    period::Cycle,
    sum::HeapGame,
};

use super::Entry;
use crate::{
    adapters::{Request, Ruleset, heap},
    flags::{GENUS, MISERE, OUTCOMES, Options},
    report::{Periodicity, Solution},
};

const OCTAL: Entry = Entry {
    name: "octal",
    form: "octal(CODE)",
    summary: "take tokens and perhaps split the heap, by a code",
    rules: "Digit k after the point says what may remain of a heap when k tokens are taken: 1 for nothing, \
            2 for one heap and 4 for two heaps, added up. A 4 before the point allows a split that takes nothing.",
    source: "Guy and Smith, The G-values of various games, 1956; Berlekamp, Conway and Guy, Winning Ways",
    methods: &[],
    examples: &[
        "mexlab solve 'octal(0.156)'",
        "mexlab play 'octal(0.161)' 519",
        "mexlab values 'octal(0.6)' --to 1e4 --summary",
    ],
    flags: &[&OUTCOMES, &MISERE, &GENUS],
    build: |arguments, options| {
        let [code] = arguments.required(["code"])?;
        Ok(build(TakeAndBreak::octal(code)?, options))
    },
};

pub(super) const ENTRIES: &[Entry] = &[
    OCTAL,
    Entry {
        name: "kayles",
        form: "kayles",
        summary: "knock down one pin or two neighbours: octal(0.77)",
        rules: "Take one token, or two that are next to each other, from anywhere in a row.",
        examples: &[
            "mexlab solve kayles",
            "mexlab play kayles 10^100 7",
            "mexlab values kayles --genus --to 20",
        ],
        build: |arguments, options| named("0.77", arguments, options),
        ..OCTAL
    },
    Entry {
        name: "dawson",
        form: "dawson",
        summary: "Dawson's chess: octal(0.137)",
        rules: "Take one token from anywhere in a row, together with those next to it.",
        examples: &["mexlab solve dawson"],
        build: |arguments, options| named("0.137", arguments, options),
        ..OCTAL
    },
    Entry {
        name: "dawsons-kayles",
        form: "dawsons-kayles",
        summary: "knock down two neighbours: octal(0.07)",
        rules: "Take two tokens that are next to each other from anywhere in a row.",
        examples: &["mexlab solve dawsons-kayles"],
        build: |arguments, options| named("0.07", arguments, options),
        ..OCTAL
    },
    Entry {
        name: "grundy",
        form: "grundy",
        summary: "Grundy's game: split a heap into unequal parts",
        rules: "Split one heap into two heaps of different sizes. No period is known.",
        source: "Berlekamp, Conway and Guy, Winning Ways",
        examples: &["mexlab values grundy --to 2000 --positions P", "mexlab play grundy 13 8 --misere"],
        build: |arguments, options| arguments.required([]).map(|[]| build(TakeAndBreak::grundy(), options)),
        ..OCTAL
    },
];

fn named(code: &str, arguments: Arguments, options: &Options) -> Result<Ruleset> {
    let [] = arguments.required([])?;
    Ok(build(TakeAndBreak::octal(Source::new(code).text())?, options))
}

fn build(rules: TakeAndBreak, options: &Options) -> Ruleset {
    let misere = options.has(&MISERE);
    heap::adapter(rules.to_string(), OctalGame::new(rules, misere))
        .listing(|domain| domain.kind = if options.has(&GENUS) { Kind::Genera } else { Kind::NimValues })
        .with_summary(if misere { solve_misere } else { solve_normal })
        .periodic()
        .with_remarks(move |game, heaps, verdict, budget| {
            let genus = if misere && verdict.outcome.is_some() { game.genus(heaps, budget)? } else { None };
            Ok(Facts::new().with_some("genus", genus.map(|genus| genus.to_string())))
        })
        .done()
}

/// The least period of the values, or of the outcomes if those were asked for.
fn periodicity(cycle: Option<Cycle<usize>>, value: impl Fn(usize) -> u32, request: &Request) -> Periodicity {
    let outcome = |heap| Outcome::impartial(value(heap) == 0);
    match cycle {
        None => Periodicity::default(),
        Some(cycle) if request.outcomes => Periodicity::of_table(cycle.refined(outcome), outcome),
        Some(cycle) => Periodicity::of_table(cycle.refined(&value), value),
    }
}

fn solve_normal(game: &OctalGame, request: &Request) -> Result<Solution> {
    let mut table = game.table();
    let searched = table.reach(None, &request.budget, |_| Ok(()));
    let claim = Claim::proved("guy-smith").after(searched)?;
    let (values, rare) = (table.computed(), table.rare());
    let details = Facts::new()
        .with("max", values.iter().max().copied())
        .with("searched", values.len())
        .shown_as(format!("{} heaps", grouped(values.len())))
        .with_some("rare_count", rare.map(|(count, _)| count).filter(|_| table.repeat().is_none()))
        .with_some("last_rare", rare.map(|(_, last)| last).filter(|_| table.repeat().is_none()));
    Ok(Solution::periodic(claim, periodicity(table.repeat(), |heap| values[heap].into(), request), details))
}

fn solve_misere(game: &OctalGame, request: &Request) -> Result<Solution> {
    let mut table = game.misere_table();
    let claim = match (table.reach(None, &request.budget), table.first_wild()) {
        (Err(error), _) => Claim::stopped("tame", error)?,
        (Ok(()), None) => Claim::proved("tame").noting("every heap is tame, so sums play as in misère Nim"),
        (Ok(()), Some(_)) => Claim::new(Status::Unknown, "tame")
            .noting("a misère period is proved only for a tame game; `values --genus` lists the first heaps"),
    };
    let tame = table.first_wild().map(|_| false).or(table.repeat().map(|_| true));
    let details =
        Facts::new().with("tame", tame).hidden_if(tame.is_none()).with_some("first_wild", table.first_wild());
    let value = |heap: usize| table.tame()[heap].misere_value();
    Ok(Solution::periodic(claim, periodicity(table.repeat(), value, request), details))
}

//! Octal games and Grundy's game.

use std::fmt;

use mexlab_core::{
    Arguments, Claim, Error, Facts, Outcome, Result, Sink, Source, Status, Text, units::grouped,
};
use mexlab_heaps::{
    octal::{OctalGame, TakeAndBreak},
    repeat::Repeat,
    sum::{Addition, HeapGame},
};

use super::tabled;
use crate::{
    Kind, Layout, Options, Periodicity, Solution, Verdict,
    flags::{Flag, MISERE, OUTCOMES},
    play,
    registry::Entry,
    ruleset::{Play, Ruleset, Solve, Values, serves},
};

pub(super) const GENUS: Flag = Flag::switch("genus", "List Conway's genus of each heap").of(&["values"]);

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

fn named(code: &str, arguments: Arguments, options: &Options) -> Result<Box<dyn Ruleset>> {
    let [] = arguments.required([])?;
    Ok(build(TakeAndBreak::octal(Source::new(code).text())?, options))
}

fn build(rules: TakeAndBreak, options: &Options) -> Box<dyn Ruleset> {
    Box::new(Octal(OctalGame::new(rules, tabled::addition(options))))
}

/// The listing of nim-values, outcomes or genera that the options ask for.
pub(super) fn layout(options: &Options) -> Result<Layout> {
    if options.has(&GENUS) && options.has(&OUTCOMES) {
        return Err(Error::input("--genus does not go with --outcomes"));
    }
    Layout::line(if options.has(&GENUS) { Kind::Genera } else { Kind::NimValues }, 0, options)
}

struct Octal(OctalGame);

impl fmt::Display for Octal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.rules().fmt(f)
    }
}

impl Ruleset for Octal {
    serves!(solve, values, play);

    fn as_heap(&self) -> Option<&dyn HeapGame> {
        Some(&self.0)
    }
}

/// The least period of the values, or of the outcomes if those were asked for.
fn periodicity(repeat: Option<Repeat>, value: impl Fn(usize) -> u32, options: &Options) -> Periodicity {
    let outcome = |heap| Outcome::impartial(value(heap) == 0);
    match repeat {
        None => Periodicity::default(),
        Some(repeat) if options.has(&OUTCOMES) => tabled::periodicity(repeat.refined(outcome), outcome),
        Some(repeat) => tabled::periodicity(repeat.refined(&value), value),
    }
}

impl Octal {
    fn solve_normal(&self, options: &Options) -> Result<Solution> {
        let mut table = self.0.table();
        let searched = table.reach(None, options.budget(), |_| Ok(()));
        let claim = searched
            .map(|()| Claim::proved("guy-smith"))
            .or_else(|error| Claim::stopped("guy-smith", error))?;
        let (values, rare) = (table.computed(), table.rare());
        let details = Facts::new()
            .with("max", values.iter().max().copied())
            .with("searched", values.len())
            .shown_as(format!("{} heaps", grouped(values.len())))
            .with_some("rare_count", rare.map(|(count, _)| count).filter(|_| table.repeat().is_none()))
            .with_some("last_rare", rare.map(|(_, last)| last).filter(|_| table.repeat().is_none()));
        Ok(Solution::new(
            claim,
            Some(periodicity(table.repeat(), |heap| values[heap].into(), options)),
            details,
        ))
    }

    fn solve_misere(&self, options: &Options) -> Result<Solution> {
        let mut table = self.0.misere_table();
        let claim = match (table.reach(None, options.budget()), table.first_wild()) {
            (Err(error), _) => Claim::stopped("tame", error)?,
            (Ok(()), None) => {
                Claim::proved("tame").noting("every heap is tame, so sums play as in misère Nim")
            }
            (Ok(()), Some(_)) => Claim::new(Status::Unknown, "tame").noting(
                "a misère period is proved only for a tame game; `values --genus` lists the first heaps",
            ),
        };
        let tame = table.first_wild().map(|_| false).or(table.repeat().map(|_| true));
        let details = Facts::new()
            .with("tame", tame)
            .hidden_if(tame.is_none())
            .with_some("first_wild", table.first_wild());
        let value = |heap: usize| table.tame()[heap].misere_value();
        Ok(Solution::new(claim, Some(periodicity(table.repeat(), value, options)), details))
    }
}

impl Solve for Octal {
    fn solve(&self, options: &Options) -> Result<Solution> {
        if self.0.addition() == Addition::Xor {
            self.solve_normal(options)
        } else {
            self.solve_misere(options)
        }
    }
}

impl Values for Octal {
    fn layout(&self, options: &Options) -> Result<Layout> {
        layout(options)
    }

    fn method(&self, layout: &Layout) -> &'static str {
        if layout.kind == Kind::Genera { "genus" } else { self.0.claim().method }
    }

    fn stream(&self, layout: &Layout, options: &Options, sink: &mut Sink) -> Result<Claim> {
        if !options.has(&GENUS) {
            return self.0.stream(&layout.first[0], layout.len(), options.budget(), sink);
        }
        let (mut table, budget) = (self.0.misere_table(), options.budget().for_search());
        tabled::stream_data(layout, options.budget(), sink, |heap| {
            Ok(table.genus(std::slice::from_ref(heap), &budget)?.to_string().into())
        })?;
        Ok(Claim::proved("genus"))
    }
}

impl Play for Octal {
    fn play(&self, position: &[Text], options: &Options) -> Result<Verdict> {
        let heaps = play::heaps(position)?;
        let judged = self.0.judge(&heaps, options.budget());
        let all_moves = judged.as_ref().map_or(true, |(known, complete)| *complete || known.value.losing);
        let mut verdict = play::of_judgement(judged.map(|(known, _)| known), &heaps, options)?;
        if self.0.addition() == Addition::Misere && verdict.outcome.is_some() {
            let genus = self.0.misere_table().genus(&heaps, options.budget())?;
            verdict.details = verdict.details.with("genus", genus.to_string());
        }
        Ok(Verdict { all_moves, ..verdict })
    }
}

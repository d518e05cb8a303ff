//! Multiplicative Modular Nim, over the integers and over finite fields.

use std::fmt;

use mexlab_boards::mum::{Census, Consolidation, Mum, Search, Units};
use mexlab_core::{
    Arguments, Budget, Claim, Datum, Error, Facts, Outcome, Player, Result, Sink, Terms, Text, UBig,
};

use super::boxes;
use crate::{
    Kind, Layout, Options, Solution, Verdict,
    flags::{Flag, HORIZON, METHOD, OUTCOMES, TO},
    play,
    registry::Entry,
    ruleset::{Play, Referee, Ruleset, Solve, Values, serves},
};

const HEAPS: Flag = Flag::valued("heaps", "K", "The number of heaps").of(&["solve", "values"]);

/// The steps that `play` spends on a nim-value that has no formula.
const UNASKED_STEPS: u64 = 3_000_000;

const RULES: [(&str, Consolidation); 4] = [
    ("auto", Consolidation::Auto),
    ("stranded", Consolidation::Stranded),
    ("free", Consolidation::Free),
    ("none", Consolidation::None),
];

const MODULAR: Entry = Entry {
    name: "mum",
    form: "mum(M)",
    summary: "Multiplicative Modular Nim",
    rules: "Heaps are positive and coprime to M, and a move takes less than M from one. Heaps may be consolidated into \
            their product: with consolidate=auto (the default) whenever all are below M; with `stranded` before a move \
            when none makes the product 1 mod M; with `free` before any move; with `none` never. All but the auto rule \
            for a prime M is reconstructed.",
    source: "Tyagi, arXiv 2507.08830",
    methods: &[("closed-form", "products and ranks, at any size"), ("search", "the raw rules")],
    examples: &[
        "mexlab play 'mum(7)' 3 9 11",
        "mexlab solve 'mum(5, consolidate=none)'",
        "mexlab values 'mum(5)' --to 9,9",
    ],
    flags: &[&OUTCOMES, &METHOD, &HEAPS, &HORIZON],
    build: |arguments, options| match arguments.optional(["m", "consolidate"])? {
        [Some(m), rule] => {
            build(Units::modular(m.bounded("the modulus", 2, Units::MAX_MODULUS)?), rule, &RULES, options)
        }
        [None, _] => Err(arguments.name().error("the modulus is missing").with_help("write mum(7)")),
    },
};

pub(super) const ENTRIES: &[Entry] = &[
    MODULAR,
    Entry {
        name: "mum-field",
        form: "mum-field(Q, MODULUS)",
        summary: "Multiplicative Modular Nim in a finite field",
        rules: "Heaps lie between 1 and Q - 1 and code polynomials by their digits, as does the irreducible modulus, by \
                default the least. A move lowers a heap. Consolidation gives the field product, with consolidate=stranded \
                (the default), free or none. mum-field(aes) is the field of AES. The rules are reconstructed.",
        examples: &["mexlab play 'mum-field(aes)' 87 131", "mexlab play 'mum-field(9, modulus=10)' 4 5 7"],
        build: field,
        ..MODULAR
    },
];

fn field(arguments: Arguments, options: &Options) -> Result<Box<dyn Ruleset>> {
    let [Some(q), modulus, rule] = arguments.optional(["q", "modulus", "consolidate"])? else {
        return Err(arguments
            .name()
            .error("the size of the field is missing")
            .with_help("write mum-field(256, modulus=283)"));
    };
    let units = match (q.as_str().eq_ignore_ascii_case("aes"), modulus) {
        (true, None) => Units::field(256, Some(283)),
        (true, Some(modulus)) => Err(modulus.error("the field of AES has its modulus already")),
        (false, _) => Units::field(
            q.bounded("the size of the field", 2, Units::MAX_FIELD)?,
            modulus.map(|modulus| modulus.bounded("the modulus", 0, u64::MAX)).transpose()?,
        ),
    };
    build(units.map_err(|error| arguments.all().locate(error))?, rule, &RULES[1..], options)
}

/// The game under the named rule, or under the first of `rules`.
fn build(
    units: Units,
    rule: Option<Text>,
    rules: &[(&str, Consolidation)],
    options: &Options,
) -> Result<Box<dyn Ruleset>> {
    let rule = rule.map_or(Ok(rules[0].1), |rule| rule.choice("rule", rules))?;
    let searches = options
        .choice(&METHOD, &[("auto", None), ("closed-form", Some(false)), ("search", Some(true))])?
        .flatten();
    Ok(Box::new(Game { rules: Mum { units, rule }, searches }))
}

struct Game {
    rules: Mum,
    /// Whether the search or the formulas are to be used, if the user has said.
    searches: Option<bool>,
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (size, rule) = (
            self.rules.units.size(),
            RULES.iter().find(|rule| rule.1 == self.rules.rule).unwrap_or(&RULES[0]).0,
        );
        match self.rules.units.polynomial() {
            Some(modulus) => write!(f, "mum-field({size},modulus={modulus},consolidate={rule})"),
            None => write!(f, "mum({size},consolidate={rule})"),
        }
    }
}

impl Ruleset for Game {
    serves!(solve, values, play, referee);
}

fn heap_count(options: &Options) -> Result<Option<usize>> {
    options.read(&HEAPS, |typed| Ok(typed.bounded("the number of heaps", 1, 60)? as usize))
}

impl Solve for Game {
    fn solve(&self, options: &Options) -> Result<Solution> {
        if self.searches == Some(false) {
            return Err(Error::input("`solve` tries the claims by the raw rules, with no formula"));
        }
        let (size, count) = (self.rules.units.size(), heap_count(options)?.unwrap_or(3));
        let most = options.read(&HORIZON, |typed| typed.bounded("the largest heap", 1, u64::MAX - 1))?;
        let most = most.unwrap_or(if size <= 24 { 2 * size + 1 } else { 15 });
        let most = if self.rules.units.polynomial().is_some() { most.min(size - 1) } else { most };
        let mut census = Census::default();
        let claim = match Search::new(&self.rules, u64::MAX).census(
            count,
            most,
            &mut census,
            &options.budget().for_search(),
        ) {
            Ok(()) => Claim::proved("search").noting("the claims were tried on these positions only"),
            Err(error) => Claim::stopped("search", error)?,
        };
        let rule = match self.rules.rule {
            Consolidation::None => "P when the XOR of the heaps' ranks among the units is 0",
            _ => "P when the product is 1",
        };
        let mut facts = Facts::new()
            .with("rule", rule)
            .with("heaps", count)
            .with("to", most)
            .with("position_count", census.positions);
        for (key, against) in
            [("p_is_product_1", census.against_outcome), ("mumber_is_product", census.against_mumber)]
        {
            let against = against.map(Datum::from);
            let wording = against.as_ref().map_or("holds".to_owned(), |heaps| format!("fails at {heaps}"));
            facts = facts
                .with(key, Facts::new().with("holds", against.is_none()).with("counterexample", against))
                .shown_as(wording);
        }
        Ok(Solution::new(claim, None, facts))
    }
}

impl Values for Game {
    fn layout(&self, options: &Options) -> Result<Layout> {
        let given = options.need(&TO, |typed| Ok(typed.sequence("a heap")?.len().max(1)))?;
        boxes::layout(Kind::NimValues, heap_count(options)?.unwrap_or(given), 1, options)
    }

    fn method(&self, _: &Layout) -> &'static str {
        if self.searches == Some(true) { "search" } else { "closed-form" }
    }

    fn stream(&self, layout: &Layout, options: &Options, sink: &mut Sink) -> Result<Claim> {
        let (mut search, budget, mut searched) =
            (Search::new(&self.rules, u64::MAX), options.budget(), false);
        let task = budget.task("positions", Some(layout.len()));
        let mut term = |heaps: Vec<UBig>| -> Result<Datum> {
            let outcomes = layout.kind == Kind::Outcomes;
            if !heaps.iter().all(|heap| self.rules.units.admits(heap)) {
                return Ok(boxes::no_position());
            }
            let value = match (self.rules.nim_value(&heaps), self.searches) {
                (Some(value), None | Some(false)) => value,
                (None, None | Some(false)) if outcomes => 1,
                (None, Some(false)) => {
                    return Err(Error::input("the stranded rule has no formula for nim-values"));
                }
                _ => {
                    searched = true;
                    search.nim_value(&heaps, budget)?
                }
            };
            Ok(if outcomes { Outcome::impartial(value == 0).into() } else { value.into() })
        };
        for start in (0..layout.len()).step_by(256) {
            let block = (start..layout.len()).take(256).map(|index| term(boxes::heaps_at(layout, index)));
            let block: Vec<Datum> = block.collect::<Result<_>>()?;
            sink(Terms::Data(&block)).and_then(|()| task.advance(block.len() as u64))?;
        }
        Ok(Claim::proved(if searched { "search" } else { "closed-form" }))
    }
}

impl Play for Game {
    fn play(&self, position: &[Text], options: &Options) -> Result<Verdict> {
        let (heaps, game) = (play::heaps(position)?, &self.rules);
        for typed in position {
            typed
                .sequence("a heap")?
                .iter()
                .try_for_each(|heap| game.check(heap).map_err(|error| typed.locate(error)))?;
        }
        let (known, value) = if self.searches == Some(true) {
            let (mut search, budget) = (Search::new(game, u64::MAX), options.budget().for_search());
            (
                Claim::proved("search").of(search.decide(&heaps, &budget)?),
                Some(search.nim_value(&heaps, &budget)?),
            )
        } else {
            let searched = || Search::new(game, UNASKED_STEPS).nim_value(&heaps, options.budget()).ok();
            let value = || game.nim_value(&heaps).or_else(searched);
            (
                Claim::proved("closed-form").of(game.decide(&heaps, options.budget())?),
                (!options.has(&OUTCOMES)).then(value).flatten(),
            )
        };
        let (value, product, powers) = (
            value.filter(|_| !options.has(&OUTCOMES)),
            game.units.product(&heaps),
            game.units.prime_powers(),
        );
        let residues: Vec<String> =
            powers.iter().map(|power| format!("{} mod {power}", product % power)).collect();
        let mut details = Facts::new()
            .with("product", product)
            .with_some("mumber", value.and_then(|value| game.units.ranked(value)))
            .with("stranded", game.is_stranded(&heaps))
            .with_some("merged", game.merged(&heaps)?);
        if powers.len() > 1 {
            let each = powers
                .iter()
                .map(|&power| Facts::new().with("modulus", power).with("product", product % power));
            details = details.with("prime_powers", Datum::list(each)).shown_as(residues.join(", "));
        }
        Ok(Verdict { value: value.into(), details, ..boxes::verdict(&heaps, known) })
    }
}

impl Referee for Game {
    fn options(&self, position: &[UBig], _: Player, budget: &Budget) -> Result<Vec<Vec<UBig>>> {
        self.rules.options(position, budget)
    }
}

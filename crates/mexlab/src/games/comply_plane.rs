//! Comply games on two heaps.

use std::fmt;

use mexlab_boards::permutation::ComplyPlane;
use mexlab_core::{Arguments, Claim, Datum, Facts, Outcome, Result, Sink, Text, UBig};

use super::{
    boxes::{self, PAIRS},
    tabled,
};
use crate::{
    Kind, Layout, Moves, Options, Solution, Verdict,
    flags::{HORIZON, OUTCOMES},
    registry::Entry,
    ruleset::{Play, Ruleset, Solve, Values, serves},
};

pub(super) const ENTRIES: &[Entry] = &[Entry {
    name: "comply-plane",
    form: "comply-plane(free)",
    summary: "comply games on two heaps: greedy permutations",
    rules: "The mover offers the target of a Nim move, or the two targets (x-d, y-e) and (x-2d, y-2e) with d >= 1, \
            and the opponent picks. In the `free` variant e is any integer, and in the `subtracting` one e >= 1. A \
            further argument `wythoff` allows taking equally from both heaps. The rules are reconstructed.",
    source: "Larsson, arXiv 1206.5359",
    methods: &[],
    examples: &[
        "mexlab values 'comply-plane(free)' --pairs --to 19",
        "mexlab play 'comply-plane(subtracting, wythoff)' 9 6",
    ],
    flags: &[&OUTCOMES, &PAIRS, &HORIZON],
    build,
}];

fn build(arguments: Arguments, _: &Options) -> Result<Box<dyn Ruleset>> {
    let [variant, wythoff] = match arguments.optional(["variant", "wythoff"])? {
        [Some(only), None] if only.as_str().eq_ignore_ascii_case("wythoff") => [None, Some(only)],
        given => given,
    };
    let answers = [
        ("wythoff", true),
        ("yes", true),
        ("true", true),
        ("1", true),
        ("no", false),
        ("false", false),
        ("0", false),
    ];
    Ok(Box::new(Game(ComplyPlane {
        subtracting: variant
            .map_or(Ok(false), |typed| typed.choice("variant", &[("free", false), ("subtracting", true)]))?,
        diagonal: wythoff.map_or(Ok(false), |typed| typed.choice("argument", &answers))?,
    })))
}

struct Game(ComplyPlane);

impl Game {
    fn partners(&self, last: &UBig, options: &Options) -> Result<Vec<u32>> {
        let mut partners = Vec::new();
        self.0.fill(last, &mut partners, options.budget()).map(|()| partners)
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let variant = if self.0.subtracting { "subtracting" } else { "free" };
        write!(f, "comply-plane({variant}{})", if self.0.diagonal { ", wythoff" } else { "" })
    }
}

impl Ruleset for Game {
    serves!(solve, values, play);
}

impl Solve for Game {
    fn solve(&self, options: &Options) -> Result<Solution> {
        let last = options.read(&HORIZON, |typed| typed.natural("a heap"))?.unwrap_or(29_u8.into());
        let mut partners = Vec::new();
        let filled = self.0.fill(&last, &mut partners, options.budget());
        let claim =
            filled.map_or_else(|error| Claim::stopped("greedy", error), |()| Ok(Claim::proved("greedy")))?;
        Ok(Solution::new(claim, None, Facts::new().with("permutation", partners)))
    }
}

impl Values for Game {
    fn layout(&self, options: &Options) -> Result<Layout> {
        boxes::pairs_or_box(Kind::Outcomes, options)
    }

    fn method(&self, _: &Layout) -> &'static str {
        "greedy"
    }

    fn stream(&self, layout: &Layout, options: &Options, sink: &mut Sink) -> Result<Claim> {
        let partners = self.partners(&boxes::last(layout)[0], options)?;
        let partner = |x: &UBig| partners[usize::try_from(x).unwrap_or(usize::MAX)];
        if layout.kind == Kind::Pairs {
            tabled::stream_data(layout, options.budget(), sink, |x| {
                Ok(vec![x.clone(), partner(x).into()].into())
            })?;
        } else {
            boxes::stream_sparse(layout, options.budget(), sink, |x| vec![partner(x).into()])?;
        }
        Ok(Claim::proved("greedy"))
    }
}

impl Play for Game {
    fn play(&self, position: &[Text], options: &Options) -> Result<Verdict> {
        let heaps = boxes::position(position, 2)?;
        let offers = self.0.winning_offers(&self.partners(&heaps[0], options)?, &heaps[1]);
        let offers: Vec<Datum> = offers.into_iter().map(Datum::from).collect();
        Ok(Verdict {
            outcome: Some(Outcome::impartial(offers.is_empty())),
            wording: offers.iter().map(|targets| format!("offer {targets}")).collect(),
            moves: Moves::Impartial(offers),
            ..Verdict::new(Claim::proved("greedy"), heaps)
        })
    }
}

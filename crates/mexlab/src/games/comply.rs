//! Comply games on one heap.

mod family;

use std::fmt;

use mexlab_core::{Claim, Datum, Error, Facts, Outcome, Result, Sink, Text, UBig};
use mexlab_heaps::comply::{DigitRule, Finite, Progressions};

use self::family::Family;
use super::tabled;
use crate::{
    Kind, Layout, Moves, Options, Periodicity, Solution, Verdict,
    flags::{HORIZON, OUTCOMES},
    play,
    registry::Entry,
    ruleset::{Play, Ruleset, Solve, Values, serves},
};

const SOURCE: &str = "Larsson, arXiv 1206.5359";

/// Up to this heap, every winning offer of a progression game is listed.
const ALL_OFFERS: u32 = 100_000;

pub(super) const ENTRIES: &[Entry] = &[
    Entry {
        name: "comply",
        form: "comply(SET, SET, ...)",
        summary: "offer a set of moves, and the opponent picks one",
        rules: "The mover offers a set whose largest member fits in the heap, and the opponent picks the member \
                that is taken. With form=set the opponent offers and the mover picks. Who cannot offer loses. \
                A set such as {d,3d} stands for one set for each d = 1, 2, ... The rules are reconstructed.",
        source: SOURCE,
        methods: &[],
        examples: &[
            "mexlab solve 'comply({1,3},{2,5},{4})'",
            "mexlab values 'comply({d,3d})' --to 40 --positions P",
        ],
        flags: &[&OUTCOMES],
        build: |arguments, _| {
            let (family, form) = Family::read(arguments.all())?;
            build(Offers::Family(family), form)
        },
    },
    Entry {
        name: "ap",
        form: "ap(K)",
        summary: "a comply game with no K P-positions in progression",
        rules: "The comply game of all the sets {d, 2d, ..., (K-1)d}. Its P-positions are the greedy set with no \
                arithmetic progression of K terms. It takes form=set too. The rules are reconstructed.",
        source: SOURCE,
        methods: &[],
        examples: &["mexlab values 'ap(3)' --to 31 --positions P", "mexlab play 'ap(3)' 17"],
        flags: &[&OUTCOMES],
        build: |arguments, _| match arguments.optional(["k", "form"])? {
            [Some(k), form] => {
                build(Offers::Progressions(k.bounded("the number of terms k", 3, 1_000_000)? as usize), form)
            }
            [None, _] => Err(arguments.all().error("the argument `k` is missing").with_help("write ap(3)")),
        },
    },
    Entry {
        name: "comply-star",
        form: "comply-star(SET, TIMES)",
        summary: "the star operator of comply games",
        rules: "The star of a set D is the set of positive P-positions of the comply game that offers {d, 2d} \
                for d in D. This is the game whose positive P-positions are SET starred TIMES times, once by \
                default. The operator is reconstructed.",
        source: SOURCE,
        methods: &[],
        examples: &[
            "mexlab values 'comply-star({2}, 2)' --to 30 --positions P",
            "mexlab solve 'comply-star({2})' --to 800",
        ],
        flags: &[&OUTCOMES, &HORIZON],
        build: |arguments, _| {
            let how = "write comply-star({2,5}, 3), with the set in braces";
            let [Some(set), times] =
                arguments.optional(["set", "times"]).map_err(|error| error.with_help(how))?
            else {
                return Err(arguments.all().error("the set is missing").with_help(how));
            };
            let set =
                tabled::small_set(set, "a step", family::MAX_MOVE)?.into_iter().map(|step| step as usize);
            let times = times.map_or(Ok(1), |times| times.bounded("the number of stars", 1, u64::MAX))?;
            build(Offers::Star(set.collect(), times), None)
        },
    },
];

fn build(offers: Offers, form: Option<Text>) -> Result<Box<dyn Ruleset>> {
    let swapped = form.map_or(Ok(false), |form| form.choice("form", &[("number", false), ("set", true)]))?;
    Ok(Box::new(Comply { offers, swapped }))
}

enum Offers {
    Family(Family),
    Progressions(usize),
    Star(Vec<usize>, u64),
}

struct Comply {
    offers: Offers,
    /// Whether the opponent makes the offers, which swaps the outcomes.
    swapped: bool,
}

/// A way to decide the heaps up to some size.
enum Solver {
    Finite(Finite),
    Table(Progressions, usize),
    Digits(DigitRule, usize),
}

impl Solver {
    fn claim(&self) -> Claim {
        if let Self::Digits(rule, _) = self { rule.claim() } else { Claim::proved("table") }
    }

    fn loses(&mut self, heap: &UBig, options: &Options) -> Result<bool> {
        match self {
            Self::Finite(game) => game.loses(heap, options.budget()),
            Self::Table(game, _) => Ok(game.losing()[usize::try_from(heap).unwrap_or(usize::MAX)]),
            Self::Digits(rule, _) => Ok(rule.loses(heap)),
        }
    }
}

impl Comply {
    fn solver(&self, last: &UBig, options: &Options) -> Result<Solver> {
        let budget = options.budget();
        Ok(match &self.offers {
            Offers::Family(family) => Solver::Finite(family.up_to(last, budget)?),
            &Offers::Progressions(terms) => match DigitRule::new(terms) {
                Some(rule) if *last > ALL_OFFERS.into() => Solver::Digits(rule, terms),
                _ => Solver::Table(Progressions::new(terms, None, last, budget)?, terms),
            },
            Offers::Star(set, 1) => {
                Solver::Finite(Finite::new(set.iter().map(|&step| vec![step, 2 * step]).collect()))
            }
            Offers::Star(set, times) => Solver::Table(Progressions::star(set, *times, last, budget)?.0, 3),
        })
    }

    fn outcome(&self, loses: bool) -> Outcome {
        Outcome::impartial(loses != self.swapped)
    }

    fn period_of(&self, mut game: Finite, options: &Options) -> Result<Periodicity> {
        let repeat = game.solve(options.budget())?;
        let losing =
            (0..repeat.preperiod + repeat.period).map(|heap| game.loses(&heap.into(), options.budget()));
        let losing: Vec<bool> = losing.collect::<Result<_>>()?;
        Ok(tabled::periodicity(repeat, |heap| self.outcome(losing[heap])))
    }
}

impl fmt::Display for Comply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let form = if self.swapped { ", form=set" } else { "" };
        match &self.offers {
            Offers::Family(family) => write!(f, "comply({family}{form})"),
            Offers::Progressions(terms) => write!(f, "ap({terms}{form})"),
            Offers::Star(set, times) => {
                write!(f, "comply-star({{{}}}, {times})", tabled::listed(set.iter().copied()))
            }
        }
    }
}

impl Ruleset for Comply {
    serves!(values, play);

    fn as_solve(&self) -> Option<&dyn Solve> {
        (!matches!(&self.offers, Offers::Family(family) if family.is_infinite())).then_some(self)
    }
}

impl Solve for Comply {
    fn solve(&self, options: &Options) -> Result<Solution> {
        let mut details = Facts::new();
        if let Offers::Star(set, times) = &self.offers {
            let last = options.read(&HORIZON, |typed| typed.natural("a heap"))?.unwrap_or(1000_u32.into());
            let star = |times| Progressions::star(set, times, &last, options.budget());
            let (game, stable) = (star(*times)?.0, star(u64::MAX)?.1.unwrap_or_default());
            details = details
                .with("to", last.clone())
                .with("members", Datum::list((1..game.losing().len()).filter(|&heap| game.losing()[heap])))
                .with("stable_after", stable)
                .shown_as(format!("{stable} stars; further stars change nothing up to {last}"));
        }
        let periodicity = match (&self.offers, self.solver(&UBig::ZERO, options)?) {
            (Offers::Progressions(_), _) => {
                let why = "the greedy set is infinite and holds no long progression";
                return Ok(Solution::new(
                    Claim::proved("greedy").noting(why),
                    Some(Periodicity::default()),
                    details,
                ));
            }
            (_, Solver::Finite(game)) => Some(self.period_of(game, options)?),
            _ => None,
        };
        Ok(Solution::new(
            Claim::proved(if periodicity.is_some() { "window" } else { "table" }),
            periodicity,
            details,
        ))
    }
}

impl Values for Comply {
    fn layout(&self, options: &Options) -> Result<Layout> {
        Layout::line(Kind::Outcomes, 0, options)
    }

    fn stream(&self, layout: &Layout, options: &Options, sink: &mut Sink) -> Result<Claim> {
        let mut solver = self.solver(&tabled::last_heap(layout), options)?;
        tabled::stream_data(layout, options.budget(), sink, |heap| {
            Ok(self.outcome(solver.loses(heap, options)?).into())
        })?;
        Ok(solver.claim())
    }
}

impl Play for Comply {
    fn play(&self, position: &[Text], options: &Options) -> Result<Verdict> {
        let heaps = play::heaps(position)?;
        let [heap] = &heaps[..] else {
            return Err(Error::input(
                "a comply game has no nim-values, so its heaps do not add: give one heap",
            ));
        };
        let progression = |step: UBig, terms: usize| (1..terms).map(|times| times * &step).collect();
        let mut solver = self.solver(heap, options)?;
        let offers: Vec<Vec<UBig>> = match &mut solver {
            Solver::Finite(game) => {
                let offers = game.winning_offers(heap, options.budget())?.into_iter();
                offers.map(|offer| offer.into_iter().map(UBig::from).collect()).collect()
            }
            Solver::Table(game, terms) => {
                game.winning_steps().into_iter().map(|step| progression(step.into(), *terms)).collect()
            }
            Solver::Digits(rule, terms) => {
                options
                    .budget()
                    .admit(*terms as f64 * 40.0 * (heap.as_words().len() + 4) as f64, "a winning offer")?;
                rule.winning_step(heap).into_iter().map(|step| progression(step, *terms)).collect()
            }
        };
        let shown = |offer: &Vec<UBig>| format!("{{{}}}", tabled::listed(offer.iter().cloned()));
        let reached = |offer: &Vec<UBig>| Datum::list(offer.iter().map(|take| heap - take));
        let verdict = Verdict {
            outcome: Some(self.outcome(offers.is_empty())),
            all_moves: offers.is_empty() || !matches!(solver, Solver::Digits(..)),
            ..Verdict::new(solver.claim(), heaps.clone())
        };
        let facts = Facts::new().with("offers", offers.clone());
        if self.swapped {
            let wording =
                offers.first().map(|offer| format!("the opponent wins by offering {}", shown(offer)));
            return Ok(Verdict {
                details: facts.shown_as(wording.unwrap_or("none wins for the opponent".to_owned())),
                ..verdict
            });
        }
        Ok(Verdict {
            moves: Moves::Impartial(offers.iter().map(reached).collect()),
            wording: offers.iter().map(|offer| format!("offer {}", shown(offer))).collect(),
            details: facts.hidden(),
            ..verdict
        })
    }
}

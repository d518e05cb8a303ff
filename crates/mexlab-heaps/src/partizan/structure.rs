//! Patterns in a finite table of game values. They are observed, never proved.

use std::fmt::Write;

use mexlab_core::Result;
use mexlab_values::{Dyadic, Game, Games};

use super::PLAYERS;
use crate::period::Cycle;

/// A pattern must be seen this many times, and over half of the table.
const REPEATS: usize = 4;

/// Rules and rises are tried with periods up to this.
const LONGEST_PERIOD: usize = 120;

/// Terms that repeat from the heap `preperiod` to the end of the table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern<T> {
    /// The first heap of the pattern.
    pub preperiod: usize,
    /// One period, from that heap on.
    pub terms: Vec<T>,
}

impl<T: Clone + Eq> Pattern<T> {
    /// The period that explains the most terms, if it is seen often enough.
    fn find(terms: &[T]) -> Option<Self> {
        let convincing = |seen: &Cycle<usize>| {
            terms.len() - seen.preperiod >= (REPEATS * seen.period).max(terms.len().div_ceil(2))
        };
        let Cycle { preperiod, period } =
            Cycle::at_end(terms).filter(convincing).min_by_key(|seen| seen.preperiod + seen.period)?;
        Some(Self { preperiod, terms: terms[preperiod..][..period].to_vec() })
    }
}

/// Atomic weights with w(n + period) = w(n) + saltus.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rise {
    /// The first such n.
    pub preperiod: usize,
    /// The period.
    pub period: usize,
    /// The gain in each period.
    pub saltus: Game,
}

/// Canonical forms in terms of earlier ones, such as G(n) = {0|G(n-3)}.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    /// The first n for which it holds.
    pub from: usize,
    /// The form for each residue of n, modulo the number of forms.
    pub forms: Vec<String>,
}

/// What is seen in the values of the first heaps.
#[derive(Clone, Debug, Default)]
pub struct Structure {
    /// The temperature of each heap.
    pub temperatures: Vec<Dyadic>,
    /// The mean of each heap.
    pub means: Vec<Dyadic>,
    /// The atomic weight of each heap, where it is all-small.
    pub weights: Vec<Option<Game>>,
    /// A period of the reduced canonical forms.
    pub reduced_period: Option<Pattern<Game>>,
    /// A period of the temperatures.
    pub temperature_period: Option<Pattern<Dyadic>>,
    /// A period of the means.
    pub mean_period: Option<Pattern<Dyadic>>,
    /// A steady change of the atomic weights.
    pub rise: Option<Rise>,
    /// A recurrence for the values themselves.
    pub rule: Option<Rule>,
}

impl Structure {
    /// The temperatures, means and atomic weights of `values`, with no patterns.
    pub fn measure(games: &mut Games, values: &[Game]) -> Result<Self> {
        let mut found = Self::default();
        for &value in values {
            let thermograph = games.thermograph(value)?;
            found.temperatures.push(thermograph.temperature().clone());
            found.means.push(thermograph.mean().clone());
            found.weights.push(games.atomic_weight(value)?);
        }
        Ok(found)
    }

    /// Looks for every kind of pattern in `values`, those of the heaps from 0 up.
    pub fn observe(games: &mut Games, values: &[Game]) -> Result<Self> {
        let measured = Self::measure(games, values)?;
        let reduced: Vec<Game> = values.iter().map(|&value| games.reduced(value)).collect::<Result<_>>()?;
        Ok(Self {
            reduced_period: Pattern::find(&reduced),
            temperature_period: Pattern::find(&measured.temperatures),
            mean_period: Pattern::find(&measured.means),
            rise: rise(games, &measured.weights)?,
            rule: rule(games, values)?,
            ..measured
        })
    }
}

fn periods(count: usize) -> impl Iterator<Item = usize> {
    1..=LONGEST_PERIOD.min(count / 2 / REPEATS)
}

fn rise(games: &mut Games, weights: &[Option<Game>]) -> Result<Option<Rise>> {
    for period in periods(weights.len()) {
        let (mut preperiod, mut saltus) = (weights.len() - period, None);
        while let Some(heap) = preperiod.checked_sub(1)
            && let (Some(before), Some(after)) = (weights[heap], weights[heap + period])
            && let gain = games.subtract(after, before)?
            && *saltus.get_or_insert(gain) == gain
        {
            preperiod = heap;
        }
        if let Some(saltus) = saltus.filter(|_| preperiod <= weights.len() / 2) {
            return Ok(Some(Rise { preperiod, period, saltus }));
        }
    }
    Ok(None)
}

/// An option in a rule: a fixed game, or the value so many heaps back.
#[derive(Clone, Copy)]
enum Term {
    Fixed(Game),
    Back(usize),
}

impl Term {
    fn at(self, values: &[Game], heap: usize) -> Option<Game> {
        match self {
            Self::Fixed(game) => Some(game),
            Self::Back(distance) => Some(values[heap.checked_sub(distance)?]),
        }
    }
}

fn rule(games: &mut Games, values: &[Game]) -> Result<Option<Rule>> {
    let mut options = [Vec::new(), Vec::new()];
    for (options, mover) in options.iter_mut().zip(PLAYERS) {
        *options = values.iter().map(|&value| games.options(value, mover)).collect::<Result<_>>()?;
    }
    Ok(periods(values.len()).find_map(|period| {
        let classes = (0..period).map(|residue| {
            let heaps: Vec<usize> = (residue..values.len()).step_by(period).rev().collect();
            class_rule(games, values, &options, &heaps)
        });
        let (starts, forms): (Vec<usize>, _) = classes.collect::<Option<_>>()?;
        Some(Rule { from: starts.into_iter().max()?, forms })
    }))
}

/// The form that the values of `heaps`, which fall, share in the second half of the table; and one more than
/// the last of those heaps that lacks it.
fn class_rule(
    games: &Games,
    values: &[Game],
    options: &[Vec<Vec<Game>>; 2],
    heaps: &[usize],
) -> Option<(usize, String)> {
    let (last, late) = (heaps[0], || heaps.iter().copied().take_while(|&heap| heap >= values.len() / 2));
    let start = |fits: &dyn Fn(usize) -> bool| {
        let start = heaps.iter().find(|&&heap| !fits(heap)).map_or(0, |heap| heap + 1);
        (start <= values.len() / 2).then_some(start)
    };
    let fixed = |game| Some(games.text(game)).filter(|text| !text.starts_with("let"));
    if let Some(start) = start(&|heap| values[heap] == values[last]) {
        return Some((start, fixed(values[last])?));
    }
    let side_terms = |options: &Vec<Vec<Game>>| {
        let term = |&option: &Game| {
            let earlier = (1..=last).filter(|distance| values[last - distance] == option).map(Term::Back);
            let holds =
                |term: &Term| late().all(|h| term.at(values, h).is_some_and(|g| options[h].contains(&g)));
            [Term::Fixed(option)].into_iter().chain(earlier).find(holds)
        };
        options[last].iter().map(term).collect::<Option<Vec<Term>>>()
    };
    let terms = [side_terms(&options[0])?, side_terms(&options[1])?];
    let start = start(&|heap| {
        terms.iter().zip(options).all(|(terms, options)| {
            let given: Option<Vec<Game>> = terms.iter().map(|term| term.at(values, heap)).collect();
            let within = |some: &[Game], all: &[Game]| some.iter().all(|game| all.contains(game));
            given.is_some_and(|given| within(&given, &options[heap]) && within(&options[heap], &given))
        })
    })?;
    let mut form = String::new();
    for (opener, terms) in ["{", "|"].into_iter().zip(&terms) {
        form.push_str(opener);
        for (at, term) in terms.iter().enumerate() {
            form.push_str(if at == 0 { "" } else { "," });
            match *term {
                Term::Fixed(game) => form.push_str(&fixed(game)?),
                Term::Back(distance) => write!(form, "G(n-{distance})").ok()?,
            }
        }
    }
    Some((start, form + "}"))
}

//! The closed forms, each with the range in which the tests confirm it.

use mexlab_core::{Budget, Claim, Result, UBig, units::grouped};

use super::{Rules, digits};

/// Below, t is one more than the largest take, and d is the one divisor.
#[derive(Clone, Copy, Debug)]
pub(super) enum Formula {
    Digits(u32),
    MisereDigits(u32),
    /// The takes are 1 to t - 1, and d = t.
    Equal(u64),
    /// The takes are 1 to t - 1, and d mod t = 1.
    Chains {
        t: u64,
        d: u64,
    },
    /// The outcomes where the takes are 1 to t - 1, and d mod t is not 1.
    Outcomes {
        t: u64,
        d: u64,
        misere: bool,
    },
    /// The one take is 2, and d is odd.
    Twos(u64),
}

// The ranges in which the tests compare the formulas with the rules, and which their claims therefore name.
pub(super) const CONFIRMED_T: u32 = 8;
pub(super) const CONFIRMED_DIVISORS: u64 = 30;
pub(super) const CONFIRMED_MARK_HEAPS: u64 = 60_000;
pub(super) const CONFIRMED_IMARK_HEAPS: u64 = 20_000;

/// The closed form of a game's values or, if those are enough, of its outcomes.
pub(super) fn find(rules: &Rules, misere: bool, outcomes: bool) -> Option<Formula> {
    let (takes, d) = match rules {
        &Rules::Mark(t) if misere => return outcomes.then_some(Formula::MisereDigits(t)),
        &Rules::Mark(t) => return Some(Formula::Digits(t)),
        Rules::IMark { takes, divisors } => (takes, *divisors.first().filter(|_| divisors.len() == 1)?),
    };
    let t = takes.len() as u64 + 1;
    match takes[..] {
        [2] if d % 2 == 1 && !misere => Some(Formula::Twos(d)),
        _ if takes.last() != Some(&(t - 1)) => None,
        _ if d % t == 1 => (!misere).then_some(Formula::Chains { t, d }),
        _ if outcomes => Some(Formula::Outcomes { t, d, misere }),
        _ => (d == t && !misere).then_some(Formula::Equal(t)),
    }
}

/// The last term up to `heap` of the chain x -> d(x + step) from `first`.
fn last_link(first: UBig, d: u64, step: u64, heap: &UBig) -> Option<UBig> {
    std::iter::successors(Some(first), |link| Some((link + step) * d)).take_while(|link| link <= heap).last()
}

impl Formula {
    pub fn claim(self) -> Claim {
        match self {
            Self::Digits(_) | Self::MisereDigits(_) => Claim::formula(
                "closed-form",
                format!("t up to {CONFIRMED_T} and heaps below {}", grouped(CONFIRMED_MARK_HEAPS)),
            ),
            _ => Claim::formula(
                "closed-form",
                format!(
                    "takes up to {}, divisors below {CONFIRMED_DIVISORS} and heaps below {}",
                    CONFIRMED_T - 1,
                    grouped(CONFIRMED_IMARK_HEAPS)
                ),
            ),
        }
    }

    /// The nim-value of `heap`. A formula of outcomes gives 0 or 1.
    pub fn value(self, heap: &UBig, budget: &Budget) -> Result<u32> {
        Ok(match self {
            Self::Digits(t) => digits::nim_value(t, heap, budget)?,
            Self::MisereDigits(t) => (!digits::loses_misere(t, heap)).into(),
            Self::Outcomes { t, d, misere } => (heap % t != u64::from(misere || heap / t >= d.into())).into(),
            Self::Equal(t) => equal(t, heap) as u32,
            Self::Chains { t, d } => chains(t, d, heap) as u32,
            Self::Twos(d) => twos(d, heap).into(),
        })
    }
}

fn equal(t: u64, heap: &UBig) -> u64 {
    let (mut heap, square, mut divisions) = (heap.clone(), UBig::from(t).sqr(), 0);
    while heap > square && &heap % t == 0 {
        (heap, divisions) = (heap / t, divisions + 1);
    }
    let value = if heap == square { t } else { &heap % t - u64::from(heap > square) };
    (0..divisions).fold(value, |below, _| t - u64::from(below != t - 1))
}

fn chains(t: u64, d: u64, heap: &UBig) -> u64 {
    let a = if t == 2 { (*heap >= d.into()).then(|| d.into()) } else { last_link(d.into(), d, 1, heap) };
    let b = last_link(UBig::from(t) * d, d, 1, heap);
    match a.as_ref().max(b.as_ref()) {
        None => heap % t,
        Some(link) if link == heap => t,
        Some(link) => match (heap - link - 1_u8) % t {
            place if b > a || place == t - 1 => place,
            place => (place + 1) % (t - 1),
        },
    }
}

/// Even and odd heaps never meet. In each class 0 and 1 alternate, starting again after each 2.
fn twos(d: u64, heap: &UBig) -> u8 {
    let link = match heap % 2_u8 {
        0 => last_link(UBig::from(d) * 4_u8, d, 2, heap)
            .or(Some(UBig::from(d) * 2_u8).filter(|link| link <= heap)),
        _ => last_link(d.into(), d, 2, heap).filter(|_| d % 4 == 1),
    };
    match link {
        None => heap % 4_u8 / 2,
        Some(link) if link == *heap => 2,
        Some(link) => 1 - (heap - link) % 4_u8 / 2,
    }
}

//! Closed forms, recognised from the moves. Each declines outside its family.

use mexlab_checker::Sequence;
use mexlab_core::{Claim, Known, UBig, ops::DivRem};

use self::confirmed::{CUBIC, IN_LINE, ONE_B, ONE_C, POWERS, TWO_MOVES};
use super::{Additive, Subtraction, families};
use crate::period::Cycle;

/// The ranges in which the tests compare each form with the rules, and which its claim therefore names.
pub(super) mod confirmed {
    /// The largest b of {a, b}.
    pub const TWO_MOVES: usize = 60;
    /// The largest b of {1, b, c}.
    pub const ONE_B: usize = 60;
    /// The largest c of {1, b, c}.
    pub const ONE_C: usize = 300;
    /// The bound on a in the families that are linear in it.
    pub const IN_LINE: usize = 100;
    /// The largest k of {3, 5, ..., 2^k + 1}.
    pub const POWERS: usize = 10;
    /// The largest s of the cubic family.
    pub const CUBIC: usize = 40;
    /// The largest b of {a, b, a+b}.
    pub const ADDITIVE: usize = 60;
}

/// The term at an index.
pub(super) type Formula = Box<dyn Fn(&UBig) -> u32>;

/// What is known in closed form about the ordinary game of a set.
#[derive(Default)]
struct Form {
    values: Option<Cycle>,
    outcomes: Option<Cycle>,
    value: Option<Formula>,
}

impl Form {
    /// A game whose values and outcomes both have this period from the start.
    fn pure(period: UBig, value: impl Fn(&UBig) -> u32 + 'static) -> Self {
        let cycle = Some(Cycle::new(0_u8, period.clone()));
        Self {
            values: cycle.clone(),
            outcomes: cycle,
            value: Some(Box::new(move |heap| value(&(heap % &period)))),
        }
    }

    fn of_values(cycle: Cycle) -> Self {
        Self { values: Some(cycle), ..Self::default() }
    }
}

fn is_odd(number: &UBig) -> bool {
    number % 2_u8 == 1
}

/// {a, a+1, ..., b}: in each stretch of a + b heaps, the value rises by one every a heaps.
fn interval(moves: &[UBig]) -> Option<Known<Form>> {
    let (a, b) = (moves.first()?.clone(), moves.last()?);
    (b - &a + 1_u8 == moves.len().into()).then(|| {
        let form = Form::pure(&a + b, move |heap| u32::try_from(heap / &a).unwrap_or(u32::MAX));
        Claim::proved("closed-form").noting("by induction, for moves that form an interval").of(form)
    })
}

fn two_moves(moves: &[UBig]) -> Option<Known<Form>> {
    let [a, b] = <[UBig; 2]>::clone(moves.try_into().ok()?);
    let (times, rest) = (&b).div_rem(&a);
    let period = if rest.is_zero() && is_odd(&times) { 2_u8 * &a } else { &a + &b };
    let value = move |heap: &UBig| if is_odd(&(heap / &a)) { 1 } else { 2 * u32::from(*heap >= b) };
    Some(Claim::formula("closed-form", format!("all a < b <= {TWO_MOVES}")).of(Form::pure(period, value)))
}

fn one_b_c(moves: &[UBig]) -> Option<Known<Form>> {
    let [_, b, c] = <[UBig; 3]>::clone(moves.try_into().ok().filter(|moves: &&[UBig; 3]| moves[0].is_one())?);
    let claim = Claim::formula("closed-form", format!("{{1,b,c}} with b <= {ONE_B} and c <= {ONE_C}"));
    if is_odd(&b) {
        let period = if is_odd(&c) { 2_u8.into() } else { &b + &c };
        return Some(
            claim.of(Form::pure(period, move |heap| u32::from(is_odd(heap)) + 2 * u32::from(*heap >= c))),
        );
    }
    let (k, r) = (&c).div_rem(&b + 1_u8);
    let after = |laps: &UBig| laps * (&c + &b + 2_u8) - &b;
    let cycle = match () {
        () if c == &b + 1_u8 => Cycle::new(0_u8, 2_u8 * &b),
        () if r.is_one() || r == b => Cycle::new(0_u8, &b + 1_u8),
        () if is_odd(&r) => Cycle::new(0_u8, &b + &c),
        () if r == &b - 2_u8 => Cycle::new(0_u8, &c + 1_u8),
        () if b == 4_u8.into() && r.is_zero() => Cycle::new(&c + 6_u8, &c + 1_u8),
        () => match (&b - r - 2_u8) / 2_u8 {
            m if k > m => Cycle::new(after(&m), &c + 1_u8),
            m if k == m => Cycle::new(after(&k), &b - 1_u8),
            _ => Cycle::new(after(&k), &b + &c),
        },
    };
    Some(claim.of(Form::of_values(cycle)))
}

/// Families of three moves that are linear in the least, a.
fn three_in_line(moves: &[UBig]) -> Option<Known<Form>> {
    let [a, b, c] = moves else { return None };
    let excess = |number: &UBig, times: u8| {
        (*number >= times * a).then(|| u8::try_from(number - times * a).ok()).flatten()
    };
    let at_least = |least: u8| *a >= least.into();
    let cycle = match (excess(b, 2)?, excess(c, 3)?) {
        (0, 1) if at_least(3) => Cycle::new(4_u8 * a, 4_u8 * a + 1_u8),
        (1, 2) if at_least(2) => Cycle::new(0_u8, 4_u8 * a + 2_u8),
        (2, 3) if at_least(4) => Cycle::new(6_u8 * a + 6_u8, 4_u8 * a + 3_u8),
        (1, 0) if at_least(3) && is_odd(a) => Cycle::new(2_u8 * a.sqr() - a - 1_u8, 2_u8),
        _ => return None,
    };
    Some(Claim::formula("closed-form", format!("this family with a < {IN_LINE}")).of(Form::of_values(cycle)))
}

/// {3, 5, 9, ..., 2^k + 1}, which is ultimately bipartite.
fn above_powers(moves: &[UBig]) -> Option<Known<Form>> {
    let fits =
        moves.len() >= 3 && moves.iter().zip(1..).all(|(step, power)| *step == (UBig::ONE << power) + 1_u8);
    let form = || Form::of_values(Cycle::new((UBig::ONE << moves.len()) + 6_u8, 2_u8));
    fits.then(|| Claim::formula("closed-form", format!("this family with k <= {POWERS}")).of(form()))
}

/// {s, 4s, 12s+1, 16s+1}, whose period is cubic.
fn cubic(moves: &[UBig]) -> Option<Known<Form>> {
    let s = moves.first().filter(|s| moves == families::cubic(s).moves)?;
    let period = ((56_u8 * s + 52_u8) * s + 9_u8) * s + 1_u8;
    let form = Form { outcomes: Some(Cycle::new(0_u8, period)), ..Form::default() };
    Some(Claim::formula("closed-form", format!("this family with s <= {CUBIC}")).of(form))
}

impl Subtraction {
    /// The closed form of the ordinary game with these moves.
    fn form(&self) -> Option<Known<Form>> {
        let additive = self.additive().map(|additive| {
            additive.wall_claim().of(Form::pure(additive.period(), move |heap| additive.wall_value(heap)))
        });
        let others = [two_moves, one_b_c, three_in_line, above_powers, cubic];
        interval(&self.moves)
            .or(additive)
            .or_else(|| others.iter().find_map(|recognise| recognise(&self.moves)))
    }

    /// The heap from which the outcomes are those of the ordinary game from heap 0. All heaps of the sequence
    /// before it are N. None with a starting pattern.
    pub(super) fn outcome_delay(&self) -> Option<UBig> {
        match (self.is_sink(), self.misere) {
            (true, false) => Some(self.moves.last()? + 1_u8),
            (true, true) => Some(UBig::ONE),
            (false, true) => self.moves.first().cloned(),
            (false, false) => self.start.is_empty().then_some(UBig::ZERO),
        }
    }

    pub(super) fn closed_cycle(&self, sequence: Sequence) -> Option<Known<Cycle>> {
        if self.moves.is_empty() {
            return Some(no_moves().of(Cycle::new(0_u8, 1_u8)));
        }
        if let (Some(additive), true, false) = (self.additive(), self.is_sink(), self.misere) {
            let claim = Additive::sink_period_claim();
            let claim = if sequence == Sequence::Outcomes { claim.and(additive.wall_claim()) } else { claim };
            return Some(claim.of(Cycle::new(0_u8, additive.period())));
        }
        let Known { value: form, claim } = self.form()?;
        if sequence == Sequence::Values {
            return form.values.filter(|_| self.is_ordinary()).map(|cycle| claim.of(cycle));
        }
        // In a pure period, the min(S) heaps before a copy of the first P-positions are N. So a delay of no
        // more than that brings no preperiod. A sink delays by more, and its preperiod is not known.
        let pure = form.outcomes.filter(|cycle| cycle.preperiod.is_zero());
        pure.filter(|_| self.start.is_empty() && (self.misere || !self.is_sink()))
            .map(|cycle| claim.of(cycle))
    }

    /// The terms in closed form. A game that has this also has a closed cycle.
    pub(super) fn formula(&self, sequence: Sequence) -> Option<Known<Formula>> {
        let misere = self.misere;
        if self.moves.is_empty() {
            return Some(no_moves().of(Box::new(move |_| misere.into())));
        }
        if let (Some(additive), Sequence::Values, true, false) =
            (self.additive(), sequence, self.is_sink(), misere)
        {
            return Some(Additive::computed_claim().of(Box::new(move |index| additive.sink_value(index))));
        }
        let Known { value: form, claim } = self.form()?;
        let value = form.value?;
        if sequence == Sequence::Values {
            return self.is_ordinary().then(|| claim.of(value));
        }
        let delay = self.outcome_delay()? - self.first_heap();
        Some(claim.of(Box::new(move |index| u32::from(*index < delay || value(&(index - &delay)) != 0))))
    }
}

fn no_moves() -> Claim {
    Claim::proved("closed-form").noting("no heap has a move")
}

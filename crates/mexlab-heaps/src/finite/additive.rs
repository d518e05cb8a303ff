//! Additive sets {a, b, a+b}, wall and sink, for a and b of any size.
//!
//! Write b = 2aq + r with 0 <= r < 2a, and N = aq + min(a, r). The n-th P-position of the wall game is the
//! bracket formula n + a⌊n/a⌋ + b⌊n/N⌋, and each nim-value lies on a shift of the P-positions.

use mexlab_checker::Sequence;
use mexlab_core::{
    Budget, Claim, Known, Result, UBig,
    number::{gcd, lcm},
    ops::DivRem,
};

use super::{Method, Subtraction, forms::confirmed::ADDITIVE};

/// The duality is checked heap by heap up to this period.
const LONGEST_CHECKED: usize = 4_000_000;

/// How the period grows with the moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Regime {
    /// b mod 2a is 0, or at least a.
    Linear,
    /// Otherwise.
    Quadratic,
}

/// The set {a, b, a+b}.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Additive {
    a: UBig,
    b: UBig,
    /// N: the P-positions between two long gaps.
    run: UBig,
}

impl Subtraction {
    /// The additive set that the moves form, if they do and there is no starting pattern.
    pub fn additive(&self) -> Option<Additive> {
        let [a, b, c] = &self.moves[..] else { return None };
        (a + b == *c && self.start.is_empty()).then(|| {
            let (q, r) = b.div_rem(2_u8 * a);
            Additive { a: a.clone(), b: b.clone(), run: a * q + a.min(&r) }
        })
    }
}

impl Additive {
    /// The number N of the bracket formula.
    pub fn run(&self) -> &UBig {
        &self.run
    }

    /// Whether the period is linear or quadratic in the moves.
    pub fn regime(&self) -> Regime {
        let r = &self.b % (2_u8 * &self.a);
        if r.is_zero() || r >= self.a { Regime::Linear } else { Regime::Quadratic }
    }

    /// The least period of the values and of the outcomes, wall or sink. There is no preperiod.
    pub fn period(&self) -> UBig {
        &self.a * (2_u8 * &self.run + &self.b) / gcd(&self.a, &self.run)
    }

    /// How often each of the values 0 to 3 occurs in a period.
    pub fn counts(&self) -> [UBig; 4] {
        let each = lcm(&self.a, &self.run);
        [each.clone(), each.clone(), each.clone(), self.period() - 3_u8 * each]
    }

    /// P-position number `n` of the wall game, counted from 0.
    pub fn nth_losing(&self, n: &UBig) -> UBig {
        n + n / &self.a * &self.a + n / &self.run * &self.b
    }

    /// Whether the wall heap `heap - less` exists and loses.
    fn loses(&self, heap: &UBig, less: &UBig) -> bool {
        if heap < less {
            return false;
        }
        let heap = heap - less;
        let about = &heap / (2_u8 * &self.run + &self.b);
        [&about + 1_u8, about].iter().any(|gaps| {
            let skipped = gaps * &self.b;
            skipped <= heap && {
                let (pairs, rest) = (&heap - skipped).div_rem(2_u8 * &self.a);
                rest < self.a && (&self.a * pairs + rest) / &self.run == *gaps
            }
        })
    }

    /// The nim-value of a heap of the wall game.
    pub(crate) fn wall_value(&self, heap: &UBig) -> u32 {
        let tests = [(heap, &UBig::ZERO), (heap, &self.a), (&(heap + &self.b), &UBig::ZERO)];
        tests.iter().take_while(|(heap, less)| !self.loses(heap, less)).count() as u32
    }

    /// The nim-value of heap `index + 1` of the sink game.
    pub(crate) fn sink_value(&self, index: &UBig) -> u32 {
        [&(&self.a + &self.b), &UBig::ZERO, &self.a]
            .iter()
            .take_while(|less| !self.loses(index, less))
            .count() as u32
    }

    /// The grounds of the wall formulas for this pair. A common factor only repeats each value.
    pub(crate) fn wall_claim(&self) -> Claim {
        let (a, delta) = (&self.a, &self.b - &self.a);
        if *a < delta && delta < 2_u8 * a {
            Claim::proved("closed-form").noting("by Larsson and Manabe (arXiv 2603.10414), since 2a < b < 3a")
        } else if !(&self.b % a).is_zero() {
            Claim::proved("closed-form").noting("by Manabe (arXiv 2609.05358), since a does not divide b")
        } else {
            Self::computed_claim()
        }
    }

    /// The grounds of the sink period, for every pair.
    pub(super) fn sink_period_claim() -> Claim {
        Claim::proved("closed-form").noting("by Bhagat, Larsson, Manabe and Yamashita (arXiv 2601.18715)")
    }

    /// The grounds of the sink values, and of the counts.
    pub(crate) fn computed_claim() -> Claim {
        Claim::formula("closed-form", format!("all a < b <= {ADDITIVE}"))
    }

    /// Whether the wall sequence is the sink sequence read backwards from heap -b, with 0 and 2 swapped.
    ///
    /// A short period is compared heap by heap, from the rules. For a long one the two formulas are compared
    /// at a thousand heaps, which proves nothing.
    pub fn duality(&self, budget: &Budget) -> Result<Known<bool>> {
        let period = self.period();
        let swapped = |value: u32| [2, 1, 0, 3][value as usize];
        // The sink heap -b - x stands at this index.
        let mirror = |heap: &UBig| (2_u8 * &period - &self.b - 1_u8 - heap) % &period;
        let Some(length) = usize::try_from(&period).ok().filter(|&length| length <= LONGEST_CHECKED) else {
            let samples = (1000 / period.as_words().len()).max(4);
            let mut heaps = (0..samples).map(|sample| (&period * sample / samples + sample) % &period);
            let holds = heaps.all(|heap| self.wall_value(&heap) == swapped(self.sink_value(&mirror(&heap))));
            return Ok(Claim::formula(
                "closed-form",
                format!("all a < b <= {ADDITIVE}; the paper conjectures it"),
            )
            .of(holds));
        };
        let wall =
            Subtraction::new([self.a.clone(), self.b.clone(), &self.a + &self.b])?.by(Method::BitParallel);
        // One period and a window more shows that both sequences go on in the same way.
        let count = length + usize::try_from(&self.a + &self.b).unwrap_or(length);
        let values = wall.prefix(Sequence::Values, count, budget)?;
        let sink_values = wall.sink().prefix(Sequence::Values, count, budget)?;
        let start = usize::try_from(mirror(&UBig::ZERO)).unwrap_or(0);
        let repeats = |values: &[u32]| values[length..] == values[..count - length];
        let mirrored =
            (0..length).all(|heap| values[heap] == swapped(sink_values[(start + length - heap) % length]));
        Ok(Claim::proved("bit-parallel").of(repeats(&values) && repeats(&sink_values) && mirrored))
    }
}

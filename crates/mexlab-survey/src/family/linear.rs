//! Linear constraints on the variables, arranged so that each variable's range follows from those before it.

use mexlab_core::{
    IBig,
    expr::Expr,
    inequalities::{Inequality, System},
};

/// Elimination can square the number of constraints at each step. No real template comes near this.
const MOST_CONSTRAINTS: usize = 2000;

/// Factors stay below this, so that no value with variables below 2^31 overflows.
const LARGEST_FACTOR: i64 = 1 << 26;

/// Constants stay within this, for the same reason.
const LARGEST_CONSTANT: i64 = 1 << 56;

/// A constant plus a multiple of each variable. As a constraint, it must not be negative.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Linear {
    pub factors: Vec<i64>,
    pub constant: i64,
}

impl Linear {
    pub fn constant(constant: i64, variables: usize) -> Self {
        Self { factors: vec![0; variables], constant }
    }

    pub fn variable(at: usize, variables: usize) -> Self {
        Self { factors: (0..variables).map(|other| i64::from(other == at)).collect(), constant: 0 }
    }

    /// The expression, if it is linear with whole factors of modest size.
    pub fn of(expr: &Expr, variables: usize) -> Option<Self> {
        let at = |unit: usize| {
            let point: Vec<IBig> = (0..variables).map(|other| u8::from(other == unit).into()).collect();
            i64::try_from(expr.evaluate(&point).ok()?).ok().filter(|value| value.unsigned_abs() < 1 << 40)
        };
        let constant = expr.degree().filter(|&degree| degree <= 1).and_then(|_| at(variables))?;
        let factor =
            |unit| Some(at(unit)? - constant).filter(|factor: &i64| factor.abs() < LARGEST_FACTOR / 2);
        Some(Self { factors: (0..variables).map(factor).collect::<Option<_>>()?, constant })
    }

    /// The constraint that this passes `other` by at least `gap`.
    pub fn exceeds(&self, other: &Self, gap: i64) -> Self {
        let factors = self.factors.iter().zip(&other.factors).map(|(own, other)| own - other).collect();
        Self { factors, constant: self.constant - other.constant - gap }
    }

    /// The value, with any variables past those given at zero.
    #[inline]
    pub fn value(&self, variables: &[i64]) -> i64 {
        self.factors.iter().zip(variables).fold(self.constant, |sum, (factor, value)| sum + factor * value)
    }

    /// The same or a weaker constraint in machine words. Only a derived one can be too large to keep.
    fn within_words(Inequality { factors, constant }: Inequality) -> Option<Self> {
        let constant = i64::try_from(constant.max((-LARGEST_CONSTANT).into())).ok()?;
        let modest = constant < LARGEST_CONSTANT
            && factors.iter().all(|factor| factor.unsigned_abs() < LARGEST_FACTOR as u64);
        modest.then_some(Self { factors, constant })
    }
}

/// For each variable, the constraints whose last variable it is. None if they contradict each other.
///
/// Fourier-Motzkin elimination adds what later variables imply for earlier ones, so that the enumeration
/// enters few dead ends. Those additions are only a saving: leaving one out never admits a wrong tuple.
pub(super) fn by_last_variable(constraints: Vec<Linear>, variables: usize) -> Option<Vec<Vec<Linear>>> {
    let mut system = System::new();
    for Linear { factors, constant } in constraints {
        system.require(&factors, constant);
    }
    let mut levels = vec![Vec::new(); variables];
    for (variable, level) in levels.iter_mut().enumerate().rev() {
        level.extend(
            system.eliminate(variable, MOST_CONSTRAINTS).into_iter().filter_map(Linear::within_words),
        );
    }
    (!system.is_contradictory()).then_some(levels)
}

/// The least and greatest value that `constraints` leave to the variable after those in `before`.
#[inline]
pub(super) fn range(constraints: &[Linear], before: &[i64]) -> [i64; 2] {
    constraints.iter().fold([i32::MIN.into(), i32::MAX.into()], |[low, high], constraint| {
        let rest = constraint.value(before);
        match constraint.factors[before.len()] {
            1 => [low.max(-rest), high],
            -1 => [low, high.min(rest)],
            factor @ 2.. => [low.max(-rest.div_euclid(factor)), high],
            factor => [low, high.min(rest.div_euclid(-factor))],
        }
    })
}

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

/// A constraint as a bound on its last variable.
#[derive(Clone)]
pub(super) struct Bound {
    /// The factor of that variable. It is positive in a lower bound.
    pub factor: i64,
    /// The earlier variables that occur, with their factors. Most bounds have one or none.
    terms: Vec<(usize, i64)>,
    constant: i64,
}

impl Bound {
    fn new(Linear { factors, constant }: &Linear, variable: usize) -> Self {
        let terms = factors[..variable].iter().copied().enumerate().filter(|&(_, factor)| factor != 0);
        Self { factor: factors[variable], terms: terms.collect(), constant: *constant }
    }

    /// Whether it depends on this earlier variable.
    pub fn uses(&self, variable: usize) -> bool {
        self.terms.iter().any(|&(used, _)| used == variable)
    }
}

/// For each variable, the constraints whose last variable it is. None if they contradict each other.
///
/// Fourier-Motzkin elimination adds what later variables imply for earlier ones, so that the enumeration
/// enters few dead ends. Those additions are only a saving: leaving one out never admits a wrong tuple.
pub(super) fn by_last_variable(constraints: Vec<Linear>, variables: usize) -> Option<Vec<Vec<Bound>>> {
    let mut system = System::new();
    for Linear { factors, constant } in constraints {
        system.require(&factors, constant);
    }
    let mut levels = vec![Vec::new(); variables];
    for (variable, level) in levels.iter_mut().enumerate().rev() {
        let own = system.eliminate(variable, MOST_CONSTRAINTS).into_iter().filter_map(Linear::within_words);
        level.extend(own.map(|constraint| Bound::new(&constraint, variable)));
    }
    (!system.is_contradictory()).then_some(levels)
}

/// The least and greatest value that `bounds` leave to the variable after those in `before`.
#[inline]
pub(super) fn range(bounds: &[Bound], before: &[i64]) -> [i64; 2] {
    bounds.iter().fold([i32::MIN.into(), i32::MAX.into()], |[low, high], bound| {
        let rest = bound.terms.iter().fold(bound.constant, |sum, &(at, factor)| sum + factor * before[at]);
        match bound.factor {
            1 => [low.max(-rest), high],
            -1 => [low, high.min(rest)],
            factor @ 2.. => [low.max(-rest.div_euclid(factor)), high],
            factor => [low, high.min(rest.div_euclid(-factor))],
        }
    })
}

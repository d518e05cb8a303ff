//! Formulas that fit computed members, by residue class. They are guesses, and never cases of a theorem.
//!
//! The members of a class are taken from the largest down. One that tells something new about the coefficients is
//! used for the fit. Any other confirms it, or ends the range in which it holds.

use mexlab_checker::{Class, Monomial, Polynomial};
use mexlab_core::{Budget, Fraction, IBig, UBig};

use crate::writing;

/// A formula needs this many members to confirm it, and must hold for at least half of its class.
const FEWEST_CONFIRMATIONS: usize = 5;

/// A member with its least preperiod and period.
pub struct Computed {
    /// The values of the variables.
    pub member: Vec<u64>,
    /// The preperiod and the period.
    pub numbers: [UBig; 2],
}

/// Formulas that hold for every computed member of a class within a range.
pub struct Observation {
    /// The class and the range.
    pub condition: String,
    /// The formula of the preperiod, if one fits.
    pub preperiod: Option<String>,
    /// The formula of the period.
    pub period: String,
    /// The least and the greatest value of a member's largest variable.
    pub range: [u64; 2],
    /// The members in the range that had no part in the fit.
    pub confirmed: usize,
}

impl Computed {
    fn size(&self) -> u64 {
        self.member.iter().copied().max().unwrap_or(0)
    }

    fn is_in(&self, class: &Class) -> bool {
        self.member
            .iter()
            .zip(&class.moduli)
            .map(|(value, modulus)| value % modulus)
            .eq(class.residues.iter().copied())
    }
}

/// A polynomial, and how many members from the largest down agree with it.
struct Fit {
    formula: Polynomial,
    agreeing: usize,
    confirmed: usize,
}

fn monomials(variables: usize, degree: usize) -> Vec<Monomial> {
    let Some(lower) = degree.checked_sub(1).map(|degree| monomials(variables, degree)) else {
        return vec![Vec::new()];
    };
    let raised = |monomial: &Monomial| -> Vec<Monomial> {
        (monomial.last().copied().unwrap_or(0)..variables)
            .map(|variable| [&monomial[..], &[variable]].concat())
            .collect()
    };
    let highest: Vec<Monomial> =
        lower.iter().filter(|monomial| monomial.len() + 1 == degree).flat_map(raised).collect();
    [lower, highest].concat()
}

/// The fit of one of the two numbers by these monomials.
fn fit_by(members: &[&Computed], number: usize, monomials: &[Monomial]) -> Option<Fit> {
    // Polynomials that are 0 at all members used so far. Adding one mends the formula at a new member.
    let mut spare: Vec<Polynomial> =
        monomials.iter().map(|own| Polynomial::new([(own.clone(), Fraction::ONE)])).collect();
    let mut fit = Fit { formula: Polynomial::default(), agreeing: 0, confirmed: 0 };
    for computed in members {
        let point: Vec<IBig> = computed.member.iter().map(|&value| value.into()).collect();
        let lacking = Fraction::from(computed.numbers[number].clone()) - fit.formula.at(&point);
        if let Some(at) = spare.iter().position(|own| !own.at(&point).is_zero()) {
            let used = spare.remove(at);
            let worth = |value: Fraction| &used * &Polynomial::constant(value / used.at(&point));
            fit.formula = &fit.formula + &worth(lacking);
            spare.iter_mut().for_each(|own| *own = &*own - &worth(own.at(&point)));
        } else if lacking.is_zero() {
            fit.confirmed += 1;
        } else {
            break;
        }
        fit.agreeing += 1;
    }
    (fit.confirmed >= FEWEST_CONFIRMATIONS.max(monomials.len()) && 2 * fit.agreeing >= members.len())
        .then_some(fit)
}

fn observation(
    members: &[&Computed],
    class: &Class,
    needs_preperiod: bool,
    names: &[String],
) -> Option<Observation> {
    let highest = if names.len() == 1 { 3 } else { 2 };
    let fit =
        |number| (0..=highest).find_map(|degree| fit_by(members, number, &monomials(names.len(), degree)));
    let period = fit(1)?;
    let preperiod = if needs_preperiod { Some(fit(0)?) } else { None };
    let fits = || preperiod.iter().chain([&period]);
    let agreeing = fits().map(|fit| fit.agreeing).min()?;
    // Of the members as large as the first that disagrees, none is claimed.
    let claimed = members
        .get(agreeing)
        .map_or(agreeing, |other| members.partition_point(|own| own.size() > other.size()));
    let used = fits().map(|fit| fit.agreeing - fit.confirmed).max()?;
    let confirmed = claimed.checked_sub(used).filter(|&confirmed| confirmed >= FEWEST_CONFIRMATIONS)?;
    let range = [members[claimed - 1].size(), members[0].size()];
    let largest = if names.len() == 1 { names[0].clone() } else { format!("max({})", names.join(",")) };
    let parts = writing::congruences(class, names)
        .into_iter()
        .chain([format!("{} <= {largest} <= {}", range[0], range[1])]);
    Some(Observation {
        condition: parts.collect::<Vec<_>>().join(" and "),
        preperiod: preperiod.map(|fit| writing::formula(&fit.formula, names)),
        period: writing::formula(&period.formula, names),
        range,
        confirmed,
    })
}

/// The formulas that fit, by the least moduli. A class gets one for its period alone if none fits its preperiod.
pub fn observe(computed: &[Computed], names: &[String], budget: &Budget) -> Vec<Observation> {
    let mut left: Vec<&Computed> = computed.iter().collect();
    left.sort_by_key(|own| std::cmp::Reverse(own.size()));
    let largest = left.first().map_or(0, |own| own.size());
    let mut observations = Vec::new();
    for needs_preperiod in [true, false] {
        for modulus in (1..=largest / 6).take_while(|_| budget.check().is_ok()) {
            let moduli = vec![modulus; names.len()];
            for class in Class::all(&moduli, 1 << 10).into_iter().flatten() {
                let members: Vec<&Computed> = left.iter().copied().filter(|own| own.is_in(&class)).collect();
                // What is left of a class is no class, so it is fitted only while it is whole.
                let is_whole = || members.len() == computed.iter().filter(|own| own.is_in(&class)).count();
                if is_whole()
                    && let Some(found) = observation(&members, &class, needs_preperiod, names)
                {
                    observations.push(found);
                    left.retain(|own| !own.is_in(&class));
                }
            }
        }
    }
    observations
}

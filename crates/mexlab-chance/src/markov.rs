//! The long-run mean reward of a Markov chain whose rule cycles through phases.
//!
//! A round is one step of each phase. Laws and classes are those at the start of a round.

use mexlab_core::{Budget, Error, Result, graph::components};
use rayon::prelude::*;

use crate::{
    Fraction, linear,
    number::{Number, integers, sum},
};

pub(crate) trait Chain: Sync {
    fn states(&self) -> usize;
    fn phases(&self) -> usize;
    /// The steps of positive probability. A target may come twice.
    fn steps(&self, phase: usize, state: usize) -> impl Iterator<Item = (usize, &Fraction)>;
    fn reward(&self, phase: usize, state: usize) -> Fraction;
    fn near_reward(&self, phase: usize, state: usize) -> f64;
    /// The mean of `next` after one step.
    fn expect(&self, phase: usize, state: usize, next: &[f64]) -> f64;
    /// A bound on the rounding in one step of the solver, relative to the largest value.
    fn rounding(&self) -> f64;
}

/// The states of each closed class: the components that no step leaves, among the pairs of a phase and a state.
pub(crate) fn closed_classes(chain: &impl Chain, budget: &Budget) -> Result<Vec<Vec<usize>>> {
    let (states, phases) = (chain.states(), chain.phases());
    budget.admit(200.0 * states as f64 * phases as f64, "the search for closed classes")?;
    let size = u32::try_from(states * phases)
        .map_err(|_| Error::input("the chain is past the limit of 2^32 states"))?;
    let targets = |node: u32| {
        let (phase, state) = (node as usize / states, node as usize % states);
        chain.steps(phase, state).map(move |(target, _)| ((phase + 1) % phases * states + target) as u32)
    };
    let watched =
        |node: u32| if node.is_multiple_of(4096) { budget.check() } else { Ok(()) }.map(|()| targets(node));
    let (mut earlier, mut classes) = (vec![false; size as usize], Vec::new());
    components(size, watched, |members| {
        if members.iter().flat_map(|&node| targets(node)).all(|next| !earlier[next as usize]) {
            let mut class =
                Vec::from_iter(members.iter().map(|&node| node as usize).filter(|&node| node < states));
            class.sort_unstable();
            classes.push(class);
        }
        members.iter().for_each(|&node| earlier[node as usize] = true);
    })?;
    Ok(classes)
}

/// The law one round after `law`. `visit` is shown each phase, state and weight on the way.
fn forward<T: Number>(
    chain: &impl Chain,
    mut law: Vec<T>,
    mut visit: impl FnMut(usize, usize, &T),
    budget: &Budget,
) -> Result<Vec<T>> {
    let zero = T::whole(0);
    for phase in 0..chain.phases() {
        let mut next = vec![zero.clone(); law.len()];
        for (state, weight) in law.iter().enumerate().filter(|(_, weight)| **weight != zero) {
            budget.check()?;
            visit(phase, state, weight);
            for (target, chance) in chain.steps(phase, state) {
                next[target] = T::of(chance) * weight + &next[target];
            }
        }
        law = next;
    }
    Ok(law)
}

fn point<T: Number>(chain: &impl Chain, at: usize) -> Vec<T> {
    (0..chain.states()).map(|state| T::whole((state == at).into())).collect()
}

fn solved(system: &[Vec<Fraction>], budget: &Budget) -> Result<Vec<Fraction>> {
    linear::solve(system, budget)?
        .ok_or_else(|| Error::budget("the chain is singular modulo each prime tried"))
}

/// The exact mean and long-run law. The start matters only if there are several closed `classes`.
pub(crate) fn exact(
    chain: &impl Chain,
    classes: &[Vec<usize>],
    start: usize,
    budget: &Budget,
) -> Result<(Fraction, Vec<Fraction>)> {
    // The equations x (I - P) = 0 on some of the states, and the rows of P.
    let balance = |states: &[usize]| -> Result<_> {
        budget.admit(100.0 * states.len() as f64 * chain.states() as f64, "the exact chain")?;
        let row = |&state: &usize| forward(chain, point::<Fraction>(chain, state), |_, _, _| (), budget);
        let rows: Vec<Vec<Fraction>> = states.par_iter().map(row).collect::<Result<_>>()?;
        let equation = |&to: &usize| -> Vec<Fraction> {
            let terms =
                states.iter().zip(&rows).map(|(&from, row)| Fraction::whole((from == to).into()) - &row[to]);
            terms.chain([Fraction::ZERO]).collect()
        };
        Ok((Vec::from_iter(states.iter().map(equation)), rows))
    };
    let mut entry = point::<Fraction>(chain, if classes.len() == 1 { classes[0][0] } else { start });
    let passing = outside(chain, classes);
    if let (2.., Ok(at)) = (classes.len(), passing.binary_search(&start)) {
        let (mut system, rows) = balance(&passing)?;
        system[at][passing.len()] = Fraction::ONE;
        for (visits, row) in solved(&system, budget)?.iter().zip(rows) {
            classes.iter().flatten().for_each(|&state| entry[state] += visits * &row[state]);
        }
    }
    let mut law = vec![Fraction::ZERO; chain.states()];
    for class in classes {
        let mut system = balance(class)?.0;
        system[0].fill(Fraction::ONE);
        system[0][class.len()] = sum(class.iter().map(|&state| entry[state].clone()));
        class.iter().zip(solved(&system, budget)?).for_each(|(&state, weight)| law[state] = weight);
    }
    // Whole weights spare the sums their greatest common divisors.
    let ((tops, common), mut total) = (integers(law.iter()), Fraction::ZERO);
    let count = |phase, state, weight: &Fraction| total += chain.reward(phase, state) * weight;
    forward(chain, tops.into_iter().map(Fraction::from).collect(), count, budget)?;
    Ok((total / (common * chain.phases()), law))
}

fn outside(chain: &impl Chain, classes: &[Vec<usize>]) -> Vec<usize> {
    let mut passing = vec![true; chain.states()];
    classes.iter().flatten().for_each(|&state| passing[state] = false);
    (0..passing.len()).filter(|&state| passing[state]).collect()
}

/// The long-run law from `start`, iterated until a round moves it by less than `tolerance` in all.
pub(crate) fn law(chain: &impl Chain, start: usize, tolerance: f64, budget: &Budget) -> Result<Vec<f64>> {
    let mut law = point::<f64>(chain, start);
    loop {
        let next = forward(chain, law.clone(), |_, _, _| (), budget)?;
        if law.iter().zip(&next).map(|(old, new)| (old - new).abs()).sum::<f64>() < tolerance {
            return Ok(next);
        }
        // Holding some weight back damps a periodic chain.
        law.iter_mut().zip(next).for_each(|(old, new)| *old = 0.1 * *old + 0.9 * new);
    }
}

/// The mean of `values` a round later, with the rewards on the way if they count.
fn backward(chain: &impl Chain, values: &[f64], rewarded: bool, budget: &Budget) -> Result<Vec<f64>> {
    let mut later: Option<Vec<f64>> = None;
    for phase in (0..chain.phases()).rev() {
        budget.check()?;
        let next = later.as_deref().unwrap_or(values);
        let value = |state| {
            chain.expect(phase, state, next) + if rewarded { chain.near_reward(phase, state) } else { 0.0 }
        };
        later = Some(match next.len() {
            ..4096 => (0..next.len()).map(value).collect(),
            _ => (0..next.len()).into_par_iter().with_min_len(1024).map(value).collect(),
        });
    }
    Ok(later.unwrap_or_default())
}

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(a, b)| a * b).sum()
}

fn add(to: &mut [f64], factor: f64, term: &[f64]) {
    to.iter_mut().zip(term).for_each(|(a, b)| *a += factor * b);
}

fn largest(values: &[f64]) -> f64 {
    values.iter().fold(0.0, |most, value| if value.is_nan() { f64::INFINITY } else { value.abs().max(most) })
}

/// Bounds on the mean that hold at every stage of the work, rounding included. Rewards lie in -1..1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds(pub f64, pub f64);

impl Bounds {
    /// Narrows the bounds to twice `tolerance`, or as far as floats allow.
    pub fn narrow(
        &mut self,
        chain: &impl Chain,
        classes: &[Vec<usize>],
        start: usize,
        tolerance: f64,
        budget: &Budget,
    ) -> Result<()> {
        if let [class] = classes {
            return self.narrow_class(chain, class, tolerance, budget);
        }
        // The passing states count as -1 below and as 1 above, until their weight is gone.
        let (mut low, mut high) = (vec![-1.0; chain.states()], vec![1.0; chain.states()]);
        for class in classes {
            let mut own = Self(-1.0, 1.0);
            own.narrow_class(chain, class, tolerance / 2.0, budget)?;
            class.iter().for_each(|&state| (low[state], high[state]) = (own.0, own.1));
        }
        let (task, mut slack) = (budget.for_search().task("rounds", None), 0.0);
        loop {
            *self = Self(low[start] - slack, high[start] + slack);
            if high[start] - low[start] <= tolerance.max(slack) {
                return Ok(());
            }
            task.advance(1)?;
            (low, high) = (backward(chain, &low, false, budget)?, backward(chain, &high, false, budget)?);
            slack += chain.rounding() * chain.phases() as f64;
        }
    }

    /// For any vector h, the reward of a round lies between the least and the greatest entry of f + Ph - h
    /// on the class. BiCGSTAB seeks the h that makes them equal; the bounds do not rest on its success.
    fn narrow_class(
        &mut self,
        chain: &impl Chain,
        class: &[usize],
        tolerance: f64,
        budget: &Budget,
    ) -> Result<()> {
        let (size, phases, anchor) = (chain.states(), chain.phases() as f64, class[0]);
        let task = budget.task("rounds", None);
        let excess = |bias: &[f64], rewarded: bool, sign: f64| -> Result<Vec<f64>> {
            task.advance(1)?;
            let (later, mut excess) = (backward(chain, bias, rewarded, budget)?, vec![0.0; size]);
            class.iter().for_each(|&at| excess[at] = sign * (later[at] - bias[at] - bias[anchor]));
            Ok(excess)
        };
        let (mut bias, mut stalls) = (vec![0.0; size], 0);
        for attempt in 1.. {
            let mut rest = excess(&bias, true, 1.0)?;
            if largest(&rest).is_infinite() {
                bias.fill(0.0);
                continue;
            }
            let (slack, width) = (chain.rounding() * (largest(&bias) + phases), self.1 - self.0);
            let means = class.iter().map(|&at| (rest[at] + bias[anchor]) / phases);
            self.0 = self.0.max(means.clone().fold(f64::INFINITY, f64::min) - slack);
            self.1 = self.1.min(means.fold(f64::NEG_INFINITY, f64::max) + slack);
            stalls = if self.1 - self.0 > 0.9 * width { stalls + 1 } else { 0 };
            if self.1 - self.0 <= 2.0 * tolerance || stalls > 5 {
                break;
            }
            // A scrambled shadow avoids the breakdowns that symmetry brings.
            let mut rng = fastrand::Rng::with_seed(attempt);
            let shadow: Vec<f64> = rest.iter().map(|entry| entry * (0.5 + rng.f64())).collect();
            let (mut direction, mut overlap) = (rest.clone(), dot(&shadow, &rest));
            let enough = (tolerance / 2.0).max(slack / 8.0) * phases;
            for _ in 0..300 << stalls {
                let image = excess(&direction, false, -1.0)?;
                let alpha = overlap / dot(&shadow, &image);
                if !alpha.is_finite() {
                    break;
                }
                add(&mut bias, alpha, &direction);
                add(&mut rest, -alpha, &image);
                if largest(&rest) < enough {
                    break;
                }
                let second = excess(&rest, false, -1.0)?;
                let omega = dot(&second, &rest) / dot(&second, &second);
                add(&mut bias, omega, &rest);
                add(&mut rest, -omega, &second);
                let previous = std::mem::replace(&mut overlap, dot(&shadow, &rest));
                let beta = overlap / previous * alpha / omega;
                for ((entry, rest), image) in direction.iter_mut().zip(&rest).zip(image) {
                    *entry = rest + beta * (*entry - omega * image);
                }
            }
        }
        Ok(())
    }
}

//! Counters in boxes, or Knock 'm Down. Each player spreads counters over the boxes. At each throw a box is
//! drawn and loses a counter, if it has one. The first player with none wins.

mod search;
#[cfg(test)]
mod tests;

use mexlab_core::{Budget, Error, Result, Text};
pub use search::Contest;

use crate::{
    Fraction,
    number::{Number, check_total, log_poisson, sum},
};

/// The counters in each box.
pub type Allocation = Vec<usize>;

/// The most counters in a box.
pub const MOST_COUNTERS: u64 = 100_000;

/// The positive probabilities of the boxes, which sum to 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Boxes(Vec<Fraction>);

/// The number of ways to have at most these counters.
pub fn states(limits: &[usize]) -> f64 {
    limits.iter().map(|&count| count as f64 + 1.0).product()
}

/// The boxes that hold a counter in the state with this mixed-radix index, each with the index after a hit.
fn hits(limits: &[usize], state: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
    let strides =
        limits.iter().scan(1, |stride, limit| Some(std::mem::replace(stride, *stride * (limit + 1))));
    let held =
        strides.enumerate().filter(move |&(at, stride)| !(state / stride).is_multiple_of(limits[at] + 1));
    held.map(move |(at, stride)| (at, state - stride))
}

/// An empty table for this many states, if they fit.
fn table<T>(states: f64, budget: &Budget) -> Result<Vec<T>> {
    budget.admit(states * size_of::<T>() as f64, "the table of positions")?;
    Ok(Vec::with_capacity(states as usize))
}

/// Stops a table on time, or when its fractions have grown too long.
fn watch<T: Number>(table: &[T], budget: &Budget) -> Result<()> {
    if table.len() % 256 == 255 {
        budget.check()?;
        budget.check_memory(table.len() * table[table.len() - 1].bytes())?;
    }
    Ok(())
}

impl Boxes {
    /// Reads a list of probabilities.
    pub fn read(text: Text) -> Result<Self> {
        let chance = |item: Text| {
            Some(item.probability()?)
                .filter(|p| p.near() >= 1e-100)
                .ok_or_else(|| item.error(format!("a counter would never leave a box of probability {item}")))
        };
        let chances: Vec<Fraction> = text.list(chance)?;
        check_total(text, &chances).map(|()| Self(chances))
    }

    /// The number of boxes.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Reads the counters in each of these boxes.
    pub fn read_allocation(&self, text: Text) -> Result<Allocation> {
        let count =
            |item: Text| item.bounded("a number of counters", 0, MOST_COUNTERS).map(|count| count as usize);
        let counters: Allocation = text.list(count)?;
        if counters.len() != self.count() {
            return Err(text.error(format!(
                "there are {} boxes, but {text} fills {}",
                self.count(),
                counters.len()
            )));
        }
        Ok(counters)
    }

    fn chances<T: Number>(&self) -> Vec<T> {
        self.0.iter().map(T::of).collect()
    }

    /// The mean number of throws that clear these counters.
    pub fn time<T: Number>(&self, counters: &[usize], budget: &Budget) -> Result<T> {
        let (p, mut times) = (self.chances::<T>(), table(states(counters), budget)?);
        times.push(T::whole(0));
        for state in 1..states(counters) as usize {
            watch(&times, budget)?;
            let later = sum(hits(counters, state).map(|(at, next)| p[at].clone() * &times[next]));
            times.push((later + &T::whole(1)) / &sum(hits(counters, state).map(|(at, _)| p[at].clone())));
        }
        Ok(times.swap_remove(times.len() - 1))
    }

    /// The same with no table, to a relative 10^-10. With throws at Poisson times the boxes are independent,
    /// and the mean is the integral of the chance that some box still holds a counter.
    pub fn time_by_integral(&self, counters: &[usize], budget: &Budget) -> Result<f64> {
        let p = self.chances::<f64>();
        let busy = |time: f64| {
            let cleared = |(&count, p): (&usize, &f64)| {
                let (mean, reach) = (p * time, 9.0 * (p * time).sqrt() + 30.0);
                let short = (mean - reach) as usize..count;
                if count as f64 > mean + reach {
                    0.0
                } else {
                    1.0 - short.map(|hits| log_poisson(hits as f64, mean).exp()).sum::<f64>()
                }
            };
            1.0 - counters.iter().zip(&p).map(cleared).product::<f64>()
        };
        // In log time the integrand is smooth and dies at both ends, so the trapezium rule converges fast.
        let step = 0.1 / (counters.iter().sum::<usize>() as f64 + 1.0).sqrt();
        let mut total = 0.0;
        for time in (0..).map(|at| (step * f64::from(at) - 30.0).exp()) {
            budget.check()?;
            let chance = busy(time);
            total += step * time * chance;
            if chance < 1e-15 {
                break;
            }
        }
        Ok(total)
    }

    /// The chance of clearing at each throw, until less than 10^-12 is left.
    pub fn law(&self, counters: &[usize], budget: &Budget) -> Result<Vec<(usize, f64)>> {
        let (p, mut weights, mut law) = (self.chances::<f64>(), table(states(counters), budget)?, Vec::new());
        weights.resize(states(counters) as usize - 1, 0.0);
        weights.push(1.0);
        for throws in 0.. {
            law.extend(Some((throws, std::mem::take(&mut weights[0]))).filter(|term| term.1 > 0.0));
            if weights.iter().sum::<f64>() < 1e-12 {
                break;
            }
            if throws == 1_000_000 {
                return Err(Error::budget("the law has more than a million terms"));
            }
            for state in 1..weights.len() {
                if state % 4096 == 1 {
                    budget.check()?;
                }
                let weight = weights[state];
                for (at, next) in hits(counters, state) {
                    weights[next] += p[at] * weight;
                    weights[state] -= p[at] * weight;
                }
            }
        }
        Ok(law)
    }
}

/// How the boxes are drawn.
#[derive(Clone, Debug)]
pub struct Rules {
    /// The first player's boxes.
    pub boxes: Boxes,
    /// With separate throws, the second player's boxes. With common throws one draw serves both.
    pub separate: Option<Boxes>,
}

/// The scores of a win, a draw and a loss that make the game zero-sum.
const PAYOFF: [i32; 3] = [1, 0, -1];

impl Rules {
    /// Whether it is quick to match every allocation of `total` counters against `given`.
    pub fn replies_are_quick(&self, given: &[usize], total: usize) -> bool {
        const MOST_POSITIONS: f64 = 1e7;
        let allocations: f64 = (1..given.len()).map(|at| (total + at) as f64 / at as f64).product();
        allocations * self.states(given, given) <= MOST_POSITIONS
    }

    /// The number of positions in a match.
    pub fn states(&self, first: &[usize], second: &[usize]) -> f64 {
        match self.separate {
            Some(_) => states(first) * states(second),
            None => first.iter().zip(second).map(|(a, b)| *a.max(b) as f64 + 1.0).product(),
        }
    }

    /// The first player's mean score, given those of a win, a draw and a loss.
    pub fn score<T: Number>(
        &self,
        first: &[usize],
        second: &[usize],
        scores: [i32; 3],
        budget: &Budget,
    ) -> Result<T> {
        let (p, mut values) = (self.boxes.chances::<T>(), table::<T>(self.states(first, second), budget)?);
        let ending = |first_done: bool, second_done: bool| {
            (first_done || second_done)
                .then(|| T::whole(scores[usize::from(second_done) + usize::from(!first_done)]))
        };
        let Some(other) = &self.separate else {
            // The state is the larger of the two counts in each box.
            let limits: Vec<usize> = first.iter().zip(second).map(|(a, b)| *a.max(b)).collect();
            let mut held = vec![0; limits.len()];
            for state in 0..states(&limits) as usize {
                watch(&values, budget)?;
                let done = |own: &[usize]| (0..own.len()).all(|at| held[at] + own[at] <= limits[at]);
                values.push(ending(done(first), done(second)).unwrap_or_else(|| {
                    let later = sum(hits(&limits, state).map(|(at, next)| p[at].clone() * &values[next]));
                    later / &sum(hits(&limits, state).map(|(at, _)| p[at].clone()))
                }));
                if let Some(at) = (0..held.len()).find(|&at| held[at] < limits[at]) {
                    held[..at].fill(0);
                    held[at] += 1;
                }
            }
            return Ok(values.swap_remove(values.len() - 1));
        };
        let (q, width) = (other.chances::<T>(), states(second) as usize);
        // Each throw that a state can meet, with the miss last.
        let throws = |limits: &[usize], p: &[T], state: usize| {
            let mut throws: Vec<(T, usize)> =
                hits(limits, state).map(|(at, next)| (p[at].clone(), next)).collect();
            throws.push((T::whole(1) - &sum(throws.iter().map(|throw| throw.0.clone())), state));
            throws
        };
        budget.admit(
            (width * (q.len() + 2) * 2 * size_of::<(T, usize)>()) as f64
                + self.states(first, second) * size_of::<T>() as f64,
            "the table of throws",
        )?;
        let watched = |state: usize| {
            if state.is_multiple_of(4096) { budget.check() } else { Ok(()) }
                .map(|()| throws(second, &q, state))
        };
        let theirs: Vec<_> = (0..width).map(watched).collect::<Result<_>>()?;
        for x in 0..states(first) as usize {
            let ours = throws(first, &p, x);
            for (y, theirs) in theirs.iter().enumerate() {
                watch(&values, budget)?;
                values.push(ending(x == 0, y == 0).unwrap_or_else(|| {
                    let (mut later, mut moving) = (T::whole(0), T::whole(0));
                    for (a, next_x) in &ours {
                        for (b, next_y) in &theirs[..theirs.len() - usize::from(*next_x == x)] {
                            let chance = a.clone() * b;
                            moving = moving + &chance;
                            later = later + &(chance * &values[next_x * width + next_y]);
                        }
                    }
                    later / &moving
                }));
            }
        }
        Ok(values.swap_remove(values.len() - 1))
    }
}

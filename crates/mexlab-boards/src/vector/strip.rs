//! The period of a row. The rows up to it form a strip in which the last few columns decide the next.

use mexlab_core::{Budget, Error, Result, UBig};
use mexlab_heaps::{
    period::{self, Cycle},
    walk::{self, Shape, Walker},
};

use super::{
    Vector,
    kernel::{Along, or_shifted},
};
use crate::grid::clamped;

/// The highest row whose period is looked for.
pub(super) const TALLEST: u32 = 1_000_000;

/// A term is a column, with one word in each plane. The zeros before the start are N, as a wall must be.
struct Strip {
    steps: Vec<Vec<usize>>,
    row: usize,
}

impl Strip {
    fn new(game: &Vector, row: &UBig, budget: &Budget) -> Result<Self> {
        if *row > TALLEST.into() {
            return Err(Error::input(format!("periods are found for rows and columns up to {TALLEST}")));
        }
        let row = clamped(row);
        let strip = Self { steps: game.steps.iter().filter(|step| step[1] <= row).cloned().collect(), row };
        let width = strip.steps.last().map_or(0, |step| step[0]);
        budget.admit(64.0 * (row / 64 + 1) as f64 * width as f64, "the window of the strip")?;
        Ok(strip)
    }

    fn cycle(&self, budget: &Budget) -> Result<Cycle> {
        period::search(self, None, None, &budget.for_search())?.into_cycle()
    }
}

impl Walker for Strip {
    fn shape(&self) -> Shape {
        let (planes, window) = (self.row / 64 + 1, self.steps.last().map_or(1, |step| step[0].max(1)));
        Shape { unit: 64, planes, window, lead: 0, cost: (8 * planes * (self.steps.len() + 1)) as f64 }
    }

    fn start(&self, _: &mut [Vec<u64>]) {}

    fn extend(&self, planes: &mut [Vec<u64>], from: usize) {
        let (mut column, mut earlier) = (vec![0; planes.len() + 1], vec![0; planes.len() + 1]);
        let mut along = Along::new(&self.steps);
        for x in from..planes[0].len() {
            column.fill(0);
            for step in self.steps.iter().filter(|step| step[0] > 0) {
                earlier[1..].iter_mut().zip(&*planes).for_each(|(word, plane)| *word = plane[x - step[0]]);
                or_shifted(&mut column, &earlier, step[1]);
            }
            along.resolve(&mut column);
            // The rows above could only lengthen the period.
            column[planes.len()] &= u64::MAX >> (63 - self.row % 64);
            planes.iter_mut().zip(&column[1..]).for_each(|(plane, &word)| plane[x] = word);
        }
    }

    fn decode(&self, planes: &[Vec<u64>], bit: usize, terms: &mut [u32]) {
        for (term, word) in terms.iter_mut().zip(&planes[self.row / 64][bit / 64..]) {
            *term = (!word >> (self.row % 64) & 1) as u32;
        }
    }
}

impl Vector {
    /// The least cycle that the rows up to `row` of a plane game have together.
    pub(super) fn strip_cycle(&self, row: &UBig, budget: &Budget) -> Result<Cycle> {
        Strip::new(self, row, budget)?.cycle(budget)
    }

    /// The least preperiod and period of a row of a plane game, and whether each position loses up to the end
    /// of the first period.
    pub fn row(&self, row: &UBig, budget: &Budget) -> Result<(Cycle<usize>, Vec<bool>)> {
        let strip = Strip::new(self, row, budget)?;
        let cycle = strip.cycle(budget)?;
        let length = clamped(&cycle.length());
        budget.check_memory(length.saturating_mul(16))?;
        let terms = walk::prefix(&strip, length, budget)?;
        let shared = Cycle { preperiod: clamped(&cycle.preperiod), period: clamped(&cycle.period) };
        let own = shared.refined(|x| terms[x] == 0);
        Ok((own, terms[..own.preperiod + own.period].iter().map(|&term| term == 0).collect()))
    }
}

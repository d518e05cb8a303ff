//! Segments: wedges of the plane in which the outcomes repeat under two independent shifts.
//!
//! They are read off windows along one line x + y = radius. That is an observation: it proves nothing, and can
//! miss a thin wedge.

use std::ops::RangeInclusive;

use mexlab_core::{Budget, Result, ops::Gcd};

use super::Vector;
use crate::grid::{Grid, word_at};

/// The side of a window.
const WINDOW: usize = 96;
/// The longest shift, in each coordinate.
const LONGEST: usize = 144;
/// The columns between windows. They overlap, so that no change of pattern falls between two.
const STRIDE: usize = 50;
/// Fewer windows than this are taken for an accident at a boundary.
const FEWEST: usize = 4;

/// The radii at which the windows fit and the sweep ends within minutes.
pub const RADII: RangeInclusive<u64> = 4000..=2_000_000;

type Shift = [isize; 2];

/// One wedge.
#[derive(Clone, Debug, PartialEq)]
pub struct Segment {
    /// The least and the greatest slope y/x at which it was seen.
    pub slopes: [f64; 2],
    /// The two shortest independent shifts that keep its pattern.
    pub shifts: [Shift; 2],
    /// The least corner of the tile.
    pub at: [usize; 2],
    /// For some columns from there, whether each cell loses. The shifts cover the wedge with copies of these.
    pub tile: Vec<Vec<bool>>,
}

/// For each column x, the outcomes from y = radius - x - `LONGEST` up.
struct Band {
    columns: Vec<[u64; 11]>,
}

impl Band {
    /// The cells of the window at `x`, in its column number `column`, after a shift.
    fn column(&self, x: usize, column: usize, [right, up]: Shift) -> u128 {
        let words = &self.columns[x + column + right as usize];
        let at = (LONGEST + column).wrapping_add_signed(right + up);
        (u128::from(word_at(words, at + 64)) << 64 | u128::from(word_at(words, at))) & ((1 << WINDOW) - 1)
    }

    fn keeps(&self, x: usize, shift: Shift) -> bool {
        (0..WINDOW).all(|column| self.column(x, column, shift) == self.column(x, column, [0, 0]))
    }

    fn lattice(&self, x: usize, shifts: &[Shift]) -> Option<[Shift; 2]> {
        let mut rest = shifts.iter().copied();
        let u = rest.find(|&shift| self.keeps(x, shift))?;
        Some([u, rest.find(|&v| u[0] * v[1] != u[1] * v[0] && self.keeps(x, v))?])
    }

    /// One copy of the pattern at `x`: as few columns as there can be, each one vertical period high.
    fn tile(&self, x: usize, [u, v]: [Shift; 2]) -> Vec<Vec<bool>> {
        let area = u[0] * v[1] - u[1] * v[0];
        let width = u[0].unsigned_abs().gcd(v[0].unsigned_abs());
        let cell = |right: isize, up: isize| {
            // The nearest copy of the cell lies in the band.
            let times = |cross: isize| (2 * cross * area.signum() + area.abs()).div_euclid(2 * area.abs());
            let centre = WINDOW as isize / 2;
            let (a, b) = (right - centre, up - centre);
            let (i, j) = (times(a * v[1] - b * v[0]), times(u[0] * b - u[1] * a));
            let (right, up) = (right - i * u[0] - j * v[0], up - i * u[1] - j * v[1]);
            let at = (LONGEST as isize + right + up).max(0) as usize;
            word_at(&self.columns[x.wrapping_add_signed(right)], at) & 1 == 1
        };
        (0..width as isize)
            .map(|right| (0..area.abs() / width as isize).map(|up| cell(right, up)).collect())
            .collect()
    }
}

impl Vector {
    /// The segments of a plane game from the x axis up, between the slopes 1/11 and 11. The radius is in [`RADII`].
    pub fn segments(&self, radius: usize, budget: &Budget) -> Result<Vec<Segment>> {
        let (margin, mut band) = (radius / 12, Band { columns: Vec::new() });
        let last = radius - margin + WINDOW + LONGEST;
        budget.admit(88.0 * last as f64, "the band of windows")?;
        self.sweep(&Grid::up_to(&[last.into(), (radius + 640).into()])?, budget, &mut |line, losing| {
            let lowest = (radius - line[0]).saturating_sub(LONGEST);
            band.columns.push(std::array::from_fn(|word| word_at(losing, lowest + 64 * word)));
            Ok(())
        })?;
        let reach = LONGEST as isize;
        let all = (0..=reach).flat_map(|right| (-reach..=reach).map(move |up| [right, up]));
        let mut shifts: Vec<Shift> = all.filter(|&shift| shift > [0, 0]).collect();
        shifts.sort_by_key(|[right, up]| right * right + up * up);

        let stops: Vec<usize> = (margin..=radius - margin - WINDOW).rev().step_by(STRIDE).collect();
        let (task, mut segments, mut next) =
            (budget.task("windows", Some(stops.len() as u64)), Vec::new(), 0);
        let slope = |x: usize| (radius - x) as f64 / x as f64;
        while next < stops.len() {
            let lattice = band.lattice(stops[next], &shifts);
            let continues =
                |x: &&usize| lattice.is_some_and(|pair| pair.iter().all(|&shift| band.keeps(**x, shift)));
            let run = &stops[next..][..stops[next..].iter().take_while(continues).count()];
            // A boundary can hide the shortest shifts, so they are read again in the middle.
            if run.len() >= FEWEST
                && let x = run[run.len() / 2]
                && let Some(shifts) = band.lattice(x, &shifts)
            {
                let slopes = [slope(run[0]), slope(run[run.len() - 1])];
                segments.push(Segment { slopes, shifts, at: [x, radius - x], tile: band.tile(x, shifts) });
            }
            let step = if run.len() >= FEWEST { run.len() } else { 1 };
            next += step;
            task.advance(step as u64)?;
        }
        Ok(segments)
    }
}

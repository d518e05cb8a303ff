//! Vector subtraction games: a move subtracts one of finitely many tuples from a tuple of heaps.
//!
//! ```
//! use mexlab_boards::vector::{Method, Vector};
//! use mexlab_core::{Budget, UBig};
//!
//! let game = Vector::new([[2_u8, 1], [1, 3]])?;
//! let far = vec![UBig::from(10_u8).pow(18); 2];
//! assert!(game.decide(&far, Method::Auto, &Budget::new())?.value.is_losing());
//! # Ok::<(), mexlab_core::Error>(())
//! ```

mod forms;
mod game;
mod kernel;
mod notation;
pub mod scheme;
pub mod segments;
mod strip;
#[cfg(test)]
mod tests;

use std::fmt;

use mexlab_core::{Budget, Claim, Error, Known, Result, Sink, Terms, UBig};

use self::forms::Form;
pub use self::game::VectorGame;
use crate::grid::{self, Board, Decision, Grid, Position, clamped};

/// The most heaps that a game may have.
pub const MAX_HEAPS: usize = 64;

/// The bit-parallel table fills this many positions in a moment.
const QUICK: f64 = 1e9;

/// How outcomes are computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// The quickest way that proves the answer, or else a formula.
    Auto,
    /// A table, 64 positions to a word.
    BitParallel,
    /// A table by the mex rule.
    Table,
    /// A closed form.
    Formula,
}

/// A vector subtraction game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Vector {
    heaps: usize,
    /// Distinct, in dictionary order.
    moves: Vec<Position>,
    /// The same in machine words. A part too large for one fits no table either.
    steps: Vec<Vec<usize>>,
}

/// The way to the outcomes of a box.
enum Plan {
    Closed(Form),
    /// A table of the box moved this far towards the origin, which changes no outcome.
    Table(Position),
}

fn minus(position: &[UBig], step: &[UBig]) -> Option<Position> {
    position.iter().zip(step).map(|(heap, take)| (heap >= take).then(|| heap - take)).collect()
}

impl Vector {
    /// The game of these moves, which must be equally long and not zero.
    pub fn new<T: Into<UBig>>(moves: impl IntoIterator<Item = impl IntoIterator<Item = T>>) -> Result<Self> {
        let moves: Vec<Position> =
            moves.into_iter().map(|step| step.into_iter().map(Into::into).collect()).collect();
        let heaps = moves.first().map_or(0, Vec::len);
        if !(1..=MAX_HEAPS).contains(&heaps) || moves.iter().any(|step| step.len() != heaps) {
            return Err(Error::input(format!("the moves must be equally long, with 1 to {MAX_HEAPS} parts")));
        }
        if moves.iter().any(|step| step.iter().all(UBig::is_zero)) {
            return Err(Error::input("a move must take something"));
        }
        Ok(Self::of(heaps, moves))
    }

    fn of(heaps: usize, mut moves: Vec<Position>) -> Self {
        moves.sort_unstable();
        moves.dedup();
        Self { heaps, steps: moves.iter().map(|step| step.iter().map(clamped).collect()).collect(), moves }
    }

    /// The number of heaps.
    pub fn heaps(&self) -> usize {
        self.heaps
    }

    /// The moves in dictionary order.
    pub fn moves(&self) -> &[Position] {
        &self.moves
    }

    /// The same game with the heaps in reverse order, so that columns become rows.
    #[must_use]
    pub fn transposed(&self) -> Self {
        Self::of(self.heaps, self.moves.iter().map(|step| step.iter().rev().cloned().collect()).collect())
    }

    /// The game of those moves that can be made at or below `last`.
    fn within(&self, last: &[UBig]) -> Self {
        Self::of(self.heaps, self.moves.iter().filter(|step| minus(last, step).is_some()).cloned().collect())
    }

    /// The options of a position of any size.
    pub fn options_of(&self, position: &[UBig]) -> Vec<Position> {
        self.moves.iter().rev().filter_map(|step| minus(position, step)).collect()
    }

    /// The closed form of the whole game in words, if one is known.
    pub fn closed_form(&self) -> Option<Known<String>> {
        Form::of(self).map(|form| form.claim().of(form.to_string()))
    }

    /// Chooses the way to `wanted` positions between two corners. Every move fits in `last`.
    fn plan(
        &self,
        corners: [&[UBig]; 2],
        wanted: f64,
        method: Method,
        budget: &Budget,
    ) -> Result<Known<Plan>> {
        let [first, last] = corners;
        let mut shift = vec![UBig::ZERO; self.heaps];
        let form = Form::of(self).map(|form| form.claim().of(Plan::Closed(form)));
        // A formula takes about as long for one position as the table for ten thousand.
        let near = grid::cells(last) <= QUICK.max(1e4 * wanted);
        match method {
            Method::Formula => {
                return form.ok_or_else(|| Error::input("no formula is known for these moves"));
            }
            Method::Table => return Ok(Claim::proved("table").of(Plan::Table(shift))),
            Method::Auto if !near || !self.fits(last, budget) => {
                let thin = |side: usize| {
                    self.heaps == 2 && last[1 - side] < first[side].clone().min(strip::TALLEST.into())
                };
                if let Some(form) = form {
                    return Ok(form);
                }
                if let Some(side) = (0..2).find(|&side| thin(side) && grid::cells(last) > 100.0 * QUICK) {
                    let along = if side == 0 { self.clone() } else { self.transposed() };
                    let cycle = along.strip_cycle(&last[1 - side], budget)?;
                    shift[side] = &first[side] - cycle.reduce(&first[side]);
                    return Ok(Claim::proved("period").of(Plan::Table(shift)));
                }
            }
            _ => {}
        }
        Ok(Claim::proved("bit-parallel").of(Plan::Table(shift)))
    }

    /// Visits each line of the box as packed outcomes.
    fn lines(
        &self,
        grid: &Grid,
        method: Method,
        budget: &Budget,
        visit: &mut grid::Visit<u64>,
    ) -> Result<()> {
        if method != Method::Table {
            return self.sweep(grid, budget, visit);
        }
        let word =
            |values: &[u32]| values.iter().rev().fold(0, |word, &value| word << 1 | u64::from(value == 0));
        grid.fill(self, budget, &mut |line, values| {
            visit(line, &values.chunks(64).map(word).collect::<Vec<_>>())
        })
    }

    /// Hands over the outcomes of the box from `first` to `last`, in dictionary order.
    pub fn outcomes(
        &self,
        [first, last]: [&[UBig]; 2],
        method: Method,
        budget: &Budget,
        sink: &mut Sink,
    ) -> Result<Claim> {
        let (game, extent) = (self.within(last), minus(last, first).unwrap_or_default());
        let plan = game.plan([first, last], grid::cells(&extent), method, budget)?;
        match plan.value {
            Plan::Table(shift) => {
                let [first, last] = [first, last].map(|corner| minus(corner, &shift).unwrap_or_default());
                let grid = Grid::new(&first, &last)?;
                game.lines(&grid, method, budget, &mut |line, losing| grid.emit(line, losing, sink))?;
            }
            Plan::Closed(form) => {
                let (grid, mut offset) = (Grid::up_to(&extent)?, vec![0; self.heaps]);
                let task = budget.task("positions", Some(grid.len() as u64));
                for start in (0..grid.len()).step_by(256) {
                    let mut next = |_| {
                        let position =
                            first.iter().zip(&offset).map(|(heap, offset)| heap + offset).collect();
                        grid.step(&mut offset);
                        position
                    };
                    let block: Vec<Position> = (start..grid.len()).take(256).map(&mut next).collect();
                    let values: Vec<u32> =
                        form.losing(&block, budget)?.iter().map(|&p| u32::from(!p)).collect();
                    sink(Terms::Nimbers(&values))?;
                    task.advance(block.len() as u64)?;
                }
            }
        }
        Ok(plan.claim)
    }

    /// The outcomes of a square of the plane: for each x below `side`, whether each (x, y) loses.
    pub fn square(&self, side: usize, budget: &Budget) -> Result<Vec<Vec<bool>>> {
        let (grid, mut columns) = (Grid::up_to(&[(side - 1).into(), (side - 1).into()])?, Vec::new());
        grid.admit(grid.len() as f64, budget)?;
        self.sweep(&grid, budget, &mut |_, losing| {
            columns.push((0..side).map(|y| grid::bit(losing, y)).collect());
            Ok(())
        })?;
        Ok(columns)
    }

    /// The winner of a position, and all winning moves.
    pub fn decide(&self, position: &[UBig], method: Method, budget: &Budget) -> Result<Known<Decision>> {
        let (game, options) = (self.within(position), self.options_of(position));
        let least =
            |side: usize| options.iter().map(|option| &option[side]).fold(&position[side], Ord::min).clone();
        let first: Position = (0..self.heaps).map(least).collect();
        let plan = game.plan([&first, position], 1.0, method, budget)?;
        let losing = match plan.value {
            Plan::Closed(form) => form.losing(&options, budget)?,
            Plan::Table(shift) => {
                let moved = |position: &[UBig]| minus(position, &shift).unwrap_or_default();
                let near: Vec<Vec<usize>> =
                    options.iter().map(|option| moved(option).iter().map(clamped).collect()).collect();
                let mut found = Vec::new();
                game.lines(&Grid::up_to(&moved(position))?, method, budget, &mut |line, losing| {
                    while let Some(next) = near.get(found.len()).filter(|next| next.starts_with(line)) {
                        found.push(grid::bit(losing, next[line.len()]));
                    }
                    Ok(())
                })?;
                found
            }
        };
        let moves = options.into_iter().zip(losing).filter_map(|(option, loses)| loses.then_some(option));
        Ok(plan.claim.of(Decision::of(moves.collect(), true)))
    }
}

impl Board for Vector {
    fn options(&self, from: &[usize], visit: &mut dyn FnMut(&[usize])) {
        let option = &mut [0; MAX_HEAPS][..self.heaps];
        for step in self.steps.iter().filter(|step| step.iter().zip(from).all(|(take, heap)| take <= heap)) {
            for ((left, heap), take) in option.iter_mut().zip(from).zip(step) {
                *left = heap - take;
            }
            visit(option);
        }
    }

    fn most_options(&self, _: &[usize]) -> f64 {
        self.steps.len() as f64
    }

    fn reach(&self) -> usize {
        self.steps.last().map_or(0, |step| step[0])
    }
}

fn tuple(parts: &[UBig]) -> String {
    format!("({})", parts.iter().map(UBig::to_string).collect::<Vec<_>>().join(","))
}

impl fmt::Display for Vector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "vector({})", self.moves.iter().map(|step| tuple(step)).collect::<Vec<_>>().join(","))
    }
}

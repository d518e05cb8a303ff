//! The colouring automaton: a few coloured cells of the plane, and rules by which each colours further ones.

use mexlab_core::{Budget, Error, IBig, Result, Text, UBig};

use super::{
    Vector,
    forms::{Form, Point},
};
use crate::grid::{self, Grid, clamped};

/// The most colours of a scheme: one bit of a cell for each.
const MAX_COLOURS: usize = 16;

/// Starting cells and rules.
#[derive(Clone, Debug, Default)]
pub struct Scheme {
    /// The names of the colours.
    pub colours: Vec<String>,
    /// A colour, and the least and greatest corner of a rectangle that starts with it.
    seeds: Vec<(usize, [[usize; 2]; 2])>,
    /// A cell of the first colour gives the second to the cell this far on.
    rules: Vec<(usize, usize, [usize; 2])>,
}

/// The cells that a scheme paints in a box, beside the outcomes of a game.
#[derive(Clone, Debug)]
pub struct Painting {
    /// For each x and then each y, a bit for each colour that the cell has.
    pub columns: Vec<Vec<u16>>,
    /// How many cells are painted and N, or bare and P.
    pub mismatches: u64,
    /// The first of those in dictionary order.
    pub first_mismatch: Option<[usize; 2]>,
}

impl Scheme {
    /// Reads statements between semicolons or on lines of their own: `red: (0,0) (1,0)` for starting cells,
    /// and `red -> blue: (5,4)` for rules.
    pub fn read(text: Text) -> Result<Self> {
        let mut scheme = Self::default();
        for line in text.content_lines() {
            line.split(&[';'])?
                .into_iter()
                .filter(|part| !part.is_empty())
                .try_for_each(|part| scheme.add(part))?;
        }
        if scheme.seeds.is_empty() {
            return Err(text.error("the scheme has no starting cell").with_help("write one as `red: (0,0)`"));
        }
        Ok(scheme)
    }

    fn add(&mut self, statement: Text) -> Result<()> {
        let [head, list] = statement.split(&[':'])?[..] else {
            let help = "write `red: (0,0)` for a starting cell, or `red -> blue: (5,4)` for a rule";
            return Err(statement.error("this is neither a starting cell nor a rule").with_help(help));
        };
        let arrow = head.as_str().find("->");
        let from = self.colour(head.slice(0..arrow.unwrap_or(head.len())).trim())?;
        let to = arrow.map(|at| self.colour(head.skip(at + 2).trim())).transpose()?;
        for cell in list.split(&[',', ' '])?.into_iter().filter(|cell| !cell.is_empty()) {
            let [x, y] = &cell.sequence("a coordinate")?[..] else {
                return Err(cell.error("a cell is two numbers in brackets"));
            };
            match (to, [x, y].map(clamped)) {
                (None, at) => self.seeds.push((from, [at, at])),
                (Some(_), [0, 0]) => return Err(cell.error("a rule must lead to another cell")),
                (Some(to), shift) => self.rules.push((from, to, shift)),
            }
        }
        Ok(())
    }

    fn colour(&mut self, name: Text) -> Result<usize> {
        match self.colours.iter().position(|known| known == name.as_str()) {
            Some(colour) => Ok(colour),
            None if name.is_empty() => Err(name.error("a colour needs a name")),
            None if self.colours.len() == MAX_COLOURS => {
                Err(name.error(format!("a scheme may have {MAX_COLOURS} colours")))
            }
            None => {
                self.colours.push(name.as_str().to_owned());
                Ok(self.colours.len() - 1)
            }
        }
    }

    /// The scheme that is known to paint the P-positions of a plane game, as far as `last`.
    pub fn known(game: &Vector, last: &[UBig], budget: &Budget) -> Result<Self> {
        let mut scheme = Self::default();
        match Form::of(game) {
            Some(Form::Cones(cones, _)) => {
                let small =
                    |at: &Point| at.each_ref().map(|part: &IBig| part.try_into().unwrap_or(usize::MAX));
                for (colour, cone) in cones.iter().enumerate() {
                    let [[a, b], [c, d]] = &cone.shifts;
                    scheme.colours.push(format!("({a},{b}), ({c},{d})"));
                    scheme.seeds.extend(cone.seeds.iter().map(|seed| (colour, seed.each_ref().map(small))));
                    scheme.rules.extend(cone.shifts.iter().map(|shift| (colour, colour, small(shift))));
                }
            }
            Some(Form::Few(moves)) if moves.len() == 2 => {
                let (grid, sum) =
                    (Grid::up_to(last)?, [0, 1].map(|side| clamped(&(&moves[0][side] + &moves[1][side]))));
                grid.admit(2.0 * grid.len() as f64, budget)?;
                scheme.colours.push("P".to_owned());
                scheme.rules.push((0, 0, sum));
                game.sweep(&grid, budget, &mut |line, losing| {
                    let height = if line[0] < sum[0] { grid.line_len() } else { sum[1].min(grid.line_len()) };
                    scheme.seeds.extend(
                        (0..height).filter(|&y| grid::bit(losing, y)).map(|y| (0, [[line[0], y]; 2])),
                    );
                    budget.check_memory(80 * scheme.seeds.len())
                })?;
            }
            _ => {
                let error = Error::input("no colouring scheme is known for these moves");
                return Err(error.with_help("give one, as in --scheme 'red: (0,0); red -> red: (5,4) (1,0)'"));
            }
        }
        Ok(scheme)
    }

    /// Paints the box up to `last`, and compares the painted cells with the P-positions of a plane game.
    pub fn paint(&self, game: &Vector, last: &[UBig], budget: &Budget) -> Result<Painting> {
        let grid = Grid::up_to(last)?;
        let (width, height) = (grid.last[0] + 1, grid.line_len());
        grid.admit(2.0 * grid.len() as f64 + 40.0 * width as f64, budget)?;
        let mut columns = vec![vec![0_u16; height]; width];
        for &(colour, [low, high]) in &self.seeds {
            for column in columns.iter_mut().take(high[0].saturating_add(1)).skip(low[0]) {
                column
                    .iter_mut()
                    .take(high[1].saturating_add(1))
                    .skip(low[1])
                    .for_each(|cell| *cell |= 1 << colour);
            }
        }
        let (mut mismatches, mut first_mismatch) = (0, None);
        // Rules lead forwards in dictionary order, so a cell has all its colours when its turn comes.
        game.sweep(&grid, budget, &mut |line, losing| {
            let x = line[0];
            for y in 0..height {
                let colours = columns[x][y];
                for &(from, to, [right, up]) in &self.rules {
                    if colours >> from & 1 == 1 && right < width - x && up < height - y {
                        columns[x + right][y + up] |= 1 << to;
                    }
                }
                if (colours != 0) != grid::bit(losing, y) {
                    mismatches += 1;
                    first_mismatch.get_or_insert([x, y]);
                }
            }
            budget.check()
        })?;
        Ok(Painting { columns, mismatches, first_mismatch })
    }
}

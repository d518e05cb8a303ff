//! Which moves are legal: as a test on heaps of any size, and as a list for the box solver.

use mexlab_core::{
    Budget, IBig, Result, UBig,
    ops::{Abs, UnsignedAbs},
};

use super::{Pair, Restriction, Style, Wythoff, mirror};
use crate::grid::{Board, clamped};

/// The moves at one position.
pub(super) struct Moves<'a> {
    game: &'a Wythoff,
    /// A bishop move takes amounts that differ by less than this.
    width: IBig,
    /// Further moves, in both orders and sorted.
    pub extra: Vec<Pair>,
}

pub(super) fn is_long_rook(from: &Pair, to: &Pair, m: u64) -> bool {
    (0..2).any(|side| from[side] == to[side] && &from[1 - side] - &to[1 - side] >= m.into())
}

/// The extra moves of the continued-fraction game that take at most `most` from a heap, in increasing order.
pub fn extra_moves(k: u64, most: &IBig, budget: &Budget) -> Result<Vec<Pair>> {
    let (mut moves, mut bytes) = (Vec::new(), 0);
    for i in 1..k {
        let (mut f, mut g) = (IBig::ZERO, IBig::from(i + 1));
        loop {
            (f, g) = (&f + &g, k * f + (k + 1) * g + i);
            if &g - 1 > *most {
                break;
            }
            bytes += 4 * (48 + 16 * g.as_sign_words().1.len());
            budget.check().and_then(|()| budget.check_memory(bytes))?;
            moves.push([f.clone(), &g - 1]);
        }
    }
    moves.sort_unstable();
    Ok(moves)
}

impl Wythoff {
    /// Whether a position is on the board. Only a shifted board lacks any.
    pub fn holds(&self, [x, y]: &Pair) -> bool {
        let &Self::Restricted { m, p, by: Restriction::Shifted(Some(l)) } = self else { return true };
        *x >= IBig::from(m) * l || *y >= IBig::from(m) * (p - l)
    }

    /// Whether the game is a list of options and no more, with no forbidding and no choice of board.
    pub fn has_nim_values(&self) -> bool {
        !matches!(
            self,
            Self::Restricted { p: 2.., by: Restriction::Blocking | Restriction::Shifted(None), .. }
        )
    }

    /// The bound on a bishop move when the smaller heap is `least`.
    pub(super) fn width(&self, least: &IBig) -> Result<IBig> {
        Ok(match self {
            &Self::Restricted { m, p, by: Restriction::Shifted(Some(_)) } => IBig::from(m) * p,
            &Self::Restricted { m, .. } | &Self::Fraction(m) => m.into(),
            Self::Constrained(_, f) => f.at(least)?,
        })
    }

    /// Whether a move on one heap may take this much, which is positive.
    pub(super) fn rook(&self, length: &UBig) -> bool {
        match *self {
            Self::Restricted { m, p, by: Restriction::Multiples } => *length < m.into() || length % p == 0,
            Self::Restricted { m, p, by: Restriction::Residues } => length % (UBig::from(m) * p) < m.into(),
            _ => true,
        }
    }

    fn is_relaxed(&self) -> bool {
        matches!(self, Self::Constrained(Style::Relaxed, _))
    }

    pub(super) fn moves_at(&self, [x, y]: &Pair, budget: &Budget) -> Result<Moves<'_>> {
        let mut extra =
            if let &Self::Fraction(k) = self { extra_moves(k, x.max(y), budget)? } else { Vec::new() };
        extra.extend(extra.clone().into_iter().map(mirror));
        extra.sort_unstable();
        Ok(Moves { game: self, width: self.width(x.min(y))?, extra })
    }

    /// The rules as the box solver needs them, for the positions up to `last`.
    pub fn board(&self, last: &[UBig], budget: &Budget) -> Result<impl Board + use<>> {
        let [x, y] = [0, 1].map(|side| IBig::from(last[side].clone()));
        let longest = (&x).max(&y);
        budget.admit(9.0 * longest.to_f64().value(), "a table this long")?;
        let small = |number: &IBig| clamped(&number.min(longest).unsigned_abs());
        let width = |least: usize| -> Result<usize> {
            budget.check()?;
            Ok(clamped(&self.width(&least.into())?.min(longest + 1).unsigned_abs()))
        };
        if let Self::Constrained(style, f) = self {
            f.check(*style, small((&x).min(&y)) as u64, budget)?;
        }
        let corner = match *self {
            Self::Restricted { m, p, by: Restriction::Shifted(Some(l)) } => {
                [l, p - l].map(|n| clamped(&(UBig::from(m) * n)))
            }
            _ => [0, 0],
        };
        Ok(Listed {
            widths: std::iter::once(Ok(0))
                .chain((1..=small((&x).min(&y))).map(width))
                .collect::<Result<_>>()?,
            rook: (0..=small(longest)).map(|length| self.rook(&length.into())).collect(),
            extra: self
                .moves_at(&[x.clone(), y.clone()], budget)?
                .extra
                .iter()
                .map(|step| step.each_ref().map(small))
                .collect(),
            relaxed: self.is_relaxed(),
            corner,
        })
    }
}

impl Moves<'_> {
    pub fn allows(&self, from: &Pair, to: &Pair) -> bool {
        let taken = [&from[0] - &to[0], &from[1] - &to[1]];
        let [i, j] = &taken;
        if *i < IBig::ZERO || *j < IBig::ZERO || from == to {
            return false;
        }
        if i.is_zero() || j.is_zero() {
            return self.game.rook(&(i + j).unsigned_abs());
        }
        let lead = match from[0].cmp(&from[1]) {
            _ if !self.game.is_relaxed() => (j - i).abs(),
            std::cmp::Ordering::Less => j - i,
            std::cmp::Ordering::Greater => i - j,
            // Either of two equal heaps may count as the smaller.
            std::cmp::Ordering::Equal => -(j - i).abs(),
        };
        lead < self.width || self.extra.binary_search(&taken).is_ok()
    }

    /// The least and the greatest y - x that a bishop move from `from` can leave, where there is a bound.
    pub fn differences(&self, [x, y]: &Pair) -> [Option<IBig>; 2] {
        let bound = |holds: bool, step: IBig| (holds || !self.game.is_relaxed()).then(|| y - x + step);
        [bound(x < y, 1 - &self.width), bound(x > y, &self.width - 1)]
    }
}

struct Listed {
    /// The bound on a bishop move, by the smaller heap.
    widths: Vec<usize>,
    /// Whether a rook move is legal, by its length.
    rook: Vec<bool>,
    extra: Vec<[usize; 2]>,
    relaxed: bool,
    /// The positions below this on both heaps are off the board.
    corner: [usize; 2],
}

impl Board for Listed {
    fn options(&self, from: &[usize], visit: &mut dyn FnMut(&[usize])) {
        let (x, y) = (from[0], from[1]);
        let mut take = |i: usize, j: usize| {
            if x - i >= self.corner[0] || y - j >= self.corner[1] {
                visit(&[x - i, y - j]);
            }
        };
        (1..=x).filter(|&i| self.rook[i]).for_each(|i| take(i, 0));
        (1..=y).filter(|&j| self.rook[j]).for_each(|j| take(0, j));
        let width = self.widths[x.min(y)];
        for i in 1..=x {
            let near = ((i + 1).saturating_sub(width).max(1), (i + width).min(y + 1));
            if !self.relaxed {
                (near.0..near.1).for_each(|j| take(i, j));
                continue;
            }
            (1..near.1).filter(|_| x <= y).for_each(|j| take(i, j));
            (near.0..=y).filter(|_| x >= y).for_each(|j| take(i, j));
        }
        self.extra.iter().filter(|&&[i, j]| i <= x && j <= y).for_each(|&[i, j]| take(i, j));
    }

    fn most_options(&self, from: &[usize]) -> f64 {
        let (x, y) = (from[0] as f64, from[1] as f64);
        let width =
            if self.relaxed { y } else { self.widths.iter().max().map_or(0.0, |&width| width as f64) };
        x + y + 2.0 * x * width.min(y) + self.extra.len() as f64
    }
}

//! Polynomials with integer coefficients, and their minima on the unit interval.

use mexlab_core::{Budget, IBig, Result, UBig};

use crate::{
    Fraction,
    number::{Number, ratio},
};

/// Roots are isolated to intervals of 2^-DEPTH.
const DEPTH: usize = 48;

/// Integer coefficients, from the constant upwards.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Polynomial(pub Vec<IBig>);

impl Polynomial {
    /// The exact value.
    pub fn at(&self, p: &Fraction) -> Fraction {
        let (top, bottom) = self.scaled_at(p);
        ratio(top, bottom)
    }

    fn scaled_at(&self, p: &Fraction) -> (IBig, UBig) {
        self.0.iter().rev().fold((IBig::ZERO, UBig::ONE), |(top, bottom), term| {
            let bottom = bottom * p.denominator();
            (top * p.numerator() + term * &bottom, bottom)
        })
    }

    /// The polynomial at x + 1.
    fn shifted(mut self) -> Self {
        for done in 1..self.0.len() {
            for at in (done..self.0.len()).rev() {
                let (low, high) = self.0.split_at_mut(at);
                low[at - 1] += &high[0];
            }
        }
        self
    }

    /// Whether each coefficient that is not 0 is negative.
    fn signs(&self) -> Vec<bool> {
        self.0.iter().filter(|term| !term.is_zero()).map(|term| *term < IBig::ZERO).collect()
    }

    /// The places and values of all local minima in (0, 1), in order. Descartes' rule of signs isolates the
    /// roots of the derivative, in integers.
    pub fn minima(&self, budget: &Budget) -> Result<Vec<(f64, f64)>> {
        let slope = Self(self.0.iter().enumerate().skip(1).map(|(power, term)| term * power).collect());
        let place = |at: u64, depth: usize| ratio(at, UBig::ONE << depth);
        // Each piece is the slope on (at, at + 1)/2^depth, stretched to (0, 1).
        let (mut pieces, mut places) = (vec![(slope.clone(), 0, 0)], Vec::new());
        let signs_from_the_end =
            |piece: &Self| Self(piece.0.iter().rev().cloned().collect()).shifted().signs();
        while let Some((piece, mut at, depth)) = pieces.pop() {
            budget.check()?;
            let signs = signs_from_the_end(&piece);
            if depth < DEPTH && signs.windows(2).filter(|pair| pair[0] != pair[1]).count() > 1 {
                let left = Self(
                    piece.0.iter().enumerate().map(|(power, term)| term << (piece.0.len() - power)).collect(),
                );
                let right = left.clone().shifted();
                if right.0[0].is_zero() && !right.signs()[0] && signs_from_the_end(&left)[0] {
                    places.push(place(2 * at + 1, depth + 1));
                }
                pieces.extend([(left, 2 * at, depth + 1), (right, 2 * at + 1, depth + 1)]);
            } else if let [false, .., true] = signs[..] {
                for depth in depth + 1..=DEPTH {
                    at = 2 * at + u64::from(slope.scaled_at(&place(2 * at + 1, depth)).0 <= IBig::ZERO);
                }
                places.push(place(at, DEPTH));
            }
        }
        places.sort();
        Ok(places.iter().map(|p| (p.near(), self.at(p).near())).collect())
    }
}

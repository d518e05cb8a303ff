//! Families of sets with long outcome periods.

use mexlab_checker::Boundary;
use mexlab_core::UBig;

use super::{Method, Subtraction};

fn game(moves: Vec<UBig>, start: Vec<bool>) -> Subtraction {
    Subtraction { moves, boundary: Boundary::Wall, misere: false, start, method: Method::Auto }
}

/// {s, 4s, 12s+1, 16s+1} of Althöfer and Bültermann, with a cubic outcome period. `s` must be positive.
pub fn cubic(s: &UBig) -> Subtraction {
    game([(1_u8, 0_u8), (4, 0), (12, 1), (16, 1)].map(|(times, more)| s * times + more).into(), Vec::new())
}

/// {s, 8s, 30s+1, 37s+1, 38s+1}, whose period may grow faster than any polynomial. `s` must be positive.
pub fn five_moves(s: &UBig) -> Subtraction {
    game(
        [(1_u8, 0_u8), (8, 0), (30, 1), (37, 1), (38, 1)].map(|(times, more)| s * times + more).into(),
        Vec::new(),
    )
}

/// Three moves and a starting pattern with a superpolynomial period, reconstructed after Miklós and Post.
///
/// With b = 4n - 1, the game {n, nb, nb + n} is n copies of {1, b, b + 1}. Copy i starts from (0111)^i, which
/// gives it the period 2(i + 1)b + 1. `n` must be positive.
pub fn superpolynomial(n: usize) -> Subtraction {
    let b = 4 * n - 1;
    let losing = |place: usize| (b + 1 - place / n) <= 4 * (place % n) && (place / n).is_multiple_of(4);
    game([n, n * b, n * b + n].map(UBig::from).into(), (0..n * (b + 1)).map(losing).collect())
}

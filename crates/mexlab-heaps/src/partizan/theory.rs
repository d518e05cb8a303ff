//! Closed forms for the outcomes under normal play, for moves of any size. Each declines outside its range.
//!
//! **One move.** Let Right's only move be c. Moving first, he loses at n exactly when n < c, or he loses at
//! n - (s + c) for some move s of Left. So he loses when one of n, n - 1, ..., n - c + 1 can be paid in the coins
//! s + c. Left, moving first, wins at n exactly when Right would lose at n + c.

use std::cmp::Ordering;

use mexlab_core::{
    Budget, Claim,
    Outcome::{self, L, N, P},
    Player, Result, UBig,
    number::gcd,
};

use super::{Class, PLAYERS, Partizan, coins::Coins};

/// The geometric test looks at no more slopes than this.
const MOST_SLOPES: usize = 1_000_000;

/// Letters, each with the length of its run.
type Runs = Vec<(Outcome, UBig)>;

enum Letters {
    Coins {
        coins: Coins,
        divisor: UBig,
        step: UBig,
    },
    Runs {
        before: Runs,
        repeated: Runs,
    },
    /// Only the class is known.
    Unknown,
}

/// What a closed form says of a game.
pub(super) struct Theorem {
    /// Its grounds.
    pub claim: Claim,
    /// The class.
    pub class: Class,
    /// The least period.
    pub period: UBig,
    /// The player who has the part that the form gives to Left.
    first: Player,
    letters: Letters,
}

impl Theorem {
    /// The closed form that covers `game`, if any does.
    pub fn of(game: &Partizan, budget: &Budget) -> Result<Option<Self>> {
        let roles = PLAYERS.map(|first| (first, game.moves(first), game.moves(first.opponent())));
        for (first, own, other) in roles {
            if let [step] = other {
                return one_move(first, own, step, budget).map(Some);
            }
        }
        let forms = [initial_run, spread_pair, far_pair];
        Ok(forms
            .iter()
            .find_map(|form| roles.iter().find_map(|&(first, own, other)| form(first, own, other))))
    }

    /// The least preperiod, where the form gives it.
    pub fn preperiod(&mut self, budget: &Budget) -> Result<Option<UBig>> {
        Ok(match &mut self.letters {
            Letters::Coins { coins, divisor, step } => {
                let end = coins.gap_end(&(&*step / &*divisor).max(UBig::ONE), budget)?;
                // Where the divisor is larger than the move, the last gap is felt for the length of one move.
                let early = &*divisor - (&*divisor).min(step);
                end.map(|end| if end.is_zero() { end } else { end * &*divisor - early })
            }
            Letters::Runs { before, .. } => Some(length(before)),
            Letters::Unknown => None,
        })
    }

    /// Whether the form gives the outcome of every heap from `least` on.
    pub fn covers(&self, least: &UBig, budget: &Budget) -> bool {
        match &self.letters {
            Letters::Coins { coins, divisor, step } => {
                least / divisor >= coins.surely_payable() || coins.decides(&(step / divisor + 1_u8), budget)
            }
            Letters::Runs { .. } => true,
            Letters::Unknown => false,
        }
    }

    /// The outcome of `heap`, where the form gives it.
    pub fn outcome(&mut self, heap: &UBig, budget: &Budget) -> Result<Option<Outcome>> {
        let outcome = match &mut self.letters {
            Letters::Coins { coins, divisor, step } => {
                let mut second_loses = |heap: UBig| {
                    let (last, below) = (&heap / &*divisor, heap % &*divisor);
                    if below >= *step {
                        return Ok(Some(false));
                    }
                    coins.pays_within(&last, &((&*step - below - 1_u8) / &*divisor + 1_u8), budget)
                };
                let both = second_loses(heap + &*step)?.zip(second_loses(heap.clone())?);
                both.map(|(first_wins, second_loses)| Outcome::from_first_moves(first_wins, !second_loses))
            }
            Letters::Runs { before, .. } if *heap < length(before) => letter(before, heap),
            Letters::Runs { before, repeated } => letter(repeated, &((heap - length(before)) % &self.period)),
            Letters::Unknown => None,
        };
        let first = self.first;
        Ok(outcome.map(|outcome| {
            Outcome::from_first_moves(outcome.won_by(first), outcome.won_by(first.opponent()))
        }))
    }
}

fn length(runs: &Runs) -> UBig {
    runs.iter().map(|(_, length)| length).sum()
}

fn letter(runs: &Runs, index: &UBig) -> Option<Outcome> {
    let mut end = UBig::ZERO;
    runs.iter().find_map(|(letter, length)| {
        end += length;
        (*index < end).then_some(*letter)
    })
}

fn one_move(first: Player, own: &[UBig], step: &UBig, budget: &Budget) -> Result<Theorem> {
    let divisor = own.iter().fold(UBig::ZERO, |divisor, own| gcd(&divisor, &(own + step)));
    let (class, period) = match divisor.cmp(&(2_u8 * step)) {
        _ if divisor <= *step => (Class::Strong(first), UBig::ONE),
        Ordering::Less => (Class::Weak(first), divisor.clone()),
        Ordering::Equal => (Class::Impartial, divisor.clone()),
        Ordering::Greater => (Class::Weak(first.opponent()), divisor.clone()),
    };
    let coins = Coins::new(own.iter().map(|own| (own + step) / &divisor).collect(), budget)?;
    let claim = Claim::proved("closed-form").noting("one move against a set is the Frobenius coin problem");
    Ok(Theorem {
        claim,
        class,
        period,
        first,
        letters: Letters::Coins { coins, divisor, step: step.clone() },
    })
}

fn dominance(first: Player, claim: Claim, letters: Letters) -> Theorem {
    Theorem { claim, class: Class::Strong(first), period: UBig::ONE, first, letters }
}

/// {1, ..., k} against any k moves.
fn initial_run(first: Player, own: &[UBig], other: &[UBig]) -> Option<Theorem> {
    let count = own.len();
    if other.len() != count || own[count - 1] != count.into() {
        return None;
    }
    let claim = Claim::formula("closed-form", "1..k against any k moves up to 14, with k up to 5");
    let shift = &other[0] - 1_u8;
    if &shift + count != other[count - 1] {
        return Some(dominance(first, claim, Letters::Unknown));
    }
    let class = if shift.is_zero() { Class::Impartial } else { Class::Weak(first) };
    let repeated = vec![(P, UBig::ONE), (L, shift), (N, count.into())];
    Some(Theorem {
        claim,
        class,
        period: length(&repeated),
        first,
        letters: Letters::Runs { before: Vec::new(), repeated },
    })
}

/// {a, b} against {c, d}, with b >= 2a, c > b and d > c + b.
fn spread_pair(first: Player, own: &[UBig], other: &[UBig]) -> Option<Theorem> {
    let ([a, b], [c, d]) = (own, other) else { return None };
    (*b >= 2_u8 * a && c > b && *d > c + b).then(|| {
        let before = vec![(P, a.clone()), (L, c - a), (N, a.clone()), (L, d - c - a), (N, a.clone())];
        let claim =
            Claim::formula("closed-form", "a,b:c,d with b >= 2a, c > b, d > b + c and moves up to 40");
        dominance(first, claim, Letters::Runs { before, repeated: vec![(L, UBig::ONE)] })
    })
}

/// {a, b} against a point (c, d) far from every line v(c + a) = u(d + a) with u and v up to ⌈a/(b - a)⌉ + 1.
fn far_pair(first: Player, own: &[UBig], other: &[UBig]) -> Option<Theorem> {
    let ([a, b], [c, d]) = (own, other) else { return None };
    let slopes = usize::try_from((b - 1_u8) / (b - a) + 1_u8).ok().filter(|&slopes| slopes <= MOST_SLOPES)?;
    let (margin, x, y) = (2 * slopes * (a + 2_u8 * b), c + a, d + a);
    let far = |u: UBig, v: usize| {
        let (vx, uy) = (v * &x, &u * &y);
        let offset = if vx > uy { vx - uy } else { uy - vx };
        offset.sqr() >= margin.sqr() * (u.sqr() + UBig::from(v).sqr())
    };
    // For each v the two lines on either side of the point are the nearest.
    let clear = (1..=slopes).all(|v| [0_u8, 1].into_iter().all(|above| far(v * &x / &y + above, v)));
    let claim = Claim::formula(
        "closed-form",
        "sampled a,b:c,d far from the lines of simple slope, with b up to 7 and d up to 3000",
    );
    clear.then(|| dominance(first, claim, Letters::Unknown))
}

//! The games whose outcomes are known at any size.

use std::fmt;

use mexlab_checker::Sequence;
use mexlab_core::{Budget, Claim, IBig, Result, UBig, number::gcd};
use mexlab_heaps::finite::Subtraction;

use super::{Vector, tuple};
use crate::grid::Position;

pub(super) type Point = [IBig; 2];

/// The points t + iu + jv with i, j >= 0 and t in one of some rectangles. The shifts are independent.
pub(super) struct Cone {
    /// The least and the greatest corner of each.
    pub seeds: Vec<[Point; 2]>,
    pub shifts: [Point; 2],
}

pub(super) enum Form {
    /// At most two moves.
    Few(Vec<Position>),
    /// Multiples of one tuple, which play as a game on one heap.
    Parallel(Position, Subtraction),
    /// P is a union of cones, confirmed in the given range.
    Cones(Vec<Cone>, &'static str),
    /// {(1,2), (3,4), (4,6)}, or its mirror image.
    Wedges { mirrored: bool },
}

/// How many times `step` can be taken from `position`.
fn fits(position: &[UBig], step: &[UBig]) -> UBig {
    let each = position.iter().zip(step).filter(|(_, take)| !take.is_zero());
    each.map(|(heap, take)| heap / take).min().unwrap_or_default()
}

fn point(x: impl Into<IBig>, y: impl Into<IBig>) -> Point {
    [x.into(), y.into()]
}

impl Cone {
    /// Whether `at` is in the cone. Each rectangle is small beside the shifts, so that only the multiples
    /// next to the solution for its least corner can serve.
    fn holds(&self, at: &Point) -> bool {
        let cross = |a: &Point, b: &Point| &a[0] * &b[1] - &a[1] * &b[0];
        let [u, v] = &self.shifts;
        self.seeds.iter().any(|[low, high]| {
            let rest = [&at[0] - &low[0], &at[1] - &low[1]];
            let (i, j) = (cross(&rest, v) / cross(u, v), cross(u, &rest) / cross(u, v));
            // A unit shift fills a whole ray, which is a rectangle with no far side.
            let ray = |side: usize| v[side] == IBig::ONE && v[1 - side].is_zero();
            let inside = |i: IBig, j: IBig| {
                (0..2).all(|side| {
                    let seed = &at[side] - &i * &u[side] - if ray(side) { IBig::ZERO } else { &j * &v[side] };
                    low[side] <= seed && (ray(side) || seed <= high[side])
                })
            };
            let near =
                |centre: &IBig| [centre - 1, centre.clone(), centre + 1].map(|n: IBig| n.max(IBig::ZERO));
            near(&i).iter().any(|i| near(&j).into_iter().any(|j| inside(i.clone(), j)))
        })
    }

    fn mirrored(self) -> Self {
        let flip = |[x, y]: Point| [y, x];
        Self {
            seeds: self.seeds.into_iter().map(|seed| seed.map(flip)).collect(),
            shifts: self.shifts.map(flip),
        }
    }
}

/// The cones of {(a,b), (b,a), (a+b,a+b)} with a < b <= 2a.
fn symmetric(a: IBig, b: IBig) -> Vec<Cone> {
    let (u, v) = (point(&a + 2 * &b, 2 * &a + &b), point(2 * &a + &b, &a + 2 * &b));
    let edge = || Cone { seeds: vec![[point(0, 0), point(0, &a - 1)]], shifts: [u.clone(), point(1, 0)] };
    let middle = Cone { seeds: vec![[point(0, 0), point(&b - 1, &b - 1)]], shifts: [u.clone(), v] };
    vec![middle, edge(), edge().mirrored()]
}

/// The cones of {(1,2), (2,3), (3,1)}.
fn asymmetric() -> Vec<Cone> {
    let cone = |seeds: &[[u8; 4]], shifts: [[u8; 2]; 2]| Cone {
        seeds: seeds.iter().map(|&[x, y, right, top]| [point(x, y), point(right, top)]).collect(),
        shifts: shifts.map(|[x, y]| point(x, y)),
    };
    vec![
        cone(&[[0, 0, 4, 0], [0, 1, 2, 1], [0, 2, 0, 2], [4, 5, 4, 6]], [[5, 4], [8, 9]]),
        cone(&[[0, 0, 0, 0]], [[5, 4], [1, 0]]),
        cone(&[[0, 0, 0, 0], [4, 5, 4, 5]], [[8, 9], [0, 1]]),
    ]
}

fn wedges_lose(x: &UBig, y: &UBig) -> bool {
    let half = y / 2_u8;
    if 3_u8 * &half < 2_u8 * x {
        half % 4_u8 == 0
    } else if 6_u8 * x < 7_u8 * &half {
        matches!(x % 7_u8, 0 | 2)
    } else {
        matches!((6_u8 * x - 7_u8 * half) % 8_u8, 0 | 6)
    }
}

impl Form {
    pub fn of(game: &Vector) -> Option<Self> {
        let moves = &game.moves;
        if moves.len() <= 2 {
            return Some(Self::Few(moves.clone()));
        }
        let divisor = moves[0].iter().fold(UBig::ZERO, |divisor, take| gcd(&divisor, take));
        let unit: Position = moves[0].iter().map(|take| take / &divisor).collect();
        let times: Vec<UBig> = moves.iter().map(|step| fits(step, &unit)).collect();
        if moves
            .iter()
            .zip(&times)
            .all(|(step, n)| step.iter().zip(&unit).all(|(take, one)| *take == n * one))
        {
            return Some(Self::Parallel(unit, Subtraction::new(times).ok()?));
        }
        if let ([low, high, sum], 2) = (&moves[..], game.heaps) {
            let (a, b) = (&low[0], &low[1]);
            if a < b && *b <= 2_u8 * a && *high == [b.clone(), a.clone()] && *sum == [a + b, a + b] {
                let cones = symmetric(a.clone().into(), b.clone().into());
                return Some(Self::Cones(cones, "a <= 5 and heaps below 130"));
            }
        }
        [false, true].into_iter().find_map(|mirrored| {
            let steps = if mirrored { game.transposed().steps } else { game.steps.clone() };
            if steps == [[1, 2], [2, 3], [3, 1]] {
                let cones =
                    asymmetric().into_iter().map(|cone| if mirrored { cone.mirrored() } else { cone });
                return Some(Self::Cones(cones.collect(), "heaps below 400"));
            }
            (steps == [[1, 2], [3, 4], [4, 6]]).then_some(Self::Wedges { mirrored })
        })
    }

    pub fn claim(&self) -> Claim {
        match self {
            Self::Few(_) => {
                Claim::proved("closed-form").noting("by the two-move theorem of Larsson, Saha and Yokoo")
            }
            Self::Parallel(..) => {
                Claim::proved("closed-form").noting("parallel moves play as a game on one heap")
            }
            Self::Cones(_, range) => Claim::formula("closed-form", range),
            Self::Wedges { .. } => Claim::formula("closed-form", "heaps below 400"),
        }
    }

    /// Whether each position loses.
    pub fn losing(&self, positions: &[Position], budget: &Budget) -> Result<Vec<bool>> {
        let each = |loses: &dyn Fn(&[UBig]) -> bool| -> Result<Vec<bool>> {
            positions.iter().map(|position| budget.check().map(|()| loses(position))).collect()
        };
        match self {
            Self::Few(moves) => each(&|position| {
                let sum: Position =
                    (0..position.len()).map(|side| moves.iter().map(|step| &step[side]).sum()).collect();
                let rounds = if moves.len() == 2 { fits(position, &sum) } else { UBig::ZERO };
                let rest: Position =
                    position.iter().zip(&sum).map(|(heap, take)| heap - take * &rounds).collect();
                moves.iter().all(|step| fits(&rest, step) % 2_u8 == 0)
            }),
            Self::Parallel(unit, rules) => {
                let heaps: Vec<UBig> = positions.iter().map(|position| fits(position, unit)).collect();
                // A closed form of the one-heap game may be unproved, and its table never is.
                let rules = rules.clone().by(mexlab_heaps::finite::Method::BitParallel);
                Ok(rules
                    .at(Sequence::Outcomes, &heaps, budget)?
                    .value
                    .iter()
                    .map(|&term| term == 0)
                    .collect())
            }
            Self::Cones(cones, _) => each(&|position| {
                let at = point(position[0].clone(), position[1].clone());
                cones.iter().any(|cone| cone.holds(&at))
            }),
            &Self::Wedges { mirrored } => each(&|position| {
                wedges_lose(&position[usize::from(mirrored)], &position[usize::from(!mirrored)])
            }),
        }
    }
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Few(moves) if moves.len() < 2 => f.write_str("P when the move fits an even number of times"),
            Self::Few(_) => f.write_str(
                "take both moves together as often as they fit; P when each then fits an even number of times",
            ),
            Self::Parallel(unit, rules) => {
                write!(f, "the game {rules} on a heap of as many tokens as {} fits", tuple(unit))
            }
            Self::Cones(cones, _) => {
                let shifts = |Cone { shifts: [[a, b], [c, d]], .. }: &Cone| format!("({a},{b}) and ({c},{d})");
                let all: Vec<String> = cones.iter().map(shifts).collect();
                write!(f, "P is a union of three patterns, with the shifts {}", all.join("; "))
            }
            &Self::Wedges { mirrored } => {
                let [x, y] = if mirrored { ["y", "x"] } else { ["x", "y"] };
                write!(
                    f,
                    "with h = {y}//2: if 3h < 2{x}, P when 4 divides h; if 6{x} < 7h, when {x} mod 7 is 0 or 2; \
                     else when (6{x} - 7h) mod 8 is 0 or 6"
                )
            }
        }
    }
}

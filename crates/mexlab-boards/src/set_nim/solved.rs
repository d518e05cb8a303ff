//! The solved rings and rows, with winning moves at stacks of any size.

use std::fmt;

use mexlab_core::{Budget, Claim, IBig, Result, UBig, ops::BitTest};

use super::{Method, Runs, SetNim, linear};
use crate::grid::{Decision, Position};

/// Rings whose P-positions are those with a rotation or reflection (a, b, c, ...) that starts with a minimum and
/// meets every clause: n, k, the largest stack confirmed, and the clauses.
const LINEAR: &[(usize, usize, u8, &[&str])] = &[
    (4, 2, 12, &["a = c, b = d"]),
    (5, 2, 9, &["a = c, a+b = d+e"]),
    (5, 3, 8, &["a = 0, b = e = c+d"]),
    (6, 3, 7, &["a+b = d+e, b+c = e+f"]),
    (
        7,
        3,
        7,
        &[
            "b+c+d = e+f+g, b <= g",
            "a+b = c+d <= d+e, c+d <= e+f or a+b = d+e <= c+d, d+e <= e+f or a+b = e+f <= c+d, e+f <= d+e",
        ],
    ),
    (
        7,
        4,
        5,
        &[
            "a = b = 0 < c = g = d+e+f or a = b = c = d = e = f = g or 0 < a = b < e, c = g, d = f, a+c = d+e \
           or a = f < b, a < e, a < c, b+c = d+e = g+a or a = f < b, a < e, a < d, b+c = d+e = g+a",
        ],
    ),
    (8, 6, 3, &["a = 0, b = h = c+d = f+g", "e = b <= c+g or e = c+g <= b"]),
];

/// The largest stacks up to which the tests compare every position of the other rings with the table.
const SIX_FOUR_CONFIRMED: u8 = 6;
const EIGHT_THREE_CONFIRMED: u8 = 2;

/// The same for rows, after the longest row for which it holds.
const PATHS_CONFIRMED: [(usize, u8); 2] = [(7, 4), (9, 2)];

pub(super) struct Rule {
    runs: Runs,
    kind: Kind,
}

enum Kind {
    Nim,
    Level,
    Path,
    Linear(u8, &'static [&'static str]),
    SixFour,
    EightThree,
}

impl Rule {
    pub fn of(runs @ Runs { ring, n, k }: Runs) -> Option<Self> {
        let kind = match (ring, n, k) {
            (_, _, 1) => Kind::Nim,
            (false, ..) if 2 * k >= n => Kind::Path,
            (false, ..) => return None,
            _ if k + 1 == n => Kind::Level,
            (_, 6, 4) => Kind::SixFour,
            (_, 8, 3) => Kind::EightThree,
            _ => LINEAR
                .iter()
                .find(|rule| (rule.0, rule.1) == (n, k))
                .map(|rule| Kind::Linear(rule.2, rule.3))?,
        };
        Some(Self { runs, kind })
    }

    pub fn claim(&self) -> Claim {
        let up_to = |most: u8| {
            Claim::formula(
                "closed-form",
                format!("circular-nim({},{}) with stacks <= {most}", self.runs.n, self.runs.k),
            )
        };
        match self.kind {
            Kind::Nim | Kind::Level => Claim::proved("closed-form"),
            Kind::Path if self.runs.n == self.runs.k => Claim::proved("closed-form"),
            Kind::Path => Claim::formula(
                "closed-form",
                format!(
                    "path-nim with {}",
                    PATHS_CONFIRMED.map(|(n, most)| format!("n <= {n} and stacks <= {most}")).join(", or ")
                ),
            ),
            Kind::Linear(most, _) => up_to(most),
            Kind::SixFour => up_to(SIX_FOUR_CONFIRMED),
            Kind::EightThree => up_to(EIGHT_THREE_CONFIRMED),
        }
    }

    /// The winner of a position whose stacks are in the order of the ring or row.
    pub fn decide(&self, from: &[UBig], budget: &Budget) -> Result<Decision> {
        let mut moves: Vec<Position> = match self.kind {
            Kind::Nim => {
                let total = from.iter().fold(UBig::ZERO, |total, size| total ^ size);
                let lowered = |at: usize| [&from[..at], &[&from[at] ^ &total], &from[at + 1..]].concat();
                (0..from.len()).filter(|&at| &from[at] ^ &total < from[at]).map(lowered).collect()
            }
            Kind::Level => vec![vec![from.iter().min().cloned().unwrap_or_default(); from.len()]],
            Kind::Path => {
                (0..=from.len() - self.runs.k).flat_map(|start| balanced(from, start, self.runs.k)).collect()
            }
            Kind::Linear(_, clauses) => {
                let cases = linear::cases(clauses, from.len());
                self.in_every_view(from, budget, |view| {
                    let each =
                        |set: Vec<usize>| cases.iter().find_map(|case| linear::lowered(case, view, &set));
                    self.runs.sets().filter_map(each).collect()
                })?
            }
            Kind::SixFour => self.in_every_view(from, budget, |view| six_four(view).into_iter().collect())?,
            Kind::EightThree => return eight_three(from, budget),
        };
        // No move joins two P-positions, so a P-position finds only itself.
        moves.retain(|option| option != from);
        Ok(Decision::of(moves, matches!(self.kind, Kind::Nim | Kind::Level)))
    }

    /// What `find` gives for each rotation and reflection of a ring, turned back.
    fn in_every_view(
        &self,
        from: &[UBig],
        budget: &Budget,
        find: impl Fn(&[UBig]) -> Vec<Position>,
    ) -> Result<Vec<Position>> {
        let (n, mut all) = (from.len(), Vec::new());
        for (start, step) in (0..n).flat_map(|start| [(start, 1), (start, n - 1)]) {
            budget.check()?;
            let stack = |place: usize| (start + place * step) % n;
            for found in find(&(0..n).map(|place| from[stack(place)].clone()).collect::<Position>()) {
                let mut option = from.to_vec();
                found.into_iter().enumerate().for_each(|(place, size)| option[stack(place)] = size);
                all.push(option);
            }
        }
        Ok(all)
    }
}

/// The P-position of a row that empties the run at `start` but for one end, which evens up the two sides.
fn balanced(from: &[UBig], start: usize, k: usize) -> Option<Position> {
    let [left, right] = [&from[..start], &from[start + k..]].map(|side| side.iter().sum::<UBig>());
    let (end, rest) = if left <= right { (start, right - left) } else { (start + k - 1, left - right) };
    (rest <= from[end]).then(|| {
        let mut option = from.to_vec();
        option[start..start + k].fill(UBig::ZERO);
        option[end] = rest;
        option
    })
}

/// A P-position (u, v + t, w, u + t, v, w + t) of CN(6,4), with u XOR v XOR w = 0, that keeps the first two stacks.
fn six_four(from: &[UBig]) -> Option<Position> {
    let [u, high, most_w, most_ut, most_v, most_wt] = from else { return None };
    let short = |over: IBig| UBig::try_from(over).unwrap_or_default();
    // As w + t = high + u - 2 (u AND v), every limit is a comparison that can be read off from the top bit down.
    let least_v = short(IBig::from(u + high) - most_ut);
    let least_and = (short(IBig::from(u + high) - most_wt) + 1_u8) / 2_u8;
    let most_v = most_v.min(high);
    let bits = from.iter().map(BitTest::bit_len).max()? + 1;
    // A state has a bit for each comparison that is still tied. For each it keeps the state and the digit before.
    let mut layers = vec![[None; 16]];
    layers[0][15] = Some((15_u8, false));
    for place in (0..bits).rev() {
        let mut next = [None; 16];
        for (state, digit) in (0..16_u8).flat_map(|state| [(state, false), (state, true)]) {
            let ordered = [
                (least_v.bit(place), digit),
                (digit, most_v.bit(place)),
                (u.bit(place) ^ digit, most_w.bit(place)),
                (least_and.bit(place), u.bit(place) & digit),
            ];
            let tied = (0..4).filter(|at| state >> at & 1 == 1);
            if layers[layers.len() - 1][usize::from(state)].is_some()
                && tied.clone().all(|at| ordered[at].0 <= ordered[at].1)
            {
                next[tied.filter(|&at| ordered[at].0 == ordered[at].1).map(|at| 1 << at).sum::<usize>()] =
                    Some((state, digit));
            }
        }
        layers.push(next);
    }
    let (mut state, mut v) = (layers[bits].iter().position(Option::is_some)?, UBig::ZERO);
    for (place, layer) in layers[1..].iter().rev().enumerate() {
        let (before, digit) = layer[state]?;
        if digit {
            v.set_bit(place);
        }
        state = before.into();
    }
    let (t, w) = (high - &v, u ^ &v);
    Some(vec![u.clone(), high.clone(), w.clone(), u + &t, v, w + t])
}

/// CN(8,3) with an even and an odd place emptied is PN(6,3), or merges to CN(5,2).
fn eight_three(from: &[UBig], budget: &Budget) -> Result<Decision> {
    let (ring, mut rest) = (SetNim::circular(8, 3), from.to_vec());
    let lowest = [0, 1].map(|start| (start..8).step_by(2).min_by_key(|&place| &from[place]).unwrap_or(start));
    rest.iter_mut().enumerate().for_each(|(place, size)| *size -= &from[lowest[place % 2]]);
    let dropped = ring.dropping(&rest, lowest.to_vec());
    let small = match dropped.game.merging(&dropped.position).filter(|_| dropped.game.as_runs().is_none()) {
        Some(merged) => merged
            .lifted(&dropped.position, merged.game.decide(&merged.position, Method::Formula, budget)?.value),
        None => dropped.game.decide(&dropped.position, Method::Formula, budget)?.value,
    };
    Ok(Decision::of(dropped.lifted(from, small).moves, false))
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const VIEW: &str = "P when some rotation or reflection (a,b,c,...) that starts with a minimum has";
        match self.kind {
            Kind::Nim => f.write_str("P when the XOR of the stacks is 0"),
            Kind::Level => f.write_str("P when all stacks are equal"),
            Kind::Path => write!(f, "P when {} neighbours are empty, with as many tokens to their left as to their right", self.runs.k - 1),
            Kind::Linear(_, clauses) => write!(f, "{VIEW} {}", clauses.join("; and ")),
            Kind::SixFour => write!(f, "{VIEW} a+b = d+e, b+c = e+f, a XOR c XOR e = 0"),
            Kind::EightThree => f.write_str(
                "lower the even and the odd places by their minima; what is left plays as path-nim(6,3) or circular-nim(5,2)",
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{super::tests::losing, *};
    use crate::grid::{positions, widened};

    fn assert_whole_box(game: &SetNim, most: u8, loses: impl Fn(&[usize]) -> bool) {
        let last = vec![most.into(); game.stacks];
        assert!(positions(&last).filter(|position| loses(position)).eq(losing(game, &last)), "{game}");
    }

    #[test]
    fn the_clauses_hold_in_their_stated_ranges() {
        for &(n, k, most, clauses) in LINEAR {
            let cases = linear::cases(clauses, n);
            assert_whole_box(&SetNim::circular(n, k), most, |position| {
                let holds = |start: usize, step: usize| {
                    let view: [i64; 8] = std::array::from_fn(|at| position[(start + at * step) % n] as i64);
                    let meets = |(factors, constant): &([i64; 8], i64)| {
                        factors.iter().zip(view).map(|(factor, size)| factor * size).sum::<i64>() + constant
                            >= 0
                    };
                    cases.iter().any(|case| case.iter().all(meets))
                };
                let least = position.iter().min();
                (0..n)
                    .any(|start| Some(&position[start]) == least && (holds(start, 1) || holds(start, n - 1)))
            });
        }
    }

    #[test]
    fn the_other_rules_hold_in_their_stated_ranges() {
        let budget = Budget::new();
        let mut games = vec![(true, 6, 4, SIX_FOUR_CONFIRMED), (true, 8, 3, EIGHT_THREE_CONFIRMED)];
        for (longest, most) in PATHS_CONFIRMED {
            games.extend((2..=longest).flat_map(|n| (n.div_ceil(2)..n).map(move |k| (false, n, k, most))));
        }
        for (ring, n, k, most) in games {
            let game = if ring { SetNim::circular(n, k) } else { SetNim::path(n, k) };
            let rule = Rule::of(Runs { ring, n, k }).unwrap();
            assert_whole_box(&game, most, |position| {
                rule.decide(&widened(position), &budget).unwrap().is_losing()
            });
        }
    }
}

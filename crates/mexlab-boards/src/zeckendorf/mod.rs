//! The Zeckendorf game, which merges Fibonacci numbers until no two are equal or consecutive, and its reverse.

mod game;
mod sweep;
#[cfg(test)]
mod tests;

use std::fmt;

use mexlab_core::{Budget, Claim, Error, Known, Outcome, Result, Status, UBig};
use mexlab_search::{Impartial, Solver, Successors};

pub use self::game::ZeckendorfGame;
use self::sweep::Ranks;

/// The largest sum of the pieces.
pub const MOST_TOTAL: u64 = 1_000_000_000_000_000_000;

/// The pieces 1, 2, 3, 5, ..., to beyond [`MOST_TOTAL`].
pub const FIBONACCI: [u64; 90] = {
    let (mut pieces, mut at) = ([1; 90], 2);
    pieces[1] = 2;
    while at < 90 {
        pieces[at] = pieces[at - 1] + pieces[at - 2];
        at += 1;
    }
    pieces
};

/// A table of more positions than this takes long enough for a theorem to be preferred.
const QUICK: usize = 1 << 22;

/// Which game is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// From ones to the Zeckendorf decomposition.
    Forward,
    /// The same moves backwards.
    Reversed,
    /// Lay ones, twos and threes up to this total, then play backwards.
    BuildUp(u64),
}

/// A forward move, by the index of the lower piece that it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// Two consecutive pieces become the next.
    Combine(usize),
    /// Two equal pieces become the next and, unless they are ones, a smaller piece.
    Split(usize),
}

impl Step {
    /// Those that stay within so many kinds of piece.
    fn all(kinds: usize) -> impl Iterator<Item = Self> {
        (0..kinds.saturating_sub(1)).map(Self::Split).chain((0..kinds.saturating_sub(2)).map(Self::Combine))
    }

    /// The indices of the pieces that it takes, and of those that it gives.
    fn sides(self) -> [[Option<usize>; 2]; 2] {
        match self {
            Self::Combine(i) => [[Some(i), Some(i + 1)], [None, Some(i + 2)]],
            Self::Split(i) => [[Some(i); 2], [(i > 0).then(|| i.saturating_sub(2)), Some(i + 1)]],
        }
    }

    fn lowest(self) -> usize {
        match self {
            Self::Combine(i) => i,
            Self::Split(i) => i.saturating_sub(2),
        }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [takes, gives] = self.sides().map(|side| {
            side.iter().flatten().map(|&i| FIBONACCI[i].to_string()).collect::<Vec<_>>().join("+")
        });
        write!(f, "{takes}->{gives}")
    }
}

/// How many there are of each Fibonacci number, with no zero at the end.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pieces(Vec<u64>);

impl Pieces {
    /// So many of each of 1, 2, 3, 5, ... Their sum must be at most [`MOST_TOTAL`].
    pub fn new(mut counts: Vec<u64>) -> Self {
        counts.truncate(counts.iter().rposition(|&count| count > 0).map_or(0, |last| last + 1));
        Self(counts)
    }

    /// The Zeckendorf decomposition of `n`.
    pub fn decomposition(mut n: u64) -> Self {
        let mut counts = vec![0; FIBONACCI.len()];
        for (count, piece) in counts.iter_mut().zip(FIBONACCI).rev() {
            (*count, n) = (n / piece, n % piece);
        }
        Self::new(counts)
    }

    /// The counts, from the ones up.
    pub fn counts(&self) -> &[u64] {
        &self.0
    }

    /// The sum of the pieces.
    pub fn total(&self) -> u64 {
        self.0.iter().zip(FIBONACCI).map(|(count, piece)| count * piece).sum()
    }

    fn count(&self, index: usize) -> u64 {
        self.0.get(index).copied().unwrap_or(0)
    }

    fn exchanged(&self, takes: [Option<usize>; 2], gives: [Option<usize>; 2]) -> Option<Self> {
        let needed = 1 + u64::from(takes[0] == takes[1]);
        takes.iter().flatten().all(|&i| self.count(i) >= needed).then(|| {
            let len = gives.iter().flatten().fold(self.0.len(), |len, i| len.max(i + 1));
            let mut counts: Vec<u64> = (0..len).map(|i| self.count(i)).collect();
            takes.iter().flatten().for_each(|&i| counts[i] -= 1);
            gives.iter().flatten().for_each(|&i| counts[i] += 1);
            Self::new(counts)
        })
    }

    /// The rule for the reversed game on ones, twos and threes.
    fn small_rule_loses(&self) -> bool {
        let [a, b, c] = [0, 1, 2].map(|i| self.count(i));
        b % 2 == 0 && matches!((a % 2, c % 2, a < c), (0, 0, _) | (0, 1, true) | (1, 0, false))
    }
}

/// Largest first, with a count before a piece that comes often: `8+4x3+1`.
impl fmt::Display for Pieces {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let term = |(&count, piece): (&u64, u64)| match count {
            0 => None,
            1..=3 => Some(vec![piece.to_string(); count as usize].join("+")),
            _ => Some(format!("{count}x{piece}")),
        };
        let terms: Vec<String> = self.0.iter().zip(FIBONACCI).rev().filter_map(term).collect();
        f.write_str(&if terms.is_empty() { "0".to_owned() } else { terms.join("+") })
    }
}

impl Impartial for Direction {
    type Position = Pieces;

    fn options(&self, from: &Pieces, to: &mut Successors<Pieces>) -> Result<()> {
        self.moves(from).into_iter().for_each(|option| to.push(option));
        Ok(())
    }
}

/// How to decide a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// One byte for each partition of the total.
    Sweep,
    /// The general search, which visits only what can be reached.
    Search,
}

/// Who wins a position. A move is told by the pieces that it leaves.
pub type Judgement = mexlab_core::Decision<Pieces>;

impl Direction {
    /// Where the game on `n` starts.
    pub fn start(self, n: u64) -> Pieces {
        match self {
            Self::Forward => Pieces::new(vec![n]),
            Self::Reversed => Pieces::decomposition(n),
            Self::BuildUp(_) => Pieces::default(),
        }
    }

    /// The positions that one move reaches.
    pub fn moves(self, from: &Pieces) -> Vec<Pieces> {
        if let Self::BuildUp(n) = self
            && from.total() < n
        {
            let laid = (0..3).filter(|&i| from.total() + FIBONACCI[i] <= n);
            return laid.filter_map(|i| from.exchanged([None; 2], [None, Some(i)])).collect();
        }
        let made = |[takes, gives]: [_; 2]| {
            if self == Self::Forward { from.exchanged(takes, gives) } else { from.exchanged(gives, takes) }
        };
        Step::all(from.0.len() + 1).map(Step::sides).filter_map(made).collect()
    }

    /// Decides a position. With `outcome_only`, the search may stop early.
    pub fn judge(
        self,
        from: &Pieces,
        method: Option<Method>,
        outcome_only: bool,
        budget: &Budget,
    ) -> Result<Known<Judgement>> {
        let tabled = from.total() <= sweep::MOST && !matches!(self, Self::BuildUp(_));
        let ranks = tabled.then(|| Ranks::new(from.total() as usize)).flatten();
        let len = ranks.as_ref().map_or(usize::MAX, |ranks| ranks.place(&from.0, self) + 1);
        let quick = if let Self::BuildUp(n) = self { n <= 200 } else { len <= QUICK };
        let theory = self.by_theory(from).filter(|_| method.is_none() && !quick);
        let sweeps = method.map_or_else(|| budget.fits(len as f64), |method| method == Method::Sweep);
        // A theorem that gives only part of the answer stands in for a table that is out of reach or not wanted.
        let settles =
            |known: &Known<Judgement>| known.value.is_losing() && known.claim.status == Status::Proved;
        if let Some(known) = theory.filter(|known| settles(known) || outcome_only || !sweeps) {
            return Ok(known);
        }
        let mut moves = self.moves(from);
        let (claim, value) = match ranks.filter(|_| sweeps) {
            Some(ranks) => {
                budget.admit(len as f64, "the table of positions")?;
                let values = ranks.nim_values(self, len, budget)?;
                moves.retain(|option| values[ranks.place(&option.0, self)] == 0);
                (Claim::proved("sweep"), Some(u32::from(values[len - 1])))
            }
            None if method == Some(Method::Sweep) => {
                return Err(Error::input(
                    "the sweep serves the forward and reversed games up to a total of 2000",
                ));
            }
            None => {
                let (mut solver, root) = (Solver::new(self, budget), std::slice::from_ref(from));
                let value = (!outcome_only).then(|| solver.nim_value(root)).transpose()?;
                moves = solver.winning_moves(root)?.into_iter().flat_map(|(_, option)| option).collect();
                (Claim::proved("search"), value)
            }
        };
        Ok(claim.of(Judgement::new(Outcome::impartial(moves.is_empty()), moves).valued(value)))
    }

    fn by_theory(self, from: &Pieces) -> Option<Known<Judgement>> {
        let judged = |losing: bool, moves, all_moves: bool| {
            let judgement = Judgement::new(Outcome::impartial(losing), moves);
            judgement.valued(losing.then_some(0_u8)).listing_all(all_moves || losing)
        };
        let winning =
            |loses: fn(&Pieces) -> bool| self.moves(from).into_iter().filter(loses).collect::<Vec<_>>();
        let all_even = |pieces: &Pieces| pieces.0.iter().all(|count| count % 2 == 0);
        let copying =
            Claim::proved("theorem").noting("when every count is even, the opponent copies each move");
        match self {
            Self::Forward => (from.0.len() == 1 && from.0[0] >= 3).then(|| {
                Claim::proved("theorem").noting("Player 2 wins for every n from 3 on").of(judged(
                    true,
                    Vec::new(),
                    true,
                ))
            }),
            Self::BuildUp(n) if from.0.is_empty() => {
                Some(Claim::formula("formula", "n <= 60").of(judged(n % 2 == 0 && n != 4, Vec::new(), false)))
            }
            Self::BuildUp(n) if from.total() < n => None,
            _ if all_even(from) => Some(copying.of(judged(true, Vec::new(), true))),
            _ if !winning(all_even).is_empty() => Some(copying.of(judged(false, winning(all_even), false))),
            _ => (from.0.len() <= 3).then(|| {
                let judgement = judged(from.small_rule_loses(), winning(Pieces::small_rule_loses), true);
                Claim::formula("formula", "up to 20 each of ones, twos and threes").of(judgement)
            }),
        }
    }
}

/// The length of the shortest game: it never splits.
pub fn shortest(n: u64) -> u64 {
    n - Pieces::decomposition(n).0.iter().sum::<u64>()
}

/// A shortest game, which builds each piece of the decomposition from ones.
pub fn shortest_game(n: u64) -> Vec<Step> {
    let mut builds = vec![Vec::new(), vec![Step::Split(0)]];
    let pieces = Pieces::decomposition(n).0;
    for i in 2..pieces.len() {
        builds.push([&builds[i - 2][..], &builds[i - 1], &[Step::Combine(i - 2)]].concat());
    }
    builds.into_iter().zip(pieces).filter(|(_, count)| *count > 0).flat_map(|(build, _)| build).collect()
}

/// Plays a longest game: split while any piece repeats, and only then combine the smallest pair. `visit` gets
/// each step, and how many times in a row it is made.
pub fn longest_game(n: u64, mut visit: impl FnMut(Step, u64)) {
    let mut counts = [0; FIBONACCI.len()];
    counts[0] = n;
    loop {
        // The order of the splits does not change their number. The most numerous piece takes few rounds.
        let most = (0..counts.len()).max_by_key(|&i| counts[i]).filter(|&i| counts[i] > 1);
        let combine = || counts.windows(2).position(|pair| pair == [1, 1]).map(|i| (Step::Combine(i), 1));
        let Some((step, times)) = most.map(|i| (Step::Split(i), counts[i] / 2)).or_else(combine) else {
            return;
        };
        let [takes, gives] = step.sides();
        takes.iter().flatten().for_each(|&i| counts[i] -= times);
        gives.iter().flatten().for_each(|&i| counts[i] += times);
        visit(step, times);
    }
}

/// The published upper bound on the length of a game.
pub fn length_bound(n: u64) -> f64 {
    let phi = 0.5 + 1.25_f64.sqrt();
    let terms =
        (1..).zip(Pieces::decomposition(n).0).map(|(index, count)| count as f64 * (f64::from(index) + phi));
    (phi * phi * n as f64 - terms.sum::<f64>()).max(0.0)
}

/// The numbers of positions and of moves. A move can be made wherever the rest is any partition.
pub fn counts(n: u64, budget: &Budget) -> Result<(UBig, UBig)> {
    budget.check_memory(usize::try_from(n).unwrap_or(usize::MAX).saturating_mul(96))?;
    let (n, kinds) = (n as usize, Pieces::decomposition(n).0.len());
    let mut ways = vec![UBig::ONE; n + 1];
    for piece in FIBONACCI[..kinds].iter().skip(1).map(|&piece| piece as usize) {
        budget.check()?;
        for sum in piece..=n {
            ways[sum] = &ways[sum] + &ways[sum - piece];
        }
    }
    let taken = |step: Step| step.sides()[0].iter().flatten().map(|&i| FIBONACCI[i] as usize).sum();
    let moves = Step::all(kinds).filter_map(|step| n.checked_sub(taken(step))).map(|rest| &ways[rest]).sum();
    Ok((ways.swap_remove(n), moves))
}

/// The number of different complete games.
pub fn games(n: u64, budget: &Budget) -> Result<UBig> {
    let ranks = (n <= sweep::MOST).then(|| Ranks::new(n as usize)).flatten();
    ranks
        .ok_or_else(|| Error::input("the count of games needs every position, and n is past 2000"))?
        .games(budget)
}

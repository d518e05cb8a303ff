//! The P-positions of the games with fixed moves, straight from the rules, one first heap at a time.

use mexlab_core::{Budget, IBig, Result};
use rustc_hash::FxHashMap;

use super::{Pair, Restriction, Wythoff};

/// The P-positions found so far, in the forms in which the moves look them up.
#[derive(Default)]
struct Found {
    /// The second heaps for each first heap, and the first heaps for each second.
    lines: [FxHashMap<i64, Vec<i64>>; 2],
    /// For each y - x, the least x from which a bishop move wins.
    diagonals: FxHashMap<i64, i64>,
}

impl Found {
    fn line(&self, side: usize, heap: i64) -> &[i64] {
        self.lines[side].get(&heap).map_or(&[], Vec::as_slice)
    }

    fn bishop_wins(&self, x: i64, difference: i64) -> bool {
        self.diagonals.get(&difference).is_some_and(|&least| least <= x)
    }

    fn add(&mut self, [x, y]: [i64; 2], width: i64) {
        self.lines[0].entry(x).or_default().push(y);
        self.lines[1].entry(y).or_default().push(x);
        for lead in 1 - width..width {
            let least = self.diagonals.entry(y - x + lead).or_insert(i64::MAX);
            *least = (x - lead.min(0)).min(*least);
        }
    }
}

impl Wythoff {
    /// The pairs in order, until `enough` accepts their number and the next first heap. The caller has admitted
    /// a table that grows with the width of a bishop move, so the heaps fit in machine words.
    pub(super) fn sweep(&self, enough: &dyn Fn(usize, u64) -> bool, budget: &Budget) -> Result<Vec<Pair>> {
        let small = |number: &IBig| i64::try_from(number).unwrap_or(i64::MAX);
        let (width, symmetric) = (small(&self.width(&IBig::ONE)?), self.shift().is_none());
        let (each, needed, spaced) = match *self {
            Self::Restricted { p, by: Restriction::Shifted(None), .. } => {
                return self.sweep_boards(p, enough, budget);
            }
            Self::Restricted { p, by: Restriction::Blocking, .. } => (p as usize, p as usize, false),
            Self::Restricted { p, by: Restriction::Multiples, .. } => (p as usize, 1, false),
            Self::Restricted { p, by: Restriction::Residues, .. } => (p as usize, 1, true),
            _ => (1, 1, false),
        };
        // Past so many P-positions, a rook move to one of them always wins.
        let full =
            |row: &[i64]| row.len() >= each && (!spaced || row.iter().all(|y| (y - row[0]) % width == 0));
        let extra = self.moves_at(&[IBig::ONE, IBig::from(1_u64 << 48)], budget)?.extra;
        let extra: Vec<[i64; 2]> = extra.iter().map(|step| step.each_ref().map(small)).collect();
        let (mut found, mut pairs, mut lowest) = (Found::default(), Vec::new(), 0);
        let task = budget.task("pairs", None);
        for x in 0.. {
            if enough(pairs.len(), x as u64) {
                break;
            }
            while symmetric && found.bishop_wins(x, lowest) {
                lowest += 1;
            }
            let mut y = if symmetric { x + lowest } else { 0 };
            while !full(found.line(0, x)) {
                let rooks = || {
                    let lengths = found
                        .line(0, x)
                        .iter()
                        .map(|to| y - to)
                        .chain(found.line(1, y).iter().map(|to| x - to));
                    lengths.filter(|&length| length > 0 && self.rook(&length.unsigned_abs().into())).count()
                };
                let leaps = || {
                    extra
                        .iter()
                        .take_while(|step| step[0] <= x)
                        .any(|[i, j]| found.line(0, x - i).contains(&(y - j)))
                };
                if !found.bishop_wins(x, y - x)
                    && rooks() < needed
                    && !leaps()
                    && self.holds(&[x.into(), y.into()])
                {
                    found.add([x, y], width);
                    if symmetric && x != y {
                        found.add([y, x], width);
                    }
                    pairs.push([x.into(), y.into()]);
                    task.advance(1)?;
                }
                y += 1;
            }
        }
        Ok(pairs)
    }

    /// The pairs that lose on some shifted board. Those of board l mirror those of board p - l.
    fn sweep_boards(
        &self,
        p: u64,
        enough: &dyn Fn(usize, u64) -> bool,
        budget: &Budget,
    ) -> Result<Vec<Pair>> {
        let &Self::Restricted { m, .. } = self else { return Ok(Vec::new()) };
        for rows in (0..).map(|power| 1_u64 << power) {
            let mut pairs = Vec::new();
            for l in 0..p {
                let board = Self::Restricted { m, p, by: Restriction::Shifted(Some(l)) };
                pairs.extend(board.sweep(&|_, x| x >= rows, budget)?.into_iter().filter(|[x, y]| x <= y));
            }
            pairs.sort_unstable();
            pairs.dedup();
            if enough(pairs.len(), rows) {
                return Ok(pairs);
            }
        }
        Ok(Vec::new())
    }
}

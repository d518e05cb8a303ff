//! Nim-values by the raw rules, to show where the claims about products hold.

use mexlab_core::{Budget, Error, Result, UBig};
use rustc_hash::FxHashMap;

use super::Mum;
use crate::grid::{Decision, Position};

/// A memoised search.
pub struct Search<'a> {
    game: &'a Mum,
    /// By the live heaps in increasing order.
    values: FxHashMap<Position, u64>,
    /// The options that may still be looked at.
    steps: u64,
    bytes: usize,
}

/// The claims of the paper, tried on every small position.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Census {
    /// How many positions were tried.
    pub positions: u64,
    /// The first position that contradicts "P exactly when the product is 1".
    pub against_outcome: Option<Position>,
    /// The first position that contradicts "the mumber is the product".
    pub against_mumber: Option<Position>,
}

fn live(heaps: &[UBig]) -> Position {
    let mut live: Position = heaps.iter().filter(|heap| !heap.is_one()).cloned().collect();
    live.sort_unstable();
    live
}

impl<'a> Search<'a> {
    /// A search that stops after this many steps.
    pub fn new(game: &'a Mum, steps: u64) -> Self {
        Self { game, values: FxHashMap::default(), steps, bytes: 0 }
    }

    /// The nim-value of a position.
    pub fn nim_value(&mut self, heaps: &[UBig], budget: &Budget) -> Result<u64> {
        let (start, task) = (live(heaps), budget.task("positions", None));
        let mut waiting = vec![start.clone()];
        while let Some(position) = waiting.pop() {
            if self.values.contains_key(&position) {
                continue;
            }
            let size = self.game.units.size();
            let most = position
                .iter()
                .map(|heap| heap.try_into().unwrap_or(size).min(size))
                .fold(0, u64::saturating_add);
            let cost = most.saturating_mul(position.iter().map(|heap| heap.as_words().len() as u64).sum());
            self.steps =
                self.steps.checked_sub(cost).ok_or_else(|| Error::budget("the limit on steps ran out"))?;
            let options = self.game.options(&position, budget)?;
            let (known, open): (Vec<_>, Vec<_>) = options
                .iter()
                .map(|option| live(option))
                .partition(|option| self.values.contains_key(option));
            let each = 96 + position.iter().map(|heap| 24 + 8 * heap.as_words().len()).sum::<usize>();
            if open.is_empty() {
                let mut seen: Vec<u64> = known.iter().map(|option| self.values[option]).collect();
                seen.sort_unstable();
                self.values
                    .insert(position, seen.into_iter().fold(0, |mex, value| mex + u64::from(value == mex)));
                self.bytes += each;
            } else {
                waiting.push(position);
                waiting.extend(open);
            }
            task.advance(1).and_then(|()| budget.check_memory(self.bytes + each * waiting.len()))?;
        }
        Ok(self.values[&start])
    }

    /// The winner and all winning moves.
    pub fn decide(&mut self, heaps: &[UBig], budget: &Budget) -> Result<Decision> {
        let mut moves = Vec::new();
        for option in self.game.options(heaps, budget)? {
            if self.nim_value(&option, budget)? == 0 {
                moves.push(option);
            }
        }
        Ok(Decision::of(moves, true))
    }

    /// Tries the positions of at most `count` heaps up to `most`, by their largest heap. After a stop, `census`
    /// holds what was learnt.
    pub fn census(&mut self, count: usize, most: u64, census: &mut Census, budget: &Budget) -> Result<()> {
        let (units, mut heaps) = (&self.game.units, vec![UBig::ONE; count]);
        while heaps[count - 1] <= most.into() {
            budget.check()?;
            if heaps.iter().all(|heap| units.admits(heap)) {
                let (value, product) = (self.nim_value(&heaps, budget)?, units.product(&heaps));
                census.positions += 1;
                if (value == 0) != (product == 1) {
                    census.against_outcome.get_or_insert_with(|| live(&heaps));
                }
                if value != units.rank(product) {
                    census.against_mumber.get_or_insert_with(|| live(&heaps));
                }
            }
            let raised = (0..count - 1).find(|&at| heaps[at] < heaps[at + 1]).unwrap_or(count - 1);
            heaps[raised] += 1_u8;
            heaps[..raised].fill(UBig::ONE);
        }
        Ok(())
    }
}

//! The canonical forms G(n) = {G(n - s), s in Left's set | G(n - s), s in Right's}, and their period.

use mexlab_core::{Error, Result, UBig};
use mexlab_values::{Game, Games};

use super::{PLAYERS, Partizan};
use crate::{
    period::Cycle,
    table::{Growing, Proof},
};

/// The values of the heaps from 0 up, computed as far as they are needed or until they repeat.
///
/// The values belong to one store, which every call must be given.
pub struct ValueTable {
    /// Each player's moves, without those that no table could reach.
    moves: [Vec<usize>; 2],
    /// The largest move: so many values in a row decide all later ones.
    span: usize,
    values: Growing<Game>,
}

impl ValueTable {
    /// A table with no values yet.
    pub fn new(game: &Partizan) -> Self {
        let moves = PLAYERS.map(|mover| game.moves(mover).iter().map_while(|s| s.try_into().ok()).collect());
        let span = usize::try_from(game.largest_move()).unwrap_or(usize::MAX);
        Self { moves, span, values: Growing::new(Proof::Window(span)) }
    }

    /// The values computed so far.
    pub fn values(&self) -> &[Game] {
        self.values.terms()
    }

    /// The least preperiod and period, once a window as long as the largest move has come round again.
    pub fn cycle(&self) -> Option<Cycle<usize>> {
        self.values.cycle()
    }

    /// Looks for a period among the values so far.
    pub fn look_for_cycle(&mut self) {
        self.values.look_for_cycle();
    }

    /// Computes values until `last` is known or a period is proved.
    pub fn extend(&mut self, games: &mut Games, last: usize) -> Result<()> {
        let missing = last.saturating_add(1).saturating_sub(self.values().len());
        let task = games.budget().task("heaps", (last < usize::MAX).then_some(missing as u64));
        let (mut options, mut work, mut counted) =
            ([Vec::new(), Vec::new()], games.steps(), self.values().len());
        while self.values().len() <= last && self.cycle().is_none() {
            let heap = self.values().len();
            for (options, moves) in options.iter_mut().zip(&self.moves) {
                options.clear();
                options.extend(moves.iter().map_while(|&step| Some(self.values()[heap.checked_sub(step)?])));
            }
            self.values.push(games.form(&options[0], &options[1])?);
            if games.steps() - work > 1 << 15 {
                games.budget().check_memory(2 * games.bytes() + 24 * heap)?;
                task.advance((heap - counted) as u64)?;
                (work, counted) = (games.steps(), heap);
            }
        }
        Ok(())
    }

    /// The value of `heap`, if it has been computed or follows from the period.
    pub fn get(&self, heap: &UBig) -> Option<Game> {
        self.values.get(heap)
    }

    /// The values of `heaps`, which may be of any size if the values have a period.
    pub fn values_at(&mut self, games: &mut Games, heaps: &[UBig]) -> Result<Vec<Game>> {
        let last = heaps.iter().map(|heap| usize::try_from(heap).unwrap_or(usize::MAX)).max().unwrap_or(0);
        let budget = games.budget().clone();
        if !budget.fits(24.0 * last.min(self.span) as f64) {
            return Err(Error::budget(
                "game values need a table of the heaps, and this one is past the memory limit",
            ));
        }
        if budget.fits(24.0 * last as f64) {
            self.extend(games, last)?;
        } else {
            // Only a period can answer, and there may be none.
            games.set_budget(&budget.for_search());
            let searched = self.extend(games, usize::MAX);
            games.set_budget(&budget);
            searched.map_err(|error| {
                let message =
                    format!("the values have no period within {} heaps: {error}", self.values().len());
                Error::new(error.kind(), message).with_help("`play` decides a lone heap of any size")
            })?;
        }
        Ok(heaps.iter().filter_map(|heap| self.get(heap)).collect())
    }
}

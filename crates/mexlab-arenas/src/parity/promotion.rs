//! Priority promotion, with its three policies: PP, PP+ and delayed promotion.

use std::collections::{BTreeMap, BTreeSet};

use mexlab_core::Result;

use super::{Algorithm, Counts, ParityGame, Solution, player_of};
use crate::{Vertex, board::Board, work::Work};

/// A stretch of the trail, up to the next region, whose vertices have one level.
#[derive(Clone, Copy)]
struct Region {
    level: u64,
    start: usize,
    /// Where the priorities at or below the level begin in the order.
    cursor: usize,
    /// The level of a postponed promotion.
    delayed: Option<u64>,
}

struct Search<'a> {
    game: &'a ParityGame,
    order: Vec<Vertex>,
    board: Board<'a>,
    /// From the top level down to the present one.
    regions: Vec<Region>,
    /// The lower regions that a reset spared, by level.
    kept: BTreeMap<u64, Vec<Vertex>>,
    /// The levels promoted to.
    promoted: BTreeSet<u64>,
}

pub(super) fn solve(
    game: &ParityGame,
    policy: Algorithm,
    work: &mut Work,
    counts: &mut Counts,
    out: &mut Solution,
) -> Result<()> {
    let (order, board) = (game.order(), Board::new(&game.arena));
    let mut search =
        Search { game, order, board, regions: Vec::new(), kept: BTreeMap::new(), promoted: BTreeSet::new() };
    let mut top = 0;
    while search.board.trail.len() < search.order.len() {
        let solved = search.board.trail.len();
        top = search.descend(top).cursor;
        let region = search.dominion(policy, solved, work, counts)?;
        let (board, player) = (&mut search.board, player_of(region.level));
        let dominion = board.trail[region.start..].to_vec();
        board.restore(solved);
        dominion.iter().for_each(|&vertex| board.take(vertex));
        work.spend(board.attract(player))?;
        out.award(board, solved, player);
        counts.dominions += 1;
        search.regions.clear();
        search.kept.clear();
        search.promoted.clear();
    }
    Ok(())
}

impl Search<'_> {
    /// Starts the region of the top level among the free vertices.
    fn descend(&mut self, cursor: usize) -> Region {
        let cursor =
            cursor + self.order[cursor..].iter().take_while(|&&vertex| !self.board.is_free(vertex)).count();
        let (mut level, start) = (self.game.priority(self.order[cursor]), self.board.trail.len());
        while self.board.trail.len() == start
            && let Some(entry) = self.kept.last_entry().filter(|entry| *entry.key() >= level)
        {
            let (kept_level, members) = entry.remove_entry();
            let seized = |&vertex: &Vertex| {
                !self.board.is_free(vertex)
                    && player_of(self.region_of(vertex).level) != player_of(kept_level)
            };
            // A strategy with a hole in it proves nothing, here or in the regions that lean on this one.
            if members.iter().any(seized) {
                self.kept.clear();
                break;
            }
            members.iter().for_each(|&vertex| self.board.take(vertex));
            if self.board.trail.len() > start {
                level = kept_level;
            }
        }
        self.game.heads(&self.order[cursor..], level).iter().for_each(|&head| self.board.take(head));
        let region = Region { level, start, cursor, delayed: None };
        self.regions.push(region);
        region
    }

    fn region_of(&self, vertex: Vertex) -> Region {
        self.regions[self.regions.partition_point(|region| region.start <= self.board.place(vertex)) - 1]
    }

    /// Goes down and promotes until a region is closed in the whole game past the `solved` part of the trail.
    fn dominion(
        &mut self,
        policy: Algorithm,
        solved: usize,
        work: &mut Work,
        counts: &mut Counts,
    ) -> Result<Region> {
        loop {
            let last = self.regions.len() - 1;
            let (region, game) = (self.regions[last], self.game);
            let player = player_of(region.level);
            work.spend(self.board.attract(player))?;
            let mut closed = true;
            for &head in game.heads(&self.order[region.cursor..], region.level) {
                closed &=
                    self.board.place(head) < region.start || self.board.hold(player, region.start, head);
            }
            if !closed {
                self.descend(region.cursor);
                continue;
            }
            let members = &self.board.trail[region.start..];
            work.spend(members.len())?;
            let escapes = members
                .iter()
                .filter(|&&vertex| game.arena.owner(vertex) != player)
                .flat_map(|&vertex| game.graph().successors(vertex))
                .filter(|&&next| (solved..region.start).contains(&self.board.place(next)));
            let levels =
                escapes.map(|&next| self.region_of(next)).map(|above| above.delayed.unwrap_or(above.level));
            let Some(target) = levels.min() else { return Ok(region) };
            counts.promotions += 1;
            let locked = policy == Algorithm::DelayedPromotion && self.is_locked(target);
            if !locked {
                self.regions
                    .iter_mut()
                    .rev()
                    .take_while(|lower| lower.level < target)
                    .for_each(|lower| lower.delayed = None);
            }
            self.regions[last].delayed = Some(target);
            counts.delayed += u64::from(locked);
            if !locked {
                self.promote(target, policy != Algorithm::Promotion);
                if policy == Algorithm::DelayedPromotion {
                    self.promoted.retain(|&level| level > target || self.kept.contains_key(&level));
                    self.promoted.insert(target);
                }
            } else if self.board.trail.len() < self.order.len() {
                self.descend(region.cursor);
            } else {
                self.promote(
                    self.regions.iter().filter_map(|region| region.delayed).fold(target, u64::max),
                    true,
                );
                self.promoted.clear();
            }
        }
    }

    fn is_locked(&self, target: u64) -> bool {
        self.promoted.range(..target).any(|&level| player_of(level) != player_of(target))
            || self.regions.iter().any(|region| region.level < target && region.delayed >= Some(target))
    }

    /// Carries out the promotions marked below `target` that have its parity, and resets the other regions
    /// there. With `spare`, those of its parity stay.
    fn promote(&mut self, target: u64, spare: bool) {
        self.kept.retain(|&level, _| player_of(level) == player_of(target));
        let mut end = self.board.trail.len();
        while let Some(region) = self.regions.pop_if(|region| region.level < target) {
            if player_of(region.level) == player_of(target) && (spare || region.delayed.is_some()) {
                let level = region.delayed.unwrap_or(region.level);
                self.kept.entry(level).or_default().extend(&self.board.trail[region.start..end]);
            }
            end = region.start;
        }
        self.board.restore(end);
        self.kept.remove(&target).into_iter().flatten().for_each(|vertex| self.board.take(vertex));
    }
}

//! Tangle learning, plain and recursive.
//!
//! A tangle is a strongly connected set, with a strategy under which one player wins every cycle in it. The
//! opponent must leave it, so it is attracted as a whole to wherever its escapes lead.

use mexlab_core::Result;
use rustc_hash::FxHashSet;

use super::{Counts, ParityGame, Solution, player_of};
use crate::{Graph, Vertex, board::Board, graph::NONE, work::Work};

struct Tangle {
    player: u8,
    /// Each vertex with the player's move there.
    members: Vec<(Vertex, Vertex)>,
    escapes: Vec<Vertex>,
}

struct Learner<'a> {
    game: &'a ParityGame,
    board: Board<'a>,
    solved: Vec<bool>,
    tangles: Vec<Tangle>,
    /// The tangles that can escape to each vertex.
    watchers: Vec<Vec<u32>>,
    /// The vertex sets of the tangles, since the recursion meets some of them again.
    known: FxHashSet<Vec<Vertex>>,
    bytes: usize,
}

pub(super) fn solve(
    game: &ParityGame,
    recursive: bool,
    work: &mut Work,
    counts: &mut Counts,
    out: &mut Solution,
) -> Result<()> {
    let mut unsolved = game.order();
    let mut learner = Learner {
        game,
        board: Board::new(&game.arena),
        solved: vec![false; unsolved.len()],
        tangles: Vec::new(),
        watchers: vec![Vec::new(); unsolved.len()],
        known: FxHashSet::default(),
        bytes: 0,
    };
    while !unsolved.is_empty() {
        let (dominions, tangles): (Vec<_>, Vec<_>) = learner
            .pass(&unsolved, recursive, work)?
            .into_iter()
            .partition(|tangle| tangle.escapes.is_empty());
        counts.tangles += tangles.len() as u64;
        counts.dominions += dominions.len() as u64;
        tangles.into_iter().for_each(|tangle| learner.learn(tangle));
        work.budget.check_memory(learner.bytes)?;
        if dominions.is_empty() {
            continue;
        }
        learner.board.focus(&unsolved);
        for dominion in dominions {
            let start = learner.board.trail.len();
            take_all(&mut learner.board, &dominion);
            learner.attract(dominion.player, start, work)?;
            out.award(&learner.board, start, dominion.player);
        }
        learner.board.trail[1..].iter().for_each(|&vertex| learner.solved[vertex as usize] = true);
        unsolved.retain(|&vertex| !learner.solved[vertex as usize]);
        for watchers in unsolved.iter().map(|&vertex| vertex as usize) {
            let intact =
                |tangle: &Tangle| tangle.members.iter().all(|&(vertex, _)| !learner.solved[vertex as usize]);
            learner.watchers[watchers].retain(|&index| intact(&learner.tangles[index as usize]));
        }
    }
    Ok(())
}

fn take_all(board: &mut Board, tangle: &Tangle) {
    for &(vertex, next) in &tangle.members {
        if board.is_free(vertex) {
            board.take(vertex);
            board.strategy[vertex as usize] = next;
        }
    }
}

impl Learner<'_> {
    fn learn(&mut self, tangle: Tangle) {
        tangle
            .escapes
            .iter()
            .for_each(|&escape| self.watchers[escape as usize].push(self.tangles.len() as u32));
        self.bytes += 160 + 16 * (tangle.members.len() + tangle.escapes.len());
        self.tangles.push(tangle);
    }

    /// The attractor, with tangles, of the trail from `start` on.
    fn attract(&mut self, player: u8, start: usize, work: &mut Work) -> Result<()> {
        let (board, mut seen) = (&mut self.board, start);
        let mut steps = board.attract(player);
        while let Some(&vertex) = board.trail.get(seen) {
            seen += 1;
            for tangle in self.watchers[vertex as usize].iter().map(|&index| &self.tangles[index as usize]) {
                steps += 1;
                if tangle.player == player
                    && tangle.escapes.iter().all(|&escape| !board.is_free(escape))
                    && tangle.members.iter().all(|&(member, _)| board.place(member) >= start)
                {
                    take_all(board, tangle);
                    steps += board.attract(player);
                }
            }
        }
        work.spend(steps)
    }

    /// Splits the game into regions from the top, and gives the new tangles of the closed ones. The
    /// recursion does the same inside each open region, less what the opponent can lead to its leaks.
    fn pass(&mut self, unsolved: &[Vertex], recursive: bool, work: &mut Work) -> Result<Vec<Tangle>> {
        let (game, mut found) = (self.game, Vec::new());
        let mut subgames = vec![(unsolved.to_vec(), 0, Vec::new())];
        while let Some((order, opponent, leaks)) = subgames.pop() {
            self.board.focus(&order);
            leaks.iter().for_each(|&leak| self.board.take(leak));
            self.attract(opponent, 1, work)?;
            for (cursor, &top) in order.iter().enumerate() {
                if !self.board.is_free(top) {
                    continue;
                }
                let (player, start) = (player_of(game.priority(top)), self.board.trail.len());
                game.heads(&order[cursor..], game.priority(top))
                    .iter()
                    .for_each(|&head| self.board.take(head));
                let mut leaks = self.board.trail[start..].to_vec();
                self.attract(player, start, work)?;
                leaks.retain(|&head| !self.board.hold(player, start, head));
                if leaks.is_empty() {
                    self.extract(player, start, &mut found);
                    if !recursive && found.iter().any(|tangle| tangle.escapes.is_empty()) {
                        return Ok(found);
                    }
                } else if recursive && self.board.trail.len() - start > leaks.len() {
                    let mut region = self.board.trail[start..].to_vec();
                    region.sort_unstable_by_key(|&vertex| !game.priority(vertex));
                    subgames.push((region, 1 - player, leaks));
                }
            }
        }
        Ok(found)
    }

    /// Adds the bottom components of the closed region from `start` on, under the player's strategy.
    fn extract(&mut self, player: u8, start: usize, found: &mut Vec<Tangle>) {
        let (game, board) = (self.game, &self.board);
        let moves = |vertex: Vertex| match game.arena.owner(vertex) == player {
            true => std::slice::from_ref(&board.strategy[vertex as usize]),
            false => game.graph().successors(vertex),
        };
        let region = &board.trail[start..];
        let local =
            |&next: &Vertex| board.is_since(start, next).then(|| (board.place(next) - start) as Vertex);
        let graph: Graph = region.iter().map(|&vertex| moves(vertex).iter().filter_map(local)).collect();
        for mut members in graph.bottom_components() {
            members.iter_mut().for_each(|member| *member = region[*member as usize]);
            members.sort_unstable();
            let leaves = |next: &Vertex| !board.is_since(start, *next) && !self.solved[*next as usize];
            let mut escapes: Vec<Vertex> =
                members.iter().flat_map(|&v| moves(v)).copied().filter(leaves).collect();
            escapes.sort_unstable();
            escapes.dedup();
            if self.known.insert(members.clone()) || escapes.is_empty() {
                let chosen =
                    |v| if game.arena.owner(v) == player { board.strategy[v as usize] } else { NONE };
                found.push(Tangle {
                    player,
                    members: members.iter().map(|&v| (v, chosen(v))).collect(),
                    escapes,
                });
            }
        }
    }
}

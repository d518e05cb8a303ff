//! Parity games. The owner of a vertex moves the token, for ever, and Even (player 0) wins if the largest
//! priority seen infinitely often is even.
//!
//! ```
//! use mexlab_arenas::parity::{self, Algorithm};
//!
//! let budget = mexlab_core::Budget::new();
//! let game = parity::two_counters(3, &budget)?.game;
//! let solved = parity::solve(&game, Algorithm::Auto, true, &budget)?.value;
//! assert_eq!(solved.solution.won_by(0), 21);
//! assert_eq!(parity::verify(&game, &solved.solution, &budget)?, None);
//! # Ok::<(), mexlab_core::Error>(())
//! ```

mod counters;
mod format;
mod promotion;
mod study;
mod tangles;
#[cfg(test)]
mod tests;
mod verify;
mod zielonka;

pub use counters::two_counters;
pub use format::GameFile;
use mexlab_core::{Budget, Claim, Error, Known, Result};
pub use study::{Growth, compare, growth};
pub use verify::{Flaw, verify};

use crate::{Arena, Graph, Vertex, board::Board, graph::NONE, work::Work};

const UNSOLVED: u8 = 2;

/// An arena with a priority on each vertex.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParityGame {
    pub(crate) arena: Arena,
    pub(crate) priorities: Vec<u64>,
}

/// A player of a parity game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Parity {
    /// Player 0, who wins if the largest priority seen infinitely often is even.
    Even,
    /// Player 1, who wins if it is odd.
    Odd,
}

impl Parity {
    /// The players by their numbers.
    pub const BOTH: [Self; 2] = [Self::Even, Self::Odd];
}

impl ParityGame {
    /// The game whose vertices 0, 1, ... have these priorities, owners and successors.
    ///
    /// There must be a vertex, and each must have a successor.
    ///
    /// ```
    /// use mexlab_arenas::parity::{Parity, ParityGame};
    ///
    /// let game = ParityGame::new([(2, Parity::Even, vec![1]), (1, Parity::Odd, vec![0, 1])])?;
    /// let solution = game.solve(&mexlab_core::Budget::new())?.value;
    /// assert_eq!(solution.winning_player(0), Some(Parity::Odd));
    /// assert_eq!(solution.strategy(1), Some(1));
    /// assert!(ParityGame::new([(0, Parity::Even, [1])]).is_err());
    /// # Ok::<(), mexlab_core::Error>(())
    /// ```
    pub fn new<S: IntoIterator<Item = Vertex>>(
        vertices: impl IntoIterator<Item = (u64, Parity, S)>,
    ) -> Result<Self> {
        let mut graph = Graph::default();
        let mut priorities = Vec::new();
        let mut owners = Vec::new();
        for (priority, owner, successors) in vertices {
            graph.push(successors);
            priorities.push(priority);
            owners.push(owner as u8);
            if graph.size().max(graph.edge_count()) >= NONE as usize {
                return Err(Error::input("a parity game must have fewer than 2^32 - 1 vertices and edges"));
            }
        }
        if graph.size() == 0 {
            return Err(Error::input("a parity game needs a vertex"));
        }
        if let Some(stuck) = graph.vertices().find(|&vertex| graph.successors(vertex).is_empty()) {
            return Err(Error::input(format!("vertex {stuck} has no successor")));
        }
        if let Some((from, to)) = graph.edges().find(|&(_, to)| to as usize >= graph.size()) {
            return Err(Error::input(format!("vertex {from} has the successor {to}, which is not defined")));
        }
        Ok(Self { arena: Arena::new(graph, owners), priorities })
    }

    /// The winners and their strategies, by the quickest algorithm. If the budget runs out, the claim says so
    /// and some vertices have no winner.
    pub fn solve(&self, budget: &Budget) -> Result<Known<Solution>> {
        let solved = solve(self, Algorithm::Auto, true, budget)?;
        Ok(solved.claim.of(solved.value.solution))
    }

    /// The moves.
    pub fn graph(&self) -> &Graph {
        &self.arena.graph
    }

    fn priority(&self, vertex: Vertex) -> u64 {
        self.priorities[vertex as usize]
    }

    /// The vertices by falling priority.
    fn order(&self) -> Vec<Vertex> {
        let mut keyed: Vec<(u64, Vertex)> = self.graph().vertices().map(|v| (!self.priority(v), v)).collect();
        keyed.sort_unstable_by_key(|&(key, _)| key);
        keyed.iter().map(|&(_, vertex)| vertex).collect()
    }

    /// The vertices at the front of `order` that have this priority.
    fn heads<'a>(&self, order: &'a [Vertex], priority: u64) -> &'a [Vertex] {
        &order[..order.iter().take_while(|&&vertex| self.priority(vertex) == priority).count()]
    }
}

fn player_of(priority: u64) -> u8 {
    (priority % 2) as u8
}

/// Winners and positional strategies, for some or all vertices.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    winners: Vec<u8>,
    strategy: Vec<Vertex>,
}

impl Solution {
    fn unsolved(game: &ParityGame) -> Self {
        Self { winners: vec![UNSOLVED; game.graph().size()], strategy: vec![NONE; game.graph().size()] }
    }

    /// Who wins from `vertex`, if that is known.
    pub fn winner(&self, vertex: Vertex) -> Option<u8> {
        Some(self.winners[vertex as usize]).filter(|&winner| winner != UNSOLVED)
    }

    /// The same as a named player.
    pub fn winning_player(&self, vertex: Vertex) -> Option<Parity> {
        self.winner(vertex).map(|winner| Parity::BOTH[usize::from(winner)])
    }

    /// The winning move, where the winner owns `vertex`.
    pub fn strategy(&self, vertex: Vertex) -> Option<Vertex> {
        Some(self.strategy[vertex as usize]).filter(|&next| next != NONE)
    }

    /// How many vertices `player` wins.
    pub fn won_by(&self, player: u8) -> usize {
        self.winners.iter().filter(|&&winner| winner == player).count()
    }

    fn set(&mut self, board: &Board, vertex: Vertex, winner: u8) {
        self.winners[vertex as usize] = winner;
        let owns = board.arena.owner(vertex) == winner;
        self.strategy[vertex as usize] = if owns { board.strategy[vertex as usize] } else { NONE };
    }

    /// Gives `winner` the trail from `start` on.
    fn award(&mut self, board: &Board, start: usize, winner: u8) {
        board.trail[start..].iter().for_each(|&vertex| self.set(board, vertex, winner));
    }
}

/// A way to solve a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Algorithm {
    /// Zielonka's algorithm with short cuts, raced against recursive tangle learning.
    Auto,
    /// Zielonka's recursive algorithm.
    Zielonka,
    /// Priority promotion.
    Promotion,
    /// Priority promotion that keeps the promoting player's lower regions.
    PromotionPlus,
    /// Delayed promotion.
    DelayedPromotion,
    /// Tangle learning.
    Tangles,
    /// Tangle learning that also looks inside open regions.
    RecursiveTangles,
}

impl Algorithm {
    /// Each algorithm with its short name.
    pub const ALL: [(&str, Self); 7] = [
        ("auto", Self::Auto),
        ("zielonka", Self::Zielonka),
        ("pp", Self::Promotion),
        ("pp+", Self::PromotionPlus),
        ("dp", Self::DelayedPromotion),
        ("tl", Self::Tangles),
        ("rtl", Self::RecursiveTangles),
    ];

    /// The short name.
    pub fn name(self) -> &'static str {
        Self::ALL.iter().find(|(_, known)| *known == self).map_or("", |(name, _)| name)
    }
}

/// The work that an algorithm did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Zielonka's calls on games that are not empty.
    pub calls: u64,
    /// Promotions, made or postponed.
    pub promotions: u64,
    /// Promotions postponed.
    pub delayed: u64,
    /// Tangles learnt, without the dominions.
    pub tangles: u64,
    /// Dominions found.
    pub dominions: u64,
    /// Vertices and edges handled, which compares one algorithm with another.
    pub steps: u64,
}

/// A solution with the work that it took.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solved {
    /// All vertices, or those settled when the budget ran out.
    pub solution: Solution,
    /// The work.
    pub counts: Counts,
}

/// Solves `game`. To `preprocess` is to settle winning self-loops, and then one component at a time.
pub fn solve(
    game: &ParityGame,
    algorithm: Algorithm,
    preprocess: bool,
    budget: &Budget,
) -> Result<Known<Solved>> {
    let mut run = Run { work: &mut Work::new(budget), counts: Counts::default() };
    let mut solution = Solution::unsolved(game);
    let claim = match run.solve(game, algorithm, preprocess, &mut solution) {
        Ok(()) => Claim::proved(algorithm.name()),
        Err(error) => Claim::stopped(algorithm.name(), error)?,
    };
    Ok(claim.of(Solved { solution, counts: Counts { steps: run.work.spent, ..run.counts } }))
}

/// The whole solution, for the games that reduce to this one.
pub(crate) fn solution(game: &ParityGame, work: &mut Work) -> Result<Solution> {
    let mut solution = Solution::unsolved(game);
    Run { work, counts: Counts::default() }.solve(game, Algorithm::Auto, true, &mut solution)?;
    Ok(solution)
}

struct Run<'a> {
    work: &'a mut Work,
    counts: Counts,
}

impl Run<'_> {
    fn solve(
        &mut self,
        game: &ParityGame,
        algorithm: Algorithm,
        preprocess: bool,
        out: &mut Solution,
    ) -> Result<()> {
        if !preprocess {
            return self.whole(game, algorithm, out);
        }
        // Most games fall to Zielonka's algorithm sooner than they could be split.
        if algorithm == Algorithm::Auto && self.attempt(game, false, 12, out)? {
            return Ok(());
        }
        self.by_components(game, algorithm, out)
    }

    /// Gives one of the two racers as many steps as `passes` over the game take.
    fn attempt(&mut self, game: &ParityGame, tangles: bool, passes: u64, out: &mut Solution) -> Result<bool> {
        let steps = passes.saturating_mul((game.graph().size() + game.graph().edge_count()) as u64);
        let counts = &mut self.counts;
        let finished = self.work.attempt(steps, |work| match tangles {
            true => tangles::solve(game, true, work, counts, out),
            false => zielonka::solve(game, true, work, counts, out),
        })?;
        Ok(finished.is_some())
    }

    fn whole(&mut self, game: &ParityGame, algorithm: Algorithm, out: &mut Solution) -> Result<()> {
        let (work, counts) = (&mut *self.work, &mut self.counts);
        match algorithm {
            Algorithm::Zielonka => zielonka::solve(game, false, work, counts, out),
            Algorithm::Tangles => tangles::solve(game, false, work, counts, out),
            Algorithm::RecursiveTangles => tangles::solve(game, true, work, counts, out),
            Algorithm::Auto => {
                let mut passes = 64;
                while !self.attempt(game, false, passes, out)?
                    && !self.attempt(game, true, 2 * passes, out)?
                {
                    passes *= 4;
                }
                Ok(())
            }
            policy => promotion::solve(game, policy, work, counts, out),
        }
    }

    fn by_components(&mut self, game: &ParityGame, algorithm: Algorithm, out: &mut Solution) -> Result<()> {
        let (graph, mut board) = (game.graph(), Board::new(&game.arena));
        let mut settle = |board: &mut Board, won: &mut dyn Iterator<Item = (Vertex, u8, Vertex)>| {
            let won: Vec<_> = won.collect();
            for player in [0, 1] {
                let start = board.trail.len();
                for &(vertex, _, next) in won.iter().filter(|&&(_, winner, _)| winner == player) {
                    board.take(vertex);
                    board.strategy[vertex as usize] = next;
                }
                board.attract(player);
                out.award(board, start, player);
            }
        };
        let loops = graph.vertices().map(|vertex| (vertex, game.arena.owner(vertex), vertex));
        settle(
            &mut board,
            &mut loops.filter(|&(v, owner, _)| {
                player_of(game.priority(v)) == owner && graph.successors(v).contains(&v)
            }),
        );
        let (components, mut local) = (graph.components(), vec![NONE; graph.size()]);
        for component in components.vertices() {
            let mut members = components.successors(component).to_vec();
            members.retain(|&vertex| board.is_free(vertex));
            if members.is_empty() {
                continue;
            }
            members.sort_unstable();
            (0..).zip(&members).for_each(|(index, &vertex)| local[vertex as usize] = index);
            let inside = |&vertex: &Vertex| {
                graph
                    .successors(vertex)
                    .iter()
                    .filter(|&&next| board.is_free(next))
                    .map(|&next| local[next as usize])
            };
            let owners = members.iter().map(|&vertex| game.arena.owner(vertex)).collect();
            let part = ParityGame {
                arena: Arena::new(members.iter().map(inside).collect(), owners),
                priorities: members.iter().map(|&vertex| game.priority(vertex)).collect(),
            };
            let mut found = Solution::unsolved(&part);
            let outcome = self.whole(&part, algorithm, &mut found);
            let entry = |(v, &vertex)| {
                Some((
                    vertex,
                    found.winner(v)?,
                    found.strategy(v).map_or(NONE, |next| members[next as usize]),
                ))
            };
            settle(&mut board, &mut (0..).zip(&members).filter_map(entry));
            outcome?;
        }
        Ok(())
    }
}

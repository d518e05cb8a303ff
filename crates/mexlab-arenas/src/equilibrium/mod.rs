//! General-sum bidding games on a tree or an acyclic graph, and their Bottom Equilibrium.
//!
//! White (player 0) and Black bid for each move, the winner pays the loser, and White takes ties. At every node
//! and budget the Bottom Equilibrium plays the lowest bids from which neither gains by deviating.

mod auction;
mod read;
mod table;
#[cfg(test)]
mod tests;
mod welfare;

use mexlab_core::{Budget, Claim, Error, Known, Result, UBig, number::lcm};
pub use read::valuation;
pub use welfare::{Goal, ranks};

use crate::{Fraction, Graph, Vertex, work::Work};

/// White's and Black's utility.
pub type Utilities = [Fraction; 2];

/// A game whose leaves have utilities.
#[derive(Clone, Debug)]
pub struct Tree {
    children: Graph,
    root: Vertex,
    /// The nodes under the root, children first.
    order: Vec<Vertex>,
    heights: Vec<usize>,
    /// The distinct outcomes, from White's worst to her best. So her rank of one is its number.
    outcomes: Vec<Utilities>,
    black_ranks: Vec<usize>,
    /// The outcome of each leaf.
    leaves: Vec<Option<usize>>,
}

/// The outcome of a node from White's holding `from` on, up to the next piece.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Piece {
    from: UBig,
    outcome: usize,
}

fn piece_at(pieces: &[Piece], held: &UBig) -> usize {
    pieces.partition_point(|piece| piece.from <= *held) - 1
}

/// One auction in the play of the equilibrium.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// White's chips before it.
    pub held: UBig,
    /// White is 0 and Black 1.
    pub winner: usize,
    /// The winning bid.
    pub price: UBig,
    /// Which child the winner picks, counted from 0.
    pub child: usize,
}

/// The Bottom Equilibrium for every split of some number of chips.
#[derive(Clone, Debug)]
pub struct Equilibrium<'a> {
    tree: &'a Tree,
    /// The chips in all.
    pub chips: UBig,
    pieces: Vec<Vec<Piece>>,
    ascending: bool,
}

impl Tree {
    fn new(children: Graph, root: Vertex, utilities: Vec<Option<Utilities>>) -> Result<Self> {
        let mut order: Vec<Vertex> = children.components().edges().map(|(_, node)| node).collect();
        let mut heights: Vec<Option<usize>> = vec![None; children.size()];
        for &node in &order {
            let height = children
                .successors(node)
                .iter()
                .try_fold(0, |most, &child| Some(most.max(heights[child as usize]? + 1)));
            heights[node as usize] = Some(height.ok_or_else(|| {
                Error::input(format!("node {node} lies on a cycle, and the game must end"))
            })?);
        }
        let mut reached = vec![false; children.size()];
        reached[root as usize] = true;
        for &node in order.iter().rev() {
            children
                .successors(node)
                .iter()
                .for_each(|&child| reached[child as usize] |= reached[node as usize]);
        }
        order.retain(|&node| reached[node as usize]);
        let mut outcomes: Vec<Utilities> =
            order.iter().filter_map(|&node| utilities[node as usize].clone()).collect();
        outcomes.sort_unstable();
        outcomes.dedup();
        let (mut by_black, mut black_ranks): (Vec<usize>, _) =
            ((0..outcomes.len()).collect(), vec![0; outcomes.len()]);
        by_black.sort_by_key(|&outcome| &outcomes[outcome][1]);
        by_black.iter().enumerate().for_each(|(rank, &outcome)| black_ranks[outcome] = rank);
        let leaves = utilities.iter().map(|pair| outcomes.binary_search(pair.as_ref()?).ok()).collect();
        Ok(Self {
            children,
            root,
            order,
            heights: heights.into_iter().flatten().collect(),
            outcomes,
            black_ranks,
            leaves,
        })
    }

    /// Bargaining: the winner of each auction gives the next item to White (child 0) or to Black (child 1).
    /// Each player has a value for every set of items, with the first item as the lowest bit.
    pub fn bargaining(values: &[Vec<Fraction>; 2]) -> Result<Self> {
        let sets = values[0].len() as Vertex;
        if values[1].len() != values[0].len() {
            return Err(Error::input("White and Black must value the same number of items"));
        }
        // Node n has the children 2n and 2n + 1, so below its top bit a leaf spells Black's items.
        let children = (0..2 * sets)
            .map(|node| if (1..sets).contains(&node) { 2 * node..2 * node + 2 } else { 0..0 })
            .collect();
        let utilities = (0..2 * sets).map(|node| {
            let black = node.checked_sub(sets)?.reverse_bits().unbounded_shr(32 - sets.ilog2());
            Some([values[0][(sets - 1 - black) as usize].clone(), values[1][black as usize].clone()])
        });
        Self::new(children, 1, utilities.collect())
    }

    /// Whether no node has more than two children.
    pub fn is_binary(&self) -> bool {
        self.order.iter().all(|&node| self.children.successors(node).len() <= 2)
    }

    /// The outcomes that no other matches for both players, from White's worst to her best.
    pub fn efficient(&self) -> Vec<&Utilities> {
        let mut front: Vec<&Utilities> = Vec::new();
        for outcome in self.outcomes.iter().rev() {
            if front.last().is_none_or(|last| outcome[1] > last[1]) {
                front.push(outcome);
            }
        }
        front.reverse();
        front
    }

    /// A number of chips at which a binary game plays as with real money, and `share` is a whole holding.
    pub fn fine_chips(&self, share: &Fraction) -> UBig {
        lcm(&(UBig::ONE << self.heights[self.root as usize]), share.denominator())
    }

    /// The equilibrium with this many chips.
    pub fn solve(&self, chips: &UBig, budget: &Budget) -> Result<Known<Equilibrium<'_>>> {
        let ascending = self.is_binary() && chips.trailing_zeros() >= Some(self.heights[self.root as usize]);
        let method = if ascending { "ascending-auction" } else { "all-bids" };
        Ok(Claim::proved(method)
            .of(self.solve_by(chips, ascending, budget).map_err(|error| error.during(method))?))
    }

    fn solve_by(&self, chips: &UBig, ascending: bool, budget: &Budget) -> Result<Equilibrium<'_>> {
        let (work, mut bytes) = (&mut Work::new(budget), 0);
        if !ascending {
            budget.admit(100.0 * chips.to_f64().value(), "the table of budgets")?;
        }
        let mut found = Equilibrium {
            tree: self,
            chips: chips.clone(),
            pieces: vec![Vec::new(); self.children.size()],
            ascending,
        };
        for &node in &self.order {
            let pieces = match self.leaves[node as usize] {
                Some(outcome) => vec![Piece { from: UBig::ZERO, outcome }],
                None if ascending => found.prospects(node).pieces(self.heights[node as usize], work)?,
                None => table::Table::new(&found.prospects(node)).pieces(work)?,
            };
            bytes += pieces.len() * (64 + 8 * chips.as_words().len());
            budget.check_memory(bytes)?;
            found.pieces[node as usize] = pieces;
        }
        Ok(found)
    }

    /// How much `player` likes an outcome: by his own utility, and then by the other's.
    fn rank(&self, player: usize, outcome: usize) -> usize {
        if player == 0 { outcome } else { self.black_ranks[outcome] }
    }
}

impl Equilibrium<'_> {
    /// Each outcome with the least holding of White that gives it, by rising holding.
    pub fn pieces(&self) -> Vec<(&UBig, &Utilities)> {
        self.pieces[self.tree.root as usize]
            .iter()
            .map(|piece| (&piece.from, &self.tree.outcomes[piece.outcome]))
            .collect()
    }

    /// The auctions when White starts with `held` chips, and the outcome.
    pub fn play(&self, mut held: UBig, budget: &Budget) -> Result<(Vec<Step>, &Utilities)> {
        let (mut node, mut steps, work) = (self.tree.root, Vec::new(), &mut Work::new(budget));
        loop {
            if let Some(outcome) = self.tree.leaves[node as usize] {
                return Ok((steps, &self.tree.outcomes[outcome]));
            }
            let prospects = self.prospects(node);
            let (winner, price) = match self.ascending {
                true => prospects.auction(&held, work)?,
                false => table::Table::new(&prospects).auction(&held, work)?,
            };
            let after = if winner == 0 { &held - &price } else { &held + &price };
            let (child, _) = self.favourite(winner, node, &after);
            steps.push(Step { held: std::mem::replace(&mut held, after), winner, price, child });
            node = self.tree.children.successors(node)[child];
        }
    }

    /// The first of the children that `player` likes best at this holding, and its outcome.
    fn favourite(&self, player: usize, node: Vertex, held: &UBig) -> (usize, usize) {
        let children = self.tree.children.successors(node).iter().map(|&child| &self.pieces[child as usize]);
        let outcomes = children.map(|pieces| pieces[piece_at(pieces, held)].outcome).enumerate();
        outcomes.rev().max_by_key(|&(_, outcome)| self.tree.rank(player, outcome)).unwrap_or_default()
    }

    fn prospects(&self, node: Vertex) -> auction::Prospects<'_> {
        let children = self.tree.children.successors(node).iter();
        let mut cuts: Vec<&UBig> =
            children.flat_map(|&child| &self.pieces[child as usize]).map(|piece| &piece.from).collect();
        cuts.sort();
        cuts.dedup();
        let best = [0, 1].map(|player| {
            let piece =
                |&from: &&UBig| Piece { from: from.clone(), outcome: self.favourite(player, node, from).1 };
            let mut pieces: Vec<Piece> = cuts.iter().map(piece).collect();
            pieces.dedup_by_key(|piece| piece.outcome);
            pieces
        });
        auction::Prospects { tree: self.tree, chips: &self.chips, best }
    }
}

//! Exact values of games with coins, by strategy improvement on one component at a time.
//!
//! Player 0 wants a goal reached. He starts from his attractor strategy, under which play cannot circle for
//! ever among nodes of positive value. Strict improvements keep that so, and so each linear system is regular.

use mexlab_core::{Result, linear::Chain, ops::BitTest};

use crate::{Arena, Fraction, Graph, Vertex, board::Board, work::Work};

/// The owner of a node with two successors, between which a fair coin picks.
pub(super) const COIN: u8 = 2;

pub(super) fn solve(
    graph: Graph,
    owners: &[u8],
    goals: impl Iterator<Item = Vertex>,
    work: &mut Work,
) -> Result<Vec<Fraction>> {
    let arena = Arena::new(graph, owners.iter().map(|&owner| u8::from(owner == 1)).collect());
    let (graph, mut board) = (&arena.graph, Board::new(&arena));
    let mut values = vec![Fraction::ZERO; graph.size()];
    goals.for_each(|goal| board.take(goal));
    let goals = board.trail.len();
    board.trail.iter().for_each(|&goal| values[goal as usize] = Fraction::ONE);
    board.attract(0);
    let mut choice = std::mem::take(&mut board.strategy);
    let is_open = |node| board.is_since(goals, node);
    let open: Graph = graph
        .vertices()
        .map(|node| graph.successors(node).iter().copied().filter(move |_| is_open(node)))
        .collect();
    let components = open.components();
    for members in components
        .vertices()
        .map(|component| components.successors(component))
        .filter(|members| is_open(members[0]))
    {
        let mut members = members.to_vec();
        members.sort_unstable();
        loop {
            let moves = |node: Vertex| match owners[node as usize] {
                COIN => graph.successors(node),
                _ => std::slice::from_ref(&choice[node as usize]),
            };
            evaluate(&members, &moves, &mut values, work)?;
            let mut improve = |player: u8| {
                let mut improved = false;
                for &node in members.iter().filter(|&&node| owners[node as usize] == player) {
                    for &next in graph.successors(node) {
                        let order = values[next as usize].cmp(&values[choice[node as usize] as usize]);
                        if if player == 0 { order.is_gt() } else { order.is_lt() } {
                            (choice[node as usize], improved) = (next, true);
                        }
                    }
                }
                improved
            };
            if !improve(1) && !improve(0) {
                break;
            }
        }
    }
    Ok(values)
}

/// Makes each of the sorted `members` worth the mean of its `moves`.
fn evaluate<'a>(
    members: &[Vertex],
    moves: &impl Fn(Vertex) -> &'a [Vertex],
    values: &mut [Fraction],
    work: &mut Work,
) -> Result<()> {
    if let [node] = *members {
        let others = moves(node).iter().filter(|&&next| next != node).map(|&next| &values[next as usize]);
        values[node as usize] =
            others.clone().fold(Fraction::ZERO, |sum, value| sum + value) / Fraction::from(others.count());
        let bits = values[node as usize].denominator().bit_len();
        work.budget.check_memory(values.len() * bits / 8)?;
        return work.spend(1 + bits / 64);
    }
    let local = |next: &Vertex| members.binary_search(next).ok().map(|index| index as Vertex);
    let chain: Graph = members.iter().map(|&node| moves(node).iter().filter_map(local)).collect();
    let components = chain.components();
    for component in components.vertices() {
        let mut nodes: Vec<Vertex> =
            components.successors(component).iter().map(|&index| members[index as usize]).collect();
        nodes.sort_unstable();
        if nodes.len() == 1 {
            evaluate(&nodes, moves, values, work)?
        } else {
            eliminate(&nodes, moves, values, work)?
        }
    }
    Ok(())
}

/// The same for `nodes` that form a strongly connected chain.
fn eliminate<'a>(
    nodes: &[Vertex],
    moves: &impl Fn(Vertex) -> &'a [Vertex],
    values: &mut [Fraction],
    work: &mut Work,
) -> Result<()> {
    let budget = work.budget.clone();
    let mut chain = Chain::new(nodes.len(), &budget)?;
    for (state, &node) in nodes.iter().enumerate() {
        work.spend(16)?;
        let share = Fraction::ONE / Fraction::from(moves(node).len());
        for next in moves(node) {
            match nodes.binary_search(next) {
                Ok(inside) => chain.add_move(state, inside, share.clone()),
                Err(_) => chain.add_reward(state, &share * &values[*next as usize]),
            }
        }
    }
    for (&node, value) in nodes.iter().zip(chain.solve(&budget, |steps| work.spend(steps))?) {
        values[node as usize] = value;
    }
    Ok(())
}

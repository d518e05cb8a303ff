//! Checking a solution, with no code of the solvers: no attractor, and a search for components of its own.

use std::collections::VecDeque;

use mexlab_core::{Budget, Result};

use super::{ParityGame, Solution};
use crate::Vertex;

/// Why a solution is wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// This vertex has no winner.
    Unsolved(Vertex),
    /// The winner owns this vertex and has no move there.
    NoMove(Vertex),
    /// The strategy takes an edge that the game lacks.
    NoSuchEdge(Vertex, Vertex),
    /// The strategy or the loser leaves the winner's region by this edge.
    Leaves(Vertex, Vertex),
    /// The loser can keep to this cycle, whose first vertex has its top priority, and so win.
    Cycle(Vec<Vertex>),
}

/// An edge that a play may take. It weighs the larger priority of its ends.
#[derive(Clone, Copy)]
struct Edge {
    ends: [u32; 2],
    weight: u64,
    /// The end that gives the weight, if that favours the loser.
    suspect: Option<Vertex>,
}

/// The first flaw of `solution`, if it has one. Takes O(m log m) steps however many priorities there are.
pub fn verify(game: &ParityGame, solution: &Solution, budget: &Budget) -> Result<Option<Flaw>> {
    let graph = game.graph();
    if let Some(vertex) = graph.vertices().find(|&vertex| solution.winner(vertex).is_none()) {
        return Ok(Some(Flaw::Unsolved(vertex)));
    }
    let winner = |vertex: Vertex| solution.winners[vertex as usize];
    let priority = |vertex: Vertex| game.priorities[vertex as usize];
    let moves = |vertex: Vertex| match game.arena.owner(vertex) == winner(vertex) {
        true => std::slice::from_ref(&solution.strategy[vertex as usize]),
        false => graph.successors(vertex),
    };
    let mut edges = Vec::new();
    for from in graph.vertices() {
        if game.arena.owner(from) == winner(from) {
            match solution.strategy(from) {
                None => return Ok(Some(Flaw::NoMove(from))),
                Some(to) if !graph.successors(from).contains(&to) => {
                    return Ok(Some(Flaw::NoSuchEdge(from, to)));
                }
                Some(_) => {}
            }
        }
        for &to in moves(from) {
            if winner(to) != winner(from) {
                return Ok(Some(Flaw::Leaves(from, to)));
            }
            let top = if priority(to) > priority(from) { to } else { from };
            let suspect = (priority(top) % 2 != u64::from(winner(top))).then_some(top);
            edges.push(Edge { ends: [from, to], weight: priority(top), suspect });
        }
    }
    let Some(top) = losing_top(edges, graph.size(), budget)? else { return Ok(None) };
    let (mut parent, mut queue) = (vec![None; graph.size()], VecDeque::from([top]));
    while let Some(from) = queue.pop_front() {
        for &to in moves(from) {
            if priority(to) <= priority(top) && parent[to as usize].is_none() {
                parent[to as usize] = Some(from);
                queue.push_back(to);
            }
        }
    }
    let back = std::iter::successors(parent[top as usize], |&vertex| parent[vertex as usize]);
    let mut cycle: Vec<Vertex> = back.take_while(|&vertex| vertex != top).chain([top]).collect();
    cycle.reverse();
    Ok(Some(Flaw::Cycle(cycle)))
}

/// A suspect whose edge is the heaviest of some cycle.
///
/// The edges up to a middle weight fall into components. A light cycle lies within one, and a heavy cycle
/// survives their contraction, so each edge goes on to only one half of the search.
fn losing_top(edges: Vec<Edge>, size: usize, budget: &Budget) -> Result<Option<Vertex>> {
    let mut names = vec![u32::MAX; size];
    // The first split is at the top, where it drops all edges that lie on no cycle.
    let mut parts = vec![(edges, true)];
    while let Some((mut edges, first)) = parts.pop() {
        budget.check()?;
        let mut weights: Vec<u64> =
            edges.iter().filter(|edge| edge.suspect.is_some()).map(|edge| edge.weight).collect();
        let Some(&most) = weights.iter().max() else { continue };
        let half = weights.len() / 2;
        let middle = if first { most } else { *weights.select_nth_unstable(half).1 };
        edges.retain(|edge| edge.weight <= most);
        let mut named = Vec::new();
        for end in edges.iter_mut().flat_map(|edge| &mut edge.ends) {
            if names[*end as usize] == u32::MAX {
                names[*end as usize] = named.len() as u32;
                named.push(*end);
            }
            *end = names[*end as usize];
        }
        named.iter().for_each(|&old| names[old as usize] = u32::MAX);
        let light: Vec<[u32; 2]> =
            edges.iter().filter(|edge| edge.weight <= middle).map(|edge| edge.ends).collect();
        let home = homes(&light, named.len());
        let (mut inner, mut outer) = (Vec::new(), Vec::new());
        for edge in edges {
            let ends = edge.ends.map(|end| home[end as usize]);
            if ends[0] != ends[1] {
                outer.push(Edge { ends, suspect: edge.suspect.filter(|_| edge.weight > middle), ..edge });
            } else if edge.weight < middle {
                inner.push(edge);
            } else if edge.suspect.is_some() {
                return Ok(edge.suspect);
            }
        }
        parts.extend([(inner, false), (outer, false)]);
    }
    Ok(None)
}

/// A representative of each vertex's strongly connected component, by Kosaraju's two searches.
fn homes(edges: &[[u32; 2]], size: usize) -> Vec<u32> {
    const END: u32 = u32::MAX;
    let mut finished: Vec<u32> = (0..size as u32).collect();
    let mut home = Vec::new();
    for side in [0, 1] {
        let (mut first, mut next) = (vec![END; size], vec![END; edges.len()]);
        for (index, edge) in edges.iter().enumerate() {
            next[index] = std::mem::replace(&mut first[edge[side] as usize], index as u32);
        }
        home = vec![END; size];
        let mut path = Vec::new();
        for root in std::mem::take(&mut finished).into_iter().rev() {
            if home[root as usize] == END {
                home[root as usize] = root;
                path.push(root);
            }
            while let Some(&vertex) = path.last() {
                let index = first[vertex as usize];
                if index == END {
                    finished.extend(path.pop());
                    continue;
                }
                first[vertex as usize] = next[index as usize];
                let other = edges[index as usize][1 - side];
                if home[other as usize] == END {
                    home[other as usize] = root;
                    path.push(other);
                }
            }
        }
    }
    home
}

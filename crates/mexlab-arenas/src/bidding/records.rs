//! From a Muller objective to a parity objective, by the order of the latest visits.

use mexlab_core::Result;
use rustc_hash::FxHashMap;

use super::{Answer, Bidding, Objective, Ties, configurations};
use crate::{Graph, Vertex, work::Work};

pub(super) fn solve(
    game: &Bidding,
    family: &[u32],
    ties: &Ties,
    chips: u64,
    work: &mut Work,
) -> Result<Answer> {
    // A record lists the vertices from the latest on, and the place from which the latest came. The farthest
    // place that recurs cuts off exactly the vertices that recur.
    let visit = |order: &[Vertex], vertex: Vertex| {
        let (mut order, place) = (order.to_vec(), order.iter().take_while(|&&other| other != vertex).count());
        order[..=place].rotate_right(1);
        (order, place)
    };
    let all: Vec<Vertex> = game.moves[0].vertices().collect();
    let mut records: Vec<_> = all.iter().map(|&vertex| visit(&all, vertex)).collect();
    let mut numbers: FxHashMap<_, Vertex> = records.iter().cloned().zip(0..).collect();
    let (mut moves, mut priorities) = ([Graph::default(), Graph::default()], Vec::new());
    while let Some((order, place)) = records.get(priorities.len()).cloned() {
        work.spend(order.len().pow(2))?;
        work.budget.check_memory(500 * records.len())?;
        let recent = order[..=place].iter().fold(0, |set, vertex| set | 1 << vertex);
        priorities.push(2 * place as u64 + u64::from(family.binary_search(&recent).is_err()));
        for (product, graph) in moves.iter_mut().zip(&game.moves) {
            product.push(graph.successors(order[0]).iter().map(|&next| {
                *numbers.entry(visit(&order, next)).or_insert_with_key(|record| {
                    records.push(record.clone());
                    records.len() as Vertex - 1
                })
            }));
        }
    }
    let product = Bidding { moves, objective: Objective::Parity(priorities.clone()) };
    let mut answer = configurations::solve(&product, &priorities, ties, chips, work)?;
    for plan in answer.plans.iter_mut().flatten().flatten() {
        for next in [&mut plan.on_win, &mut plan.on_tie].into_iter().flatten() {
            *next = records[*next as usize].0[0];
        }
    }
    Ok(answer)
}

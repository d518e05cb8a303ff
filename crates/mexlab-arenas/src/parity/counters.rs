//! Van Dijk's Two Counters games, on which most attractor algorithms take exponential time.

use mexlab_core::{Budget, Error, Result};

use super::{GameFile, ParityGame};
use crate::{Arena, Graph};

/// TC(`bits`), with 3N^2 + 5N vertices. Each has a name such as `Even-2-S-1`.
pub fn two_counters(bits: u32, budget: &Budget) -> Result<GameFile> {
    if !(1..=20_000).contains(&bits) {
        return Err(Error::input("a counter has from 1 to 20,000 bits"));
    }
    budget.admit(600.0 * f64::from(bits).powi(2), "the game")?;
    // Bit i holds H, L and T, then S, A and B for each j below i, and then Z.
    let before = |bit: u32| 4 * bit + 3 * bit * bit.saturating_sub(1) / 2;
    let high = |player: u32, bit: u32| player * before(bits) + before(bit);
    let input = |player: u32, bit: u32| high(player, bit) + 1;
    let (mut graph, mut owners, mut priorities, mut names) =
        (Graph::default(), Vec::new(), Vec::new(), Vec::new());
    for (p, q, side) in [(0, 1, "Even"), (1, 0, "Odd")] {
        for i in 0..bits {
            budget.check()?;
            let mut add = |name: &str, owner: u32, priority: u32, successors: &[u32]| {
                graph.push(successors.iter().copied());
                owners.push(owner as u8);
                priorities.push(u64::from(priority));
                names.push(format!("{side}-{i}-{name}"));
            };
            let (tangle, selector) = (high(p, i) + 2, |j: u32| high(p, i) + 3 + 3 * j);
            add("H", p, 4 * bits + 2 - 2 * i + p, &[input(p, (i + bits - 1) % bits)]);
            add("L", q, 2 * bits + 1 - 2 * i + p, &[tangle]);
            add("T", q, 2 - p, &[high(p, i), selector(0)]);
            for j in 0..i {
                add(&format!("S-{j}"), p, q, &[selector(j) + 1, selector(j) + 2]);
                add(&format!("A-{j}"), q, q, &[selector(j + 1), input(p, j)]);
                add(&format!("B-{j}"), q, q, &[selector(j + 1), input(q, j)]);
            }
            let exits: Vec<u32> = [tangle].into_iter().chain((i + q..bits).map(|j| input(q, j))).collect();
            add("Z", p, q, &exits);
        }
    }
    let (ids, game) = (
        graph.vertices().map(u64::from).collect(),
        ParityGame { arena: Arena::new(graph, owners), priorities },
    );
    Ok(GameFile { game, start: None, repeated: 0, ids, names })
}

//! Zielonka's algorithm, with a stack of its own.

use mexlab_core::Result;

use super::{Counts, ParityGame, Solution, player_of};
use crate::{board::Board, work::Work};

/// A call that waits for the game below its top attractor.
struct Call {
    /// Where its top priority stands in the order.
    cursor: usize,
    player: u8,
    /// The stretch of the trail that is the attractor, which starts with `heads` vertices of top priority.
    start: usize,
    heads: usize,
    end: usize,
}

/// With `short_cuts`, the top priorities of one parity count as one, and a game is not solved again when the
/// opponent attracts nothing new.
pub(super) fn solve(
    game: &ParityGame,
    short_cuts: bool,
    work: &mut Work,
    counts: &mut Counts,
    out: &mut Solution,
) -> Result<()> {
    let (order, mut board) = (game.order(), Board::new(&game.arena));
    let mut winners = vec![0; order.len()];
    let (mut calls, mut lost, mut cursor) = (Vec::new(), Vec::new(), 0);
    loop {
        while board.trail.len() < order.len() {
            let from = cursor;
            cursor += order[cursor..].iter().take_while(|&&vertex| !board.is_free(vertex)).count();
            let (top, first, start) = (game.priority(order[cursor]), cursor, board.trail.len());
            let player = player_of(top);
            while let Some(&vertex) = order.get(cursor) {
                let priority = game.priority(vertex);
                if priority != top
                    && !(short_cuts && (player_of(priority) == player || !board.is_free(vertex)))
                {
                    break;
                }
                board.take(vertex);
                cursor += 1;
            }
            let heads = board.trail.len() - start;
            work.spend(board.attract(player) + (cursor - from) / 4)?;
            calls.push(Call { cursor: first, player, start, heads, end: board.trail.len() });
            counts.calls += 1;
        }
        // The trail past the attractor is now the solved subgame.
        let Some(Call { cursor: first, player, start, heads, end }) = calls.pop() else { break };
        lost.clear();
        lost.extend(board.trail[end..].iter().filter(|&&vertex| winners[vertex as usize] != player));
        work.spend(order.len() - start)?;
        let is_lost = |next| board.place(next) >= end && winners[next as usize] != player;
        // Only a head can be the first vertex that the opponent attracts.
        let stays = |&head: &u32| {
            let mut moves = game.graph().successors(head).iter().filter(|&&next| board.place(next) >= start);
            if game.arena.owner(head) == player {
                moves.any(|&next| !is_lost(next))
            } else {
                !moves.any(|&next| is_lost(next))
            }
        };
        if lost.is_empty() || short_cuts && board.trail[start..start + heads].iter().all(stays) {
            board.trail[start..end].iter().for_each(|&vertex| winners[vertex as usize] = player);
            for at in start..start + heads {
                let head = board.trail[at];
                let won = |&&next: &&u32| board.place(next) >= start && winners[next as usize] == player;
                if let Some(&next) = game.graph().successors(head).iter().find(won) {
                    board.strategy[head as usize] = next;
                }
            }
        } else {
            board.restore(start);
            lost.iter().for_each(|&vertex| board.take(vertex));
            work.spend(board.attract(1 - player))?;
            board.trail[start..].iter().for_each(|&vertex| winners[vertex as usize] = 1 - player);
            cursor = first;
        }
    }
    game.graph().vertices().for_each(|vertex| out.set(&board, vertex, winners[vertex as usize]));
    Ok(())
}

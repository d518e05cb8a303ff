//! What the games on several coupled heaps have in common: boxes, positions and verdicts.

use mexlab_boards::grid::{self, Board, Decision, Grid, Position};
use mexlab_core::{Budget, Datum, Error, IBig, Known, Outcome, Result, Sink, Terms, Text, UBig};

use crate::{
    Kind, Layout, Moves, Options, Verdict,
    flags::{FROM, Flag, OUTCOMES, TO},
    play,
};

pub(super) const PAIRS: Flag =
    Flag::switch("pairs", "List the P-positions of a game on two heaps, by index").of(&["values"]);

/// Reads one number for all sides of a box, or one for each.
pub(super) fn corner(typed: Text, sides: usize) -> Result<Position> {
    match &typed.sequence("a heap")?[..] {
        [all] => Ok(vec![all.clone(); sides]),
        each if each.len() == sides => Ok(each.to_vec()),
        _ => Err(typed.error(format!("give one number, or one for each of the {sides} heaps"))),
    }
}

/// The box of `--from` and `--to`, which starts at `start` on every side by default.
pub(super) fn layout(kind: Kind, sides: usize, start: u8, options: &Options) -> Result<Layout> {
    let first = options.read(&FROM, |typed| corner(typed, sides))?.unwrap_or(vec![start.into(); sides]);
    Layout::between(kind, first, &options.need(&TO, |typed| corner(typed, sides))?, options)
}

/// The pairs by index if `--pairs` asks for them, and else a box of the plane.
pub(super) fn pairs_or_box(kind: Kind, options: &Options) -> Result<Layout> {
    if options.has(&PAIRS) { Layout::line(Kind::Pairs, 0, options) } else { layout(kind, 2, 0, options) }
}

/// The far corner of a listing.
pub(super) fn last(layout: &Layout) -> Position {
    layout.first.iter().zip(&layout.shape).map(|(first, side)| first + (side - 1)).collect()
}

pub(super) fn grid(layout: &Layout) -> Result<Grid> {
    Grid::new(&layout.first, &last(layout))
}

/// Reads a position that must have this many heaps.
pub(super) fn position(typed: &[Text], heaps: usize) -> Result<Position> {
    match play::heaps(typed)? {
        position if position.len() == heaps => Ok(position),
        other => Err(Error::input(format!("a position of this game has {heaps} heaps, not {}", other.len()))),
    }
}

pub(super) fn verdict(position: &[UBig], known: Known<Decision>) -> Verdict {
    let Decision { losing, moves, all_moves } = known.value;
    Verdict {
        outcome: Some(Outcome::impartial(losing)),
        moves: Moves::Impartial(moves.into_iter().map(Datum::from).collect()),
        all_moves,
        ..Verdict::new(known.claim, position.to_vec())
    }
}

/// Adds the nim-value to a verdict where it is wanted and cheap. A stop only leaves it out.
pub(super) fn valued(
    verdict: Verdict,
    board: &dyn Board,
    position: &[UBig],
    options: &Options,
) -> Result<Verdict> {
    let value = match verdict.outcome {
        _ if options.has(&OUTCOMES) => None,
        Some(Outcome::P) => Some(0),
        _ => match grid::cheap_nim_value(board, position, options.budget()) {
            Err(error) if error.is_stop() => None,
            value => value?,
        },
    };
    Ok(Verdict { value: value.into(), ..verdict })
}

/// Streams the outcomes of a box of the plane, from the few second heaps that lose beside each first one.
pub(super) fn stream_sparse(
    layout: &Layout,
    budget: &Budget,
    sink: &mut Sink,
    partners: impl Fn(&UBig) -> Vec<IBig>,
) -> Result<()> {
    const BLOCK: u64 = 1 << 20;
    let (task, height) = (budget.task("positions", Some(layout.len())), layout.shape[1]);
    for x in (0..layout.shape[0]).map(|offset| &layout.first[0] + offset) {
        let losing: Vec<u64> =
            partners(&x).iter().filter_map(|y| (y - &layout.first[1]).try_into().ok()).collect();
        for start in (0..height).step_by(BLOCK as usize) {
            let len = BLOCK.min(height - start);
            let mut words = vec![0; len.div_ceil(64) as usize];
            for at in losing.iter().filter_map(|y| y.checked_sub(start)).filter(|&at| at < len) {
                words[at as usize / 64] |= 1 << (at % 64);
            }
            sink(Terms::Losing(&words, len as usize))?;
            task.advance(len)?;
        }
    }
    Ok(())
}

/// The term of a cell that is no position of the game.
pub(super) fn no_position() -> Datum {
    "-".into()
}

/// The heaps of term number `index`.
pub(super) fn heaps_at(layout: &Layout, mut index: u64) -> Position {
    let mut heaps = layout.first.clone();
    for (heap, side) in heaps.iter_mut().zip(&layout.shape).rev() {
        *heap += index % side;
        index /= side;
    }
    heaps
}

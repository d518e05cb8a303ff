//! The time that a heap takes against the least move, the largest move and the number of moves.
//!
//! `cargo bench -p mexlab --bench sweep [-- FILE.png]` prints the figures, and draws them if given a file.

use std::{hint::black_box, path::Path, time::Instant};

use mexlab_checker::Sequence;
use mexlab_core::{Budget, Result};
use mexlab_heaps::{finite::Subtraction, walk};
use mexlab_plot::{Axis, Figure, Panel, Series};

/// The label of an axis, its ends, and the set at each place on it.
type Sweep = (&'static str, [usize; 2], fn(usize) -> Vec<usize>);

const SWEEPS: [Sweep; 3] = [
    ("least of five moves, which span 120", [1, 8192], |least| spread(least, least + 120, 5)),
    ("largest of five moves, from 7", [12, 1 << 21], |largest| spread(7, largest, 5)),
    ("number of moves, from 7 to 3000", [2, 1024], |count| spread(7, 3000, count)),
];

/// `count` moves from `least` to `largest`. Those between are drawn at random, and move little with the ends.
fn spread(least: usize, largest: usize, count: usize) -> Vec<usize> {
    let (mut moves, mut random) = (vec![least, largest], fastrand::Rng::with_seed(11));
    while moves.len() < count {
        let step = least + (random.f64() * (largest - least) as f64) as usize;
        moves.extend((!moves.contains(&step)).then_some(step));
    }
    moves
}

/// Five places to a doubling, with both sides of each power of two, where the kernels change.
fn places([first, last]: [usize; 2]) -> Vec<usize> {
    let octave =
        |power: usize| [5, 6, 7, 8, 9].map(|fifths| power * fifths / 5).into_iter().chain([2 * power - 1]);
    let mut places: Vec<usize> = (0..=last.ilog2()).flat_map(|bit| octave(1 << bit)).collect();
    places.retain(|place| (first..=last).contains(place));
    places.dedup();
    places
}

/// How often the whole sweep is repeated. The least times are kept, so that a busy moment leaves no dip.
const ROUNDS: usize = 40;

/// The nanoseconds for a heap, where `run` does this many heaps.
fn nanoseconds(heaps: usize, run: impl FnOnce() -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    run().map(|()| start.elapsed().as_secs_f64() * 1e9 / heaps as f64)
}

fn walked(moves: &[usize], sequence: Sequence) -> Result<f64> {
    let (walker, _) = Subtraction::new(moves.iter().copied())?.walker(sequence).expect("the moves fit");
    let heaps = (20_000_000 / (moves.len() + 5)).max(8 * moves[1]);
    nanoseconds(heaps, || walk::terms(&*walker, heaps as u64, 1, &Budget::new(), |_| Ok(())))
}

/// The mex rule on a table, in which the heaps below 0 have a value that no mex reaches.
fn plain(moves: &[usize]) -> Result<f64> {
    let (heaps, span) = (2_000_000 / (moves.len() + 5), moves[1]);
    let (mut values, mut stamps) = (vec![moves.len() as u16 + 1; span + heaps], vec![0; moves.len() + 2]);
    nanoseconds(heaps, || {
        for heap in span..span + heaps {
            moves.iter().for_each(|step| stamps[usize::from(values[heap - step])] = heap);
            values[heap] = stamps.iter().take_while(|&&stamp| stamp == heap).count() as u16;
        }
        black_box(&values);
        Ok(())
    })
}

fn main() -> Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().expect("one thread");
    let mut panels = Vec::new();
    for (label, ends, set) in SWEEPS {
        println!("{label:36}{:>12}{:>12}{:>12}", "plain, ns", "values", "outcomes");
        let mut rows: Vec<(usize, [f64; 3])> =
            places(ends).into_iter().map(|place| (place, [f64::INFINITY; 3])).collect();
        for _ in 0..ROUNDS {
            for (place, best) in &mut rows {
                let moves = set(*place);
                let times =
                    [plain(&moves)?, walked(&moves, Sequence::Values)?, walked(&moves, Sequence::Outcomes)?];
                *best = [0, 1, 2].map(|at| times[at].min(best[at]));
            }
        }
        for (place, [plain, values, outcomes]) in &rows {
            println!("{place:<36}{plain:12.3}{values:12.3}{outcomes:12.3}");
        }
        let curve = |at: usize| rows.iter().map(move |(place, times)| (*place as f64, times[at]));
        let series = ["plain mex table", "nim-values", "outcomes"].into_iter().zip([0, 1, 2].map(curve));
        panels.push(Panel::chart(
            Axis::log(label),
            Axis::log("ns for a heap"),
            series.map(|(name, curve)| Series::line(name, curve)),
        ));
    }
    let file = std::env::args().skip(1).find(|argument| !argument.starts_with("--"));
    file.map_or(Ok(()), |file| Figure::new("Time for a heap, on one thread", panels).save(Path::new(&file)))
}

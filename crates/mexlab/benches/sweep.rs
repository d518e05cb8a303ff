//! The time that a heap takes against the least move, the largest move and the number of moves.
//!
//! `cargo bench -p mexlab --bench sweep [-- FILE.png]` prints the figures, and draws them if given a file.

use std::{hint::black_box, path::Path, time::Instant};

use mexlab_core::{Budget, Result};
use mexlab_heaps::{certificate::Sequence, finite::Subtraction, walk};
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

/// The least of three times for a heap, in nanoseconds, where `run` does this many heaps.
fn nanoseconds(heaps: usize, run: impl Fn() -> Result<()>) -> Result<f64> {
    (0..3).try_fold(f64::INFINITY, |best, _| {
        let start = Instant::now();
        run().map(|()| best.min(start.elapsed().as_secs_f64() * 1e9 / heaps as f64))
    })
}

fn walked(moves: &[usize], sequence: Sequence) -> Result<f64> {
    let (walker, _) = Subtraction::new(moves.iter().copied())?.walker(sequence).expect("the moves fit");
    let heaps = (20_000_000 / (moves.len() + 5)).max(8 * moves[1]);
    nanoseconds(heaps, || walk::terms(&*walker, heaps as u64, 1, &Budget::new(), |_| Ok(())))
}

/// The mex rule on a table, in which the heaps below 0 have a value that no mex reaches.
fn plain(moves: &[usize]) -> Result<f64> {
    let (heaps, span) = (2_000_000 / (moves.len() + 5), moves[1]);
    let table = std::cell::RefCell::new(vec![moves.len() as u16 + 1; span + heaps]);
    nanoseconds(heaps, || {
        let (mut values, mut stamps) = (table.borrow_mut(), vec![0; moves.len() + 2]);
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
        let mut curves = [const { Vec::new() }; 3];
        for place in places(ends) {
            let moves = set(place);
            let times =
                [plain(&moves)?, walked(&moves, Sequence::Values)?, walked(&moves, Sequence::Outcomes)?];
            println!("{place:<36}{:12.3}{:12.3}{:12.3}", times[0], times[1], times[2]);
            curves.iter_mut().zip(times).for_each(|(curve, time)| curve.push((place as f64, time)));
        }
        let series = ["plain mex table", "nim-values", "outcomes"].into_iter().zip(curves);
        panels.push(Panel::chart(
            Axis::log(label),
            Axis::log("ns for a heap"),
            series.map(|(name, curve)| Series::line(name, curve)),
        ));
    }
    let file = std::env::args().skip(1).find(|argument| !argument.starts_with("--"));
    file.map_or(Ok(()), |file| Figure::new("Time for a heap, on one thread", panels).save(Path::new(&file)))
}

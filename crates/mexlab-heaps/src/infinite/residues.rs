//! Splitting a layer by residue.
//!
//! # Idea
//! Chosen heaps often crowd into a few residues: under squares, 95% of the losing heaps are 0 or 2 mod 5, and
//! under primes nearly all are even. With a plane for each residue, the thin planes are lists or empty, and
//! the blocks of residues that hold no chosen heap fill up after a few moves. The split never changes a result.
//!
//! # Layout
//! ```text
//! modulus 3   class 0:  heaps 0 3 6 ...
//!             class 1:  heaps 1 4 7 ...    the move 3q + r leads q or q + 1 places back, in one other class
//!             class 2:  heaps 2 5 8 ...
//! ```
//!
//! # Cost
//! One more bit for each heap, and a step for each chosen heap to copy it. The modulus is picked from a sample,
//! in at most a twentieth of the time that it could save.

use std::ops::Range;

use fearless_simd::Simd;

use super::{
    leaf::LONGEST_RUN,
    pull::{self, Block, Moves, PROBE_COST, PUSH_COST, SHIFT_COST},
    stages::{Layer, PAD, Stage},
};
use crate::{bits, kernel::BLOCK_BITS};

/// How many chosen heaps and how many moves are sampled to choose a modulus.
const SAMPLE: usize = 1024;

/// The cycles that trying one modulus takes.
const TRIAL_COST: f64 = 20_000.0;

/// The cycles for one move on one heap by shifts.
const BIT_COST: f64 = SHIFT_COST / BLOCK_BITS as f64;

/// The modulus under which the stage promises to cost least, judged by the chosen heaps just before it.
pub(super) fn choose_modulus(stage: &Stage, layer: &Layer) -> usize {
    let heaps = stage.to - stage.from;
    // Choosing may take a twentieth of what it could save.
    let trials = (heaps as f64 * stage.moves.len() as f64 * BIT_COST / (20.0 * TRIAL_COST)) as usize;
    let moduli = 1..=trials.min(LONGEST_RUN).min(heaps / (4 * BLOCK_BITS));
    if *moduli.end() < 2 || stage.from == 0 {
        return 1;
    }
    let recent = layer.between(stage.from / 128 * 64, stage.from);
    let count: usize = recent.iter().map(|word| word.count_ones() as usize).sum();
    let density = count as f64 / (64 * recent.len()) as f64;
    let chosen = sample(bits::ones(recent), count);
    let moves = sample(stage.moves.iter().copied(), stage.moves.len());

    let cost = |modulus: usize| {
        let shares = |sample: &[usize], total: f64| {
            let mut shares = vec![0.0; modulus];
            sample.iter().for_each(|number| shares[number % modulus] += total / sample.len() as f64);
            shares
        };
        let densities = shares(&chosen, density * modulus as f64);
        let taps = shares(&moves, stage.moves.len() as f64);
        let of_class = |target: usize| {
            let mut shifted = 0.0;
            let mut hits = 0.0;
            let mut pushed = 0.0;
            for (source, &density) in densities.iter().enumerate() {
                let taps = taps[(target + modulus - source) % modulus];
                if density * PUSH_COST < BIT_COST {
                    // Probes end early, but for the heaps that will be chosen.
                    let listed = if taps > 1.0 { density * (stage.from / modulus) as f64 } else { 0.0 };
                    pushed += (taps * density * PUSH_COST)
                        .min(densities[target] * listed * PROBE_COST + PROBE_COST);
                } else {
                    (shifted, hits) = (shifted + taps, hits + taps * density);
                }
            }
            // A block with no chosen heap is full once each heap has been hit about ln 4096 times.
            let share = if densities[target] > 0.0 { 1.0 } else { (10.0 / hits).min(1.0) };
            share * (shifted * BIT_COST + pushed)
        };
        let within_run =
            stage.moves.partition_point(|&step| step < modulus * BLOCK_BITS) as f64 * 0.7 * BIT_COST;
        let regrouping =
            if modulus == 1 { 0.0 } else { 0.03 + 12.0 * density + within_run + modulus as f64 * 0.02 };
        (0..modulus).map(of_class).sum::<f64>() / modulus as f64 + regrouping
    };
    moduli.map(|modulus| (modulus, cost(modulus))).min_by(|a, b| a.1.total_cmp(&b.1)).map_or(1, |best| best.0)
}

/// About [`SAMPLE`] of `count` items, picked at irregular steps so that a pattern in them is not aliased.
fn sample(items: impl Iterator<Item = usize>, count: usize) -> Vec<usize> {
    let bar = (u64::MAX / count.max(SAMPLE) as u64).saturating_mul(SAMPLE as u64);
    let mixed =
        |at: u64| at.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    items.zip(0..).filter(|&(_, at)| mixed(at) <= bar).map(|(item, _)| item).collect()
}

/// The moves by their residue, each divided by the modulus.
pub(super) fn split_moves(moves: &[usize], modulus: usize) -> Vec<Moves> {
    let mut split: Vec<Moves> = (0..modulus).map(|_| Moves::default()).collect();
    moves.iter().for_each(|step| split[step % modulus].taps.push(step / modulus));
    split
}

/// The chosen heaps of one residue.
struct Class {
    plane: Vec<u64>,
    /// The same places as a list, kept while they are few.
    list: Option<Vec<usize>>,
}

/// A layer with a plane for each residue. Heap h stands in class x % modulus at place x / modulus, where x is
/// h plus an offset that puts the stage's first heap in class 0 at the start of a block.
pub(super) struct Split {
    offset: usize,
    classes: Vec<Class>,
    /// The classes from the fullest to the emptiest.
    order: Vec<usize>,
}

impl Split {
    pub fn new(stage: &Stage, layer: &Layer, modulus: usize) -> Self {
        let run = modulus * BLOCK_BITS;
        let offset = stage.from.next_multiple_of(run) - stage.from + modulus * 64 * PAD;
        let words = (offset + stage.to + run) / modulus / 64 + PAD;
        let classes = (0..modulus).map(|_| Class { plane: vec![0; words], list: None }).collect();
        let mut split = Self { offset, classes, order: (0..modulus).collect() };
        split.add(layer, 0..stage.from);
        let count = |class: &Class| class.plane.iter().map(|word| word.count_ones() as usize).sum();
        let counts: Vec<usize> = split.classes.iter().map(count).collect();
        for (class, &count) in split.classes.iter_mut().zip(&counts) {
            let few = ((count * modulus) as f64) * PUSH_COST < stage.from as f64 * BIT_COST;
            class.list = few.then(|| bits::ones(&class.plane).collect());
        }
        split.order.sort_by_key(|&class| std::cmp::Reverse(counts[class]));
        split
    }

    /// The place in every class of the run of blocks that starts at `heap`.
    pub fn place(&self, heap: usize) -> usize {
        (heap + self.offset) / self.classes.len()
    }

    /// Copies in the chosen heaps of a range of whole blocks.
    #[inline(always)]
    pub fn add(&mut self, layer: &Layer, heaps: Range<usize>) {
        let chosen = layer.between(heaps.start, heaps.end);
        let first = heaps.start + self.offset;
        let modulus = self.classes.len();
        if let [Class { plane, list: None }] = &mut self.classes[..] {
            return plane[first / 64..][..chosen.len()].copy_from_slice(chosen);
        }
        for place in bits::ones(chosen).map(|heap| first + heap) {
            let class = &mut self.classes[place % modulus];
            bits::set(&mut class.plane, place / modulus);
            class.list.iter_mut().for_each(|list| list.push(place / modulus));
        }
    }

    /// Blocks the heaps of a tile of class `target`, from place `at` on, that can move to a chosen heap in
    /// `sources`. Returns roughly the cycles spent.
    #[inline(always)]
    pub fn pull<S: Simd>(
        &self,
        simd: S,
        moves: &[Moves],
        sources: Range<usize>,
        target: usize,
        at: usize,
        tile: &mut [Block],
    ) -> u64 {
        let mut cycles = 0;
        let places = tile.len() * BLOCK_BITS;
        for &source in &self.order {
            let class = &self.classes[source];
            let moves = &moves[(target + moves.len() - source) % moves.len()];
            let taps = &moves.taps;
            // A move to a higher residue borrows one place.
            let at = at - usize::from(source > target);
            let listed =
                class.list.as_ref().map(|list| &list[list.partition_point(|&place| place < sources.start)..]);
            if taps.len() == 0 || listed.is_some_and(<[usize]>::is_empty) {
                continue;
            }
            let Some(listed) = listed else {
                cycles += pull::shifts(simd, taps, &class.plane, sources.clone(), at, tile);
                continue;
            };
            let open = pull::open(tile.as_flattened()) as f64;
            if open == 0.0 {
                break;
            }
            let useful = pull::count(taps, &sources, at..at + places) as f64;
            let chosen = listed.len() as f64;
            let pairs = useful * chosen * (places as f64 / sources.len() as f64).min(1.0);
            let by_pushes = 40.0 * useful.min(chosen) + pairs * PUSH_COST;
            let by_shifts = useful * tile.len() as f64 * SHIFT_COST;
            let by_probes = open * chosen.min((sources.len() + places) as f64 / useful) * PROBE_COST;
            cycles += if by_probes < by_pushes.min(by_shifts) {
                pull::probes(moves, listed, at, tile)
            } else if by_pushes < by_shifts {
                pull::pushes(taps, listed, at, tile)
            } else {
                pull::shifts(simd, taps, &class.plane, sources.clone(), at, tile)
            };
        }
        cycles
    }
}

//! The plain baseline: one heap at a time, straight from the rules, with no table of the whole sequence.

/// A finite game in progress: a ring of its latest terms, and their rolling hash.
#[derive(Clone)]
struct Walk<'a> {
    moves: &'a [usize],
    /// The largest term: 1 for outcomes.
    most: u32,
    ring: Vec<u8>,
    heap: usize,
    hash: u64,
    oldest: u64,
}

const BASE: u64 = 0x2545_f491_4f6c_dd1d;

/// The term of a heap below 0, which no mex reaches.
const WALL: u8 = 63;

impl<'a> Walk<'a> {
    fn new(moves: &'a [usize], most: u32) -> Self {
        let span = moves[moves.len() - 1];
        let ring = vec![WALL; (span + 1).next_power_of_two()];
        let mut walk = Self { moves, most, ring, heap: 0, hash: 0, oldest: 0 };
        (0..span).for_each(|_| walk.step());
        Self { oldest: BASE.wrapping_pow(span as u32), ..walk }
    }

    fn term(&self, back: usize) -> u8 {
        self.ring[self.heap.wrapping_sub(back) & (self.ring.len() - 1)]
    }

    #[inline(always)]
    fn step(&mut self) {
        let seen = self.moves.iter().fold(0_u64, |seen, &step| seen | 1 << self.term(step));
        let term = if self.most == 1 { seen & 1 } else { seen.trailing_ones().into() };
        let leaving = u64::from(self.term(self.moves[self.moves.len() - 1])).wrapping_mul(self.oldest);
        self.hash = self.hash.wrapping_mul(BASE).wrapping_add(term.wrapping_sub(leaving));
        let slot = self.heap & (self.ring.len() - 1);
        (self.ring[slot], self.heap) = (term as u8, self.heap + 1);
    }

    fn meets(&self, other: &Self) -> bool {
        self.hash == other.hash
            && (1..=self.moves[self.moves.len() - 1]).all(|back| self.term(back) == other.term(back))
    }
}

/// The least preperiod and period, by Brent's cycle search.
pub fn cycle(moves: &[usize], outcomes: bool) -> (usize, usize) {
    let start = Walk::new(moves, if outcomes { 1 } else { WALL.into() });
    let (mut runner, mut mark, mut patience) = (start.clone(), start.clone(), 2 * moves[moves.len() - 1]);
    runner.step();
    while !runner.meets(&mark) {
        if runner.heap - mark.heap == patience {
            (mark, patience) = (runner.clone(), 2 * patience);
        }
        runner.step();
    }
    let (period, mut early, mut late) = (runner.heap - mark.heap, start.clone(), start.clone());
    (0..period).for_each(|_| late.step());
    while !early.meets(&late) {
        early.step();
        late.step();
    }
    (early.heap - start.heap, period)
}

/// The sum of the periods of all sets that extend `chosen` to `size` moves within 1..=max.
pub fn period_sum(chosen: &mut Vec<usize>, size: usize, max: usize, outcomes: bool) -> usize {
    if chosen.len() == size {
        return cycle(chosen, outcomes).1;
    }
    let mut sum = 0;
    for next in chosen.last().map_or(1, |last| last + 1)..=max {
        chosen.push(next);
        sum += period_sum(chosen, size, max, outcomes);
        chosen.pop();
    }
    sum
}

pub fn squares(last: usize) -> Vec<usize> {
    (1..=last.isqrt()).map(|root| root * root).collect()
}

pub fn primes(last: usize) -> Vec<usize> {
    let mut composite = vec![false; last + 1];
    (2..=last.isqrt()).for_each(|factor| {
        (factor * factor..=last).step_by(factor).for_each(|multiple| composite[multiple] = true)
    });
    (2..=last).filter(|&number| !composite[number]).collect()
}

/// The number of losing heaps up to `last`, by the forward sieve on bits.
pub fn losing_count(moves: &[usize], last: usize) -> usize {
    let (mut winning, mut count) = (vec![0_u64; last / 64 + 1], 0);
    for heap in 0..=last {
        if winning[heap / 64] >> (heap % 64) & 1 == 0 {
            count += 1;
            let reaching =
                moves[..moves.partition_point(|step| heap + step <= last)].iter().map(|step| heap + step);
            reaching.for_each(|above| winning[above / 64] |= 1 << (above % 64));
        }
    }
    count
}

/// The sum of the nim-values up to `last`, by the mex rule.
pub fn value_sum(moves: &[usize], last: usize) -> usize {
    let (mut values, mut stamps) = (vec![0_u16; last + 1], vec![usize::MAX; 1 << 16]);
    for heap in 0..=last {
        let legal = &moves[..moves.partition_point(|&step| step <= heap)];
        legal.iter().for_each(|step| stamps[usize::from(values[heap - step])] = heap);
        values[heap] = stamps.iter().take_while(|&&stamp| stamp == heap).count() as u16;
    }
    values.into_iter().map(usize::from).sum()
}

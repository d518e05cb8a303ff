//! The verifier: one heap at a time, from the rules. It shares no code with the kernels or the period search.
//!
//! Let M be the largest move, t the preperiod and p the period. M consecutive terms decide all later ones.
//! So the claim is true exactly when the M terms from t on first come back after p terms, and term t - 1
//! differs from term t - 1 + p.

use std::fmt;

use mexlab_core::{Budget, Result};

use super::{Boundary, Certificate, Sequence};

/// Why a certificate is false.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// The terms do not repeat with that period from that preperiod on.
    NoRepeat,
    /// The least period is this one.
    OtherPeriod(u64),
    /// The sequence is already periodic from this term on.
    EarlierStart(u64),
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoRepeat => write!(f, "the sequence does not repeat with that period after that preperiod"),
            Self::OtherPeriod(period) => write!(f, "the least period is {period}"),
            Self::EarlierStart(start) => write!(f, "the preperiod is at most {start}"),
        }
    }
}

/// In the ring, a heap that no move may reach.
const NOWHERE: u32 = u32::MAX;

/// An outcome is a bit for each player who loses moving first, so impartial outcomes are 0 and 3.
const LEFT_LOSES: u32 = 1;
const RIGHT_LOSES: u32 = 2;

const HASH_BASE: u64 = 0x2545_f491_4f6c_dd1d;

/// The game in progress.
struct Walk<'a> {
    claim: &'a Certificate,
    span: usize,
    /// The latest terms, by their number modulo the ring's length.
    ring: Vec<u32>,
    /// The number of terms so far.
    count: u64,
    /// The heaps below which Left and Right have no move.
    stuck_below: [u64; 2],
    seen: Vec<u64>,
}

impl<'a> Walk<'a> {
    fn new(claim: &'a Certificate, span: usize) -> Self {
        let below = match (claim.convention, claim.sequence) {
            (Boundary::Wall, Sequence::Values) => NOWHERE,
            (Boundary::Sink, Sequence::Values) => claim.misere.into(),
            (Boundary::Sink, Sequence::Outcomes) if !claim.misere => LEFT_LOSES | RIGHT_LOSES,
            (_, Sequence::Outcomes) => 0,
        };
        let mut ring = vec![below; (span + 2).next_power_of_two()];
        for (slot, bit) in ring.iter_mut().rev().zip(claim.start.chars().rev()) {
            *slot = if bit == '0' { LEFT_LOSES | RIGHT_LOSES } else { 0 };
        }
        let stuck_below = [&claim.moves, claim.right_moves.as_ref().unwrap_or(&claim.moves)].map(|moves| {
            moves
                .iter()
                .min()
                .map_or(u64::MAX, |&least| if claim.convention == Boundary::Sink { 0 } else { least })
        });
        Self { claim, span, ring, count: 0, stuck_below, seen: vec![u64::MAX; claim.moves.len() + 2] }
    }

    fn back(&self, distance: u64) -> u32 {
        self.ring[self.count.wrapping_sub(distance) as usize & (self.ring.len() - 1)]
    }

    fn window(&self) -> impl Iterator<Item = u32> {
        (1..=self.span as u64).map(|distance| self.back(distance))
    }

    fn step(&mut self) {
        let Certificate { moves, right_moves, sequence, misere, .. } = self.claim;
        let wins_by_being_stuck = self.stuck_below.map(|end| *misere && self.count < end);
        let term = if *sequence == Sequence::Outcomes {
            let reached = |moves: &[u64]| moves.iter().fold(0, |all, &step| all | self.back(step));
            let by_left = reached(moves);
            let by_right = right_moves.as_ref().map_or(by_left, |moves| reached(moves));
            let left_loses = by_left & RIGHT_LOSES == 0 && !wins_by_being_stuck[0];
            let right_loses = by_right & LEFT_LOSES == 0 && !wins_by_being_stuck[1];
            u32::from(left_loses) * LEFT_LOSES + u32::from(right_loses) * RIGHT_LOSES
        } else if wins_by_being_stuck[0] {
            1
        } else {
            for &step in moves {
                let value = (self.back(step) as usize).min(moves.len() + 1);
                self.seen[value] = self.count;
            }
            self.seen.iter().take_while(|&&at| at == self.count).count() as u32
        };
        let slot = self.count as usize & (self.ring.len() - 1);
        self.ring[slot] = term;
        self.count += 1;
    }
}

/// A window to look out for. The hash only saves comparing it at every heap.
struct Saved {
    count: u64,
    hash: u64,
    window: Vec<u32>,
}

impl Saved {
    /// The distance since it was saved, if it is back.
    fn returned(&self, walk: &Walk, hash: u64) -> Option<u64> {
        (hash == self.hash && walk.window().eq(self.window.iter().copied()))
            .then_some(walk.count - self.count)
    }
}

impl Certificate {
    /// Walks the game and gives what is false in the claim, if anything is.
    pub fn verify(&self, budget: &Budget) -> Result<Option<Flaw>> {
        let span = self.all_moves().max().unwrap_or(1);
        budget.admit(16.0 * span as f64, "a window as long as the largest move")?;
        let start = self.preperiod.saturating_add(span);
        let end = start.saturating_add(self.period);
        let (task, mut walk) = (budget.task("heaps", Some(end)), Walk::new(self, span as usize));
        let oldest_weight = (0..span).fold(1_u64, |power, _| power.wrapping_mul(HASH_BASE));
        let between_looks = ((1 << 20) / (self.all_moves().count() as u64 + 1)).next_power_of_two();

        // The window at the claimed start; and one at doubling distances, which exposes a claim that is far
        // too large long before the walk would end.
        let (mut claimed, mut roaming): (Option<Saved>, Option<Saved>) = (None, None);
        let (mut hash, mut term_before) = (0_u64, 0);
        while walk.count < end {
            walk.step();
            let leaving = if walk.count > span { walk.back(span + 1) } else { 0 };
            hash = hash.wrapping_mul(HASH_BASE).wrapping_add(
                u64::from(walk.back(1)).wrapping_sub(oldest_weight.wrapping_mul(leaving.into())),
            );
            if let Some(period) = claimed.as_ref().and_then(|saved| saved.returned(&walk, hash)) {
                let starts_earlier = self.preperiod > 0 && walk.back(span + 1) == term_before;
                return Ok(match period == self.period {
                    true => starts_earlier.then(|| Flaw::EarlierStart(self.preperiod - 1)),
                    false => Some(Flaw::OtherPeriod(period)),
                });
            }
            if let Some((saved, period)) =
                roaming.as_ref().and_then(|saved| Some((saved, saved.returned(&walk, hash)?)))
            {
                return Ok(Some(if period == self.period {
                    Flaw::EarlierStart(saved.count - span)
                } else {
                    Flaw::OtherPeriod(period)
                }));
            }
            let save = || Some(Saved { count: walk.count, hash, window: walk.window().collect() });
            if walk.count == start {
                (claimed, term_before) = (save(), walk.back(span + 1));
            }
            if walk.count.is_power_of_two() && walk.count >= span {
                roaming = save();
            }
            if walk.count & (between_looks - 1) == 0 {
                task.advance(between_looks)?;
            }
        }
        Ok(Some(Flaw::NoRepeat))
    }
}

//! The moves below 64, which make the bits of a word depend on each other.

/// The cycles that [`ByteTable`] takes for a word: eight loads, each waiting for the one before.
pub(super) const TABLE_COST: usize = 50;

/// A way to resolve the short moves inside a word.
pub(super) trait Settle {
    /// The marked heaps of a word in which `blocked` are ruled out, and those they block in the next word.
    fn word(&self, blocked: u64) -> (u64, u64);
}

/// The heaps of the next word that can move to one of `marked`.
#[inline(always)]
pub(super) fn spill(moves: &[u32], marked: u64) -> u64 {
    moves.iter().fold(0, |blocked, &step| blocked | marked.wrapping_shr(step.wrapping_neg()))
}

/// The cycles that [`Rounds`] takes for a word: the longer of its chain and its share of the shifters.
pub(super) fn rounds_cost(moves: &[u32]) -> usize {
    let Some(least) = moves.first() else { return 2 };
    let round = if moves.len() <= 4 { 2 + moves.len().ilog2() as usize } else { moves.len() + 3 };
    (63 / *least as usize + 1) * round + 2
}

/// Applies the rule to the whole word again and again. Each round makes min(S) more bits right.
pub(super) struct Rounds<M> {
    moves: M,
    rounds: u32,
}

impl<M: AsRef<[u32]>> Rounds<M> {
    #[inline(always)]
    pub fn new(moves: M) -> Self {
        Self { rounds: moves.as_ref().first().map_or(0, |least| 63 / least), moves }
    }
}

impl<M: AsRef<[u32]>> Settle for Rounds<M> {
    #[inline(always)]
    fn word(&self, blocked: u64) -> (u64, u64) {
        let mut marked = !blocked;
        for _ in 0..self.rounds {
            marked = !self
                .moves
                .as_ref()
                .iter()
                .fold(blocked, |blocked, &step| blocked | marked.wrapping_shl(step));
        }
        (marked, spill(self.moves.as_ref(), marked))
    }
}

/// Looks up eight heaps at a time, at the same cost however many and however short the moves are.
pub(super) struct ByteTable {
    /// By the blocked heaps of a byte: its marked heaps.
    marked: [u8; 256],
    /// By the same: what those block after the byte.
    ahead: [u64; 256],
}

impl ByteTable {
    pub fn new(moves: &[u32]) -> Self {
        let reach = moves.iter().fold(0_u128, |reach, step| reach | 1 << step);
        let mut table = Self { marked: [0; 256], ahead: [0; 256] };
        for byte in 0..256 {
            let blocked = (0..8).fold(byte as u128, |blocked, heap| {
                blocked | if blocked >> heap & 1 == 0 { reach << heap } else { 0 }
            });
            (table.marked[byte], table.ahead[byte]) = (!blocked as u8, (blocked >> 8) as u64);
        }
        table
    }
}

impl Settle for ByteTable {
    #[inline(always)]
    fn word(&self, mut blocked: u64) -> (u64, u64) {
        let mut marked = 0;
        for shift in (0..64).step_by(8) {
            let byte = usize::from(blocked as u8);
            marked |= u64::from(self.marked[byte]) << shift;
            blocked = blocked >> 8 | self.ahead[byte];
        }
        (marked, blocked)
    }
}

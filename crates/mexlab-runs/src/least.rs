//! From some repeat of the window to the least preperiod and period, and to a proof of both.

use mexlab_checker::{Block, LONGEST_ANCHOR, Proof, Step, Word, turned};
use mexlab_core::{
    IBig,
    number::gcd,
    ops::{Abs, UnsignedAbs},
};
use rustc_hash::FxHashMap;

use crate::steps::{self, Counted};

/// A cycle is tested for being a shorter one repeated up to this many times.
const MOST_REPEATS: usize = 1000;
/// The places that are tried as the anchor.
const MOST_ANCHORS: usize = 8;

/// A sequence with its least preperiod and period. The checker has yet to agree.
#[derive(Clone, Debug)]
pub struct Repetition {
    /// The steps of the preperiod, and of as many more terms as the largest move.
    pub lead: Vec<Step>,
    /// The steps of the next period.
    pub cycle: Vec<Step>,
    /// The preperiod.
    pub preperiod: IBig,
    /// The period.
    pub period: IBig,
    span: IBig,
}

impl Repetition {
    /// The least one, given that the window after `lead` is the same as that after `cycle` too.
    pub(crate) fn new(lead: Vec<Step>, cycle: Vec<Step>, span: &IBig) -> Self {
        let start = steps::count(&lead, Counted::All);
        let mut period = steps::count(&cycle, Counted::All);
        // A cycle that is a shorter one repeated m times holds each letter a multiple of m times.
        let counts = (0..3).map(|letter| steps::count(&cycle, Counted::Only(letter)).unsigned_abs());
        let mut repeats = IBig::from(counts.fold((&period).unsigned_abs(), |all, count| gcd(&all, &count)));

        let all = [lead, cycle].concat();
        let agreement = |place: &IBig, period: &IBig| {
            let window = |place: &IBig| steps::backward(&steps::split(&all, place).0, span);
            steps::common_ending([window(place), window(&(place + period))], span)
        };
        let small =
            (2..=MOST_REPEATS).filter(|&m| (2..=m.isqrt()).all(|divisor| m % divisor != 0)).map(IBig::from);
        for times in std::iter::once(repeats.clone()).chain(small) {
            if repeats == IBig::ONE {
                break;
            }
            while (&repeats % &times).is_zero() && agreement(&start, &(&period / &times)) == *span {
                period /= &times;
                repeats /= &times;
            }
        }

        // The last term that differs from the one a period later lies in the last whole window that does.
        let windows = steps::least_with((&start - 1_u8) / span, |number| {
            agreement(&((number + 1_u8) * span).min(start.clone()), &period) == *span
        });
        let end = windows * span;
        let preperiod = if end.is_zero() { end } else { &end - agreement(&end, &period) };

        let (lead, rest) = steps::split(&all, &(&preperiod + span));
        Self { lead, cycle: peeled(steps::split(&rest, &period).0), preperiod, period, span: span.clone() }
    }

    /// Proofs to offer the checker, the likeliest first. They differ in their anchors.
    ///
    /// A good anchor is a change from one word to another that is rare in the cycle, with enough letters before it
    /// that no single word spells them.
    pub fn proofs(&self) -> impl Iterator<Item = Proof> {
        let longest = longest_word(&self.cycle);
        let mut changes: FxHashMap<(Option<Word>, Word), usize> = FxHashMap::default();
        let mut before = None;
        steps::for_each_block(&self.cycle, false, &mut |block, in_loop| {
            *changes.entry((before.replace(block.word.clone()), block.word.clone())).or_default() +=
                if in_loop { 1000 } else { 1 };
        });
        let rarity = |number: usize| {
            let Step::Write(block) = &self.cycle[number] else { return None };
            Some(match &self.cycle[number.checked_sub(1).unwrap_or(self.cycle.len() - 1)] {
                Step::Write(before) if goes_on(before, block) => usize::MAX,
                Step::Write(before) => {
                    changes.get(&(Some(before.word.clone()), block.word.clone())).copied().unwrap_or(0) + 1
                }
                Step::Loop(_) => 1000,
            })
        };
        let mut anchors: Vec<(usize, usize)> =
            (0..self.cycle.len()).filter_map(|number| Some((rarity(number)?, number))).collect();
        anchors.sort_unstable();
        anchors.truncate(MOST_ANCHORS);

        let most = usize::try_from(&self.span).unwrap_or(usize::MAX).min(LONGEST_ANCHOR - 1) + 1;
        let usual = if longest == 1 { 2 } else { 2 * longest + 2 };
        let choices = [usual, 8 * usual]
            .into_iter()
            .flat_map(move |letters| anchors.clone().into_iter().map(move |(_, anchor)| (anchor, letters)));
        choices.map(move |(anchor, letters)| Proof {
            lead: self.lead.clone(),
            cycle: self.cycle.clone(),
            anchor,
            anchor_letters: letters.min(most),
        })
    }
}

/// The length of the longest word.
fn longest_word(steps: &[Step]) -> usize {
    let mut longest = 1;
    steps::for_each_block(steps, false, &mut |block, _| longest = block.word.len().max(longest));
    longest
}

/// The same cycle with the rounds written out in which some block of a loop is shorter than an anchor.
///
/// The checker looks for the anchor in all rounds at once, so it must meet the same letters in each.
fn peeled(cycle: Vec<Step>) -> Vec<Step> {
    let longest = longest_word(&cycle);
    let margin = IBig::from(3 * longest + 3);
    let peel = |step: Step| {
        let Step::Loop(inner) = &step else { return vec![step] };
        let count = &inner.count.constant;
        let mut written = Vec::new();
        steps::for_each_block(&inner.body, true, &mut |block, _| written.push(block.length.clone()));
        let lengths = written.iter().chain(inner.window.iter().skip(1).map(|block| &block.length));
        let (mut head, mut tail) = (IBig::ZERO, IBig::ZERO);
        for length in lengths.filter(|length| length.slopes().len() == 1) {
            let (end, round) = if *length.slope(0) > IBig::ZERO {
                (&mut head, IBig::ZERO)
            } else {
                (&mut tail, count - 1_u8)
            };
            let lacking = (&margin - length.at(&[round])).max(IBig::ZERO);
            let step = length.slope(0).abs();
            *end = ((lacking + &step - 1_u8) / step).max(end.clone());
        }
        let head = head.min(count.clone());
        let end = (count - tail).max(head.clone());
        let unrolled = |from: IBig, to: &IBig| -> Vec<Step> {
            let rounds =
                std::iter::successors(Some(from), |round| Some(round + 1_u8)).take_while(|round| round < to);
            rounds.flat_map(|round| steps::round(inner, &round)).collect()
        };
        [
            unrolled(IBig::ZERO, &head),
            Vec::from_iter(steps::rounds(inner, head.clone(), &end)),
            unrolled(end, count),
        ]
        .concat()
    };
    if longest == 1 { cycle } else { cycle.into_iter().flat_map(peel).collect() }
}

/// Whether the second block only continues the first.
pub(crate) fn goes_on(first: &Block, second: &Block) -> bool {
    first.word.len() == second.word.len()
        && first.length.slopes().iter().all(|slope| (slope % IBig::from(first.word.len())).is_zero())
        && turned(&first.word, (&first.length.constant).unsigned_abs() % first.word.len()) == second.word
}

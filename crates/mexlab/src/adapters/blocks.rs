//! What `solve` adds for a subtraction game from its sequence in blocks: the written form, and a certificate.

use mexlab_checker::{Certificate, Letter, Sequence, Walked};
use mexlab_core::{Budget, UBig};
use mexlab_heaps::period::Cycle;
use mexlab_runs::{Notation, Solved};

use super::Request;

/// Looks for a sequence in blocks, for about so many seconds.
pub(crate) type Finder = Box<dyn Fn(Sequence, f64, &Budget) -> Option<Box<Solved>> + Send + Sync>;

/// A sequence up to this long is gathered into blocks from its letters.
pub(crate) const MOST_GATHERED: usize = 1000;

/// The seconds that the blocks of a longer one are worth when they were not needed for its period.
const PATIENCE: f64 = 0.0002;

/// The same when they are the only way to a certificate.
const PATIENCE_FOR_CERTIFICATE: f64 = 10.0;

/// How long to look for blocks after a period was found in another way, if at all.
pub(crate) fn patience(cycle: Option<&Cycle>, has_certificate: bool, request: &Request) -> Option<f64> {
    if request.certify && !has_certificate {
        return Some(PATIENCE_FOR_CERTIFICATE);
    }
    cycle.is_none_or(|cycle| cycle.length_within(MOST_GATHERED).is_none()).then_some(PATIENCE)
}

/// The written form of a short sequence, from the letters of its preperiod and period.
pub(crate) fn of_letters(
    sequence: Sequence,
    cycle: &Cycle,
    letters: impl Iterator<Item = Option<Letter>>,
) -> Option<String> {
    let letters: Vec<Letter> = letters.take(cycle.length_within(MOST_GATHERED)?).collect::<Option<_>>()?;
    let (preperiod, period) = letters.split_at_checked(usize::try_from(&cycle.preperiod).ok()?)?;
    Notation { sequence, scale: &UBig::ONE, names: &[], variables: 0 }.of_letters(preperiod, period)
}

/// The certificate to offer: the proof in blocks, or else a claim that can be walked.
pub(crate) fn certificate(runs: Option<Box<Solved>>, walked: Option<Walked>) -> Option<Certificate> {
    runs.map(|runs| Certificate::Proved(runs.certificate)).or(walked.map(Certificate::Walked))
}

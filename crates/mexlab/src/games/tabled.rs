//! What the games that keep a table of one heap have in common.

use std::fmt::{self, Display};

use mexlab_core::{Budget, Datum, Result, Sink, Terms, Text, UBig};
use mexlab_heaps::{finite::write_set, period::Cycle, repeat::Repeat, sum::Addition};

use crate::{Layout, Options, Periodicity, flags::MISERE};

pub(super) fn addition(options: &Options) -> Addition {
    if options.has(&MISERE) { Addition::Misere } else { Addition::Xor }
}

/// The period with its pattern. `term` is asked only for heaps within one pattern.
pub(super) fn periodicity<T: Display>(repeat: Repeat, term: impl Fn(usize) -> T) -> Periodicity {
    let cycle = Cycle::new(repeat.preperiod, repeat.period);
    Periodicity {
        pattern: cycle.pattern((0..).map(term)),
        preperiod: Some(cycle.preperiod),
        period: Some(cycle.period),
    }
}

/// The last heap of a listing.
pub(super) fn last_heap(layout: &Layout) -> UBig {
    &layout.first[0] + (layout.len() - 1)
}

/// Streams a listing term by term. After a stop, the terms found before it have been handed over.
pub(super) fn stream_data(
    layout: &Layout,
    budget: &Budget,
    sink: &mut Sink,
    mut term: impl FnMut(&UBig) -> Result<Datum>,
) -> Result<()> {
    let size = (4096 / (layout.first[0].as_words().len() + 1).pow(2)).max(1);
    let (task, mut block) = (budget.task("heaps", Some(layout.len())), Vec::new());
    for start in (0..layout.len()).step_by(size) {
        block.clear();
        let mut heaps = (start..layout.len()).take(size).map(|offset| &layout.first[0] + offset);
        let found = heaps.try_for_each(|heap| term(&heap).map(|term| block.push(term)));
        sink(Terms::Data(&block)).and(found)?;
        task.advance(block.len() as u64)?;
    }
    Ok(())
}

/// The members of a set between commas, with long runs as ranges.
pub(super) fn listed(members: impl IntoIterator<Item = impl Into<UBig>>) -> String {
    let members: Vec<UBig> = members.into_iter().map(Into::into).collect();
    fmt::from_fn(|f| write_set(f, &members)).to_string()
}

/// Reads a finite set whose members are at most `most`. `what` names a member in errors.
pub(super) fn small_set(text: Text, what: &str, most: u64) -> Result<Vec<u64>> {
    let small = |member: UBig| u64::try_from(member).ok().filter(|&member| member <= most);
    let members: Option<Vec<u64>> = text.set(what)?.into_iter().map(small).collect();
    members.ok_or_else(|| text.error(format!("{what} is past the limit of {most}")))
}

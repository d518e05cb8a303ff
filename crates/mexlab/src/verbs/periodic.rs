//! The summary of a periodic game comes from its period, whatever the number of heaps.
//!
//! ```text
//! | head: the preperiod and a remainder | lap | lap | ... | lap |
//! ```
//!
//! Only the head and the first lap are computed. Every later lap adds what the first one did.

use std::time::Duration;

use mexlab_core::{Claim, Kind, Layout, Result, Status, Terms, UBig, number::lcm, summary::Summary};

use super::{Selected, Selection};
use crate::{
    adapters::{Remarks, Request, Ruleset},
    report::Report,
};

/// Fewer terms than this are counted sooner than a period is looked for.
const LEAST_TERMS: u64 = 1 << 20;

/// The search for a period may take this long for each term, which is less than counting the term would.
const NANOSECONDS_A_TERM: u64 = 2;

/// The kernels of a finite set count so much faster that their search gets this many times less.
const KERNEL_SPEEDUP: u32 = 100;

/// A range that is cut into a head and whole laps.
struct Laps {
    head: u64,
    length: u64,
    count: u64,
    claim: Claim,
}

/// The summary that is selected, if a period gives it. Otherwise the terms must go by one at a time.
pub(crate) fn summary(game: &Ruleset, selection: &Selection, request: &Request) -> Result<Option<Report>> {
    let (Selected::Summary(breakdown), Some((domain, list))) = (&selection.selected, &game.values) else {
        return Ok(None);
    };
    let layout = &selection.layout;
    let mut summary = Summary::new(layout, selection.grows, breakdown)?;
    let repeats = match layout.kind {
        Kind::Outcomes => game.is_periodic || game.partizan.is_some(),
        Kind::NimValues | Kind::Scores => game.is_periodic,
        _ => false,
    };
    if !repeats || !summary.can_repeat() || selection.plot || layout.count() < LEAST_TERMS {
        return Ok(None);
    }
    let Some(laps) = laps(game, layout, domain.least, breakdown.modulus.unwrap_or(1), request) else {
        return Ok(None);
    };

    let count = |summary: &mut Summary, mut start: u64, length: u64| {
        let first = layout.first_heap() + start;
        let last = &first + (length - 1);
        let stretch = Layout::between(layout.kind, vec![first], &[last])?;
        let mut packed = Vec::new();
        let mut take = |terms: Terms| {
            summary.add(start, layout.conform(terms, &mut packed));
            start += terms.len() as u64;
            Ok(())
        };
        list(&stretch, request, &mut take, &mut Remarks::default())
            .or_else(|stop| Claim::stopped("table", stop))
    };
    let of_head = count(&mut summary, 0, laps.head)?;
    let earlier = summary.clone();
    let claim = laps.claim.and(of_head).and(count(&mut summary, laps.head, laps.length)?);
    if claim.status == Status::Unknown {
        // The plain listing meets the same limit, and says how far it got.
        return Ok(None);
    }
    summary.repeat(&earlier, laps.length, laps.count - 1);
    Ok(Some(Report::new(claim, selection.heading(&game.label).and(summary.facts(layout.count())))))
}

/// The laps of a range in a sequence that starts at the heap `least`, if there are several.
fn laps(game: &Ruleset, layout: &Layout, least: u8, modulus: u64, request: &Request) -> Option<Laps> {
    let patience = Duration::from_nanos(layout.count().saturating_mul(NANOSECONDS_A_TERM));
    let patience = if game.finite.is_some() { patience / KERNEL_SPEEDUP } else { patience };
    let budget = request.budget.for_search().at_most(patience);
    let solution = game.solve.as_ref()?(&Request { budget, ..request.clone() }).ok()?;
    let length = u64::try_from(lcm(solution.period()?, &modulus.into())).ok()?;
    let periodic_from: UBig = solution.preperiod()? + least;
    let irregular = &periodic_from - (&periodic_from).min(layout.first_heap());
    // One more term in the head keeps it from being empty.
    let count = layout.count().checked_sub(u64::try_from(irregular + 1_u8).ok()?)? / length;
    // Counting may have better grounds than a formula, which therefore serves only where counting takes long.
    let serves = solution.claim.status == Status::Proved || layout.count() > u64::from(u32::MAX);
    (count > 1 && serves).then(|| Laps {
        head: layout.count() - count * length,
        length,
        count,
        claim: solution.claim,
    })
}

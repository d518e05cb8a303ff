//! A take-and-break game in sums and listings.

use std::sync::{Mutex, MutexGuard};

use mexlab_core::{
    Budget, Claim, Decision, Error, Kind, Known, Layout, Move, Result, Sink, Terms, UBig, lock,
};

use super::{MisereTable, Table, TakeAndBreak};
use crate::{
    genus::Genus,
    period::Cycle,
    stream,
    sum::{self, Addition, HeapGame},
};

/// In a game with a period, splits are listed until their smaller part is this large, or has been through
/// the whole pattern. A heap of many words has fewer listed.
const LISTED: usize = 10_000;

/// A take-and-break game with the tables that it has filled so far.
#[derive(Debug)]
pub struct OctalGame {
    rules: TakeAndBreak,
    misere: bool,
    normal: Mutex<Table>,
    genera: Mutex<MisereTable>,
}

impl OctalGame {
    /// The game in normal or misère play.
    pub fn new(rules: TakeAndBreak, misere: bool) -> Self {
        Self { normal: Table::new(&rules).into(), genera: MisereTable::new(&rules).into(), rules, misere }
    }

    /// Its moves.
    pub fn rules(&self) -> &TakeAndBreak {
        &self.rules
    }

    /// The table for normal play.
    pub fn table(&self) -> MutexGuard<'_, Table> {
        lock(&self.normal)
    }

    /// The table for misère play.
    pub fn misere_table(&self) -> MutexGuard<'_, MisereTable> {
        lock(&self.genera)
    }

    fn repeat(&self) -> Option<Cycle<usize>> {
        if self.misere { self.misere_table().repeat() } else { self.table().repeat() }
    }

    /// Searches for the least preperiod and period. Running out of budget is an error, and so is a wild heap.
    pub fn cycle(&self, budget: &Budget) -> Result<Known<Cycle<usize>>> {
        let cycle = if self.misere {
            let mut table = self.misere_table();
            table.reach(None, budget)?;
            table.repeat().map(|cycle| cycle.refined(|heap| table.tame()[heap].misere_value()))
        } else {
            let mut table = self.table();
            table.reach(None, budget, |_| Ok(()))?;
            table.repeat()
        };
        Ok(self
            .claim()
            .of(cycle.ok_or_else(|| Error::budget("a misère period is proved only for a tame game"))?))
    }

    /// The grounds of the values given so far.
    pub fn claim(&self) -> Claim {
        Claim::proved(if self.misere {
            if self.misere_table().first_wild().is_some() { "genus" } else { "tame" }
        } else if self.repeat().is_some() {
            "guy-smith"
        } else {
            "sparse-space"
        })
    }

    /// Streams the values of `count` heaps from `from` on, each as soon as it is known.
    pub fn stream(&self, from: &UBig, count: u64, budget: &Budget, sink: &mut Sink) -> Result<Claim> {
        if self.misere {
            return self.stream_misere(from, count, budget, sink).map(|()| self.claim());
        }
        let (mut table, mut sent, mut block) = (self.table(), 0, Vec::new());
        let mut send = |table: &Table| {
            let fresh = usize::try_from(from + sent).ok().and_then(|next| table.computed().get(next..));
            for values in fresh.unwrap_or_default().chunks(1 << 16) {
                block.clear();
                block.extend(values.iter().zip(sent..count).map(|(&value, _)| u32::from(value)));
                sent += block.len() as u64;
                sink(Terms::Nimbers(&block))?;
            }
            Ok(())
        };
        send(&table)?;
        table.reach(Some(&(from + count.saturating_sub(1))), budget, send)?;
        if let Some(repeat) = table.repeat() {
            let (task, end) = (budget.task("heaps", Some(count - sent)), repeat.preperiod + repeat.period);
            let cycle = table.computed()[repeat.preperiod..end].iter().cycle();
            let mut values = table.computed()[repeat.reduce(&(from + sent))..end].iter().chain(cycle);
            while sent < count {
                block.clear();
                block.extend(
                    values.by_ref().take((count - sent).min(1 << 16) as usize).map(|&v| u32::from(v)),
                );
                sent += block.len() as u64;
                sink(Terms::Nimbers(&block))?;
                task.advance(block.len() as u64)?;
            }
        }
        drop(table);
        Ok(self.claim())
    }

    fn stream_misere(&self, from: &UBig, count: u64, budget: &Budget, sink: &mut Sink) -> Result<()> {
        let (mut table, search) = (self.misere_table(), budget.for_search());
        for sent in 0..count {
            let heap = from + sent;
            if let Some(repeat) = table.repeat() {
                let value = |heap: &UBig| Ok(table.tame()[repeat.reduce(heap)].misere_value());
                return stream::by_formula(&heap, count - sent, budget, sink, value);
            }
            // Each heap may take long, so none waits for the next.
            sink(Terms::Nimbers(&[table.genus(&[heap], &search)?.misere_value(0)]))?;
        }
        Ok(())
    }
}

impl HeapGame for OctalGame {
    fn options(&self, heap: &UBig, budget: &Budget) -> Result<Vec<Vec<UBig>>> {
        Near { game: self, reach: usize::MAX }.options(heap, budget)
    }

    fn nim_values(&self, heaps: &[UBig], budget: &Budget) -> Result<Known<Vec<u32>>> {
        let value = |heap: &UBig| {
            if self.misere {
                Ok(self.misere_table().genus(std::slice::from_ref(heap), budget)?.misere_value(0))
            } else {
                self.table().nim_value(heap, budget)
            }
        };
        heaps.iter().max().map(value).transpose()?;
        let values = heaps.iter().map(value).collect::<Result<_>>()?;
        Ok(self.claim().of(values))
    }

    fn list(&self, layout: &Layout, budget: &Budget, sink: &mut Sink) -> Result<Claim> {
        if layout.kind != Kind::Genera {
            let streamed = self.stream(layout.first_heap(), layout.count(), budget, sink);
            return streamed.map_err(|stop| stop.during(self.claim().method));
        }
        let search = budget.for_search();
        let genus = |heap: &UBig| {
            Ok(self.misere_table().genus(std::slice::from_ref(heap), &search)?.to_string().into())
        };
        layout.stream_each(budget, sink, genus).map_err(|stop| stop.during("genus"))?;
        Ok(Claim::proved("genus"))
    }

    fn addition(&self) -> Addition {
        if self.misere { Addition::Genus } else { Addition::Xor }
    }

    fn genus(&self, heaps: &[UBig], budget: &Budget) -> Result<Option<Genus>> {
        self.misere_table().genus(heaps, budget).map(Some)
    }

    /// A huge heap has too many splits to list, but every value among them occurs within one pattern.
    fn decide(&self, heaps: &[UBig], _: bool, budget: &Budget) -> Result<Known<Decision<Move>>> {
        let largest = &heaps.iter().max().cloned().unwrap_or_default();
        if self.misere {
            // A wild sum is refused, if it must be, before its moves are listed.
            self.misere_table().reach(Some(largest), budget)?;
            self.genus(heaps, &budget.for_search())?;
        } else {
            self.table().reach(Some(largest), budget, |_| Ok(()))?;
        }
        let listed = LISTED / (1 + largest.as_words().len() / 16);
        let reach = self.repeat().map_or(usize::MAX, |cycle| listed.max(cycle.length()));
        let complete = self.rules.takes(2).is_empty() || largest / 2_u8 <= reach.into();
        Ok(sum::judge(&Near { game: self, reach }, heaps, false, budget)?.map(|decision| {
            let all_moves = complete || decision.is_losing();
            decision.listing_all(all_moves)
        }))
    }
}

/// The game without the splits whose smaller part is past `reach`.
struct Near<'a> {
    game: &'a OctalGame,
    reach: usize,
}

impl HeapGame for Near<'_> {
    fn options(&self, heap: &UBig, budget: &Budget) -> Result<Vec<Vec<UBig>>> {
        let each = usize::try_from(heap / 2_u8).unwrap_or(usize::MAX).min(self.reach);
        let count = each as f64 * self.game.rules.takes(2).len() as f64;
        budget.admit(count * (200 + 16 * heap.as_words().len()) as f64, "the list of moves")?;
        Ok(self.game.rules.options(heap, self.reach))
    }

    fn nim_values(&self, heaps: &[UBig], budget: &Budget) -> Result<Known<Vec<u32>>> {
        self.game.nim_values(heaps, budget)
    }

    fn list(&self, layout: &Layout, budget: &Budget, sink: &mut Sink) -> Result<Claim> {
        self.game.list(layout, budget, sink)
    }

    fn addition(&self) -> Addition {
        self.game.addition()
    }

    fn genus(&self, heaps: &[UBig], budget: &Budget) -> Result<Option<Genus>> {
        self.game.genus(heaps, budget)
    }
}

//! A take-and-break game in sums and listings.

use std::cell::{RefCell, RefMut};

use mexlab_core::{Budget, Claim, Known, Result, Sink, Terms, UBig};

use super::{MisereTable, Repeat, Table, TakeAndBreak};
use crate::{
    stream,
    sum::{self, Addition, HeapGame, Judgement},
};

/// In a game with a period, splits are listed until their smaller part is this large, or has been through
/// the whole pattern. A heap of many words has fewer listed.
const LISTED: usize = 10_000;

/// A take-and-break game with the tables that it has filled so far.
#[derive(Debug)]
pub struct OctalGame {
    rules: TakeAndBreak,
    addition: Addition,
    normal: RefCell<Table>,
    misere: RefCell<MisereTable>,
}

impl OctalGame {
    /// The game in normal or misère play.
    pub fn new(rules: TakeAndBreak, addition: Addition) -> Self {
        Self { normal: Table::new(&rules).into(), misere: MisereTable::new(&rules).into(), rules, addition }
    }

    /// Its moves.
    pub fn rules(&self) -> &TakeAndBreak {
        &self.rules
    }

    /// The table for normal play.
    pub fn table(&self) -> RefMut<'_, Table> {
        self.normal.borrow_mut()
    }

    /// The table for misère play.
    pub fn misere_table(&self) -> RefMut<'_, MisereTable> {
        self.misere.borrow_mut()
    }

    fn repeat(&self) -> Option<Repeat> {
        if self.addition == Addition::Xor { self.table().repeat() } else { self.misere_table().repeat() }
    }

    /// The grounds of the values given so far.
    pub fn claim(&self) -> Claim {
        Claim::proved(match self.addition {
            Addition::Misere if self.misere_table().first_wild().is_some() => "genus",
            Addition::Misere => "tame",
            Addition::Xor if self.repeat().is_some() => "guy-smith",
            Addition::Xor => "sparse-space",
        })
    }

    /// Streams the values of `count` heaps from `from` on, each as soon as it is known.
    pub fn stream(&self, from: &UBig, count: u64, budget: &Budget, sink: &mut Sink) -> Result<Claim> {
        if self.addition == Addition::Misere {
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

    /// Decides a sum, and says whether its winning moves are all listed.
    ///
    /// A huge heap has too many splits to list, but every value among them occurs within one pattern.
    pub fn judge(&self, heaps: &[UBig], budget: &Budget) -> Result<(Known<Judgement>, bool)> {
        let largest = &heaps.iter().max().cloned().unwrap_or_default();
        match self.addition {
            Addition::Xor => self.table().reach(Some(largest), budget, |_| Ok(()))?,
            Addition::Misere => self.misere_table().reach(Some(largest), budget)?,
        }
        let listed = LISTED / (1 + largest.as_words().len() / 16);
        let reach = self.repeat().map_or(usize::MAX, |repeat| listed.max(repeat.preperiod + repeat.period));
        let complete = self.rules.takes(2).is_empty() || largest / 2_u8 <= reach.into();
        let near = Near { game: self, reach };
        if self.addition == Addition::Xor {
            return Ok((sum::judge(&near, heaps, false, budget)?, complete));
        }
        let budget = &budget.for_search();
        let value = self.misere_table().genus(heaps, budget)?.misere_value(0);
        let mut moves = Vec::new();
        for option in sum::moves(&near, heaps, budget)? {
            if self.misere_table().genus(&option.apply(heaps), budget)?.misere_value(0) == 0 {
                moves.push(option);
            }
            budget.check()?;
        }
        let heap_values = self.nim_values(heaps, budget)?.value;
        Ok((
            self.claim().of(Judgement { losing: value == 0, value: Some(value), heap_values, moves }),
            complete,
        ))
    }
}

impl HeapGame for OctalGame {
    fn options(&self, heap: &UBig, budget: &Budget) -> Result<Vec<Vec<UBig>>> {
        Near { game: self, reach: usize::MAX }.options(heap, budget)
    }

    fn nim_values(&self, heaps: &[UBig], budget: &Budget) -> Result<Known<Vec<u32>>> {
        let value = |heap: &UBig| match self.addition {
            Addition::Xor => self.table().nim_value(heap, budget),
            Addition::Misere => {
                Ok(self.misere_table().genus(std::slice::from_ref(heap), budget)?.misere_value(0))
            }
        };
        heaps.iter().max().map(value).transpose()?;
        let values = heaps.iter().map(value).collect::<Result<_>>()?;
        Ok(self.claim().of(values))
    }

    fn addition(&self) -> Addition {
        self.addition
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
}

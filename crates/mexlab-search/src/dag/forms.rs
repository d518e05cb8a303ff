//! Canonical forms as hereditarily finite sets, and their three sums.

use mexlab_core::{Budget, Result, Text};
use rustc_hash::FxHashMap;

use super::{Dag, Measure, set_of};
use crate::{
    Successors,
    table::{Meter, Table},
    walk::{self, Fold},
};

/// A way to play two games at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sum {
    /// Move in exactly one part.
    Conway,
    /// Move in one part or in both.
    Selective,
    /// Move in both, so that play ends when either part does.
    Conjunctive,
}

impl Sum {
    /// The value of a sum from those of its parts, where a theorem gives it. `of` lists a value of each part.
    pub fn by_parts(self, measure: Measure, of: impl Fn(Measure) -> Vec<u32>) -> Option<u64> {
        let parts = |measure| of(measure).into_iter().map(u64::from);
        match (self, measure) {
            (Self::Conway, Measure::Grundy) => parts(measure).reduce(|a, b| a ^ b),
            (Self::Conway, Measure::Outcome) => self.by_parts(Measure::Grundy, of).map(|value| value.min(1)),
            (Self::Conway | Self::Selective, Measure::Birthday) => Some(parts(measure).sum()),
            (Self::Selective, Measure::Outcome) => parts(measure).max(),
            (Self::Conjunctive, Measure::Remoteness | Measure::Birthday) => parts(measure).min(),
            (Self::Conjunctive, Measure::Outcome) => {
                parts(Measure::Remoteness).min().map(|length| length % 2)
            }
            _ => None,
        }
    }
}

/// A graph that holds each form once, so that equal forms have equal numbers. Form 0 has no option.
pub struct Forms {
    store: Store,
    sums: Table<(u32, u32), u32>,
    meter: Meter,
}

struct Store {
    dag: Dag,
    numbers: FxHashMap<Box<[u32]>, u32>,
    sum: Sum,
}

impl Store {
    fn intern(&mut self, set: &[u32]) -> Result<u32> {
        if let Some(&form) = self.numbers.get(set) {
            return Ok(form);
        }
        let form = self.dag.add(set)?;
        self.numbers.insert(set.into(), form);
        Ok(form)
    }
}

impl Fold for Store {
    type Position = (u32, u32);
    type Value = u32;

    fn expand(&mut self, &(a, b): &(u32, u32), to: &mut Successors<(u32, u32)>) -> Result<usize> {
        let (firsts, seconds) = (self.dag.options(a as usize), self.dag.options(b as usize));
        let mut push = |a: u32, b: u32| to.push((a.min(b), a.max(b)));
        if self.sum != Sum::Conjunctive {
            firsts.iter().for_each(|&a| push(a, b));
            seconds.iter().for_each(|&b| push(a, b));
        }
        if self.sum != Sum::Conway {
            if firsts.len() * seconds.len() > 1 << 24 {
                return Err(mexlab_core::Error::budget("a position of the sum has more than 2^24 options"));
            }
            firsts.iter().for_each(|&a| seconds.iter().for_each(|&b| push(a, b)));
        }
        Ok(0)
    }

    fn combine<'a>(
        &mut self,
        _: &(u32, u32),
        _: usize,
        options: impl Iterator<Item = &'a [u32]>,
    ) -> Result<u32> {
        self.intern(&set_of(options.flatten().copied()))
    }

    fn bytes(&self) -> usize {
        2 * self.dag.bytes() + 64 * self.numbers.capacity()
    }
}

impl Forms {
    /// A store whose forms add by `sum`.
    pub fn new(sum: Sum, budget: &Budget) -> Self {
        let dag = Dag { ends: vec![0], targets: Vec::new() };
        let store = Store { dag, numbers: [(Box::default(), 0)].into_iter().collect(), sum };
        Self { store, sums: Table::new(), meter: Meter::new(&budget.for_search()) }
    }

    /// All forms so far.
    pub fn dag(&self) -> &Dag {
        &self.store.dag
    }

    pub(super) fn budget(&self) -> &Budget {
        &self.meter.budget
    }

    /// The form with these options.
    pub fn form(&mut self, options: impl IntoIterator<Item = u32>) -> Result<u32> {
        let set = set_of(options.into_iter());
        self.meter.tick(set.len(), || self.store.bytes() + self.sums.bytes())?;
        self.store.intern(&set)
    }

    /// The form of each position of `dag`.
    pub fn import(&mut self, dag: &Dag) -> Result<Vec<u32>> {
        let mut forms = Vec::with_capacity(dag.position_count());
        for position in 0..dag.position_count() {
            forms.push(self.form(dag.options(position).iter().map(|&option| forms[option as usize]))?);
        }
        Ok(forms)
    }

    /// The sum of two forms.
    pub fn add(&mut self, a: u32, b: u32) -> Result<u32> {
        walk::settle(&mut self.store, &mut self.sums, &mut self.meter, &(a.min(b), a.max(b)))
    }

    /// The form with this Ackermann code: its options have the codes of the bits that are set.
    pub fn decode(&mut self, code: u64) -> Result<u32> {
        let options = (0..64).filter(|bit| code >> bit & 1 == 1).map(|bit| self.decode(bit));
        let options = options.collect::<Result<Vec<_>>>()?;
        self.form(options)
    }

    /// The forms of birthday at most `day`, in the order of their codes. There are 65,536 by day 4, the last.
    pub fn born_by(&mut self, day: usize) -> Result<Vec<u32>> {
        let mut forms = vec![0];
        for code in 1..[1, 2, 4, 16, 65536_u32][day.min(4)] {
            forms.push(self.form((0..16).filter(|bit| code >> bit & 1 == 1).map(|bit| forms[bit]))?);
        }
        Ok(forms)
    }

    /// The Ackermann code of each form of birthday at most 4.
    pub fn codes(&self) -> Vec<Option<u32>> {
        self.dag().fold(|set: &[Option<u32>]| {
            set.iter().map(|&code| code.filter(|&code| code < 16).map(|code| 1 << code)).sum()
        })
    }

    /// Reads `0`, a Nim heap such as `*3`, `code(11)`, or a set of options such as `{0, {*2}}`.
    pub fn read(&mut self, text: Text) -> Result<u32> {
        if let Some(inside) = text.inside_brackets().filter(|_| text.as_str().starts_with('{')) {
            text.split(&[])?;
            let parts = inside.split(&[','])?.into_iter().filter(|part| !part.is_empty());
            let options = parts.map(|part| self.read(part)).collect::<Result<Vec<_>>>()?;
            return self.form(options);
        }
        if let Some((_, Some(code))) = text.as_call().filter(|(name, _)| name.as_str() == "code") {
            return self.decode(code.bounded("a code", 0, u64::MAX)?);
        }
        let size = match text.as_str() {
            "0" | "∅" => 0,
            "*" => 1,
            star if star.starts_with('*') => text.skip(1).bounded("a Nim heap", 0, 5000)?,
            _ => {
                return Err(text
                    .error(format!("`{text}` is no form"))
                    .with_help("write it like *3, {0,{*2}} or code(11)"));
            }
        };
        let mut heaps = vec![0];
        for _ in 0..size {
            heaps.push(self.form(heaps.iter().copied())?);
        }
        Ok(heaps[size as usize])
    }

    /// Writes forms as [`Forms::read`] reads them, or not at all where the text would pass `room` bytes.
    pub fn writer(&self, room: usize) -> impl Fn(u32) -> Option<String> + use<'_> {
        // The size of each form that is a Nim heap.
        let heaps = self.dag().fold(|set: &[Option<u32>]| {
            set.iter().zip(0..).all(|(size, at)| *size == Some(at)).then_some(set.len() as u32)
        });
        move |form| self.write(form as usize, &heaps, room)
    }

    fn write(&self, form: usize, heaps: &[Option<u32>], room: usize) -> Option<String> {
        match heaps[form] {
            Some(0) => return Some("0".into()),
            Some(1) => return Some("*".into()),
            Some(size) => return Some(format!("*{size}")),
            None => {}
        }
        let (mut room, mut parts) = (room.checked_sub(2)?, Vec::new());
        for &option in self.dag().options(form) {
            parts.push(self.write(option as usize, heaps, room)?);
            room = room.checked_sub(parts[parts.len() - 1].len() + 1)?;
        }
        parts.sort_by(|a, b| (a != "0", a.len(), a).cmp(&(b != "0", b.len(), b)));
        Some(format!("{{{}}}", parts.join(",")))
    }
}

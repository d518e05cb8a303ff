//! What the terms of a listing are, and where each stands.

use crate::{Budget, Datum, Error, Facts, IBig, Result, Sink, Terms, UBig};

/// What the terms of a listing are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// Nim-values, or the moon.
    NimValues,
    /// The letters P, N, L and R.
    Outcomes,
    /// Points won, which may be negative.
    Scores,
    /// Canonical forms, as text.
    GameValues,
    /// Conway's genus of each heap, as text such as `4^146`.
    Genera,
    /// P-positions of a game on two heaps, by index.
    Pairs,
}

#[doc(hidden)]
impl Kind {
    /// The name of one term.
    pub fn word(self) -> &'static str {
        match self {
            Self::NimValues => "nim-value",
            Self::Outcomes => "outcome",
            Self::Scores => "score",
            Self::GameValues => "value",
            Self::Genera => "genus",
            Self::Pairs => "pair",
        }
    }

    /// The name of several.
    pub fn plural(self) -> String {
        if self == Self::Genera { "genera".to_owned() } else { format!("{}s", self.word()) }
    }
}

/// A range of heaps or indices, or a box of positions in dictionary order.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layout {
    /// What the terms are.
    pub kind: Kind,
    /// The first position: one number for a range, and one for each side of a box.
    pub first: Vec<UBig>,
    /// The length of the range, or of each side of the box.
    pub shape: Vec<u64>,
}

impl Layout {
    /// The position of term number `index`: a number in a range, and a list in a box.
    pub fn position(&self, index: u64) -> Datum {
        if self.is_box() { self.heaps_at(index).into() } else { (self.first_heap() + index).into() }
    }
}

#[doc(hidden)]
impl Layout {
    /// The box with the two given corners.
    pub fn between(kind: Kind, first: Vec<UBig>, last: &[UBig]) -> Result<Self> {
        if let Some((first, last)) = first.iter().zip(last).find(|(first, last)| first > last) {
            return Err(Error::input(format!("the range is reversed: it runs from {first} down to {last}")));
        }
        let sides = first.iter().zip(last).map(|(first, last)| u64::try_from(last - first + 1_u8).ok());
        let counted =
            |shape: &Vec<u64>| shape.iter().try_fold(2_u64, |count, &side| count.checked_mul(side)).is_some();
        let Some(shape) = sides.collect::<Option<Vec<u64>>>().filter(counted) else {
            let error = Error::input("the number of terms is past the limit of 2^63");
            return Err(
                error.with_help("list a stretch of large heaps with --from, or decide one with `play`")
            );
        };
        Ok(Self { kind, first, shape })
    }

    /// The number of terms, which is at least 1.
    pub fn count(&self) -> u64 {
        self.shape.iter().product()
    }

    /// Whether the positions are tuples.
    pub fn is_box(&self) -> bool {
        self.shape.len() > 1
    }

    /// The first heap of a range.
    pub fn first_heap(&self) -> &UBig {
        &self.first[0]
    }

    /// The last heap of a range.
    pub fn last_heap(&self) -> UBig {
        self.first_heap() + (self.count() - 1)
    }

    /// The far corner of a box.
    pub fn last(&self) -> Vec<UBig> {
        self.heaps_at(self.count() - 1)
    }

    /// The heaps of term number `index`.
    pub fn heaps_at(&self, mut index: u64) -> Vec<UBig> {
        let mut heaps = self.first.clone();
        for (heap, side) in heaps.iter_mut().zip(&self.shape).rev() {
            *heap += index % side;
            index /= side;
        }
        heaps
    }

    /// The facts `from` and `to`.
    pub fn facts(&self) -> Facts {
        Facts::new().with("from", self.position(0)).with("to", self.position(self.count() - 1))
    }

    /// The term of a cell that is no position of the game.
    pub fn no_position() -> Datum {
        "-".into()
    }

    /// Turns nim-values into outcomes where those were asked for, using `packed` for the room.
    pub fn conform<'a>(&self, terms: Terms<'a>, packed: &'a mut Vec<u64>) -> Terms<'a> {
        let (Kind::Outcomes, Terms::Nimbers(values)) = (self.kind, terms) else { return terms };
        let word =
            |values: &[u32]| values.iter().rev().fold(0, |word, &value| word << 1 | u64::from(value == 0));
        packed.clear();
        packed.extend(values.chunks(64).map(word));
        Terms::Losing(packed, values.len())
    }

    /// Streams a range term by term. After a stop, the terms found before it have been handed over.
    pub fn stream_each(
        &self,
        budget: &Budget,
        sink: &mut Sink,
        mut term: impl FnMut(&UBig) -> Result<Datum>,
    ) -> Result<()> {
        let size = (4096 / (self.first_heap().as_words().len() + 1).pow(2)).max(1);
        let (task, mut block) = (budget.task("heaps", Some(self.count())), Vec::new());
        for start in (0..self.count()).step_by(size) {
            block.clear();
            let mut heaps = (start..self.count()).take(size).map(|offset| self.first_heap() + offset);
            let found = heaps.try_for_each(|heap| term(&heap).map(|term| block.push(term)));
            sink(Terms::Data(&block)).and(found)?;
            task.advance(block.len() as u64)?;
        }
        Ok(())
    }

    /// Streams the outcomes of a box of the plane, from the few second heaps that lose beside each first one.
    pub fn stream_sparse(
        &self,
        budget: &Budget,
        sink: &mut Sink,
        partners: impl Fn(&UBig) -> Vec<IBig>,
    ) -> Result<()> {
        const BLOCK: u64 = 1 << 20;
        let (task, height) = (budget.task("positions", Some(self.count())), self.shape[1]);
        for x in (0..self.shape[0]).map(|offset| &self.first[0] + offset) {
            let losing: Vec<u64> =
                partners(&x).iter().filter_map(|y| (y - &self.first[1]).try_into().ok()).collect();
            for start in (0..height).step_by(BLOCK as usize) {
                let len = BLOCK.min(height - start);
                let mut words = vec![0; len.div_ceil(64) as usize];
                for at in losing.iter().filter_map(|y| y.checked_sub(start)).filter(|&at| at < len) {
                    words[at as usize / 64] |= 1 << (at % 64);
                }
                sink(Terms::Losing(&words, len as usize))?;
                task.advance(len)?;
            }
        }
        Ok(())
    }
}

//! What the terms of a listing are, and where each stands.

use mexlab_core::{Datum, Error, Facts, Result, Terms, UBig};

use crate::{
    Options,
    flags::{FROM, OUTCOMES, TO},
};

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

impl Kind {
    /// The name of one term.
    pub(crate) fn word(self) -> &'static str {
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
    pub(crate) fn plural(self) -> String {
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
    /// The range of `--from` and `--to`, which starts at `start` by default. `--outcomes` overrides a `kind`
    /// of nim-values or game values.
    pub(crate) fn line(kind: Kind, start: u8, options: &Options) -> Result<Self> {
        let first = options.read(&FROM, |typed| typed.natural("the start"))?.unwrap_or(start.into());
        Self::between(kind, vec![first], &[options.need(&TO, |typed| typed.natural("the end"))?], options)
    }

    /// The box with the two given corners.
    pub(crate) fn between(kind: Kind, first: Vec<UBig>, last: &[UBig], options: &Options) -> Result<Self> {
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
        let kind = match kind {
            _ if !options.has(&OUTCOMES) => kind,
            Kind::NimValues | Kind::GameValues | Kind::Outcomes => Kind::Outcomes,
            _ => {
                return Err(Error::input(format!(
                    "these terms are {}, which have no outcomes",
                    kind.plural()
                )));
            }
        };
        Ok(Self { kind, first, shape })
    }

    /// The number of terms.
    pub(crate) fn len(&self) -> u64 {
        self.shape.iter().product()
    }

    /// Whether the positions are tuples.
    pub(crate) fn is_box(&self) -> bool {
        self.shape.len() > 1
    }

    /// What the number of a term in a range is called.
    #[cfg(feature = "cli")]
    pub(crate) fn index_word(&self) -> &'static str {
        if self.kind == Kind::Pairs { "index" } else { "heap" }
    }

    /// The position of term number `index`: a number in a range, and a list in a box.
    pub fn position(&self, mut index: u64) -> Datum {
        if !self.is_box() {
            return (&self.first[0] + index).into();
        }
        let mut position = self.first.clone();
        for (coordinate, side) in position.iter_mut().zip(&self.shape).rev() {
            *coordinate += index % side;
            index /= side;
        }
        position.into()
    }

    pub(crate) fn facts(&self) -> Facts {
        Facts::new().with("from", self.position(0)).with("to", self.position(self.len() - 1))
    }

    /// Turns nim-values into outcomes where those were asked for, using `packed` for the room.
    pub(super) fn conform<'a>(&self, terms: Terms<'a>, packed: &'a mut Vec<u64>) -> Terms<'a> {
        let (Kind::Outcomes, Terms::Nimbers(values)) = (self.kind, terms) else { return terms };
        let word =
            |values: &[u32]| values.iter().rev().fold(0, |word, &value| word << 1 | u64::from(value == 0));
        packed.clear();
        packed.extend(values.chunks(64).map(word));
        Terms::Losing(packed, values.len())
    }
}

//! Plain report data. The terminal, JSON and other front ends are views of it.

use std::{borrow::Cow, fmt};

use serde::{Serialize, Serializer};

use crate::{IBig, UBig};

/// One value in a report.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Datum {
    /// No value.
    Null,
    /// Yes or no.
    Bool(bool),
    /// An exact integer. JSON gets a decimal string beyond 2^53.
    Integer(IBig),
    /// A measured or estimated number.
    Real(f64),
    /// Words.
    Text(String),
    /// An exact fraction in lowest terms, written `3/4` or `2`.
    Fraction(String),
    /// A game value, written so that it reads back.
    Game(String),
    /// Values in order.
    List(Vec<Datum>),
    /// Values by name.
    Record(Facts),
}

/// A named value in a report.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fact {
    /// The JSON key.
    pub key: Cow<'static, str>,
    /// The value.
    pub datum: Datum,
    /// Wording for people, where the datum's own would not do. Empty wording hides the fact from them.
    #[doc(hidden)]
    pub wording: Option<String>,
}

/// Named values, in the order in which a person should read them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Facts(Vec<Fact>);

impl Facts {
    /// No facts yet.
    #[doc(hidden)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a fact.
    #[must_use]
    #[doc(hidden)]
    pub fn with(mut self, key: impl Into<Cow<'static, str>>, datum: impl Into<Datum>) -> Self {
        self.0.push(Fact { key: key.into(), datum: datum.into(), wording: None });
        self
    }

    /// Adds a fact if there is one.
    #[must_use]
    #[doc(hidden)]
    pub fn with_some(self, key: &'static str, datum: Option<impl Into<Datum>>) -> Self {
        match datum {
            Some(datum) => self.with(key, datum),
            None => self,
        }
    }

    /// Words the last fact for people. The wording may have several lines.
    #[must_use]
    #[doc(hidden)]
    pub fn shown_as(mut self, wording: impl Into<String>) -> Self {
        if let Some(last) = self.0.last_mut() {
            last.wording = Some(wording.into());
        }
        self
    }

    /// Keeps the last fact for programs only.
    #[must_use]
    #[doc(hidden)]
    pub fn hidden(self) -> Self {
        self.shown_as("")
    }

    /// Keeps the last fact for programs only, if it would tell a person nothing.
    #[must_use]
    #[doc(hidden)]
    pub fn hidden_if(self, dull: bool) -> Self {
        if dull { self.hidden() } else { self }
    }

    /// Adds more facts after these.
    #[must_use]
    #[doc(hidden)]
    pub fn and(mut self, more: Self) -> Self {
        self.0.extend(more.0);
        self
    }

    /// The value under `key`.
    pub fn get(&self, key: &str) -> Option<&Datum> {
        self.iter().find(|fact| fact.key == key).map(|fact| &fact.datum)
    }

    /// The facts in order.
    pub fn iter(&self) -> impl Iterator<Item = &Fact> {
        self.0.iter()
    }
}

impl FromIterator<Fact> for Facts {
    fn from_iter<I: IntoIterator<Item = Fact>>(facts: I) -> Self {
        Self(facts.into_iter().collect())
    }
}

impl Datum {
    /// The integer, if this is one.
    pub fn as_integer(&self) -> Option<&IBig> {
        if let Self::Integer(value) = self { Some(value) } else { None }
    }

    /// The text of words, a fraction or a game value.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) | Self::Fraction(text) | Self::Game(text) = self { Some(text) } else { None }
    }

    /// The items, if this is a list.
    pub fn as_list(&self) -> Option<&[Self]> {
        if let Self::List(items) = self { Some(items) } else { None }
    }

    /// The facts, if this is a record.
    pub fn as_record(&self) -> Option<&Facts> {
        if let Self::Record(facts) = self { Some(facts) } else { None }
    }

    /// A list of anything that converts.
    #[doc(hidden)]
    pub fn list<T: Into<Self>>(items: impl IntoIterator<Item = T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

macro_rules! datum_from {
    ($variant:ident: $($type:ty),*) => {$(
        impl From<$type> for Datum {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

datum_from!(Bool: bool);
datum_from!(Integer: u8, u16, u32, u64, u128, usize, i32, i64, i128, UBig, IBig);
datum_from!(Real: f64);
datum_from!(Text: char, &str, String);
datum_from!(Record: Facts);

impl<T: Into<Datum>> From<Option<T>> for Datum {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl<T: Into<Datum>> From<Vec<T>> for Datum {
    fn from(items: Vec<T>) -> Self {
        Self::list(items)
    }
}

/// The whole value on one line. Lists inside a list are written as tuples.
impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let part = |datum: &Self| match datum {
            Self::List(_) | Self::Record(_) => format!("({datum})"),
            _ => datum.to_string(),
        };
        match self {
            Self::Null => f.write_str("none"),
            Self::Bool(yes) => f.write_str(if *yes { "yes" } else { "no" }),
            Self::Integer(value) => write!(f, "{value}"),
            Self::Real(value) => write!(f, "{value}"),
            Self::Text(text) | Self::Fraction(text) | Self::Game(text) => f.write_str(text),
            Self::List(items) => f.write_str(&items.iter().map(part).collect::<Vec<_>>().join(", ")),
            Self::Record(facts) => {
                let pairs = facts.iter().map(|fact| format!("{}: {}", fact.key, part(&fact.datum)));
                f.write_str(&pairs.collect::<Vec<_>>().join(", "))
            }
        }
    }
}

impl Serialize for Datum {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => out.serialize_unit(),
            Self::Bool(yes) => out.serialize_bool(*yes),
            Self::Integer(value) => match i64::try_from(value) {
                Ok(small) if small.unsigned_abs() <= 1 << 53 => out.serialize_i64(small),
                _ => out.collect_str(value),
            },
            Self::Real(value) => out.serialize_f64(*value),
            Self::Text(text) | Self::Fraction(text) | Self::Game(text) => out.serialize_str(text),
            Self::List(items) => out.collect_seq(items),
            Self::Record(facts) => facts.serialize(out),
        }
    }
}

impl Serialize for Facts {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.iter().map(|fact| (&fact.key, &fact.datum)))
    }
}

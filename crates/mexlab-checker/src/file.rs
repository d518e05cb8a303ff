//! The three kinds of certificate as JSON. Each file names its format and its version.

use std::{
    fmt,
    io::{self, Write},
    marker::PhantomData,
};

use mexlab_core::{Budget, Error, Result};
use serde::{
    Deserialize, Deserializer, Serialize,
    de::{
        DeserializeOwned, DeserializeSeed, IgnoredAny, IntoDeserializer, MapAccess, Visitor,
        value::MapAccessDeserializer,
    },
};
use serde_json::Value;

use crate::{Checked, Proved, Theorem, Walked, flaw};

const CERTIFICATE: &str = "mexlab-certificate";
const THEOREM: &str = "mexlab-theorem";

/// A claim that can be checked from the rules alone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Certificate {
    /// One game, which the checker walks.
    Walked(Walked),
    /// One game, with a proof.
    Proved(Proved),
    /// A family.
    Theorem(Theorem),
}

#[derive(Serialize)]
struct Stored<'a> {
    format: &'a str,
    version: u32,
    #[serde(flatten)]
    content: &'a Certificate,
}

#[derive(Deserialize)]
struct Head {
    #[serde(default)]
    format: Value,
    #[serde(default)]
    version: Value,
}

/// The entries of a file without those of its head, so that the content's own type can refuse any key that is
/// unknown or given twice.
struct Headless<M>(M);

impl<'de, M: MapAccess<'de>> MapAccess<'de> for Headless<M> {
    type Error = M::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, M::Error> {
        while let Some(key) = self.0.next_key::<String>()? {
            if key != "format" && key != "version" {
                return seed.deserialize(key.into_deserializer()).map(Some);
            }
            self.0.next_value::<IgnoredAny>()?;
        }
        Ok(None)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, M::Error> {
        self.0.next_value_seed(seed)
    }
}

/// What a file holds besides its head.
fn content<T: DeserializeOwned>(json: &str) -> serde_json::Result<T> {
    struct Content<T>(PhantomData<T>);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for Content<T> {
        type Value = T;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<M: MapAccess<'de>>(self, map: M) -> Result<T, M::Error> {
            T::deserialize(MapAccessDeserializer::new(Headless(map)))
        }
    }

    serde_json::Deserializer::from_str(json).deserialize_map(Content(PhantomData))
}

impl Certificate {
    /// Writes it as JSON. A proof is long, and goes on one line.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let stored = |format, version| Stored { format, version, content: self };
        match self {
            Self::Walked(_) => serde_json::to_writer_pretty(&mut *out, &stored(CERTIFICATE, 1))?,
            Self::Proved(_) => serde_json::to_writer(&mut *out, &stored(CERTIFICATE, 2))?,
            Self::Theorem(_) => serde_json::to_writer(&mut *out, &stored(THEOREM, 1))?,
        }
        writeln!(out)
    }

    /// Reads the JSON of the file called `name`. What it claims may still be false.
    pub fn read(json: &str, name: &str) -> Result<Self> {
        let bad = |why: String| Error::input(format!("{name} is not a valid certificate: {why}"));
        let head: Head = serde_json::from_str(json).map_err(|cause| bad(cause.to_string()))?;
        let version = head.version;
        let read = match (head.format.as_str(), version.as_u64()) {
            (Some(CERTIFICATE), Some(1)) => content(json).map(Self::Walked),
            (Some(CERTIFICATE), Some(2)) => content(json).map(Self::Proved),
            (Some(THEOREM), Some(1)) => content(json).map(Self::Theorem),
            (Some(CERTIFICATE), _) => {
                return Err(bad(format!("this mexlab reads format versions 1 and 2, not {version}")));
            }
            (Some(THEOREM), _) => {
                return Err(bad(format!("this mexlab reads format version 1, not {version}")));
            }
            _ => return Err(bad(format!("its `format` is not \"{CERTIFICATE}\" or \"{THEOREM}\""))),
        };
        match read.map_err(|cause| bad(cause.to_string()))? {
            Self::Walked(claim) if let Some(fault) = claim.fault() => Err(bad(fault.to_owned())),
            certificate => Ok(certificate),
        }
    }

    /// Checks the claim.
    pub fn check(&self, budget: &Budget) -> Checked<()> {
        match self {
            Self::Walked(claim) => claim.verify(budget)?.map_or(Ok(()), |why| flaw(why.to_string())),
            Self::Proved(claim) => claim.check(budget),
            Self::Theorem(theorem) => theorem.check(budget),
        }
    }
}

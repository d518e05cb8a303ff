//! How an answer is known.

use std::fmt;

use crate::{Error, Facts, Result};

/// The strength of a claim, from strongest to weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Status {
    /// From the rules, or by a theorem whose conditions were checked.
    Proved,
    /// By a closed form that is confirmed only by computation; the note names the range.
    Formula,
    /// A pattern in a finite prefix.
    Observed,
    /// By sampling, with a seed and an error.
    Estimated,
    /// The budget ran out; the answer holds what was learnt.
    Unknown,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Proved => "proved",
            Self::Formula => "formula",
            Self::Observed => "observed",
            Self::Estimated => "estimated",
            Self::Unknown => "unknown",
        })
    }
}

/// The grounds of an answer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Claim {
    /// How strong the grounds are.
    pub status: Status,
    /// The algorithm, as `--method` spells it.
    pub method: &'static str,
    /// The theorem used, the range checked, or why the work stopped.
    pub note: Option<String>,
}

// Users of `mexlab` read claims, and only its own crates make them.
#[doc(hidden)]
impl Claim {
    /// A claim with no note.
    pub fn new(status: Status, method: &'static str) -> Self {
        Self { status, method, note: None }
    }

    /// A claim that follows from the rules or from a theorem.
    pub fn proved(method: &'static str) -> Self {
        Self::new(Status::Proved, method)
    }

    /// A closed form, with the range in which computation confirms it.
    pub fn formula(method: &'static str, confirmed: impl fmt::Display) -> Self {
        Self::new(Status::Formula, method).noting(format!("confirmed by computation for {confirmed}"))
    }

    /// The claim of a partial answer, if `error` is a stop. Any other error is passed on. A method that the
    /// error names takes the place of `method`.
    pub fn stopped(method: &'static str, error: Error) -> Result<Self> {
        if !error.is_stop() {
            return Err(error);
        }
        let help = error.help().map(|help| format!("; {help}")).unwrap_or_default();
        Ok(Self::new(Status::Unknown, error.method().unwrap_or(method)).noting(format!("{error}{help}")))
    }

    /// The claim of work that either ended or was stopped.
    pub fn after(self, work: Result<()>) -> Result<Self> {
        let method = self.method;
        work.map(|()| self).or_else(|error| Self::stopped(method, error))
    }

    /// Names the method.
    #[must_use]
    pub fn by(self, method: &'static str) -> Self {
        Self { method, ..self }
    }

    /// Sets the note.
    #[must_use]
    pub fn noting(self, note: impl Into<String>) -> Self {
        Self { note: Some(note.into()), ..self }
    }

    /// The claim of an answer that rests on both.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        if other.status > self.status { other } else { self }
    }

    /// Attaches this claim to a value.
    pub fn of<T>(self, value: T) -> Known<T> {
        Known { value, claim: self }
    }

    /// The facts `status`, `method` and `note`.
    pub fn facts(&self) -> Facts {
        Facts::new()
            .with("status", self.status.to_string())
            .shown_as(format!("{} ({})", self.status, self.method))
            .with("method", self.method)
            .hidden()
            .with_some("note", self.note.clone())
    }
}

/// A value with its grounds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Known<T> {
    /// The answer.
    pub value: T,
    /// How it is known.
    pub claim: Claim,
}

impl<T> Known<T> {
    /// Something derived from the value, on the same grounds.
    pub fn map<U>(self, derive: impl FnOnce(T) -> U) -> Known<U> {
        self.claim.of(derive(self.value))
    }
}

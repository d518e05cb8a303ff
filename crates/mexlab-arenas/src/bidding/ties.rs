//! Who takes a tied auction.

use mexlab_core::{Error, Result};
use serde::Deserialize;

use crate::Description;

/// An automaton that follows the auctions and names who takes a tie.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Transducer {
    /// In each state, player 1 or 2.
    takes: Vec<usize>,
    /// The state, counted from 1, after an outright win of player 1, one of player 2, and a tie.
    next: Vec<[usize; 3]>,
}

/// A tie-breaking mechanism with no chance in it.
#[derive(Clone, Debug)]
pub enum Ties {
    /// The state is the holder of a marker. He takes the tie and hands the marker over, or declines and keeps it.
    Advantage,
    /// An automaton decides.
    Transducer(Transducer),
}

impl Ties {
    /// The names that [`Self::named`] knows.
    pub const NAMES: [&str; 7] =
        ["advantage", "alternating", "by-round", "fixed-1", "fixed-2", "last-loser", "last-winner"];

    /// The mechanism of this name. In those with two states, the state is the player who takes the next tie.
    pub fn named(name: &str) -> Option<Self> {
        let (takes, next) = match name {
            "advantage" => return Some(Self::Advantage),
            "alternating" => (vec![1, 2], vec![[1, 1, 2], [2, 2, 1]]),
            "by-round" => (vec![1, 2], vec![[2; 3], [1; 3]]),
            "fixed-1" => (vec![1], vec![[1; 3]]),
            "fixed-2" => (vec![2], vec![[1; 3]]),
            "last-loser" => (vec![1, 2], vec![[2, 1, 2], [2, 1, 1]]),
            "last-winner" => (vec![1, 2], vec![[1, 2, 1], [1, 2, 2]]),
            _ => return None,
        };
        Some(Self::Transducer(Transducer { takes, next }))
    }

    /// Takes `transducer`, if it is there.
    pub fn read(keys: &mut Description) -> Result<Option<Self>> {
        let Some(found) = keys.take::<Transducer>("transducer")? else { return Ok(None) };
        let states = 1..=found.takes.len();
        if states.is_empty() || found.takes.iter().any(|player| !(1..=2).contains(player)) {
            return Err(Error::input("`transducer`: `takes` names player 1 or 2 for each state"));
        }
        if found.next.len() != found.takes.len()
            || found.next.as_flattened().iter().any(|state| !states.contains(state))
        {
            return Err(Error::input(
                "`transducer`: `next` has three states, counted from 1, for each state",
            ));
        }
        Ok(Some(Self::Transducer(found)))
    }

    /// The number of states.
    pub fn states(&self) -> usize {
        match self {
            Self::Advantage => 2,
            Self::Transducer(transducer) => transducer.takes.len(),
        }
    }

    /// The state after `winner` outbids the other.
    pub(super) fn after_win(&self, state: usize, winner: usize) -> usize {
        match self {
            Self::Advantage => state,
            Self::Transducer(transducer) => transducer.next[state][winner] - 1,
        }
    }

    /// Who decides a tie, and his choices, each as who takes it and the state after.
    pub(super) fn after_tie(&self, state: usize) -> (usize, [(usize, usize); 2]) {
        match self {
            Self::Advantage => (state, [(state, 1 - state), (1 - state, state)]),
            Self::Transducer(Transducer { takes, next }) => {
                (takes[state] - 1, [(takes[state] - 1, next[state][2] - 1); 2])
            }
        }
    }
}

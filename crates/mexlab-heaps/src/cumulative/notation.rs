//! A cumulative game as text: a set of moves, or a table of `MOVE:REWARD`.

use std::{collections::BTreeMap, fmt};

use mexlab_core::{IBig, Result, Text, UBig, ops::Abs, written_set};

use super::{Cumulative, MAX_REWARD};

/// The moves in increasing order, each with its reward.
pub fn read_moves(text: Text) -> Result<Vec<(UBig, IBig)>> {
    if !text.as_str().contains(':') || text.as_str().starts_with('@') {
        return Ok(text.set("a move")?.into_iter().map(|take| (take.clone(), take.into())).collect());
    }
    let mut moves = BTreeMap::new();
    for item in text
        .inside_brackets()
        .unwrap_or(text)
        .split(&[',', ';', '\n'])?
        .into_iter()
        .filter(|item| !item.is_empty())
    {
        let [take, reward] = item.split(&[':'])?[..] else {
            return Err(item.error("in a table of rewards, write each move as MOVE:REWARD"));
        };
        let points = reward.integer()?;
        if points.clone().abs() > MAX_REWARD.into() {
            return Err(reward.error("a reward is past the limit of 10^15"));
        }
        if moves.insert(take.positive("a move")?, points.clone()).is_some_and(|other| other != points) {
            return Err(item.error(format!("the move {take} has two rewards")));
        }
    }
    Ok(moves.into_iter().collect())
}

impl fmt::Display for Cumulative {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.moves().iter().all(|(take, reward)| IBig::from(take.clone()) == *reward) {
            return write!(
                f,
                "cumulative({})",
                written_set(self.moves().iter().map(|(take, _)| take.clone()))
            );
        }
        let table: Vec<String> =
            self.moves().iter().map(|(take, reward)| format!("{take}:{reward}")).collect();
        write!(f, "cumulative({})", table.join(","))
    }
}

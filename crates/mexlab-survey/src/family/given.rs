//! A family whose members are written out one by one.

use std::ops::Range;

use super::Family;
use crate::Batch;

/// One ruleset of a list.
pub struct Member {
    /// The ruleset as it is typed.
    pub name: String,
    /// Its increasing moves, or Left's and then Right's. A game that is no subtraction game has none.
    pub moves: Vec<usize>,
    /// How many of the moves are on the first side.
    pub split: usize,
}

/// The rulesets of a list, in its order. The variable `row` counts them from 1.
pub struct Given(pub Vec<Member>);

impl Family for Given {
    fn variables(&self) -> Vec<String> {
        vec!["row".to_owned()]
    }

    fn count(&self) -> u64 {
        self.0.len() as u64
    }

    fn fill(&self, numbers: Range<u64>, batch: &mut Batch) {
        for number in numbers {
            let member = &self.0[number as usize];
            batch.push(number, &[number as i64 + 1], member.moves.iter().copied(), member.split);
        }
    }

    fn name(&self, row: &[i64]) -> String {
        self.0[row[0] as usize - 1].name.clone()
    }
}

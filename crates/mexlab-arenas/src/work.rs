//! Counting small steps against a budget, without reading the clock for each.

use mexlab_core::{Budget, Error, Result, Task};

const BATCH: u64 = 1 << 16;

pub(crate) struct Work {
    pub budget: Budget,
    task: Task,
    pub spent: u64,
    reported: u64,
    /// The count at which the present attempt is given up.
    pub limit: u64,
}

impl Work {
    pub fn new(budget: &Budget) -> Self {
        let task = budget.task("steps", None);
        Self { budget: budget.clone(), task, spent: 0, reported: 0, limit: u64::MAX }
    }

    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<()> {
        self.spent += steps as u64;
        if self.spent > self.limit {
            return Err(Error::budget("the steps allowed ran out"));
        }
        if self.spent - self.reported >= BATCH {
            self.task.advance(self.spent - std::mem::replace(&mut self.reported, self.spent))?;
        }
        Ok(())
    }

    /// Runs `job` for at most `steps`, and gives nothing if that is too few.
    pub fn attempt<T>(&mut self, steps: u64, job: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        let limit = self.spent.saturating_add(steps);
        let outer = std::mem::replace(&mut self.limit, limit);
        let outcome = job(self);
        self.limit = outer;
        if outcome.is_err() && self.spent > limit { Ok(None) } else { outcome.map(Some) }
    }
}

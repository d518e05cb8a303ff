//! Matrix subtraction games for any number of players, solved by classical and by quantum queries.
//!
//! Players move in a cycle. Who is stuck gets 0, the next player 1, and so on. The quantum methods are
//! simulated amplitude by amplitude, so they are slower than the classical one: only their counts of
//! queries model a quantum machine.

mod matrix;
mod search;
mod study;
#[cfg(test)]
mod tests;

use mexlab_core::{Budget, Error, Result};

use self::search::Register;
pub use self::{
    matrix::{MAX_HEAP, Matrix},
    search::{Plan, circuit, qubits},
    study::{Comparison, MatrixGame, RowSearch},
};

/// A way to search the rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Read each row from column 0, until the best possible payoff turns up.
    Classical,
    /// Grover search for ever better moves, with a small chance of error.
    Grover,
    /// One search of certain success in each row, which must have at most one 1.
    Exact,
}

/// What a method found for the heaps from 0, and what that cost.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Run {
    /// The payoff of the player to move.
    pub payoffs: Vec<u32>,
    /// The heap that a best move reaches. A quantum search finds none where every move pays 0.
    pub best_moves: Vec<Option<usize>>,
    /// The queries spent up to and including each row.
    pub queries: Vec<u64>,
}

/// What moving to a heap pays, from what it pays the next player.
pub fn gain(next: u32, players: u32) -> u32 {
    next.checked_sub(1).unwrap_or(players - 1)
}

/// The only way from a search to the matrix. It counts every use.
struct Oracle<'a> {
    ones: Vec<usize>,
    /// The 1s that pay more than the search has found so far.
    marked: Vec<usize>,
    queries: u64,
    budget: &'a Budget,
    /// Amplitudes touched since the budget was last checked.
    work: usize,
}

impl Oracle<'_> {
    fn mark(&mut self, wanted: impl Fn(usize) -> bool) {
        self.marked = self.ones.iter().copied().filter(|&column| wanted(column)).collect();
    }

    /// Reads one entry.
    fn is_marked(&mut self, column: usize) -> bool {
        self.queries += 1;
        self.marked.binary_search(&column).is_ok()
    }

    /// Reads the entries from `from` on, and stops after the first marked one.
    fn scan(&mut self, from: usize, columns: usize) -> Option<usize> {
        let found = self.marked.iter().copied().find(|&column| column >= from);
        self.queries += (found.map_or(columns, |column| column + 1) - from) as u64;
        found
    }

    /// Runs the steps of `plan` from equal amplitudes.
    fn amplify(&mut self, register: &mut Register, columns: usize, plan: Plan) -> Result<()> {
        register.reset(columns);
        for _ in 0..plan.steps {
            register.turn_marked(&self.marked, plan.phase);
            register.diffuse(plan.phase);
            (self.queries, self.work) = (self.queries + 1, self.work + columns);
            if self.work > 1 << 20 {
                self.work = 0;
                self.budget.check()?;
            }
        }
        Ok(())
    }
}

/// The chance that a search by `plan` among this many columns ends on a marked one.
pub fn success(columns: usize, marked: &[usize], plan: Plan, budget: &Budget) -> Result<f64> {
    budget.admit(16.0 * columns as f64, "the list of amplitudes")?;
    let mut oracle = Oracle { ones: Vec::new(), marked: marked.to_vec(), queries: 0, budget, work: 0 };
    let mut register = Register::default();
    oracle.amplify(&mut register, columns, plan)?;
    Ok(marked.iter().fold(0.0, |sum, &column| sum + register.probability(column)))
}

/// A simulated quantum machine.
struct Machine {
    register: Register,
    random: fastrand::Rng,
}

impl Machine {
    /// Amplifies, measures, and checks the result with one more query.
    fn try_once(&mut self, oracle: &mut Oracle, columns: usize, plan: Plan) -> Result<Option<usize>> {
        oracle.amplify(&mut self.register, columns, plan)?;
        Ok(Some(self.register.measure(self.random.f64())).filter(|&column| oracle.is_marked(column)))
    }

    /// Searches for one of an unknown number of marks, after Boyer, Brassard, Høyer and Tapp.
    fn search(&mut self, oracle: &mut Oracle, columns: usize) -> Result<Option<usize>> {
        let (root, start, mut range) = ((columns as f64).sqrt(), oracle.queries, 1.0_f64);
        while ((oracle.queries - start) as f64) < 9.0 * root {
            let plan = Plan::ordinary(self.random.u64(0..range.ceil() as u64));
            if let Some(column) = self.try_once(oracle, columns, plan)? {
                return Ok(Some(column));
            }
            range = root.min(1.2 * range);
        }
        Ok(None)
    }
}

impl Run {
    /// Fills the rows up to `last` for two or more `players`. After a stop it holds the rows that were done.
    pub fn fill(
        &mut self,
        matrix: &Matrix,
        last: usize,
        players: u32,
        method: Method,
        seed: u64,
        budget: &Budget,
    ) -> Result<()> {
        if method == Method::Exact
            && let Some(row) = matrix.crowded_row(last)
        {
            let error = Error::input(format!(
                "the exact method needs a restricted game, but heap {row} has two moves"
            ));
            return Err(error.with_help("use --method grover"));
        }
        budget.admit(400.0 * last as f64, "the table")?;
        *self = Self { payoffs: vec![0], best_moves: vec![None], queries: vec![0] };
        let mut oracle = Oracle { ones: Vec::new(), marked: Vec::new(), queries: 0, budget, work: 0 };
        let mut machine = Machine { register: Register::default(), random: fastrand::Rng::with_seed(seed) };
        let (task, tries) =
            (budget.task("rows", Some(last as u64)), (2.0 * (last as f64).log2()).ceil().max(1.0) as u32);
        for heap in 1..=last {
            let pays = |column: usize| gain(self.payoffs[column], players);
            oracle.ones = matrix.row(heap);
            let mut best: Option<usize> = None;
            while best.is_none_or(|best| pays(best) < players - 1 && method != Method::Exact) {
                let least = best.map_or((method == Method::Grover).into(), |best| pays(best) + 1);
                oracle.mark(|column| pays(column) >= least);
                let found = match method {
                    Method::Classical => oracle.scan(best.map_or(0, |best| best + 1), heap),
                    Method::Exact => machine.try_once(&mut oracle, heap, Plan::exact(heap))?,
                    Method::Grover => {
                        (0..tries).find_map(|_| machine.search(&mut oracle, heap).transpose()).transpose()?
                    }
                };
                let Some(column) = found else { break };
                best = Some(column);
            }
            self.payoffs.push(best.map_or(0, pays));
            self.best_moves.push(best);
            self.queries.push(oracle.queries);
            task.advance(1)?;
        }
        Ok(())
    }
}

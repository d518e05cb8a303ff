//! The methods side by side on one game, and a single search seen closely.

use mexlab_core::{Budget, Claim, Error, Result, Status};

use super::{Matrix, Method, Plan, Run, circuit, gain, qubits, success};

/// Unasked, the bounded-error method runs only up to this heap: its simulation grows like n^2.5.
const GROVER_UNASKED: usize = 1024;

/// The same for the exact method.
const EXACT_UNASKED: usize = 16 * GROVER_UNASKED;

const NO_SPEED_UP: &str = "the simulation is no speed-up: only the counts model a quantum machine";

impl Method {
    /// Each method with its name.
    pub const ALL: [(&str, Self); 3] =
        [("classical", Self::Classical), ("grover", Self::Grover), ("exact", Self::Exact)];

    /// Its name.
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].0
    }
}

impl Run {
    /// The queries spent in all.
    pub fn spent(&self) -> u64 {
        self.queries.last().copied().unwrap_or(0)
    }
}

/// A matrix game with its number of players.
#[derive(Clone, Debug)]
pub struct MatrixGame {
    /// The moves.
    pub matrix: Matrix,
    /// At least 2.
    pub players: u32,
}

/// What some methods found for the same heaps.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// The classical run comes first.
    pub runs: Vec<(Method, Run)>,
    /// The grounds of [`Comparison::answer`].
    pub claim: Claim,
    answer: usize,
}

impl Comparison {
    /// The run of the method asked for, or else the classical one.
    pub fn answer(&self) -> &Run {
        &self.runs[self.answer].1
    }

    /// The heaps at which `run` differs from the classical one.
    pub fn disagreements(&self, run: &Run) -> Vec<usize> {
        let pairs = run.payoffs.iter().zip(&self.runs[0].1.payoffs);
        pairs.enumerate().filter(|(_, (own, classical))| own != classical).map(|(heap, _)| heap).collect()
    }
}

/// The first search of a row.
#[derive(Clone, Debug)]
pub struct RowSearch {
    /// The columns searched: the row's own, or all that the qubits of a circuit can name.
    pub columns: usize,
    /// The columns sought.
    pub marked: Vec<usize>,
    /// The steps and their phase.
    pub plan: Plan,
    /// The chance of measuring a marked column.
    pub success: f64,
    /// The search in OpenQASM 3, if that was asked for.
    pub circuit: Option<String>,
    /// The grounds.
    pub claim: Claim,
}

impl MatrixGame {
    /// Solves the heaps up to `last` classically, and by the method `asked` or else by all that are quick.
    /// A run that meets the budget keeps the heaps that it reached.
    pub fn compare(
        &self,
        last: usize,
        asked: Option<Method>,
        seed: u64,
        budget: &Budget,
    ) -> Result<Comparison> {
        let wanted = |&method: &Method| match (method, asked) {
            (Method::Classical, _) => true,
            (_, Some(asked)) => method == asked,
            (Method::Grover, None) => last <= GROVER_UNASKED,
            (Method::Exact, None) => last <= EXACT_UNASKED && self.matrix.crowded_row(last).is_none(),
        };
        let main = asked.unwrap_or(Method::Classical);
        let mut runs = Vec::new();
        let mut stop = None;
        for method in Method::ALL.map(|(_, method)| method).into_iter().filter(wanted) {
            let mut run = Run::default();
            if let Err(error) = run.fill(&self.matrix, last, self.players, method, seed, budget) {
                stop = Some(Claim::stopped(main.name(), error)?);
            }
            runs.push((method, run));
        }
        let answer = if asked.is_some() { runs.len() - 1 } else { 0 };
        let mut found = Comparison { runs, claim: Claim::proved(main.name()), answer };
        if main == Method::Grover || !found.disagreements(found.answer()).is_empty() {
            found.claim = Claim::new(Status::Estimated, main.name());
        }
        if found.runs.len() > 1 {
            found.claim = found.claim.noting(NO_SPEED_UP);
        }
        found.claim = stop.unwrap_or(found.claim);
        Ok(found)
    }

    /// Simulates the first search of a row, from 1 on. Grover's takes `steps` steps, or else the best number.
    pub fn search_row(
        &self,
        row: usize,
        method: Method,
        steps: Option<u64>,
        as_circuit: bool,
        budget: &Budget,
    ) -> Result<RowSearch> {
        let qubits = qubits(row);
        let columns = if as_circuit { 1 << qubits } else { row };
        let mut marked = self.matrix.row(row);
        let plan = match method {
            Method::Classical => {
                return Err(Error::input("--row shows a quantum search: use --method grover or exact"));
            }
            Method::Exact if steps.is_some() => {
                return Err(Error::input("the exact method fixes its own --steps"));
            }
            Method::Exact if marked.len() > 1 => {
                return Err(Error::input(format!(
                    "the exact method needs a restricted game, but heap {row} has two moves"
                )));
            }
            Method::Exact => Plan::exact(columns),
            Method::Grover => {
                let mut below = Run::default();
                below.fill(&self.matrix, row - 1, self.players, Method::Classical, 0, budget)?;
                marked.retain(|&column| gain(below.payoffs[column], self.players) > 0);
                steps.map_or(Plan::best(columns, marked.len()), Plan::ordinary)
            }
        };
        if as_circuit {
            let lines = f64::from(qubits) * (marked.len() + 1) as f64 * plan.steps as f64;
            budget.admit(80.0 * lines, "the circuit")?;
        }
        let circuit = as_circuit.then(|| circuit(qubits, &marked, plan));
        let success = success(columns, &marked, plan, budget)?.min(1.0);
        let claim = Claim::proved(method.name()).noting(NO_SPEED_UP);
        Ok(RowSearch { columns, marked, plan, success, circuit, claim })
    }
}

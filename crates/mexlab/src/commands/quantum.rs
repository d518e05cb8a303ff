//! `quantum`: a matrix game by classical and by quantum queries.

use std::path::Path;

use mexlab_core::{Claim, Datum, Error, Facts, Result, Source, Status, file, units::grouped};
use mexlab_heaps::quantum::{self, MAX_HEAP, Matrix, Method, Plan, Run};
use mexlab_plot::{Axis, Figure, Panel, Series};

use super::Command;
use crate::{
    Options, Report,
    flags::{Flag, PLOT, SEED},
};

const TO: Flag = Flag::valued("to", "N", "The last heap; a matrix has its last row by default");
const PLAYERS: Flag = Flag::valued("players", "K", "The number of players, who move in a cycle [default: 2]");
const METHOD: Flag =
    Flag::valued("method", "NAME", "classical, grover or exact; by default all that apply, side by side");
const ROW: Flag = Flag::valued("row", "J", "Show one search of this row, with its chance of success");
const STEPS: Flag =
    Flag::valued("steps", "R", "With --row, take this many Grover steps in place of the best number");
const QASM: Flag = Flag::switch("qasm", "With --row, print the search as an OpenQASM 3 circuit");

pub(super) const COMMANDS: &[Command] = &[Command {
    name: "quantum",
    about: "Count classical and simulated quantum queries for a game",
    operands: &[("GAME", "A set of moves, or a file with a matrix or with moves such as `3: 0, 2`")],
    flags: &[&TO, &PLAYERS, &METHOD, &SEED, &ROW, &STEPS, &QASM, &PLOT],
    examples: &[
        "mexlab quantum 1,3,4 --to 9 --players 3 --method grover --seed 1",
        "mexlab quantum 1 --to 100",
        "mexlab quantum 3,8 --row 8 --qasm",
    ],
    run: |operands, options| run(operands[0], options),
}];

const METHODS: [(&str, Method); 3] =
    [("classical", Method::Classical), ("grover", Method::Grover), ("exact", Method::Exact)];

/// Unasked, the bounded-error method runs only up to this heap: its simulation grows like n^2.5.
const GROVER_UNASKED: usize = 1024;

const NO_SPEED_UP: &str = "the simulation is no speed-up: only the counts model a quantum machine";

fn name_of(method: Method) -> &'static str {
    METHODS.iter().find(|(_, known)| *known == method).map_or("", |(name, _)| name)
}

fn read_game(typed: &str) -> Result<Matrix> {
    let source = Source::new(typed);
    let text = source.text();
    let path = typed.strip_prefix('@');
    let is_set = || text.set("a move").is_ok();
    // A set holds no 0 and no colon, so only a matrix of nothing but 1s could pass for one.
    let is_matrix = match path {
        Some(path) => {
            let content = file::read(path.as_ref())?;
            !is_set() || content.text().lines().count() > 1 && Matrix::read(content.text()).is_ok()
        }
        None => {
            typed == "-"
                || !is_set()
                    && (Path::new(typed).exists()
                        || Path::new(typed)
                            .extension()
                            .is_some_and(|ending| ending.to_string_lossy().starts_with(char::is_alphabetic)))
        }
    };
    if is_matrix {
        return Matrix::read(file::read(path.unwrap_or(typed).as_ref())?.text());
    }
    if path.is_none() && text.as_str().contains(':') {
        return Matrix::read(text);
    }
    Ok(Matrix::Set(text.set("a move")?.into_iter().map_while(|take| take.try_into().ok()).collect()))
}

struct Request<'a> {
    matrix: Matrix,
    players: u32,
    method: Option<Method>,
    options: &'a Options,
}

fn run(game: &str, options: &Options) -> Result<Report> {
    let request = Request {
        matrix: read_game(game)?,
        players: options
            .read(&PLAYERS, |typed| typed.bounded("the number of players", 2, u32::MAX.into()))?
            .unwrap_or(2) as u32,
        method: options.choice(&METHOD, &METHODS)?,
        options,
    };
    match options.has(&ROW) {
        true => options.refuse(&[&TO, &SEED, &PLOT], "does not go with --row")?,
        false => options.refuse(&[&STEPS, &QASM], "goes with --row")?,
    }
    let (flag, least) = if options.has(&ROW) { (&ROW, 1) } else { (&TO, 0) };
    let most = request.matrix.last_row().map_or(MAX_HEAP, |last| last as u64);
    let heap = match request.matrix.last_row() {
        Some(last) if !options.has(flag) => last,
        _ => options.need(flag, |typed| typed.bounded("the heap", least, most))? as usize,
    };
    let report = if options.has(&ROW) { request.one_search(heap) } else { request.compare(heap) };
    report.or_else(|error| Ok(Report::new(Claim::stopped("simulation", error)?, Facts::new())))
}

impl Request<'_> {
    /// Solves the heaps up to `last` by the chosen method, or by all, beside the classical one.
    fn compare(&self, last: usize) -> Result<Report> {
        let main = self.method.unwrap_or(Method::Classical);
        if self.method == Some(Method::Classical) {
            self.options.refuse(&[&SEED], "does not go with the classical method, which measures nothing")?;
        }
        let seed = self.options.seed()?;
        let wanted = |method: &Method| match (method, self.method) {
            (Method::Classical, _) => true,
            (_, Some(chosen)) => *method == chosen,
            (Method::Grover, None) => last <= GROVER_UNASKED,
            (Method::Exact, None) => last <= 16 * GROVER_UNASKED && self.matrix.crowded_row(last).is_none(),
        };
        let (mut runs, mut stop) = (Vec::new(), None);
        for method in METHODS.map(|(_, method)| method).into_iter().filter(wanted) {
            let mut run = Run::default();
            if let Err(error) =
                run.fill(&self.matrix, last, self.players, method, seed, self.options.budget())
            {
                stop = Some(Claim::stopped(name_of(main), error)?);
            }
            runs.push((method, run));
        }
        let (classical, chosen) =
            (&runs[0].1, &runs[if self.method.is_some() { runs.len() - 1 } else { 0 }].1);
        let wrong = |run: &Run| {
            (0..run.payoffs.len().min(classical.payoffs.len()))
                .filter(|&heap| run.payoffs[heap] != classical.payoffs[heap])
                .collect::<Vec<_>>()
        };
        let spent = |run: &Run| run.queries.last().copied().unwrap_or(0);
        let (mut table, mut lines) = (Facts::new(), Vec::new());
        for (method, run) in &runs {
            let (name, reached) = (name_of(*method), run.payoffs.len() - 1);
            table = table.with(
                name,
                Facts::new()
                    .with("queries", spent(run))
                    .with("reached", reached)
                    .with("disagreements", wrong(run)),
            );
            let remark = match wrong(run).len() {
                _ if reached < last => format!(", stopped at heap {reached}"),
                _ if *method == Method::Classical => String::new(),
                0 => ", same values".to_owned(),
                count => format!(", WRONG at {count} heaps"),
            };
            lines.push(format!("{name:9} {:>13} queries{remark}", grouped(spent(run))));
        }
        let facts = Facts::new()
            .with("to", last)
            .with("players", self.players)
            .with("values", chosen.payoffs.clone())
            .with("best_moves", chosen.best_moves.clone())
            .with("queries", spent(chosen))
            .hidden()
            .with("comparison", table)
            .shown_as(lines.join("\n"))
            .with("entries", last as u64 * (last as u64 + 1) / 2)
            .with("disagreements", wrong(chosen))
            .hidden_if(wrong(chosen).is_empty())
            .with_some("seed", (runs.len() > 1).then_some(seed));
        let sure = main != Method::Grover && wrong(chosen).is_empty();
        let claim = Claim::new(if sure { Status::Proved } else { Status::Estimated }, name_of(main));
        let claim = stop.unwrap_or(if runs.len() > 1 { claim.noting(NO_SPEED_UP) } else { claim });
        let curve = |(method, run): &(Method, Run)| {
            Series::line(
                name_of(*method),
                run.queries.iter().enumerate().map(|(heap, &queries)| (heap as f64, queries as f64)),
            )
        };
        let figure = self.options.has(&PLOT).then(|| {
            let panel = Panel::chart(
                Axis::log("last heap n"),
                Axis::log("queries for the heaps up to n"),
                runs.iter().map(curve),
            );
            Figure::new(format!("Queries with {} players", self.players), [panel])
        });
        Ok(Report { figure, ..Report::new(claim, facts) })
    }

    /// The first search of a row: on its own columns, or padded to whole qubits for a circuit.
    fn one_search(&self, row: usize) -> Result<Report> {
        let (options, budget, method) =
            (self.options, self.options.budget(), self.method.unwrap_or(Method::Grover));
        let (qubits, mut marked) = (quantum::qubits(row), self.matrix.row(row));
        let columns = if options.has(&QASM) { 1 << qubits } else { row };
        let steps = options.read(&STEPS, |typed| typed.bounded("the number of steps", 0, 1_000_000))?;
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
                marked.retain(|&column| quantum::gain(below.payoffs[column], self.players) > 0);
                steps.map_or(Plan::best(columns, marked.len()), Plan::ordinary)
            }
        };
        let mut circuit = None;
        if options.has(&QASM) {
            budget.admit(
                80.0 * f64::from(qubits) * (marked.len() + 1) as f64 * plan.steps as f64,
                "the circuit",
            )?;
            circuit = Some(quantum::circuit(qubits, &marked, plan));
        }
        let success = quantum::success(columns, &marked, plan, budget)?.min(1.0);
        let facts = Facts::new()
            .with("row", row)
            .with("columns", columns)
            .with("marked", Datum::list(marked))
            .with("steps", plan.steps)
            .with("phase", plan.phase)
            .shown_as(format!("{:.9}", plan.phase))
            .with("probability", success)
            .shown_as(format!("{success:.9}"))
            .with_some("qasm", circuit.clone());
        Ok(Report {
            document: circuit,
            ..Report::new(Claim::proved(name_of(method)).noting(NO_SPEED_UP), facts)
        })
    }
}

//! `quantum`: a matrix game by classical and by quantum queries.

use std::path::Path;

use mexlab_core::{Datum, Facts, Result, file, units::grouped};
use mexlab_heaps::quantum::{MAX_HEAP, Matrix, MatrixGame, Method, Run};
use mexlab_plot::{Axis, Figure, Panel, Series};

use super::{Command, arena::or_stopped};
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

fn has_extension(typed: &str) -> bool {
    Path::new(typed)
        .extension()
        .is_some_and(|ending| ending.to_string_lossy().starts_with(char::is_alphabetic))
}

fn read_game(typed: &str, options: &Options) -> Result<Matrix> {
    let source = options.operand(typed);
    let text = source.text();
    let path = typed.strip_prefix('@');
    let is_set = || text.set("a move").is_ok();
    // A set holds no 0 and no colon, so only a matrix of nothing but 1s could pass for one.
    let is_matrix = match path {
        Some(path) => {
            let content = file::read(path.as_ref(), options.budget())?;
            !is_set() || content.text().lines().count() > 1 && Matrix::read(content.text()).is_ok()
        }
        None => typed == "-" || !is_set() && (Path::new(typed).exists() || has_extension(typed)),
    };
    if is_matrix {
        return Matrix::read(file::read(path.unwrap_or(typed).as_ref(), options.budget())?.text());
    }
    if path.is_none() && text.as_str().contains(':') {
        return Matrix::read(text);
    }
    Ok(Matrix::Set(text.set("a move")?.into_iter().map_while(|take| take.try_into().ok()).collect()))
}

fn run(game: &str, options: &Options) -> Result<Report> {
    let matrix = read_game(game, options)?;
    let players =
        options.read(&PLAYERS, |typed| typed.bounded("the number of players", 2, u32::MAX.into()))?;
    let game = MatrixGame { matrix, players: players.unwrap_or(2) as u32 };
    let method = options.choice(&METHOD, &Method::ALL)?;
    let heap = |flag, least| {
        let most = game.matrix.last_row().map_or(MAX_HEAP, |last| last as u64);
        match game.matrix.last_row() {
            Some(last) if !options.has(flag) => Ok(last),
            _ => options.need(flag, |typed| Ok(typed.bounded("the heap", least, most)? as usize)),
        }
    };
    if options.has(&ROW) {
        options.refuse(&[&TO, &SEED, &PLOT], "does not go with --row")?;
        return or_stopped("simulation", one_search(&game, heap(&ROW, 1)?, method, options));
    }
    options.refuse(&[&STEPS, &QASM], "goes with --row")?;
    or_stopped("simulation", compare(&game, heap(&TO, 0)?, method, options))
}

fn compare(game: &MatrixGame, last: usize, method: Option<Method>, options: &Options) -> Result<Report> {
    if method == Some(Method::Classical) {
        options.refuse(&[&SEED], "does not go with the classical method, which measures nothing")?;
    }
    let seed = options.seed()?;
    let found = game.compare(last, method, seed, options.budget())?;
    let mut table = Facts::new();
    let mut lines = Vec::new();
    for (method, run) in &found.runs {
        let reached = run.payoffs.len() - 1;
        let wrong = found.disagreements(run);
        let remark = match wrong.len() {
            _ if reached < last => format!(", stopped at heap {reached}"),
            _ if *method == Method::Classical => String::new(),
            0 => ", same values".to_owned(),
            count => format!(", WRONG at {count} heaps"),
        };
        lines.push(format!("{:9} {:>13} queries{remark}", method.name(), grouped(run.spent())));
        let record = Facts::new().with("queries", run.spent()).with("reached", reached);
        table = table.with(method.name(), record.with("disagreements", wrong));
    }
    let answer = found.answer();
    let wrong = found.disagreements(answer);
    let facts = Facts::new()
        .with("to", last)
        .with("players", game.players)
        .with("values", answer.payoffs.clone())
        .with("best_moves", answer.best_moves.clone())
        .with("queries", answer.spent())
        .hidden()
        .with("comparison", table)
        .shown_as(lines.join("\n"))
        .with("entries", last as u64 * (last as u64 + 1) / 2)
        .with("disagreements", wrong.clone())
        .hidden_if(wrong.is_empty())
        .with_some("seed", (found.runs.len() > 1).then_some(seed));
    let figure = options.has(&PLOT).then(|| {
        let curves = found.runs.iter().map(curve);
        let panel =
            Panel::chart(Axis::log("last heap n"), Axis::log("queries for the heaps up to n"), curves);
        Figure::new(format!("Queries with {} players", game.players), [panel])
    });
    Ok(Report { figure, ..Report::new(found.claim, facts) })
}

fn curve((method, run): &(Method, Run)) -> Series {
    let points = run.queries.iter().enumerate().map(|(heap, &queries)| (heap as f64, queries as f64));
    Series::line(method.name(), points)
}

fn one_search(game: &MatrixGame, row: usize, method: Option<Method>, options: &Options) -> Result<Report> {
    let steps = options.read(&STEPS, |typed| typed.bounded("the number of steps", 0, 1_000_000))?;
    let method = method.unwrap_or(Method::Grover);
    let search = game.search_row(row, method, steps, options.has(&QASM), options.budget())?;
    let facts = Facts::new()
        .with("row", row)
        .with("columns", search.columns)
        .with("marked", Datum::list(search.marked))
        .with("steps", search.plan.steps)
        .with("phase", search.plan.phase)
        .shown_as(format!("{:.9}", search.plan.phase))
        .with("probability", search.success)
        .shown_as(format!("{:.9}", search.success))
        .with_some("qasm", search.circuit.clone());
    Ok(Report { document: search.circuit, ..Report::new(search.claim, facts) })
}

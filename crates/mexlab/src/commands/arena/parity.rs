//! `arena parity`, `arena verify` and `arena two-counters`.

use mexlab_arenas::{
    Input, Vertex,
    parity::{self, Algorithm, Counts, Flaw, GameFile, ParityGame, Solution},
};
use mexlab_core::{Budget, Claim, Datum, Error, Facts, Result, Source, Status, file};
use mexlab_plot::{Axis, Figure, Panel, Series};

use super::{AT, or_stopped, table};
use crate::{
    Options, Report,
    commands::Command,
    flags::{Flag, PLOT},
};

const METHOD: Flag = Flag::valued(
    "method",
    "NAME",
    "auto (the default), zielonka, pp, pp+, dp, tl or rtl; all shows the work of each",
);
const ALGORITHM: Flag = Flag::valued("algorithm", "NAME", "Another name for --method");
const NO_PREPROCESS: Flag =
    Flag::switch("no-preprocess", "Give the algorithm the whole game, not one component at a time");
const SOLUTION: Flag = Flag::switch("solution", "Print the solution in PGSolver's format");
const OUT: Flag = Flag::valued("out", "FILE", "Write the solution to FILE in PGSolver's format");
const VERIFY: Flag = Flag::switch("verify", "Check the solution with the independent verifier");
const SUMMARY: Flag = Flag::switch("summary", "Only the counts, with no lists of winners and moves");
const GAME_OUT: Flag = Flag::valued(OUT.name, "FILE", "Write the game to FILE, which may end in .gz or .bz2");
const GROWTH: Flag = Flag::switch("growth", "Show the work of each algorithm on TC(1) to TC(N)");

const GAME: (&str, &str) =
    ("GAME", "A file in PGSolver's format or JSON, perhaps compressed, or - for standard input");

pub(in crate::commands) const COMMANDS: &[Command] = &[
    Command {
        name: "arena parity",
        about: "Solve a parity game, with strategies",
        operands: &[GAME],
        flags: &[&METHOD, &ALGORITHM, &NO_PREPROCESS, &AT, &SOLUTION, &OUT, &VERIFY, &SUMMARY],
        examples: &[
            "mexlab arena two-counters 7 | mexlab arena parity -",
            "mexlab arena two-counters 7 | mexlab arena parity - --method all",
            "echo '0 2 0 1; 1 1 1 0,1;' | mexlab arena parity - --solution",
        ],
        run: |operands, options| or_stopped("auto", solve(operands, options)),
    },
    Command {
        name: "arena verify",
        about: "Check any program's solution of a parity game",
        operands: &[GAME, ("SOLUTION", "A solution in PGSolver's format")],
        flags: &[],
        examples: &[
            "mexlab arena two-counters 3 --out game.pg",
            "mexlab arena parity game.pg --solution | mexlab arena verify game.pg -",
        ],
        run: |operands, options| or_stopped("cycles", verify(operands, options)),
    },
    Command {
        name: "arena two-counters",
        about: "Write the Two Counters parity game, or show how it defeats the algorithms",
        operands: &[("N", "The number of bits in each counter")],
        flags: &[&GAME_OUT, &GROWTH, &PLOT],
        examples: &["mexlab arena two-counters 2", "mexlab arena two-counters 8 --growth --plot growth.svg"],
        run: |operands, options| or_stopped("definition", two_counters(operands, options)),
    },
];

fn read_game(operand: &str, options: &Options) -> Result<GameFile> {
    GameFile::read(&Input::read(operand, options.budget())?)
}

fn size(game: &ParityGame) -> Facts {
    Facts::new().with("vertices", game.graph().size()).with("edges", game.graph().edge_count())
}

fn regions(solution: &Solution) -> Facts {
    Facts::new().with("won_by_even", solution.won_by(0)).with("won_by_odd", solution.won_by(1))
}

/// The counts that mean something for `algorithm`, with the one that it is known by first.
fn work(algorithm: Algorithm, counts: Counts) -> Vec<(&'static str, u64)> {
    let (promotions, dominions) = (("promotions", counts.promotions), ("dominions", counts.dominions));
    match algorithm {
        Algorithm::Zielonka => vec![("calls", counts.calls)],
        Algorithm::Promotion | Algorithm::PromotionPlus => vec![promotions, dominions],
        Algorithm::DelayedPromotion => vec![promotions, ("delayed", counts.delayed), dominions],
        Algorithm::Tangles | Algorithm::RecursiveTangles => vec![("tangles", counts.tangles), dominions],
        _ => vec![("calls", counts.calls), ("tangles", counts.tangles)],
    }
}

fn work_facts(algorithm: Algorithm, counts: Counts) -> Facts {
    let named =
        work(algorithm, counts).into_iter().fold(Facts::new(), |facts, (key, count)| facts.with(key, count));
    named.with("steps", counts.steps)
}

fn solve(operands: &[&str], options: &Options) -> Result<Report> {
    let flag = if options.has(&METHOD) {
        options.refuse(&[&ALGORITHM], "does not go with --method").map(|()| &METHOD)?
    } else {
        &ALGORITHM
    };
    let choices = Vec::from_iter(
        Algorithm::ALL.map(|(name, one)| (name, Some(one))).into_iter().chain([("all", None)]),
    );
    let algorithm = options.choice(flag, &choices)?.unwrap_or(Some(Algorithm::Auto));
    options.path(&OUT).map(file::check_writable).transpose()?;
    let file = read_game(operands[0], options)?;
    let (game, preprocess) = (&file.game, !options.has(&NO_PREPROCESS));
    let Some(algorithm) = algorithm else {
        options.refuse(&[&AT, &SOLUTION, &OUT, &VERIFY, &SUMMARY], "does not go with --method all")?;
        return compare(game, preprocess, options.budget());
    };
    let at = options.read(&AT, |typed| {
        let vertex = file.vertex(typed.bounded("the vertex", 0, u64::MAX)?);
        vertex.ok_or_else(|| typed.error(format!("the game has no vertex {typed}")))
    })?;
    let solved = parity::solve(game, algorithm, preprocess, &options.budget().for_search())?;
    let (solution, start) = (&solved.value.solution, at.or(file.start).unwrap_or(0));
    let winner = solution.winner(start);
    let mut facts = size(game)
        .and(regions(solution))
        .with("start", file.id(start))
        .shown_as(format!(
            "{}, {}",
            file.id(start),
            winner.map_or("not solved", |w| ["won by Even", "won by Odd"][usize::from(w)])
        ))
        .with("winner", winner)
        .hidden()
        .with_some("repeated", Some(file.repeated).filter(|&count| count > 0))
        .and(work_facts(algorithm, solved.value.counts));
    if !options.has(&SUMMARY) {
        let vertices = || game.graph().vertices();
        let dense = file.id(vertices().end - 1) == u64::from(vertices().end - 1);
        facts = facts
            .with("winners", Datum::list(vertices().map(|vertex| solution.winner(vertex))))
            .hidden()
            .with(
                "strategy",
                Datum::list(vertices().map(|vertex| solution.strategy(vertex).map(|next| file.id(next)))),
            )
            .hidden();
        if !dense {
            facts = facts.with("ids", Datum::list(vertices().map(|vertex| file.id(vertex)))).hidden();
        }
    }
    let mut report = Report::new(solved.claim.clone(), facts);
    if options.has(&VERIFY) && solved.claim.status == Status::Proved {
        let flaw = parity::verify(game, solution, &options.budget().without_time_limit())?;
        report.passed = flaw.is_none();
        report.facts = report.facts.and(verdict(&file, solution, flaw));
    }
    // A part of a solution must not replace a whole one.
    if let Some(path) =
        options.path(&OUT).filter(|path| solved.claim.status == Status::Proved || !path.is_file())
    {
        file::write_atomically(path, |out| out.write_all(file.write_solution(solution).as_bytes()))?;
    }
    report.document = options.has(&SOLUTION).then(|| file.write_solution(solution));
    Ok(report)
}

fn compare(game: &ParityGame, preprocess: bool, budget: &Budget) -> Result<Report> {
    let (mut claim, mut records, mut found) = (Claim::proved("all"), Vec::new(), Facts::new());
    let mut rows = vec![["method", "steps", "counts"].map(String::from).to_vec()];
    for (name, algorithm) in Algorithm::ALL {
        let solved = parity::solve(game, algorithm, preprocess, &budget.for_search())?;
        let (counts, finished) = (solved.value.counts, solved.claim.status == Status::Proved);
        let named = work(algorithm, counts).into_iter().map(|(key, count)| format!("{count} {key}"));
        let named: Vec<String> = named.chain((!finished).then(|| "stopped".to_owned())).collect();
        rows.push(vec![name.to_owned(), counts.steps.to_string(), named.join(", ")]);
        records.push(
            Facts::new().with("method", name).with("finished", finished).and(work_facts(algorithm, counts)),
        );
        if finished {
            found = regions(&solved.value.solution);
        }
        claim = claim.and(solved.claim);
        if budget.is_interrupted() {
            break;
        }
    }
    Ok(Report::new(claim, size(game).and(found).with("work", records).shown_as(table(rows))))
}

fn verdict(file: &GameFile, solution: &Solution, flaw: Option<Flaw>) -> Facts {
    let facts = Facts::new().with("valid", flaw.is_none());
    let id = |vertex: Vertex| file.id(vertex);
    let (text, key, datum): (String, _, Datum) = match flaw {
        None => return facts,
        Some(Flaw::Unsolved(v)) => (format!("vertex {} has no winner", id(v)), "vertex", id(v).into()),
        Some(Flaw::NoMove(v)) => {
            (format!("the winner owns vertex {} and has no move", id(v)), "vertex", id(v).into())
        }
        Some(Flaw::NoSuchEdge(from, to)) => (
            format!("the strategy takes {} -> {}, which is no edge", id(from), id(to)),
            "edge",
            vec![id(from), id(to)].into(),
        ),
        Some(Flaw::Leaves(from, to)) => (
            format!("play can leave the winner's region by {} -> {}", id(from), id(to)),
            "edge",
            vec![id(from), id(to)].into(),
        ),
        Some(Flaw::Cycle(cycle)) => {
            let [winner, loser] =
                if solution.winner(cycle[0]) == Some(0) { ["Even", "Odd"] } else { ["Odd", "Even"] };
            let text = format!(
                "{loser} wins a cycle in {winner}'s region, with its top priority at vertex {}",
                id(cycle[0])
            );
            (text, "cycle", Datum::list(cycle.into_iter().map(id)))
        }
    };
    facts.with("flaw", text).with(key, datum)
}

fn verify(operands: &[&str], options: &Options) -> Result<Report> {
    if operands == ["-", "-"] {
        return Err(Error::input("only one of the game and the solution can be standard input"));
    }
    let file = read_game(operands[0], options)?;
    let solution = file.read_solution(&Input::read(operands[1], options.budget())?)?;
    parity::verify(&file.game, &solution, options.budget()).map(|flaw| {
        let passed = flaw.is_none();
        let facts = verdict(&file, &solution, flaw).and(size(&file.game));
        Report {
            passed,
            ..Report::new(Claim::proved("cycles"), if passed { facts.and(regions(&solution)) } else { facts })
        }
    })
}

fn two_counters(operands: &[&str], options: &Options) -> Result<Report> {
    let bits = Source::new(operands[0]).text().bounded("the number of bits", 1, 20_000)? as u32;
    if options.has(&GROWTH) || options.has(&PLOT) {
        options.refuse(&[&GAME_OUT], "does not go with --growth or --plot")?;
        return growth(bits, options);
    }
    options.path(&GAME_OUT).map(file::check_writable).transpose()?;
    let file = parity::two_counters(bits, options.budget())?;
    let report = Report::new(Claim::proved("definition"), size(&file.game));
    if let Some(path) = options.path(&GAME_OUT) {
        return file::write_atomically(path, |out| write!(out, "{file}")).map(|()| report);
    }
    let text = file.to_string();
    Ok(Report { facts: report.facts.clone().with("game", text.clone()), document: Some(text), ..report })
}

/// An algorithm leaves the table after a game that took it this many steps, which is some tenths of a second.
const GROWTH_STEPS: u64 = 50_000_000;

fn growth(bits: u32, options: &Options) -> Result<Report> {
    let budget = options.budget().for_search();
    let algorithms = &Algorithm::ALL[1..];
    let (mut claim, mut sizes) = (Claim::proved("growth"), Vec::new());
    let mut columns: Vec<Vec<Counts>> = vec![Vec::new(); algorithms.len()];
    let running = |column: &Vec<Counts>| column.last().is_none_or(|last| last.steps < GROWTH_STEPS);
    'sizes: for n in 1..=bits {
        if !columns.iter().any(running) {
            break;
        }
        let game = parity::two_counters(n, &budget.without_time_limit())?.game;
        sizes.push(game.graph().size());
        for (&(_, algorithm), column) in
            algorithms.iter().zip(&mut columns).filter(|(_, column)| running(column))
        {
            let solved = parity::solve(&game, algorithm, false, &budget)?;
            claim = claim.and(solved.claim);
            if claim.status != Status::Proved {
                break 'sizes;
            }
            column.push(solved.value.counts);
        }
    }
    if claim.status == Status::Proved && columns.iter().any(|column| column.len() < bits as usize) {
        claim = claim.noting("a column ends after the first game that takes 50 million steps");
    }
    let names = || algorithms.iter().map(|(name, _)| *name);
    let counts: Vec<Vec<u64>> = algorithms
        .iter()
        .zip(&columns)
        .map(|(&(_, algorithm), column)| column.iter().map(|&counts| work(algorithm, counts)[0].1).collect())
        .collect();
    let header = ["N", "vertices"].into_iter().chain(names()).map(String::from).collect();
    let rows = sizes.iter().enumerate().map(|(row, size)| {
        let cells = counts.iter().map(|column| column.get(row).map_or("-".to_owned(), u64::to_string));
        [(row + 1).to_string(), size.to_string()].into_iter().chain(cells).collect()
    });
    let by_name =
        names().zip(&counts).fold(Facts::new(), |facts, (name, column)| facts.with(name, column.clone()));
    let facts = Facts::new()
        .with("work", by_name)
        .shown_as(table([header].into_iter().chain(rows)))
        .with("units", "calls for zielonka, promotions for pp, pp+ and dp, and tangles for tl and rtl")
        .with("vertices", sizes.clone())
        .hidden();
    let figure = options.has(&PLOT).then(|| {
        // Algorithms with the same counts share a line, since one would hide the other.
        let columns = Vec::from_iter(names().zip(&counts));
        let lines = columns.chunk_by(|a, b| a.1 == b.1).map(|same| {
            let name = Vec::from_iter(same.iter().map(|column| column.0)).join(", ");
            Series::line(name, (1..).map(f64::from).zip(same[0].1.iter().map(|&count| count as f64)))
        });
        Figure::new(
            "Work on the Two Counters games",
            [Panel::chart(Axis::whole("bits"), Axis::log("calls, promotions or tangles"), lines)],
        )
    });
    Ok(Report { figure, ..Report::new(claim, facts) })
}

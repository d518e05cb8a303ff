//! `arena parity`, `arena verify` and `arena two-counters`.

use mexlab_arenas::{
    Input,
    parity::{self, Algorithm, Counts, Flaw, GameFile, Growth, ParityGame, Solution},
};
use mexlab_core::{Budget, Claim, Datum, Error, Facts, Known, Result, Source, Status, file};
use mexlab_plot::{Axis, Figure, Panel, Series};

use super::{AT, headed, or_stopped};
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

fn work_facts(algorithm: Algorithm, counts: Counts) -> Facts {
    let all = counts.named(algorithm).into_iter().chain([("steps", counts.steps)]);
    all.fold(Facts::new(), |facts, (key, count)| facts.with(key, count))
}

fn solve(operands: &[&str], options: &Options) -> Result<Report> {
    if options.has(&METHOD) {
        options.refuse(&[&ALGORITHM], "does not go with --method")?;
    }
    let flag = if options.has(&METHOD) { &METHOD } else { &ALGORITHM };
    let mut choices = Algorithm::ALL.map(|(name, one)| (name, Some(one))).to_vec();
    choices.push(("all", None));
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
    let solution = &solved.value.solution;
    let start = at.or(file.start).unwrap_or(0);
    let winner = solution.winner(start);
    let won = winner.map_or("not solved", |winner| ["won by Even", "won by Odd"][usize::from(winner)]);
    let mut facts = size(game)
        .and(regions(solution))
        .with("start", file.id(start))
        .shown_as(format!("{}, {won}", file.id(start)))
        .with("winner", winner)
        .hidden()
        .with_some("repeated", Some(file.repeated).filter(|&count| count > 0))
        .and(work_facts(algorithm, solved.value.counts));
    if !options.has(&SUMMARY) {
        let vertices = || game.graph().vertices();
        let winners = vertices().map(|vertex| solution.winner(vertex));
        let moves = vertices().map(|vertex| solution.strategy(vertex).map(|next| file.id(next)));
        facts = facts.with("winners", Datum::list(winners)).hidden();
        facts = facts.with("strategy", Datum::list(moves)).hidden();
        if !file.is_dense() {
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
    let mut claim = Claim::proved("all");
    let mut found = Facts::new();
    let (mut records, mut rows) = (Vec::new(), Vec::new());
    for (algorithm, solved) in parity::compare(game, preprocess, budget)? {
        let counts = solved.value.counts;
        let finished = solved.claim.status == Status::Proved;
        let named = counts.named(algorithm).into_iter().map(|(key, count)| format!("{count} {key}"));
        let named: Vec<String> = named.chain((!finished).then(|| "stopped".to_owned())).collect();
        rows.push(vec![algorithm.name().to_owned(), counts.steps.to_string(), named.join(", ")]);
        let record = Facts::new().with("method", algorithm.name()).with("finished", finished);
        records.push(record.and(work_facts(algorithm, counts)));
        if finished {
            found = regions(&solved.value.solution);
        }
        claim = claim.and(solved.claim);
    }
    let wording = headed(&["method", "steps", "counts"], rows);
    Ok(Report::new(claim, size(game).and(found).with("work", records).shown_as(wording)))
}

fn verdict(file: &GameFile, solution: &Solution, flaw: Option<Flaw>) -> Facts {
    let Some(flaw) = flaw else { return Facts::new().with("valid", true) };
    let facts = Facts::new().with("valid", false).with("flaw", file.explain(&flaw, solution));
    let id = |vertex| file.id(vertex);
    match flaw {
        Flaw::Unsolved(vertex) | Flaw::NoMove(vertex) => facts.with("vertex", id(vertex)),
        Flaw::NoSuchEdge(from, to) | Flaw::Leaves(from, to) => facts.with("edge", vec![id(from), id(to)]),
        Flaw::Cycle(cycle) => facts.with("cycle", Datum::list(cycle.into_iter().map(id))),
    }
}

fn verify(operands: &[&str], options: &Options) -> Result<Report> {
    if operands == ["-", "-"] {
        return Err(Error::input("only one of the game and the solution can be standard input"));
    }
    let file = read_game(operands[0], options)?;
    let solution = file.read_solution(&Input::read(operands[1], options.budget())?)?;
    let flaw = parity::verify(&file.game, &solution, options.budget())?;
    let passed = flaw.is_none();
    let facts = verdict(&file, &solution, flaw).and(size(&file.game));
    let facts = if passed { facts.and(regions(&solution)) } else { facts };
    Ok(Report { passed, ..Report::new(Claim::proved("cycles"), facts) })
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

fn growth(bits: u32, options: &Options) -> Result<Report> {
    let Known { value: Growth { sizes, columns }, claim } =
        parity::growth(bits, &options.budget().for_search())?;
    let mut headings = vec!["N", "vertices"];
    let mut by_name = Facts::new();
    for (algorithm, column) in &columns {
        headings.push(algorithm.name());
        by_name = by_name.with(algorithm.name(), column.clone());
    }
    let rows = sizes.iter().enumerate().map(|(row, size)| {
        let cells = columns.iter().map(|(_, column)| column.get(row).map_or("-".to_owned(), u64::to_string));
        [(row + 1).to_string(), size.to_string()].into_iter().chain(cells).collect()
    });
    let facts = Facts::new()
        .with("work", by_name)
        .shown_as(headed(&headings, rows))
        .with("units", "calls for zielonka, promotions for pp, pp+ and dp, and tangles for tl and rtl")
        .with("vertices", sizes)
        .hidden();
    let figure = options.has(&PLOT).then(|| {
        // Algorithms with the same counts share a line, since one would hide the other.
        let lines = columns.chunk_by(|a, b| a.1 == b.1).map(|same| {
            let name = Vec::from_iter(same.iter().map(|(algorithm, _)| algorithm.name())).join(", ");
            Series::line(name, (1..).map(f64::from).zip(same[0].1.iter().map(|&count| count as f64)))
        });
        let panel = Panel::chart(Axis::whole("bits"), Axis::log("calls, promotions or tangles"), lines);
        Figure::new("Work on the Two Counters games", [panel])
    });
    Ok(Report { figure, ..Report::new(claim, facts) })
}

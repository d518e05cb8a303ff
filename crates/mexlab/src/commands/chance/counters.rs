//! `chance counters`: clearing times, matches and equilibria.

use mexlab_chance::{
    counters::{Allocation, Boxes, Contest, MOST_COUNTERS, Rules, states},
    number::Number,
};
use mexlab_core::{Claim, Datum, Error, Facts, Result};
use mexlab_plot::{Axis, Cells, Figure, Panel, Raster, Series};

use super::{EXACT, LAW, answer, chart, count, exact, fraction, law, learn, mixed, real, small};
use crate::{
    Options, Report,
    commands::Command,
    flags::{Flag, PLOT},
};

const P: Flag = Flag::valued("p", "P1,P2,...", "The probabilities of the boxes");
const Q: Flag = Flag::valued("q", "Q1,Q2,...", "The second player's own probabilities, with separate throws");
const THROWS: Flag = Flag::valued("throws", "NAME", "common (the default) or separate");
const FIRST: Flag = Flag::valued("first", "X1,X2,...", "The first player's counters in each box");
const SECOND: Flag = Flag::valued("second", "Y1,Y2,...", "The second player's counters in each box");
const COUNTERS: Flag = Flag::valued("counters", "N", "Find the best ways to spread N counters");
const FASTEST: Flag = Flag::switch("fastest", "With --counters, only the allocations that clear fastest");
const MATRIX: Flag = Flag::switch("matrix", "With --counters, also give the whole payoff matrix");

pub(super) const COMMAND: Command = Command {
    name: "chance counters",
    about: "Spread counters over boxes so as to clear them first",
    operands: &[],
    flags: &[&P, &Q, &THROWS, &FIRST, &SECOND, &COUNTERS, &FASTEST, &MATRIX, &EXACT, &LAW, &PLOT],
    examples: &[
        "mexlab chance counters --p 2/3,1/3 --first 2,1 --second 3,0 --throws separate",
        "mexlab chance counters --p 1/2,1/3,1/6 --counters 5",
    ],
    run: |_, options| answer("recursion", |report| run(options, report)),
};

/// Unasked, fractions are used up to this many positions.
const EXACT_UNASKED: f64 = 20_000.0;

fn run(options: &Options, report: &mut Report) -> Result<()> {
    let (boxes, other) = (options.need(&P, Boxes::read)?, options.read(&Q, Boxes::read)?);
    let separate =
        options.choice(&THROWS, &[("common", false), ("separate", true)])?.unwrap_or(other.is_some());
    if !separate {
        options.refuse(&[&Q], "needs separate throws")?;
    }
    if let Some(other) = other.as_ref().filter(|other| other.count() != boxes.count()) {
        return Err(Error::input(format!("--p has {} boxes, but --q has {}", boxes.count(), other.count())));
    }
    let read = |flag| options.read(flag, |typed| boxes.read_allocation(typed));
    let (first, second) = (read(&FIRST)?, read(&SECOND)?);
    let counters = count(options, &COUNTERS, 0..=MOST_COUNTERS)?.map(|counters| counters as usize);
    let rules = Rules { separate: separate.then(|| other.unwrap_or(boxes.clone())), boxes };
    let throws = Facts::new().with("throws", if separate { "separate" } else { "common" });
    learn(report, if options.has(&FASTEST) { Facts::new() } else { throws });
    let theirs = rules.separate.as_ref().unwrap_or(&rules.boxes);
    if first.is_some() || second.is_some() {
        options.refuse(&[&FASTEST, &MATRIX], "does not go with --first or --second")?;
    }
    match (&first, &second) {
        (Some(first), Some(second)) => {
            options.refuse(&[&COUNTERS], "does not go with both --first and --second")?;
            play(&rules, first, second, options, report)?;
            let both = [("law", "first", &rules.boxes, first), ("second_law", "second", theirs, second)];
            laws(&both, options, report)
        }
        (Some(given), None) | (None, Some(given)) => {
            let boxes = if first.is_some() { &rules.boxes } else { theirs };
            time(boxes, given, options, report)?;
            laws(&[("law", "", boxes, given)], options, report)?;
            let total = counters.unwrap_or(given.iter().sum());
            if counters.is_some() || options.has(&THROWS) || rules.replies_are_quick(given, total) {
                let (best, payoff) =
                    Contest::new(&rules, total, options.budget())?.best_replies(first.is_none(), given)?;
                learn(report, Facts::new().with("best_replies", best).and(exact("reply_payoff", &payoff)));
            }
            Ok(())
        }
        (None, None) => {
            let missing = || Error::input("give --counters N, or an allocation with --first or --second");
            contest(&rules, counters.ok_or_else(missing)?, options, report)
        }
    }
}

fn play(
    rules: &Rules,
    first: &[usize],
    second: &[usize],
    options: &Options,
    report: &mut Report,
) -> Result<()> {
    let exactly = options.has(&EXACT) || rules.states(first, second) <= EXACT_UNASKED;
    for (key, scores) in [("win", [1, 0, 0]), ("draw", [0, 1, 0]), ("loss", [0, 0, 1])] {
        let chance = match exactly {
            true => exact(key, &rules.score(first, second, scores, options.budget())?),
            false => real(key, rules.score(first, second, scores, options.budget())?),
        };
        learn(report, chance);
    }
    learn(report, if exactly { Facts::new() } else { small("tolerance", 1e-9) });
    Ok(())
}

fn time(boxes: &Boxes, counters: &[usize], options: &Options, report: &mut Report) -> Result<()> {
    if options.has(&EXACT) || states(counters) <= EXACT_UNASKED {
        learn(report, exact("time", &boxes.time(counters, options.budget())?));
    } else {
        report.claim = Claim::proved("integral");
        let time = boxes.time_by_integral(counters, options.budget())?;
        learn(report, real("time", time).and(small("tolerance", 1e-9 * time)));
    }
    Ok(())
}

fn laws(
    players: &[(&'static str, &str, &Boxes, &Allocation)],
    options: &Options,
    report: &mut Report,
) -> Result<()> {
    let mut series = Vec::new();
    for (key, name, boxes, counters) in players.iter().filter(|_| options.has(&LAW) || options.has(&PLOT)) {
        let terms = boxes.law(counters, options.budget())?;
        learn(report, if options.has(&LAW) { law(key, &terms) } else { Facts::new() });
        let visible = terms.iter().map(|term| term.1).fold(0.0, f64::max) / 1000.0;
        let points = terms.iter().filter(|term| term.1 > visible).map(|term| (term.0 as f64, term.1));
        series.push(Series::line(*name, points));
    }
    let axes = [Axis::whole("throws"), Axis::real("probability")];
    chart(report, options, "The time to clear the boxes", axes, series);
    Ok(())
}

fn contest(rules: &Rules, counters: usize, options: &Options, report: &mut Report) -> Result<()> {
    options.refuse(&[&LAW], "needs an allocation, with --first or --second")?;
    if options.has(&FASTEST) {
        options.refuse(&[&Q, &THROWS, &MATRIX, &PLOT], "does not go with --fastest")?;
    }
    let (fastest, time) = rules.boxes.fastest(counters, options.budget())?;
    learn(report, Facts::new().with("fastest", fastest.clone()).and(exact("time", &time)));
    if options.has(&FASTEST) {
        return Ok(());
    }
    report.claim = Claim::proved("simplex");
    let budget = options.budget().for_search();
    let contest = Contest::new(rules, counters, &budget)?;
    let (found, unbeaten) = contest.solve(&fastest[0])?;
    learn(report, mixed("equilibrium", &found.first).and(exact("value", &found.value)));
    if contest.is_symmetric() {
        let used = Vec::from_iter(found.first.into_iter().map(|choice| choice.0));
        let cycle = contest.cycle(if options.has(&MATRIX) { &contest.allocations } else { &used })?;
        let sought = !cycle.is_empty() || options.has(&MATRIX);
        learn(report, Facts::new().with("unbeaten", unbeaten).with_some("cycle", sought.then_some(cycle)));
    } else {
        learn(report, mixed("second_equilibrium", &found.second));
    }
    if options.has(&MATRIX) || options.has(&PLOT) {
        let matrix = contest.matrix()?;
        let cells = Cells::Scale(matrix.iter().flatten().map(Number::near).collect(), "payoff".to_owned());
        let across = Axis::whole("second allocation, in dictionary order");
        let down = Axis::whole("first allocation").reversed();
        let panel = Panel::raster(across, down, Raster::new(cells, matrix.len())).square();
        report.figure =
            options.has(&PLOT).then(|| Figure::new(format!("The payoffs with {counters} counters"), [panel]));
        if options.has(&MATRIX) {
            let rows = Datum::list(matrix.iter().map(|row| Datum::list(row.iter().map(fraction))));
            learn(report, Facts::new().with("allocations", contest.allocations).with("matrix", rows));
        }
    }
    Ok(())
}

//! `chance minmax`: single boards, Bob's chance, and where it turns.

use mexlab_chance::{
    minmax::{MinMax, Threshold, TurningPoints, Variant},
    number::Number,
};
use mexlab_core::{Claim, Error, Facts, Fraction, Result, Source, Status};
use mexlab_plot::{Axis, Series};

use super::{EXACT, answer, chart, drawn, estimate, learn, pair, read_bits, real, sampler, small};
use crate::{
    Options, Report,
    commands::Command,
    flags::{Flag, PLOT, SEED},
};

const ROUNDS: Flag = Flag::valued("rounds", "N", "The number of moves of each player");
const P: Flag =
    Flag::valued("p", "P", "The chance that an outcome is Bob's; without it, the transition is given");
const LABELS: Flag =
    Flag::valued("labels", "BITS", "Solve this board, or that in @FILE: 1 for each outcome of Bob's");
const BOARD: Flag = Flag::switch("board", "Solve one random board, drawn with --p and --seed");
const POLYNOMIAL: Flag = Flag::switch("polynomial", "Also count Bob's winning boards by their number of 1s");
const SAMPLES: Flag =
    Flag::valued("samples", "N", "Estimate from N random boards [default: 10000, fewer if large]");

pub(super) const COMMAND: Command = Command {
    name: "chance minmax",
    about: "Find who wins a min-max game whose outcomes are labelled at random",
    operands: &[(
        "VARIANT",
        "AB, Ab, aB or ab: a capital records that player's moves, a small letter their sum",
    )],
    flags: &[&ROUNDS, &P, &EXACT, &POLYNOMIAL, &LABELS, &BOARD, &SAMPLES, &SEED, &PLOT],
    examples: &[
        "mexlab chance minmax Ab --rounds 10 --p 0.7",
        "mexlab chance minmax ab --rounds 10 --samples 2000",
        "mexlab chance minmax ab --rounds 2 --labels 010,011,100",
    ],
    run: |operands, options| answer("recursion", |report| run(operands[0], options, report)),
};

/// Unasked, fractions are given up to this many outcomes.
const EXACT_UNASKED: f64 = 100.0;

fn run(name: &str, options: &Options, report: &mut Report) -> Result<()> {
    let variant = Variant::read(Source::new(name).text())?;
    let rounds = options.need(&ROUNDS, |typed| typed.bounded("the number of rounds", 0, 10_000))? as usize;
    let game = MinMax { variant, rounds };
    let p = options.read(&P, |typed| typed.probability())?;
    if options.has(&LABELS) || options.has(&BOARD) {
        return board(game, p, options, report);
    }
    if p.is_none() {
        options.refuse(&[&EXACT], "needs a probability --p")?;
    }
    let series = if options.has(&SAMPLES) || options.has(&SEED) || rounds > variant.most_computed() {
        options.refuse(&[&EXACT, &POLYNOMIAL], "does not go with sampling, which a large game needs")?;
        sample(game, p, options, report)?
    } else {
        compute(game, p, options, report)?
    };
    let axes = [Axis::real("p, the chance that an outcome is Bob's"), Axis::real("the chance that Bob wins")];
    chart(report, options, &format!("The random min-max game {name}"), axes, series);
    Ok(())
}

fn compute(game: MinMax, p: Option<Fraction>, options: &Options, report: &mut Report) -> Result<Vec<Series>> {
    let budget = options.budget();
    let curve = game.curve(budget)?;
    match &p {
        Some(p) if options.has(&EXACT) || game.outcomes() <= EXACT_UNASKED => {
            let chance = game.exact(p, budget)?;
            learn(report, real("probability", chance.near()).with("exact", chance));
        }
        Some(p) => learn(report, real("probability", curve.at(p)?).and(small("tolerance", 1e-15))),
        None => {
            let median = curve.point(0.5)?;
            learn(report, real("median", median));
            learn(report, transition(curve.point(0.1)?, curve.point(0.9)?).and(small("tolerance", 1e-9)));
            learn(report, game.threshold(median, budget)?.map(threshold).unwrap_or_default());
        }
    }
    if options.has(&POLYNOMIAL) {
        learn(report, Facts::new().with("counts", game.counts(budget)?));
    }
    let line = |game: MinMax| Ok(Series::line(format!("n = {}", game.rounds), game.by_percent(budget)?));
    game.quarters().into_iter().filter(|_| options.has(&PLOT)).map(line).collect()
}

fn transition(low: f64, high: f64) -> Facts {
    // A sharp transition is narrower than the tolerance of its ends.
    let high = high.max(low);
    let facts = Facts::new().with("transition", pair(low, high));
    facts
        .shown_as(format!("from 10% at {low:.6} to 90% at {high:.6}"))
        .with("width", high - low)
        .shown_as(format!("{:.6}", high - low))
}

fn threshold(threshold: Threshold) -> Facts {
    match threshold {
        Threshold::Exact(p) => real("threshold", p),
        Threshold::Extrapolated { low, high } => Facts::new()
            .with("threshold_estimate", pair(low, high))
            .shown_as(format!("{low:.3} to {high:.3}, by extrapolating medians"))
            .with("threshold_status", Status::Observed.to_string()),
    }
}

fn sample(game: MinMax, p: Option<Fraction>, options: &Options, report: &mut Report) -> Result<Vec<Series>> {
    let sampler = sampler(options, &SAMPLES, game.usual_samples())?;
    report.claim = Claim::new(Status::Estimated, "sampling");
    let found = game.sample(sampler, options.budget())?;
    let points = TurningPoints(&found.value);
    if let Some(p) = p {
        learn(report, estimate("probability", points.chance(p.near())));
    } else {
        learn(report, estimate("median", points.median()));
        learn(report, transition(points.quantile(0.1), points.quantile(0.9)));
    }
    learn(report, drawn(found.value.len(), sampler));
    report.claim = found.claim;
    let (first, last) = (points.quantile(0.0), points.quantile(1.0));
    let places = (0..=40).map(|at| first + (last - first) * f64::from(at) / 40.0);
    let name = format!("n = {}, with standard errors", game.rounds);
    let line = Series::line(name, places.clone().map(|p| (p, points.chance(p).mean)));
    Ok(vec![line.with_errors(places.map(|p| points.chance(p).standard_error))])
}

fn board(game: MinMax, p: Option<Fraction>, options: &Options, report: &mut Report) -> Result<()> {
    options.refuse(&[&EXACT, &POLYNOMIAL, &SAMPLES, &PLOT], "does not go with a single board")?;
    let labels = if options.has(&LABELS) {
        options.refuse(&[&P, &BOARD, &SEED], "does not go with --labels")?;
        options.need(&LABELS, |typed| typed.inline_or_file(read_bits))?
    } else {
        let p = p.ok_or_else(|| Error::input("--board needs a probability --p"))?;
        let labels = game.random_board(p.near(), options.seed()?, options.budget())?;
        let word = (labels.len() <= 10_000)
            .then(|| String::from_iter(labels.iter().map(|&bob| if bob { '1' } else { '0' })));
        learn(report, Facts::new().with_some("labels", word).with("seed", options.seed()?));
        labels
    };
    let winning = |reply: [bool; 2]| Vec::from_iter((0..2_usize).filter(|&choice| reply[choice]));
    let replies = game.replies(&labels, options.budget())?.map(winning);
    let moves = winning(replies.each_ref().map(Vec::is_empty));
    let facts = Facts::new().with("winner", if moves.is_empty() { "Bob" } else { "Alice" });
    let wording = [0, 1].map(|first| match &replies[first][..] {
        [] => format!("after {first}, Bob loses"),
        [reply] => format!("after {first}, Bob wins with {reply}"),
        _ => format!("after {first}, Bob wins with either move"),
    });
    learn(report, facts.with("moves", moves).with("replies", replies.to_vec()).shown_as(wording.join("\n")));
    Ok(())
}

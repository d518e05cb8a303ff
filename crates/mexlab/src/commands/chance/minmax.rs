//! `chance minmax`: single boards, Bob's chance, and where it turns.

use mexlab_chance::{
    minmax::{Game, Variant},
    number::ratio,
};
use mexlab_core::{Source, Status};
use mexlab_plot::{Axis, Figure, Panel, Series};

use super::*;
use crate::flags::PLOT;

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
    let (game, p, budget) =
        (Game { variant, rounds }, options.read(&P, |typed| typed.probability())?, options.budget());
    if options.has(&LABELS) || options.has(&BOARD) {
        return board(game, p, options, report);
    }
    if p.is_none() {
        options.refuse(&[&EXACT], "needs a probability --p")?;
    }
    let title = format!("The random min-max game {name}");
    let figure = |series: Vec<Series>| {
        let panel = Panel::chart(
            Axis::real("p, the chance that an outcome is Bob's"),
            Axis::real("the chance that Bob wins"),
            series,
        );
        options.has(&PLOT).then(|| Figure::new(&title, [panel]))
    };
    if options.has(&SAMPLES) || options.has(&SEED) || rounds > variant.most_computed() {
        options.refuse(&[&EXACT, &POLYNOMIAL], "does not go with sampling, which a large game needs")?;
        report.figure = figure(sample(game, p, options, report)?);
        return Ok(());
    }
    let curve = game.curve(budget)?;
    if let Some(p) = &p {
        learn(
            report,
            match options.has(&EXACT) || game.outcomes() <= EXACT_UNASKED {
                true => game
                    .exact(p, budget)
                    .map(|chance| real("probability", chance.near()).with("exact", chance))?,
                false => real("probability", curve.at(p)?).and(small("tolerance", 1e-15)),
            },
        );
    } else {
        let median = curve.point(0.5)?;
        learn(report, real("median", median));
        learn(report, transition(curve.point(0.1)?, curve.point(0.9)?).and(small("tolerance", 1e-9)));
        threshold(game, median, options, report)?;
    }
    if options.has(&POLYNOMIAL) {
        learn(report, Facts::new().with("counts", game.counts(budget)?));
    }
    if options.has(&PLOT) {
        let mut sizes = Vec::from_iter((1..=4).map(|quarter| (rounds * quarter).div_ceil(4)));
        sizes.dedup();
        let line = |rounds| {
            let curve = Game { variant, rounds }.curve(budget)?;
            let points = (0..=100).map(|at| Ok((f64::from(at) / 100.0, curve.at(&ratio(at, 100_u8))?)));
            Ok(Series::line(format!("n = {rounds}"), points.collect::<Result<Vec<_>>>()?))
        };
        report.figure = figure(sizes.into_iter().map(line).collect::<Result<_>>()?);
    }
    Ok(())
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

/// The threshold of the tree, or where the medians of a row game seem to head.
fn threshold(game: Game, median: f64, options: &Options, report: &mut Report) -> Result<()> {
    let step = game.rounds / 6;
    if game.variant == Variant::Tree {
        learn(report, real("threshold", (3.0 - 5_f64.sqrt()) / 2.0));
    } else if step > 0 {
        let earlier = |back| Game { rounds: game.rounds - back, ..game }.curve(options.budget())?.point(0.5);
        let (before, first) = (earlier(step)?, earlier(2 * step)?);
        let geometric = median - (median - before).powi(2) / (median - 2.0 * before + first);
        let harmonic = median + (median - before) * (game.rounds - step) as f64 / step as f64;
        let (low, high) = (geometric.min(harmonic), geometric.max(harmonic));
        let facts = Facts::new().with("threshold_estimate", pair(low, high));
        let facts = facts.shown_as(format!("{low:.3} to {high:.3}, by extrapolating medians"));
        learn(report, facts.with("threshold_status", Status::Observed.to_string()));
    }
    Ok(())
}

fn sample(game: Game, p: Option<Fraction>, options: &Options, report: &mut Report) -> Result<Vec<Series>> {
    let cost = game.outcomes().max((game.rounds as f64).powi(3) / 10.0);
    let sampler = sampler(options, &SAMPLES, (1e9 / cost).clamp(100.0, 10_000.0) as u64)?;
    report.claim = Claim::new(Status::Estimated, "sampling");
    let found = game.sample(sampler, options.budget())?;
    let (roots, count) = (&found.value, found.value.len());
    let chance = |p: f64| Estimate::share(roots.partition_point(|&root| root < p), count);
    let point = |share: f64| roots[((share * count as f64) as usize).min(count - 1)];
    if let Some(p) = p {
        learn(report, estimate("probability", chance(p.near())));
    } else {
        // The rank of the true median has the standard deviation sqrt(count)/2.
        let reach = 1.0 / (count as f64).sqrt();
        let median =
            Estimate { mean: point(0.5), standard_error: (point(0.5 + reach) - point(0.5 - reach)) / 4.0 };
        learn(report, estimate("median", median).and(transition(point(0.1), point(0.9))));
    }
    learn(report, drawn(count, sampler));
    report.claim = found.claim.clone();
    let places = (0..=40).map(|at| roots[0] + (roots[count - 1] - roots[0]) * f64::from(at) / 40.0);
    let line = Series::line(
        format!("n = {}, with standard errors", game.rounds),
        places.clone().map(|p| (p, chance(p).mean)),
    );
    Ok(vec![line.with_errors(places.map(|p| chance(p).standard_error))])
}

fn board(game: Game, p: Option<Fraction>, options: &Options, report: &mut Report) -> Result<()> {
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
        [] => format!("none to {first}"),
        [reply] => format!("{reply} to {first}"),
        _ => format!("either to {first}"),
    });
    learn(report, facts.with("moves", moves).with("replies", replies.to_vec()).shown_as(wording.join(", ")));
    Ok(())
}

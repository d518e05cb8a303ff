//! `chance parrondo`: the mean of a ring, the Parrondo region, and the limit of large rings.

use mexlab_chance::{
    number::{Number, ratio},
    parrondo::{self, Coins, Comparison, Effect, Limit, MOST_PLAYERS, Parrondo, Precision, Ring, Schedule},
    sampler::Estimate,
};
use mexlab_core::{Claim, Error, Facts, Fraction, Result, Status, Text};
use mexlab_plot::{Axis, Cells, Figure, Panel, Raster, Series};

use super::{
    EXACT, answer, chart, count, drawn, estimate, exact, fraction, learn, listing, pair, read_bits, real,
    sampler, small,
};
use crate::{
    Options, Report,
    commands::Command,
    flags::{Flag, PLOT, SEED},
};

const PLAYERS: Flag = Flag::valued("players", "N", "The size of the ring, or sizes for a table, as in 3..19");
const P: Flag =
    Flag::valued("p", "P0,P1,P2,P3", "The chances of heads in game B, by the two neighbours' results");
const SCHEDULE: Flag = Flag::valued(
    "schedule",
    "WORD",
    "B, mix, mix(1/3), a word such as ABB, or a pattern such as 2,1 [default: mix]",
);
const START: Flag = Flag::valued("start", "BITS", "Who has won at the start, repeated round the ring");
const TOLERANCE: Flag =
    Flag::valued("tolerance", "ERROR", "The error allowed in an iterated mean [default: 1e-10]");
const STATIONARY: Flag = Flag::switch("stationary", "Also give the long-run law of the statuses");
const REGION: Flag = Flag::switch("region", "The volume of the coins that show the Parrondo effect");
const GRID: Flag = Flag::valued("grid", "K", "With --region, list its points in a grid of K cells each way");
const LIMIT: Flag = Flag::switch("limit", "The limit of the mean as the ring grows");
const SAMPLES: Flag =
    Flag::valued("samples", "N", "Estimate from N simulated runs, or N lattices [default: 32]");
const TURNS: Flag =
    Flag::valued("turns", "N", "The turns of a run [default: 1000 a player, at least a million]");

pub(super) const COMMAND: Command = Command {
    name: "chance parrondo",
    about: "Find the mean profit of cooperative Parrondo games on a ring",
    operands: &[],
    flags: &[
        &PLAYERS,
        &P,
        &SCHEDULE,
        &START,
        &EXACT,
        &TOLERANCE,
        &STATIONARY,
        &REGION,
        &GRID,
        &LIMIT,
        &SAMPLES,
        &TURNS,
        &SEED,
        &PLOT,
    ],
    examples: &[
        "mexlab chance parrondo --players 6 --p 1,0.16,0.16,0.7 --schedule ABB",
        "mexlab chance parrondo --players 3..12 --p 1,0.16,0.16,0.7",
        "mexlab chance parrondo --players 3 --region --samples 8",
    ],
    run: |_, options| answer("iteration", |report| run(options, report)),
};

/// Larger rings are simulated, unless a tolerance is asked for.
const SOLVED_UNASKED: usize = 26;

const SAMPLING: [&Flag; 3] = [&SAMPLES, &TURNS, &SEED];

fn is_sampled(options: &Options) -> bool {
    SAMPLING.iter().any(|flag| options.has(flag))
}

fn read_sizes(typed: Text) -> Result<Vec<usize>> {
    let size = |size| usize::try_from(&size).ok().filter(|size| (3..=10_000_000).contains(size));
    let sizes: Option<Vec<usize>> = typed.set("a number of players")?.into_iter().map(size).collect();
    sizes
        .filter(|sizes| !sizes.is_empty())
        .ok_or_else(|| typed.error(format!("a ring has 3 to 10000000 players, not {typed}")))
}

fn read_start(typed: Text) -> Result<Vec<bool>> {
    Some(read_bits(typed)?).filter(|bits| !bits.is_empty()).ok_or_else(|| typed.error("the start is empty"))
}

fn read_tolerance(typed: Text) -> Result<f64> {
    Some(typed.positive_fraction("the tolerance")?.near())
        .filter(|tolerance| (1e-12..=0.1).contains(tolerance))
        .ok_or_else(|| typed.error(format!("the tolerance lies between 1e-12 and 0.1, not {typed}")))
}

fn run(options: &Options, report: &mut Report) -> Result<()> {
    let schedule = &options.read(&SCHEDULE, Schedule::read)?.unwrap_or(Schedule::Mixture(ratio(1, 2_u8)));
    learn(report, Facts::new().with("schedule", schedule.to_string()));
    if options.has(&REGION) {
        return region(schedule, options, report);
    }
    options.refuse(&[&GRID], "goes with --region")?;
    let (coins, start) = (&options.need(&P, Coins::read)?, options.read(&START, read_start)?);
    let game = Parrondo { coins, schedule, start: start.as_deref() };
    if options.has(&EXACT) {
        report.claim.method = "exact";
    }
    let precision = Precision {
        exact_states: if options.has(&EXACT) { usize::MAX } else { Precision::USUAL.exact_states },
        tolerance: options.read(&TOLERANCE, read_tolerance)?.unwrap_or(Precision::USUAL.tolerance),
    };
    if options.has(&EXACT) {
        options.refuse(&[&TOLERANCE, &LIMIT], "does not go with --exact")?;
    }
    let sampled = is_sampled(options);
    if options.has(&LIMIT) {
        return limit(game, precision, options, report);
    }
    let sizes = options.need(&PLAYERS, read_sizes)?;
    let (least, most) = (sizes[0], sizes[sizes.len() - 1]);
    if let Some(start) = start.as_ref().filter(|start| start.len() > least) {
        return Err(Error::input(format!("--start names {} players, but the ring has {least}", start.len())));
    }
    let solved = options.has(&TOLERANCE) || options.has(&EXACT);
    if least == most && (sampled || most > SOLVED_UNASKED && !solved) {
        learn(report, Facts::new().with("players", most));
        if let Some(mean) = game.trapped_mean().filter(|_| !sampled) {
            options.refuse(&[&STATIONARY, &PLOT], "needs a ring that is solved state by state")?;
            report.claim = Claim::proved("trap").noting(
                "in the end all players have the same status and keep it, though that may take very long",
            );
            learn(report, real("mean", mean.into()).with("exact", Fraction::from(mean)));
            return Ok(());
        }
        return simulate(game, most, options, report);
    }
    options.refuse(&SAMPLING, "needs a single number of --players")?;
    if most > MOST_PLAYERS {
        return Err(Error::input(format!("a ring is solved for at most {MOST_PLAYERS} players, not {most}"))
            .with_help("a single larger ring is simulated, if neither --exact nor --tolerance is given"));
    }
    if least < most {
        options.refuse(&[&STATIONARY], "needs a single number of --players")?;
        return table(game, &sizes, precision, options, report);
    }
    one_ring(game, most, precision, options, report)
}

fn one_ring(
    game: Parrondo,
    players: usize,
    precision: Precision,
    options: &Options,
    report: &mut Report,
) -> Result<()> {
    let ring = game.ring(players, options.budget())?;
    let solved = ring.compare(game, precision, options.budget())?;
    learn(report, Facts::new().with("players", players).with("states", ring.states()).and(means(&solved)));
    report.claim = solved.claim;
    if !options.has(&STATIONARY) && !options.has(&PLOT) {
        return Ok(());
    }
    let exactly = solved.mean.exact.is_some() && ring.states() <= precision.exact_states;
    let last_step = (!exactly).then_some(precision.tolerance / 100.0);
    if let Some(step) = last_step {
        // A small last step is no bound on the error.
        learn(report, small("stationary_step", step).with("stationary_status", Status::Observed.to_string()));
    }
    let law = ring.stationary(game, last_step, options.budget())?;
    let series = Series::dots("", (0..).map(f64::from).zip(ring.by_winners(&law.chances)));
    let title = format!("Parrondo games on a ring: {players} players, {}", game.schedule);
    let axes = [Axis::whole("players whose latest toss won"), Axis::real("long-run probability")];
    chart(report, options, &title, axes, vec![series]);
    let line = |(state, &near): (usize, &f64)| {
        let chance = law.exact.as_ref().map_or(near.into(), |exact| fraction(&exact[state]));
        (pair(ring.name(state), chance), format!("{}: {near:.9}", ring.name(state)))
    };
    if options.has(&STATIONARY) {
        learn(report, listing("stationary", law.chances.iter().enumerate().map(line)));
    }
    Ok(())
}

fn verdict(solved: &Comparison) -> Option<&'static str> {
    solved.effect().map(|effect| match effect {
        Effect::Parrondo => "Parrondo",
        Effect::AntiParrondo => "anti-Parrondo",
        Effect::Neither => "neither",
    })
}

fn means(solved: &Comparison) -> Facts {
    let own = match &solved.mean.exact {
        Some(mean) => real("mean", solved.mean.value).with("exact", fraction(mean)),
        None => real("mean", solved.mean.value).and(small("tolerance", solved.mean.error)),
    };
    let Some(alone) = &solved.alone else { return own };
    let of_b = real("mean_of_b", alone.value).with("tolerance_of_b", alone.error).hidden();
    own.and(of_b).with("verdict", verdict(solved))
}

fn table(
    game: Parrondo,
    sizes: &[usize],
    precision: Precision,
    options: &Options,
    report: &mut Report,
) -> Result<()> {
    let budget = options.budget();
    let mut rows = Vec::new();
    let outcome = sizes.iter().try_for_each(|&players| {
        rows.push((players, game.ring(players, budget)?.compare(game, precision, budget)?));
        Ok(())
    });
    let line = |(players, solved): &(usize, Comparison)| {
        let mut line = format!("{players:2} players {:12.9}", solved.mean.value);
        if let Some(alone) = &solved.alone {
            line += &format!("  B {:12.9}  {}", alone.value, verdict(solved).unwrap_or(""));
        }
        (Facts::new().with("players", *players).and(means(solved)).into(), line)
    };
    learn(report, listing("table", rows.iter().map(line)));
    learn(report, small("tolerance", rows.iter().map(|row| row.1.mean.error).fold(0.0, f64::max)));
    report.claim =
        rows.iter().rev().map(|row| row.1.claim.clone()).reduce(Claim::and).unwrap_or(report.claim.clone());
    let own = rows.iter().map(|(n, solved)| (*n as f64, solved.mean.value));
    let alone =
        Vec::from_iter(rows.iter().filter_map(|(n, solved)| Some((*n as f64, solved.alone.as_ref()?.value))));
    let mut series = vec![Series::line(game.schedule.to_string(), own)];
    series.extend((!alone.is_empty()).then(|| Series::line("B", alone)));
    let axes = [Axis::whole("players"), Axis::real("mean profit of a turn")];
    chart(report, options, "Parrondo games on a ring", axes, series);
    outcome
}

fn simulate(game: Parrondo, players: usize, options: &Options, report: &mut Report) -> Result<()> {
    options.refuse(&[&EXACT, &TOLERANCE, &STATIONARY, &PLOT], "does not go with a simulation")?;
    let sampler = sampler(options, &SAMPLES, 32)?;
    let turns = count(options, &TURNS, 1..=1 << 50)?.unwrap_or(1000 * players.max(1000) as u64);
    report.claim = Claim::new(Status::Estimated, "sampling");
    let runs = game.simulate(players, turns, sampler, options.budget())?;
    learn(report, estimate("mean", Estimate::of(&runs.value)).with("turns", turns));
    learn(report, drawn(runs.value.len(), sampler));
    report.claim = runs.claim;
    if report.claim.note.is_none() && game.traps().contains(&true) && !options.has(&LIMIT) {
        report.claim.note =
            Some("these runs may be too short to meet the trap in which the ring ends".into());
    }
    Ok(())
}

/// The mean of the spin system on the integers, seen on rings.
fn limit(game: Parrondo, precision: Precision, options: &Options, report: &mut Report) -> Result<()> {
    options.refuse(&[&STATIONARY, &PLOT], "does not go with --limit")?;
    let share = game.schedule.share();
    let influence = game.coins.mixed(&share).influence();
    let game = Parrondo { schedule: &Schedule::Mixture(share), ..game };
    let ergodic = influence < Fraction::ONE;
    let wording = match ergodic {
        true => "yes, since the influence is below 1: the limit exists",
        false => "not known, since the influence is 1 or more",
    };
    learn(report, exact("influence", &influence).with("ergodic", ergodic.then_some(true)).shown_as(wording));
    let sampled = is_sampled(options);
    let players = count(options, &PLAYERS, 6..=if sampled { 10_000_000 } else { MOST_PLAYERS as u64 })?;
    let players = players.map_or(if sampled { 1000 } else { 18 }, |players| players as usize);
    learn(report, Facts::new().with("players", players));
    if sampled {
        return simulate(game, players, options, report);
    }
    report.claim = Limit::claim(players);
    let limit = game.limit(players, precision, options.budget())?;
    learn(report, real("mean", limit.value.mean).and(small("spread", limit.value.spread)));
    report.claim = limit.claim;
    Ok(())
}

fn region(schedule: &Schedule, options: &Options, report: &mut Report) -> Result<()> {
    options.refuse(
        &[&P, &START, &EXACT, &TOLERANCE, &STATIONARY, &LIMIT, &TURNS],
        "does not go with --region",
    )?;
    let (budget, sampler) = (options.budget(), sampler(options, &SAMPLES, 32)?);
    let players =
        options.need(&PLAYERS, |typed| typed.bounded("the number of players", 3, MOST_PLAYERS as u64))?;
    let side = count(options, &GRID, 1..=200)?.or(options.has(&PLOT).then_some(40));
    report.claim = Claim::new(Status::Estimated, "sampling");
    let ring = Ring::new(players as usize, true, budget)?;
    let volumes = ring.region_volumes(schedule, sampler, budget)?;
    learn(report, Facts::new().with("players", players));
    learn(report, estimate("volume", Estimate::of(&volumes.value)).and(drawn(volumes.value.len(), sampler)));
    report.claim = volumes.claim;
    let Some(side) = side.map(|side| side as usize) else { return Ok(()) };
    let (grid, step) = (ring.region_grid(schedule, side, budget)?, 1.0 / side as f64);
    if options.has(&GRID) {
        let points = Vec::from_iter(parrondo::region_points(&grid, side).into_iter().map(Vec::from));
        learn(report, Facts::new().with("grid", side).with("inside", points.len()).with("points", points));
    }
    let cells = Cells::Scale(parrondo::region_thickness(&grid, side), "thickness in p1 = p2".to_owned());
    let raster = Raster::new(cells, side).placed((step / 2.0, step / 2.0), (step, step));
    let panel = Panel::raster(Axis::real("p0"), Axis::real("p3"), raster).square();
    report.figure = options
        .has(&PLOT)
        .then(|| Figure::new(format!("The Parrondo region: {players} players, {schedule}"), [panel]));
    Ok(())
}

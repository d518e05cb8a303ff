//! `chance parrondo`: the mean of a ring, the Parrondo region, and the limit of large rings.

use mexlab_chance::{
    number::{Number, ratio},
    parrondo::{Coins, Effect, Game, MOST_PLAYERS, Mean, Precision, Ring, Schedule},
    sampler::Estimate,
};
use mexlab_core::Status;
use mexlab_plot::{Axis, Cells, Figure, Panel, Raster, Series};

use super::*;
use crate::flags::PLOT;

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

/// Unasked, fractions are given up to this many states: 10 players.
const EXACT_UNASKED: usize = 120;

const SAMPLING: [&Flag; 3] = [&SAMPLES, &TURNS, &SEED];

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
    let game = Game { coins, schedule, start: start.as_deref() };
    if options.has(&EXACT) {
        report.claim.method = "exact";
    }
    let precision = Precision {
        exact_states: if options.has(&EXACT) { usize::MAX } else { EXACT_UNASKED },
        tolerance: options.read(&TOLERANCE, read_tolerance)?.unwrap_or(1e-10),
    };
    if options.has(&EXACT) {
        options.refuse(&[&TOLERANCE, &LIMIT], "does not go with --exact")?;
    }
    let sampled = SAMPLING.iter().any(|flag| options.has(flag));
    if options.has(&LIMIT) {
        return limit(game, precision, sampled, options, report);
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
    let budget = options.budget();
    let ring = Ring::new(most, coins.is_symmetric(), budget)?;
    let solved = Solved::new(&ring, game, precision, options)?;
    learn(report, Facts::new().with("players", most).with("states", ring.states()).and(solved.facts()));
    report.claim = solved.claim.clone();
    if options.has(&STATIONARY) || options.has(&PLOT) {
        let chances = if solved.mean.exact.is_some() && ring.states() <= precision.exact_states {
            ring.exact_law(game, budget)?.iter().map(|chance| (fraction(chance), chance.near())).collect()
        } else {
            let tolerance = precision.tolerance / 100.0;
            // A small last step is no bound on the error.
            learn(
                report,
                small("stationary_step", tolerance).with("stationary_status", Status::Observed.to_string()),
            );
            Vec::from_iter(
                ring.law(game, tolerance, budget)?.into_iter().map(|chance| (chance.into(), chance)),
            )
        };
        let mut by_winners = vec![0.0; most + 1];
        chances
            .iter()
            .enumerate()
            .for_each(|(at, chance)| by_winners[ring.name(at).matches('1').count()] += chance.1);
        let series = Series::dots("", (0..).map(f64::from).zip(by_winners));
        let panel = Panel::chart(
            Axis::whole("players whose latest toss won"),
            Axis::real("long-run probability"),
            [series],
        );
        report.figure = options
            .has(&PLOT)
            .then(|| Figure::new(format!("Parrondo games on a ring: {most} players, {schedule}"), [panel]));
        let line =
            |(at, (chance, near))| (pair(ring.name(at), chance), format!("{}: {near:.9}", ring.name(at)));
        if options.has(&STATIONARY) {
            learn(report, listing("stationary", chances.into_iter().enumerate().map(line)));
        }
    }
    Ok(())
}

/// The mean of the schedule, and that of B alone if it differs and needs no start that is missing.
struct Solved {
    mean: Mean,
    alone: Option<Mean>,
    /// The grounds of both.
    claim: Claim,
}

impl Solved {
    fn new(ring: &Ring, game: Game, precision: Precision, options: &Options) -> Result<Self> {
        let mean = ring.mean(game, precision, options.budget())?;
        let precision = Precision { exact_states: EXACT_UNASKED, ..precision };
        let alone = (*game.schedule != Schedule::B)
            .then(|| ring.mean(Game { schedule: &Schedule::B, ..game }, precision, options.budget()));
        let claim = match &alone {
            Some(Ok(alone)) => mean.claim.clone().and(alone.claim.clone()),
            Some(Err(stop)) if stop.is_stop() => Claim::stopped(mean.claim.method, stop.clone())?,
            _ => mean.claim.clone(),
        };
        Ok(Self { mean, alone: alone.and_then(Result::ok), claim })
    }

    fn verdict(&self) -> Option<&'static str> {
        Effect::of(self.alone.as_ref()?.sign(), self.mean.sign()).map(|effect| match effect {
            Effect::Parrondo => "Parrondo",
            Effect::AntiParrondo => "anti-Parrondo",
            Effect::Neither => "neither",
        })
    }

    fn facts(&self) -> Facts {
        let own = match &self.mean.exact {
            Some(mean) => real("mean", self.mean.value).with("exact", fraction(mean)),
            None => real("mean", self.mean.value).and(small("tolerance", self.mean.error)),
        };
        let Some(alone) = &self.alone else { return own };
        own.and(real("mean_of_b", alone.value))
            .with("tolerance_of_b", alone.error)
            .hidden()
            .with("verdict", self.verdict())
    }
}

fn table(
    game: Game,
    sizes: &[usize],
    precision: Precision,
    options: &Options,
    report: &mut Report,
) -> Result<()> {
    let mut rows = Vec::new();
    let outcome = sizes.iter().try_for_each(|&players| {
        let ring = Ring::new(players, game.coins.is_symmetric(), options.budget())?;
        rows.push((players, Solved::new(&ring, game, precision, options)?));
        Ok(())
    });
    let line = |(players, solved): &(usize, Solved)| {
        let alone = solved
            .alone
            .as_ref()
            .map(|alone| format!("  B {:12.9}  {}", alone.value, solved.verdict().unwrap_or("")));
        let line = format!("{players:2} players {:12.9}{}", solved.mean.value, alone.unwrap_or_default());
        (Facts::new().with("players", *players).and(solved.facts()).into(), line)
    };
    learn(report, listing("table", rows.iter().map(line)));
    learn(report, small("tolerance", rows.iter().map(|row| row.1.mean.error).fold(0.0, f64::max)));
    report.claim =
        rows.iter().rev().map(|row| row.1.claim.clone()).reduce(Claim::and).unwrap_or(report.claim.clone());
    let own = Series::line(
        game.schedule.to_string(),
        rows.iter().map(|(n, solved)| (*n as f64, solved.mean.value)),
    );
    let alone =
        Vec::from_iter(rows.iter().filter_map(|(n, solved)| Some((*n as f64, solved.alone.as_ref()?.value))));
    let series = [own].into_iter().chain((!alone.is_empty()).then(|| Series::line("B", alone)));
    let panel = Panel::chart(Axis::whole("players"), Axis::real("mean profit of a turn"), series);
    report.figure = options.has(&PLOT).then(|| Figure::new("Parrondo games on a ring", [panel]));
    outcome
}

fn simulate(game: Game, players: usize, options: &Options, report: &mut Report) -> Result<()> {
    options.refuse(&[&EXACT, &TOLERANCE, &STATIONARY, &PLOT], "does not go with a simulation")?;
    let sampler = sampler(options, &SAMPLES, 32)?;
    let turns = count(options, &TURNS, 1..=1 << 50)?.unwrap_or(1000 * players.max(1000) as u64);
    report.claim = Claim::new(Status::Estimated, "sampling");
    let runs = game.simulate(players, turns, sampler, options.budget())?;
    learn(
        report,
        estimate("mean", Estimate::of(&runs.value))
            .with("turns", turns)
            .and(drawn(runs.value.len(), sampler)),
    );
    report.claim = runs.claim;
    if report.claim.note.is_none() && game.traps().contains(&true) && !options.has(&LIMIT) {
        report.claim.note =
            Some("these runs may be too short to meet the trap in which the ring ends".into());
    }
    Ok(())
}

/// The mean of the spin system on the integers, seen on rings.
fn limit(
    game: Game,
    precision: Precision,
    sampled: bool,
    options: &Options,
    report: &mut Report,
) -> Result<()> {
    options.refuse(&[&STATIONARY, &PLOT], "does not go with --limit")?;
    let share = game.schedule.share();
    let influence = game.coins.mixed(&share).influence();
    let (game, ergodic) = (Game { schedule: &Schedule::Mixture(share), ..game }, influence < Fraction::ONE);
    learn(
        report,
        exact("influence", &influence).with("ergodic", ergodic.then_some(true)).shown_as(match ergodic {
            true => "yes, since the influence is below 1: the limit exists",
            false => "not known, since the influence is 1 or more",
        }),
    );
    let players = count(options, &PLAYERS, 6..=if sampled { 10_000_000 } else { MOST_PLAYERS as u64 })?;
    let players = players.map_or(if sampled { 1000 } else { 18 }, |players| players as usize);
    learn(report, Facts::new().with("players", players));
    if sampled {
        return simulate(game, players, options, report);
    }
    report.claim = Claim::new(Status::Observed, "rings")
        .noting(format!("the spread is that of the rings of {} to {players}, and is no bound", players - 3));
    let mut means = Vec::new();
    for players in players - 3..=players {
        means.push(Ring::new(players, game.coins.is_symmetric(), options.budget())?.mean(
            game,
            precision,
            options.budget(),
        )?);
    }
    let spread =
        means.iter().map(|mean| (mean.value - means[3].value).abs() + mean.error).fold(0.0, f64::max);
    learn(report, real("mean", means[3].value).and(small("spread", spread)));
    report.claim = means.into_iter().fold(report.claim.clone(), |claim, mean| claim.and(mean.claim));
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
    learn(
        report,
        Facts::new().with("players", players).and(estimate("volume", Estimate::of(&volumes.value))),
    );
    learn(report, drawn(volumes.value.len(), sampler));
    report.claim = volumes.claim;
    let Some(side) = side.map(|side| side as usize) else { return Ok(()) };
    let (grid, step) = (ring.region_grid(schedule, side, budget)?, 1.0 / side as f64);
    if options.has(&GRID) {
        let point = |at: usize| {
            [at / side % side, at % side, at / side / side]
                .map(|cell| (2 * cell + 1) as f64 / (2 * side) as f64)
                .to_vec()
        };
        let points = Vec::from_iter((0..grid.len()).filter(|&at| grid[at] == Effect::Parrondo).map(point));
        learn(report, Facts::new().with("grid", side).with("inside", points.len()).with("points", points));
    }
    let depth = |column: &[Effect]| match column.iter().filter(|&&effect| effect == Effect::Parrondo).count()
    {
        0 => f64::NAN,
        inside => inside as f64 * step,
    };
    let cells = Cells::Scale(grid.chunks(side).map(depth).collect(), "thickness in p1 = p2".to_owned());
    let raster = Raster::new(cells, side).placed((step / 2.0, step / 2.0), (step, step));
    let panel = Panel::raster(Axis::real("p0"), Axis::real("p3"), raster).square();
    report.figure = options
        .has(&PLOT)
        .then(|| Figure::new(format!("The Parrondo region: {players} players, {schedule}"), [panel]));
    Ok(())
}

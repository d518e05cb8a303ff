//! `chance multiplication`: the Benford value, integer strategies, games of few digits, and groups.

use mexlab_chance::{
    matrix::Equilibrium,
    multiplication::{Guarantee, MOST_DIGITS, Multiplication, Table, mantissa_distribution, read_strategy},
    number::Number,
    sampler::Sampler,
};
use mexlab_core::{Claim, Datum, Error, Facts, Fraction, Result, Source, Status, Text, file};
use mexlab_plot::{Axis, Series};

use super::{answer, chart, count, drawn, exact, fraction, learn, mixed, real, small};
use crate::{
    Options, Report,
    commands::Command,
    flags::{Flag, PLOT, SEED},
};

const BASE: Flag = Flag::valued("base", "B", "The base [default: 10]");
const WINS: Flag = Flag::valued(
    "wins",
    "SET",
    "The casino's first digits, prefixes, or intervals such as 1.5:2.5 [default: 1,2,3]",
);
const DIGITS: Flag =
    Flag::valued("digits", "N[,M]", "Solve the game of N-digit numbers; the player's may have M");
const PAYOUT: Flag =
    Flag::valued("payout", "X", "Give the player's mean gain when a win pays X on a stake of 1");
const BENFORD: Flag = Flag::valued("benford", "N", "Give the guarantee of Benford's law on N-digit numbers");
const TOLERANCE: Flag =
    Flag::valued("tolerance", "ERROR", "The same, with enough digits to come this near the value");
const SAMPLES: Flag = Flag::valued("samples", "N", "Draw N numbers from that strategy [default: 10]");
const STRATEGY: Flag =
    Flag::valued("strategy", "LIST", "Give the best replies to a strategy such as 1:1/4,4:3/4");
const GROUP: Flag = Flag::valued(
    "group",
    "NAME",
    "Play in cyclic(n), units(n), dihedral(n), symmetric(n), or the table in a file",
);

pub(super) const COMMAND: Command = Command {
    name: "chance multiplication",
    about: "Bet on the first digit of a product",
    operands: &[],
    flags: &[&BASE, &WINS, &DIGITS, &PAYOUT, &BENFORD, &TOLERANCE, &SAMPLES, &SEED, &STRATEGY, &GROUP, &PLOT],
    examples: &[
        "mexlab chance multiplication --wins 1,2,3 --digits 2",
        "mexlab chance multiplication --benford 3 --samples 5",
        "mexlab chance multiplication --group 'units(10)' --wins 1,3",
    ],
    run: |_, options| answer("benford", |report| run(options, report)),
};

fn run(options: &Options, report: &mut Report) -> Result<()> {
    let payout =
        options.read(&PAYOUT, |typed| typed.positive_fraction("the payout"))?.map(|payout| payout.near());
    let odds = |value: f64| {
        let fair = if value < 1.0 { real("fair_payout", value / (1.0 - value)) } else { Facts::new() };
        let gain = payout.map(|payout| real("gain", (1.0 - value) * payout - value));
        real("value", value).and(fair).and(gain.unwrap_or_default())
    };
    let solved = |value: &Fraction| Facts::new().with("exact", fraction(value)).and(odds(value.near()));
    if let Some(name) = options.all(&GROUP).last() {
        options.refuse(
            &[&BASE, &DIGITS, &BENFORD, &TOLERANCE, &SAMPLES, &SEED, &STRATEGY, &PLOT],
            "does not go with --group",
        )?;
        let table = match options.need(&GROUP, Table::named)? {
            Some(table) => table,
            None => Table::read(
                file::read(name.strip_prefix('@').unwrap_or(name).as_ref(), options.budget())?.text(),
            )?,
        };
        let group = table.is_group();
        report.claim = Claim::proved(if group { "uniform" } else { "matrix" });
        learn(report, Facts::new().with("elements", table.size()).with("group", group));
        let found = options.need(&WINS, |typed| table.solve(typed, options.budget()))?;
        learn(report, solved(&found.value).and(strategies(&found)));
        return Ok(());
    }
    let (base, budget) = (count(options, &BASE, 2..=1_000_000)?.unwrap_or(10), options.budget());
    let game = match options.has(&WINS) || base < 4 {
        true => options.need(&WINS, |typed| Multiplication::read(base, typed))?,
        false => Multiplication::read(base, Source::new("1,2,3").text())?,
    };
    let mut modes = [&DIGITS, &BENFORD, &TOLERANCE, &STRATEGY].into_iter().filter(|flag| options.has(flag));
    if let (Some(first), Some(second)) = (modes.next(), modes.next()) {
        return Err(Error::input(format!("--{} does not go with --{}", first.name, second.name)));
    }
    let length = count(options, &BENFORD, 1..=MOST_DIGITS.into())?.map(|digits| digits as u32);
    let length = length.or(options.read(&TOLERANCE, |typed| {
        let enough = game.digits_within(typed.positive_fraction("the tolerance")?.near());
        enough.ok_or_else(|| typed.error(format!("this needs more than {MOST_DIGITS} digits")))
    })?);
    if length.is_none() {
        options.refuse(&[&SAMPLES, &SEED], "goes with --benford or --tolerance")?;
    }
    let mut series = Vec::new();
    if let Some(digits) = options.read(&DIGITS, read_digits)? {
        report.claim = Claim::proved("simplex");
        let (wins, products) = game.count(digits, budget)?;
        learn(report, Facts::new().with("winning_products", wins).with("products", products));
        let found = game.solve(digits, &budget.for_search())?;
        learn(report, solved(&found.value).and(real("benford_value", game.value())).and(strategies(&found)));
        for (name, strategy) in [("casino", found.first), ("player", found.second)] {
            let choices = strategy.iter().map(|(number, weight)| (*number as f64, weight.near()));
            series.push(Series::line(name, mantissa_distribution(base, choices)));
        }
    } else {
        learn(report, odds(game.value()));
    }
    if let Some(strategy) = options.read(&STRATEGY, read_strategy)? {
        report.claim = Claim::proved("sweep");
        learn(report, guarantee(game.guarantee(&strategy, budget)?, exact));
        let choices = strategy.iter().map(|(number, weight)| (number.to_f64().value(), weight.near()));
        series.push(Series::line("strategy", mantissa_distribution(base, choices)));
    }
    if let Some(digits) = length {
        benford(&game, digits, options, report)?;
    }
    let shares = (0..=100).map(|at| f64::from(at) / 100.0);
    series.push(Series::line("Benford's law", shares.map(|share| ((base as f64).powf(share), share))));
    let axes = [Axis::real("mantissa"), Axis::real("cumulative probability")];
    chart(report, options, &format!("The multiplication game in base {base}"), axes, series);
    Ok(())
}

fn benford(game: &Multiplication, digits: u32, options: &Options, report: &mut Report) -> Result<()> {
    learn(report, Facts::new().with("digits", digits).and(small("tolerance", game.benford_error(digits))));
    if game.can_sweep(digits) {
        report.claim = Claim::proved("sweep");
        let found = game.benford_guarantee(digits, options.budget())?;
        learn(report, guarantee(found, |key, chance| real(key, *chance)));
    }
    if options.has(&SAMPLES) || options.has(&SEED) {
        let samples = count(options, &SAMPLES, 1..=1 << 40)?.unwrap_or(10);
        let sampler = Sampler { samples, seed: options.seed()? };
        let numbers = game.sample(digits, sampler, options.budget())?;
        let count = numbers.value.len();
        learn(report, Facts::new().with("numbers", numbers.value).and(drawn(count, sampler)));
        if numbers.claim.status == Status::Unknown {
            report.claim = numbers.claim;
        }
    }
    Ok(())
}

fn read_digits(typed: Text) -> Result<[u32; 2]> {
    let length = |typed: Text| typed.bounded("the number of digits", 1, 64).map(|digits| digits as u32);
    match typed.items()?[..] {
        [both] => Ok([length(both)?; 2]),
        [casino, player] => Ok([length(casino)?, length(player)?]),
        _ => Err(typed.error("give one length, or the casino's and the player's")),
    }
}

fn strategies<T: Into<Datum> + Clone>(found: &Equilibrium<T>) -> Facts {
    mixed("casino", &found.first).and(mixed("player", &found.second))
}

fn guarantee<T>(found: Guarantee<T>, chance: impl Fn(&'static str, &T) -> Facts) -> Facts {
    let least = chance("least", &found.least.0).with("player_reply", found.least.1);
    least.and(chance("greatest", &found.greatest.0)).with("casino_reply", found.greatest.1)
}

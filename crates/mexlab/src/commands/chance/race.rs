//! `chance coin-race`: the first player's chance, and the coin that suits him least.

use mexlab_chance::{number::Number, race::Race};
use mexlab_core::{Claim, Datum, Facts, Fraction, Result, Status};
use mexlab_plot::{Axis, Series};

use super::{EXACT, LAW, answer, chart, fraction, law, learn, listing, pair, real, small};
use crate::{
    Options, Report,
    commands::Command,
    flags::{Flag, PLOT},
};

const TARGET: Flag = Flag::valued("target", "N", "The points that win; without it, only the limit is given");
const ALPHA: Flag = Flag::valued("alpha", "A", "The points for tails [default: 1]");
const BETA: Flag = Flag::valued("beta", "B", "The further points for heads [default: 1]");
const P: Flag = Flag::valued("p", "P", "Give the first player's chance with this probability of heads");

pub(super) const COMMAND: Command = Command {
    name: "chance coin-race",
    about: "Find the first player's advantage in a race with a biased coin",
    operands: &[],
    flags: &[&TARGET, &ALPHA, &BETA, &P, &EXACT, &LAW, &PLOT],
    examples: &[
        "mexlab chance coin-race --target 6 --alpha 1 --beta 2",
        "mexlab chance coin-race --target 1000 --p 1/2",
    ],
    run: |_, options| answer("polynomial", |report| run(options, report)),
};

fn run(options: &Options, report: &mut Report) -> Result<()> {
    let score = |flag: &Flag| options.read(flag, |typed| typed.positive_fraction("a score"));
    let (alpha, beta) = (score(&ALPHA)?.unwrap_or(Fraction::ONE), score(&BETA)?.unwrap_or(Fraction::ONE));
    let target = score(&TARGET)?.unwrap_or(alpha.clone());
    let race = Race::new(&target, &alpha, &beta)?;
    let limit = real("limit", race.limit()?).and(real("simple_limit", race.simple_limit()));
    if !options.has(&TARGET) {
        options.refuse(&[&P, &EXACT, &LAW, &PLOT], "needs a --target")?;
        learn(report, limit);
        report.claim = Race::limit_claim();
        return Ok(());
    }
    let p = options.read(&P, |typed| typed.probability())?;
    let budget = options.budget();
    let (fewest, most) = race.tosses();
    if p.is_none() {
        options.refuse(&[&LAW], "needs a bias --p")?;
    }
    learn(report, Facts::new().with("tosses", pair(fewest, most)).shown_as(format!("{fewest} to {most}")));
    let polynomial = (race.is_short() || options.has(&EXACT)).then(|| race.polynomial(budget)).transpose()?;
    if let Some(p) = &p {
        if let Some(polynomial) = &polynomial {
            budget.admit(1e3 * (most * p.to_string().len()) as f64, "the exact chance")?;
            let chance = polynomial.at(p);
            learn(report, real("probability", chance.near()).with("exact", fraction(&chance)));
        } else {
            report.claim = Claim::proved("binomial");
            learn(report, real("probability", race.chance(p.near(), budget)?).and(small("tolerance", 1e-10)));
            // Far from its range the approximation is no probability.
            if race.approximation(p.near()) < 1.0 {
                learn(report, real("approximation", race.approximation(p.near())));
            }
        }
        if options.has(&LAW) {
            learn(report, law("law", &race.law(p.near(), budget)?));
        }
    }
    let minima = if let Some(polynomial) = &polynomial {
        learn(report, Facts::new().with("coefficients", polynomial.0.clone()));
        polynomial.minima(budget)?
    } else if fewest == most {
        Vec::new()
    } else {
        if p.is_none() {
            report.claim =
                Claim::new(Status::Observed, "scan").noting("the least of the minima that a fine grid shows");
        }
        race.scan_minima(budget)?
    };
    let best = match minima.iter().min_by(|a, b| a.1.total_cmp(&b.1)) {
        Some(&(bias, least)) => real("best_bias", bias).and(real("minimum", least)),
        None => Facts::new().with("best_bias", Datum::Null).shown_as("any").and(real("minimum", 1.0)),
    };
    learn(report, best);
    if p.is_some() && polynomial.is_none() {
        learn(report, Facts::new().with("minimum_status", Status::Observed.to_string()));
    }
    let line = |&(bias, value): &(f64, f64)| (pair(bias, value), format!("{value:.9} at {bias:.9}"));
    learn(report, listing("local_minima", minima.iter().map(line)).hidden_if(minima.len() < 2));
    learn(report, limit.with("limit_status", Status::Formula.to_string()));
    if options.has(&PLOT) {
        // A long race leaps to 1 at the very ends, which would flatten the rest.
        let cells = if polynomial.is_some() { 0..=400 } else { 4..=396 };
        let curve = cells.map(|at| f64::from(at) / 400.0).map(|p| Ok((p, race.chance(p, budget)?)));
        let curve = Series::line("chance", curve.collect::<Result<Vec<_>>>()?);
        let title = format!("The coin race to {target}: alpha = {alpha}, beta = {beta}");
        let axes = [Axis::real("probability of heads"), Axis::real("the first player's chance")];
        chart(report, options, &title, axes, vec![curve, Series::dots("local minima", minima)]);
    }
    Ok(())
}

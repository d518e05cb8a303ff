//! `solve` for the Wythoff family: slopes, first pairs, and the rules that a slope leads to.

use mexlab_boards::{
    quadratic::Beatty,
    wythoff::{self, Constraint, Goal, Inverse, Pair, Wythoff},
};
use mexlab_core::{Budget, Datum, Facts, IBig, Result, Status};
use mexlab_plot::{Axis, Figure, Panel, Series};

use super::Game;
use crate::{
    Options, Solution,
    flags::{Flag, HORIZON, PLOT},
    ruleset::Solve,
};

pub(super) const MAX_MOVE: Flag =
    Flag::valued("max-move", "N", "List the extra moves with parts up to N [default: 1000]").of(&["solve"]);

/// The pairs on which the modified game is compared with a slope, unless more are listed.
const COMPARED: usize = 10_000;
/// The split is shown for p up to this.
const MOST_SPLIT: u64 = 100;

fn listed(pairs: &[Pair]) -> Datum {
    Datum::list(pairs.iter().map(|pair| pair.to_vec()))
}

impl Solve for Game {
    fn solve(&self, options: &Options) -> Result<Solution> {
        let budget = options.budget();
        let last = options.read(&HORIZON, |typed| typed.bounded("the last index", 0, 100_000))?.unwrap_or(10);
        let losing = self.rules.losing(&Goal::Index(last.into()), self.method()?, budget)?;
        let pairs = (0..=last).map(|n| budget.check().map(|()| losing.value.pair(&n.into())));
        let pairs: Vec<Pair> = pairs.collect::<Result<_>>()?;
        let (mut facts, mut claim) =
            (Facts::new(), losing.claim.noting("no formula is known; these are the first pairs"));
        let formula = self.rules.formula();
        let aimed = if let Wythoff::Constrained(_, Constraint::Slope(beatty)) = &self.rules {
            Some(&**beatty)
        } else {
            None
        };
        if let Some([alpha, beta]) =
            formula.as_ref().map(|formula| &formula.value).or(aimed).map(Beatty::slopes)
        {
            facts = facts.with("alpha", alpha.to_string()).with("beta", beta.to_string());
            facts = facts.with_some("continued_fraction", alpha.continued_fraction());
        }
        facts = facts.with("pairs", listed(&pairs));
        match (&self.rules, aimed) {
            (&Wythoff::Restricted { m, p: p @ 2..=MOST_SPLIT, .. }, _) if formula.is_some() => {
                let count = (last + 1).min(100_000 / p);
                let classes: Vec<[Datum; 2]> =
                    wythoff::split(m, p, count).map(|class| class.map(Datum::from)).collect();
                let lines: Vec<String> =
                    classes.iter().take(6).map(|[a, b]| format!("a: {a}\nb: {b}")).collect();
                let more = if classes.len() > 6 { "\n... --json gives all" } else { "" };
                facts = facts
                    .with("split", Datum::list(classes.into_iter().map(Vec::from)))
                    .shown_as(lines.join("\n") + more);
            }
            (Wythoff::Constrained(_, f), Some(beatty)) => {
                let values = (1..=last).map(|n| f.at(&beatty.pair(&n.into())[0]));
                facts = facts.with("f", values.collect::<Result<Vec<_>>>()?);
                facts = facts.and(modified(beatty, COMPARED.max(last as usize), budget)?);
            }
            (&Wythoff::Fraction(k), _) => {
                let most =
                    options.read(&MAX_MOVE, |typed| typed.positive("the bound"))?.unwrap_or(1000_u32.into());
                let extra = wythoff::extra_moves(k, &IBig::from(most.clone()), budget)?;
                facts = facts.with("max_move", most).with("extra_moves", listed(&extra));
            }
            _ => {}
        }
        if let Some(formula) = formula {
            claim = formula.claim;
        }
        let figure = options.has(&PLOT).then(|| {
            let dots = Series::dots("", pairs.iter().map(|[x, y]| (x.to_f64().value(), y.to_f64().value())));
            Figure::new(
                format!("{self}: pairs"),
                [Panel::chart(Axis::whole("first heap"), Axis::whole("second heap"), [dots])],
            )
        });
        Ok(Solution { figure, ..Solution::new(claim, None, facts) })
    }
}

/// Whether the modified game has the pairs of a slope too.
fn modified(beatty: &Beatty, count: usize, budget: &Budget) -> Result<Facts> {
    let agreeing = |status: Status| Facts::new().with("agrees", true).with("status", status.to_string());
    let (record, wording) = match Constraint::inverse(beatty, count, budget)? {
        Inverse::Always => (agreeing(Status::Proved), "has the Beatty pairs (proved)".to_owned()),
        Inverse::SoFar => (
            agreeing(Status::Observed).with("to", count),
            format!("has the first {count} Beatty pairs (observed)"),
        ),
        Inverse::Differs(n, found) => {
            let [found, expected] = [found, beatty.pair(&n.into())].map(Datum::list);
            let wording = format!("pair {n} is ({found}), not ({expected}) (proved)");
            let record = Facts::new().with("agrees", false).with("status", Status::Proved.to_string());
            (record.with("index", n).with("pair", found).with("beatty_pair", expected), wording)
        }
    };
    Ok(Facts::new().with("modified_game", record).shown_as(wording))
}

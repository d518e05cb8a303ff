//! A survey's summary as a report.

use mexlab_core::{Claim, Datum, Error, Facts, Result, Status, units::grouped};
use mexlab_survey::{Fate, NULL, Row, Summary};

use super::{BY, CHECK, OUT, SHARD, Survey, TOP, TOTALS};
use crate::{Report, flags::COMPARE};

/// The terminal shows no more counterexamples or undecided rulesets than this.
const SHOWN: usize = 5;

/// So many rows take a moment, and are listed even after a stop.
const ALWAYS_LISTED: usize = 10_000;

/// The columns worth showing beside a ruleset's name.
fn results(engine: &mexlab_survey::Survey) -> impl Iterator<Item = usize> {
    (engine.first_fixed() + 3..engine.columns().len()).filter(|&column| engine.computes(column))
}

fn record(engine: &mexlab_survey::Survey, row: &Row) -> Facts {
    let columns =
        (0..=engine.first_fixed()).chain(results(engine)).map(|at| (&engine.columns()[at], row.cells[at]));
    columns.fold(Facts::new().with("ruleset", engine.name(&row.cells)), |facts, (column, cell)| {
        facts.with(column.name.clone(), column.datum(cell))
    })
}

/// The records in rows of up to four, short enough to stand beside any key.
fn in_rows(records: &[String]) -> String {
    const ROOM: usize = 56;
    let widest = records.iter().map(String::len).max().unwrap_or(0) + ", ".len();
    let rows: Vec<String> = records.chunks((ROOM / widest).clamp(1, 4)).map(|row| row.join(", ")).collect();
    rows.join(",\n")
}

/// Rows as records, with a line for people for each of the first few.
struct Listed {
    records: Vec<Datum>,
    lines: Vec<String>,
    /// Why there are fewer records than rows.
    stop: Option<Error>,
}

impl Listed {
    /// People see the first `shown` rows, each with its period and, if it is `scored`, its score.
    fn new<'a>(survey: &Survey, rows: impl IntoIterator<Item = &'a Row>, shown: usize, scored: bool) -> Self {
        let engine = &survey.engine;
        let ranking = engine.ranking.as_ref().filter(|_| scored);
        let columns: Vec<usize> =
            ["period", "preperiod", "class"].iter().filter_map(|name| engine.column(name)).collect();
        let description = |row: &Row| {
            let cell = |&at: &usize| {
                format!("{} {}", engine.columns()[at].name, engine.columns()[at].datum(row.cells[at]))
            };
            let score = ranking.map(|ranking| format!("{} = {}", ranking.as_str(), row.score));
            let known = columns.iter().filter(|&&at| row.cells[at] != NULL).map(cell);
            score.into_iter().chain(known).collect::<Vec<_>>().join(", ")
        };
        // Printing the records takes about as long as making them.
        let budget = survey.options.budget().share(0.5);
        let (mut records, mut lines, mut stop) = (Vec::new(), Vec::new(), None);
        for (at, row) in rows.into_iter().enumerate() {
            if at >= ALWAYS_LISTED
                && let Err(cause) = budget.check()
            {
                records.truncate(ALWAYS_LISTED);
                lines.truncate(ALWAYS_LISTED);
                stop = Some(cause);
                break;
            }
            records.push(record(engine, row).with_some("score", ranking.map(|_| row.score.datum())).into());
            lines.extend((at < shown).then(|| (engine.name(&row.cells), description(row))));
        }
        let width = lines.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
        let mut lines: Vec<String> =
            lines.iter().map(|(name, rest)| format!("{name:width$}  {rest}")).collect();
        lines.extend((records.len() > shown).then(|| format!("... --json lists {}", records.len())));
        Self { records, lines, stop }
    }

    fn added_to(self, facts: Facts, key: &'static str) -> Facts {
        facts.with(key, Datum::List(self.records)).shown_as(self.lines.join("\n"))
    }
}

pub(super) fn of(survey: &Survey, summary: &Summary, stop: Option<Error>) -> Result<Report> {
    let engine = &survey.engine;
    let [proved, by_formula, observed, undecided, invalid] = summary.fates;
    let (options, has_check) = (&survey.options, survey.options.has(&CHECK));
    // A person who asked a question is shown its answer, and no more unless that was asked for too.
    let shows_totals = options.has(&TOTALS);
    let shows_maxima = shows_totals || !has_check && !options.has(&COMPARE);
    let shows_top = shows_maxima || options.has(&TOP) || options.has(&BY);
    let mut facts = Facts::new()
        .with_some("verdict", has_check.then(|| verdict(engine, summary, stop.is_some())))
        .with("template", survey.template.clone())
        .and(survey.options.label(&survey.template).conventions())
        .with_some("shard", survey.options.all(&SHARD).last())
        .with("rulesets", proved + by_formula + observed + undecided)
        .with_some("invalid", (invalid > 0).then_some(invalid))
        .with("undecided", undecided)
        .hidden_if(undecided == 0);
    facts = Listed::new(survey, summary.undecided(), SHOWN, false).added_to(facts, "undecided_rulesets");
    if has_check {
        facts = facts.with("counterexamples", summary.counterexamples).hidden();
        facts = Listed::new(survey, summary.smallest(), SHOWN, false).added_to(facts, "smallest");
    }
    if let Some(class) = engine.column("class") {
        let counts = engine.columns()[class].labels.iter().zip(&summary.classes);
        facts = facts
            .with(
                "classes",
                counts.fold(Facts::new(), |classes, (&label, &count)| classes.with(label, count)),
            )
            .hidden_if(!shows_maxima);
    }
    for (column, &(sum, max)) in engine.totalled().into_iter().zip(&summary.totals) {
        let (name, none) = (&engine.columns()[column].name, max == NULL);
        facts = facts
            .with(format!("{name}_max"), (!none).then_some(max))
            .hidden_if(none || !shows_maxima)
            .with(format!("{name}_sum"), sum)
            .hidden_if(none || !shows_totals);
    }
    let mut top = Listed::new(survey, summary.top(), engine.top, true);
    let mut cut = top.stop.take();
    facts = top.added_to(facts, "top").hidden_if(!shows_top);
    let records = Vec::from_iter(summary.records());
    let mut latest: Vec<String> = records
        .iter()
        .rev()
        .take(24)
        .rev()
        .map(|row| format!("{} at {}", row.score, row.cells[engine.first_fixed()]))
        .collect();
    latest.splice(0..0, (records.len() > latest.len()).then(|| "...".to_owned()));
    let mut by_largest = Listed::new(survey, records, 0, true);
    cut = cut.or(by_largest.stop.take());
    facts = by_largest
        .added_to(facts, "records")
        .shown_as(if latest.is_empty() || !shows_maxima {
            String::new()
        } else {
            format!("by largest move:\n{}", in_rows(&latest))
        })
        .with_some("out", survey.options.all(&OUT).last());

    let met_nothing = stop.is_none() && proved + by_formula + observed + undecided == 0;
    let is_idle = met_nothing && (engine.checks.is_empty() || engine.share() == 0 && engine.count() > 0);
    let claim = match stop {
        Some(stop) => {
            let wording = format!("{} of {} members", grouped(summary.visited), grouped(engine.share()));
            facts = facts.with("searched", summary.visited).shown_as(wording);
            Claim::stopped("survey", stop)?
        }
        None if undecided > 0 => Claim::new(Status::Unknown, "survey")
            .noting("the totals leave out the undecided rulesets; allow more with --max-steps"),
        None if met_nothing => {
            let what = if engine.checks.is_empty() { "survey" } else { "check" };
            let note =
                format!("the {what} met no ruleset, so it shows nothing; widen --max, --range or --where");
            Claim::new(Status::Unknown, "survey").noting(note)
        }
        None if observed > 0 => Claim::new(Status::Observed, "survey")
            .noting(format!("the results of {observed} rulesets are patterns in their first terms")),
        None if by_formula > 0 => Claim::new(Status::Formula, "survey")
            .noting(format!("{by_formula} rulesets were solved by unproved closed forms")),
        None => Claim::proved("survey"),
    };
    let stopped =
        cut.map(|cause| format!("{cause}; the lists of records end after {}", grouped(ALWAYS_LISTED as u64)));
    let (passed, is_cut_short) = (summary.counterexamples == 0, stopped.is_some());
    Ok(Report { passed, is_idle, is_cut_short, ..Report::new(claim, facts.with_some("stopped", stopped)) })
}

/// What became of the checks, in words.
fn verdict(engine: &mexlab_survey::Survey, summary: &Summary, is_stopped: bool) -> String {
    let [proved, by_formula, observed, undecided, _] = summary.fates;
    let decided = proved + by_formula + observed;
    let (all, failures) = (grouped(decided), grouped(summary.counterexamples));
    match summary.smallest().first() {
        Some(first) => {
            format!("fails, first at {}, and for {failures} of {all} in all", engine.name(&first.cells))
        }
        None if decided == 0 => "was tried on no ruleset".to_owned(),
        None if is_stopped => format!("holds for the {all} that were reached"),
        None if undecided > 0 => format!("holds for {all}, and {} are undecided", grouped(undecided)),
        None => format!("holds for all {all}"),
    }
}

/// Whether a row has results.
pub(super) fn is_decided(engine: &mexlab_survey::Survey, row: &Row) -> bool {
    row.cells[engine.first_fixed() + 2] < Fate::Undecided as i64
}

//! A survey's summary as a report, and its rows as CSV.

use mexlab_core::{Claim, Datum, Error, Facts, Result, Status, units::grouped};
use mexlab_survey::{Fate, NULL, Row, Summary};

use super::{OUT, SHARD, Survey};
use crate::Report;

/// The terminal shows no more counterexamples or undecided rulesets than this.
const SHOWN: usize = 5;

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

/// Adds a list of rows, of which people see the first `shown`, each with its period and what `scored` says.
fn with_rows(
    facts: Facts,
    key: &'static str,
    survey: &Survey,
    rows: &[&Row],
    shown: usize,
    scored: bool,
) -> Facts {
    let engine = &survey.engine;
    let ranking = engine.ranking.as_ref().filter(|_| scored);
    let width = rows.iter().take(shown).map(|row| engine.name(&row.cells).len()).max().unwrap_or(0);
    let line = |row: &&Row| {
        let known = ["period", "preperiod", "class"]
            .iter()
            .filter_map(|name| engine.column(name))
            .filter(|&at| row.cells[at] != NULL);
        let described = known
            .map(|at| format!("{} {}", engine.columns()[at].name, engine.columns()[at].datum(row.cells[at])));
        let score = ranking.map(|ranking| format!("{} = {}", ranking.as_str(), row.score));
        format!(
            "{:width$}  {}",
            engine.name(&row.cells),
            score.into_iter().chain(described).collect::<Vec<_>>().join(", ")
        )
    };
    let mut lines: Vec<String> = rows.iter().take(shown).map(line).collect();
    lines.extend((rows.len() > shown).then(|| format!("... --json lists {}", rows.len())));
    let records =
        rows.iter().map(|row| record(engine, row).with_some("score", ranking.map(|_| row.score.datum())));
    facts.with(key, Datum::list(records)).shown_as(lines.join("\n"))
}

pub(super) fn of(survey: &Survey, summary: &Summary, stop: Option<Error>) -> Result<Report> {
    let engine = &survey.engine;
    let [proved, by_formula, undecided, invalid] = summary.fates;
    let mut facts = Facts::new()
        .with("template", survey.template.clone())
        .and(survey.options.label(&survey.template).conventions())
        .with_some("shard", survey.options.all(&SHARD).last())
        .with("rulesets", proved + by_formula + undecided)
        .with_some("invalid", (invalid > 0).then_some(invalid))
        .with("undecided", undecided)
        .hidden_if(undecided == 0);
    facts =
        with_rows(facts, "undecided_rulesets", survey, &Vec::from_iter(summary.undecided()), SHOWN, false);
    if !engine.checks.is_empty() {
        facts = facts.with("counterexamples", summary.counterexamples);
        facts = with_rows(facts, "smallest", survey, &Vec::from_iter(summary.smallest()), SHOWN, false);
    }
    if let Some(class) = engine.column("class") {
        let counts = engine.columns()[class].labels.iter().zip(&summary.classes);
        facts = facts.with(
            "classes",
            counts.fold(Facts::new(), |classes, (&label, &count)| classes.with(label, count)),
        );
    }
    for (column, &(sum, max)) in engine.totalled().into_iter().zip(&summary.totals) {
        let (name, none) = (&engine.columns()[column].name, max == NULL);
        facts = facts
            .with(format!("{name}_max"), (!none).then_some(max))
            .hidden_if(none)
            .with(format!("{name}_sum"), sum)
            .hidden_if(none);
    }
    facts = with_rows(facts, "top", survey, &Vec::from_iter(summary.top()), engine.top, true);
    let records = Vec::from_iter(summary.records());
    let mut latest: Vec<String> = records
        .iter()
        .rev()
        .take(24)
        .rev()
        .map(|row| format!("{}:{}", row.cells[engine.first_fixed()], row.score))
        .collect();
    latest.splice(0..0, (records.len() > latest.len()).then(|| "...".to_owned()));
    facts = with_rows(facts, "records", survey, &records, 0, true)
        .shown_as(if latest.is_empty() {
            String::new()
        } else {
            format!("by largest move, {}", latest.join(" "))
        })
        .with_some("out", survey.options.all(&OUT).last());

    let claim = match stop {
        Some(stop) => {
            let wording = format!("{} of {} members", grouped(summary.visited), grouped(engine.share()));
            facts = facts.with("searched", summary.visited).shown_as(wording);
            Claim::stopped("survey", stop)?
        }
        None if undecided > 0 => Claim::new(Status::Unknown, "survey")
            .noting("the totals leave out the undecided rulesets; allow more with --max-steps"),
        None if proved + by_formula == 0 && !engine.checks.is_empty() => {
            Claim::new(Status::Unknown, "survey")
                .noting("the check met no ruleset, so it shows nothing; widen --max, --range or --where")
        }
        None if by_formula > 0 => Claim::new(Status::Formula, "survey")
            .noting(format!("{by_formula} rulesets were solved by unproved closed forms")),
        None => Claim::proved("survey"),
    };
    Ok(Report { passed: summary.counterexamples == 0, ..Report::new(claim, facts) })
}

/// The columns that have values.
fn computed(engine: &mexlab_survey::Survey) -> Vec<usize> {
    (0..engine.columns().len()).filter(|&column| engine.computes(column)).collect()
}

pub(super) fn csv_heading(engine: &mexlab_survey::Survey) -> String {
    let names = computed(engine).into_iter().map(|at| engine.columns()[at].name.as_str());
    ["ruleset"].into_iter().chain(names).collect::<Vec<_>>().join(",") + "\n"
}

/// The lines of some rows, whose `cells` stand one row after another.
pub(super) fn csv_rows(engine: &mexlab_survey::Survey, cells: &[i64]) -> Result<String> {
    let columns = computed(engine);
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in cells.chunks_exact(engine.columns().len()) {
        let cell = |&at: &usize| match row[at] {
            NULL => String::new(),
            cell => engine.columns()[at].datum(cell).to_string(),
        };
        let record = [engine.name(row)].into_iter().chain(columns.iter().map(cell));
        writer.write_record(record).map_err(std::io::Error::from)?;
    }
    writer.flush()?;
    Ok(String::from_utf8_lossy(writer.get_ref()).into_owned())
}

/// Whether a row has results.
pub(super) fn is_decided(engine: &mexlab_survey::Survey, row: &Row) -> bool {
    row.cells[engine.first_fixed() + 2] < Fate::Undecided as i64
}

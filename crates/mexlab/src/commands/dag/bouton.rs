//! `dag --bouton`: the classes of a stock of forms, with their table and witnesses.

use mexlab_core::{Claim, Datum, Facts, Result, Status};
use mexlab_search::dag::{Bouton, Forms, Measure};

use super::{COPIES, DAY, ROOM, TESTS};
use crate::{Options, Report};

/// `roots` are the forms of the operands.
pub(super) fn report(
    forms: &mut Forms,
    roots: &[u32],
    measure: Measure,
    options: &Options,
) -> Result<Report> {
    let day = |flag| options.read(flag, |typed| typed.bounded("the day", 0, 4).map(|day| day as usize));
    let mut stock =
        if roots.is_empty() { forms.born_by(day(&DAY)?.unwrap_or(3))? } else { forms.dag().followers(roots) };
    if let Some(copies) = options.read(&COPIES, |typed| typed.bounded("the number of copies", 1, 100))? {
        for &root in roots {
            for _ in 0..copies {
                let sums = stock.iter().map(|&form| forms.add(form, root)).collect::<Result<Vec<_>>>()?;
                stock.extend(sums);
                stock.sort_unstable();
                stock.dedup();
            }
        }
    }
    let tests = match day(&TESTS)?.or((stock.len() > 4096).then_some(3)) {
        Some(day) => forms.born_by(day)?,
        None => stock.clone(),
    };
    let monoid = Bouton::new(forms, measure, &stock, &tests)?;
    let write = forms.writer(ROOM / 4);
    let name = |form: u32| write(form).unwrap_or_else(|| format!("#{form}"));
    let classes: Vec<Vec<String>> =
        monoid.classes.iter().map(|class| class.iter().map(|&at| name(stock[at])).collect()).collect();
    let line = |(at, class): (usize, &Vec<String>)| format!("{at}: {} ({} in all)", class[0], class.len());
    let pairs = (0..monoid.table.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
    let witness = |(a, b)| {
        Facts::new()
            .with("classes", vec![a, b])
            .with("beside", monoid.witness(a, b).map(|at| name(tests[at])))
    };
    let row = |row: &Vec<Option<usize>>| {
        row.iter()
            .map(|class| class.map_or(" ?".to_owned(), |class| format!("{class:2}")))
            .collect::<Vec<_>>()
            .join(" ")
    };
    let large = classes.len() > 20;
    let facts = Facts::new()
        .with("class_count", classes.len())
        .with("classes", classes.clone())
        .shown_as(
            classes
                .iter()
                .enumerate()
                .take(20)
                .map(line)
                .chain(large.then(|| "... --json gives all".to_owned()))
                .collect::<Vec<_>>()
                .join("\n"),
        )
        .with("table", monoid.table.clone())
        .shown_as(monoid.table.iter().map(row).collect::<Vec<_>>().join("\n"))
        .hidden_if(large)
        .with("witnesses", Datum::list(pairs.map(witness)))
        .hidden()
        .with("stock", stock.len())
        .with("tests", tests.len());
    let note = "--json lists a test that tells each two classes apart; the members of one class may still differ under other tests";
    Ok(Report::new(Claim::new(Status::Observed, "signatures").noting(note), facts))
}

//! `survey`: a whole family of rulesets at once.

mod family;
mod list;
mod own;
mod picture;
mod report;
mod rows;
mod sequence;
mod solvers;

use std::{
    collections::BTreeMap,
    fmt,
    sync::{Arc, OnceLock},
};

use mexlab_core::{Claim, Error, Result, Source, Text};
use mexlab_survey::{Folder, Formula, Scope, Solver, Storage, Summary};

pub(super) use self::family::{name_and_list, rule_of};
pub use self::own::OwnFamily;
use super::Command;
use crate::{
    Options, Report,
    flags::{COMPARE, FORMAT, Flag, MISERE, OFFSET, OUTCOMES, PLOT},
};

/// About the memory that one cell of a record takes in a report.
const RECORD_CELL_BYTES: f64 = 200.0;

/// The rows that are written at once.
const ROWS_AT_ONCE: usize = 1 << 14;

const MAX: Flag = Flag::valued("max", "M", "The largest move");
const RANGE: Flag = Flag::valued("range", "a=1..50", "Narrow one variable").repeating();
const START: Flag = Flag::valued("start", "all", "Survey every starting pattern of one fixed set");
const WHERE: Flag = Flag::valued("where", "EXPR", "Keep only the rulesets for which this holds").repeating();
const CHECK: Flag = Flag::valued(
    "check",
    "EXPR",
    "Count the rulesets for which this fails; ward, duality and ho are built in",
)
.repeating();
const TOP: Flag = Flag::valued("top", "K", "Show K records [default: 5]");
const BY: Flag = Flag::valued("by", "EXPR", "Rank the records by this [default: period]");
const MAX_STEPS: Flag =
    Flag::valued("max-steps", "N", "Leave a ruleset undecided past N heaps [default: 1e9]");
const OUT: Flag = Flag::valued("out", "DIR", "Store a row for each ruleset as Parquet, and resume from it");
const SHARD: Flag = Flag::valued("shard", "I/N", "Do share I of N, counted from 1");
const COLOR: Flag = Flag::valued("color", "EXPR", "Plot this [default: class, or period]");
const ROWS: Flag = Flag::valued(
    FORMAT.name,
    "NAME",
    "text for the summary (the default); csv or latex for the rows; bfile or oeis for one column",
);
const COLUMN: Flag =
    Flag::valued("column", "EXPR", "What --format writes of each ruleset [default for the OEIS: period]")
        .repeating();
const TOTALS: Flag =
    Flag::switch("totals", "Also show the totals of the columns, and the records beside a check");

const FLAGS: &[&Flag] = &[
    &MAX, &RANGE, &OUTCOMES, &MISERE, &START, &WHERE, &CHECK, &TOP, &BY, &MAX_STEPS, &OUT, &SHARD, &TOTALS,
    &ROWS, &COLUMN, &OFFSET, &COMPARE, &PLOT, &COLOR,
];

pub(super) const COMMANDS: &[Command] = &[Command {
    name: "survey",
    about: "Solve a whole family of rulesets: records, conjectures and maps",
    operands: &[(
        "TEMPLATE",
        "A ruleset with variables, such as a,b,c or 1..k:c,d; subsets; octal(0.???); or @FILE with a ruleset to a line",
    )],
    flags: FLAGS,
    examples: &[
        "mexlab survey a,b,c --max 50 --check ward",
        "mexlab survey subsets --max 12 --outcomes --top 3",
        "mexlab survey 7,9:c,d --max 60 --plot classes.png",
    ],
    run: |operands, options| survey(operands[0], options),
}];

/// Surveys the family of a template such as `a,b,c`, with the flags of the command of that name.
///
/// ```
/// let report = mexlab::survey("a,b,a+b", &mexlab::Options::new().with("max", 100))?;
/// assert_eq!(report.get("period_max"), Some(&4495.into()));
/// # Ok::<(), mexlab::Error>(())
/// ```
pub fn survey(template: &str, options: &Options) -> Result<Report> {
    Survey::new(template, options)?.run()
}

/// A checked survey. Besides running whole, it can be done part by part on machines that share no disk.
pub struct Survey {
    template: String,
    options: Options,
    engine: mexlab_survey::Survey,
    picture: Option<picture::Wanted>,
    rows: Option<rows::Wanted>,
    /// The grounds of a term `g(x)` that is not proved.
    doubt: Arc<OnceLock<Claim>>,
    folder: Option<Folder>,
    /// The stop that came before any member had shown the columns. No formula or folder can be read without them.
    early_stop: Option<Error>,
}

impl Survey {
    /// Checks the request, and opens the folder that `out` names. Nothing is solved yet.
    pub fn new(template: &str, options: &Options) -> Result<Self> {
        Self::of(template, None, options)
    }

    /// The same for games whose moves are code. The template names them and their parameters, as in `take(a,b)`.
    #[doc(hidden)]
    pub fn of_own(template: &str, games: Arc<dyn OwnFamily>, options: &Options) -> Result<Self> {
        Self::of(template, Some(games), options)
    }

    fn of(template: &str, own: own::Own, options: &Options) -> Result<Self> {
        options.check(FLAGS, "`survey`")?;
        let max_steps = options
            .read(&MAX_STEPS, |typed| typed.bounded("the number of heaps", 1, 1 << 54))?
            .unwrap_or(1_000_000_000);
        let read = match &own {
            Some(_) => own::read(Source::new(template).text(), options)?,
            None => family::read(options.operand(template).text(), options)?,
        };
        let (mut identity, doubt) = (read.identity, Arc::default());
        let sequence = sequence::of(read.family.clone(), own.clone(), options, Arc::clone(&doubt));
        let (solver, early_stop) =
            match solvers::choose(read.kind, read.family.clone(), own, max_steps, options) {
                Err(stop) if stop.is_stop() => (Box::new(solvers::Unready) as Box<dyn Solver>, Some(stop)),
                solver => (solver?, None),
            };
        let mut engine = mexlab_survey::Survey::new(read.family, solver);
        own::check_names(engine.columns())?;
        engine.shard = options.read(&SHARD, read_shard)?.unwrap_or((0, 1));
        let (template, options) = (read.template, options.clone());
        if early_stop.is_some() {
            return Ok(Self {
                template,
                options,
                engine,
                picture: None,
                rows: None,
                doubt,
                folder: None,
                early_stop,
            });
        }

        let scope = &Scope { columns: engine.columns().to_vec(), sequence };
        for typed in options.all(&WHERE) {
            engine.filters.extend(Formula::conditions(Source::of_flag(WHERE.name, typed).text(), scope)?);
        }
        for typed in options.all(&CHECK) {
            engine.checks.push(Formula::parse(Source::of_flag(CHECK.name, typed).text(), scope)?);
        }
        engine.ranking = options.read(&BY, |typed| Formula::parse(typed, scope))?;
        engine.top = options
            .read(&TOP, |typed| typed.bounded("the number of records", 0, 1_000_000))?
            .unwrap_or(5) as usize;
        let is_free = |&variable: &usize| !read.pinned.contains(&scope.columns[variable].name);
        let free: Vec<usize> = (0..engine.first_fixed()).filter(is_free).collect();
        let picture = picture::Wanted::read(scope, &free, &options)?;
        let rows = rows::Wanted::read(scope, &free, &options)?;
        let drawn = picture.iter().flat_map(|picture| &picture.formulas);
        engine.extras =
            drawn.chain(rows.iter().flat_map(|rows| &rows.columns)).flat_map(Formula::uses).collect();
        engine.keeps_rows = picture.is_some();
        let cells = engine.share().min(engine.top as u64) as f64 * scope.columns.len() as f64;
        options.budget().admit(cells * RECORD_CELL_BYTES, "the list of records")?;

        let filters: Vec<String> =
            engine.filters.iter().map(|filter| filter.as_str().replace(' ', "")).collect();
        identity.extend([("max-steps".to_owned(), max_steps.to_string())]);
        identity.extend((!filters.is_empty()).then(|| ("where".to_owned(), filters.join("; "))));
        let folder = options
            .path(&OUT)
            .map(|path| Folder::open(path, &mut engine, BTreeMap::from_iter(identity)))
            .transpose()?;
        Ok(Self { template, options, engine, picture, rows, doubt, folder, early_stop })
    }

    /// Solves whatever the folder lacks, and summarises all.
    pub fn run(&self) -> Result<Report> {
        let mut document = String::new();
        let report = self.run_into(&mut |rows| {
            self.options
                .budget()
                .admit(2.0 * (document.len() + rows.len()) as f64, "the text of all rows")?;
            document += rows;
            Ok(())
        })?;
        Ok(Report { document: report.document.is_some().then_some(document), ..report })
    }

    /// Whether the rows are all that is owed, so that the work may end with their reader.
    #[cfg(feature = "cli")]
    pub(crate) fn only_lists(&self) -> bool {
        self.rows.as_ref().is_some_and(rows::Wanted::is_document)
            && self.picture.is_none()
            && self.folder.is_none()
            && self.engine.checks.is_empty()
    }

    /// The same as [`Survey::run`], but the rows go to `write` as they come, which leaves the report's document empty.
    pub(crate) fn run_into(&self, write: &mut dyn FnMut(&str) -> Result<()>) -> Result<Report> {
        let (engine, budget) = (&self.engine, self.options.budget());
        if let Some(stop) = &self.early_stop {
            let is_document = self.options.all(&ROWS).last().is_some_and(|format| format != "text");
            let report = report::of(self, &Summary::new(engine), Some(stop.clone()))?;
            return Ok(Report { document: is_document.then(String::new), ..report });
        }
        let storage = self.folder.as_ref().map(|folder| folder as &dyn Storage);
        let mut writer = self.rows.as_ref().map(|wanted| rows::Writer::new(self, wanted));
        let is_top = self.rows.as_ref().is_some_and(|wanted| wanted.is_top);
        writer.iter().try_for_each(|writer| write(&writer.opening()?))?;
        let (summary, stop) = match writer.as_mut().filter(|_| !is_top) {
            Some(writer) => engine.run_in_order(storage, budget, &mut |cells| {
                let mut blocks = cells.chunks(ROWS_AT_ONCE * engine.columns().len());
                blocks.try_for_each(|cells| write(&writer.add(cells)?))
            })?,
            None => engine.run(storage, budget)?,
        };
        let mut report = report::of(self, &summary, stop)?;
        if engine.share() == 0 && engine.count() > 0 {
            let parts = engine.count().div_ceil(engine.chunk_size());
            report.claim.note =
                Some(format!("this shard has nothing to do: the last part goes to shard {parts}"));
        }
        report.figure = self.picture.as_ref().map(|picture| picture.draw(self, &summary)).transpose()?;
        self.options.restyle(&mut report.figure)?;
        if let Some(writer) = writer.as_mut().filter(|_| is_top) {
            summary.top().iter().try_for_each(|row| write(&writer.add(&row.cells)?))?;
        }
        report.claim = self.doubt.get().cloned().into_iter().fold(report.claim, Claim::and);
        let Some(writer) = writer else { return Ok(report) };
        write(&writer.closing(&report))?;
        report.document = self.rows.as_ref().is_some_and(rows::Wanted::is_document).then(String::new);
        writer.judge(report)
    }

    fn folder(&self) -> Result<&Folder> {
        self.early_stop.clone().map_or(Ok(()), Err)?;
        self.folder.as_ref().ok_or_else(|| Error::input("a survey in parts needs a folder: give `out`"))
    }

    /// The numbers of the parts that the folder still lacks.
    pub fn missing_parts(&self) -> Result<Vec<u64>> {
        let folder = self.folder()?;
        self.engine
            .chunks()
            .filter_map(|chunk| folder.has(chunk).map(|has| (!has).then_some(chunk)).transpose())
            .collect()
    }

    /// The folder's manifest, for [`Survey::solve_part`].
    pub fn manifest(&self) -> Result<String> {
        Ok(self.folder()?.manifest())
    }

    /// Solves one part for the folder that has `manifest`. This survey needs no folder of its own.
    pub fn solve_part(&mut self, manifest: &str, part: u64) -> Result<Vec<u8>> {
        self.early_stop.clone().map_or(Ok(()), Err)?;
        Folder::solve_part(&mut self.engine, manifest, part, self.options.budget())
    }

    /// Puts a part that was solved elsewhere into the folder.
    pub fn add_part(&self, part: u64, bytes: &[u8]) -> Result<()> {
        self.folder()?.add_part(part, bytes)
    }
}

impl fmt::Debug for Survey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Survey").field("template", &self.template).finish_non_exhaustive()
    }
}

/// Reads `I/N` as a remainder and a modulus.
fn read_shard(typed: Text) -> Result<(u64, u64)> {
    let [own, all] = typed.split(&['/'])?[..] else {
        return Err(typed.error("a shard is written as I/N, such as 2/8"));
    };
    let all = all.bounded("the number of shards", 1, 1 << 32)?;
    Ok((own.bounded("the shard", 1, all)? - 1, all))
}

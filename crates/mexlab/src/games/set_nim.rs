//! Set Nim, Circular Nim and Path Nim.

use std::fmt;

use mexlab_boards::{
    grid,
    set_nim::{Change, MAX_STACKS, Method, SetNim, Step},
};
use mexlab_core::{Arguments, Budget, Claim, Datum, Error, Facts, Player, Result, Sink, Status, Text, UBig};

use super::boxes;
use crate::{
    Kind, Layout, Options, Solution, Verdict,
    flags::{Flag, HORIZON, METHOD, OUTCOMES},
    registry::Entry,
    ruleset::{Play, Referee, Ruleset, Solve, Values, serves},
};

const TRACE: Flag = Flag::switch("trace", "Show the Invariance Reduction Process step by step").of(&["play"]);
const INVARIANTS: Flag =
    Flag::valued("invariants", "H", "With --trace, also use the invariant vectors seen with stacks up to H")
        .of(&["play"]);

const MAX_SETS: usize = 2000;

const ANY: Entry = Entry {
    name: "set-nim",
    form: "set-nim(N, SET, SET, ...)",
    summary: "Nim on any family of sets of stacks",
    rules: "A move picks one of the sets, and lowers any of its stacks by any amounts, at least one token in all. \
            The N stacks are numbered from 1, or lettered as in set-nim(ab,bc,acd). The reductions are reconstructed.",
    source: "Kadam, Dufour and Heubach, arXiv 2604.02587",
    methods: &[
        ("table", "every position below the given one"),
        ("closed-form", "reductions to a solved game, at any size"),
    ],
    examples: &[
        "mexlab play 'set-nim(4,{1,2},{2,3},{1,3,4})' 3 1 4 1",
        "mexlab solve 'set-nim(ab,bc,cd,da)'",
    ],
    flags: &[&OUTCOMES, &METHOD, &TRACE, &INVARIANTS, &HORIZON],
    build: |arguments, options| build(read_family(arguments.all())?, options),
};

pub(super) const ENTRIES: &[Entry] = &[
    ANY,
    Entry {
        name: "circular-nim",
        form: "circular-nim(N, K)",
        summary: "Nim on K neighbours in a ring of N stacks",
        rules: "A move lowers any of K neighbouring stacks in a ring, by at least one token in all. Empty stacks keep \
                their places. The formulas for (7,3) and (8,3) are reconstructed.",
        source: "Dufour and Heubach, arXiv 1211.0091; with Vo, arXiv 2103.09920; with Kadam, arXiv 2604.02587",
        examples: &[
            "mexlab play 'circular-nim(7,3)' 3 5 2 6 1 4 4",
            "mexlab play 'circular-nim(8,3)' 1 3 2 4 2 2 2 4 --trace",
        ],
        build: |arguments, options| runs(arguments, SetNim::circular, options),
        ..ANY
    },
    Entry {
        name: "path-nim",
        form: "path-nim(N, K)",
        summary: "Nim on K neighbours in a row of N stacks",
        rules: "A move lowers any of K neighbouring stacks in a row, by at least one token in all. Empty stacks keep \
                their places. The formula for 2K >= N is reconstructed.",
        examples: &["mexlab play 'path-nim(5,3)' 3e20 1e20 4e20 1e20 5e20", "mexlab solve 'path-nim(6,3)'"],
        build: |arguments, options| runs(arguments, SetNim::path, options),
        ..ANY
    },
];

fn runs(
    arguments: Arguments,
    make: fn(usize, usize) -> SetNim,
    options: &Options,
) -> Result<Box<dyn Ruleset>> {
    let [n, k] = arguments.required(["n", "k"])?;
    let n = n.bounded("the number of stacks n", 1, MAX_STACKS as u64)?;
    build(make(n as usize, k.bounded("the number of neighbours k", 1, n)? as usize), options)
}

fn read_family(text: Text) -> Result<SetNim> {
    let mut parts = text.split(&[',', ';', '\n'])?;
    let mut stacks = None;
    if parts[0].as_str().starts_with(|c: char| c.is_ascii_digit()) || parts[0].as_str().contains('=') {
        let count = Arguments::bare(parts.remove(0)).required(["n"])?[0];
        stacks = Some(count.bounded("the number of stacks", 1, MAX_STACKS as u64)? as usize);
    }
    if let [only] = parts[..]
        && let Some(inside) =
            only.inside_brackets().filter(|inside| inside.as_str().starts_with(|c: char| !c.is_ascii_digit()))
    {
        parts = inside.split(&[',', ';', '\n'])?;
    }
    parts.retain(|part| !part.is_empty());
    if !(1..=MAX_SETS).contains(&parts.len()) {
        return Err(text
            .error(format!("give 1 to {MAX_SETS} sets of stacks"))
            .with_help("write set-nim(4,{1,2},{2,3},{3,4})"));
    }
    let sets: Vec<Vec<usize>> = parts.iter().map(|&part| read_set(part)).collect::<Result<_>>()?;
    // A stack called 0 shows that the numbering starts there.
    let base = usize::from(sets.iter().flatten().all(|&stack| stack > 0));
    let stacks = stacks
        .unwrap_or_else(|| sets.iter().flatten().max().map_or(1, |most| most + 1 - base).min(MAX_STACKS));
    if let Some(at) = sets.iter().position(|set| set.iter().any(|stack| stack - base >= stacks)) {
        return Err(parts[at].error(format!("the stacks are numbered from {base} to {}", stacks - 1 + base)));
    }
    if let Some(missing) = (base..stacks + base).find(|stack| !sets.iter().any(|set| set.contains(stack))) {
        return Err(text.error(format!("the sets must cover every stack, and stack {missing} is in none")));
    }
    Ok(SetNim::new(stacks, sets.iter().map(|set| set.iter().map(|stack| stack - base).collect())))
}

fn read_set(text: Text) -> Result<Vec<usize>> {
    let letters =
        text.inside_brackets().unwrap_or(text).as_str().to_ascii_lowercase().replace([',', ' '], "");
    if !letters.is_empty() && letters.bytes().all(|letter| letter.is_ascii_lowercase()) {
        return Ok(letters.bytes().map(|letter| usize::from(letter - b'a') + 1).collect());
    }
    if text.inside_brackets().is_none_or(Text::is_empty) {
        return Err(text.error("a set is some stacks in braces, as in {1,2}, or some letters"));
    }
    Ok(text
        .sequence("a stack")?
        .iter()
        .map(|stack| stack.try_into().unwrap_or(usize::MAX).min(2 * MAX_STACKS))
        .collect())
}

fn build(rules: SetNim, options: &Options) -> Result<Box<dyn Ruleset>> {
    let methods = [("auto", Method::Auto), ("table", Method::Table), ("closed-form", Method::Formula)];
    Ok(Box::new(Game { rules, method: options.choice(&METHOD, &methods)?.unwrap_or(Method::Auto) }))
}

struct Game {
    rules: SetNim,
    method: Method,
}

fn digits(vector: &[usize]) -> String {
    vector.iter().map(usize::to_string).collect()
}

/// A step of a reduction as a record and in words.
fn described(step: &Step) -> (Facts, String) {
    let numbered = |stacks: &Vec<usize>| Datum::list(stacks.iter().map(|stack| stack + 1));
    let (record, words) = match &step.change {
        Change::Subtract(vector, times) => (
            Facts::new().with("subtract", vector.clone()).with("times", times.clone()),
            format!("subtract {times} x {}", digits(vector)),
        ),
        Change::Drop(stacks) => {
            (Facts::new().with("drop", numbered(stacks)), format!("drop {}", numbered(stacks)))
        }
        Change::Merge(groups) => {
            let groups = Datum::list(groups.iter().map(numbered));
            (Facts::new().with("merge", groups.clone()), format!("merge {groups}"))
        }
    };
    let position = Datum::from(step.position.clone());
    let game = if matches!(step.change, Change::Subtract(..)) {
        String::new()
    } else {
        format!(" in {}", step.game)
    };
    (
        record.with("ruleset", step.game.to_string()).with("position", position.clone()),
        format!("{words}: {position}{game}"),
    )
}

impl Game {
    fn trace(&self, position: &[UBig], options: &Options) -> Result<Facts> {
        let last = options
            .read(&INVARIANTS, |typed| Ok(vec![typed.positive("the largest stack")?; position.len()]))?;
        let seen = last
            .map(|last| self.rules.invariants(&last, options.budget()))
            .transpose()?
            .unwrap_or_default()
            .1;
        let trace = self.rules.trace(position, &seen);
        let (steps, mut lines): (Vec<Facts>, Vec<String>) = trace.value.iter().map(described).unzip();
        lines.push(if lines.is_empty() {
            "no reduction applies".to_owned()
        } else {
            format!("({})", trace.claim.status)
        });
        let record = Facts::new().with("steps", steps).with("status", trace.claim.status.to_string());
        Ok(Facts::new().with("trace", record).shown_as(lines.join("\n")))
    }

    fn tabled(&self) -> Result<Claim> {
        match self.method {
            Method::Formula => {
                Err(Error::input("a box is filled by a table").with_help("the formulas serve `play`"))
            }
            _ => Ok(Claim::proved("table")),
        }
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rules.fmt(f)
    }
}

impl Ruleset for Game {
    serves!(solve, values, play, referee);
}

impl Solve for Game {
    fn solve(&self, options: &Options) -> Result<Solution> {
        let (stacks, form) = (self.rules.stacks(), self.rules.closed_form());
        let usual = (2..=9_u8).rfind(|&most| f64::from(most + 1).powi(stacks as i32) <= 2e6);
        let given = options.read(&HORIZON, |typed| typed.positive("the largest stack"))?;
        let mut facts = Facts::new().with_some("rule", form.as_ref().map(|form| form.value.clone()));
        match given.or(usual.map(UBig::from)) {
            Some(most) => {
                self.tabled()?;
                let (count, vectors) =
                    self.rules.invariants(&vec![most.clone(); stacks], options.budget())?;
                let shown = if vectors.is_empty() {
                    "none".to_owned()
                } else {
                    vectors.iter().map(|vector| digits(vector)).collect::<Vec<_>>().join(", ")
                };
                facts = facts.with("to", most.clone()).with("p_count", count);
                facts =
                    facts.with("invariants", vectors).shown_as(format!("{shown} (observed up to {most})"));
                facts = facts.with("invariants_status", Status::Observed.to_string()).hidden();
            }
            None if form.is_none() => {
                return Err(Error::input("no formula is known, and a box of so many stacks is large")
                    .with_help("choose one with --to"));
            }
            None => {}
        }
        let observed = Claim::new(Status::Observed, "table").noting("no formula is known");
        Ok(Solution::new(form.map_or(observed, |form| form.claim), None, facts))
    }
}

impl Values for Game {
    fn layout(&self, options: &Options) -> Result<Layout> {
        boxes::layout(Kind::NimValues, self.rules.stacks(), 0, options)
    }

    fn stream(&self, layout: &Layout, options: &Options, sink: &mut Sink) -> Result<Claim> {
        let (claim, grid) = (self.tabled()?, boxes::grid(layout)?);
        match layout.kind {
            Kind::Outcomes => self.rules.outcomes(&grid, options.budget(), sink)?,
            _ => grid.nim_values(&self.rules, options.budget(), sink)?,
        }
        Ok(claim)
    }
}

impl Play for Game {
    fn play(&self, position: &[Text], options: &Options) -> Result<Verdict> {
        if options.has(&INVARIANTS) && !options.has(&TRACE) {
            return Err(Error::input("--invariants goes with --trace"));
        }
        let position = boxes::position(position, self.rules.stacks())?;
        let details = if options.has(&TRACE) { self.trace(&position, options)? } else { Facts::new() };
        let verdict = boxes::verdict(&position, self.rules.decide(&position, self.method, options.budget())?);
        boxes::valued(Verdict { details, ..verdict }, &self.rules, &position, options)
    }
}

impl Referee for Game {
    fn options(&self, position: &[UBig], _: Player, budget: &Budget) -> Result<Vec<Vec<UBig>>> {
        grid::options(&self.rules, position, budget)
    }
}

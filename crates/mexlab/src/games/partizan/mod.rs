//! Partizan subtraction games, and the coin problem posed as one.

mod structure;

use std::{cell::RefCell, fmt};

use mexlab_core::{
    Arguments, Budget, Claim, Datum, Error, Facts, Known, Player, Result, Sink, Status, Terms, Text, UBig,
};
use mexlab_heaps::{
    partizan::{Class, Method, Outcomes, PLAYERS, Partizan, Solved, ValueTable, sum},
    sum::Move,
};
use mexlab_plot::Figure;
use mexlab_values::Games;

use super::{
    subtraction::{certify_as_asked, wants_certificate},
    tabled,
};
use crate::{
    Kind, Layout, Moves, Options, Periodicity, Solution, Verdict,
    calculator::by_forms,
    flags::{CERTIFICATE, CHECKPOINT, Flag, HORIZON, METHOD, MISERE, OUTCOMES, PLOT},
    play,
    registry::Entry,
    ruleset::{Play, Referee, Ruleset, Solve, Values, serves},
    values,
};

const VALUES: Flag =
    Flag::switch("values", "Find the structure of a partizan game's values, not of its outcomes")
        .of(&["solve"]);
/// The steps that `play` spends on a value that the verdict does not need: a tenth of a second or so.
const SPARE_STEPS: u64 = 5_000_000;

const PARTIZAN: Entry = Entry {
    name: "partizan",
    form: "1,2:1,3",
    summary: "subtraction with one set for Left and another for Right",
    rules: "Left takes an amount in the first set from a heap, and Right an amount in the second. Who cannot move \
            loses. Also written '1,2|1,3', sub(1,2:1,3) or ({1,2},{1,3}).",
    source: "Duchêne, Heinrich, Nowakowski and Parreau, arXiv 2101.01595; Fraenkel and Kotzig, 1987",
    methods: &[
        ("bit-parallel", "a walk of the outcomes, 16 heaps to a word"),
        ("closed-form", "one move against any set, 1..k against k moves, and some games of two moves each"),
    ],
    examples: &["mexlab solve 1,2:1,3", "mexlab solve 1,2:1,3 --values", "mexlab play 1,8:2,4 10^18"],
    flags: &[&OUTCOMES, &MISERE, &METHOD, &VALUES, &HORIZON, &CERTIFICATE, &CHECKPOINT],
    build: |arguments, options| build(read(arguments)?, false, options),
};

pub(super) const ENTRIES: &[Entry] = &[
    PARTIZAN,
    Entry {
        name: "coins",
        form: "coins(6,9,20)",
        summary: "the Frobenius coin problem as a partizan game",
        rules: "Left takes one less than some coin, and Right takes 1. Right, moving first, loses exactly when \
                the coins can pay the heap.",
        examples: &["mexlab solve 'coins(6,9,20)'", "mexlab play 'coins(10^9+7,10^9+9)' 10^18"],
        build: |arguments, options| {
            let moves = arguments.all().set("a coin")?.into_iter().map(|coin| coin - 1_u8).collect();
            let refusal = || arguments.all().error("give at least one coin, and none below 2");
            build(Partizan::new(moves, vec![UBig::ONE]).ok_or_else(refusal)?, true, options)
        },
        ..PARTIZAN
    },
];

/// The players' sets, if `text` holds several: `A:B`, `A|B` or `({A},{B})`.
pub(crate) fn sides(mut text: Text) -> Option<Vec<Text>> {
    if text.as_str().strip_prefix('@').is_some_and(|path| std::path::Path::new(path).exists()) {
        return None;
    }
    text.split(&[]).ok()?;
    while let Some(inside) = text.inside_brackets() {
        text = inside;
    }
    let is_set = |part: &Text| {
        part.as_str().rsplit('=').next().is_some_and(|set| set.trim_start().starts_with(['{', '[']))
    };
    let by_bar = text.split(&[':', '|']).ok().filter(|parts| parts.len() > 1);
    by_bar
        .or_else(|| text.split(&[',', ';']).ok().filter(|parts| parts.len() == 2 && parts.iter().all(is_set)))
}

fn read(arguments: Arguments) -> Result<Partizan> {
    let mut parts = match sides(arguments.all()).as_deref() {
        Some(&[left, right]) => [left, right],
        Some(more) => return Err(more[2].error("a partizan game has two sets: Left's, a colon, and Right's")),
        None => arguments.required(["left", "right"])?,
    };
    let names_right = |part: &Text| {
        let key = part.as_str().split_once('=').map(|(key, _)| key.trim().to_lowercase());
        key.is_some_and(|key| ["r", "right", "s_r", "s_{r}", "sr"].contains(&key.as_str()))
    };
    if names_right(&parts[0]) {
        parts.reverse();
    }
    let [left, right] = parts.map(|part| part.set("a move"));
    let (left, right) = (left?, right?);
    let idle = usize::from(!left.is_empty());
    Partizan::new(left, right)
        .ok_or_else(|| parts[idle].error(format!("{:?} needs at least one move", PLAYERS[idle])))
}

fn build(rules: Partizan, as_coins: bool, options: &Options) -> Result<Box<dyn Ruleset>> {
    let methods = [("bit-parallel", Method::BitParallel), ("closed-form", Method::Formula)];
    Ok(Box::new(Game {
        forms: RefCell::new(Forms { games: Games::new(options.budget()), table: ValueTable::new(&rules) }),
        method: options.choice(&METHOD, &methods)?.unwrap_or_default(),
        misere: options.has(&MISERE),
        rules,
        as_coins,
    }))
}

/// The canonical forms computed so far.
struct Forms {
    games: Games,
    table: ValueTable,
}

struct Game {
    rules: Partizan,
    misere: bool,
    method: Method,
    as_coins: bool,
    forms: RefCell<Forms>,
}

impl Game {
    fn outcomes(&self) -> Outcomes<'_> {
        Outcomes { game: &self.rules, misere: self.misere, method: self.method }
    }

    /// Refuses a method, where the answer does not come from the outcome sequence.
    fn needs_no_method(&self, answer: &str) -> Result<()> {
        let error =
            || Error::input(format!("--method chooses how outcomes are found, and cannot give {answer}"));
        if self.method == Method::Auto { Ok(()) } else { Err(error()) }
    }

    /// Whether the preperiod is one more than the Frobenius number of some coins.
    fn is_coin_problem(&self, class: Class) -> bool {
        let Class::Strong(winner) = class else { return false };
        !self.misere && self.rules.moves(winner.opponent()) == [UBig::ONE]
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.as_coins {
            return self.rules.fmt(f);
        }
        write!(f, "coins({})", tabled::listed(self.rules.moves(Player::Left).iter().map(|take| take + 1_u8)))
    }
}

impl Ruleset for Game {
    serves!(solve, values, play, referee);

    fn as_partizan(&self) -> Option<&Partizan> {
        Some(&self.rules)
    }
}

fn class_facts(class: Class) -> Facts {
    Facts::new().with("class", class.to_string()).shown_as(format!("{class}: {}", class.meaning()))
}

impl Solve for Game {
    fn solve(&self, options: &Options) -> Result<Solution> {
        if options.has(&VALUES) {
            options.refuse(
                &[&OUTCOMES, &MISERE, &CERTIFICATE, &CHECKPOINT],
                "is for outcomes, and does not go with --values",
            )?;
            self.needs_no_method("game values")?;
            return structure::solve(&mut self.forms.borrow_mut(), &self.rules, &self.to_string(), options);
        }
        options.refuse(&[&HORIZON], "goes with --values")?;
        wants_certificate(options)?;
        let sequence = Facts::new().with("sequence", "outcomes").hidden();
        let Known { value: shape, mut claim } =
            match self.outcomes().solve(options.path(&CHECKPOINT), &options.budget().for_search())? {
                Solved::Found(known) => known,
                Solved::Stopped { walked, cause, class } => {
                    let facts = |class: Known<_>| {
                        class_facts(class.value).with("class_status", class.claim.status.to_string())
                    };
                    let details = sequence.and(class.map(facts).unwrap_or_default());
                    return Solution::not_found("bit-parallel", walked, cause, details);
                }
            };
        let mut details = sequence.and(class_facts(shape.class));
        if self.as_coins || self.is_coin_problem(shape.class) {
            let last_gap = shape.preperiod.as_ref().filter(|_| self.is_coin_problem(shape.class));
            details = details.with("frobenius", last_gap.map(|preperiod| preperiod - 1_u8));
            details = details.hidden_if(last_gap.is_none());
        }
        let certified = shape.preperiod.as_ref().filter(|_| claim.status == Status::Proved);
        let certificate =
            certified.and_then(|preperiod| self.outcomes().certificate(preperiod, &shape.period));
        details = details.and(certify_as_asked(certificate, options)?);
        if shape.preperiod.is_none() {
            let grounds = claim.note.take().unwrap_or_default();
            claim = claim.noting(format!("{grounds}; this gives the class and the period, but no preperiod"));
        }
        let periodicity =
            Periodicity { preperiod: shape.preperiod, period: Some(shape.period), pattern: shape.pattern };
        let mut solution =
            Solution { ruleset: self.to_string(), ..Solution::new(claim, Some(periodicity), details) };
        if options.has(&PLOT) {
            solution.figure = values::picture_of(self, &solution, &options.clone().outcomes())?;
        }
        Ok(solution)
    }
}

impl Values for Game {
    fn layout(&self, options: &Options) -> Result<Layout> {
        let layout = Layout::line(if self.misere { Kind::Outcomes } else { Kind::GameValues }, 0, options)?;
        if layout.kind == Kind::GameValues {
            self.needs_no_method("game values; add --outcomes")?;
        }
        Ok(layout)
    }

    fn method(&self, _: &Layout) -> &'static str {
        by_forms().method
    }

    fn stream(&self, layout: &Layout, options: &Options, sink: &mut Sink) -> Result<Claim> {
        let (from, count) = (&layout.first[0], layout.len());
        if layout.kind == Kind::Outcomes {
            return self.outcomes().stream(from, count, options.budget(), |outcomes| {
                sink(Terms::Data(&outcomes.iter().map(|&outcome| outcome.into()).collect::<Vec<_>>()))
            });
        }
        let Forms { games, table } = &mut *self.forms.borrow_mut();
        let (mut first_heaps, mut indexed) = (std::collections::HashMap::new(), 0);
        let (name, task) = (format!("sub({})", self.rules), options.budget().task("heaps", Some(count)));
        let mut done = 0;
        while done < count {
            // Small blocks keep the output flowing when each value is slow.
            let block = if table.cycle().is_some() { 4096 } else { 16 };
            let heaps: Vec<UBig> = (done..count.min(done + block)).map(|offset| from + offset).collect();
            let values = table.values_at(games, &heaps)?;
            for (heap, &value) in table.values().iter().enumerate().skip(indexed) {
                first_heaps.entry(value).or_insert(heap);
            }
            indexed = table.values().len();
            let named = |option| first_heaps.get(&option).map(|heap| format!("{name}[{heap}]"));
            sink(Terms::Data(
                &values.iter().map(|&v| games.text_naming(v, named).into()).collect::<Vec<_>>(),
            ))?;
            done += heaps.len() as u64;
            task.advance(heaps.len() as u64)?;
        }
        Ok(by_forms())
    }

    fn remarks(&self, layout: &Layout, options: &Options) -> Result<(Facts, Option<Figure>)> {
        match layout.kind {
            Kind::GameValues => {
                structure::remarks(&mut self.forms.borrow_mut(), layout, &self.to_string(), options)
            }
            _ => Ok(Default::default()),
        }
    }
}

impl Play for Game {
    fn play(&self, position: &[Text], options: &Options) -> Result<Verdict> {
        let (heaps, budget) = (play::heaps(position)?, options.budget());
        let Forms { games, table } = &mut *self.forms.borrow_mut();
        games.set_budget(&budget.for_search());
        let judged = if self.rules.is_lone(&heaps) {
            sum::by_outcomes(self.outcomes(), &heaps, budget)
        } else if self.misere {
            self.needs_no_method("the winner of a sum")?;
            sum::by_misere_search(&self.rules, &heaps, budget)
        } else {
            self.needs_no_method("the winner of a sum")?;
            sum::by_values(&self.rules, table, games, &heaps).map(|judgement| by_forms().of(judgement))
        };
        let Known { value: judgement, claim } = match judged {
            Ok(known) => known,
            Err(error) => return Ok(Verdict::new(Claim::stopped("search", error)?, heaps)),
        };
        let value = (!self.misere && !options.has(&OUTCOMES)).then(|| {
            let steps = if self.rules.is_lone(&heaps) { SPARE_STEPS } else { 20 * SPARE_STEPS };
            games.within_steps(steps, |games| {
                table.values_at(games, &heaps).and_then(|values| games.sum(values))
            })
        });
        let count = judgement.moves.iter().map(Vec::len).sum::<usize>();
        let bytes = heaps.iter().map(|heap| 48 + 8 * heap.as_words().len()).sum::<usize>();
        budget.admit(count as f64 * bytes as f64, "the list of winning moves")?;
        let shown = judgement.moves.iter().flat_map(|moves| moves.iter().take(play::MOVES_SHOWN));
        let wording = shown
            .map(|(heap, to)| play::in_words(&Move { heap: *heap, leaves: vec![to.clone()] }, &heaps))
            .collect();
        let [left, right] =
            judgement.moves.map(|moves| moves.into_iter().map(|m| after(&heaps, m).into()).collect());
        let payable = (self.as_coins && !self.misere && heaps.len() == 1)
            .then(|| !judgement.outcome.won_by(Player::Right));
        Ok(Verdict {
            outcome: Some(judgement.outcome),
            value: value.and_then(Result::ok).map_or(Datum::Null, |value| Datum::Game(games.text(value))),
            moves: Moves::Partizan { left, right },
            wording,
            details: Facts::new().with_some("payable", payable),
            ..Verdict::new(claim, heaps)
        })
    }
}

fn after(heaps: &[UBig], (at, left): sum::Move) -> Vec<UBig> {
    [&heaps[..at], &[left], &heaps[at + 1..]].concat()
}

impl Referee for Game {
    fn options(&self, position: &[UBig], mover: Player, budget: &Budget) -> Result<Vec<Vec<UBig>>> {
        let moves = self.rules.sum_moves(position, mover, budget)?;
        budget.admit(48.0 * moves.len() as f64 * position.len() as f64, "the list of moves")?;
        Ok(moves.into_iter().map(|option| after(position, option)).collect())
    }
}

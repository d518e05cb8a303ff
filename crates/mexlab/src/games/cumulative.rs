//! Cumulative subtraction.

use std::{cell::RefCell, collections::BTreeMap, fmt};

use mexlab_core::{Arguments, Claim, Datum, Error, Facts, IBig, Result, Sink, Text, UBig, ops::Abs};
use mexlab_heaps::{
    cumulative::{self, Line, MAX_REWARD, Method},
    repeat::Repeat,
    sum::Move,
};

use super::tabled;
use crate::{
    Kind, Layout, Moves, Options, Periodicity, Solution, Verdict,
    flags::{METHOD, OUTCOMES},
    play,
    registry::Entry,
    ruleset::{Play, Ruleset, Solve, Values, serves},
};

pub(super) const ENTRIES: &[Entry] = &[Entry {
    name: "cumulative",
    form: "cumulative(SET)",
    summary: "subtraction played for points",
    rules: "A move takes a number of tokens from SET and scores that many, until no move is left. The value is \
            the starter's points less the other's. With MOVE:REWARD a move scores its reward instead; that \
            variant is reconstructed.",
    source: "Cohensius, Larsson, Meir and Wahlstedt, arXiv 1805.09368",
    methods: &[
        ("table", "the rules, until a window repeats"),
        ("closed-form", "for two moves, or all of 1 to m"),
    ],
    examples: &[
        "mexlab solve 'cumulative(5,7)'",
        "mexlab play 'cumulative(2,10,13,14)' 35",
        "mexlab values 'cumulative(1:1,3:4,4:2)' --to 12",
    ],
    flags: &[&METHOD],
    build: |arguments, options| {
        let method =
            options.choice(&METHOD, &[("table", Method::Table), ("closed-form", Method::Formula)])?;
        let game = cumulative::Cumulative::new(read_moves(arguments)?, method);
        Ok(Box::new(Cumulative(game.map_err(|error| arguments.all().locate(error))?.into())))
    },
}];

/// A line of play is written out move by move up to this length.
const LONGEST_LINE: usize = 10_000;

fn read_moves(arguments: Arguments) -> Result<Vec<(UBig, IBig)>> {
    let text = arguments.all();
    if !text.as_str().contains(':') || text.as_str().starts_with('@') {
        return Ok(text.set("a move")?.into_iter().map(|take| (take.clone(), take.into())).collect());
    }
    let mut moves = BTreeMap::new();
    for item in text
        .inside_brackets()
        .unwrap_or(text)
        .split(&[',', ';', '\n'])?
        .into_iter()
        .filter(|item| !item.is_empty())
    {
        let [take, reward] = item.split(&[':'])?[..] else {
            return Err(item.error("in a table of rewards, write each move as MOVE:REWARD"));
        };
        let points = reward.integer()?;
        if points.clone().abs() > MAX_REWARD.into() {
            return Err(reward.error("a reward is past the limit of 10^15"));
        }
        if moves.insert(take.positive("a move")?, points.clone()).is_some_and(|other| other != points) {
            return Err(item.error(format!("the move {take} has two rewards")));
        }
    }
    Ok(moves.into_iter().collect())
}

struct Cumulative(RefCell<cumulative::Cumulative>);

impl fmt::Display for Cumulative {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let game = self.0.borrow();
        if game.moves().iter().all(|(take, reward)| IBig::from(take.clone()) == *reward) {
            return write!(
                f,
                "cumulative({})",
                tabled::listed(game.moves().iter().map(|(take, _)| take.clone()))
            );
        }
        let table: Vec<String> =
            game.moves().iter().map(|(take, reward)| format!("{take}:{reward}")).collect();
        write!(f, "cumulative({})", table.join(","))
    }
}

impl Ruleset for Cumulative {
    serves!(solve, values, play);
}

impl Solve for Cumulative {
    fn solve(&self, options: &Options) -> Result<Solution> {
        let mut game = self.0.borrow_mut();
        let cumulative::Solution { preperiod, period, convergence, sacrifices } =
            game.solve(options.budget())?;
        let mut pattern = None;
        if let (Ok(preperiod), Ok(period)) = (u16::try_from(&preperiod), u16::try_from(&period)) {
            let repeat = Repeat { preperiod: preperiod.into(), period: period.into() };
            let scores =
                (0..repeat.preperiod + repeat.period).map(|heap| game.score(&heap.into(), options.budget()));
            let scores: Vec<IBig> = scores.collect::<Result<_>>()?;
            pattern = tabled::periodicity(repeat, |heap| &scores[heap]).pattern;
        }
        let wording = convergence.as_ref().map_or("never: sacrifices go on for ever".to_owned(), |heap| {
            format!("{heap}: from there on the largest move is best")
        });
        let listed = sacrifices.is_some();
        let details = Facts::new()
            .with("convergence", convergence)
            .shown_as(wording)
            .with("sacrifices", sacrifices)
            .hidden_if(!listed);
        Ok(Solution::new(
            game.claim(),
            Some(Periodicity { preperiod: Some(preperiod), period: Some(period), pattern }),
            details,
        ))
    }
}

impl Values for Cumulative {
    fn layout(&self, options: &Options) -> Result<Layout> {
        Layout::line(Kind::Scores, 0, options)
    }

    fn method(&self, _: &Layout) -> &'static str {
        self.0.borrow().claim().method
    }

    fn stream(&self, layout: &Layout, options: &Options, sink: &mut Sink) -> Result<Claim> {
        // The sink may show the ruleset, so the table is borrowed for one term at a time.
        let score = |heap: &UBig| self.0.borrow_mut().score(heap, options.budget()).map(Datum::from);
        score(&tabled::last_heap(layout))?;
        tabled::stream_data(layout, options.budget(), sink, score)?;
        Ok(self.0.borrow().claim())
    }
}

fn line_facts(Line { runs, totals }: Line) -> Facts {
    let length: UBig = runs.iter().map(|(moves, times)| times * moves.len()).sum();
    let whole = (length <= LONGEST_LINE.into()).then(|| {
        let repeated =
            runs.iter().flat_map(|(moves, times)| std::iter::repeat_n(moves, times.try_into().unwrap_or(0)));
        Datum::list(repeated.flatten().cloned())
    });
    let in_words = |(moves, times): &(Vec<UBig>, UBig)| {
        let shown = Datum::list(moves.iter().take(60).cloned()).to_string()
            + if moves.len() > 60 { ", ..." } else { "" };
        if times.is_one() { shown } else { format!("({shown}) {times} times") }
    };
    let wording = runs.iter().map(in_words).collect::<Vec<_>>().join(", ");
    let run = |(moves, times): (Vec<UBig>, UBig)| Facts::new().with("moves", moves).with("times", times);
    Facts::new()
        .with("line", whole)
        .shown_as(wording)
        .with("line_runs", Datum::list(runs.into_iter().map(run)))
        .hidden()
        .with("totals", totals.to_vec())
        .shown_as(format!("{} for the starter, {} for the other", totals[0], totals[1]))
}

impl Play for Cumulative {
    fn play(&self, position: &[Text], options: &Options) -> Result<Verdict> {
        let (heaps, budget, mut game) = (play::heaps(position)?, options.budget(), self.0.borrow_mut());
        let [heap] = &heaps[..] else {
            return Err(Error::input("scores of heaps do not add: give one heap"));
        };
        if options.has(&OUTCOMES) {
            return Err(Error::input("this game is played for points, and has no outcomes"));
        }
        let best = game.best_moves(heap, budget)?;
        let takes: Vec<UBig> = best.into_iter().rev().map(|place| game.moves()[place].0.clone()).collect();
        let too_long = || Facts::new().with("line", Datum::Null).shown_as("too long to follow");
        Ok(Verdict {
            value: game.score(heap, budget)?.into(),
            moves: Moves::Impartial(takes.iter().map(|take| vec![heap - take].into()).collect()),
            wording: takes
                .iter()
                .take(play::MOVES_SHOWN)
                .map(|take| play::in_words(&Move { heap: 0, leaves: vec![heap - take] }, &heaps))
                .collect(),
            details: game.line(heap, budget)?.map_or_else(too_long, line_facts),
            ..Verdict::new(game.claim(), heaps.clone())
        })
    }
}

//! The Zeckendorf game: forward, reversed and built up.

use std::{cell::Cell, fmt};

use mexlab_boards::zeckendorf::{self, Direction, FIBONACCI, MOST_TOTAL, Method, Pieces};
use mexlab_core::{Arguments, Budget, Claim, Datum, Error, Facts, Outcome, Result, Sink, Terms, Text, UBig};
use mexlab_plot::Figure;
use mexlab_search::{Impartial, Successors, dag::Dag};

use super::tabled;
use crate::{
    Kind, Layout, Moves, Options, Solution, Verdict,
    flags::{Flag, METHOD, OUTCOMES},
    registry::Entry,
    ruleset::{Narrator, Play, Ruleset, Solve, Unfold, Values, serves},
};

const GAMES: Flag = Flag::switch("games", "Count the complete games even where n is past 150").of(&["solve"]);

const FORWARD: Entry = Entry {
    name: "zeckendorf",
    form: "zeckendorf(n)",
    summary: "merge Fibonacci numbers, from n ones",
    rules: "The pieces are 1, 2, 3, 5, ... Combine two consecutive ones, make 1+1 into 2 or 2+2 into 1+3, or \
            split F(i)+F(i) into F(i-2)+F(i+1). A position is its pieces, such as 8+2 or 2+8x1.",
    source: "Cusenza and others, arXiv 2009.09510",
    methods: &[
        ("sweep", "one byte for each partition, in order"),
        ("search", "only the positions that are reached"),
    ],
    examples: &["mexlab solve 'zeckendorf(20)'", "mexlab play zeckendorf 2+8x1"],
    flags: &[&METHOD, &GAMES],
    build: |arguments, _| Game::build(arguments, "zeckendorf", |_| Direction::Forward),
};

pub(super) const ENTRIES: &[Entry] = &[
    FORWARD,
    Entry {
        name: "reversed-zeckendorf",
        form: "reversed-zeckendorf(n)",
        summary: "the same backwards, down to n ones",
        rules: "Start from the Zeckendorf decomposition of n, and make the moves of `zeckendorf` backwards.",
        source: "Batterman and others, arXiv 2309.12748",
        examples: &[
            "mexlab play 'reversed-zeckendorf(12)'",
            "mexlab values reversed-zeckendorf --to 60 --positions P",
        ],
        build: |arguments, _| Game::build(arguments, "reversed-zeckendorf", |_| Direction::Reversed),
        ..FORWARD
    },
    Entry {
        name: "build-up-zeckendorf",
        form: "build-up-zeckendorf(n)",
        summary: "lay ones, twos and threes, then play backwards",
        rules: "Take turns to lay a 1, 2 or 3 until the total is n, then play `reversed-zeckendorf` from those \
                pieces. These rules are reconstructed.",
        source: "after Batterman and others, arXiv 2309.12748",
        methods: &[("search", "only the positions that are reached")],
        examples: &["mexlab play 'build-up-zeckendorf(9)' 3 1", "mexlab values build-up-zeckendorf --to 20"],
        flags: &[&METHOD],
        build: |arguments, _| Game::build(arguments, "build-up-zeckendorf", Direction::BuildUp),
    },
];

struct Game {
    name: &'static str,
    direction: fn(u64) -> Direction,
    n: Option<u64>,
    /// How many of the listed games the second player wins, out of how many.
    tally: Cell<(u64, u64)>,
}

fn method(options: &Options) -> Result<Option<Method>> {
    options.choice(&METHOD, &[("sweep", Method::Sweep), ("search", Method::Search)])
}

/// Reads pieces such as `8 2`, `8+2` or `2+8x1`.
fn pieces(position: &[Text]) -> Result<Pieces> {
    let (mut counts, mut total) = (vec![0; FIBONACCI.len()], 0_u128);
    for part in position.iter().map(|part| part.inside_brackets().unwrap_or(*part)) {
        for term in
            part.split(&['+', ',', ' '])?.into_iter().filter(|term| !["", "0"].contains(&term.as_str()))
        {
            let (count, piece) = match term.split(&['x', '*'])?[..] {
                [count, piece] => (count.bounded("a count", 0, MOST_TOTAL)?, piece),
                _ => (1, term),
            };
            let size = piece.bounded("a piece", 1, MOST_TOTAL)?;
            let index = FIBONACCI.binary_search(&size).map_err(|_| {
                piece
                    .error(format!("{size} is no Fibonacci number"))
                    .with_help("for the start of a game, give n in brackets after its name")
            })?;
            total += u128::from(count) * u128::from(size);
            if total > MOST_TOTAL.into() {
                return Err(term.error("the total is past the limit of 10^18"));
            }
            counts[index] += count;
        }
    }
    Ok(Pieces::new(counts))
}

impl Game {
    fn build(
        arguments: Arguments,
        name: &'static str,
        direction: fn(u64) -> Direction,
    ) -> Result<Box<dyn Ruleset>> {
        let n = arguments.optional(["n"])?[0].map(|n| n.bounded("n", 1, MOST_TOTAL)).transpose()?;
        Ok(Box::new(Self { name, direction, n, tally: Cell::default() }))
    }

    fn n(&self) -> Result<u64> {
        self.n.ok_or_else(|| {
            Error::input("the total n is missing").with_help(format!("write {}(n)", self.name))
        })
    }

    fn read(&self, position: &[Text]) -> Result<(Direction, Pieces)> {
        let (from, builds) = (pieces(position)?, matches!((self.direction)(0), Direction::BuildUp(_)));
        let n = if builds || from.total() == 0 { self.n()? } else { self.n.unwrap_or(from.total()) };
        match from.total() {
            0 => Ok(((self.direction)(n), (self.direction)(n).start(n))),
            _ if builds && from.counts().len() > 3 => {
                Err(Error::input("only ones, twos and threes are laid"))
            }
            total if total == n || builds && total < n => Ok(((self.direction)(n), from)),
            total => Err(Error::input(format!("the pieces add up to {total}, and n is {n}"))),
        }
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.name, self.n.map(|n| format!("({n})")).unwrap_or_default())
    }
}

impl Ruleset for Game {
    serves!(values, play, unfold);

    fn as_solve(&self) -> Option<&dyn Solve> {
        (!matches!((self.direction)(0), Direction::BuildUp(_))).then_some(self)
    }

    fn as_narrator(&self) -> Option<&dyn Narrator> {
        self.as_solve().and(Some(self))
    }
}

impl Game {
    fn options(&self, position: &[Text]) -> Result<Vec<Pieces>> {
        let ((direction, from), mut options) = (self.read(position)?, Successors::default());
        direction.options(&from, &mut options).map(|()| options.iter().flatten().cloned().collect())
    }
}

impl Narrator for Game {
    fn verb(&self) -> &'static str {
        "move to"
    }

    fn any_move(&self, position: &[Text]) -> Result<Option<String>> {
        Ok(self.options(position)?.first().map(Pieces::to_string))
    }

    fn after(&self, position: &[Text], name: Text) -> Result<(Vec<String>, bool)> {
        let (legal, wanted) = (self.options(position)?, pieces(&[name])?);
        if legal.contains(&wanted) {
            return Ok((vec![wanted.to_string()], false));
        }
        let some = Vec::from_iter(legal.iter().take(8).map(Pieces::to_string));
        Err(name.error("that is not a legal move").with_help(format!("you can move to {}", some.join(", "))))
    }
}

impl Unfold for Game {
    fn unfold(&self, position: Text, budget: &Budget) -> Result<Dag> {
        let (direction, from) = self.read(&[position])?;
        Dag::of(&direction, &[from], budget)
    }
}

impl Play for Game {
    fn play(&self, position: &[Text], options: &Options) -> Result<Verdict> {
        let (direction, from) = self.read(position)?;
        let known = direction.judge(&from, method(options)?, options.has(&OUTCOMES), options.budget())?;
        let judged = known.value;
        let moves = judged.moves.iter().map(|to| to.to_string().into()).collect();
        let listed = judged.losing || !judged.moves.is_empty();
        Ok(Verdict {
            outcome: Some(Outcome::impartial(judged.losing)),
            value: judged.value.into(),
            moves: if listed { Moves::Impartial(moves) } else { Moves::Unknown },
            all_moves: judged.all_moves || !listed,
            ..Verdict::new(known.claim, from.to_string())
        })
    }
}

impl Values for Game {
    fn layout(&self, options: &Options) -> Result<Layout> {
        if self.n.is_some() {
            return Err(Error::input("`values` runs over n").with_help(format!("write {} --to N", self.name)));
        }
        let layout = Layout::line(Kind::NimValues, 1, options)?;
        if layout.first[0].is_zero() || tabled::last_heap(&layout) > MOST_TOTAL.into() {
            return Err(Error::input("n runs from 1 to 10^18"));
        }
        Ok(layout)
    }

    fn method(&self, _: &Layout) -> &'static str {
        "sweep"
    }

    fn stream(&self, layout: &Layout, options: &Options, sink: &mut Sink) -> Result<Claim> {
        let (mut claim, method, outcomes) = (None::<Claim>, method(options)?, layout.kind == Kind::Outcomes);
        let first = u64::try_from(&layout.first[0]).unwrap_or(1);
        for n in first..first + layout.len() {
            options.budget().check()?;
            let direction = (self.direction)(n);
            let known = direction.judge(&direction.start(n), method, outcomes, options.budget())?;
            let value = if outcomes { Some((!known.value.losing).into()) } else { known.value.value };
            sink(Terms::Nimbers(&[value.ok_or_else(|| {
                Error::budget(format!("of n = {n} only the winner is known; use --outcomes"))
            })?]))?;
            self.tally.update(|(lost, all)| (lost + u64::from(known.value.losing), all + 1));
            claim = Some(claim.map_or(known.claim.clone(), |claim| claim.and(known.claim)));
        }
        Ok(claim.unwrap_or(Claim::proved("sweep")))
    }

    fn remarks(&self, _: &Layout, _: &Options) -> Result<(Facts, Option<Figure>)> {
        let (lost, all) = self.tally.take();
        let share = (all > 0).then(|| lost as f64 / all as f64);
        Ok((
            Facts::new().with_some("p_share", share).shown_as(format!("Player 2 wins {lost} of {all}")),
            None,
        ))
    }
}

impl Solve for Game {
    fn solve(&self, options: &Options) -> Result<Solution> {
        let (n, budget) = (self.n()?, options.budget());
        let (direction, mut longest, mut long_game) = ((self.direction)(n), 0, Vec::new());
        let written = n <= 10_000;
        zeckendorf::longest_game(n, |step, times| {
            longest += times;
            long_game.extend((0..if written { times } else { 0 }).map(|_| step));
        });
        let steps = |steps: Vec<zeckendorf::Step>| match direction {
            Direction::Forward => Datum::list(steps.iter().map(ToString::to_string)),
            _ => Datum::list(
                steps.iter().rev().map(|step| step.to_string().rsplit("->").collect::<Vec<_>>().join("->")),
            ),
        };
        let (mut outcome, mut counts, mut games) = (None, None::<(UBig, UBig)>, None);
        let mut count = || {
            counts = (n <= 1_000_000).then(|| zeckendorf::counts(n, budget)).transpose()?;
            games = (n <= 150 || options.has(&GAMES)).then(|| zeckendorf::games(n, budget)).transpose()?;
            let claim =
                Claim::proved("count").noting("the lengths are by the theorems of Cusenza and others");
            if n <= 300 || direction == Direction::Forward || options.has(&METHOD) {
                let judged = direction.judge(&direction.start(n), method(options)?, true, budget)?;
                outcome = Some(Outcome::impartial(judged.value.losing));
                return Ok(claim.and(judged.claim));
            }
            Ok(claim)
        };
        let claim = count().or_else(|error| Claim::stopped("count", error))?;
        let ((positions, moves), bound) = (counts.unzip(), zeckendorf::length_bound(n));
        let or_else =
            |facts: Facts, missing: bool, why: &str| if missing { facts.shown_as(why) } else { facts };
        let facts = Facts::new()
            .with("outcome", outcome)
            .shown_as(outcome.map_or("not computed; `play` decides it", Outcome::explained))
            .with("decomposition", Pieces::decomposition(n).to_string())
            .with("shortest", zeckendorf::shortest(n))
            .with("longest", longest)
            .with("bound", bound)
            .shown_as(format!("{bound:.3}"))
            .with_some("position_count", positions)
            .with_some("move_count", moves);
        let facts =
            or_else(facts.with("games", games.clone()), games.is_none(), "not counted; --games asks for it")
                .with("shortest_game", written.then(|| steps(zeckendorf::shortest_game(n))))
                .hidden_if(n > 20)
                .with("longest_game", written.then(|| steps(long_game)))
                .hidden_if(n > 20);
        Ok(Solution::new(claim, None, facts))
    }
}

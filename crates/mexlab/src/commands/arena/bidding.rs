//! `arena bidding`: discrete bidding on a graph, on a partizan heap or at tic-tac-toe.

use std::path::Path;

use mexlab_arenas::{
    Description, Input, Vertex,
    bidding::{Answer, Bidding, MAX_CHIPS, Plan, Ties},
};
use mexlab_core::{Claim, Datum, Error, Facts, Result};
use mexlab_heaps::partizan::PLAYERS;

use super::{headed, or_stopped};
use crate::{
    Options, Report,
    commands::{Command, ruleset},
    flags::Flag,
};

const CHIPS: Flag =
    Flag::valued("chips", "K", "The chips of both players together; without it, only the Richman values");
const TIES: Flag = Flag::valued(
    "ties",
    "NAME",
    "advantage, alternating, by-round, fixed-1, fixed-2, last-loser, last-winner or random \
     [default: advantage, but last-loser for a partizan game]",
);
const TO: Flag = Flag::valued("to", "N", "For a partizan game, the last heap");
const AT: Flag =
    Flag::valued("at", "V", "Answer for this vertex, heap or board alone, with the winning bids");

pub(in crate::commands) const COMMANDS: &[Command] = &[Command {
    name: "arena bidding",
    about: "Thresholds, winning bids and Richman values when players bid for each move",
    operands: &[(
        "GAME",
        "A JSON arena as a file, - or text; a partizan set such as 1,2:1,3; or tic-tac-toe",
    )],
    flags: &[&CHIPS, &TIES, &TO, &AT],
    examples: &[
        r#"mexlab arena bidding '{"successors":[[0],[1],[0,1]],"targets":[0]}' --chips 6"#,
        "mexlab arena bidding tic-tac-toe --chips 8",
        "mexlab arena bidding 1,2:1,3 --to 10 --chips 4",
    ],
    run: |operands, options| or_stopped("thresholds", run(operands[0], options)),
}];

/// Beside thresholds, Richman values get this many steps, which is a second or two.
const RICHMAN_STEPS: u64 = 10_000_000;

/// The winner of every configuration is listed up to this many.
const MOST_LISTED: f64 = 1e5;

const ONE_VERTEX: &str = "--at V shows those of one vertex";

/// A game, and the vertices to answer for.
struct Subject {
    game: Bidding,
    /// The mechanism that the arena brings.
    ties: Option<Ties>,
    /// The mechanism when none is named.
    usual: &'static str,
    /// The vertices that are positions.
    size: Vertex,
    at: Option<Vertex>,
    name: fn(Vertex) -> Datum,
}

impl Subject {
    fn new(game: Bidding, size: Vertex, at: Option<Vertex>) -> Self {
        Self { game, ties: None, usual: "advantage", size, at, name: Datum::from }
    }

    fn read(operand: &str, options: &Options) -> Result<Self> {
        let at = |size: Vertex| {
            options.read(&AT, |typed| Ok(typed.bounded("the vertex", 0, u64::from(size) - 1)? as Vertex))
        };
        let is_ruleset = operand.contains([':', '|'])
            && !operand.contains("successors")
            && !Path::new(operand.trim_start_matches('@')).exists();
        if is_ruleset {
            let ruleset = ruleset::build(operand, "arena bidding", &[], &options.keeping(|_| false))?;
            let rules = ruleset.partizan.as_ref().ok_or_else(|| {
                Error::input(format!("{} is not a partizan subtraction game", ruleset.label.name))
            })?;
            let last = if options.has(&AT) && !options.has(&TO) { &AT } else { &TO };
            let size = 1 + options.need(last, |typed| typed.bounded("the heap", 0, 100_000_000))? as Vertex;
            let game =
                Bidding::subtraction(PLAYERS.map(|player| rules.moves(player)), size, options.budget())?;
            // With a marker to decline ties, its holder would win every heap by never moving.
            return Ok(Self { usual: "last-loser", ..Self::new(game, size, at(size)?) });
        }
        options.refuse(&[&TO], "needs a partizan game, such as 1,2:1,3")?;
        if operand.to_lowercase().replace(['-', '_'], "") == "tictactoe" {
            let board = options.read(&AT, |typed| {
                Bidding::board_named(typed.as_str())
                    .ok_or_else(|| typed.error("expected a board such as X../.O./..."))
            })?;
            let name = |board| Bidding::board_name(board).into();
            return Ok(Self { name, ..Self::new(Bidding::tic_tac_toe(), 0, board.or(Some(0))) });
        }
        let keys = &mut Description::read(&Input::read(operand, options.budget())?)?;
        let game = Bidding::read(keys)?;
        let (size, start, ties) = (game.size() as Vertex, keys.start(game.size())?, Ties::read(keys)?);
        keys.finish("a bidding game")?;
        Ok(Self { ties, ..Self::new(game, size, at(size)?.or(start)) })
    }

    fn vertices(&self) -> std::ops::Range<Vertex> {
        self.at.map_or(0..self.size, |vertex| vertex..vertex + 1)
    }

    /// The datum of the one vertex asked for, or the list of them all.
    fn each(&self, datum: impl Fn(Vertex) -> Datum) -> Datum {
        self.at.map_or_else(|| Datum::list(self.vertices().map(&datum)), &datum)
    }
}

fn run(operand: &str, options: &Options) -> Result<Report> {
    let subject = Subject::read(operand, options)?;
    let (game, budget) = (&subject.game, options.budget().for_search());
    let head = Facts::new().with_some("vertex", subject.at.map(subject.name));
    let richman = |steps| {
        game.richman(steps, &budget)
            .map(|found| Some(found?).map(|values| subject.each(|v| values[v as usize].clone().into())))
    };
    let Some(chips) = options.read(&CHIPS, |typed| typed.bounded("the number of chips", 0, MAX_CHIPS))?
    else {
        options.refuse(&[&TIES], "needs --chips")?;
        let values = richman(u64::MAX).map_err(|error| {
            if error.is_stop() {
                error.during("strategy-improvement")
            } else {
                error.with_help("--chips K gives the discrete game")
            }
        })?;
        return Ok(Report::new(Claim::proved("strategy-improvement"), head.with("richman", values)));
    };
    let names: Vec<(&str, &str)> =
        Ties::NAMES.into_iter().chain(["random"]).map(|name| (name, name)).collect();
    let mut name = options.choice(&TIES, &names)?.unwrap_or(subject.usual);
    if subject.ties.is_some() {
        options.refuse(&[&TIES], "does not apply to an arena with its own `transducer`")?;
        name = "transducer";
    }
    let (mut claim, facts) = match subject.ties.clone().or_else(|| Ties::named(name)) {
        Some(ties) => {
            let answer = game.solve(&ties, chips, &budget)?;
            (answer.claim, thresholds(&subject, &ties, chips, &answer.value))
        }
        None => {
            let chances =
                game.chances(chips, &budget).map_err(|error| error.during("strategy-improvement"))?;
            let row = |vertex: Vertex| Datum::list(chances[vertex as usize].iter().cloned());
            (Claim::proved("strategy-improvement"), Facts::new().with("probabilities", subject.each(row)))
        }
    };
    let (values, lack) = match richman(RICHMAN_STEPS) {
        Ok(None) => (None, Some("the Richman values take long: leave out --chips to get them".to_owned())),
        Ok(values) => (values, None),
        Err(error) => (None, Some(error.to_string())),
    };
    let memory = game
        .needs_memory()
        .then(|| "a Muller objective needs memory, so the bids hold for the first round".to_owned());
    claim.note = [lack, memory].into_iter().flatten().reduce(|first, second| format!("{first}; {second}"));
    Ok(Report::new(claim, head.and(facts).with("richman", values).with("chips", chips).with("ties", name)))
}

fn thresholds(subject: &Subject, ties: &Ties, chips: u64, answer: &Answer) -> Facts {
    let states = ties.states();
    let slots = || subject.vertices().flat_map(|vertex| (0..states).map(move |state| (vertex, state)));
    let by_state = |vertex| Datum::list((0..states).map(|state| answer.threshold(0, vertex, state)));
    let threshold = |vertex| match ties {
        Ties::Advantage => answer.holding(vertex).into(),
        _ if states == 1 => answer.threshold(0, vertex, 0).into(),
        _ => by_state(vertex),
    };
    // Where a move can harm, the marker may be worth more than a chip, and one threshold does not say all.
    let marker_dear = |vertex| answer.threshold(0, vertex, 1) > answer.threshold(0, vertex, 0) + 1;
    let telling = matches!(ties, Ties::Advantage) && subject.vertices().any(marker_dear);
    let place =
        |vertex, state: usize| Facts::new().with("vertex", (subject.name)(vertex)).with("state", state + 1);
    let mut undetermined = 0;
    let mut gaps = Vec::new();
    for (vertex, state) in slots() {
        let gap = answer.undetermined(vertex, state);
        if !gap.is_empty() {
            undetermined += u128::from(gap.end - gap.start);
            gaps.push(place(vertex, state).with("from", gap.start).with("to", gap.end - 1));
        }
    }
    let mut facts = Facts::new()
        .with(if subject.at.is_some() { "threshold" } else { "thresholds" }, subject.each(threshold))
        .with("by_state", subject.each(by_state))
        .hidden_if(!telling)
        .with("undetermined", undetermined)
        .with("undetermined_at", gaps)
        .hidden_if(undetermined == 0);
    if (subject.vertices().len() * states) as f64 * (chips + 1) as f64 <= MOST_LISTED {
        let winner = |vertex, state, held| {
            answer.winner(vertex, state, held).map_or("undetermined", |player| ["1", "2"][player])
        };
        let by_chips = |vertex, state| Datum::list((0..=chips).map(|held| winner(vertex, state, held)));
        let row = |vertex| Datum::list((0..states).map(|state| by_chips(vertex, state)));
        facts = facts.with("winners", subject.each(row)).hidden();
    }
    let plans = || {
        let owners = slots().flat_map(|slot| [(slot, 0), (slot, 1)]);
        owners.flat_map(|((v, state), player)| {
            answer.plans(player, v, state).iter().rev().map(move |plan| (v, state, player, plan))
        })
    };
    if plans().count() as f64 > MOST_LISTED {
        return facts.with("bids", Datum::Null).shown_as(ONE_VERTEX);
    }
    let record = |(vertex, state, player, plan): (Vertex, usize, usize, &Plan)| {
        place(vertex, state)
            .with("player", player + 1)
            .with("from", plan.from)
            .with("bid", plan.bid)
            .with("move", plan.on_win.map(subject.name))
            .with("tie_move", plan.on_tie.map(subject.name))
    };
    let headings = ["state", "player", "from chips", "bid", "move", "move after a tie"];
    let rows =
        plans().map(record).map(|facts| facts.iter().skip(1).map(|fact| fact.datum.to_string()).collect());
    let wording = if subject.at.is_some() { headed(&headings, rows) } else { ONE_VERTEX.to_owned() };
    facts.with("bids", Datum::list(plans().map(record))).shown_as(wording)
}

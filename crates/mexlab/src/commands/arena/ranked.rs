//! `arena ranked`: games with a cost.

use mexlab_arenas::{
    Description, Graph, Input, Vertex,
    ranked::{self, Cost, Faults, Lasso, Machine, Measure, Memory, Muller, Ranked, RequestResponse},
};
use mexlab_core::{Budget, Claim, Datum, Error, Facts, Result, Text};

use super::{AT, headed, or_stopped};
use crate::{Options, Report, commands::Command, flags::Flag};

const COST: Flag = Flag::valued(
    "cost",
    "NAME",
    "sup, lim, request-response, muller or faults [default: by the arena's keys]",
);
const BOUND: Flag = Flag::valued("bound", "B", "Also say whether the cost can be kept to B");
const PREFIX: Flag = Flag::valued("prefix", "VERTICES", "With --cycle, the start of the play");
const CYCLE: Flag =
    Flag::valued("cycle", "VERTICES", "Give the cost of the play that repeats these vertices for ever");
const REDUCE: Flag = Flag::switch(
    "reduce",
    "With --bound, print the sup game that a request-response or Muller game reduces to",
);

pub(in crate::commands) const COMMANDS: &[Command] = &[Command {
    name: "arena ranked",
    about: "Values and optimal strategies of ranked, request-response, Muller and fault games",
    operands: &[("ARENA", "A JSON file, - for standard input, or the JSON itself")],
    flags: &[&COST, &AT, &BOUND, &PREFIX, &CYCLE, &REDUCE],
    examples: &[
        r#"mexlab arena ranked '{"owners":[1,0],"successors":[[0,1],[1]],"ranks":[7,2]}'"#,
        r#"echo '{"owners":[0],"successors":[[0]],"family":[[0]]}' | mexlab arena ranked -"#,
    ],
    run: |operands, options| or_stopped("reduction", run(operands[0], options)),
}];

#[derive(Clone, Copy)]
enum Kind {
    Ranks(Measure),
    Requests,
    Muller,
    Faults,
}

const KINDS: [(&str, Kind); 5] = [
    ("sup", Kind::Ranks(Measure::Sup)),
    ("lim", Kind::Ranks(Measure::Lim)),
    ("request-response", Kind::Requests),
    ("muller", Kind::Muller),
    ("faults", Kind::Faults),
];

fn cost(cost: Cost) -> Datum {
    cost.map_or("inf".into(), Datum::from)
}

fn costs(list: &[Cost]) -> Datum {
    Datum::list(list.iter().copied().map(cost))
}

fn run(operand: &str, options: &Options) -> Result<Report> {
    let keys = &mut Description::read(&Input::read(operand, options.budget())?)?;
    let implied = [("pairs", Kind::Requests), ("family", Kind::Muller), ("faults", Kind::Faults)];
    let implied = implied.into_iter().find(|(key, _)| keys.has(key)).map_or(KINDS[0].1, |(_, kind)| kind);
    if options.has(&CYCLE) {
        options.refuse(&[&AT, &BOUND, &REDUCE], "does not apply to the cost of one play")?;
    } else {
        options.refuse(&[&PREFIX], "needs --cycle")?;
    }
    match options.choice(&COST, &KINDS)?.unwrap_or(implied) {
        Kind::Ranks(measure) => {
            options.refuse(&[&REDUCE], "does not apply to a game that already has ranks")?;
            let game = Ranked::read(keys)?;
            let start = start(keys, game.graph().size(), options)?;
            keys.finish("a game with ranks")?;
            if let Some(play) = play(game.graph(), options)? {
                return Ok(priced(game.cost(measure, &play)));
            }
            let optimum = game
                .solve(measure, &options.budget().for_search())
                .map_err(|error| error.during("bisection"))?;
            let facts = values(Some(&optimum.values), start.map(|v| optimum.values[v as usize]), options)?;
            Ok(Report::new(Claim::proved("bisection"), facts.with("strategy", optimum.strategy)))
        }
        Kind::Requests => {
            let game = RequestResponse::read(keys)?;
            reduced(&game, RequestResponse::solve, RequestResponse::cost, keys, options)
        }
        Kind::Muller => reduced(&Muller::read(keys)?, Muller::solve, Muller::cost, keys, options),
        Kind::Faults => faults(keys, options),
    }
}

fn start(keys: &mut Description, size: usize, options: &Options) -> Result<Option<Vertex>> {
    let at = options.read(&AT, |typed| Ok(typed.bounded("the vertex", 0, size as u64 - 1)? as Vertex))?;
    Ok(at.or(keys.start(size)?))
}

fn play(graph: &Graph, options: &Options) -> Result<Option<Lasso>> {
    let vertices = |typed: Text| -> Result<Vec<Vertex>> {
        let vertex = |number| {
            Vertex::try_from(&number).map_err(|_| typed.error(format!("vertex {number} is not defined")))
        };
        typed.sequence("a vertex")?.into_iter().map(vertex).collect()
    };
    let prefix = options.read(&PREFIX, vertices)?.unwrap_or_default();
    options.read(&CYCLE, vertices)?.map(|cycle| Lasso::new(prefix, cycle, graph)).transpose()
}

fn priced(price: Cost) -> Report {
    Report::new(Claim::proved("definition"), Facts::new().with("cost", cost(price)))
}

fn bound(options: &Options) -> Result<Option<u64>> {
    options.read(&BOUND, |typed| typed.bounded("the bound", 0, u64::MAX))
}

/// The value of the start and those of all vertices, with the verdict on the bound.
fn values(all: Option<&[Cost]>, start: Option<Cost>, options: &Options) -> Result<Facts> {
    let facts = Facts::new().with_some("value", start.map(cost)).with_some("values", all.map(costs));
    let Some(bound) = bound(options)? else { return Ok(facts) };
    let meets = |value: Cost| value.is_some_and(|value| value <= bound);
    let within = all.map(|all| Datum::list((0..all.len()).filter(|&vertex| meets(all[vertex]))));
    Ok(facts.with_some("meets_bound", start.map(meets)).with_some("within_bound", within))
}

fn reduced<G: Memory>(
    game: &G,
    solve: fn(&G, &[Vertex], &Budget) -> Result<Machine>,
    price: fn(&G, &Lasso) -> Cost,
    keys: &mut Description,
    options: &Options,
) -> Result<Report> {
    let (graph, budget) = (game.arena().graph(), options.budget().for_search());
    let start = start(keys, graph.size(), options)?;
    keys.finish("this cost")?;
    if let Some(play) = play(graph, options)? {
        return Ok(priced(price(game, &play)));
    }
    let starts: Vec<Vertex> = start.map_or_else(|| graph.vertices().collect(), |start| vec![start]);
    if options.has(&REDUCE) {
        let cap = bound(options)?
            .ok_or_else(|| Error::input("--reduce needs --bound B, the largest cost to keep"))?;
        let product = ranked::reduce(game, &starts, cap, &budget)?.game;
        let facts = Facts::new().with("vertices", product.graph().size()).with("arena", product.to_json());
        return Ok(Report {
            document: Some(product.to_json() + "\n"),
            ..Report::new(Claim::proved("reduction"), facts)
        });
    }
    let Machine { values: found, initial, states } = solve(game, &starts, &budget)?;
    let headings = ["state", "vertex", "next states"];
    let rows = states.iter().enumerate().map(|(index, state)| {
        vec![index.to_string(), state.vertex.to_string(), Datum::from(state.next.clone()).to_string()]
    });
    let records =
        states.iter().map(|state| Facts::new().with("vertex", state.vertex).with("next", state.next.clone()));
    let facts = values(start.is_none().then_some(&found), start.map(|_| found[0]), options)?
        .with("initial", initial)
        .with("strategy", Datum::list(records))
        .shown_as(if states.is_empty() { "none".to_owned() } else { headed(&headings, rows) });
    Ok(Report::new(Claim::proved("reduction"), facts))
}

fn faults(keys: &mut Description, options: &Options) -> Result<Report> {
    options.refuse(&[&BOUND, &CYCLE, &REDUCE], "does not apply to faults")?;
    let game = Faults::read(keys)?;
    let start = start(keys, game.size(), options)?;
    keys.finish("a game with faults")?;
    let found = game.solve(options.budget())?;
    let one_less =
        |value: &Cost| value.map_or(Some(cost(None)), |faults| faults.checked_sub(1).map(Datum::from));
    let survives = |values: &[Cost]| Datum::list(values.iter().map(one_less));
    let facts = values(Some(&found.values), start.map(|vertex| found.values[vertex as usize]), options)?
        .with("survives", survives(&found.values))
        .with("strategy", found.sup.strategy)
        .with("eventually_survives", survives(&found.eventual))
        .with("eventual_strategy", found.lim.strategy)
        .with("ranks", found.ranks)
        .with("sup", costs(&found.sup.values))
        .with("lim", costs(&found.lim.values));
    Ok(Report::new(Claim::proved("attractors"), facts))
}

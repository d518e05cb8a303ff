//! Grim on named graphs, lists of edges and random graphs.

mod board;
mod random;

use std::fmt;

use mexlab_boards::grim::{Graph, Grim};
use mexlab_core::{Budget, Claim, Datum, Error, Fraction, Result, Sink, Terms, Text};
use mexlab_heaps::{
    octal::{OctalGame, TakeAndBreak},
    sum::Addition,
};
use mexlab_search::dag::Dag;

use self::{
    board::{Board, FAMILIES, Family, MOST_VERTICES},
    random::{Random, SAMPLES},
};
use super::searched;
use crate::{
    Kind, Layout, Options, Verdict,
    flags::{OUTCOMES, SEED},
    registry::Entry,
    ruleset::{Narrator, Play, Ruleset, Unfold, Values, serves},
};

const SOURCE: &str = "Adams, Dixon, Elder, Peabody, Vega and Willis, doi:10.1155/2016/1476359";

/// The positions that winning moves reach are written while that copies at most so many vertices.
const MOST_COPIED: usize = 400_000;

pub(super) const ENTRIES: &[Entry] = &[
    Entry {
        name: "grim",
        form: "grim, grim(FAMILY)",
        summary: "delete a vertex of a graph",
        rules: "Delete a vertex, and every vertex left without a neighbour. A position is path(n), cycle(n), \
                wheel(n), complete(n), star(n), multipartite(a,b,...), grid(r,c), hypercube(d), petersen, edges \
                such as 1-2 2-3, graph6, or @FILE. `values` lists a family, by default the paths.",
        source: SOURCE,
        methods: &[],
        examples: &[
            "mexlab play grim 'grid(3,3)'",
            "mexlab play grim a-b b-c c-a c-d",
            "mexlab values 'grim(wheel)' --to 20",
        ],
        flags: &[],
        build: |arguments, _| {
            let [family] = arguments.optional(["family"])?;
            Ok(Box::new(Game(
                family
                    .map(|name| name.choice("family", &FAMILIES.map(|family| (family.0, family))))
                    .transpose()?,
            )))
        },
    },
    Entry {
        name: "random-grim",
        form: "random-grim(n, p)",
        summary: "the chance of losing Grim on a random graph",
        rules: "Each edge between n vertices is present with probability p, by default 1/2. The chance that the \
                second player wins is exact up to n = 8, and sampled beyond.",
        source: SOURCE,
        methods: &[],
        examples: &["mexlab solve 'random-grim(5, 1/2)'", "mexlab solve 'random-grim(10, 0.3)' --seed 1"],
        flags: &[&SAMPLES, &SEED],
        build: |arguments, _| {
            let [n, p] = arguments.optional(["n", "p"])?;
            let n = n
                .ok_or_else(|| arguments.name().error("the argument `n` is missing"))?
                .bounded("n", 0, 128)? as usize;
            Ok(Box::new(Random { n, p: p.map_or(Ok(Fraction::ONE / Fraction::from(2)), Text::probability)? }))
        },
    },
];

struct Game(Option<Family>);

impl Game {
    fn family(&self) -> Family {
        self.0.unwrap_or(FAMILIES[0])
    }

    fn boards(&self, position: &[Text]) -> Result<Vec<Board>> {
        board::read(self.family(), position)
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some((name, ..)) => write!(f, "grim({name})"),
            None => f.write_str("grim"),
        }
    }
}

impl Ruleset for Game {
    serves!(values, play, narrator, unfold);
}

impl Unfold for Game {
    fn unfold(&self, position: Text, budget: &Budget) -> Result<Dag> {
        self.boards(&[position])?[0].0.unfold(budget)
    }
}

impl Values for Game {
    fn layout(&self, options: &Options) -> Result<Layout> {
        let (name, least, _) = self.family();
        let layout = Layout::line(Kind::NimValues, least, options)?;
        if layout.first[0] < least.into()
            || name != "path" && super::tabled::last_heap(&layout) > MOST_VERTICES.into()
        {
            return Err(Error::input(format!("the {name} graphs run from {least} to {MOST_VERTICES}")));
        }
        Ok(layout)
    }

    fn method(&self, _: &Layout) -> &'static str {
        "search"
    }

    fn stream(&self, layout: &Layout, options: &Options, sink: &mut Sink) -> Result<Claim> {
        let ((name, _, graph), budget) = (self.family(), options.budget());
        if name == "path" {
            let rules = TakeAndBreak::octal(mexlab_core::Source::new("0.6").text())?;
            return OctalGame::new(rules, Addition::Xor).stream(&layout.first[0], layout.len(), budget, sink);
        }
        let (mut grim, first) = (Grim::new(budget)?, usize::try_from(&layout.first[0]).unwrap_or(0));
        for size in (first..).take(layout.len() as usize) {
            budget.check().and_then(|()| sink(Terms::Nimbers(&[grim.nim_value(&graph(size))?])))?;
        }
        Ok(Claim::proved("search"))
    }
}

impl Play for Game {
    fn play(&self, position: &[Text], options: &Options) -> Result<Verdict> {
        let (boards, mut grim) = (self.boards(position)?, Grim::new(options.budget())?);
        let add = |verdict: &mut Verdict, &(place, vertex): &(usize, usize)| {
            let name = searched::named(&board::name(&boards[place], vertex));
            match boards.len() {
                1 => searched::add_move(verdict, name.clone(), format!("delete {name}")),
                _ => searched::add_move(
                    verdict,
                    vec![(place + 1).into(), name.clone()].into(),
                    format!("graph {}: delete {name}", place + 1),
                ),
            }
        };
        let finish = |mut verdict: Verdict, moves: &[(usize, usize)]| {
            moves.iter().for_each(|deleted| add(&mut verdict, deleted));
            // Each position is written from a copy of the graphs.
            let cost: usize = boards
                .iter()
                .map(|board| if matches!(board.0, Graph::Path(_)) { 1 } else { board.0.order() })
                .sum();
            let reached = moves.iter().map(|&(place, vertex)| board::without(&boards, place, vertex));
            searched::reaching(verdict, (cost * moves.len() <= MOST_COPIED).then_some(reached))
        };
        let typed = Datum::list(position.iter().map(|part| part.as_str()));
        let mirror = if let [(graph, _)] = &boards[..] { graph.mirror() } else { None };
        let by_mirror = |middle: Option<usize>| {
            let mut verdict = Verdict::new(Claim::proved("mirror"), typed.clone());
            searched::decide(&mut verdict, middle.is_none());
            let verdict = finish(verdict, middle.map(|middle| (0, middle)).as_slice());
            Verdict { value: middle.is_none().then_some(0).into(), all_moves: middle.is_none(), ..verdict }
        };
        if let Some(middle) = mirror.filter(|middle| middle.is_none() || options.has(&OUTCOMES)) {
            return Ok(by_mirror(middle));
        }
        let mut moves = Vec::new();
        let found = searched::verdict("search", typed.clone(), |verdict| {
            let values = boards.iter().map(|(graph, _)| grim.values(graph)).collect::<Result<Vec<_>>>()?;
            let whole = values.iter().fold(0, |xor, values| xor ^ values.whole);
            verdict.value = whole.into();
            searched::decide(verdict, whole == 0);
            for (place, values) in values.iter().enumerate() {
                let winning =
                    (0..values.after.len()).filter(|&v| values.after[v] == Some(whole ^ values.whole));
                moves.extend(winning.map(|vertex| (place, vertex)));
            }
            Ok(())
        });
        let verdict = match (found, mirror) {
            (Err(_), Some(middle)) => by_mirror(middle),
            (Ok(stopped), Some(middle)) if stopped.outcome.is_none() => {
                Verdict { claim: stopped.claim, ..by_mirror(middle) }
            }
            (found, _) => finish(found?, &moves),
        };
        Ok(Verdict {
            details: verdict.details.and(searched::searched(grim.searched(), &verdict.claim)),
            ..verdict
        })
    }
}

impl Narrator for Game {
    fn verb(&self) -> &'static str {
        "delete"
    }

    fn any_move(&self, position: &[Text]) -> Result<Option<String>> {
        let boards = self.boards(position)?;
        Ok(boards.iter().enumerate().find_map(|(place, board)| {
            let name = board::name(board, (0..board.0.order()).find(|&vertex| board.0.in_play(vertex))?);
            Some(if boards.len() == 1 { name } else { format!("{}, {name}", place + 1) })
        }))
    }

    fn after(&self, position: &[Text], name: Text) -> Result<(Vec<String>, bool)> {
        let boards = self.boards(position)?;
        let (place, name) = match name.as_str().find([',', ' ']) {
            _ if boards.len() == 1 => (0, name),
            Some(at) => (
                name.slice(0..at).bounded("the number of the graph", 1, boards.len() as u64)? as usize - 1,
                name.skip(at + 1).trim(),
            ),
            None => {
                return Err(name
                    .error("give the number of the graph, and then the vertex")
                    .with_help("named graphs count first, in their order, and all edges last"));
            }
        };
        let board = &boards[place];
        let vertex = (0..board.0.order()).find(|&vertex| board::name(board, vertex) == name.as_str());
        let vertex = vertex
            .filter(|&vertex| board.0.in_play(vertex))
            .ok_or_else(|| name.error(format!("no vertex `{name}` is in play")))?;
        Ok((board::without(&boards, place, vertex), false))
    }
}

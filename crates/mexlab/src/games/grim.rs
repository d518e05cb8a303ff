//! Grim on named graphs, lists of edges and random graphs.

use std::fmt;

use mexlab_boards::grim::{Graph, Grim, random};
use mexlab_core::{
    Arguments, Budget, Claim, Datum, Error, Facts, Result, Sink, Status, Terms, Text, UBig, file, number::gcd,
};
use mexlab_heaps::{
    octal::{OctalGame, TakeAndBreak},
    sum::Addition,
};
use mexlab_search::{dag::Dag, edges::Edges};

use super::searched;
use crate::{
    Kind, Layout, Options, Solution, Verdict,
    flags::{Flag, OUTCOMES, SEED},
    registry::Entry,
    ruleset::{Play, Ruleset, Solve, Unfold, Values, serves},
};

const SAMPLES: Flag =
    Flag::valued("samples", "N", "Estimate from N random graphs [default: 1000]").of(&["solve"]);
const SOURCE: &str = "Adams, Dixon, Elder, Peabody, Vega and Willis, doi:10.1155/2016/1476359";
const MOST_VERTICES: u64 = 1_000_000;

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
            Ok(Box::new(Random { n, p: p.map_or(Ok((1, 2)), probability)? }))
        },
    },
];

/// A family with one parameter: its name, its least member, and its graphs.
type Family = (&'static str, u8, fn(usize) -> Graph);

const FAMILIES: [Family; 5] = [
    ("path", 0, Graph::Path),
    ("cycle", 3, Graph::Cycle),
    ("wheel", 4, Graph::Wheel),
    ("complete", 0, |n| Graph::Multipartite(vec![1; n])),
    ("star", 0, |n| Graph::Multipartite(vec![1, n as u32])),
];

fn member((name, least, graph): Family, size: Text) -> Result<Graph> {
    Ok(graph(size.bounded(&format!("the size of a {name} graph"), least.into(), MOST_VERTICES)? as usize))
}

fn named_graph(name: Text, arguments: Arguments) -> Result<Graph> {
    let word = name.as_str().to_lowercase();
    if let Some(&family) =
        FAMILIES.iter().find(|family| family.0 == word || family.0 != "complete" && family.0[..1] == word)
    {
        return member(family, arguments.required(["n"])?[0]);
    }
    match &*word {
        "petersen" => arguments.required([]).map(|[]| Graph::petersen()),
        "hypercube" => {
            Ok(Graph::hypercube(arguments.required(["d"])?[0].bounded("the dimension", 0, 16)? as usize))
        }
        "grid" => {
            let [rows, columns] =
                arguments.required(["rows", "columns"])?.map(|side| side.bounded("a side", 1, 1000));
            Ok(Graph::grid(rows? as usize, columns? as usize))
        }
        "k" if !arguments.all().as_str().contains(',') => member(FAMILIES[3], arguments.all()),
        "multipartite" | "bipartite" | "k" => {
            let sizes = arguments.all().sequence("the size of a part")?;
            if sizes.iter().sum::<UBig>() > MOST_VERTICES.into() {
                return Err(name.error("this graph is past the limit of a million vertices"));
            }
            Ok(Graph::Multipartite(sizes.iter().filter_map(|size| size.try_into().ok()).collect()))
        }
        _ => {
            let names = FAMILIES.iter().map(|family| family.0).chain([
                "multipartite",
                "grid",
                "hypercube",
                "petersen",
            ]);
            Err(name.error(format!("unknown graph `{name}`")).suggesting(&word, names))
        }
    }
}

/// A graph with the names of its vertices. With no names, they are numbered from 1.
type Board = (Graph, Vec<String>);

fn listed(list: &Edges) -> Result<Board> {
    if let Some((_, _, place)) = list.edges.iter().find(|(a, b, _)| a == b) {
        return Err(place.error(format!("the vertex `{place}` has a loop")));
    }
    let graph = Graph::from_edges(list.names.len(), list.edges.iter().map(|&(a, b, _)| (a, b)));
    Ok((graph, list.names.iter().map(|name| name.as_str().to_owned()).collect()))
}

fn from_file(typed: Text, path: &str) -> Result<Board> {
    // graph6 is read before any clean-up, since every character counts in it.
    let content = file::read_string(path.as_ref()).map_err(|error| typed.locate(error))?;
    let source = mexlab_core::Source::of_file(path, &content);
    match content.lines().next().and_then(|line| Graph::graph6(line.trim())) {
        Some(graph) if content.trim().lines().count() == 1 => Ok((graph, Vec::new())),
        Some(_) => Err(source.text().error("a graph6 file must hold one graph")),
        None if path.ends_with(".g6") => Err(source.text().error("this is not graph6")),
        None => Some(listed(&Edges::read(source.text())?)?)
            .filter(|(graph, _)| graph.order() > 1)
            .ok_or_else(|| source.text().error("this is neither graph6 nor a list of edges")),
    }
}

struct Game(Option<Family>);

impl Game {
    fn family(&self) -> Family {
        self.0.unwrap_or(FAMILIES[0])
    }

    /// The graphs of a sum. All edges that are typed out form one graph.
    fn boards(&self, position: &[Text]) -> Result<Vec<Board>> {
        let (mut boards, mut list) = (Vec::new(), Edges::default());
        for &part in position {
            let call = part.as_call().filter(|(name, _)| !name.as_str().contains('-'));
            if let Some(path) = part.file_name() {
                boards.push(from_file(part, path)?);
            } else if let Some(graph) = Graph::graph6(part.as_str()) {
                boards.push((graph, Vec::new()));
            } else if let Some((name, arguments)) = call {
                boards.push((named_graph(name, Arguments::new(name, arguments))?, Vec::new()));
            } else if !part.as_str().contains(['-', '–', '→', ':', ',', ' ', ';', '\n']) {
                boards.push((member(self.family(), part)?, Vec::new()));
            } else {
                list.add(part)?;
            }
        }
        boards.extend((!list.names.is_empty()).then(|| listed(&list)).transpose()?);
        if boards.is_empty() {
            return Err(Error::input("the position is missing")
                .with_help("give a graph, such as 'grid(3,3)' or a-b b-c"));
        }
        Ok(boards)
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
    serves!(values, play, unfold);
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
        let add = |verdict: &mut Verdict, place: usize, vertex: usize| {
            let name = boards[place].1.get(vertex).map_or((vertex + 1).into(), |name| searched::named(name));
            match boards.len() {
                1 => searched::add_move(verdict, name.clone(), format!("delete {name}")),
                _ => searched::add_move(
                    verdict,
                    vec![(place + 1).into(), name.clone()].into(),
                    format!("graph {}: delete {name}", place + 1),
                ),
            }
        };
        let typed = Datum::list(position.iter().map(|part| part.as_str()));
        let mirror = if let [(graph, _)] = &boards[..] { graph.mirror() } else { None };
        let by_mirror = |middle: Option<usize>| {
            let mut verdict = Verdict::new(Claim::proved("mirror"), typed.clone());
            searched::decide(&mut verdict, middle.is_none());
            middle.iter().for_each(|&middle| add(&mut verdict, 0, middle));
            Verdict { value: middle.is_none().then_some(0).into(), all_moves: middle.is_none(), ..verdict }
        };
        if let Some(middle) = mirror.filter(|middle| middle.is_none() || options.has(&OUTCOMES)) {
            return Ok(by_mirror(middle));
        }
        let found = searched::verdict("search", typed.clone(), |verdict| {
            let values = boards.iter().map(|(graph, _)| grim.values(graph)).collect::<Result<Vec<_>>>()?;
            let whole = values.iter().fold(0, |xor, values| xor ^ values.whole);
            verdict.value = whole.into();
            searched::decide(verdict, whole == 0);
            for (place, values) in values.iter().enumerate() {
                let winning =
                    (0..values.after.len()).filter(|&v| values.after[v] == Some(whole ^ values.whole));
                winning.for_each(|vertex| add(verdict, place, vertex));
            }
            Ok(())
        });
        let verdict = match (found, mirror) {
            (Err(_), Some(middle)) => by_mirror(middle),
            (Ok(stopped), Some(middle)) if stopped.outcome.is_none() => {
                Verdict { claim: stopped.claim, ..by_mirror(middle) }
            }
            (found, _) => found?,
        };
        Ok(Verdict { details: searched::searched(grim.searched(), &verdict.claim), ..verdict })
    }
}

/// Reads `1/3`, `0.25` or `25%` as a numerator and a denominator.
fn probability(typed: Text) -> Result<(u64, u64)> {
    let (text, scale) =
        typed.as_str().strip_suffix('%').map_or((typed.as_str(), 1), |text| (text.trim(), 100));
    let fraction = || {
        let (top, bottom) = text.split_once('/').unwrap_or((text, "1"));
        let (whole, decimals) = top.trim().split_once('.').unwrap_or((top.trim(), ""));
        let bottom = 10_u64
            .checked_pow(decimals.len() as u32)?
            .checked_mul(bottom.trim().parse().ok()?)?
            .checked_mul(scale)?;
        Some((format!("{whole}{decimals}").parse().ok()?, bottom))
            .filter(|&(top, bottom)| top <= bottom && bottom > 0)
    };
    fraction().ok_or_else(|| typed.error("a probability is from 0 to 1, like 1/3 or 0.25"))
}

fn in_lowest_terms(top: UBig, bottom: UBig) -> String {
    let common = gcd(&top, &bottom);
    if common == bottom {
        (top / common).to_string()
    } else {
        format!("{}/{}", top / &common, bottom / &common)
    }
}

struct Random {
    n: usize,
    p: (u64, u64),
}

impl fmt::Display for Random {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "random-grim({}, {})", self.n, in_lowest_terms(self.p.0.into(), self.p.1.into()))
    }
}

impl Ruleset for Random {
    serves!(solve);
}

impl Solve for Random {
    fn solve(&self, options: &Options) -> Result<Solution> {
        let ((top, bottom), budget) = (self.p, options.budget());
        let chance = |chance: f64| {
            Facts::new().with("chance", chance).shown_as(format!("{chance:.6} that the second player wins"))
        };
        if self.n <= random::MOST_EXACT && !options.has(&SAMPLES) && !options.has(&SEED) {
            let counts = random::losing_counts(self.n, budget)?;
            let (edges, power) = (counts.len() - 1, |base: u64, exponent| UBig::from(base).pow(exponent));
            let ways: UBig = counts
                .iter()
                .enumerate()
                .map(|(k, count)| power(top, k) * power(bottom - top, edges - k) * count)
                .sum();
            let near = ((&ways << 200) / power(bottom, edges)).to_f64().value() / 2_f64.powi(200);
            let facts = chance(near)
                .with("exact", in_lowest_terms(ways, power(bottom, edges)))
                .with("p_counts", counts);
            return Ok(Solution::new(Claim::proved("table"), None, facts));
        }
        let samples = options
            .read(&SAMPLES, |typed| typed.bounded("the number of samples", 1, 1 << 50))?
            .unwrap_or(1000);
        let seed = options.seed()?;
        let (mut done, mut lost) = (0_u64, 0.0);
        let sampled = random::sample(self.n, top as f64 / bottom as f64, samples, seed, budget, |loses| {
            (done, lost) = (done + 1, lost + f64::from(loses));
        });
        let claim = sampled
            .map(|()| Claim::new(Status::Estimated, "sampling"))
            .or_else(|error| Claim::stopped("sampling", error))?;
        // Two imagined wins and losses keep the error above zero when all samples agree.
        let (count, share) = (done as f64 + 4.0, (lost + 2.0) / (done as f64 + 4.0));
        let error = (share * (1.0 - share) / count).sqrt();
        let estimate =
            chance(lost / done as f64).with("standard_error", error).shown_as(format!("{error:.6}"));
        Ok(Solution::new(
            claim,
            None,
            if done > 0 { estimate } else { Facts::new() }.with("samples", done).with("seed", seed),
        ))
    }
}

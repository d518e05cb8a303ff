//! Grim: delete a vertex, and with it every vertex that is left without a neighbour.

mod families;
mod game;
pub mod notation;
pub mod random;
#[cfg(test)]
mod tests;

use mexlab_core::{Budget, Error, Result, Source};
use mexlab_heaps::octal::{Table, TakeAndBreak};
use mexlab_search::{Impartial, Solver, Successors, dag::Dag};

use self::families::{Fan, Parts, Spokes};
pub use self::game::GrimGame;
use crate::masks::{self, Mask, Symmetry, bits};

/// The most vertices of a connected graph that is searched.
const MOST_SEARCHED: usize = 128;

/// A graph, with its vertices numbered from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Graph {
    /// So many vertices in a row.
    Path(usize),
    /// At least three vertices in a ring.
    Cycle(usize),
    /// At least four vertices: a ring, and then its hub.
    Wheel(usize),
    /// Parts of these sizes, with an edge between any two vertices of different parts.
    Multipartite(Vec<u32>),
    /// The neighbours of each vertex, in increasing order.
    Listed(Vec<Vec<usize>>),
}

/// The nim-value of a graph, and that after deleting each vertex. An isolated vertex is not in play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Values {
    /// That of the graph.
    pub whole: u32,
    /// Those of its options.
    pub after: Vec<Option<u32>>,
}

impl Graph {
    /// The graph on `len` vertices with these edges, none of which is a loop. Repeats count once.
    pub fn from_edges(len: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut near = vec![Vec::new(); len];
        for (a, b) in edges {
            near[a].push(b);
            near[b].push(a);
        }
        for list in &mut near {
            list.sort_unstable();
            list.dedup();
        }
        Self::Listed(near)
    }

    /// A grid, numbered row by row.
    pub fn grid(rows: usize, columns: usize) -> Self {
        let len = rows * columns;
        let across = (0..len).filter(|v| v % columns > 0).map(|v| (v - 1, v));
        Self::from_edges(len, across.chain((columns..len).map(|v| (v - columns, v))))
    }

    /// The corners and edges of a cube.
    pub fn hypercube(dimension: usize) -> Self {
        Self::from_edges(
            1 << dimension,
            (0..1 << dimension).flat_map(|v| (0..dimension).map(move |bit| (v, v ^ 1 << bit))),
        )
    }

    /// The Petersen graph.
    pub fn petersen() -> Self {
        Self::from_edges(10, (0..5).flat_map(|v| [(v, (v + 1) % 5), (v, v + 5), (v + 5, (v + 2) % 5 + 5)]))
    }

    /// Reads McKay's graph6 or sparse6, if `code` is a whole and correct one with no loop.
    pub fn graph6(code: &str) -> Option<Self> {
        let (len, edges) = mexlab_search::edges::nauty::decode(code)?;
        edges.iter().all(|(a, b)| a != b).then(|| Self::from_edges(len, edges))
    }

    /// The number of vertices.
    pub fn order(&self) -> usize {
        match self {
            Self::Path(len) | Self::Cycle(len) | Self::Wheel(len) => *len,
            Self::Multipartite(sizes) => sizes.iter().map(|&size| size as usize).sum(),
            Self::Listed(near) => near.len(),
        }
    }

    /// Whether there is a move.
    pub fn has_edge(&self) -> bool {
        (0..self.order()).any(|vertex| self.in_play(vertex))
    }

    /// Whether `vertex` has a neighbour.
    pub fn in_play(&self, vertex: usize) -> bool {
        match self {
            Self::Multipartite(sizes) => sizes.iter().filter(|&&size| size > 0).nth(1).is_some(),
            Self::Listed(near) => !near[vertex].is_empty(),
            _ => self.order() > 1,
        }
    }

    /// The graphs that deleting `vertex` leaves. A listed one keeps the numbers of its vertices.
    pub fn without(&self, vertex: usize) -> Vec<Self> {
        match *self {
            Self::Path(len) => vec![Self::Path(vertex), Self::Path(len - 1 - vertex)],
            Self::Cycle(len) => vec![Self::Path(len - 1)],
            Self::Wheel(len) if vertex == len - 1 => vec![Self::Cycle(len - 1)],
            Self::Wheel(len) => Self::wheel(len).without(vertex),
            Self::Multipartite(ref sizes) => {
                let mut end = 0;
                let lowered = sizes.iter().map(|&size| {
                    end += size as usize;
                    size - u32::from((end - size as usize..end).contains(&vertex))
                });
                vec![Self::Multipartite(lowered.filter(|&size| size > 0).collect())]
            }
            Self::Listed(ref near) => {
                let kept = |(v, list): (usize, &Vec<usize>)| {
                    list.iter().copied().filter(|&u| u != vertex && v != vertex).collect()
                };
                vec![Self::Listed(near.iter().enumerate().map(kept).collect())]
            }
        }
    }

    fn wheel(len: usize) -> Self {
        Self::from_edges(len, (0..len - 1).flat_map(|v| [(v, (v + 1) % (len - 1)), (v, len - 1)]))
    }

    /// The neighbours of each vertex as a set.
    fn masks(&self) -> Result<Vec<u128>> {
        let len = self.order();
        if len > MOST_SEARCHED {
            return Err(Error::input(format!(
                "a search takes a graph of up to {MOST_SEARCHED} vertices, and this has {len}"
            )));
        }
        match self {
            Self::Path(_) => Self::grid(1, len).masks(),
            Self::Cycle(_) => Self::from_edges(len, (0..len).map(|v| (v, (v + 1) % len))).masks(),
            Self::Wheel(_) => Self::wheel(len).masks(),
            Self::Multipartite(sizes) => {
                Ok(sizes.iter().map(|&size| size as usize).fold(Vec::new(), |mut near, size| {
                    let part = masks::first(near.len() + size) ^ masks::first(near.len());
                    near.extend(vec![masks::first(len) ^ part; size]);
                    near
                }))
            }
            Self::Listed(near) => Ok(near.iter().map(|list| list.iter().map(|v| 1 << v).sum()).collect()),
        }
    }

    /// The mirror rule, for the symmetry that reverses the numbering. If that fixes no vertex and joins none to
    /// its image, the mover loses: `Some(None)`. If it fixes one vertex in play, deleting that one wins.
    pub fn mirror(&self) -> Option<Option<usize>> {
        let len = self.order();
        let middle = (len % 2 == 1).then_some(len / 2);
        match self {
            Self::Path(3..) => middle.map(Some),
            Self::Cycle(_) => middle.is_none().then_some(None),
            Self::Listed(near) => {
                let image = |v: &usize| len - 1 - v;
                let mirrored = |v: usize| {
                    !near[v].contains(&image(&v))
                        && near[v].iter().rev().map(image).eq(near[image(&v)].iter().copied())
                };
                (0..len).all(mirrored).then(|| middle.filter(|&v| !near[v].is_empty()))
            }
            _ => None,
        }
    }

    /// The graph of the game as the rules give it, with the start last.
    pub fn unfold(&self, budget: &Budget) -> Result<Dag> {
        let near = self.masks()?;
        let live = |set: u128| bits(set).filter(|&v| near[v] & set != 0).map(|v| 1 << v).sum::<u128>();
        let options = |&set: &u128, to: &mut Successors<u128>| {
            bits(set).for_each(|v| to.push(live(set ^ 1 << v)));
            Ok(())
        };
        Ok(Dag::explore([live(masks::first(near.len()))], options, budget)?.0)
    }
}

/// The connected sets of vertices of one graph.
struct Subgraphs<'a> {
    near: Vec<u128>,
    symmetry: Symmetry,
    paths: &'a [u32],
}

impl<'a> Subgraphs<'a> {
    fn new(near: Vec<u128>, paths: &'a [u32]) -> Self {
        let vertices = || 0..near.len();
        let twins = |v: usize| {
            vertices().filter(|&u| (near[u] ^ near[v]) & !(1 << u | 1 << v) == 0).map(|u| 1 << u).sum()
        };
        let classes: Vec<u128> = vertices().map(twins).collect();
        // A vertex is coloured by its place among its twins, so that exchanging twins is not found again.
        let entry = |v: usize, u: usize| {
            if u == v { (classes[v] & masks::first(v)).count_ones() as u8 } else { (near[v] >> u & 1) as u8 }
        };
        let matrix: Vec<Vec<u8>> = vertices().map(|v| vertices().map(|u| entry(v, u)).collect()).collect();
        Self { symmetry: Symmetry::new(classes, &masks::automorphisms(&matrix)), near, paths }
    }

    fn parts(&self, set: u128) -> impl Iterator<Item = Mask> {
        masks::components(set, &self.near).filter(|part| part & (part - 1) != 0).map(Mask::from)
    }
}

impl Impartial for Subgraphs<'_> {
    type Position = Mask;

    fn options(&self, from: &Mask, to: &mut Successors<Mask>) -> Result<()> {
        bits(from.get()).for_each(|v| to.push_sum(self.parts(from.get() ^ 1 << v)));
        Ok(())
    }

    fn canonical(&self, position: Mask) -> Mask {
        self.symmetry.canonical(position)
    }

    fn shortcut(&self, position: &Mask) -> Option<u32> {
        let (set, mut len, mut ends) = (position.get(), 0, false);
        for v in bits(set) {
            let mut near = bits(self.near[v] & set);
            (len, ends) = (len + 1, ends | near.nth(1).is_none());
            if near.next().is_some() {
                return None;
            }
        }
        Some(if ends { self.paths[len] } else { (self.paths[len - 1] == 0).into() })
    }
}

/// Values any graph by the method that suits it, and keeps its tables.
pub struct Grim {
    /// The octal game 0.6, which is Grim on paths.
    table: Table,
    short_paths: Vec<u32>,
    wheels: Solver<Spokes>,
    parts: Solver<Parts>,
    budget: Budget,
    search_budget: Budget,
    searched: usize,
}

impl Grim {
    /// Empty tables.
    pub fn new(budget: &Budget) -> Result<Self> {
        let (rules, search_budget) = (TakeAndBreak::octal(Source::new("0.6").text())?, budget.for_search());
        let short_paths = rules.plain_values(MOST_SEARCHED + 1);
        Ok(Self {
            table: Table::new(&rules),
            wheels: Solver::new(Spokes(short_paths.clone()), &search_budget),
            parts: Solver::new(Parts, &search_budget),
            short_paths,
            budget: budget.clone(),
            search_budget,
            searched: 0,
        })
    }

    /// How many positions have been searched.
    pub fn searched(&self) -> usize {
        self.searched + self.wheels.searched() + self.parts.searched()
    }

    fn path(&mut self, len: usize) -> Result<u32> {
        self.table.nim_value(&len.into(), &self.budget)
    }

    /// The nim-value alone.
    pub fn nim_value(&mut self, graph: &Graph) -> Result<u32> {
        match graph {
            Graph::Path(len) => self.path(*len),
            Graph::Cycle(len) => Ok((self.path(len - 1)? == 0).into()),
            Graph::Multipartite(sizes) => {
                self.parts.nim_value(&[Parts::of(sizes.iter().map(|&size| (size, 1)))])
            }
            _ => Ok(self.values(graph)?.whole),
        }
    }

    /// The nim-values of `graph` and of its options.
    pub fn values(&mut self, graph: &Graph) -> Result<Values> {
        let after: Vec<u32> = match *graph {
            Graph::Path(len @ 2..) => {
                self.path(len)?;
                (0..len).map(|v| Ok(self.path(v)? ^ self.path(len - 1 - v)?)).collect::<Result<_>>()?
            }
            Graph::Cycle(len) => vec![self.path(len - 1)?; len],
            Graph::Wheel(len) => {
                graph.masks()?;
                let rim = self.wheels.nim_value(&[Fan::Arcs([len as u8 - 2].into())])?;
                [vec![rim; len - 1], vec![self.nim_value(&Graph::Cycle(len - 1))?]].concat()
            }
            Graph::Multipartite(ref sizes) if sizes.iter().filter(|&&size| size > 0).count() > 1 => {
                let (whole, mut after) = (Parts::of(sizes.iter().map(|&size| (size, 1))), Vec::new());
                for &size in sizes.iter().filter(|&&size| size > 0) {
                    after.extend(vec![self.parts.nim_value(&[Parts::lowered(&whole, size)])?; size as usize]);
                }
                after
            }
            Graph::Listed(ref near) => return self.by_components(near),
            _ => return Ok(Values { whole: 0, after: vec![None; graph.order()] }),
        };
        let whole = mexlab_core::number::mex(after.iter().copied());
        Ok(Values { whole, after: after.into_iter().map(Some).collect() })
    }

    /// The same by the general search, whatever the graph is.
    pub fn search(&mut self, graph: &Graph) -> Result<Values> {
        let (game, all) = (Subgraphs::new(graph.masks()?, &self.short_paths), masks::first(graph.order()));
        let mut solver = Solver::new(&game, &self.search_budget);
        let mut value = |set: u128| solver.nim_value(&game.parts(set).collect::<Vec<_>>());
        let found = value(all).and_then(|whole| {
            let after = bits(all).map(|v| (game.near[v] != 0).then(|| value(all ^ 1 << v)).transpose());
            Ok(Values { whole, after: after.collect::<Result<_>>()? })
        });
        self.searched += solver.searched();
        found
    }

    fn by_components(&mut self, near: &[Vec<usize>]) -> Result<Values> {
        let (mut whole, mut changes, mut places) = (0, vec![None; near.len()], vec![None; near.len()]);
        // Starting from the leaves numbers a path along its length.
        let leaves = (0..near.len()).filter(|&v| near[v].len() == 1);
        for start in leaves.chain((0..near.len()).filter(|&v| near[v].len() > 1)) {
            if places[start].is_some() {
                continue;
            }
            let (mut members, mut done) = (vec![start], 0);
            places[start] = Some(0);
            while let Some(&v) = members.get(done) {
                for &u in &near[v] {
                    places[u].get_or_insert_with(|| {
                        members.push(u);
                        members.len() - 1
                    });
                }
                done += 1;
            }
            let values = match members.iter().all(|&v| near[v].len() <= 2) {
                true if near[start].len() == 1 => self.values(&Graph::Path(done)),
                true => self.values(&Graph::Cycle(done)),
                false => {
                    let list = |&v: &usize| near[v].iter().filter_map(|&u| places[u]).collect();
                    self.search_budget.check()?;
                    self.search(&Graph::Listed(members.iter().map(list).collect()))
                }
            }?;
            whole ^= values.whole;
            members
                .iter()
                .zip(values.after)
                .for_each(|(&v, after)| changes[v] = after.map(|after| after ^ values.whole));
        }
        Ok(Values {
            whole,
            after: changes.into_iter().map(|change| change.map(|change| change ^ whole)).collect(),
        })
    }
}

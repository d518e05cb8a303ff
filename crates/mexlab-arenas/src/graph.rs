//! The one graph type, with all edges in one array.

use std::convert::Infallible;

use mexlab_core::graph::components;

/// A vertex, numbered from 0.
pub type Vertex = u32;

/// Stands for no vertex in tables that are too large for `Option`.
pub(crate) const NONE: Vertex = Vertex::MAX;

/// The lists of so many vertices fit in the cache.
const BAND: usize = 1 << 14;

/// A directed graph.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graph {
    starts: Vec<u32>,
    targets: Vec<Vertex>,
}

impl Default for Graph {
    fn default() -> Self {
        Self { starts: vec![0], targets: Vec::new() }
    }
}

impl<L: IntoIterator<Item = Vertex>> FromIterator<L> for Graph {
    fn from_iter<I: IntoIterator<Item = L>>(lists: I) -> Self {
        let mut graph = Self::default();
        lists.into_iter().for_each(|list| graph.push(list));
        graph
    }
}

impl Graph {
    /// Adds the next vertex.
    pub(crate) fn push(&mut self, successors: impl IntoIterator<Item = Vertex>) {
        self.targets.extend(successors);
        self.starts.push(self.targets.len() as u32);
    }

    /// The graph with these edges. Each vertex keeps its edges in the order given.
    pub(crate) fn from_edges(size: usize, edges: impl Iterator<Item = (Vertex, Vertex)> + Clone) -> Self {
        let mut starts = vec![0_u32; size + 2];
        edges.clone().for_each(|(from, _)| starts[from as usize + 2] += 1);
        (2..size + 2).for_each(|at| starts[at] += starts[at - 1]);
        let mut targets = vec![0; starts[size + 1] as usize];
        edges.for_each(|(from, to)| {
            let next = &mut starts[from as usize + 1];
            targets[*next as usize] = to;
            *next += 1;
        });
        starts.pop();
        Self { starts, targets }
    }

    /// The number of vertices.
    pub fn size(&self) -> usize {
        self.starts.len() - 1
    }

    /// The number of edges.
    pub fn edge_count(&self) -> usize {
        self.targets.len()
    }

    /// All vertices, in order.
    pub fn vertices(&self) -> std::ops::Range<Vertex> {
        0..self.size() as Vertex
    }

    /// Where the edges from `vertex` lead.
    #[inline]
    pub fn successors(&self, vertex: Vertex) -> &[Vertex] {
        &self.targets[self.starts[vertex as usize] as usize..self.starts[vertex as usize + 1] as usize]
    }

    pub(crate) fn edges(&self) -> impl Iterator<Item = (Vertex, Vertex)> + Clone {
        self.vertices().flat_map(|from| self.successors(from).iter().map(move |&to| (from, to)))
    }

    pub(crate) fn reversed(&self) -> Self {
        let turned = self.edges().map(|(from, to)| (to, from));
        if self.size() < 4 * BAND {
            return Self::from_edges(self.size(), turned);
        }
        // Edges are first sorted into bands of vertices, so that each band's lists are filled within the cache.
        let mut sizes = vec![0; self.size().div_ceil(BAND)];
        self.targets.iter().for_each(|&to| sizes[to as usize / BAND] += 1);
        let mut bands: Vec<Vec<(Vertex, Vertex)>> = sizes.into_iter().map(Vec::with_capacity).collect();
        turned.for_each(|edge| bands[edge.0 as usize / BAND].push(edge));
        Self::from_edges(self.size(), bands.iter().flatten().copied())
    }

    /// The strongly connected components, as the lists of a graph. No edge leads to a later one.
    pub(crate) fn components(&self) -> Self {
        let mut found = Self::default();
        let successors = |vertex| Ok::<_, Infallible>(self.successors(vertex).iter().copied());
        let Ok(()) =
            components(self.size() as u32, successors, |members| found.push(members.iter().copied()));
        found
    }

    /// The components that no edge leaves.
    pub(crate) fn bottom_components(&self) -> Vec<Vec<Vertex>> {
        let (components, mut home) = (self.components(), vec![0; self.size()]);
        components.edges().for_each(|(component, vertex)| home[vertex as usize] = component);
        let closed = |&component: &Vertex| {
            let mut reached = components.successors(component).iter().flat_map(|&v| self.successors(v));
            reached.all(|&next| home[next as usize] == component)
        };
        components
            .vertices()
            .filter(closed)
            .map(|component| components.successors(component).to_vec())
            .collect()
    }
}

/// A graph in which each vertex has an owner, 0 or 1, and a successor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arena {
    pub(crate) graph: Graph,
    pub(crate) reverse: Graph,
    pub(crate) owners: Vec<u8>,
}

impl Arena {
    pub(crate) fn new(graph: Graph, owners: Vec<u8>) -> Self {
        Self { reverse: graph.reversed(), graph, owners }
    }

    /// The moves.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// Who moves from `vertex`.
    #[inline]
    pub fn owner(&self, vertex: Vertex) -> u8 {
        self.owners[vertex as usize]
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::testing::random_lists;

    #[test]
    fn a_graph_is_reversed_alike_with_bands_and_without() {
        for size in [4 * BAND - 1, 4 * BAND, 4 * BAND + 1] {
            let lists = random_lists(&mut Rng::with_seed(size as u64), size, 3);
            let mut sources = vec![Vec::new(); size];
            for (from, list) in lists.iter().enumerate() {
                list.iter().for_each(|&to| sources[to as usize].push(from as Vertex));
            }
            assert_eq!(Graph::from_iter(lists).reversed(), Graph::from_iter(sources));
        }
    }
}

//! The graph that nested lists and dictionaries stand for.
//!
//! | shape | example |
//! |---|---|
//! | edges | `[[0, 1], [1, 2, {"weight": 3}]]`, `[{"source": 0, "target": 1}]` |
//! | neighbours | `{"a": ["b", "c"]}`, `{"a": {"b": {}}}` |
//! | NetworkX's node-link data | `{"nodes": [{"id": 0}, ...], "edges": [...]}`; older files say `links` |
//! | NetworkX's adjacency data | `{"nodes": [...], "adjacency": [[{"id": 1}], ...]}` |

use mexlab_core::{Error, Result};

use super::{
    Edges,
    format::not_read,
    nested::{Node, Value},
    table,
};

impl<'a> Node<'a> {
    fn list(&self) -> Option<&[Self]> {
        if let Value::List(items) = &self.value { Some(items) } else { None }
    }

    fn entries(&self) -> Option<&[(Self, Self)]> {
        if let Value::Map(entries) = &self.value { Some(entries) } else { None }
    }

    fn atom(&self) -> Option<&str> {
        if let Value::Atom(atom) = &self.value { Some(atom) } else { None }
    }

    fn get(&self, key: &str) -> Option<&Self> {
        self.entries()?.iter().find(|(known, _)| known.atom() == Some(key)).map(|(_, value)| value)
    }

    /// The values under keys such as `source` and `target`.
    fn ends(&self) -> Option<[&Self; 2]> {
        let entries = self.entries()?;
        let keys: Vec<&str> = entries.iter().map(|(key, _)| key.atom().unwrap_or_default()).collect();
        Some(table::ends(&keys)?.map(|at| &entries[at].1))
    }

    /// The name of the vertex that this is. A list is a tuple, as in NetworkX's grids.
    fn name(&self) -> Option<String> {
        match &self.value {
            Value::Atom(name) => Some(name.clone()),
            Value::List(parts) if !parts.is_empty() => {
                Some(format!("({})", parts.iter().map(Self::name).collect::<Option<Vec<_>>>()?.join(", ")))
            }
            _ => None,
        }
    }

    fn error(&self, wanted: &str) -> Error {
        let found = match (&self.value, self.name()) {
            (_, Some(name)) => format!("`{name:.40}`"),
            (Value::Missing, _) => "a missing value".to_owned(),
            (Value::Map(_), _) => "a dictionary".to_owned(),
            _ => "this list".to_owned(),
        };
        self.place.error(format!("expected {wanted}, not {found}"))
    }
}

impl<'a> Edges<'a> {
    pub(super) fn add_tree(&mut self, root: &Node<'a>) -> Result<()> {
        let Some(entries) = root.entries() else {
            return self.add_pairs(root.list().ok_or_else(|| root.error("a graph"))?);
        };
        let lists = |key: &str| root.get(key).and_then(Node::list);
        let nested = |key: &str| lists(key).filter(|items| items.iter().all(|item| item.atom().is_none()));
        let nodes = lists("nodes").or(lists("vertices"));
        let is_undirected =
            root.get("directed").and_then(Node::atom).is_some_and(|is| is.eq_ignore_ascii_case("false"));
        if let (Some(nodes), Some(adjacency)) = (nodes, nested("adjacency")) {
            self.is_undirected = is_undirected;
            return self.add_adjacency(root, nodes, adjacency);
        }
        if let Some(edges) =
            nested("edges").or(nested("links")).filter(|edges| nodes.is_some() || !edges.is_empty())
        {
            self.is_undirected = is_undirected;
            nodes.unwrap_or_default().iter().try_for_each(|node| self.node(node).map(drop))?;
            let listed = self.names.len();
            self.add_pairs(edges)?;
            return match self.names.get(listed).filter(|_| nodes.is_some()) {
                Some(stray) => {
                    Err(stray.error(format!("an edge ends at `{stray}`, which is not among the nodes")))
                }
                None => Ok(()),
            };
        }
        if root.get("elements").is_some_and(|elements| elements.get("nodes").is_some()) {
            return Err(not_read(root.place, "Cytoscape's JSON"));
        }
        let length = |node: &Node| node.list().map(<[Node]>::len).or(node.entries().map(<[_]>::len));
        let has_columns =
            root.ends().is_some_and(|[from, to]| length(from) == length(to) && length(to) != Some(0));
        if has_columns || lists("columns").is_some() && nested("data").is_some() {
            return Err(not_read(root.place, "a table in JSON, other than as a list of records,"));
        }
        self.add_neighbourhoods(entries)
    }

    /// The vertex that is a name, or a dictionary with an `id`.
    fn node(&mut self, node: &Node<'a>) -> Result<usize> {
        self.named(node.get("id").unwrap_or(node))
    }

    fn named(&mut self, node: &Node<'a>) -> Result<usize> {
        Ok(self.vertex(&node.name().ok_or_else(|| node.error("the name of a vertex"))?, node.place))
    }

    fn add_pairs(&mut self, edges: &[Node<'a>]) -> Result<()> {
        // A third whole number could be a vertex, or belong to a matrix.
        let is_fraction =
            |data: &Node| data.atom().is_some_and(|text| text.contains('.') && text.parse::<f64>().is_ok());
        let has_weights =
            edges.iter().any(|edge| matches!(edge.list(), Some([_, _, data]) if is_fraction(data)));
        for edge in edges {
            let [from, to] = match edge.list() {
                Some([from, to]) => [from, to],
                Some([from, to, data]) if has_weights || data.entries().is_some() => [from, to],
                _ => edge.ends().ok_or_else(|| edge.error("an edge with two ends"))?,
            };
            let (from, to) = (self.named(from)?, self.named(to)?);
            self.join(from, to, edge.place)?;
        }
        Ok(())
    }

    fn add_adjacency(&mut self, root: &Node<'a>, nodes: &[Node<'a>], adjacency: &[Node<'a>]) -> Result<()> {
        if nodes.len() != adjacency.len() {
            return Err(root.place.error("`nodes` and `adjacency` differ in length"));
        }
        let vertices = nodes.iter().map(|node| self.node(node)).collect::<Result<Vec<_>>>()?;
        for (from, neighbours) in vertices.into_iter().zip(adjacency) {
            for neighbour in neighbours.list().ok_or_else(|| neighbours.error("a list of neighbours"))? {
                let to = self
                    .named(neighbour.get("id").ok_or_else(|| neighbour.error("a neighbour with an `id`"))?)?;
                // An undirected edge is listed at both its ends.
                if from <= to || !self.is_undirected {
                    self.join(from, to, neighbour.place)?;
                }
            }
        }
        Ok(())
    }

    fn add_neighbourhoods(&mut self, entries: &[(Node<'a>, Node<'a>)]) -> Result<()> {
        let earlier = self.edges.len();
        for (key, value) in entries {
            let from = self.named(key)?;
            let neighbours: Vec<&Node> = match &value.value {
                Value::List(neighbours) => neighbours.iter().collect(),
                Value::Map(data) => data.iter().map(|(neighbour, _)| neighbour).collect(),
                _ => vec![value],
            };
            for neighbour in neighbours {
                // Unless the vertices are tuples, `["b", 3]` is more likely a neighbour with a weight.
                if neighbour.list().is_some() && !self.names[from].as_str().starts_with('(') {
                    return Err(neighbour.error("the name of a vertex"));
                }
                let to = self.named(neighbour)?;
                self.join(from, to, neighbour.place)?;
            }
        }
        self.fold_if_symmetric(earlier);
        Ok(())
    }

    /// Keeps one of each pair of opposite edges from `first` on, if every edge is listed at both its ends.
    fn fold_if_symmetric(&mut self, first: usize) {
        let mut forward: Vec<_> = self.edges[first..].iter().map(|&(from, to, _)| (from, to)).collect();
        let mut backward: Vec<_> = forward.iter().map(|&(from, to)| (to, from)).collect();
        forward.sort_unstable();
        backward.sort_unstable();
        if forward == backward && forward.iter().any(|(from, to)| from != to) {
            let listed = self.edges.split_off(first);
            self.edges.extend(listed.into_iter().filter(|(from, to, _)| from <= to));
            self.is_undirected = true;
        }
    }
}

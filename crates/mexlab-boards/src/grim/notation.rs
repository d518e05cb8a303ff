//! The positions of Grim as text: reading graphs, and writing what a move leaves of them.

use mexlab_core::{Arguments, Error, Result, Text, UBig};
use mexlab_search::edges::{self, Edges};

use super::Graph;
use crate::named;

/// The most vertices of a named graph.
pub const MOST_VERTICES: u64 = 1_000_000;

/// Graphs with one parameter.
#[derive(Clone, Copy)]
pub struct Family {
    /// What it is called.
    pub name: &'static str,
    /// The size of its least member.
    pub least: u8,
    pub(super) graph: fn(usize) -> Graph,
}

const COMPLETE: Family = Family { name: "complete", least: 0, graph: |n| Graph::Multipartite(vec![1; n]) };

/// All the families. The paths come first.
pub const FAMILIES: [Family; 5] = [
    Family { name: "path", least: 0, graph: Graph::Path },
    Family { name: "cycle", least: 3, graph: Graph::Cycle },
    Family { name: "wheel", least: 4, graph: Graph::Wheel },
    COMPLETE,
    Family { name: "star", least: 0, graph: |n| Graph::Multipartite(vec![1, n as u32]) },
];

fn member(Family { name, least, graph }: Family, size: Text) -> Result<Graph> {
    Ok(graph(size.bounded(&format!("the size of a {name} graph"), least.into(), MOST_VERTICES)? as usize))
}

/// Reads `K5`, `P_5` or `K_{3,3}` as a letter with its arguments.
fn subscripted(text: Text<'_>) -> Option<(Text<'_>, Option<Text<'_>>)> {
    let sizes =
        text.as_str().strip_prefix(|letter: char| letter.is_ascii_uppercase())?.trim_start_matches('_');
    let sizes = text.skip(text.len() - sizes.len());
    let is_size = sizes.as_str().parse::<u64>().is_ok() || sizes.inside_brackets().is_some();
    is_size.then(|| (text.slice(0..1), Some(sizes)))
}

fn named_graph(name: Text, arguments: Arguments) -> Result<Graph> {
    let word = name.as_str().to_lowercase();
    // C is the cycle, and K the complete graph.
    let by_initial = || FAMILIES.into_iter().find(|family| family.name[..1] == word);
    if let Some(family) = FAMILIES.into_iter().find(|family| family.name == word).or_else(by_initial) {
        return member(family, arguments.required(["n"])?[0]);
    }
    match &*word {
        "petersen" => arguments.required([]).map(|[]| Graph::petersen()),
        "hypercube" | "q" => {
            Ok(Graph::hypercube(arguments.required(["d"])?[0].bounded("the dimension", 0, 16)? as usize))
        }
        "grid" => {
            let [rows, columns] =
                arguments.required(["rows", "columns"])?.map(|side| side.bounded("a side", 1, 1000));
            Ok(Graph::grid(rows? as usize, columns? as usize))
        }
        "k" if !arguments.all().as_str().contains(',') => member(COMPLETE, arguments.all()),
        "multipartite" | "bipartite" | "k" => {
            let sizes = arguments.all().sequence("the size of a part")?;
            if sizes.iter().sum::<UBig>() > MOST_VERTICES.into() {
                return Err(name.error("this graph is past the limit of a million vertices"));
            }
            Ok(Graph::Multipartite(sizes.iter().filter_map(|size| size.try_into().ok()).collect()))
        }
        _ => {
            let names = FAMILIES.iter().map(|family| family.name).chain([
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
pub(super) type Board = (Graph, Vec<String>);

fn listed(list: &Edges) -> Result<Board> {
    if let Some(&(vertex, _, place)) = list.edges.iter().find(|(a, b, _)| a == b) {
        return Err(place.error(format!("the vertex `{}` has a loop", list.names[vertex])));
    }
    let graph = Graph::from_edges(list.names.len(), list.edges.iter().map(|&(a, b, _)| (a, b)));
    Ok((graph, list.names.iter().map(|name| name.as_str().to_owned()).collect()))
}

fn from_file(list: &Edges, text: Text) -> Result<Board> {
    // Any one word would pass for a lone vertex.
    if list.names.len() < 2 && !list.is_undirected {
        return Err(text.trim().error("this is neither graph6 nor a list of edges"));
    }
    listed(list)
}

/// The graphs of a sum. All edges that are typed out form one graph.
pub(super) fn read(family: Family, position: &[Text]) -> Result<Vec<Board>> {
    if named::is_empty(position) {
        return Ok(vec![(Graph::Path(0), Vec::new())]);
    }
    let (mut boards, mut list) = (Vec::new(), Edges::default());
    for &part in position {
        let call = subscripted(part).or(part.as_call()).filter(|(name, _)| !name.as_str().contains('-'));
        if part.file_name().is_some() {
            boards.push(edges::inline_or_file(part, from_file)?);
        } else if let Some(graph) = Graph::graph6(part.as_str()) {
            boards.push((graph, Vec::new()));
        } else if let Some((name, arguments)) = call {
            boards.push((named_graph(name, Arguments::new(name, arguments))?, Vec::new()));
        } else if !part.as_str().contains(['-', '–', '—', '→', ':', ',', ' ', ';', '\n']) {
            boards.push((member(family, part)?, Vec::new()));
        } else {
            list.add(part)?;
        }
    }
    boards.extend((!list.names.is_empty()).then(|| listed(&list)).transpose()?);
    if boards.is_empty() {
        return Err(
            Error::input("the position is missing").with_help("give a graph, such as 'grid(3,3)' or a-b b-c")
        );
    }
    Ok(boards)
}

/// The name of a vertex.
pub(super) fn name((_, names): &Board, vertex: usize) -> String {
    names.get(vertex).cloned().unwrap_or_else(|| (vertex + 1).to_string())
}

/// The position after deleting a vertex of one graph, as operands that [`read`] takes.
pub(super) fn without(boards: &[Board], place: usize, vertex: usize) -> Vec<String> {
    let (mut parts, mut used) = (Vec::new(), std::collections::HashSet::new());
    for (at, board) in boards.iter().enumerate() {
        let left = if at == place { board.0.without(vertex) } else { vec![board.0.clone()] };
        for graph in left {
            let Graph::Listed(near) = graph else {
                parts.extend(graph.has_edge().then(|| graph_name(&graph)));
                continue;
            };
            // All edges that are typed out form one graph, so primes keep the vertices of several apart.
            let mut names = Vec::from_iter((0..near.len()).map(|vertex| name(board, vertex)));
            while names.iter().any(|name| used.contains(name)) {
                names.iter_mut().for_each(|name| name.push('\''));
            }
            for (a, list) in near.iter().enumerate() {
                let edge =
                    |&b: &usize| format!("{}-{}", edges::written(&names[a]), edges::written(&names[b]));
                parts.extend(list.iter().filter(|&&b| a < b).map(edge));
            }
            used.extend(names);
        }
    }
    named::operands(parts)
}

fn graph_name(graph: &Graph) -> String {
    match graph {
        Graph::Cycle(len) => format!("cycle({len})"),
        Graph::Wheel(len) => format!("wheel({len})"),
        Graph::Multipartite(sizes) if sizes.iter().all(|&size| size == 1) => {
            format!("complete({})", sizes.len())
        }
        Graph::Multipartite(sizes) => {
            format!("multipartite({})", sizes.iter().map(u32::to_string).collect::<Vec<_>>().join(","))
        }
        _ => format!("path({})", graph.order()),
    }
}

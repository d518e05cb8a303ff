//! McKay's graph6 and sparse6. Each character is 63 plus six bits, and the first bits give the number of vertices.

use mexlab_core::{Result, Text};

use super::{Edges, format::data_lines};

/// A few characters of sparse6 can name any number of vertices.
const MOST_VERTICES: usize = 1_000_000;

/// The number of vertices, and the edges.
pub type Decoded = (usize, Vec<(usize, usize)>);

/// The graph, if `code` is one whole and correct line of graph6 or sparse6.
pub fn decode(code: &str) -> Option<Decoded> {
    let code = code.strip_prefix(">>graph6<<").or(code.strip_prefix(">>sparse6<<")).unwrap_or(code);
    let sparse = code.strip_prefix(':');
    let six = |byte: u8| (63..127).contains(&byte).then(|| byte - 63);
    let sixes: Vec<u8> = sparse.unwrap_or(code).bytes().map(six).collect::<Option<_>>()?;
    let (size, body) = match &sixes[..] {
        [63, 63, rest @ ..] => rest.split_at_checked(6)?,
        [63, rest @ ..] => rest.split_at_checked(3)?,
        all => all.split_at_checked(1)?,
    };
    let order = size.iter().fold(0, |order, &six| order << 6 | u64::from(six));
    let order = usize::try_from(order).ok().filter(|&order| order <= MOST_VERTICES)?;
    let bit = |at: usize| usize::from(body[at / 6] >> (5 - at % 6) & 1);
    if sparse.is_some() {
        return Some((order, sparse_edges(order, 6 * body.len(), bit)));
    }
    // One bit for each pair, by its larger vertex and then its smaller.
    let is_whole = body.len() as u64 == (order as u64 * order.saturating_sub(1) as u64 / 2).div_ceil(6);
    let pairs = (0..order).flat_map(|high| (0..high).map(move |low| (low, high)));
    is_whole
        .then(|| (order, pairs.enumerate().filter(|&(at, _)| bit(at) == 1).map(|(_, pair)| pair).collect()))
}

/// Each entry is a bit that steps to the next vertex, and a number: a later vertex to jump to, or a neighbour.
fn sparse_edges(order: usize, bits: usize, bit: impl Fn(usize) -> usize) -> Vec<(usize, usize)> {
    let width = order.max(2).next_power_of_two().ilog2() as usize;
    let (mut edges, mut current) = (Vec::new(), 0);
    for start in (0..bits / (width + 1)).map(|entry| entry * (width + 1)) {
        current += bit(start);
        let other = (1..=width).fold(0, |number, at| number << 1 | bit(start + at));
        if other.max(current) >= order {
            break;
        } else if other > current {
            current = other;
        } else {
            edges.push((other, current));
        }
    }
    edges
}

/// Whether a file with this first line is in one of the two formats.
pub(super) fn starts(line: &str) -> bool {
    line.starts_with(">>") || decode(line).is_some()
}

impl<'a> Edges<'a> {
    /// The vertices are numbered from 1.
    pub(super) fn add_nauty(&mut self, text: Text<'a>) -> Result<()> {
        let mut lines = data_lines(text);
        let line = lines.next().unwrap_or(text);
        let (order, edges) = decode(line.as_str())
            .ok_or_else(|| line.error("this is not graph6 or sparse6, or has over a million vertices"))?;
        if let Some(more) = lines.next() {
            return Err(more.error("a file of graph6 or sparse6 must hold one graph"));
        }
        self.is_undirected = true;
        let vertices: Vec<usize> = (1..=order).map(|number| self.vertex(&number.to_string(), line)).collect();
        edges.into_iter().try_for_each(|(low, high)| self.join(vertices[low], vertices[high], line))
    }
}

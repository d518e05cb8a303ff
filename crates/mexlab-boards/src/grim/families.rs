//! Wheels and complete multipartite graphs, whose positions are multisets of sizes.

use mexlab_core::Result;
use mexlab_search::{Impartial, Successors};

/// What is left of a wheel once its rim is broken.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Fan {
    /// The hub is gone, and the paths add up to this nim-value.
    Fallen(u32),
    /// The lengths of the arcs round the hub, in increasing order.
    Arcs(Box<[u8]>),
}

/// The rules of fans, with the nim-value of each path.
pub(super) struct Spokes(pub Vec<u32>);

impl Impartial for Spokes {
    type Position = Fan;

    fn options(&self, from: &Fan, to: &mut Successors<Fan>) -> Result<()> {
        let Fan::Arcs(arcs) = from else { return Ok(()) };
        for at in (0..arcs.len()).filter(|&at| at == 0 || arcs[at] != arcs[at - 1]) {
            for left in 0..arcs[at].div_ceil(2) {
                let mut next = [&arcs[..at], &[left, arcs[at] - 1 - left], &arcs[at + 1..]].concat();
                next.retain(|&len| len > 0);
                next.sort_unstable();
                to.push(if next.is_empty() { Fan::Fallen(0) } else { Fan::Arcs(next.into()) });
            }
        }
        to.push(Fan::Fallen(arcs.iter().fold(0, |xor, &len| xor ^ self.0[len as usize])));
        Ok(())
    }

    fn shortcut(&self, position: &Fan) -> Option<u32> {
        if let Fan::Fallen(value) = position { Some(*value) } else { None }
    }
}

/// Each size of part, in increasing order, with the number of such parts.
type Sizes = Box<[(u32, u32)]>;

/// The rules of complete multipartite graphs.
pub(super) struct Parts;

impl Parts {
    pub fn of(parts: impl Iterator<Item = (u32, u32)>) -> Sizes {
        let mut parts: Vec<(u32, u32)> = parts.filter(|&(size, count)| size > 0 && count > 0).collect();
        parts.sort_unstable();
        parts.chunk_by(|a, b| a.0 == b.0).map(|run| (run[0].0, run.iter().map(|part| part.1).sum())).collect()
    }

    /// What is left when a part of this size loses a vertex.
    pub fn lowered(parts: &Sizes, lowered: u32) -> Sizes {
        Self::of(
            parts
                .iter()
                .map(|&(size, count)| (size, count - u32::from(size == lowered)))
                .chain([(lowered - 1, 1)]),
        )
    }
}

impl Impartial for Parts {
    type Position = Sizes;

    fn options(&self, from: &Sizes, to: &mut Successors<Sizes>) -> Result<()> {
        if !matches!(from[..], [(_, 1)]) {
            from.iter().for_each(|&(size, _)| to.push(Self::lowered(from, size)));
        }
        Ok(())
    }
}

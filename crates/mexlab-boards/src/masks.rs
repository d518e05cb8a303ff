//! Sets of at most 128 vertices or strings, and the symmetries that act on them.
//!
//! A set is a `u128` in which bit i is member i, and a graph is the set of neighbours of each member. A search
//! stores only the least image of a set under the symmetries that were found. A permutation is a table of images
//! for each byte of the set, so applying it costs one lookup for every eight members.

use mexlab_core::bits::ones_of;

/// The members of a set, from the lowest.
pub(crate) fn bits(set: u128) -> impl Iterator<Item = usize> + Clone {
    ones_of(set)
}

/// The set of the first `count` members.
pub(crate) fn first(count: usize) -> u128 {
    u128::MAX.unbounded_shr(128 - count as u32)
}

/// A set as a table key. Its loose alignment makes an entry 20 bytes in place of 32.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Mask([u32; 4]);

impl Mask {
    pub fn get(self) -> u128 {
        self.0.iter().fold(0, |set, &word| set << 32 | u128::from(word))
    }
}

impl From<u128> for Mask {
    fn from(set: u128) -> Self {
        Self([96, 64, 32, 0].map(|shift| (set >> shift) as u32))
    }
}

impl std::hash::Hash for Mask {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        // Sets that differ in a few high bits must still spread over the table.
        let product = u128::from(self.get() as u64 ^ 0x243f_6a88_85a3_08d3)
            * ((self.get() >> 64) ^ 0x9e37_79b9_7f4a_7c15);
        state.write_u64(product as u64 ^ (product >> 64) as u64);
    }
}

/// The connected parts of `set`, where `near` gives the neighbours of each member.
pub(crate) fn components(mut set: u128, near: &[u128]) -> impl Iterator<Item = u128> + '_ {
    std::iter::from_fn(move || {
        let mut fresh = set & set.wrapping_neg();
        let before = set;
        while fresh != 0 && set != 0 {
            set &= !fresh;
            fresh = bits(fresh).fold(0, |all, member| all | near[member]) & set;
        }
        Some(before ^ set).filter(|&part| part != 0)
    })
}

/// Beyond this many, trying each symmetry on every position costs more than it saves.
const MOST_SYMMETRIES: usize = 48;

/// Some permutations, other than the identity, that keep a symmetric `matrix`. The search for them is brief.
pub(crate) fn automorphisms(matrix: &[Vec<u8>]) -> Vec<Vec<usize>> {
    let len = matrix.len();
    let mut order = Vec::<usize>::new();
    // Each vertex comes as soon as it is joined to earlier ones, so that a wrong choice shows early.
    while let Some(next) = (0..len)
        .filter(|vertex| !order.contains(vertex))
        .max_by_key(|&vertex| order.iter().filter(|&&earlier| matrix[vertex][earlier] != 0).count())
    {
        order.push(next);
    }
    let degrees: Vec<usize> =
        matrix.iter().map(|row| row.iter().map(|&entry| usize::from(entry)).sum()).collect();
    let mut found = Vec::new();
    let mut images = Vec::<usize>::new();
    let mut from = 0;
    for _ in 0..20_000 {
        let fits = |vertex: usize, image: usize| {
            (degrees[vertex], matrix[vertex][vertex]) == (degrees[image], matrix[image][image])
                && images
                    .iter()
                    .zip(&order)
                    .all(|(&to, &old)| to != image && matrix[vertex][old] == matrix[image][to])
        };
        if let Some(image) =
            order.get(images.len()).and_then(|&vertex| (from..len).find(|&image| fits(vertex, image)))
        {
            images.push(image);
            from = 0;
            continue;
        }
        if images.len() == len && images != order {
            let mut permutation = vec![0; len];
            order.iter().zip(&images).for_each(|(&vertex, &image)| permutation[vertex] = image);
            found.push(permutation);
        }
        match images.pop() {
            Some(last) if found.len() < MOST_SYMMETRIES => from = last + 1,
            _ => break,
        }
    }
    found
}

/// Brings sets that a symmetry joins to one form.
pub(crate) struct Symmetry {
    /// Classes of members that may be exchanged freely.
    twins: Vec<u128>,
    /// For each permutation and each byte of a set, the image of that byte.
    images: Vec<Vec<[u128; 256]>>,
}

impl Symmetry {
    /// The `permutations` should keep the order within each class of `twins`.
    pub fn new(twins: impl IntoIterator<Item = u128>, permutations: &[Vec<usize>]) -> Self {
        let table = |to: &[usize]| {
            std::array::from_fn(|byte| {
                bits(byte as u128).filter_map(|bit| to.get(bit)).map(|to| 1 << to).sum()
            })
        };
        let mut twins: Vec<u128> = twins.into_iter().filter(|class| class.count_ones() > 1).collect();
        twins.sort_unstable();
        twins.dedup();
        Self { twins, images: permutations.iter().map(|to| to.chunks(8).map(table).collect()).collect() }
    }

    pub fn canonical(&self, set: Mask) -> Mask {
        let set = self.twins.iter().fold(set.get(), |set, &class| {
            let above = bits(set & class).fold(class, |left, _| left & (left - 1));
            (set | class) ^ above
        });
        let bytes = set.to_le_bytes();
        let image = |tables: &Vec<[u128; 256]>| {
            tables.iter().zip(bytes).fold(0, |all, (table, byte)| all | table[byte as usize])
        };
        self.images.iter().map(image).fold(set, u128::min).into()
    }
}

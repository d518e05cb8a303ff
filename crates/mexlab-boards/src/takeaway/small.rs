//! Complexes on at most seven vertices, as one bit for each subset.

use mexlab_core::Result;
use mexlab_search::{Impartial, Successors};

use crate::masks::{Mask, bits};

/// The most vertices.
pub(super) const VERTICES: usize = 7;

/// The subsets that hold each vertex.
const HOLDING: [u128; VERTICES] = {
    let (mut holding, mut at) = ([0; VERTICES], 0);
    while at < 128 * VERTICES {
        holding[at / 128] |= (((at % 128) >> (at / 128) & 1) as u128) << (at % 128);
        at += 1;
    }
    holding
};

/// A weight for each size of face. All the faces at one vertex weigh less than 2^16.
const WEIGHTS: [u128; 8] = [0, 1, 2711, 1039, 607, 283, 97, 29];

/// Tables by which a byte of faces is looked at in one step.
pub(super) struct Small {
    supersets: [u128; 128],
    /// Sixteen bits for each vertex: the weight of the faces that hold it.
    weights: Vec<[u128; 256]>,
    /// Eight bits for each vertex: the union of the faces that hold it.
    neighbours: Vec<[u64; 256]>,
    /// The faces, those that remove the most first.
    order: Vec<u8>,
}

/// Exchanges the vertices `low < high`.
fn swapped(faces: u128, low: usize, high: usize) -> u128 {
    let shift = (1 << high) - (1 << low);
    let differ = (faces >> shift ^ faces) & HOLDING[low] & !HOLDING[high];
    faces ^ differ ^ differ << shift
}

fn lane(lanes: u128, vertex: usize) -> u64 {
    u64::from((lanes >> (16 * vertex)) as u16)
}

impl Small {
    pub fn new() -> Self {
        let holders = |place: usize, byte: usize| {
            bits(byte as u128)
                .map(move |bit| 8 * place + bit)
                .flat_map(|face| bits(face as u128).map(move |v| (face, v)))
        };
        let weight = |place, byte| {
            holders(place, byte).map(|(f, v)| WEIGHTS[f.count_ones() as usize] << (16 * v)).sum()
        };
        let union =
            |place, byte| holders(place, byte).fold(0, |all, (face, v)| all | (face as u64) << (8 * v));
        let mut order: Vec<u8> = (1..128).rev().collect();
        order.sort_by_key(|face| face.count_ones());
        Self {
            supersets: std::array::from_fn(|face| {
                bits(face as u128).fold(u128::MAX, |all, v| all & HOLDING[v])
            }),
            weights: (0..16).map(|place| std::array::from_fn(|byte| weight(place, byte))).collect(),
            neighbours: (0..16).map(|place| std::array::from_fn(|byte| union(place, byte))).collect(),
            order,
        }
    }

    /// The faces under these maximal ones.
    pub fn closure(facets: &[u64]) -> u128 {
        (1..128_u64).filter(|face| facets.iter().any(|facet| face & !facet == 0)).map(|face| 1 << face).sum()
    }

    pub fn maximal(faces: u128) -> u128 {
        (0..VERTICES).fold(faces, |left, v| left & !((faces & HOLDING[v]) >> (1 << v)))
    }

    fn weigh(&self, faces: u128) -> u128 {
        self.weights.iter().zip(faces.to_le_bytes()).fold(0, |sum, (table, byte)| sum + table[byte as usize])
    }

    /// The connected parts that are left when all binary stars are gone.
    fn parts(&self, mut faces: u128) -> impl Iterator<Item = Mask> + '_ {
        let near = loop {
            let union = |all, (table, byte): (&[u64; 256], u8)| all | table[byte as usize];
            let near = self.neighbours.iter().zip(faces.to_le_bytes()).fold(0, union).to_le_bytes();
            let is_star = |x: usize, y: usize| {
                near[x] ^ near[y] == 1 << x | 1 << y && near[x] >> y & 1 == 0 && swapped(faces, x, y) == faces
            };
            match (1..VERTICES).find_map(|y| (0..y).find(|&x| is_star(x, y)).map(|x| HOLDING[x] | HOLDING[y]))
            {
                Some(star) => faces &= !star,
                None => break near,
            }
        };
        let mut left = near.iter().fold(0, |all, near| all | near);
        std::iter::from_fn(move || {
            let mut part = *near.get(left.trailing_zeros() as usize)?;
            while part != left {
                let grown = bits(part.into()).fold(part, |all, v| all | near[v]);
                if grown == std::mem::replace(&mut part, grown) {
                    break;
                }
            }
            left &= !part;
            Some((faces & bits(part.into()).fold(0, |all, v| all | HOLDING[v])).into())
        })
    }

    /// Sorts the vertices by the faces around them, which brings nearly all relabellings to one form.
    pub fn relabelled(&self, mut faces: u128) -> u128 {
        let (all, top) = (self.weigh(faces), self.weigh(Self::maximal(faces)));
        let mut keys: [u64; VERTICES] = std::array::from_fn(|v| lane(all, v) << 48 | lane(top, v) << 32);
        // Vertices that are alike and cannot be exchanged are told apart by the faces that they share with others.
        let tied = |faces, keys: &[u64; VERTICES]| {
            (1..VERTICES).any(|v| keys[v - 1] == keys[v] && swapped(faces, v - 1, v) != faces)
        };
        let sort = |faces: &mut u128, keys: &mut [u64; VERTICES]| {
            for at in 0..VERTICES - 1 {
                let best = (at + 1..VERTICES).fold(at, |best, v| if keys[v] > keys[best] { v } else { best });
                keys.swap(at, best);
                *faces = swapped(*faces, at, best);
            }
        };
        sort(&mut faces, &mut keys);
        if !tied(faces, &keys) {
            return faces;
        }
        keys = std::array::from_fn(|v| {
            let shared = self.weigh(faces & HOLDING[v]);
            let mix =
                |u: usize| (keys[u] >> 32 | lane(shared, u) << 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
            keys[v] | (0..VERTICES).map(|u| (mix(u) * mix(u)) >> 35).sum::<u64>()
        });
        sort(&mut faces, &mut keys);
        loop {
            let before = faces;
            for high in 1..VERTICES {
                (0..high)
                    .filter(|&low| keys[low] == keys[high])
                    .for_each(|low| faces = faces.min(swapped(faces, low, high)));
            }
            if faces == before {
                return faces;
            }
        }
    }

    pub fn start(&self, facets: &[u64]) -> Vec<Mask> {
        self.parts(Self::closure(facets)).collect()
    }
}

impl Impartial for Small {
    type Position = Mask;

    fn options(&self, from: &Mask, to: &mut Successors<Mask>) -> Result<()> {
        let faces = from.get();
        for &face in self.order.iter().filter(|&&face| faces >> face & 1 == 1) {
            to.push_sum(self.parts(faces & !self.supersets[face as usize]));
        }
        Ok(())
    }

    fn canonical(&self, position: Mask) -> Mask {
        self.relabelled(position.get()).into()
    }
}

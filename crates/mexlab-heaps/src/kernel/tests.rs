use proptest::prelude::*;

use super::*;
use crate::testing;

proptest! {
    #[test]
    fn every_width_follows_the_rule(moves in testing::moves_at_edges(), seed: u64, taken in any::<bool>()) {
        let from = moves[moves.len() - 1] / 64 + 2;
        let noise = |at: usize| (seed ^ at as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(at as u32);
        let sparse = |at: usize| if at < from || taken { noise(at) & noise(at + 999) } else { 0 };
        let start: Vec<u64> = (0..from + 3 * BLOCK).map(sparse).collect();

        let mut expected = start.clone();
        expected[from..].fill(0);
        for heap in 64 * from..64 * start.len() {
            if !bits::get(&start, heap) && !moves.iter().any(|step| bits::get(&expected, heap - step)) {
                bits::set(&mut expected, heap);
            }
        }
        for level in testing::levels() {
            for kernel in [Kernel::new(&moves), Kernel { table: None, ..Kernel::new(&moves) }] {
                let mut plane = start.clone();
                Kernel { level, ..kernel }.fill(&mut plane, from);
                prop_assert_eq!(&plane, &expected);
            }
        }
    }
}

/// The values `start`, continued by the mex rule.
fn by_mex(moves: &[usize], start: &[u32], len: usize) -> Vec<u32> {
    let mut values = start.to_vec();
    while values.len() < len {
        let mut seen = vec![false; moves.len() + start.len() + 1];
        moves.iter().for_each(|step| seen[values[values.len() - step] as usize] = true);
        values.push(seen.iter().position(|seen| !seen).unwrap() as u32);
    }
    values
}

fn noisy_start(moves: &[usize], seed: u64) -> Vec<u32> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..64 * (moves[moves.len() - 1] / 64 + 2)).map(|_| random.u32(..=moves.len() as u32)).collect()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]

    #[test]
    fn a_wave_of_every_width_follows_the_mex_rule(moves in prop_oneof![testing::moves_at_edges(), testing::many_moves()], seed: u64) {
        let start = noisy_start(&moves, seed);
        let values = by_mex(&moves, &start, start.len() + 5 * BLOCK_BITS);
        let planes_of = |known: &[u32]| {
            let mut planes = vec![vec![0; values.len() / 64]; moves.len() + 1];
            known.iter().enumerate().for_each(|(heap, &value)| bits::set(&mut planes[value as usize], heap));
            planes
        };
        for level in testing::levels() {
            let (mut wave, mut planes) = (Wave::new(&moves), planes_of(&start));
            wave.level = level;
            wave.fill(&mut planes, start.len() / 64);
            prop_assert!(planes == planes_of(&values));
        }
    }

    #[test]
    fn masks_of_every_width_follow_the_mex_rule(moves in prop_oneof![testing::moves_at_edges(), testing::many_moves()], seed: u64, blocks in 1..50_usize) {
        let start = noisy_start(&moves, seed);
        let values = by_mex(&moves, &start, start.len() + 64 * blocks);
        for level in testing::levels() {
            let known = start.iter().copied().chain(std::iter::repeat(0)).take(values.len());
            let (mut groups, mut places): (Vec<u8>, Vec<u8>) = known.map(masks::split).unzip();
            masks::Masks { level, groups: &mut groups, places: &mut places, used: moves.len() / 16 + 1 }.fill(&moves, start.len());
            prop_assert!(groups.into_iter().zip(places).eq(values.iter().copied().map(masks::split)));
        }
    }
}

#[test]
fn strides_resolve_every_pair_of_short_moves() {
    let mut random = fastrand::Rng::with_seed(1);
    for (least, second) in (1..64).flat_map(|least| (least..64).map(move |second| (least, second))) {
        let moves = 1 << least | 1 << second;
        for blocked in [0, random.u64(..) & random.u64(..) & random.u64(..), 1 << random.u32(..64)] {
            assert_eq!(
                ManyStrides { moves, plan: near::plan(moves) }.word(blocked),
                Scan { moves }.word(blocked)
            );
            assert_eq!(
                Strides::<2>::new(moves, near::plan(moves)).word(blocked),
                Scan { moves }.word(blocked)
            );
        }
    }
}

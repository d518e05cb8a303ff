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

//! Top Entails by vector scans against marking every split.

use std::time::Instant;

use mexlab_core::{Budget, Result};
use mexlab_heaps::entailing::TopEntails;
use mexlab_values::affine::{Affine, Wins};

fn main() -> Result<()> {
    const SHORT: usize = 60_000;
    let (start, mut values, mut before) = (Instant::now(), vec![Affine::ZERO], Wins::new());
    for heap in 1..=SHORT {
        let mut wins = Wins::new();
        wins.add_entailing(&before);
        (1..=heap / 2).for_each(|part| wins.add_quiet(values[part] + values[heap - part]));
        values.push(wins.value());
        before = wins;
    }
    let (plain, start, mut table) = (start.elapsed().as_secs_f64(), Instant::now(), TopEntails::new());
    table.reach(SHORT, &Budget::new(), |_| Ok(()))?;
    let fast = start.elapsed().as_secs_f64();
    assert!((0..=SHORT).all(|heap| table.value(heap) == values[heap]));
    table.reach(600_000, &Budget::new(), |_| Ok(()))?;
    let long = start.elapsed().as_secs_f64();
    println!("{:>14}{:>14}{:>8}{:>16}", "plain, 60,000", "fast, 60,000", "ratio", "fast, 600,000");
    println!("{plain:12.3} s{fast:12.3} s{:8.1}{long:14.3} s", plain / fast);
    Ok(())
}

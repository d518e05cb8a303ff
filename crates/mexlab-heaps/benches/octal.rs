//! The sparse-space engine against the plain mex rule.

use std::time::Instant;

use mexlab_core::{Budget, Result, Source};
use mexlab_heaps::octal::{Table, TakeAndBreak};

fn main() -> Result<()> {
    const SHORT: usize = 100_000;
    println!("{:14}{:>14}{:>14}{:>8}{:>14}", "game", "plain, 10^5", "fast, 10^5", "ratio", "fast, 10^6");
    let codes = ["0.161", "0.6"].map(|code| TakeAndBreak::octal(Source::new(code).text()));
    for rules in codes.into_iter().chain([Ok(TakeAndBreak::grundy())]) {
        let (rules, start) = (rules?, Instant::now());
        let expected = rules.plain_values(SHORT + 1)[SHORT];
        let (plain, start, mut table) = (start.elapsed().as_secs_f64(), Instant::now(), Table::new(&rules));
        assert_eq!(table.nim_value(&SHORT.into(), &Budget::new())?, expected);
        let fast = start.elapsed().as_secs_f64();
        table.nim_value(&1_000_000_u32.into(), &Budget::new())?;
        let long = start.elapsed().as_secs_f64();
        println!("{:14}{plain:12.3} s{fast:12.3} s{:8.1}{long:12.3} s", rules.to_string(), plain / fast);
    }
    Ok(())
}

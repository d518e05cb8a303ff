//! The games on the search engine against their plain twins.

use std::time::Instant;

use mexlab_boards::{
    grim::{Graph, Grim},
    nimstring::{self, Nimstring},
    takeaway::{Complex, Search},
    zeckendorf::{Direction::Reversed, Method},
};
use mexlab_core::{Budget, Result};
use mexlab_search::dag::{Dag, Measure};

fn race<T: PartialEq + std::fmt::Debug>(
    job: &str,
    plain: impl FnOnce() -> Result<T>,
    fast: impl FnOnce() -> Result<T>,
) -> Result<()> {
    let start = Instant::now();
    let (expected, slow) = (plain()?, start.elapsed().as_secs_f64());
    assert_eq!(fast()?, expected);
    let quick = start.elapsed().as_secs_f64() - slow;
    println!("{job:28}{slow:10.4} s{quick:10.4} s{:9.1}", slow / quick);
    Ok(())
}

fn main() -> Result<()> {
    let budget = &Budget::new();
    let last = |dag: Dag| dag.measure(Measure::Grundy).pop().unwrap_or(0);
    println!("{:28}{:>12}{:>12}{:>9}", "job", "plain", "fast", "ratio");
    let grid = Graph::grid(4, 5);
    race("grim grid(4,5)", || grid.unfold(budget).map(last), || Grim::new(budget)?.nim_value(&grid))?;
    let complex = Complex::skeleton(6, 2)?;
    race(
        "takeaway(6,2)",
        || complex.unfold(budget).map(last),
        || Search::new(&complex, budget).nim_value(&complex),
    )?;
    let judge =
        |method| Reversed.judge(&Reversed.start(129), Some(method), false, budget).map(|known| known.value);
    race("reversed-zeckendorf(129)", || judge(Method::Search), || judge(Method::Sweep))?;
    let ties: Vec<_> = nimstring::board(3, 3).into_iter().map(|(tie, _)| tie).collect();
    race(
        "nimstring board(3,3)",
        || Ok(nimstring::plain_values(&ties).pop()),
        || Nimstring::new(&ties, budget)?.value().map(Some),
    )
}

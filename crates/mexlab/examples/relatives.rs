//! One question each about an infinite, a partizan, an octal and a parity game.

use mexlab::{Budget, InfiniteSubtraction, Octal, Outcome, Parity, ParityGame, PartizanSubtraction, Result};

fn main() -> Result<()> {
    let budget = Budget::new();

    let outcomes = InfiniteSubtraction::squares().outcomes(0..=100_000, &budget)?.value;
    let losing = outcomes.iter().filter(|&&outcome| outcome == Outcome::P).count();
    println!("subtract-a-square has {losing} losing heaps up to 100,000");

    let partizan = PartizanSubtraction::new([1, 2], [1, 3])?;
    println!("{partizan} is {}", partizan.class(&budget)?.value);
    for (heap, value) in partizan.values(0..=5, &budget)?.value.iter().enumerate() {
        println!("  heap {heap} is worth {value}");
    }

    let cycle = Octal::new([1, 3, 7])?.cycle(&budget)?.value;
    println!("Dawson's chess has period {} from heap {}", cycle.period, cycle.preperiod);

    let arena = ParityGame::new([(2, Parity::Even, vec![1]), (1, Parity::Odd, vec![0, 1])])?;
    println!("the winners of the parity game are {:?}", arena.solve(&budget)?.value.winners);
    Ok(())
}

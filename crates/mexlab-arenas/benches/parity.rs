//! Each parity algorithm on random games and on Two Counters, as a ratio to plain Zielonka.

use std::{fmt::Write, time::Instant};

use mexlab_arenas::{
    Input,
    parity::{self, Algorithm, GameFile},
};
use mexlab_core::{Budget, Result};

fn random(size: u32, priorities: u32) -> Result<GameFile> {
    let (mut rng, mut text) = (fastrand::Rng::with_seed(1), String::new());
    for vertex in 0..size {
        let next: Vec<String> =
            (0..rng.u8(2..=5)).map(|_| ((vertex + rng.u32(1..size)) % size).to_string()).collect();
        writeln!(text, "{vertex} {} {} {};", rng.u32(..priorities), rng.u8(..2), next.join(",")).unwrap();
    }
    GameFile::read(&Input::new("random", text))
}

fn main() -> Result<()> {
    let budget = Budget::new();
    let games = [
        ("10^5 vertices, 8 priorities", random(100_000, 8)?),
        ("10^6 vertices, 8 priorities", random(1_000_000, 8)?),
        ("10^6 vertices, 10^6 priorities", random(1_000_000, 1_000_000)?),
        ("TC(12)", parity::two_counters(12, &budget)?),
    ];
    for (title, file) in games {
        let seconds = |algorithm| {
            let clock = Instant::now();
            parity::solve(&file.game, algorithm, algorithm == Algorithm::Auto, &budget)
                .map(|_| clock.elapsed().as_secs_f64())
        };
        let plain = seconds(Algorithm::Zielonka)?;
        println!("{title}");
        for (name, algorithm) in Algorithm::ALL {
            let taken = seconds(algorithm)?;
            println!("  {name:9}{taken:8.3} s{:8.2} times as fast", plain / taken);
        }
    }
    Ok(())
}

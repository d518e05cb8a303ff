//! The bit-parallel outcomes of plane vector games against a plain cell-by-cell table.

use std::time::Instant;

use mexlab_boards::vector::{Method, Vector};
use mexlab_core::{Budget, Result, Terms, UBig};

fn plain_count(moves: &[[usize; 2]], side: usize) -> u64 {
    let (mut losing, mut count) = (vec![false; side * side], 0);
    for x in 0..side {
        for y in 0..side {
            let wins = moves.iter().any(|&[a, b]| a <= x && b <= y && losing[(x - a) * side + y - b]);
            losing[x * side + y] = !wins;
            count += u64::from(!wins);
        }
    }
    count
}

fn count(game: &Vector, side: usize, budget: &Budget) -> Result<u64> {
    let (corners, mut count) = ([0, side - 1].map(|heap| vec![UBig::from(heap); 2]), 0);
    game.outcomes([&corners[0], &corners[1]], Method::BitParallel, budget, &mut |terms| {
        if let Terms::Losing(words, len) = terms {
            count += words[..len / 64].iter().map(|word| u64::from(word.count_ones())).sum::<u64>();
            count += (len / 64 * 64..len).filter(|at| words[at / 64] >> (at % 64) & 1 == 1).count() as u64;
        }
        Ok(())
    })?;
    Ok(count)
}

/// The least seconds of three runs, and the answer.
fn timed(mut run: impl FnMut() -> Result<u64>) -> Result<(f64, u64)> {
    let mut best = (f64::INFINITY, 0);
    for _ in 0..3 {
        let start = Instant::now();
        let answer = run()?;
        best = (best.0.min(start.elapsed().as_secs_f64()), answer);
    }
    Ok(best)
}

fn main() -> Result<()> {
    const SIDE: usize = 8192;
    let games: [&[[usize; 2]]; 4] = [
        &[[2, 1], [1, 3]],
        &[[1, 2], [2, 3], [3, 1]],
        &[[2, 6], [3, 3], [6, 1], [19, 6], [9, 5]],
        &[[2, 0], [0, 3], [1, 1]],
    ];
    let budget = Budget::new().with_memory_limit(1 << 20);
    println!(
        "{:40}{:>14}{:>14}{:>8}{:>20}",
        "game", "plain, 8192^2", "fast, 8192^2", "ratio", "100,000^2 in 1 MiB"
    );
    for moves in games {
        let game = Vector::new(moves.iter().copied())?;
        let (plain, expected) = timed(|| Ok(plain_count(std::hint::black_box(moves), SIDE)))?;
        let (fast, found) = timed(|| count(&game, SIDE, &budget))?;
        assert_eq!(found, expected);
        let (long, _) = timed(|| count(&game, 100_000, &budget))?;
        println!("{:40}{plain:12.4} s{fast:12.4} s{:8.0}{long:18.2} s", game.to_string(), plain / fast);
    }
    Ok(())
}

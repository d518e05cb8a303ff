//! Random triples of 15 to 40 digits, and the cubic family, from the moves to the checked period.

use std::time::{Duration, Instant};

use mexlab_checker::{Boundary, Convention, Sequence};
use mexlab_core::{Budget, UBig};
use mexlab_runs::Solver;

/// The seconds that a game takes, or infinity if it is not solved within the limit.
fn seconds(moves: Vec<UBig>, sequence: Sequence, limit: u64) -> f64 {
    let convention = Convention { boundary: Boundary::Wall, misere: false, sequence };
    let (start, budget) = (Instant::now(), Budget::new().with_time_limit(Duration::from_secs(limit)));
    let found = Solver::new(vec![moves], convention, None).advance(u64::MAX, &budget);
    if matches!(found, Ok(Some(_))) { start.elapsed().as_secs_f64() } else { f64::INFINITY }
}

fn main() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut triple = |_| {
        let digits = rng.usize(15..=40);
        let mut number = |_| (0..digits).fold(UBig::ZERO, |number, _| number * 10_u8 + rng.u8(..10)) + 1_u8;
        let mut moves: Vec<UBig> = (0..3).map(&mut number).collect();
        moves.sort();
        seconds(moves, Sequence::Values, 1)
    };
    let mut times: Vec<f64> = (0..500).map(&mut triple).collect();
    times.sort_by(f64::total_cmp);
    let solved = times.iter().filter(|time| time.is_finite()).count();
    println!(
        "random triples: median {:.3} ms; {solved} of {} within 1 s",
        1e3 * times[times.len() / 2],
        times.len()
    );

    let n = 1_000_000_000_u64;
    let cubic = [n, 4 * n, 12 * n + 1, 16 * n + 1].map(UBig::from).to_vec();
    println!("the cubic family at n = 10^9: {:.3} s", seconds(cubic, Sequence::Outcomes, 60));
}

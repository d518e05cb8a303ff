//! The work of the algorithms, compared on one game and on the Two Counters games.

use mexlab_core::{Budget, Claim, Known, Result, Status};

use super::{Algorithm, Counts, ParityGame, Solved, solve, two_counters};

/// An algorithm leaves the table after a game that took it this many steps, which is some tenths of a second.
const GROWTH_STEPS: u64 = 50_000_000;

impl Counts {
    /// The counts that mean something for `algorithm`, with the one that it is known by first.
    pub fn named(self, algorithm: Algorithm) -> Vec<(&'static str, u64)> {
        let calls = ("calls", self.calls);
        let promotions = ("promotions", self.promotions);
        let tangles = ("tangles", self.tangles);
        let dominions = ("dominions", self.dominions);
        match algorithm {
            Algorithm::Auto => vec![calls, tangles],
            Algorithm::Zielonka => vec![calls],
            Algorithm::Promotion | Algorithm::PromotionPlus => vec![promotions, dominions],
            Algorithm::DelayedPromotion => vec![promotions, ("delayed", self.delayed), dominions],
            Algorithm::Tangles | Algorithm::RecursiveTangles => vec![tangles, dominions],
        }
    }
}

/// Solves `game` by each algorithm in turn, until an interrupt. Each has the budget of a search to itself.
pub fn compare(
    game: &ParityGame,
    preprocess: bool,
    budget: &Budget,
) -> Result<Vec<(Algorithm, Known<Solved>)>> {
    let mut runs = Vec::new();
    for (_, algorithm) in Algorithm::ALL {
        runs.push((algorithm, solve(game, algorithm, preprocess, &budget.for_search())?));
        if budget.is_interrupted() {
            break;
        }
    }
    Ok(runs)
}

/// The work on TC(1), TC(2), and so on.
#[derive(Clone, Debug)]
pub struct Growth {
    /// The vertices of each game.
    pub sizes: Vec<usize>,
    /// For each algorithm, the count that it is known by on each game that it finished.
    pub columns: Vec<(Algorithm, Vec<u64>)>,
}

/// Runs each published algorithm, with no preprocessing, on the Two Counters games of up to `bits` bits.
pub fn growth(bits: u32, budget: &Budget) -> Result<Known<Growth>> {
    let published = Algorithm::ALL.into_iter().filter(|&(_, algorithm)| algorithm != Algorithm::Auto);
    let columns = published.map(|(_, algorithm)| (algorithm, Vec::new())).collect();
    let mut growth = Growth { sizes: Vec::new(), columns };
    let mut running = vec![true; growth.columns.len()];
    let mut claim = Claim::proved("growth");
    for n in 1..=bits {
        if !running.contains(&true) {
            break;
        }
        let game = two_counters(n, &budget.without_time_limit())?.game;
        growth.sizes.push(game.graph().size());
        for ((algorithm, column), running) in growth.columns.iter_mut().zip(&mut running) {
            if !*running {
                continue;
            }
            let solved = solve(&game, *algorithm, false, budget)?;
            claim = claim.and(solved.claim);
            if claim.status != Status::Proved {
                return Ok(claim.of(growth));
            }
            column.push(solved.value.counts.named(*algorithm)[0].1);
            *running = solved.value.counts.steps < GROWTH_STEPS;
        }
    }
    if growth.columns.iter().any(|(_, column)| column.len() < bits as usize) {
        claim = claim.noting("a column ends after the first game that takes 50 million steps");
    }
    Ok(claim.of(growth))
}

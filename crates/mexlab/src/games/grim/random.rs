//! Grim on a random graph.

use std::fmt;

use mexlab_boards::grim::{Grim, random};
use mexlab_chance::sampler::{Estimate, Sampler};
use mexlab_core::{Claim, Facts, Fraction, Result, UBig};

use crate::{
    Options, Solution,
    flags::{Flag, SEED},
    ruleset::{Ruleset, Solve, serves},
};

pub(super) const SAMPLES: Flag =
    Flag::valued("samples", "N", "Estimate from N random graphs [default: 1000]").of(&["solve"]);

pub(super) struct Random {
    pub n: usize,
    pub p: Fraction,
}

impl fmt::Display for Random {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "random-grim({}, {})", self.n, self.p)
    }
}

impl Ruleset for Random {
    serves!(solve);
}

fn probability(chance: f64) -> Facts {
    Facts::new().with("probability", chance).shown_as(format!("{chance:.6} that the second player wins"))
}

impl Solve for Random {
    fn solve(&self, options: &Options) -> Result<Solution> {
        if self.n <= random::MOST_EXACT && !options.has(&SAMPLES) && !options.has(&SEED) {
            let counts = random::losing_counts(self.n, options.budget())?;
            let (top, bottom, edges) = (self.p.numerator(), self.p.denominator(), counts.len() - 1);
            let ways =
                |(k, &count): (usize, &u64)| top.pow(k) * (bottom - top).pow(edges - k) * UBig::from(count);
            let exact = Fraction::from_parts(counts.iter().enumerate().map(ways).sum(), bottom.pow(edges));
            let facts = probability(exact.to_f64().value()).with("exact", exact).with("p_counts", counts);
            return Ok(Solution::new(Claim::proved("table"), None, facts));
        }
        let samples = options.read(&SAMPLES, |typed| typed.bounded("the number of samples", 2, 1 << 40))?;
        let sampler = Sampler { samples: samples.unwrap_or(1000), seed: options.seed()? };
        let (budget, p) = (options.budget().for_search(), self.p.to_f64().value());
        // Each thread holds a table of its own.
        let grim = Grim::new(
            &budget.clone().with_memory_limit(budget.memory_limit() / rayon::current_num_threads() as u64),
        )?;
        let drawn = sampler.draw(&budget, |rng| grim.loses_on_random(self.n, || rng.f64() < p))?;
        let Estimate { mean, standard_error } =
            Estimate::share(drawn.value.iter().filter(|&&loses| loses).count(), drawn.value.len());
        let facts =
            probability(mean).with("standard_error", standard_error).shown_as(format!("{standard_error:.6}"));
        Ok(Solution::new(
            drawn.claim,
            None,
            facts.with("samples", drawn.value.len()).with("seed", sampler.seed),
        ))
    }
}

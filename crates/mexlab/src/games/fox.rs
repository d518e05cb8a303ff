//! Fox's aperiodic subtraction game.

use std::fmt;

use mexlab_core::{Budget, Claim, Facts, Known, Result, Sink, Text, UBig};
use mexlab_heaps::{fox, stream, sum::HeapGame};

use crate::{
    Layout, Options, Periodicity, Solution, Verdict,
    flags::{NTH, OUTCOMES},
    play,
    registry::Entry,
    ruleset::{Play, Ruleset, Solve, Values, serves},
};

pub(super) const ENTRIES: &[Entry] = &[Entry {
    name: "fox",
    form: "fox",
    summary: "an aperiodic game with three nim-values",
    rules: "Subtraction with the moves 1, 4, 12, 33, 88, ...: one less than each Fibonacci number of odd index.",
    source: "Fox, arXiv 1407.2823; Larsson and Fox, arXiv 1503.05751",
    methods: &[],
    examples: &["mexlab play fox 10^100", "mexlab solve fox", "mexlab values fox --from 10^18 --to 10^18+9"],
    flags: &[&OUTCOMES, &NTH],
    build: |arguments, _| arguments.required([]).map(|[]| Box::new(Fox) as Box<dyn Ruleset>),
}];

struct Fox;

fn theorem() -> Claim {
    Claim::proved("beatty").noting("by the theorem of Larsson and Fox")
}

impl fmt::Display for Fox {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("fox")
    }
}

impl Ruleset for Fox {
    serves!(solve, values, heap, play);
}

impl Solve for Fox {
    fn solve(&self, options: &Options) -> Result<Solution> {
        let details = Facts::new()
            .with("max", 2)
            .with("densities", vec!["1/phi^2", "1/phi^2", "1/phi^3"])
            .with_some("nth_p", options.read(&NTH, |n| Ok(fox::nth_losing(&n.natural("an index")?)))?);
        Ok(Solution::new(theorem(), Some(Periodicity::default()), details))
    }
}

impl Values for Fox {
    fn stream(&self, layout: &Layout, options: &Options, sink: &mut Sink) -> Result<Claim> {
        stream::by_formula(&layout.first[0], layout.len(), options.budget(), sink, |heap| {
            Ok(fox::nim_value(heap))
        })?;
        Ok(theorem())
    }

    fn method(&self, _: &Layout) -> &'static str {
        theorem().method
    }
}

impl HeapGame for Fox {
    fn options(&self, heap: &UBig, budget: &Budget) -> Result<Vec<Vec<UBig>>> {
        // There are about 46 moves for each word of the heap.
        budget.admit(1000.0 * (heap.as_words().len() as f64).powi(2), "the list of moves")?;
        Ok(fox::moves().take_while(|step| step <= heap).map(|step| vec![heap - step]).collect())
    }

    fn nim_values(&self, heaps: &[UBig], budget: &Budget) -> Result<Known<Vec<u32>>> {
        let task = budget.task("heaps", Some(heaps.len() as u64));
        let values = heaps.iter().map(|heap| task.advance(1).map(|()| fox::nim_value(heap)));
        Ok(theorem().of(values.collect::<Result<_>>()?))
    }
}

impl Play for Fox {
    fn play(&self, position: &[Text], options: &Options) -> Result<Verdict> {
        let heaps = play::heaps(position)?;
        let verdict = play::of_sum(self, &heaps, options)?;
        let forms: Vec<String> = heaps.iter().map(fox::zeckendorf).collect();
        Ok(Verdict { details: verdict.details.clone().with("zeckendorf", forms), ..verdict })
    }
}

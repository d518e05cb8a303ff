//! MARK-t and i-Mark.

use mexlab_core::{Arguments, Claim, Facts, Result, Text, UBig, units::grouped};
use mexlab_heaps::mark::{self, Mark, Method, Rules};

use super::Entry;
use crate::{
    adapters::{Request, Ruleset, heap},
    flags::{Flag, HORIZON, METHOD, MISERE, Options},
    report::Solution,
};

/// `solve` answers by one argument, so it has no method to choose.
const CHOSEN_METHOD: Flag = METHOD.of(&["values", "play"]);

const TABLE: (&str, &str) = ("table", "the mex rule from heap 0");

pub(super) const ENTRIES: &[Entry] = &[
    Entry {
        name: "mark",
        form: "mark(T)",
        summary: "take up to T - 1, or divide by T and round down",
        rules: "Take 1 to T - 1 tokens, or replace the heap n by n/T rounded down. Plain `mark` has T = 2.",
        source: "Guo, arXiv 1108.1239",
        methods: &[TABLE, ("closed-form", "from the digits in base T; a reconstruction")],
        examples: &[
            "mexlab play 'mark(3)' 17 26 99",
            "mexlab play 'mark(5)' 10^30-1",
            "mexlab values mark --misere --to 24 --positions P",
        ],
        flags: &[&MISERE, &CHOSEN_METHOD, &HORIZON],
        build: |arguments, options| {
            let [t] = arguments.optional(["t"])?;
            let t = t.map_or(Ok(2), |t| t.bounded("the divisor t", 2, 1_000_000_000))?;
            build(Rules::Mark(t as u32), options)
        },
    },
    Entry {
        name: "imark",
        form: "imark(TAKES:DIVISORS)",
        summary: "subtract, or divide where that comes out exact",
        rules: "Take a number of tokens from TAKES, or divide a heap that is not empty by one of the DIVISORS \
                that divides it.",
        source: "Sopena, arXiv 1509.04199; Friman and Nivasch, arXiv 2007.00721; Nivasch and Rubinstein, arXiv 2503.23196",
        methods: &[
            TABLE,
            ("closed-form", "closed forms for some games with one divisor"),
            ("convergence", "a proof at any size, where the runs agree"),
        ],
        examples: &["mexlab values 'imark(1:2,3)' --from 10^18-9 --to 10^18", "mexlab solve 'imark(1:2,3)'"],
        flags: &[&MISERE, &CHOSEN_METHOD, &HORIZON],
        build: |arguments, options| build(read_imark(arguments)?, options),
    },
];

/// Reads `1,2:4`, or two sets as arguments: `{1,2}, {4}`.
fn read_imark(arguments: Arguments) -> Result<Rules> {
    let how = "write imark(TAKES:DIVISORS), such as imark(1,2:4)";
    let [takes, divisors] = match arguments.all().split(&[':', '|', ';'])?[..] {
        [takes, divisors] => [takes, divisors],
        _ => arguments.required(["s", "d"]).map_err(|error| error.with_help(how))?,
    };
    let set = |text: Text, what: &str, least: u64| match text.small_set(what, u64::MAX)? {
        set if set.is_empty() => Err(text.error(format!("the game needs {what}")).with_help(how)),
        set if set[0] < least => Err(text.error(format!("{what} must be at least {least}"))),
        set => Ok(set),
    };
    Ok(Rules::IMark { takes: set(takes, "a move", 1)?, divisors: set(divisors, "a divisor", 2)? })
}

fn build(rules: Rules, options: &Options) -> Result<Ruleset> {
    let methods =
        [("table", Method::Table), ("closed-form", Method::Formula), ("convergence", Method::Convergence)];
    let method = options.choice(&METHOD, &methods[..if matches!(rules, Rules::Mark(_)) { 2 } else { 3 }])?;
    let last = options.read(&HORIZON, |typed| typed.natural("a heap"))?.unwrap_or(100_000_u32.into());
    let adapter = heap::adapter(rules.to_string(), Mark { rules, misere: options.has(&MISERE), method });
    Ok(adapter.with_summary(move |game, request| gaps(game, &last, request)).done())
}

/// The largest gaps between equal values, up to the heap `last`.
fn gaps(game: &Mark, last: &UBig, request: &Request) -> Result<Solution> {
    let largest = mark::largest_gaps(&game.table(last, &request.budget, |_, _| Ok(()))?);
    let known =
        largest.iter().enumerate().filter_map(|(value, gap)| Some(format!("{} for value {value}", (*gap)?)));
    let known: Vec<String> = known.take(12).collect();
    let wording = format!("{}\n(the largest observed up to heap {})", known.join(", "), grouped(last));
    let gaps = Facts::new().with("largest", largest).with("to", last.clone()).with("status", "observed");
    let claim =
        Claim::proved("division").noting("a division joins two large multiples of any would-be period");
    let details = Facts::new().with("gaps", gaps).shown_as(wording).hidden_if(known.is_empty());
    Ok(Solution::aperiodic(claim, details))
}

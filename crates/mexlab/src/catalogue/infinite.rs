//! Subtraction games with an infinite set of moves, and their finite beginnings.

use mexlab_core::{Arguments, Claim, Facts, Result, Status, number::within_limit};
use mexlab_heaps::{
    finite::Subtraction,
    fox,
    infinite::{Formula, Infinite, InfiniteSet, Method},
};

use super::{Entry, subtraction};
use crate::{
    adapters::{Request, Ruleset, heap},
    flags::{METHOD, MISERE, NTH, OUTCOMES, Options},
    report::Solution,
};

const SQUARES: Entry = Entry {
    name: "squares",
    form: "squares",
    summary: "subtract a square: 1, 4, 9, 16, ...",
    rules: "A move takes s tokens from a heap, for some s in this infinite set. Who cannot move loses.",
    source: "Eppstein, arXiv 1804.06515; He and Qin, arXiv 1208.3832 and 1208.6134 (algorithms reconstructed)",
    methods: &[
        ("blocks", "shifted copies of the losing heaps, split by residue"),
        ("masks", "the mex rule on 64 heaps at once, for many nim-values"),
        ("convolution", "Eppstein's divide and conquer, for dense sets"),
        ("sieve", "PTFN: each losing heap marks those that reach it"),
        ("table", "the mex rule, one heap at a time"),
    ],
    examples: &[
        "mexlab play squares 1000",
        "mexlab values squares --to 1e6 --outcomes --summary --modulus 5",
    ],
    flags: &[&OUTCOMES, &MISERE, &METHOD, &NTH],
    build,
};

const fn named(name: &'static str, summary: &'static str, examples: &'static [&'static str]) -> Entry {
    Entry { name, form: name, summary, examples, ..SQUARES }
}

pub(super) const ENTRIES: &[Entry] = &[
    SQUARES,
    named("cubes", "subtract a cube: 1, 8, 27, ...", &["mexlab values cubes --to 100 --positions P"]),
    named(
        "triangular",
        "subtract a triangular number: 1, 3, 6, 10, ...",
        &["mexlab values triangular --to 50"],
    ),
    named("primes", "subtract a prime: 2, 3, 5, 7, ...", &["mexlab values primes --to 1e5 --summary"]),
    named("fibonacci", "subtract a Fibonacci number: 1, 2, 3, 5, 8, ...", &["mexlab play fibonacci 100 200"]),
    named(
        "practical",
        "subtract a practical number: 1, 2, 4, 6, 8, 12, ...",
        &["mexlab solve practical --nth 13"],
    ),
    named("moser-de-bruijn", "subtract a sum of distinct powers of 4", &["mexlab play moser-de-bruijn 1000"]),
    Entry {
        form: "powers(b)",
        ..named("powers", "subtract a power of b, from 1", &["mexlab play 'powers(2)' 10^100"])
    },
    Entry {
        form: "seq(k^2+1)",
        rules: "Subtraction with the moves f(1), f(2), f(3), ... of a formula in k, which must increase strictly.",
        ..named("seq", "subtract a term of an increasing formula", &["mexlab values 'seq(k^2+1)' --to 50"])
    },
    Entry {
        name: "first",
        form: "first(k, set)",
        summary: "the k least moves of an infinite set",
        rules: "The finite subtraction game whose moves are the k least members of a named infinite set.",
        examples: &["mexlab solve 'first(5, fox)'", "mexlab solve 'first(6, primes)'"],
        build: first,
        ..subtraction::SUB
    },
];

/// The infinite set of a name and its arguments.
fn set_of(arguments: Arguments) -> Result<InfiniteSet> {
    let set = match super::find(arguments.name())?.name {
        "seq" => return Formula::read(arguments.all()).map(InfiniteSet::Formula),
        "powers" => {
            let [typed] = arguments.required(["b"])?;
            let base = Some(typed.positive("the base")?).filter(|base| !base.is_one());
            return base.map(InfiniteSet::Powers).ok_or_else(|| typed.error("the base must be at least 2"));
        }
        "squares" => InfiniteSet::Squares,
        "cubes" => InfiniteSet::Cubes,
        "triangular" => InfiniteSet::Triangular,
        "primes" => InfiniteSet::Primes,
        "fibonacci" => InfiniteSet::Fibonacci,
        "practical" => InfiniteSet::Practical,
        "moser-de-bruijn" => InfiniteSet::MoserDeBruijn,
        other => return Err(arguments.name().error(format!("`{other}` is not an infinite set of moves"))),
    };
    arguments.required([]).map(|[]| set)
}

fn build(arguments: Arguments, options: &Options) -> Result<Ruleset> {
    let methods = [Method::Blocks, Method::Masks, Method::Convolution, Method::Sieve, Method::Table];
    let method = options.choice(&METHOD, &methods.map(|method| (method.name(), method)))?.unwrap_or_default();
    let game = Infinite { set: set_of(arguments)?, misere: options.has(&MISERE), method };
    Ok(heap::adapter(game.set.to_string(), game)
        .listing(|domain| domain.grows = true)
        .with_summary(solve)
        .done())
}

fn first(arguments: Arguments, options: &Options) -> Result<Ruleset> {
    let [count, set] = arguments.required(["k", "set"])?;
    let (entry, arguments) = super::identify(set)?;
    // The moves of these grow exponentially, so their memory grows with the square of k.
    let most = if ["fox", "fibonacci", "powers"].contains(&entry.name) { 10_000 } else { 1_000_000 };
    let count = count.bounded("k", 0, most)? as usize;
    let moves = match entry.name {
        "fox" if arguments.all().is_empty() => fox::moves().take(count).map(within_limit).collect(),
        _ => set_of(arguments).map_err(|error| set.locate(error))?.first(count, options.budget()),
    };
    subtraction::build(Subtraction::new(moves?)?, options)
}

fn solve(game: &Infinite, request: &Request) -> Result<Solution> {
    if let Some(finite) = game.equivalent() {
        let mut solution = subtraction::solve(&finite, request)?;
        if solution.claim.status == Status::Proved {
            solution.claim.note =
                Some(format!("every further power repeats a move of {finite} modulo its period"));
        }
        return Ok(solution);
    }
    let claim = game.set.aperiodic().unwrap_or_else(|| {
        Claim::new(Status::Unknown, "none")
            .noting("no prefix can prove a period for infinitely many moves; `values` lists the terms")
    });
    Solution::aperiodic(claim, Facts::new())
        .further("nth_p", request.nth.as_ref().map(|n| game.nth_losing(n, &request.budget)))
}

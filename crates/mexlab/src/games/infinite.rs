//! Subtraction games with an infinite set of moves, and their finite beginnings.

use std::fmt;

use mexlab_core::{Arguments, Claim, Datum, Facts, Result, Sink, Status, Text, UBig, number::within_limit};
use mexlab_heaps::{
    certificate::Sequence,
    finite::Subtraction,
    fox,
    infinite::{Formula, Infinite, InfiniteSet, Method},
    sum::HeapGame,
};

use super::subtraction::{self, Finite};
use crate::{
    Layout, Options, Periodicity, Solution, Verdict,
    flags::{METHOD, MISERE, NTH, OUTCOMES},
    play,
    registry::{self, Entry},
    ruleset::{Play, Ruleset, Solve, Values, serves},
};

/// Past this heap, `play` decides a lone heap by its outcome: nim-values take some hundred times as long.
const LARGEST_VALUED: usize = 1 << 23;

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
    let set = match registry::find(arguments.name())?.name {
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

fn build(arguments: Arguments, options: &Options) -> Result<Box<dyn Ruleset>> {
    let methods = [Method::Blocks, Method::Masks, Method::Convolution, Method::Sieve, Method::Table];
    let method = options.choice(&METHOD, &methods.map(|method| (method.name(), method)))?.unwrap_or_default();
    Ok(Box::new(Game(Infinite { set: set_of(arguments)?, misere: options.has(&MISERE), method })))
}

fn first(arguments: Arguments, options: &Options) -> Result<Box<dyn Ruleset>> {
    let [count, set] = arguments.required(["k", "set"])?;
    let (entry, arguments) = registry::identify(set)?;
    // The moves of these grow exponentially, so their memory grows with the square of k.
    let most = if ["fox", "fibonacci", "powers"].contains(&entry.name) { 10_000 } else { 1_000_000 };
    let count = count.bounded("k", 0, most)? as usize;
    let moves = match entry.name {
        "fox" if arguments.all().is_empty() => fox::moves().take(count).map(within_limit).collect(),
        _ => set_of(arguments).map_err(|error| set.locate(error))?.first(count, options.budget()),
    };
    subtraction::build(Subtraction::new(moves?)?, options)
}

struct Game(Infinite);

fn sequence(options: &Options) -> Sequence {
    if options.has(&OUTCOMES) { Sequence::Outcomes } else { Sequence::Values }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.set.fmt(f)
    }
}

impl Ruleset for Game {
    serves!(solve, values, play);

    fn as_heap(&self) -> Option<&dyn HeapGame> {
        Some(&self.0)
    }
}

impl Solve for Game {
    fn solve(&self, options: &Options) -> Result<Solution> {
        if let Some(finite) = self.0.equivalent() {
            let game = Finite { rules: finite, sequence: sequence(options) };
            let solution = game.solve(options)?;
            let why = format!("every further power repeats a move of {game} modulo its period");
            let claim = if solution.claim.status == Status::Proved {
                solution.claim.noting(why)
            } else {
                solution.claim
            };
            return Ok(Solution { claim, ..solution });
        }
        let claim = self.0.set.aperiodic().unwrap_or_else(|| {
            Claim::new(Status::Unknown, "none")
                .noting("no prefix can prove a period for infinitely many moves; `values` lists the terms")
        });
        let mut details = Facts::new();
        if let Some(n) = options.read(&NTH, |n| n.natural("an index"))? {
            let known = self.0.nth_losing(&n, options.budget());
            details = subtraction::further("nth_p", known.map(|known| known.map(Datum::from)), &claim)?;
        }
        Ok(Solution::new(claim, Some(Periodicity::default()), details))
    }
}

impl Values for Game {
    fn stream(&self, layout: &Layout, options: &Options, sink: &mut Sink) -> Result<Claim> {
        self.0.stream(sequence(options), &layout.first[0], layout.len(), options.budget(), sink)
    }

    fn method(&self, _: &Layout) -> &'static str {
        if self.0.method == Method::Auto { Method::Blocks.name() } else { self.0.method.name() }
    }

    fn grows(&self) -> bool {
        true
    }
}

impl Play for Game {
    fn play(&self, position: &[Text], options: &Options) -> Result<Verdict> {
        let heaps = play::heaps(position)?;
        let by_formula = matches!(self.0.set, InfiniteSet::Powers(_) | InfiniteSet::MoserDeBruijn);
        let large = matches!(&heaps[..], [heap] if *heap > UBig::from(LARGEST_VALUED)) && !by_formula;
        let normal = Infinite { misere: false, ..self.0.clone() };
        play::of_tame_sum(
            &self.0,
            &normal,
            &heaps,
            &if large { options.clone().outcomes() } else { options.clone() },
        )
    }
}

//! Gale's subset take-away, on any simplicial complex.

use mexlab_boards::takeaway::{Opening, Openings, Start, TakeawayGame, linear_extensions};
use mexlab_core::{Arguments, Claim, Datum, Error, Facts, Outcome, Result};

use super::Entry;
use crate::{
    adapters::{Request, Ruleset, searched},
    flags::{Flag, MISERE, OUTCOMES, Options},
    report::Solution,
};

const EXTENSIONS: Flag =
    Flag::switch("extensions", "Only count the linear extensions of the Boolean lattice").of(&["solve"]);

pub(super) const ENTRIES: &[Entry] = &[Entry {
    name: "takeaway",
    form: "takeaway, takeaway(n, k)",
    summary: "Gale's game: name a set that contains no earlier one",
    rules: "Name a non-empty set of at most k out of n elements, by default any proper subset, that contains no \
            set named before. The position is the sets named so far. With no n, it is the maximal faces of a \
            complex, such as 123 34 or {1,10} {10,11}.",
    source: "Christensen and Tilford, arXiv math/0207185; Brouwer and Christensen, arXiv 1702.03018",
    methods: &[],
    examples: &[
        "mexlab play takeaway 1234 345 56",
        "mexlab play 'takeaway(4)' 12",
        "mexlab solve 'takeaway(5)'",
    ],
    flags: &[&MISERE, &EXTENSIONS, &OUTCOMES],
    build,
}];

fn build(arguments: Arguments, options: &Options) -> Result<Ruleset> {
    let start = match arguments.optional(["n", "k"])? {
        [Some(n), k] => {
            let n = n.bounded("n", 1, 64)?;
            Some(Start { n: n as usize, k: k.map_or(Ok(n - 1), |k| k.bounded("k", 0, n))? as usize })
        }
        [None, Some(k)] => return Err(k.error("the argument `n` is missing")),
        [None, None] => None,
    };
    let name = match start {
        None => "takeaway".to_owned(),
        Some(Start { n, k }) if k + 1 == n => format!("takeaway({n})"),
        Some(Start { n, k }) => format!("takeaway({n}, {k})"),
    };
    if options.has(&MISERE) {
        options.refuse(&[&EXTENSIONS], "does not go with --misere")?;
        return Ok(searched::misere(name, TakeawayGame(start)).done());
    }
    let solve = if options.has(&EXTENSIONS) { extensions } else { openings };
    let missing = || Error::input("`solve` needs the size of the set").with_help("write takeaway(n)");
    let adapter = searched::adapter(name, TakeawayGame(start)).with_graph(TakeawayGame::unfold);
    Ok(adapter.with_summary(move |game, request| solve(game.0.ok_or_else(missing)?, request)).done())
}

fn extensions(start: Start, request: &Request) -> Result<Solution> {
    let count = linear_extensions(start.n, &request.budget)?;
    Ok(Solution::new(Claim::proved("table"), Facts::new().with("linear_extensions", count)))
}

fn openings(start: Start, request: &Request) -> Result<Solution> {
    let Openings { openings, outcome, claim, searched } =
        start.openings(request.outcomes, &request.budget)?;
    let line = |Opening { name, wins, replies, .. }: &Opening| match replies {
        _ if *wins => format!("{name} wins"),
        Some(replies) => format!("{name} loses to the reply {}", replies.join(" or ")),
        None => format!("{name} loses"),
    };
    let record = |(opening, size): (&Opening, usize)| {
        Facts::new()
            .with("size", size)
            .with("outcome", Outcome::impartial(opening.wins))
            .with("value", opening.value)
            .with("replies", opening.replies.clone())
    };
    let conjectured = Outcome::impartial(start.n.is_multiple_of(start.k + 1));
    let facts = Facts::new()
        .with("outcome", outcome)
        .shown_as(outcome.map_or("", Outcome::explained))
        .with_some("conjecture_holds", outcome.map(|outcome| outcome == conjectured))
        .with("openings", Datum::list(openings.iter().zip(1..).map(record)))
        .shown_as(openings.iter().map(line).collect::<Vec<_>>().join("\n"))
        .with_some(
            "linear_extensions",
            (start.n < 7).then(|| linear_extensions(start.n, &request.budget)).transpose()?,
        )
        .and(searched::searched(searched, &claim));
    Ok(Solution::new(claim, facts))
}

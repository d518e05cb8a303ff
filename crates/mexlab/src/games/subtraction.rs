//! Finite subtraction games: bare sets, sink games and the families with long periods.

use std::fmt;

use mexlab_core::{Arguments, Claim, Datum, Error, Facts, Known, Outcome, Result, Sink, Status, Text, UBig};
use mexlab_heaps::{
    certificate::{Certificate, Sequence},
    finite::{Additive, Method, Regime, Subtraction, families},
    period::{Cycle, MAX_PATTERN, Search},
    sum::{Addition, HeapGame},
};

use crate::{
    Kind, Layout, Moves, Options, Periodicity, Solution, Verdict,
    flags::{CERTIFICATE, CHECKPOINT, METHOD, MISERE, NTH, OUTCOMES, START},
    play,
    registry::Entry,
    ruleset::{Play, Ruleset, Solve, Values, serves},
};

/// A sequence up to this long has its values counted by `solve`.
const MOST_COUNTED: usize = 1_000_000;

pub(super) const SUB: Entry = Entry {
    name: "sub",
    form: "2,5,7",
    summary: "subtraction with any finite set of moves",
    rules: "A move takes s tokens from a heap, for some s in the set. Who cannot move loses. Also written \
            sub(2,5,7), {2, 5, 7}, 1..9,20 or @FILE.",
    source: "Larsson and Manabe, arXiv 2603.10414; Ho, arXiv 1202.2986; Ward, arXiv 1606.04029",
    methods: &[
        ("bit-parallel", "64 heaps to a word, and a layer for each nim-value"),
        ("masks", "the mex rule on 64 heaps at once, for many nim-values"),
        ("table", "the mex rule, one heap at a time"),
        ("closed-form", "a closed form, for moves of any size"),
    ],
    examples: &["mexlab solve 2,5,7", "mexlab play 2,4,7 10^100", "mexlab values 1,3,4 --misere --to 20"],
    flags: &[&OUTCOMES, &MISERE, &START, &METHOD, &NTH, &CERTIFICATE, &CHECKPOINT],
    build: |arguments, options| build(Subtraction::new(arguments.all().set("a move")?)?, options),
};

pub(super) const ENTRIES: &[Entry] = &[
    SUB,
    Entry {
        name: "sink",
        form: "sink(2,5,7)",
        summary: "subtraction in which a move may overshoot",
        rules: "Every move is legal from every positive heap, and whoever reaches or passes 0 wins. The \
                sequence is listed from heap 1.",
        source: "Bhagat, Larsson, Manabe and Yamashita, arXiv 2601.18715",
        examples: &["mexlab solve 'sink(3,7,10)'", "mexlab values 'sink(5,12,17)' --from 10^18 --to 10^18+9"],
        build: |arguments, options| build(Subtraction::new(arguments.all().set("a move")?)?.sink(), options),
        ..SUB
    },
    Entry {
        name: "long-period",
        form: "long-period(family, n)",
        summary: "families of sets with long outcome periods",
        rules: "`cubic` is {n, 4n, 12n+1, 16n+1}, and `five` is {n, 8n, 30n+1, 37n+1, 38n+1}. `superpolynomial` \
                is three moves with a starting pattern; it is reconstructed and may differ from the paper's.",
        source: "Althöfer and Bültermann, Theoret. Comput. Sci. 148 (1995); Miklós and Post, arXiv 2312.02426",
        examples: &[
            "mexlab solve 'long-period(cubic, 10^6)' --outcomes",
            "mexlab solve 'long-period(superpolynomial, 12)'",
        ],
        build: long_period,
        ..SUB
    },
];

fn long_period(arguments: Arguments, options: &Options) -> Result<Box<dyn Ruleset>> {
    type Member = fn(Text) -> Result<Subtraction>;
    let members: [(&str, Member); 3] = [
        ("cubic", |n| Ok(families::cubic(&n.positive("n")?))),
        ("five", |n| Ok(families::five_moves(&n.positive("n")?))),
        ("superpolynomial", |n| Ok(families::superpolynomial(n.bounded("n", 1, 300)? as usize))),
    ];
    let [family, n] = arguments.required(["family", "n"])?;
    build(family.choice("family", &members)?(n)?, options)
}

/// The game of `rules` under the conventions and the method that the options ask for.
pub(super) fn build(rules: Subtraction, options: &Options) -> Result<Box<dyn Ruleset>> {
    let methods = [Method::BitParallel, Method::Masks, Method::Table, Method::Formula]
        .map(|method| (method.name(), method));
    let start = match options.read(&START, starting_pattern)? {
        Some(_) if !rules.start().is_empty() => {
            return Err(Error::input("this game has a starting pattern already"));
        }
        given => given.unwrap_or_else(|| rules.start().chars().map(|bit| bit == '0').collect()),
    };
    let mut rules =
        rules.misere(options.has(&MISERE)).by(options.choice(&METHOD, &methods)?.unwrap_or_default());
    let outcomes = options.has(&OUTCOMES) || !start.is_empty();
    if !start.is_empty() {
        rules = rules.starting(start)?;
    }
    Ok(Box::new(Finite { rules, sequence: if outcomes { Sequence::Outcomes } else { Sequence::Values } }))
}

fn starting_pattern(typed: Text) -> Result<Vec<bool>> {
    let letters = typed.as_str().char_indices().filter(|(_, letter)| !matches!(letter, ' ' | ',' | '_'));
    let losing = letters.map(|(at, letter)| match letter {
        '0' | 'P' | 'p' => Ok(true),
        '1' | 'N' | 'n' => Ok(false),
        _ => Err(typed
            .slice(at..at + letter.len_utf8())
            .error("a starting pattern holds only 0 (P) and 1 (N)")),
    });
    losing.collect()
}

pub(super) struct Finite {
    pub rules: Subtraction,
    pub sequence: Sequence,
}

impl fmt::Display for Finite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rules.fmt(f)
    }
}

impl Ruleset for Finite {
    serves!(solve, values, play);

    fn as_heap(&self) -> Option<&dyn HeapGame> {
        self.rules.start().is_empty().then_some(&self.rules)
    }

    fn as_finite(&self) -> Option<&Subtraction> {
        Some(&self.rules)
    }
}

impl Solve for Finite {
    fn solve(&self, options: &Options) -> Result<Solution> {
        let nth = options.read(&NTH, |n| n.natural("an index"))?;
        let certify = wants_certificate(options)?;
        let solved = self.rules.solve(
            self.sequence,
            certify,
            options.path(&CHECKPOINT),
            &options.budget().for_search(),
        )?;
        let start = self.rules.start();
        let mut details = Facts::new()
            .with("sequence", self.sequence.to_string())
            .hidden()
            .with_some("start", (!start.is_empty()).then_some(start));
        let cycle = match solved.search {
            Search::Found(cycle) => cycle,
            Search::Stopped { walked, cause } => {
                return Solution::not_found(solved.claim.method, walked, cause, details);
            }
        };

        // The period stands even if the budget ends before the extras are done.
        let budget = &options.budget().without_time_limit();
        let cheap = cycle.length_within(if solved.claim.method == "closed-form" {
            MAX_PATTERN
        } else {
            MOST_COUNTED
        });
        let terms = cheap.map(|length| self.rules.prefix(self.sequence, length, budget)).transpose()?;
        let pattern = terms.as_ref().and_then(|terms| match self.sequence {
            Sequence::Values => cycle.pattern(terms),
            Sequence::Outcomes => cycle.pattern(terms.iter().map(|&term| if term == 0 { 'P' } else { 'N' })),
        });
        if self.sequence == Sequence::Values {
            details = details.and(self.value_facts(&cycle, terms.as_deref()));
        }
        if let Some(additive) = self.rules.additive().filter(|_| !options.has(&MISERE)) {
            details = details.and(additive_facts(&additive, additive.duality(budget)?));
        }
        if let Some(n) = nth {
            let known = self.rules.nth_losing(&n, options.budget());
            details =
                details.and(further("nth_p", known.map(|known| known.map(Datum::from)), &solved.claim)?);
        }
        let proved = solved.claim.status == Status::Proved;
        details = details.and(certify_as_asked(
            self.rules.certificate(self.sequence, &cycle).filter(|_| proved),
            options,
        )?);
        Ok(Solution::new(solved.claim, Some(Periodicity::of(cycle, pattern)), details))
    }
}

impl Finite {
    /// The largest value, and how often each value occurs in a period.
    fn value_facts(&self, cycle: &Cycle, terms: Option<&[u32]>) -> Facts {
        let bipartite = cycle.period == 2_u8.into() && !cycle.preperiod.is_zero();
        let facts =
            Facts::new().with("bipartite", bipartite).shown_as(if bipartite { "ultimately" } else { "" });
        let Some(terms) = terms else {
            let additive = self.rules.additive().filter(|_| self.rules.addition() == Addition::Xor);
            let Some(counts) = additive.map(|additive| additive.counts()) else { return facts };
            return facts.with("max", 3).and(with_counts(counts.to_vec())).with("counts_status", "formula");
        };
        let max = terms.iter().copied().max().unwrap_or(0);
        let mut counts = vec![0_u64; max as usize + 1];
        let preperiod = usize::try_from(&cycle.preperiod).unwrap_or(0);
        terms[preperiod..].iter().for_each(|&value| counts[value as usize] += 1);
        facts.with("max", max).and(with_counts(counts.into_iter().map(UBig::from).collect()))
    }
}

fn with_counts(counts: Vec<UBig>) -> Facts {
    let wording = format!("{} of the values from 0 up, in a period", Datum::from(counts.clone()));
    let facts = Facts::new().with("counts", counts);
    if wording.len() < 200 { facts.shown_as(wording) } else { facts }
}

fn additive_facts(additive: &Additive, duality: Known<bool>) -> Facts {
    let regime = if additive.regime() == Regime::Linear { "linear" } else { "quadratic" };
    let verdict = if duality.value { "holds" } else { "fails" };
    let grounds = match duality.claim.status {
        Status::Proved => "checked on a whole period",
        _ => "by the formulas; conjectured in general",
    };
    Facts::new()
        .with("regime", regime)
        .shown_as(format!("{regime}: an additive set with N = {}", additive.run()))
        .with("run", additive.run().clone())
        .hidden()
        .with("duality", Facts::new().with("holds", duality.value).and(duality.claim.facts()))
        .shown_as(format!("{verdict} between wall and sink ({grounds})"))
}

/// A further answer, with a status of its own where that is weaker than the main one.
pub(super) fn further(key: &'static str, answer: Result<Known<Datum>>, main: &Claim) -> Result<Facts> {
    let known = answer.or_else(|error| Claim::stopped("search", error).map(|claim| claim.of(Datum::Null)))?;
    let facts = Facts::new().with(key, known.value);
    Ok(if known.claim.status == main.status {
        facts
    } else {
        facts.with(format!("{key}_status"), known.claim.status.to_string())
    })
}

/// Whether a certificate is asked for. A path that cannot be written fails before the search, not after.
pub(super) fn wants_certificate(options: &Options) -> Result<bool> {
    Ok(options.path(&CERTIFICATE).map(mexlab_core::file::check_writable).transpose()?.is_some())
}

/// Writes the certificate if one is asked for, or says why there is none.
pub(super) fn certify_as_asked(certificate: Option<Certificate>, options: &Options) -> Result<Facts> {
    const TOO_LONG: &str = "no certificate is written: the sequence is too long to check by walking it";
    let Some(path) = options.path(&CERTIFICATE) else { return Ok(Facts::new()) };
    Ok(match certificate {
        Some(certificate) => {
            certificate.save(path).map(|()| Facts::new().with("certificate", path.display().to_string()))?
        }
        None => Facts::new()
            .with("certificate", Datum::Null)
            .shown_as(TOO_LONG)
            .with("certificate_note", TOO_LONG)
            .hidden(),
    })
}

impl Values for Finite {
    fn layout(&self, options: &Options) -> Result<Layout> {
        let kind = if self.sequence == Sequence::Values { Kind::NimValues } else { Kind::Outcomes };
        Layout::line(kind, self.rules.first_heap(), options)
    }

    fn stream(&self, layout: &Layout, options: &Options, sink: &mut Sink) -> Result<Claim> {
        self.rules.stream(self.sequence, &layout.first[0], layout.len(), options.budget(), sink)
    }

    fn method(&self, _: &Layout) -> &'static str {
        "bit-parallel"
    }
}

impl Play for Finite {
    fn play(&self, position: &[Text], options: &Options) -> Result<Verdict> {
        let heaps = play::heaps(position)?;
        if self.rules.start().is_empty() {
            if self.rules.is_sink() {
                return play::of_sum(&self.rules, &heaps, options);
            }
            return play::of_tame_sum(&self.rules, &self.rules.clone().misere(false), &heaps, options);
        }
        // With a starting pattern a move may pass below 0, into the pattern, so heaps do not add.
        let [heap] = &heaps[..] else {
            return Err(Error::input("a game with a starting pattern is played on one heap"));
        };
        let known = self.rules.winning_targets(heap, options.budget())?;
        Ok(Verdict {
            outcome: Some(Outcome::impartial(known.value.is_empty())),
            moves: Moves::Impartial(known.value.into_iter().map(|target| Datum::list([target])).collect()),
            ..Verdict::new(known.claim, vec![heap.clone()])
        })
    }
}

//! Gale's subset take-away, on any simplicial complex.

use std::fmt;

use mexlab_boards::takeaway::{Complex, Search, linear_extensions};
use mexlab_core::{Budget, Claim, Datum, Error, Facts, Outcome, Result, Text};
use mexlab_search::dag::Dag;

use super::searched;
use crate::{
    Options, Solution, Verdict,
    flags::{Flag, OUTCOMES},
    registry::Entry,
    ruleset::{Narrator, Play, Ruleset, Solve, Unfold, serves},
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
    flags: &[&EXTENSIONS, &OUTCOMES],
    build: |arguments, _| match arguments.optional(["n", "k"])? {
        [Some(n), k] => {
            let n = n.bounded("n", 1, 64)?;
            Ok(Box::new(Game(Some((n as usize, k.map_or(Ok(n - 1), |k| k.bounded("k", 0, n))? as usize)))))
        }
        [None, Some(k)] => Err(k.error("the argument `n` is missing")),
        [None, None] => Ok(Box::new(Game(None))),
    },
}];

/// The n and k of the start, if there is one.
struct Game(Option<(usize, usize)>);

/// The names of the vertices.
struct Names(Vec<String>);

impl Names {
    /// A set as `123`, or as `{1,10}` where some name is longer than a character.
    fn of(&self, set: u64) -> String {
        let members: Vec<&str> =
            self.0.iter().zip(0..).filter(|(_, at)| set >> at & 1 == 1).map(|(name, _)| &**name).collect();
        if self.0.iter().all(|name| name.chars().count() == 1) {
            members.concat()
        } else {
            format!("{{{}}}", members.join(","))
        }
    }

    fn set(&self, members: &[&str]) -> Option<u64> {
        members
            .iter()
            .try_fold(0, |set, member| Some(set | 1 << self.0.iter().position(|name| name == member)?))
    }

    fn all(&self, sets: impl IntoIterator<Item = u64>) -> Vec<String> {
        sets.into_iter().map(|set| self.of(set)).collect()
    }
}

/// Adds the sets in `text`, each as its members: `123 34`, `{1,10} {2}` or `[[1,2],[2,3]]`.
fn read_sets(text: Text, visit: &mut dyn FnMut(Text, Vec<&str>) -> Result<()>) -> Result<()> {
    for word in text.split(&[' ', ',', ';', '\n'])?.into_iter().filter(|word| !word.is_empty()) {
        let members: Vec<&str> = match word.inside_brackets() {
            Some(inside) if inside.as_str().contains(['{', '[', '(']) => {
                read_sets(inside, visit)?;
                continue;
            }
            Some(inside) => inside
                .as_str()
                .split([' ', ',', '\n', '\'', '"'])
                .filter(|member| !member.is_empty())
                .collect(),
            None => word.as_str().matches(|_| true).collect(),
        };
        if members.is_empty() || !members.iter().all(|member| member.chars().all(char::is_alphanumeric)) {
            return Err(word.error(format!("`{word}` is no set")).with_help("write sets like 123 or {1,10}"));
        }
        visit(word, members)?;
    }
    Ok(())
}

fn each_set(position: &[Text], mut visit: impl FnMut(Text, Vec<&str>) -> Result<()>) -> Result<()> {
    position.iter().try_for_each(|&part| {
        part.inline_or_file(|text| text.content_lines().try_for_each(|line| read_sets(line, &mut visit)))
    })
}

/// A position, with the sets that were named to reach it from a start.
struct Position {
    complex: Complex,
    names: Names,
    named: Option<Vec<u64>>,
}

impl Position {
    /// The operands that read back as this, or as what is left after naming `face`.
    fn written(&self, face: Option<u64>) -> Vec<String> {
        match &self.named {
            Some(named) => self.names.all(named.iter().copied().chain(face)),
            None => {
                let left = face.map_or(self.complex.clone(), |face| self.complex.without(face));
                searched::operands(self.names.all(left.facets().iter().copied()))
            }
        }
    }
}

impl Game {
    fn read(&self, position: &[Text]) -> Result<Position> {
        let Some((n, k)) = self.0 else {
            return Self::read_complex(position).map(|(complex, names)| Position {
                complex,
                names,
                named: None,
            });
        };
        if n >= 8 && k >= 3 && position.is_empty() {
            return Err(Error::input(
                "the start with n of 8 or more is past any search: it has about 10^18 positions",
            ));
        }
        let (mut complex, names) =
            (Complex::skeleton(n, k)?, Names((1..=n).map(|name| name.to_string()).collect()));
        let mut named = Vec::new();
        each_set(position, |word, members| {
            if n > 9 && members.len() > 1 && word.inside_brackets().is_none() {
                return Err(word.error("with more than 9 elements, write a set in braces, like {1,10}"));
            }
            let set = names.set(&members).ok_or_else(|| word.error(format!("the elements are 1 to {n}")))?;
            if !complex.holds(set) {
                return Err(word.error(format!(
                    "`{word}` may not be named: it is too large, or contains an earlier set"
                )));
            }
            complex = complex.without(set);
            named.push(set);
            Ok(())
        })?;
        Ok(Position { complex, names, named: Some(named) })
    }

    fn read_complex(position: &[Text]) -> Result<(Complex, Names)> {
        if searched::is_empty(position) {
            return Ok((Complex::new(Vec::new())?, Names(Vec::new())));
        }
        let mut sets: Vec<Vec<String>> = Vec::new();
        each_set(position, |word, members| {
            if (1..members.len().min(64)).any(|at| members[..at].contains(&members[at])) {
                return Err(word
                    .error(format!("`{word}` repeats a vertex"))
                    .with_help("write long names in braces, like {1,11}"));
            }
            sets.push(members.into_iter().map(str::to_owned).collect());
            Ok(())
        })?;
        let mut names = sets.concat();
        names.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        names.dedup();
        match names.len() {
            0 => {
                return Err(Error::input("the position is missing")
                    .with_help("give maximal faces such as 123 34, or write takeaway(n)"));
            }
            65.. => return Err(Error::input("the complex is past the limit of 64 vertices")),
            _ => {}
        }
        let bits = |set: &Vec<String>| {
            names.iter().zip(0..).map(|(name, at)| u64::from(set.contains(name)) << at).sum()
        };
        Ok((Complex::new(sets.iter().map(bits).collect())?, Names(names)))
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            None => f.write_str("takeaway"),
            Some((n, k)) if k + 1 == n => write!(f, "takeaway({n})"),
            Some((n, k)) => write!(f, "takeaway({n}, {k})"),
        }
    }
}

impl Ruleset for Game {
    serves!(solve, play, narrator, unfold);
}

impl Unfold for Game {
    fn unfold(&self, position: Text, budget: &Budget) -> Result<Dag> {
        self.read(&[position])?.complex.unfold(budget)
    }
}

impl Play for Game {
    fn play(&self, position: &[Text], options: &Options) -> Result<Verdict> {
        let position = self.read(position)?;
        let Position { complex, names, named } = &position;
        let (mut search, mut faces) = (Search::new(complex, options.budget()), Vec::new());
        let verdict = searched::verdict("search", position.written(None), |verdict| {
            // The winner comes first, since it often costs far less than the value.
            let losing = search.loses(complex)?;
            searched::decide(verdict, losing);
            for face in complex.faces().into_iter().filter(|_| !losing) {
                if search.loses(&complex.without(face))? {
                    faces.push(face);
                    searched::add_move(verdict, names.of(face).into(), format!("name {}", names.of(face)));
                }
            }
            verdict.value =
                (losing || !options.has(&OUTCOMES)).then(|| search.nim_value(complex)).transpose()?.into();
            Ok(())
        })?;
        let stars = names.all(complex.binary_stars().into_iter().map(|[x, y]| 1 << x | 1 << y));
        let (plain, reduced) =
            (stars.is_empty(), names.all(complex.clone().reduced().facets().iter().copied()));
        let details = Facts::new()
            .with("faces", names.all(complex.facets().iter().copied()))
            .hidden_if(named.is_none())
            .with("binary_stars", stars)
            .hidden_if(plain)
            .with("reduced", reduced)
            .hidden_if(plain);
        let details = details.and(searched::searched(search.searched(), &verdict.claim));
        let reached = faces.iter().map(|&face| position.written(Some(face)));
        Ok(searched::reaching(Verdict { details, ..verdict }, Some(reached)))
    }
}

impl Narrator for Game {
    fn verb(&self) -> &'static str {
        "name"
    }

    fn any_move(&self, position: &[Text]) -> Result<Option<String>> {
        self.read(position)
            .map(|position| position.complex.facets().first().map(|&face| position.names.of(face)))
    }

    fn after(&self, position: &[Text], name: Text) -> Result<(Vec<String>, bool)> {
        let (position, mut sets) = (self.read(position)?, Vec::new());
        read_sets(name, &mut |_, members| {
            sets.push(position.names.set(&members));
            Ok(())
        })?;
        match sets[..] {
            [Some(face)] if position.complex.holds(face) => Ok((position.written(Some(face)), false)),
            _ => Err(name.error("that is not one set that may be named")),
        }
    }
}

impl Solve for Game {
    fn solve(&self, options: &Options) -> Result<Solution> {
        let (n, k) = self.0.ok_or_else(|| {
            Error::input("`solve` needs the size of the set").with_help("write takeaway(n)")
        })?;
        let extensions = || linear_extensions(n, options.budget());
        if options.has(&EXTENSIONS) {
            return Ok(Solution::new(
                Claim::proved("table"),
                None,
                Facts::new().with("linear_extensions", extensions()?),
            ));
        }
        let Position { complex: start, names, .. } = self.read(&[])?;
        let mut search = Search::new(&start, options.budget());
        let (mut openings, mut lines, mut won) = (Vec::<Datum>::new(), Vec::new(), false);
        let mut open = |size: usize| {
            let (opening, mut replies) = (u64::MAX >> (64 - size), Vec::new());
            let left = start.without(opening);
            let losing = search.loses(&left)?;
            won |= losing;
            // Seven elements leave time only for the winner of each opening.
            let full = !options.has(&OUTCOMES) && (n < 7 || k < 3);
            for face in left.faces().into_iter().filter(|_| full && !losing) {
                replies.extend(search.loses(&left.without(face))?.then(|| names.of(face)));
            }
            let said = if losing {
                "wins".to_owned()
            } else if full {
                format!("loses to {}", replies.join(" "))
            } else {
                "loses".to_owned()
            };
            lines.push(format!("{} {said}", names.of(opening)));
            let value = full.then(|| search.nim_value(&left)).transpose()?;
            let facts = Facts::new()
                .with("size", size)
                .with("outcome", Outcome::impartial(losing))
                .with("value", value);
            openings.push(facts.with("replies", full.then_some(replies)).into());
            Ok(())
        };
        let finished: Result<()> = (1..=k).try_for_each(&mut open);
        let outcome = (won || finished.is_ok()).then(|| Outcome::impartial(!won));
        let claim =
            finished.map(|()| Claim::proved("search")).or_else(|error| Claim::stopped("search", error))?;
        let facts = Facts::new()
            .with("outcome", outcome)
            .shown_as(outcome.map_or("", Outcome::explained))
            .with_some("conjecture_holds", outcome.map(|_| won != n.is_multiple_of(k + 1)))
            .with("openings", openings)
            .shown_as(lines.join("\n"))
            .with_some("linear_extensions", (n < 7).then(extensions).transpose()?)
            .and(searched::searched(search.searched(), &claim));
        Ok(Solution::new(claim, None, facts))
    }
}

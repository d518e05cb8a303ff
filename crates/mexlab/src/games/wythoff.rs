//! Wythoff Nim and its relatives.

mod entries;
mod solve;

use std::fmt;

use mexlab_boards::{
    grid,
    wythoff::{Goal, Method, Pair, Restriction, Wythoff, mex},
};
use mexlab_core::{
    Budget, Claim, Datum, Error, Facts, IBig, Outcome, Player, Result, Sink, Terms, Text, UBig,
};

pub(super) use self::entries::ENTRIES;
use super::{boxes, tabled};
use crate::{
    Kind, Layout, Options, Verdict,
    flags::METHOD,
    ruleset::{Play, Referee, Ruleset, Values, serves},
};

/// The boards for which `play` gives a reply, when the second player picks one.
const MOST_BOARDS: u64 = 24;
/// `play` tries for a nim-value only at heaps below this.
const MOST_VALUED: u32 = 5000;

#[derive(Clone, Copy)]
enum Way {
    Own(Method),
    Mex(mex::Algorithm, &'static str),
}

struct Game {
    rules: Wythoff,
    name: String,
    way: Way,
}

fn pair(heaps: &[UBig]) -> Pair {
    [0, 1].map(|side| heaps[side].clone().into())
}

impl Game {
    fn build(rules: Wythoff, name: String, options: &Options) -> Result<Box<dyn Ruleset>> {
        let ways = [
            ("auto", Way::Own(Method::Auto)),
            ("closed-form", Way::Own(Method::Formula)),
            ("table", Way::Own(Method::Table)),
            ("mex1", Way::Mex(mex::Algorithm::Count, "mex1")),
            ("mex2", Way::Mex(mex::Algorithm::Index, "mex2")),
            ("mex3", Way::Mex(mex::Algorithm::Difference, "mex3")),
        ];
        Ok(Box::new(Self { rules, name, way: options.choice(&METHOD, &ways)?.unwrap_or(ways[0].1) }))
    }

    fn method(&self) -> Result<Method> {
        match self.way {
            Way::Own(method) => Ok(method),
            Way::Mex(..) => Err(Error::input("the mex algorithms go with `values --pairs`")),
        }
    }

    fn stream_pairs(&self, layout: &Layout, budget: &Budget, sink: &mut Sink) -> Result<Claim> {
        let last = tabled::last_heap(layout);
        let Way::Mex(algorithm, method) = self.way else {
            let losing = self.rules.losing(&Goal::Index(last.into()), self.method()?, budget)?;
            tabled::stream_data(layout, budget, sink, |n| {
                Ok(Datum::list(losing.value.pair(&n.clone().into())))
            })?;
            return Ok(losing.claim);
        };
        let sizes = match self.rules {
            Wythoff::Restricted { by: Restriction::Shifted(Some(_)), .. } => None,
            Wythoff::Restricted { m, p, .. } => self.rules.formula().map(|formula| formula.claim.of([m, p])),
            _ => None,
        };
        let sizes = sizes
            .ok_or_else(|| Error::input(format!("the mex algorithms do not give the pairs of {self}")))?;
        let (count, mut index) = (u64::try_from(last + 1_u8).unwrap_or(u64::MAX), UBig::ZERO);
        mex::pairs(algorithm, sizes.value, count, budget, |pair| {
            index += 1_u8;
            if index > layout.first[0] { sink(Terms::Data(&[Datum::list(pair)])) } else { Ok(()) }
        })?;
        let mut claim = sizes.claim;
        claim.method = method;
        Ok(claim)
    }

    fn stream_box(&self, layout: &Layout, budget: &Budget, sink: &mut Sink) -> Result<Claim> {
        let last = boxes::last(layout);
        if layout.kind == Kind::Outcomes {
            let losing = self.rules.losing(&Goal::Position(pair(&last)), self.method()?, budget)?;
            boxes::stream_sparse(layout, budget, sink, |x| losing.value.partners(&x.clone().into()))?;
            return Ok(losing.claim);
        }
        if self.method()? == Method::Formula {
            return Err(
                Error::input("the formula gives no nim-values").with_help("add --outcomes or --pairs")
            );
        }
        let grid = boxes::grid(layout)
            .map_err(|error| error.with_help("--outcomes and --pairs reach much further"))?;
        grid.admit(4.0 * grid::cells(&last), budget)?;
        grid.nim_values(&self.rules.board(&last, budget)?, budget, sink).map(|()| Claim::proved("table"))
    }

    /// The verdict when the second player picks the board.
    fn before_the_choice(&self, [m, p]: [u64; 2], heaps: &[UBig], budget: &Budget) -> Result<Verdict> {
        let (from, method) = (pair(heaps), self.method()?);
        let losing = self.rules.losing(&Goal::Position(from.clone()), method, budget)?;
        let loses = losing.value.partners(&from[0]).contains(&from[1]);
        let mut verdict = Verdict {
            outcome: Some(Outcome::impartial(loses)),
            ..Verdict::new(losing.claim, heaps.to_vec())
        };
        if loses {
            // Pair n loses on the board with l = -n, and its mirror image with l = n, modulo p.
            let l = ((&from[0] - &from[1]) / IBig::from(m) % IBig::from(p) + p) % p;
            let details = Facts::new().with("l", l).shown_as(format!("the second player picks l = {l}"));
            return Ok(Verdict { moves: crate::Moves::Impartial(Vec::new()), details, ..verdict });
        }
        let (mut replies, mut lines) = (Vec::new(), Vec::new());
        for l in 0..p.min(MOST_BOARDS) {
            let board = Wythoff::Restricted { m, p, by: Restriction::Shifted(Some(l)) };
            if board.holds(&from) {
                let known = board.decide(&from, method, budget)?;
                lines.extend(
                    known.value.moves.first().map(|to| format!("if l = {l}, to {}", Datum::from(to.clone()))),
                );
                replies.push(Facts::new().with("l", l).with("moves", known.value.moves));
                verdict.claim = verdict.claim.and(known.claim);
            }
        }
        let details = Facts::new().with("replies", replies).shown_as(lines.join("\n"));
        Ok(Verdict { details, all_moves: p <= MOST_BOARDS, ..verdict })
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

impl Ruleset for Game {
    serves!(solve, values, play);

    fn as_referee(&self) -> Option<&dyn Referee> {
        self.rules.has_nim_values().then_some(self)
    }
}

impl Values for Game {
    fn layout(&self, options: &Options) -> Result<Layout> {
        boxes::pairs_or_box(
            if self.rules.has_nim_values() { Kind::NimValues } else { Kind::Outcomes },
            options,
        )
    }

    fn stream(&self, layout: &Layout, options: &Options, sink: &mut Sink) -> Result<Claim> {
        if layout.kind == Kind::Pairs {
            return self.stream_pairs(layout, options.budget(), sink);
        }
        let mut done = 0;
        self.stream_box(layout, options.budget(), &mut |terms| {
            let holds = |at: usize| self.rules.holds(&pair(&boxes::heaps_at(layout, done + at as u64)));
            // A block lies in one line, whose cells off the board come first.
            let sent = if holds(0) {
                sink(terms)
            } else {
                let cell = |at| if holds(at) { terms.get(at) } else { boxes::no_position() };
                sink(Terms::Data(&(0..terms.len()).map(cell).collect::<Vec<_>>()))
            };
            done += terms.len() as u64;
            sent
        })
    }
}

impl Play for Game {
    fn play(&self, position: &[Text], options: &Options) -> Result<Verdict> {
        let (heaps, budget) = (boxes::position(position, 2)?, options.budget());
        let from = pair(&heaps);
        if !self.rules.holds(&from) {
            return Err(Error::input(format!(
                "({}, {}) is in the corner that this board lacks",
                from[0], from[1]
            )));
        }
        if let Wythoff::Restricted { m, p, by: Restriction::Shifted(None) } = self.rules {
            return self.before_the_choice([m, p], &heaps, budget);
        }
        let known = self.rules.decide(&from, self.method()?, budget)?;
        let losing = known.value.losing;
        let verdict = boxes::verdict(&heaps, known);
        if self.rules.has_nim_values() {
            let small = heaps.iter().all(|heap| *heap < MOST_VALUED.into());
            return if small {
                boxes::valued(verdict, &self.rules.board(&heaps, budget)?, &heaps, options)
            } else {
                Ok(verdict)
            };
        }
        if !losing {
            return Ok(verdict);
        }
        let targets = self
            .rules
            .losing(&Goal::Position(from.clone()), self.method()?, budget)?
            .value
            .targets(&from, budget)?
            .0;
        Ok(Verdict {
            details: Facts::new().with("forbid", Datum::list(targets.into_iter().map(Vec::<IBig>::from))),
            ..verdict
        })
    }
}

impl Referee for Game {
    fn options(&self, position: &[UBig], _: Player, budget: &Budget) -> Result<Vec<Vec<UBig>>> {
        grid::options(&self.rules.board(position, budget)?, position, budget)
    }
}

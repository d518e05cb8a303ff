//! Vector subtraction games.

mod plane;

use std::fmt;

use mexlab_boards::vector::{Method, Vector};
use mexlab_core::{Arguments, Budget, Claim, Error, Player, Result, Sink, Text, UBig};
use mexlab_heaps::finite::Subtraction;

use self::plane::{COLUMN, RADIUS, ROW, SCHEME, SEGMENTS};
use super::{boxes, subtraction};
use crate::{
    Kind, Layout, Options, Verdict,
    flags::{HORIZON, METHOD, OUTCOMES},
    registry::Entry,
    ruleset::{Play, Referee, Ruleset, Values, serves},
};

pub(super) const ENTRIES: &[Entry] = &[Entry {
    name: "vector",
    form: "vector((2,1),(1,3))",
    summary: "subtraction of tuples, in any dimension",
    rules: "A position is a tuple of heaps, and a move subtracts one of the given tuples, leaving no heap negative. \
            Who cannot move loses. The definitions of colouring schemes and segments are reconstructed.",
    source: "Larsson, Saha and Yokoo, arXiv 2307.12458",
    methods: &[
        ("bit-parallel", "outcomes, 64 to a word"),
        ("table", "the mex rule, one position at a time"),
        ("closed-form", "two moves, parallel moves and the solved three-move games, at any size"),
    ],
    examples: &[
        "mexlab play 'vector((2,1),(1,3))' 10^18 10^18+3",
        "mexlab solve 'vector((2,0),(0,3),(1,1))' --row 10",
        "mexlab values 'vector((1,2),(2,3),(3,1))' --to 99 --outcomes --summary --plot mosaic.png",
    ],
    flags: &[&OUTCOMES, &METHOD, &ROW, &COLUMN, &SCHEME, &SEGMENTS, &RADIUS, &HORIZON],
    build,
}];

/// Adds the tuples in a list, which may stand in brackets of its own.
fn read_moves(text: Text, moves: &mut Vec<Vec<UBig>>) -> Result<()> {
    let nested = |inside: &Text| {
        inside.as_str().starts_with(['(', '[', '{']) && inside.as_str().ends_with([')', ']', '}'])
    };
    let list = text.inside_brackets().filter(nested).unwrap_or(text);
    let separators: &[char] =
        if nested(&list) || list.as_str().starts_with('(') { &[',', ';', ' ', '\n'] } else { &[';', '\n'] };
    list.split(separators)?
        .into_iter()
        .filter(|typed| !typed.is_empty())
        .try_for_each(|typed| add_move(typed, moves))
}

fn add_move(typed: Text, moves: &mut Vec<Vec<UBig>>) -> Result<()> {
    let step = typed.sequence("a part of a move")?;
    if step.iter().all(UBig::is_zero) {
        return Err(typed.error("a move must take something"));
    }
    if let Some(first) = moves.first().filter(|first| first.len() != step.len()) {
        return Err(typed.error(format!(
            "this move has {} parts, and the first has {}",
            step.len(),
            first.len()
        )));
    }
    moves.push(step);
    Ok(())
}

fn build(arguments: Arguments, options: &Options) -> Result<Box<dyn Ruleset>> {
    let (text, mut moves) = (arguments.all().unnamed(), Vec::new());
    if let Some(mut source) = text.named_file()? {
        for row in source.rows() {
            // A bare row is one move, whatever separates its parts.
            if row.as_str().contains(['(', '[', '{']) {
                read_moves(row, &mut moves)?
            } else {
                add_move(row, &mut moves)?
            }
        }
    } else {
        read_moves(text, &mut moves)?;
    }
    if moves.is_empty() {
        return Err(text.error("the game needs a move").with_help("write vector((2,1),(1,3))"));
    }
    let rules = Vector::new(moves).map_err(|error| text.locate(error))?;
    if let Some(flag) =
        [ROW, COLUMN, SCHEME, SEGMENTS, RADIUS].iter().find(|flag| options.has(flag) && rules.heaps() != 2)
    {
        return Err(Error::input(format!("--{} is for games on two heaps", flag.name)));
    }
    if rules.heaps() == 1 {
        return subtraction::build(Subtraction::new(rules.moves().concat())?, options);
    }
    let methods = [
        ("auto", Method::Auto),
        ("bit-parallel", Method::BitParallel),
        ("table", Method::Table),
        ("closed-form", Method::Formula),
    ];
    Ok(Box::new(Game { rules, method: options.choice(&METHOD, &methods)?.unwrap_or(Method::Auto) }))
}

struct Game {
    rules: Vector,
    method: Method,
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rules.fmt(f)
    }
}

impl Ruleset for Game {
    serves!(solve, values, play, referee);
}

impl Values for Game {
    fn layout(&self, options: &Options) -> Result<Layout> {
        boxes::layout(Kind::NimValues, self.rules.heaps(), 0, options)
    }

    fn method(&self, layout: &Layout) -> &'static str {
        if layout.kind == Kind::Outcomes && self.method != Method::Table { "bit-parallel" } else { "table" }
    }

    fn stream(&self, layout: &Layout, options: &Options, sink: &mut Sink) -> Result<Claim> {
        if layout.kind == Kind::Outcomes {
            return self.rules.outcomes(
                [&layout.first, &boxes::last(layout)],
                self.method,
                options.budget(),
                sink,
            );
        }
        if !matches!(self.method, Method::Auto | Method::Table) {
            return Err(Error::input("this method gives no nim-values").with_help("add --outcomes"));
        }
        let grid = boxes::grid(layout).map_err(|error| error.with_help("--outcomes reaches much further"))?;
        grid.nim_values(&self.rules, options.budget(), sink).map(|()| Claim::proved("table"))
    }
}

impl Play for Game {
    fn play(&self, position: &[Text], options: &Options) -> Result<Verdict> {
        let position = boxes::position(position, self.rules.heaps())?;
        let verdict = boxes::verdict(&position, self.rules.decide(&position, self.method, options.budget())?);
        boxes::valued(verdict, &self.rules, &position, options)
    }
}

impl Referee for Game {
    fn options(&self, position: &[UBig], _: Player, _: &Budget) -> Result<Vec<Vec<UBig>>> {
        Ok(self.rules.options_of(position))
    }
}

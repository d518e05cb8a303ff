//! The map of a family in two variables, a tile at a time.
//!
//! A cell of a tile stands for a square of members, and one of those is solved. It is drawn from the square by a
//! hash, since corners that are all multiples of the step would have a common divisor, and so be unlike the rest.
//! Small subtraction games go to the bulk kernels, large ones to the search on runs, and any other game to `solve`.

use std::{hash::BuildHasher, time::Duration};

use mexlab_checker::{Convention, outcome};
use mexlab_core::{
    Budget, Datum, Error, IBig, Result, Source, Status, Text, UBig,
    expr::{Expr, Names},
};
use mexlab_heaps::{
    bulk::{Bulk, Findings, Property, Question, Rules, Run, Variant},
    partizan::{Class, sides},
};
use mexlab_runs::{Found, Solver};
use mexlab_survey::family::Template;
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::{Value, json};

use super::question::shown;
use crate::{
    Options,
    commands::{prove::members, survey::name_and_list, verbs::solve},
    flags::{MISERE, OUTCOMES},
};

const LARGEST_TILE: usize = 256;

/// The cells that one thread solves in a row.
const BATCH: usize = 2048;

/// The largest move for the bulk kernels, and the heaps for which they may walk a game.
const LARGEST_WALKED: usize = 1 << 14;
const MOST_HEAPS: u64 = 1 << 22;

/// What a member gets of the search on runs, or of `solve`. One that needs more is left undecided.
const WORK_ON_RUNS: u64 = 1500;
const TIME_FOR_OTHER: Duration = Duration::from_millis(5);

/// What a colour may be computed from, after the two variables.
const NUMBERS: [&str; 2] = ["preperiod", "period"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Tile {
    template: String,
    colour: String,
    /// The least values of the variables, and the side of a cell, in decimal.
    corner: [String; 2],
    step: String,
    /// The cells along each side.
    size: usize,
}

/// A family of subtraction games: each side's moves as expressions.
struct Sets {
    sides: Vec<Vec<Expr>>,
    question: Question,
}

struct Family<'a> {
    template: Text<'a>,
    variables: Vec<String>,
    sets: Option<Sets>,
}

/// What became of a cell.
#[derive(Clone)]
enum Cell {
    NoMember,
    Undecided,
    Solved { numbers: [IBig; 2], class: Option<usize> },
}

fn class_number(name: &str) -> Option<usize> {
    Property::CLASSES.iter().position(|class| *class == name)
}

impl<'a> Family<'a> {
    fn read(template: Text<'a>, options: &Options) -> Result<Self> {
        let (name, list) = name_and_list(template)?;
        let is_of_sets = matches!(name, "sub" | "sink" | "partizan");
        let variables =
            if is_of_sets { Template::variables_of(list)? } else { Template::parameters_of(template) };
        if variables.len() != 2 {
            let error =
                template.error(format!("a map needs two variables, and this has {}", variables.len()));
            return Err(error.with_help("put numbers for the others, as in a,b,1000 or 7,9:c,d"));
        }
        let sides = sides(list).unwrap_or_else(|| vec![list]);
        let variant = match (name, sides.len()) {
            _ if !is_of_sets || list.as_str().contains("..") => None,
            ("sink", 1) => Some(Variant::Sink),
            ("sink", _) | (_, 3..) => None,
            (_, 1) => Some(Variant::Wall),
            _ => Some(Variant::Partizan),
        };
        let names = Vec::from_iter(variables.iter().map(String::as_str));
        let side = |side: &Text| {
            let moves = side.inside_brackets().unwrap_or(*side).split(&[',', ';'])?;
            moves.into_iter().map(|size| Expr::parse(size, &Names::variables(&names))).collect()
        };
        let sets = variant.map(|variant| {
            let question = variant.question(options.has(&OUTCOMES), options.has(&MISERE), MOST_HEAPS);
            sides.iter().map(side).collect::<Result<_>>().map(|sides| Sets { sides, question })
        });
        Ok(Self { template, sets: sets.transpose()?, variables })
    }

    fn solved(&self, points: &[[IBig; 2]], options: &Options) -> Result<Vec<Cell>> {
        let Some(sets) = &self.sets else {
            return points
                .iter()
                .map(|point| options.budget().check().map(|()| self.by_solve(point, options)))
                .collect();
        };
        let mut cells = vec![Cell::NoMember; points.len()];
        // Each small game is its cell and the ends of its two sides among all moves.
        let (mut small, mut moves) = (Vec::new(), Vec::new());
        for (at, point) in points.iter().enumerate() {
            let start = moves.len();
            match sets.small_moves(point, &mut moves) {
                Some(true) => small.push((at, [start, start + sets.sides[0].len(), moves.len()])),
                other => {
                    moves.truncate(start);
                    cells[at] =
                        if other.is_none() { sets.by_runs(point, options.budget())? } else { Cell::NoMember };
                }
            }
        }
        let run = |&(_, [start, middle, end]): &(usize, [usize; 3])| {
            Run::from(Rules { moves: &moves[start..middle], right: &moves[middle..end], start: None })
        };
        let runs: Vec<Run> = small.iter().map(run).collect();
        let mut found = Findings::default();
        Bulk::new(sets.question).solve(&runs, &mut found, options.budget())?;
        for ((at, _), found) in small.iter().zip(found.each()) {
            cells[*at] = found.map_or(Cell::Undecided, |found| {
                let class =
                    || class_number(Class::of(|wanted| found.outcomes().any(|own| own == wanted)).name());
                Cell::Solved {
                    numbers: [found.preperiod, found.period].map(IBig::from),
                    class: (sets.sides.len() > 1).then(class).flatten(),
                }
            });
        }
        Ok(cells)
    }

    fn ruleset(&self, point: &[IBig; 2]) -> String {
        members::ruleset(self.template, &self.variables, point)
    }

    /// The family to prove. A fixed last move leaves only finitely many members, so it becomes a variable.
    fn general(&self) -> String {
        let is_new = |letter: &&str| !self.variables.iter().any(|own| own == letter);
        let letter = ["c", "n", "m"].into_iter().find(is_new).unwrap_or_default();
        let (typed, closing) = (self.template.as_str(), [')', '}', ']', ' ']);
        let inside = typed.trim_end_matches(closing);
        match inside.rsplit_once(',') {
            Some((before, last))
                if self.sets.is_some() && Source::new(last).text().natural("a move").is_ok() =>
            {
                format!("{before},{letter}{}", &typed[inside.len()..])
            }
            _ => typed.to_owned(),
        }
    }

    fn by_solve(&self, point: &[IBig; 2], options: &Options) -> Cell {
        let options = options.clone().within(options.budget().at_most(TIME_FOR_OTHER));
        let Ok(solution) = solve(&self.ruleset(point), &options) else { return Cell::NoMember };
        match (solution.preperiod(), solution.period(), solution.claim.status) {
            (Some(preperiod), Some(period), Status::Proved) => Cell::Solved {
                numbers: [preperiod, period].map(|number| number.clone().into()),
                class: solution.details.get("class").and_then(Datum::as_str).and_then(class_number),
            },
            _ => Cell::Undecided,
        }
    }
}

impl Sets {
    /// Adds the moves at a point, and says whether they are positive and increase. None if they are not all small.
    fn small_moves(&self, point: &[IBig; 2], moves: &mut Vec<usize>) -> Option<bool> {
        let point = [i64::try_from(&point[0]).ok()?, i64::try_from(&point[1]).ok()?];
        for side in &self.sides {
            let mut before = 0;
            for size in side {
                let size = size.evaluate_small(&point)?;
                if size <= std::mem::replace(&mut before, size) {
                    return Some(false);
                }
                moves.push(usize::try_from(size).ok().filter(|&size| size <= LARGEST_WALKED)?);
            }
        }
        Some(true)
    }

    /// The moves at a point, if they are positive and increase.
    fn moves(&self, point: &[IBig; 2]) -> Option<Vec<Vec<UBig>>> {
        let side = |side: &Vec<Expr>| {
            let sizes = side.iter().map(|size| UBig::try_from(size.evaluate(point).ok()?).ok());
            sizes
                .collect::<Option<Vec<UBig>>>()
                .filter(|sizes| !sizes[0].is_zero() && sizes.is_sorted_by(|a, b| a < b))
        };
        self.sides.iter().map(side).collect()
    }

    fn by_runs(&self, point: &[IBig; 2], budget: &Budget) -> Result<Cell> {
        let Some(sides) = self.moves(point) else { return Ok(Cell::NoMember) };
        let Question { boundary, misere, sequence, .. } = self.question;
        let mut solver = Solver::new(sides, Convention { boundary, misere, sequence }, None);
        let Some(solved) = solver.advance(WORK_ON_RUNS, budget)?.and_then(Found::whole) else {
            return Ok(Cell::Undecided);
        };
        let occurs = |wanted| {
            (0..4).any(|letter| outcome(letter) == wanted && !solved.count_in_period(letter).is_zero())
        };
        let class = (self.sides.len() > 1).then(|| class_number(Class::of(occurs).name())).flatten();
        Ok(Cell::Solved { numbers: [solved.preperiod.into(), solved.period.into()], class })
    }
}

impl Tile {
    /// The member that stands for each cell, row by row from the least values up.
    fn points(&self) -> Result<impl Fn(usize) -> [IBig; 2] + Sync + use<>> {
        let number = |typed: &String| match typed.len() {
            ..=300 => Source::new(typed).text().natural("a coordinate"),
            _ => Err(Error::input("a map reaches no further than 10^300")),
        };
        let (corner, step) =
            ([number(&self.corner[0])?, number(&self.corner[1])?], number(&self.step)?.max(UBig::ONE));
        let size = self.size.clamp(1, LARGEST_TILE);
        Ok(move |cell: usize| {
            let least = [&corner[0] + &step * (cell % size), &corner[1] + &step * (cell / size)];
            let hasher = std::hash::BuildHasherDefault::<std::hash::DefaultHasher>::default();
            let hash = if step.is_one() { 0 } else { hasher.hash_one(&least) };
            // Each half of the hash is a fraction of the step, and its low bits make up for a step that is larger.
            let inside = |share: u64| (((&step * share) >> 32) + hash % 65_521) % &step;
            [(&least[0] + inside(hash >> 32)).into(), (&least[1] + inside(hash & 0xffff_ffff)).into()]
        })
    }
}

/// Whether the text is a template with two variables.
pub(super) fn is_family(typed: &str, options: &Options) -> bool {
    Family::read(Source::new(typed).text(), options).is_ok()
}

/// The colour of each cell as a number; null for no member, and false for one that is undecided.
pub(super) fn tile(tile: &Tile, options: &Options) -> Result<Value> {
    let template = Source::new(&tile.template);
    let family = Family::read(template.text(), options)?;
    let is_partizan = sides(name_and_list(template.text())?.1).is_some();
    let typed = Source::of_flag(
        "color",
        if tile.colour.trim().is_empty() {
            ["period", "class"][usize::from(is_partizan)]
        } else {
            &tile.colour
        },
    );
    let names = Vec::from_iter(family.variables.iter().map(String::as_str).chain(NUMBERS));
    let colour = match typed.text().as_str() {
        "class" if is_partizan => None,
        _ => Some(Expr::parse(typed.text(), &Names::variables(&names))?),
    };
    let colour_of = |point: [IBig; 2], cell: Cell| match (cell, &colour) {
        (Cell::NoMember, _) => Value::Null,
        (Cell::Solved { class: Some(class), .. }, None) => class.into(),
        (Cell::Solved { numbers, .. }, Some(colour)) => {
            number(colour, &[point, numbers]).unwrap_or(false.into())
        }
        _ => false.into(),
    };

    let (point, count) = (tile.points()?, tile.size.clamp(1, LARGEST_TILE).pow(2));
    let batch = |first: usize| {
        let points = Vec::from_iter((first..count.min(first + BATCH)).map(&point));
        let cells = family.solved(&points, options)?;
        Ok(Vec::from_iter(points.into_iter().zip(cells).map(|(point, cell)| colour_of(point, cell))))
    };
    let cells: Vec<Vec<Value>> =
        (0..count).into_par_iter().step_by(BATCH).with_max_len(1).map(batch).collect::<Result<_>>()?;
    let mut answer = json!({
        "variables": family.variables,
        "colour": typed.text().as_str(),
        "labels": colour.is_none().then_some(Property::CLASSES),
        "extent": extent(&template),
        "general": family.general(),
    });
    answer["cells"] = cells.into_iter().flatten().collect();
    Ok(answer)
}

/// The value of a colour at a member, as a whole number where that is small.
fn number(colour: &Expr, known: &[[IBig; 2]; 2]) -> Option<Value> {
    let known = known.as_flattened();
    let small = [0, 1, 2, 3].map(|at| i64::try_from(&known[at]).ok());
    if let [Some(x), Some(y), Some(preperiod), Some(period)] = small
        && let Some(value) = colour.evaluate_small(&[x, y, preperiod, period])
    {
        return Some(value.into());
    }
    Some(colour.evaluate_real(known).ok()?.near()).filter(|value| value.is_finite()).map(Into::into)
}

/// The largest number among a template's moves, which is about how far its map is worth seeing.
fn extent(template: &Source) -> Option<String> {
    let (_, list) = name_and_list(template.text()).ok()?;
    list.split(&[',', ';', ':', '|'])
        .ok()?
        .into_iter()
        .filter_map(|part| part.natural("a move").ok())
        .max()
        .map(|most| most.to_string())
}

/// The member that stands for the first cell of a tile, with its answer.
pub(super) fn member(tile: &Tile, options: &Options) -> Result<Value> {
    let template = Source::new(&tile.template);
    let family = Family::read(template.text(), options)?;
    let point = tile.points()?(0);
    let ruleset = family.ruleset(&point);
    let is_member = family.sets.as_ref().is_none_or(|sets| sets.moves(&point).is_some());
    let report = is_member
        .then(|| solve(&ruleset, options).and_then(|solution| shown(&solution.into())))
        .transpose()?;
    Ok(json!({"ruleset": ruleset, "point": point.map(|value| value.to_string()), "report": report}))
}

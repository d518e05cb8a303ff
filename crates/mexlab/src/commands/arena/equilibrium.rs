//! `arena equilibrium`: the Bottom Equilibrium of a general-sum bidding game.

use mexlab_arenas::{
    Input,
    equilibrium::{self, Equilibrium, Goal, Step, Tree, Utilities},
};
use mexlab_core::{Datum, Error, Facts, Fraction, Result, Text, UBig};
use mexlab_plot::{Axis, Figure, Panel, Series};

use super::{headed, or_stopped, table};
use crate::{
    Options, Report,
    commands::Command,
    flags::{Flag, PLOT},
};

const WHITE: Flag = Flag::valued("white", "VALUES", "Bargain over items, which have these values for White");
const BLACK: Flag = Flag::valued("black", "VALUES", "The values of the items for Black");
const TABLES: Flag =
    Flag::switch("tables", "The values are those of all 2^m sets: none, item 1, item 2, both, ...");
const CHIPS: Flag = Flag::valued("chips", "M", "Bid with M whole chips, as a game that is not binary must");
const BUDGET: Flag =
    Flag::valued("budget", "B", "Show the play when White has this share of the money, or this many chips");
const WANT: Flag = Flag::valued(
    "want",
    "GOAL",
    "The budgets that give the best sum, min, product, white or black, or (U1,U2)",
);

pub(in crate::commands) const COMMANDS: &[Command] = &[Command {
    name: "arena equilibrium",
    about: "The outcome for every budget when players with their own utilities bid for each move",
    operands: &[("[GAME]", "A tree such as [[(4,1),(2,3)],(1,5)] or a JSON graph: the text, a file or -")],
    flags: &[&WHITE, &BLACK, &TABLES, &CHIPS, &BUDGET, &WANT, &PLOT],
    examples: &[
        "mexlab arena equilibrium '[[(4,1),(2,3)],(1,5)]' --plot outcomes.svg",
        "mexlab arena equilibrium --white 5,3,1 --black 2,6,4 --budget 1/2",
        "mexlab arena equilibrium '[[(9,0),(0,9),(5,5)],(2,2)]' --chips 16",
    ],
    run: |operands, options| or_stopped("ascending-auction", run(operands.first().copied(), options)),
}];

const NAMES: [&str; 2] = ["White", "Black"];

/// An integer stays one, so that programs get the utilities as they gave them.
fn pair(outcome: &Utilities) -> Datum {
    Datum::list(outcome.iter().map(|utility| {
        if utility.is_int() { utility.numerator().clone().into() } else { Datum::from(utility.clone()) }
    }))
}

fn shown([white, black]: &Utilities) -> String {
    format!("({white}, {black})")
}

/// An equilibrium, with its amounts as chips or as shares of the money.
struct View<'a> {
    tree: &'a Tree,
    found: Equilibrium<'a>,
    discrete: bool,
}

fn run(operand: Option<&str>, options: &Options) -> Result<Report> {
    let budget = options.budget().for_search();
    let (tree, values) = match operand {
        Some(operand) => {
            options.refuse(&[&WHITE, &BLACK, &TABLES], "does not apply when a game is given")?;
            (Tree::read(&Input::read(operand, &budget)?)?, None)
        }
        None if !options.has(&WHITE) && !options.has(&BLACK) => {
            return Err(Error::input("give a game, or the values of items with --white and --black"));
        }
        None => {
            let read = |flag| {
                options.need(flag, |typed| equilibrium::valuation(typed, options.has(&TABLES), &budget))
            };
            let values = [read(&WHITE)?, read(&BLACK)?];
            (Tree::bargaining(&values)?, Some(values))
        }
    };
    let chips = options.read(&CHIPS, |typed| typed.positive("the number of chips"))?;
    if chips.is_none() && !tree.is_binary() {
        let error =
            Error::input("a node has more than two children, so the game is solved with whole chips only");
        return Err(error.with_help("add --chips M"));
    }
    let share = options.read(&BUDGET, |typed| read_share(typed, chips.as_ref()))?;
    let total = chips.clone().unwrap_or_else(|| tree.fine_chips(share.as_ref().unwrap_or(&Fraction::ONE)));
    let solved = tree.solve(&total, &budget)?;
    let view = View { tree: &tree, found: solved.value, discrete: chips.is_some() };
    let mut facts = Facts::new();
    if let Some(share) = share {
        let held = UBig::try_from((share * Fraction::from(total)).floor()).unwrap_or_default();
        let (steps, outcome) = view.found.play(held, &budget)?;
        facts = facts.with("outcome", pair(outcome)).shown_as(shown(outcome));
        facts = facts
            .and(values.map(|values| allocation(&values, &steps, outcome)).unwrap_or_default())
            .and(view.path(&steps));
    }
    let wanted = options.read(&WANT, |typed| view.wanted(typed))?.unwrap_or_default();
    let facts = facts.and(wanted).and(view.map()).with_some("chips", chips);
    Ok(Report { figure: options.has(&PLOT).then(|| view.figure()), ..Report::new(solved.claim, facts) })
}

/// White's share. With chips, a whole number counts them.
fn read_share(typed: Text, chips: Option<&UBig>) -> Result<Fraction> {
    let (number, total) = (typed.fraction()?, chips.cloned().map(Fraction::from));
    let counts = number.is_int() && !typed.as_str().contains(['%', '/']);
    let share = total.as_ref().filter(|_| counts).map_or(number.clone(), |total| number / total);
    match total {
        _ if share < Fraction::ZERO || share > Fraction::ONE => {
            Err(typed.error("White's budget must lie between none and all of the money"))
        }
        Some(total) if !(&share * &total).is_int() => {
            Err(typed.error("this share is not a whole number of chips"))
        }
        _ => Ok(share),
    }
}

/// Who gets which items, and each player's rank of that among all allocations, with 1 as the best.
fn allocation(values: &[Vec<Fraction>; 2], steps: &[Step], outcome: &Utilities) -> Facts {
    let items = |player| Datum::list((1..=steps.len()).filter(|item| steps[item - 1].child == player));
    let [white, black] = equilibrium::ranks(values, outcome);
    let wording = format!("{white} for White and {black} for Black, among {} allocations", values[0].len());
    let facts = Facts::new().with("white_items", items(0)).with("black_items", items(1));
    facts.with("ranks", vec![white, black]).shown_as(wording)
}

impl View<'_> {
    fn number(&self, chips: &UBig) -> Fraction {
        let unit = if self.discrete { UBig::ONE } else { self.found.chips.clone() };
        Fraction::from_parts(chips.clone().into(), unit)
    }

    fn amount(&self, chips: &UBig) -> Datum {
        if self.discrete { chips.clone().into() } else { self.number(chips).into() }
    }

    fn map(&self) -> Facts {
        let pieces = self.found.pieces();
        let rows = pieces.iter().map(|(from, [white, black])| {
            vec![self.amount(from).to_string(), white.to_string(), black.to_string()]
        });
        let records = pieces.iter().map(|(from, outcome)| vec![self.amount(from), pair(outcome)]);
        let wasteful = Vec::from_iter(self.found.inefficient().into_iter().map(pair));
        let harm =
            |(player, at): (usize, _)| Facts::new().with("player", NAMES[player]).with("at", self.amount(at));
        let harms = Vec::from_iter(self.found.money_hurts().into_iter().map(harm));
        let (is_efficient, is_monotone) = (wasteful.is_empty(), harms.is_empty());
        Facts::new()
            .with("pieces", Datum::list(records))
            .shown_as(headed(&["from budget", "White", "Black"], rows))
            .with("efficient", is_efficient)
            .with("inefficient", wasteful)
            .hidden_if(is_efficient)
            .with("monotone", is_monotone)
            .with("money_hurts", harms)
            .hidden_if(is_monotone)
    }

    fn path(&self, steps: &[Step]) -> Facts {
        let record = |step: &Step| {
            Facts::new()
                .with("budget", self.amount(&step.held))
                .with("winner", NAMES[step.winner])
                .with("price", self.amount(&step.price))
                .with("child", step.child)
        };

        let rows =
            steps.iter().map(record).map(|facts| facts.iter().map(|fact| fact.datum.to_string()).collect());
        Facts::new()
            .with("path", Datum::list(steps.iter().map(record)))
            .shown_as(headed(&["budget", "winner", "price", "child"], rows))
    }

    /// The intervals of White's budget that bring about the best efficient outcomes, or the one named.
    fn wanted(&self, typed: Text) -> Result<Facts> {
        let goals: Vec<Utilities> = match typed.inside_brackets().unwrap_or(typed).split(&[','])?[..] {
            [white, black] => vec![[white.fraction()?, black.fraction()?]],
            _ => self.tree.best(typed.choice("goal", &Goal::ALL)?),
        };
        let pieces = self.found.pieces();
        let (mut records, mut lines) = (Vec::new(), Vec::new());
        let wanted = pieces.iter().enumerate().filter(|(_, piece)| goals.binary_search(piece.1).is_ok());
        for (index, (from, outcome)) in wanted {
            let from = self.amount(from);
            let below = pieces.get(index + 1).map(|next| self.amount(next.0));
            let end = below.as_ref().map_or("on".to_owned(), |below| format!("to below {below}"));
            lines.push(vec![shown(outcome), format!("from {from} {end}")]);
            records.push(Facts::new().with("outcome", pair(outcome)).with("from", from).with("below", below));
        }
        let wording = if lines.is_empty() { "no budget brings it about".to_owned() } else { table(lines) };
        Ok(Facts::new().with("wanted", records).shown_as(wording))
    }

    fn figure(&self) -> Figure {
        let (pieces, real) = (self.found.pieces(), |value: &Fraction| value.to_f64().value());
        let ends = pieces.iter().skip(1).map(|piece| piece.0).chain([&self.found.chips]);
        let lines = [0, 1].map(|player| {
            let steps = pieces.iter().zip(ends.clone());
            let corners = steps.flat_map(|(&(from, outcome), end)| {
                [from, end].map(|at| (real(&self.number(at)), real(&outcome[player])))
            });
            Series::line(NAMES[player], corners)
        });
        let x = if self.discrete {
            Axis::whole("White's chips")
        } else {
            Axis::real("White's share of the money")
        };
        Figure::new("The Bottom Equilibrium by budget", [Panel::chart(x, Axis::real("utility"), lines)])
    }
}

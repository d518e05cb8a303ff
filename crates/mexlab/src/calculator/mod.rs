//! The calculator of game values: expressions in the textbook's notation, with heaps of any ruleset.

mod answer;
mod function;
mod latex;
mod literal;
mod parse;
mod position;
mod relation;
mod value;

use std::{collections::HashMap, rc::Rc};

#[cfg(feature = "cli")]
pub(crate) use latex::to_latex;
use mexlab_core::{Claim, Datum, Facts, Result, Source, Text, UBig, file};
use mexlab_values::{Game, Games};
pub use value::Value;

use self::{
    parse::Op,
    position::{Loaded, Origin, Part, Position},
};
use crate::{
    Options, Report,
    flags::{Flag, PLOT},
};

const NOTATION: Flag =
    Flag::valued("format", "NAME", "Write values as text (the default), with slashes, or as latex");

pub(crate) const FLAGS: &[&Flag] = &[&NOTATION, &PLOT];

const METHOD: &str = "canonical-form";

/// A variable with more parts than this keeps only their sum, or doubling would soon fill memory.
const MOST_PARTS: usize = 64;

/// The grounds of whatever is computed from canonical forms.
pub(crate) fn by_forms() -> Claim {
    Claim::proved(METHOD)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Notation {
    Text,
    Slashes,
    Latex,
}

/// Evaluates an expression of game values and heaps, or a comparison of two.
///
/// ```
/// let report = mexlab::eval("{3||2*|1*}", &mexlab::Options::new())?;
/// assert_eq!(report.get("mean"), Some(&mexlab::Datum::Fraction("9/4".into())));
/// # Ok::<(), mexlab::Error>(())
/// ```
pub fn eval(expression: &str, options: &Options) -> Result<Report> {
    Calculator::new(options)?.evaluate(expression)
}

enum Answer {
    Game(Position, Game),
    Comparison(Box<Report>),
}

/// The values, variables and rulesets of one sitting.
pub(crate) struct Calculator {
    games: Games,
    variables: HashMap<String, Position>,
    rulesets: Vec<Loaded>,
    notation: Notation,
    plot: bool,
}

impl Calculator {
    pub fn new(options: &Options) -> Result<Self> {
        options.check(FLAGS, "`eval`")?;
        let notations =
            [("text", Notation::Text), ("slashes", Notation::Slashes), ("latex", Notation::Latex)];
        Ok(Self {
            games: Games::new(&options.budget().for_search()),
            variables: HashMap::new(),
            rulesets: Vec::new(),
            notation: options.choice(&NOTATION, &notations)?.unwrap_or(Notation::Text),
            plot: options.has(&PLOT),
        })
    }

    /// All that is known of an expression.
    pub fn evaluate(&mut self, expression: &str) -> Result<Report> {
        match self.run(expression) {
            Ok(answer) => self.report(answer),
            Err(error) => {
                let nothing = Facts::new().with("value", Datum::Null).hidden().with("outcome", Datum::Null);
                Ok(Report::new(Claim::stopped(METHOD, error)?, nothing.hidden()))
            }
        }
    }

    fn report(&mut self, answer: Answer) -> Result<Report> {
        match answer {
            Answer::Game(position, value) => self.describe(position, value, self.plot),
            Answer::Comparison(report) => Ok(*report),
        }
    }

    fn run(&mut self, expression: &str) -> Result<Answer> {
        let typed = expression.trim();
        let mut source = match typed.strip_prefix('@').or((typed == "-").then_some(typed)) {
            Some(path) => file::read(path.as_ref())?,
            None if latex::is_latex(typed) => Source::new(&latex::from_latex(typed)),
            None => Source::new(typed),
        };
        if source.text().as_str().contains('\\') {
            source = Source::new(&latex::from_latex(source.text().as_str()));
        }
        let program = parse::parse(source.text())?;
        let mut stack = self.execute(program.ops)?;
        let (values, claim) = self.values_of(&stack)?;
        let Some(relation) = program.relation else {
            let position = stack.swap_remove(0);
            let last = self.kept(position.clone())?;
            self.variables.insert("_".to_owned(), last);
            return Ok(Answer::Game(position, values[0]));
        };
        let order = self.games.compare(values[0], values[1])?;
        let (symbol, words) = relation::described(order);
        let facts = Facts::new()
            .with("holds", relation.holds(order))
            .with("relation", symbol)
            .shown_as(format!("{symbol} ({words})"))
            .with("first", self.written(values[0]))
            .with("second", self.written(values[1]));
        Ok(Answer::Comparison(Box::new(Report::new(claim, facts))))
    }

    fn values_of(&mut self, positions: &[Position]) -> Result<(Vec<Game>, Claim)> {
        let values =
            positions.iter().map(|position| position.value(&mut self.games)).collect::<Result<_>>()?;
        Ok((values, positions.iter().fold(by_forms(), |claim, position| claim.and(position.claim.clone()))))
    }

    /// A position in the form in which a variable holds it.
    fn kept(&mut self, mut position: Position) -> Result<Position> {
        if position.parts.len() > MOST_PARTS {
            position.parts = vec![position.value(&mut self.games)?.into()];
        }
        Ok(position)
    }

    /// Runs the steps. Names bound inside brackets are dropped at their end, or at an error.
    fn execute(&mut self, ops: Vec<Op>) -> Result<Vec<Position>> {
        let (mut stack, mut scopes) = (Vec::<Position>::new(), Vec::<HashMap<&str, Position>>::new());
        for op in ops {
            let top = stack.len().saturating_sub(1);
            match op {
                Op::Enter => scopes.push(HashMap::new()),
                Op::Leave => drop(scopes.pop()),
                Op::Drop => drop(stack.pop()),
                Op::Bind(name) => {
                    let position = self.kept(stack[top].clone())?;
                    match scopes.last_mut() {
                        Some(scope) => scope.insert(name.as_str(), position),
                        None => self.variables.insert(name.as_str().to_owned(), position),
                    };
                }
                Op::Variable(name) => {
                    let inner = scopes.iter().rev().find_map(|scope| scope.get(name.as_str()));
                    let found = inner.or_else(|| self.variables.get(name.as_str()));
                    stack.push(found.ok_or_else(|| self.unknown(name))?.clone());
                }
                Op::Negate => {
                    for part in &mut stack[top].parts {
                        *part = part.negative(&mut self.games)?;
                    }
                }
                Op::Add => {
                    let Position { parts, claim } = stack.remove(top);
                    stack[top - 1].parts.extend(parts);
                    stack[top - 1].claim = stack[top - 1].claim.clone().and(claim);
                }
                Op::Heap(ruleset, size) => {
                    stack.push(self.heap(ruleset, size).map_err(|e| ruleset.locate(e))?)
                }
                Op::Compact(value) => {
                    stack.push(Position { parts: vec![self.games.compact(value).into()], claim: by_forms() });
                }
                Op::Form(left, right) => self.combine(&mut stack, left + right, |games, mut options| {
                    let right = options.split_off(left);
                    typed_form(games, [options, right])
                })?,
                Op::Switch(count) => self.combine(&mut stack, count, |games, left| {
                    let right = left.iter().map(|&option| games.negative(option)).collect::<Result<_>>()?;
                    typed_form(games, [left, right])
                })?,
                Op::Call(function, call) => {
                    self.combine(&mut stack, function.arity(), |games, arguments| {
                        function.apply(games, &arguments, call).map(Part::from)
                    })?
                }
            }
        }
        Ok(stack)
    }

    /// Replaces the last `count` positions by one part made from their values.
    fn combine(
        &mut self,
        stack: &mut Vec<Position>,
        count: usize,
        make: impl FnOnce(&mut Games, Vec<Game>) -> Result<Part>,
    ) -> Result<()> {
        let (values, claim) = self.values_of(&stack.split_off(stack.len() - count))?;
        stack.push(Position { parts: vec![make(&mut self.games, values)?], claim });
        Ok(())
    }

    fn unknown(&self, name: Text) -> mexlab_core::Error {
        let error = name.error(format!("unknown variable `{name}`"));
        if crate::registry::find(name).is_ok() {
            return error.with_help(format!("a heap of that ruleset is written {name}[10]"));
        }
        let mut names: Vec<&str> = self.variables.keys().map(String::as_str).filter(|&n| n != "_").collect();
        names.sort_unstable();
        error.with_help(format!("define it first: let {name} = ...;")).suggesting(name.as_str(), names)
    }

    fn heap(&mut self, typed: Text, size: UBig) -> Result<Position> {
        let loaded = Loaded::new(typed, &self.games)?;
        let ruleset = self.rulesets.iter().position(|known| known.name == loaded.name).unwrap_or_else(|| {
            self.rulesets.push(loaded);
            self.rulesets.len() - 1
        });
        let sizes = vec![size];
        let known = self.rulesets[ruleset].values(&mut self.games, &sizes)?;
        let part = Part { value: known.value[0], origin: Origin::Heaps { ruleset, sizes, negated: false } };
        Ok(Position { parts: vec![part], claim: by_forms().and(known.claim) })
    }
}

/// What only the prompt needs.
#[cfg(feature = "cli")]
impl Calculator {
    /// Starts the clock again for the next line.
    pub fn renew(&mut self, budget: &mexlab_core::Budget) {
        self.games.set_budget(&budget.renewed().for_search());
    }

    /// The value of an expression, or the verdict on a comparison, in one line.
    pub fn briefly(&mut self, expression: &str) -> Result<String> {
        let (line, claim) = match self.run(expression)? {
            Answer::Game(position, value) => (self.written(value), position.claim),
            Answer::Comparison(report) => {
                let wording = report.facts.iter().filter_map(|fact| fact.wording.clone()).collect::<String>();
                (format!("{}: {wording}", report.get("holds").unwrap_or(&Datum::Null)), report.claim)
            }
        };
        Ok(if claim.status == mexlab_core::Status::Proved {
            line
        } else {
            format!("{line}  # {}", claim.status)
        })
    }

    /// The variables with their values, by name.
    pub fn listed_variables(&mut self) -> Result<Facts> {
        let mut named: Vec<(String, Position)> = self.variables.clone().into_iter().collect();
        named.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        named.into_iter().filter(|(name, _)| name != "_").try_fold(Facts::new(), |facts, (name, position)| {
            let value = position.value(&mut self.games)?;
            Ok(facts.with(name, self.written(value)))
        })
    }
}

fn typed_form(games: &mut Games, options: [Vec<Game>; 2]) -> Result<Part> {
    Ok(Part { value: games.form(&options[0], &options[1])?, origin: Origin::Form(Rc::new(options)) })
}

//! The way into `mexlab-calculator`: flags become its settings, and `@FILE` its text.

mod rulesets;
mod value;

pub(crate) use mexlab_calculator::by_forms;
#[cfg(feature = "cli")]
pub(crate) use mexlab_calculator::to_latex;
use mexlab_calculator::{Answer, Notation, Settings};
use mexlab_core::{Result, Source, file};
pub use value::Value;

use self::rulesets::Registry;
use crate::{
    Options, Report,
    flags::{Flag, PLOT},
};

const NOTATION: Flag =
    Flag::valued("format", "NAME", "Write values as text (the default), with slashes, or as latex");

const NOTATIONS: [(&str, Notation); 3] =
    [("text", Notation::Text), ("slashes", Notation::Slashes), ("latex", Notation::Latex)];

pub(crate) const FLAGS: &[&Flag] = &[&NOTATION, &PLOT];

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

/// A calculator that knows every ruleset, and reads expressions from files too.
pub(crate) struct Calculator(mexlab_calculator::Calculator<'static>);

impl Calculator {
    pub fn new(options: &Options) -> Result<Self> {
        options.check(FLAGS, "`eval`")?;
        let notation = options.choice(&NOTATION, &NOTATIONS)?.unwrap_or_default();
        let settings = Settings { notation, plot: options.has(&PLOT) };
        Ok(Self(mexlab_calculator::Calculator::new(&Registry, settings, options.budget())))
    }

    /// All that is known of an expression.
    pub fn evaluate(&mut self, expression: &str) -> Result<Report> {
        match read(expression) {
            Ok(source) => self.0.evaluate(source.text()).map(report),
            Err(error) => Answer::stopped(error).map(report),
        }
    }
}

/// What only the prompt needs.
#[cfg(feature = "cli")]
impl Calculator {
    /// Starts the clock again for the next line.
    pub fn renew(&mut self, budget: &mexlab_core::Budget) {
        self.0.set_budget(&budget.renewed());
    }

    /// The value of an expression, or the verdict on a comparison, in one line.
    pub fn briefly(&mut self, expression: &str) -> Result<String> {
        self.0.briefly(read(expression)?.text())
    }

    /// The variables with their values, by name.
    pub fn listed_variables(&mut self) -> Result<mexlab_core::Facts> {
        self.0.variables()
    }
}

/// The expression itself, or the content of `@FILE`, or standard input for `-`.
fn read(expression: &str) -> Result<Source> {
    let typed = expression.trim();
    match typed.strip_prefix('@').or((typed == "-").then_some(typed)) {
        Some(path) => file::read(path.as_ref()),
        None => Ok(mexlab_calculator::typed_source(typed)),
    }
}

fn report(answer: Answer) -> Report {
    Report { figure: answer.figure, ..Report::new(answer.claim, answer.facts) }
}

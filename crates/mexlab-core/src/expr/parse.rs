//! From text to a postfix program, by precedence climbing.

use std::ops::Range;

use super::{Binary, Comparison, Expr, Names, Step, Unary, literal};
use crate::{Error, MAX_NESTING, Result, Text};

const OR: u8 = 1;
const AND: u8 = 2;
const NOT: u8 = 3;
const COMPARE: u8 = 4;
const SUM: u8 = 5;
const PRODUCT: u8 = 6;
const SIGN: u8 = 7;
const POWER: u8 = 8;

/// Longer spellings stand before their prefixes. `and` and `or` are jumps, so they have no operation.
const INFIX: [(&str, u8, Option<Binary>); 19] = [
    ("or", OR, None),
    ("||", OR, None),
    ("and", AND, None),
    ("&&", AND, None),
    ("==", COMPARE, Some(Binary::Compare(Comparison::Equal))),
    ("=", COMPARE, Some(Binary::Compare(Comparison::Equal))),
    ("!=", COMPARE, Some(Binary::Compare(Comparison::NotEqual))),
    ("<=", COMPARE, Some(Binary::Compare(Comparison::AtMost))),
    (">=", COMPARE, Some(Binary::Compare(Comparison::AtLeast))),
    ("<", COMPARE, Some(Binary::Compare(Comparison::Less))),
    (">", COMPARE, Some(Binary::Compare(Comparison::Greater))),
    ("+", SUM, Some(Binary::Add)),
    ("-", SUM, Some(Binary::Subtract)),
    ("**", POWER, Some(Binary::Power)),
    ("^", POWER, Some(Binary::Power)),
    ("*", PRODUCT, Some(Binary::Multiply)),
    ("//", PRODUCT, Some(Binary::FloorDivide)),
    ("/", PRODUCT, Some(Binary::Divide)),
    ("%", PRODUCT, Some(Binary::Remainder)),
];

const FUNCTIONS: [(&str, Step); 6] = [
    ("abs", Step::Unary(Unary::Abs)),
    ("isqrt", Step::Unary(Unary::Isqrt)),
    ("gcd", Step::Binary(Binary::Gcd)),
    ("lcm", Step::Binary(Binary::Lcm)),
    ("min", Step::Binary(Binary::Min)),
    ("max", Step::Binary(Binary::Max)),
];

/// A chained comparison repeats its middle term, so nested chains could otherwise double without end.
const MAX_STEPS: usize = 1 << 20;

impl Expr {
    /// Parses all of `text`.
    pub fn parse(text: Text, names: &Names) -> Result<Self> {
        let program = Self { steps: Vec::new(), spans: Vec::new(), large: Vec::new() };
        let mut parser = Parser { text, names, at: 0, depth: 0, program };
        parser.expression(OR)?;
        if parser.rest().is_empty() { Ok(parser.program) } else { Err(parser.expected("an operator")) }
    }

    /// The words of `text` that could be variables, in order of first appearance.
    pub fn words(text: Text<'_>) -> Vec<Text<'_>> {
        let (mut words, mut at): (Vec<Text>, usize) = (Vec::new(), 0);
        while let Some(letter) = text.as_str()[at..].chars().next() {
            let word = text.slice(at..at + word_length(&text.as_str()[at..]));
            let literal = letter.is_ascii_digit().then(|| literal::read(text.skip(at)).ok()).flatten();
            at += literal.map_or(word.len().max(letter.len_utf8()), |(_, length)| length);
            let called = text.as_str()[at..].trim_start().starts_with('(');
            let reserved = ["and", "or", "not", ""].contains(&word.as_str());
            if !called && !reserved && words.iter().all(|seen| seen.as_str() != word.as_str()) {
                words.push(word);
            }
        }
        words
    }
}

fn word_length(text: &str) -> usize {
    if !text.starts_with(char::is_alphabetic) {
        return 0;
    }
    text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len())
}

/// Whether `text` starts with `token`, and not merely with a longer word.
fn starts_with_token(text: &str, token: &str) -> bool {
    text.starts_with(token) && (word_length(token) == 0 || word_length(&text[token.len() - 1..]) <= 1)
}

struct Parser<'a> {
    text: Text<'a>,
    names: &'a Names<'a>,
    at: usize,
    depth: usize,
    program: Expr,
}

impl<'a> Parser<'a> {
    /// Skips space and gives what is left.
    fn rest(&mut self) -> &'a str {
        let rest = self.text.as_str()[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        rest
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = starts_with_token(self.rest(), token);
        self.at += if found { token.len() } else { 0 };
        found
    }

    fn emit(&mut self, step: Step, start: usize) -> usize {
        self.program.steps.push(step);
        self.program.spans.push(start..self.text.as_str()[..self.at].trim_end().len().max(start));
        self.program.steps.len() - 1
    }

    /// Aims the jump at `index` at the next step to be written.
    fn land(&mut self, index: usize) {
        let here = self.program.steps.len();
        if let Step::JumpIf(_, target) = &mut self.program.steps[index] {
            *target = here;
        }
    }

    fn expected(&mut self, what: &str) -> Error {
        let rest = self.rest();
        let length = rest.chars().next().map_or(0, char::len_utf8).max(word_length(rest));
        let found = self.text.slice(self.at..self.at + length);
        match rest {
            "" => found.error(format!("expected {what}, but the text ends")),
            _ => found.error(format!("expected {what}, but found `{found}`")),
        }
    }

    fn expression(&mut self, least: u8) -> Result<()> {
        self.rest();
        let start = self.at;
        if self.depth > MAX_NESTING {
            return Err(self.text.skip(start).too_deep());
        }
        self.depth += 1;
        self.operand()?;
        // The right side of the comparison just read, which `a < b < c` needs again.
        let mut compared: Option<Range<usize>> = None;
        while let Some((level, operator)) = self.infix(least) {
            let chained = compared.take().filter(|_| level == COMPARE);
            let jumps = operator.is_none() || chained.is_some();
            let jump = jumps.then(|| self.emit(Step::JumpIf(level == OR, 0), start));
            if let Some(middle) = chained {
                self.repeat(middle)?;
            }
            let right = self.program.steps.len();
            self.expression(if level == POWER { SIGN } else { level + 1 })?;
            compared = (level == COMPARE).then_some(right..self.program.steps.len());
            operator.map(|operator| self.emit(Step::Binary(operator), start));
            jump.inspect(|&jump| self.land(jump));
        }
        self.depth -= 1;
        Ok(())
    }

    /// Takes the next operator if it binds at least as tightly as `least`.
    fn infix(&mut self, least: u8) -> Option<(u8, Option<Binary>)> {
        let before = &self.text.as_str()[..self.at];
        let rest = self.rest();
        let word = &rest[..word_length(rest)];
        // `2k` and `k(k+1)` are products.
        let juxtaposed = before.ends_with(|c: char| c.is_ascii_digit() || c == ')')
            && self.names.variables.contains(&word)
            || rest.starts_with('(') && !self.names.variables.is_empty();
        let (spelling, level, operator) = match INFIX.iter().find(|entry| starts_with_token(rest, entry.0)) {
            Some(&entry) => entry,
            None if juxtaposed => ("", PRODUCT, Some(Binary::Multiply)),
            None => return None,
        };
        (level >= least).then(|| {
            self.at += spelling.len();
            (level, operator)
        })
    }

    fn repeat(&mut self, steps: Range<usize>) -> Result<()> {
        let offset = self.program.steps.len() - steps.start;
        if self.program.steps.len() > MAX_STEPS {
            return Err(self.text.error("this expression is past the limit of a million operations"));
        }
        self.program.spans.extend_from_within(steps.clone());
        for index in steps {
            self.program.steps.push(match self.program.steps[index] {
                Step::JumpIf(truth, target) => Step::JumpIf(truth, target + offset),
                step => step,
            });
        }
        Ok(())
    }

    fn operand(&mut self) -> Result<()> {
        let start = self.at;
        if self.eat("(") {
            self.expression(OR)?;
            return self.close();
        }
        // LaTeX writes an exponent in braces.
        if self.text.as_str()[..start].trim_end().ends_with('^') && self.eat("{") {
            self.expression(OR)?;
            return if self.eat("}") { Ok(()) } else { Err(self.expected("`}`")) };
        }
        if self.eat("+") {
            return self.expression(SIGN);
        }
        let step = if self.eat("-") {
            self.expression(SIGN)?;
            Step::Unary(Unary::Negate)
        } else if self.eat("not") || self.eat("!") {
            self.expression(NOT)?;
            Step::Unary(Unary::Not)
        } else if let Some(function) = self.function() {
            return self.call(function, start);
        } else {
            self.atom()?
        };
        self.emit(step, start);
        Ok(())
    }

    fn close(&mut self) -> Result<()> {
        if self.eat(")") { Ok(()) } else { Err(self.expected("`)`")) }
    }

    /// Takes a function's name and its opening bracket.
    fn function(&mut self) -> Option<Step> {
        let rest = self.rest();
        let (word, after) = rest.split_at(word_length(rest));
        let (_, step) = FUNCTIONS.iter().find(|(name, _)| *name == word)?;
        let arguments = after.trim_start().strip_prefix('(')?;
        self.at = self.text.len() - arguments.len();
        Some(*step)
    }

    fn call(&mut self, function: Step, start: usize) -> Result<()> {
        self.expression(OR)?;
        if matches!(function, Step::Unary(_)) {
            self.emit(function, start);
            return self.close();
        }
        if !self.rest().starts_with(',') {
            return Err(self.expected("`,` and a second argument"));
        }
        while self.eat(",") {
            self.expression(OR)?;
            self.emit(function, start);
        }
        self.close()
    }

    #[inline(never)] // Keeps the frames of the recursion small.
    fn atom(&mut self) -> Result<Step> {
        let rest = self.rest();
        if rest.starts_with(|c: char| c.is_ascii_digit()) {
            let (value, length) = literal::read(self.text.skip(self.at))?;
            self.at += length;
            return Ok(i64::try_from(&value).map(Step::Small).unwrap_or_else(|_| {
                self.program.large.push(value);
                Step::Large(self.program.large.len() - 1)
            }));
        }
        let quoted =
            ['\'', '"'].into_iter().find_map(|quote| Some(rest.strip_prefix(quote)?.split_once(quote)?.0));
        let constants = self.names.constants.iter();
        let is_here = |name: &str| quoted.map_or(starts_with_token(rest, name), |quoted| quoted == name);
        if let Some((name, value)) = constants.clone().filter(|c| is_here(c.0)).max_by_key(|c| c.0.len()) {
            self.at += name.len() + quoted.map_or(0, |_| 2);
            return Ok(Step::Small(*value));
        }
        let word =
            self.text.slice(self.at..self.at + quoted.map_or(word_length(rest), |quoted| quoted.len() + 2));
        if word.is_empty() {
            return Err(self.expected("a number"));
        }
        if let Some(slot) = self.names.variables.iter().position(|name| *name == word.as_str()) {
            self.at += word.len();
            return Ok(Step::Variable(slot));
        }
        if rest[word.len()..].starts_with('(') {
            let error = word.error(format!("unknown function `{word}`"));
            return Err(error.suggesting(word.as_str(), FUNCTIONS.map(|(name, _)| name)));
        }
        if self.names.variables.is_empty() {
            return Err(word.error(format!("`{word}` is not a number")));
        }
        let known = self.names.variables.iter().copied().chain(constants.map(|c| c.0));
        Err(word.error(format!("unknown name `{word}`")).suggesting(quoted.unwrap_or(word.as_str()), known))
    }
}

//! Expressions over the cells of a row.

use mexlab_core::{
    Error, Result, Source, Text,
    expr::{Expr, Names},
};

use crate::{Column, NULL, Score};

/// A compiled expression over a survey's columns. The labels of its columns are constants.
#[derive(Clone, Debug)]
pub struct Formula {
    expr: Expr,
    /// The columns used, with their names.
    uses: Vec<(usize, String)>,
    written: String,
}

impl Formula {
    /// Compiles `text`.
    pub fn parse(text: Text, columns: &[Column]) -> Result<Self> {
        let variables: Vec<&str> = columns.iter().map(|column| column.name.as_str()).collect();
        let labels = columns.iter().flat_map(|column| column.labels.iter().copied().zip(0..));
        // A label such as `a+b` could also be arithmetic, and then that is what it means.
        let words = labels.filter(|(label, _)| label.chars().all(|c| c.is_alphabetic() || c == '-'));
        let constants: Vec<(&str, i64)> =
            words.chain([("true", 1), ("false", 0), ("True", 1), ("False", 0)]).collect();
        let expr = Expr::parse(text, &Names { variables: &variables, constants: &constants })?;
        let uses = expr.variables().map(|column| (column, columns[column].name.clone())).collect();
        Ok(Self { expr, uses, written: text.as_str().split_whitespace().collect::<Vec<_>>().join(" ") })
    }

    /// Compiles each condition that `text` joins by `and`, so that those on variables alone can run first.
    pub fn conditions(text: Text, columns: &[Column]) -> Result<Vec<Self>> {
        let whole = Self::parse(text, columns)?;
        let words = text.split(&[' '])?;
        if text.as_str().contains("||")
            || text.as_str().split(|c: char| !c.is_alphabetic()).any(|word| word == "or")
        {
            return Ok(vec![whole]);
        }
        let parts = words.split(|word| word.as_str() == "and");
        let joined = parts.map(|words| words.iter().map(|word| word.as_str()).collect::<Vec<_>>().join(" "));
        joined.map(|part| Self::parse(Source::new(&part).text(), columns)).collect()
    }

    /// The columns that it uses.
    pub fn uses(&self) -> impl Iterator<Item = usize> {
        self.uses.iter().map(|(column, _)| *column)
    }

    /// The text, with its spaces tidied.
    pub fn as_str(&self) -> &str {
        &self.written
    }

    /// The exact value at `row`. `name` names the ruleset in an error.
    #[inline]
    pub fn value(&self, row: &[i64], name: impl FnOnce() -> String) -> Result<Score> {
        let missing = self.uses.iter().find(|(column, _)| row[*column] == NULL);
        if let (None, Some(value)) = (missing, self.expr.evaluate_small(row)) {
            return Ok(Score::Small(value));
        }
        let exact = match missing {
            Some((_, column)) => Err(Error::input(format!("there is no `{column}`"))),
            None => self.expr.evaluate_ratio(&row.iter().map(|&cell| cell.into()).collect::<Vec<_>>()),
        };
        let exact = exact
            .map_err(|cause| Error::input(format!("`{}` fails for {}: {cause}", self.written, name())))?;
        Ok(exact.into())
    }
}

//! Graphs, as people type them and as other programs save them.
//!
//! `format` decides once what a text is, by the name of its file or by how it starts. Each format then has a
//! parser of its own, which sees the characters as they were saved. All of them fill one [`Edges`].

mod columns;
mod dot;
mod format;
pub mod nauty;
mod nested;
mod table;
#[cfg(test)]
mod tests;
mod tree;
mod typed;

use std::fmt;

use mexlab_core::{Budget, Error, Result, Text, composed};
use rustc_hash::FxHashMap;

use self::format::Format;

/// The memory of an edge, with its share of the names and of the graph that is made from the list.
const BYTES_PER_EDGE: f64 = 160.0;

/// The memory of the formats that are held whole, as rows or as a tree, before their edges are taken.
const BYTES_PER_CHARACTER: f64 = 32.0;

/// The name of a vertex, with the place where it is first written.
pub struct Name<'a> {
    name: String,
    place: Text<'a>,
}

impl Name<'_> {
    /// The name, in Unicode's composed normal form.
    pub fn as_str(&self) -> &str {
        &self.name
    }

    /// Bad input at this name.
    pub fn error(&self, message: impl Into<String>) -> Error {
        self.place.error(message)
    }
}

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.chars().take(80).try_for_each(|letter| match letter.is_control() {
            true => f.write_str(" "),
            false => write!(f, "{letter}"),
        })
    }
}

/// Named vertices, in the order of their first mention, and the edges between them.
#[derive(Default)]
pub struct Edges<'a> {
    /// The vertices.
    pub names: Vec<Name<'a>>,
    /// Each edge, with the place where it is written. Repeats and loops are kept.
    pub edges: Vec<(usize, usize, Text<'a>)>,
    /// Whether the order of the two ends of an edge is known to mean nothing.
    pub is_undirected: bool,
    numbers: FxHashMap<String, usize>,
    budget: Budget,
}

/// A name as [`Edges`] reads it back.
pub fn written(name: &str) -> String {
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || "_.'".contains(c));
    match name {
        _ if is_plain && !name.is_empty() && !name.starts_with('\'') => name.to_owned(),
        _ if name.contains('"') => format!("'{name}'"),
        _ => format!("\"{name}\""),
    }
}

/// Calls `take` on the graph in the file that `typed` names, or else on the graph that it spells out.
pub fn inline_or_file<T>(typed: Text, take: impl FnOnce(&Edges, Text) -> Result<T>) -> Result<T> {
    let saved = typed.named_file_verbatim()?;
    let text = saved.as_ref().map_or(typed, |saved| saved.untrimmed());
    take(&Edges::read(text)?, text)
}

impl<'a> Edges<'a> {
    /// Reads a whole graph.
    pub fn read(text: Text<'a>) -> Result<Self> {
        let mut edges = Self::default();
        edges.add(text)?;
        Ok(edges)
    }

    /// Reads more of the same graph.
    pub fn add(&mut self, text: Text<'a>) -> Result<()> {
        self.budget = text.files().cloned().unwrap_or_default();
        let text = format::unfenced(text);
        let format = Format::of(text)?;
        if !matches!(format, Format::Dot | Format::Neighbours | Format::Typed) {
            self.budget.admit(BYTES_PER_CHARACTER * text.len() as f64, "the graph")?;
        }
        match format {
            Format::Dot => self.add_dot(text),
            Format::Json => self.add_tree(&nested::json(text)?),
            Format::Printed => self.add_tree(&nested::printed(text)?),
            Format::Nauty => self.add_nauty(text),
            Format::Table { separator, is_declared } => self.add_table(text, separator, is_declared),
            Format::Columns { is_declared } => self.add_columns(text, is_declared),
            Format::Neighbours => self.add_neighbours(text),
            Format::Typed => self.add_typed(text),
        }
    }

    fn vertex(&mut self, name: &str, place: Text<'a>) -> usize {
        let name = composed(name);
        if let Some(&known) = self.numbers.get(&*name) {
            return known;
        }
        self.numbers.insert(name.to_string(), self.names.len());
        self.names.push(Name { name: name.into_owned(), place });
        self.names.len() - 1
    }

    /// The vertex in a cell of a table, where a spreadsheet may have saved 3 as 3.0, or lost the value.
    fn cell(&mut self, name: &str, place: Text<'a>) -> Result<usize> {
        // In lower case alone, words such as `na` and `none` may well be names.
        let is_marked = ["NaN", "nan", "inf", "None", "NULL", "null", "NA", "<NA>"].contains(&name);
        if name.is_empty() || is_marked || name.contains(['#', '/']) && mexlab_core::table::is_missing(name) {
            return Err(place.error("an end of this edge is missing"));
        }
        if name.contains(['+', '.']) && name.contains(['e', 'E']) && name.parse::<f64>().is_ok() {
            return Err(place
                .error(format!("`{name}` may be the same vertex as a plain number"))
                .with_help("save the column as whole numbers"));
        }
        let whole = name.split_once('.').filter(|(whole, zeros)| {
            whole.parse::<i64>().is_ok() && !zeros.is_empty() && zeros.bytes().all(|digit| digit == b'0')
        });
        Ok(self.vertex(whole.map_or(name, |(whole, _)| whole), place))
    }

    fn join(&mut self, from: usize, to: usize, place: Text<'a>) -> Result<()> {
        self.edges.push((from, to, place));
        if self.edges.len().is_multiple_of(1 << 12) {
            self.budget.admit(BYTES_PER_EDGE * self.edges.len() as f64, "the graph")?;
            self.budget.check()?;
        }
        Ok(())
    }
}

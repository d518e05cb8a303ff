//! Lists of edges, as people type them and as other programs save them.
//!
//! The forms are `a-b b-c`, `a -> b -> c`, `a: b, c`, `[(a,b), (b,c)]`, two columns, a table with a
//! heading, and plain DOT.
//! Rows end at a line break or a semicolon, and `#` starts a comment.

mod dot;
mod table;

use mexlab_core::{Result, Text};
use rustc_hash::FxHashMap;

use self::table::Columns;

/// Named vertices, in the order of their first mention, and the edges between them.
#[derive(Default)]
pub struct Edges<'a> {
    /// The first mention of each vertex.
    pub names: Vec<Text<'a>>,
    /// Each edge, with the place where its second end is written. Repeats and loops are kept.
    pub edges: Vec<(usize, usize, Text<'a>)>,
    places: FxHashMap<&'a str, usize>,
}

#[derive(Clone, Copy)]
enum Token<'a> {
    Name(Text<'a>),
    Link(Text<'a>),
    Colon(Text<'a>),
    Semicolon,
}

/// A name as [`Edges`] reads it back.
pub fn written(name: &str) -> String {
    match name {
        _ if name.chars().all(|c| c.is_alphanumeric() || "_.'".contains(c)) && !name.starts_with('\'') => {
            name.to_owned()
        }
        _ if name.contains('"') => format!("'{name}'"),
        _ => format!("\"{name}\""),
    }
}

/// Whether a spreadsheet or a data frame wrote this in place of a value.
fn is_missing(cell: &str) -> bool {
    ["NaN", "nan", "inf", "N/A", "n/a", "NA"].contains(&cell)
        || ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!"]
            .iter()
            .any(|error| cell.starts_with(error))
}

fn tokens(line: Text<'_>) -> Result<Vec<Token<'_>>> {
    let (mut tokens, mut rest) = (Vec::new(), line);
    let in_name = |c: char| c.is_alphanumeric() || "_.*'".contains(c);
    while let Some(letter) = rest.as_str().chars().next() {
        let (text, mut len) = (rest.as_str(), letter.len_utf8());
        let unclosed = || rest.error(format!("this `{letter}` is not closed"));
        match letter {
            '#' if is_missing(text) => return Err(rest.error("a value is missing here")),
            '#' | '%' => break,
            // NetworkX writes the attributes of an edge after its two ends.
            '{' if matches!(tokens[..], [Token::Name(_), Token::Name(_)])
                && line.as_str().starts_with(in_name) =>
            {
                break;
            }
            '/' if text.starts_with("//") => break,
            '"' | '\'' => {
                len = text[1..].find(letter).ok_or_else(unclosed)? + 2;
                let name = rest.slice(1..len - 1).trim();
                tokens.extend((!name.is_empty()).then_some(Token::Name(name)));
            }
            '-' | '–' | '—' | '→' => {
                len = text.find(|c| !"-–—→>".contains(c)).unwrap_or(text.len());
                tokens.push(Token::Link(rest.slice(0..len)));
            }
            ':' => tokens.push(Token::Colon(rest.slice(0..1))),
            ';' => tokens.push(Token::Semicolon),
            ' ' | ',' | '|' | '(' | ')' | '[' | ']' | '{' | '}' => {}
            _ if in_name(letter) => {
                len = text.find(|c| !in_name(c)).unwrap_or(text.len());
                tokens.push(Token::Name(rest.slice(0..len)));
            }
            _ => {
                return Err(rest
                    .slice(0..len)
                    .error(format!("`{letter}` cannot be in the name of a vertex")));
            }
        }
        rest = rest.skip(len);
    }
    Ok(tokens)
}

impl<'a> Edges<'a> {
    /// Reads a whole list.
    pub fn read(text: Text<'a>) -> Result<Self> {
        let mut edges = Self::default();
        edges.add(text)?;
        Ok(edges)
    }

    /// Reads more of the same graph.
    pub fn add(&mut self, text: Text<'a>) -> Result<()> {
        if let Some(body) = dot::body(text) {
            return self.add_dot(body);
        }
        let remark = |line: &Text| {
            line.is_empty()
                || ["sep=", "```", "//", "# "].iter().any(|start| line.as_str().starts_with(start))
        };
        let lines = || text.lines().filter(|line| !remark(line));
        let Some(first) = lines().next() else { return Ok(()) };
        // What stands above a heading is a title, unless it holds an edge.
        let top = lines().take(8).take_while(|line| !line.as_str().contains("->"));
        if let Some((at, columns)) = top.enumerate().find_map(|(at, line)| Some((at, Columns::of(line)?))) {
            return lines().skip(at + 1).try_for_each(|line| self.table_row(line, &columns));
        }
        let earlier = self.names.len();
        for line in lines() {
            let mut tokens = tokens(line)?;
            let is_end = |token: &Token| matches!(token, Token::Semicolon);
            // Semicolons between single names part the columns of a spreadsheet.
            if tokens.split(is_end).all(|row| row.len() < 2) {
                tokens.retain(|token| !is_end(token));
            }
            tokens.split(is_end).try_for_each(|row| self.row(row, line))?;
        }
        // Two words that stand once above rows of numbers would add an edge if they were a heading.
        let is_number = |name: &Text| name.as_str().parse::<u64>().is_ok();
        match &self.names[..] {
            [a, b, rest @ ..]
                if earlier == 0
                    && !rest.is_empty()
                    && rest.iter().all(is_number)
                    && !is_number(a)
                    && !is_number(b)
                    && !first.as_str().contains(['-', ':', '('])
                    && self.edges.iter().filter(|edge| edge.0 < 2 || edge.1 < 2).count() == 1 =>
            {
                Err(first
                    .error("this may be a heading or an edge")
                    .with_help(format!("write `source,target` for a heading, or `{a}-{b}` for an edge")))
            }
            _ => Ok(()),
        }
    }

    fn vertex(&mut self, name: Text<'a>) -> usize {
        // A spreadsheet may save the vertex 3 as 3.0.
        let whole = name.as_str().strip_suffix(".0").filter(|whole| whole.parse::<u64>().is_ok());
        let name = whole.map_or(name, |whole| name.slice(0..whole.len()));
        *self.places.entry(name.as_str()).or_insert_with(|| {
            self.names.push(name);
            self.names.len() - 1
        })
    }

    fn join(&mut self, from: Text<'a>, to: Text<'a>) {
        let edge = (self.vertex(from), self.vertex(to), to);
        self.edges.push(edge);
    }

    fn row(&mut self, row: &[Token<'a>], line: Text<'a>) -> Result<()> {
        let name =
            |token: Option<&Token<'a>>| if let Some(&Token::Name(name)) = token { Some(name) } else { None };
        let names: Vec<Text> = row.iter().filter_map(|token| name(Some(token))).collect();
        if names.len() == row.len() {
            if let Some(gap) = names.iter().find(|name| is_missing(name.as_str())) {
                return Err(gap.error("a value is missing here"));
            }
            match names[..] {
                [lone] => drop(self.vertex(lone)),
                _ if names.len() <= 2 || names.len() == 2 * innermost_brackets(line) => {
                    names.as_chunks().0.iter().for_each(|&[from, to]| self.join(from, to));
                }
                _ => {
                    let error = line.error(format!("an edge has two ends, and this row has {}", names.len()));
                    return Err(error.with_help("write edges like `a-b b-c`, or neighbours like `a: b c`"));
                }
            }
            return Ok(());
        }
        let mut head = None;
        for (at, token) in row.iter().enumerate() {
            let (before, after) = (name(row[..at].last()), name(row.get(at + 1)));
            match *token {
                Token::Name(name) => match head.filter(|_| !matches!(row.get(at + 1), Some(Token::Colon(_))))
                {
                    Some(head) => self.join(head, name),
                    None => drop(self.vertex(name)),
                },
                Token::Colon(colon) => {
                    if let Some(stray) = name(row[..at.saturating_sub(1)].last()).filter(|_| head.is_none()) {
                        return Err(stray.error(format!("`{stray}` belongs to no edge")));
                    }
                    head = Some(before.ok_or_else(|| colon.error("a vertex must come before `:`"))?)
                }
                Token::Link(link) => match before.zip(after).filter(|_| head.is_none()) {
                    Some((from, to)) => self.join(from, to),
                    None => {
                        return Err(link.error("an edge needs a vertex at each end, and no `:` before it"));
                    }
                },
                Token::Semicolon => {}
            }
        }
        // `a -> b, c` could mean a second edge or a lone vertex.
        let linked = |at: Option<usize>| matches!(at.and_then(|at| row.get(at)), Some(Token::Link(_)));
        let lone = (0..row.len())
            .filter(|&at| head.is_none() && !linked(at.checked_sub(1)) && !linked(Some(at + 1)));
        match lone.filter_map(|at| name(row.get(at))).next() {
            Some(stray) => Err(stray
                .error(format!("`{stray}` belongs to no edge"))
                .with_help("write neighbours like `a: b c`, and a lone vertex in a row of its own")),
            None => Ok(()),
        }
    }
}

fn innermost_brackets(line: Text) -> usize {
    let brackets: Vec<u8> = line.as_str().bytes().filter(|byte| b"([{)]}".contains(byte)).collect();
    brackets.windows(2).filter(|pair| b"([{".contains(&pair[0]) && b")]}".contains(&pair[1])).count()
}

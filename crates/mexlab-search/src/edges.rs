//! Lists of edges, as people type them and as other programs save them.
//!
//! The forms are `a-b b-c`, `a -> b -> c`, `a: b, c`, `[(a,b), (b,c)]`, two columns, and plain DOT.
//! Rows end at a line break or a semicolon, and `#` starts a comment.

use mexlab_core::{Result, Text};
use rustc_hash::FxHashMap;

/// In pairs: where an edge starts, and where it ends.
const HEADINGS: [&str; 14] = [
    "source", "target", "from", "to", "src", "dst", "node1", "node2", "vertex1", "vertex2", "position",
    "option", "parent", "child",
];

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

fn tokens(line: Text<'_>, dot: bool) -> Result<Vec<Token<'_>>> {
    let (mut tokens, mut rest) = (Vec::new(), line);
    let in_name = |c: char| c.is_alphanumeric() || "_.*'".contains(c);
    while let Some(letter) = rest.as_str().chars().next() {
        let (text, mut len) = (rest.as_str(), letter.len_utf8());
        let unclosed = || rest.error(format!("this `{letter}` is not closed"));
        match letter {
            '#' | '%' => break,
            '/' if text.starts_with("//") => break,
            '"' | '\'' => {
                len = text[1..].find(letter).ok_or_else(unclosed)? + 2;
                let name = rest.slice(1..len - 1).trim();
                tokens.extend((!name.is_empty()).then_some(Token::Name(name)));
            }
            '[' if dot => {
                len = text.rfind(']').map(|last| text.find("];").unwrap_or(last)).ok_or_else(unclosed)? + 1
            }
            '=' if dot => {
                tokens.pop();
                len = text.find(';').unwrap_or(text.len());
            }
            '-' | '–' | '→' => {
                len = text.find(|c| !"-–→>".contains(c)).unwrap_or(text.len());
                tokens.push(Token::Link(rest.slice(0..len)));
            }
            ':' => tokens.push(Token::Colon(rest.slice(0..1))),
            ';' => tokens.push(Token::Semicolon),
            '{' if dot => return Err(rest.error("groups of vertices are not read: write one edge at a time")),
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
        let first = text.as_str().split([' ', '{', '\n']).next().unwrap_or_default();
        let body = text.as_str().find('{').filter(|_| ["graph", "digraph", "strict"].contains(&first));
        let lines = body.map_or(text, |at| text.skip(at + 1)).lines();
        for line in lines.filter(|line| !line.as_str().starts_with("sep=")) {
            let mut tokens = tokens(line, body.is_some())?;
            let is_end = |token: &Token| matches!(token, Token::Semicolon);
            // Semicolons between single names part the columns of a spreadsheet.
            if body.is_none() && tokens.split(is_end).all(|row| row.len() < 2) {
                tokens.retain(|token| !is_end(token));
            }
            for row in tokens.split(is_end) {
                match row {
                    [Token::Name(word)]
                        if body.is_some() && ["graph", "node", "edge"].contains(&word.as_str()) => {}
                    row => self.row(row, line)?,
                }
            }
        }
        Ok(())
    }

    /// The number of the vertex called `name`.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.places.get(name).copied()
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
            let heading = |name: &Text| HEADINGS.contains(&&*name.as_str().to_lowercase());
            match names[..] {
                [lone] => drop(self.vertex(lone)),
                [first, _] if names.iter().all(heading) => {
                    let starts = |word: &&str| word.eq_ignore_ascii_case(first.as_str());
                    // What stands above a heading is a title, and exchanged columns would reverse every edge.
                    if !self.names.is_empty() || !HEADINGS.iter().step_by(2).any(starts) {
                        return Err(
                            line.error("a heading must be the first row, with the source column first")
                        );
                    }
                }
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

//! Edges as people type them: `a-b b-c`, `a -> b -> c` and `a: b, c`.
//!
//! Rows end at a line break or a semicolon, and `#` starts a comment.

use mexlab_core::{Result, Text, table::starts_with_error};

use super::{Edges, format::data_lines};

const DASHES: &str = "-–—−‐‑→";

#[derive(Clone, Copy)]
enum Token<'a> {
    Name(Text<'a>),
    Link(Text<'a>),
    Colon(Text<'a>),
    Semicolon,
}

fn in_name(letter: char) -> bool {
    let is_foreign = !letter.is_ascii() && !letter.is_whitespace() && !DASHES.contains(letter);
    letter.is_ascii_alphanumeric()
        || "_.*'".contains(letter)
        || is_foreign && !"←↔⟶⇒，：；\u{200b}".contains(letter)
}

fn tokens(line: Text<'_>) -> Result<Vec<Token<'_>>> {
    let (mut tokens, mut rest) = (Vec::new(), line);
    let mut after_space = false;
    while let Some(letter) = rest.as_str().chars().next() {
        let (text, mut len) = (rest.as_str(), letter.len_utf8());
        match letter {
            '#' if starts_with_error(text) => return Err(rest.error("a value is missing here")),
            '#' => break,
            '%' if after_space => break,
            '/' if text.starts_with("//") => break,
            '"' | '\'' | '“' | '‘' => {
                let closer = match letter {
                    '“' => '”',
                    '‘' => '’',
                    _ => letter,
                };
                let inside =
                    text[len..].find(closer).ok_or_else(|| rest.error("this quote is not closed"))?;
                tokens.push(Token::Name(rest.slice(len..len + inside)));
                len += inside + closer.len_utf8();
            }
            '-' if after_space && text[1..].starts_with(|c: char| c.is_ascii_digit()) => {
                let error = rest.error("this `-` could be a link or a minus sign");
                return Err(error.with_help("write a link as 0-1, and a negative name in quotes"));
            }
            _ if DASHES.contains(letter) => {
                len = text.find(|c| !DASHES.contains(c) && c != '>').unwrap_or(text.len());
                tokens.push(Token::Link(rest.slice(0..len)));
            }
            ':' | '：' => tokens.push(Token::Colon(rest.slice(0..len))),
            ';' | '；' => tokens.push(Token::Semicolon),
            _ if letter.is_whitespace() || ",，|()[]{}\u{200b}".contains(letter) => {}
            _ if in_name(letter) => {
                len = text.find(|c| !in_name(c)).unwrap_or(text.len());
                tokens.push(Token::Name(rest.slice(0..len)));
            }
            _ => {
                let error = rest.slice(0..len).error(format!("`{letter}` cannot be in the name of a vertex"));
                return Err(error.with_help("put such a name in quotes"));
            }
        }
        after_space = letter.is_whitespace();
        rest = rest.skip(len);
    }
    Ok(tokens)
}

impl<'a> Edges<'a> {
    pub(super) fn add_typed(&mut self, text: Text<'a>) -> Result<()> {
        let earlier = self.edges.len();
        for line in data_lines(text) {
            let mut tokens = tokens(line)?;
            let is_end = |token: &Token| matches!(token, Token::Semicolon);
            // Semicolons between single names part the columns of a spreadsheet.
            if tokens.split(is_end).all(|row| row.len() < 2) {
                tokens.retain(|token| !is_end(token));
            }
            tokens.split(is_end).try_for_each(|row| self.row(row, line))?;
        }
        // Two words above links, and nowhere among them, would add an edge if they were a title.
        let is_words = |line: &Text| line.as_str().chars().all(|c| c.is_alphanumeric() || c == ' ');
        match (data_lines(text).next().filter(is_words), &self.edges[earlier..]) {
            (Some(first), [(a, b, _), rest @ ..])
                if first.as_str().contains(' ')
                    && !rest.is_empty()
                    && rest.iter().all(|(from, to, _)| ![a, b].contains(&from) && ![a, b].contains(&to)) =>
            {
                Err(first
                    .error("this may be a title or an edge")
                    .with_help("put # before a title, or - in an edge"))
            }
            _ => Ok(()),
        }
    }

    fn link(&mut self, from: Text<'a>, to: Text<'a>) -> Result<()> {
        let (tail, head) = (self.vertex(from.as_str(), from), self.vertex(to.as_str(), to));
        self.join(tail, head, to)
    }

    fn row(&mut self, row: &[Token<'a>], line: Text<'a>) -> Result<()> {
        let name =
            |token: Option<&Token<'a>>| if let Some(&Token::Name(name)) = token { Some(name) } else { None };
        let names: Vec<Text> = row.iter().filter_map(|token| name(Some(token))).collect();
        if names.len() == row.len() {
            let vertices =
                names.iter().map(|&name| self.cell(name.as_str(), name)).collect::<Result<Vec<_>>>()?;
            return match vertices[..] {
                [] | [_] => Ok(()),
                [from, to] => self.join(from, to, line),
                _ => Err(line
                    .error(format!("an edge has two ends, and this row has {}", names.len()))
                    .with_help("write edges like `a-b b-c`, or neighbours like `a: b c`")),
            };
        }
        let mut head = None;
        for (at, token) in row.iter().enumerate() {
            let (before, after) = (name(row[..at].last()), name(row.get(at + 1)));
            match *token {
                Token::Name(name) => match head.filter(|_| !matches!(row.get(at + 1), Some(Token::Colon(_))))
                {
                    Some(head) => self.link(head, name)?,
                    None => drop(self.vertex(name.as_str(), name)),
                },
                Token::Colon(colon) => {
                    if let Some(stray) = name(row[..at.saturating_sub(1)].last()).filter(|_| head.is_none()) {
                        return Err(stray.error(format!("`{stray}` belongs to no edge")));
                    }
                    head = Some(before.ok_or_else(|| colon.error("a vertex must come before `:`"))?)
                }
                Token::Link(link) => match before.zip(after).filter(|_| head.is_none()) {
                    Some((from, to)) => self.link(from, to)?,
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

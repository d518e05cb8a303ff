//! Edges in Graphviz's DOT, in which line ends and semicolons mean nothing.

use mexlab_core::{Result, Text};

use super::Edges;

/// The next name, quoted name, link or sign, past any comments.
fn token<'a>(rest: &mut Text<'a>) -> Result<Option<Text<'a>>> {
    loop {
        let blank = rest.as_str().bytes().take_while(|byte| b" \n;,".contains(byte)).count();
        *rest = rest.skip(blank);
        let (here, text) = (*rest, rest.as_str());
        let Some(letter) = text.chars().next() else { return Ok(None) };
        let unclosed = || here.error(format!("this `{letter}` is not closed"));
        let in_name = |c: char| c.is_alphanumeric() || "_.".contains(c);
        let (len, is_comment) = match letter {
            '/' if text.starts_with("/*") => (text[2..].find("*/").ok_or_else(unclosed)? + 4, true),
            _ if ["#", "//", "```"].iter().any(|start| text.starts_with(start)) => {
                (text.find('\n').unwrap_or(text.len()), true)
            }
            '"' => {
                let mut escaped = false;
                let closes = |c: char| !std::mem::replace(&mut escaped, c == '\\') && c == '"';
                (text[1..].find(closes).ok_or_else(unclosed)? + 2, false)
            }
            '-' if text.starts_with("->") || text.starts_with("--") => (2, false),
            '-' => (text[1..].find(|c| !in_name(c)).map_or(text.len(), |len| len + 1), false),
            _ if in_name(letter) => (text.find(|c| !in_name(c)).unwrap_or(text.len()), false),
            _ => (letter.len_utf8(), false),
        };
        *rest = here.skip(len);
        if !is_comment {
            return Ok(Some(here.slice(0..len)));
        }
    }
}

/// What follows the opening brace, if the text is DOT.
pub(super) fn body(mut text: Text<'_>) -> Option<Text<'_>> {
    let mut next = || token(&mut text).ok().flatten().map(|token| token.as_str().to_lowercase());
    let first = next().filter(|word| word != "strict").or_else(&mut next)?;
    (["graph", "digraph"].contains(&&*first) && (next()? == "{" || next()? == "{")).then_some(text)
}

impl<'a> Edges<'a> {
    pub(super) fn add_dot(&mut self, mut rest: Text<'a>) -> Result<()> {
        let cut = |rest: Text| rest.error("the file is cut off: the graph has no closing brace");
        // The vertex just named, and whether a link has followed it.
        let (mut last, mut linked) = (None, false);
        loop {
            let found = token(&mut rest)?.ok_or_else(|| cut(rest))?;
            let mut ahead = rest;
            let is_setting = token(&mut ahead)?.is_some_and(|next| next.as_str() == "=");
            match found.as_str() {
                "->" | "--" if last.is_some() && !linked => linked = true,
                "}" if !linked => break,
                "[" if !linked => {
                    while token(&mut rest)?.ok_or_else(|| cut(rest))?.as_str() != "]" {}
                    last = None;
                }
                "{" | "subgraph" => {
                    return Err(found.error("groups of vertices are not read: write one edge at a time"));
                }
                "graph" | "node" | "edge" if !linked => last = None,
                _ if is_setting && !linked => {
                    token(&mut ahead)?;
                    (rest, last) = (ahead, None);
                }
                word if word.starts_with('"')
                    || word.ends_with(|c: char| c.is_alphanumeric() || c == '_') =>
                {
                    let name = if word.starts_with('"') { found.slice(1..found.len() - 1) } else { found };
                    match last.replace(name).filter(|_| std::mem::take(&mut linked)) {
                        Some(from) => self.join(from, name),
                        None => drop(self.vertex(name)),
                    }
                }
                _ => return Err(found.error(format!("expected a vertex, not `{found}`"))),
            }
        }
        token(&mut rest)?.map_or(Ok(()), |more| Err(more.error("a file of DOT must hold one graph")))
    }
}

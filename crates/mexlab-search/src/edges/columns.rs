//! NetworkX's edge lists and adjacency lists, in which only space parts the names.

use mexlab_core::{Result, Text, table::starts_with_error};

use super::{
    Edges,
    format::{data_lines, is_remark, not_read},
    table::{Row, is_heading},
};

/// The names on a line, and whether a dictionary of data follows them. A tuple or a quoted name may hold spaces,
/// and so may any name on a line with tabs.
fn fields(line: Text<'_>) -> Result<(Vec<Text<'_>>, bool)> {
    let by_tabs = line.as_str().contains('\t');
    let parts = |c: char| if by_tabs { c == '\t' } else { c.is_whitespace() || c == ',' || c == ';' };
    let (mut names, mut rest) = (Vec::new(), line);
    loop {
        rest = rest.skip(rest.len() - rest.as_str().trim_start_matches(|c| parts(c) || c == ' ').len());
        let text = rest.as_str();
        let unclosed = || rest.error("this name is not closed");
        let is_quoted = text.starts_with('"') || text.starts_with('\'') && text[1..].contains('\'');
        let len = match text.chars().next() {
            None => return Ok((names, false)),
            Some('#') if !starts_with_error(text) && names.len() != 1 => return Ok((names, false)),
            Some('#' | '/') if text.starts_with("# ") || text.starts_with("// ") => {
                return Ok((names, false));
            }
            Some('{') if !names.is_empty() && text.contains('}') => return Ok((names, true)),
            Some('{') if !names.is_empty() => return Err(rest.error("the data of this edge are cut off")),
            Some(quote) if is_quoted => text[1..].find(quote).ok_or_else(unclosed)? + 2,
            Some('(') => {
                let mut depth = 0;
                let closes = |c: char| {
                    depth += i32::from(c == '(') - i32::from(c == ')');
                    depth == 0
                };
                let end = text.find(closes).ok_or_else(unclosed)?;
                text[end..].find(parts).map_or(text.len(), |more| end + more)
            }
            Some(_) => text.find(parts).unwrap_or(text.len()),
        };
        names.push(if is_quoted { rest.slice(1..len - 1) } else { rest.slice(0..len).trim() });
        rest = rest.skip(len);
    }
}

/// Whether a line is two names and a dictionary, which only an edge list has.
pub(super) fn has_data(line: Text) -> bool {
    let is_name = |name: &Text| !name.as_str().starts_with(['[', '{']) && !name.as_str().ends_with(':');
    fields(line).is_ok_and(|(names, has_data)| has_data && names.len() == 2 && names.iter().all(is_name))
}

/// Whether a line is like `(0, 1) (1, 2)`.
pub(super) fn is_two_tuples(line: Text) -> bool {
    let is_pair = fields(line).is_ok_and(|(names, _)| names.len() == 2);
    is_pair && line.as_str().starts_with('(') && [") (", ")\t("].iter().any(|gap| line.as_str().contains(gap))
}

impl<'a> Edges<'a> {
    pub(super) fn add_columns(&mut self, text: Text<'a>, is_declared: bool) -> Result<()> {
        let mut rows = Vec::new();
        // NetworkX gives `%` no meaning, so in its files only `% ` starts a comment.
        let starts_name =
            |line: &str| line.strip_prefix('%').is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
        let is_data = |line: &Text| !is_remark(line.as_str()) || is_declared && starts_name(line.as_str());
        let has_tabs = data_lines(text).any(|line| line.as_str().contains('\t'));
        for line in text.lines().filter(is_data) {
            self.budget.check()?;
            let (names, has_data) = fields(line)?;
            if has_tabs && names.len() == 1 {
                return Err(line.error("an end of this edge is missing"));
            }
            if has_data && names.len() != 2 {
                return Err(line
                    .error(format!("an edge has two ends, and this row has {}", names.len()))
                    .with_help("if names hold spaces, part the columns by tabs"));
            }
            rows.push(Row {
                place: line,
                cells: names.iter().map(|name| name.as_str().to_owned()).collect(),
            });
        }
        // NetworkX writes no heading, so the usual names are one only if they are no vertices.
        if let Some((first, rest)) = rows.split_first()
            && is_heading(&first.cells)
            && !first.place.as_str().ends_with('}')
            && !rest.is_empty()
            && rest.iter().all(|row| row.cells.iter().all(|cell| !first.cells.contains(cell)))
        {
            return self.add_headed(first, rest);
        }
        self.add_bare(&rows, is_declared, false)
    }

    pub(super) fn add_neighbours(&mut self, text: Text<'a>) -> Result<()> {
        for line in data_lines(text) {
            let (names, has_data) = fields(line)?;
            if has_data {
                return Err(not_read(line, "NetworkX's multiline adjacency list"));
            }
            let Some((&head, neighbours)) = names.split_first() else { continue };
            let from = self.cell(head.as_str(), head)?;
            for &neighbour in neighbours {
                let to = self.cell(neighbour.as_str(), neighbour)?;
                self.join(from, to, neighbour)?;
            }
        }
        Ok(())
    }
}

//! The notation: `0`, `3`, `W4`, options in braces, and sums.

use std::collections::BTreeSet;

use mexlab_core::{MAX_NESTING, Result, Text};
use rustc_hash::FxHashMap;

use super::{End, Ends};

/// A form that would be longer than this is written in named parts.
const LONGEST_TREE: usize = 400;

impl Ends {
    /// Reads an end such as `W4 + 2` or `{0, {1, W2}}`, after any names such as `let g1 = {1,2};`.
    pub fn read(&mut self, text: Text) -> Result<End> {
        let (mut names, mut statements) = (FxHashMap::default(), text.split(&[';'])?);
        let last = statements.pop().unwrap_or(text);
        for statement in statements {
            let equals = statement.as_str().find('=').filter(|_| statement.as_str().starts_with("let "));
            let equals =
                equals.ok_or_else(|| statement.error("write a named part like `let g1 = {1,2};`"))?;
            let end = self.read_sum(statement.skip(equals + 1), &names)?;
            names.insert(statement.slice(3..equals).trim().as_str(), end);
        }
        self.read_sum(last, &names)
    }

    fn read_sum(&mut self, text: Text, names: &FxHashMap<&str, End>) -> Result<End> {
        let mut sum = End::ZERO;
        for term in text.split(&['+'])? {
            let end = self.read_term(term, names);
            sum = end.and_then(|end| self.add(sum, end)).map_err(|error| term.locate(error))?;
        }
        Ok(sum)
    }

    fn read_term(&mut self, term: Text, names: &FxHashMap<&str, End>) -> Result<End> {
        if let Some(inside) = term.inside_brackets() {
            if term.as_str().starts_with('(') {
                return self.read_sum(inside, names);
            }
            let options = match inside.split(&['|'])?[..] {
                [options] => options,
                [left, options] if ["", ".", "*"].contains(&left.as_str()) => options,
                _ => return Err(term.error("Left has no move in a Left dead end: list only Right's options")),
            };
            let options = options.split(&[','])?.into_iter().filter(|option| !option.is_empty());
            let options = options.map(|option| self.read_sum(option, names)).collect::<Result<_>>()?;
            return self.form(options);
        }
        if let Some(&end) = names.get(term.as_str()) {
            return Ok(end);
        }
        let waits = term.as_str().starts_with(['W', 'w']);
        let size = term.skip(term.len() - term.as_str().trim_start_matches(['W', 'w', '_']).len());
        if !size.as_str().starts_with(|c: char| c.is_ascii_digit() || waits && c == '(') {
            let error = term.error(if term.is_empty() {
                "an end is missing here".to_owned()
            } else {
                format!("`{term}` is no dead end")
            });
            return Err(error.with_help("write 3 for three moves of Right, W3 for a waiting game, or {0,2}"));
        }
        let mut end = End::ZERO;
        for _ in 0..size.bounded("the birthday", 0, MAX_NESTING as u64)? {
            end = self.form(if waits { vec![End::ZERO, end] } else { vec![end] })?;
        }
        Ok(end)
    }

    /// The name of an integer or a waiting game.
    fn short_name(&self, end: End) -> Option<String> {
        let mut rest = end;
        while let [End::ZERO, inner] = self.node(rest).options[..] {
            rest = inner;
        }
        let waits = self.birthday(rest) == 1;
        (self.flexibility(end) == 0)
            .then_some("")
            .or(waits.then_some("W"))
            .map(|letter| format!("{letter}{}", self.birthday(end)))
    }

    /// The canonical form, as text that reads back.
    pub fn text(&self, end: End) -> String {
        let (mut needed, mut open) = (BTreeSet::new(), vec![end]);
        while let Some(next) = open.pop() {
            if needed.insert(next) && self.short_name(next).is_none() {
                open.extend(self.node(next).options.iter());
            }
        }
        // An end is stored after its options, so their texts are ready.
        let (mut texts, mut named) = (FxHashMap::<End, String>::default(), Vec::new());
        for part in needed {
            let mut text = self.short_name(part).unwrap_or_else(|| {
                let mut options: Vec<_> = self
                    .node(part)
                    .options
                    .iter()
                    .map(|option| (self.birthday(*option), &*texts[option]))
                    .collect();
                options.sort_unstable();
                format!("{{{}}}", options.iter().map(|option| option.1).collect::<Vec<_>>().join(","))
            });
            if text.len() > LONGEST_TREE && part != end {
                named.push(format!("let g{} = {text}; ", named.len() + 1));
                text = format!("g{}", named.len());
            }
            texts.insert(part, text);
        }
        named.concat() + &texts[&end]
    }
}

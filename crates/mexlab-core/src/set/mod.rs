//! Finite sets and lists of integers, however they are typed, pasted or saved.

mod layout;

use crate::{IBig, Result, Source, Text, UBig, arguments::key_and_value, file};

/// The most members that a set may list.
const MAX_MEMBERS: usize = 20_000_000;

const SEPARATORS: [char; 3] = [',', ';', '\n'];

impl Source {
    /// The rows of a file of numbers, without its comments, headings and empty lines.
    pub fn rows(&mut self) -> impl Iterator<Item = Text<'_>> {
        layout::strip(self);
        layout::rows(self.text())
    }
}

impl Text<'_> {
    /// Reads a finite set of positive integers, sorted and without repeats. `what` names a member in
    /// errors, as in "a move".
    ///
    /// The forms are `2,5,7`, `{2, 5, 7}`, `[2 5 7]`, `S = (2;5;7)`, `1..9,20`, `1,3,...,99`, `@FILE`,
    /// and `-` for standard input.
    pub fn set(self, what: &str) -> Result<Vec<UBig>> {
        let mut members = self.members(what, true)?;
        members.sort_unstable();
        members.dedup();
        Ok(members)
    }

    /// Reads integers that are not negative, in their order and with repeats, in the forms of [`Text::set`].
    pub fn sequence(self, what: &str) -> Result<Vec<UBig>> {
        self.members(what, false)
    }

    fn members(self, what: &str, positive: bool) -> Result<Vec<UBig>> {
        let mut reader = Reader { what, positive, members: Vec::new() };
        match self.as_str().strip_prefix('@').or((self.as_str() == "-").then_some("-")) {
            Some(path) => reader.file(file::read(path.as_ref()).map_err(|error| self.locate(error))?)?,
            None => reader.list(self)?,
        }
        Ok(reader.members)
    }
}

struct Reader<'a> {
    what: &'a str,
    positive: bool,
    members: Vec<UBig>,
}

impl Reader<'_> {
    fn file(&mut self, mut source: Source) -> Result<()> {
        let named_columns = layout::strip(&mut source);
        let text = source.text();
        if text.is_empty() {
            return Err(text.error("there is no number here").with_help("the empty set is written {}"));
        }
        match layout::indexed_terms(text, named_columns)? {
            Some(terms) => terms.into_iter().try_for_each(|term| self.member(term)),
            None => self.list(text),
        }
    }

    fn list(&mut self, text: Text) -> Result<()> {
        let mut text = unquoted(key_and_value(text).map_or(text, |(_, value)| value));
        while let Some(inside) = text.inside_brackets() {
            text.split(&[])?;
            text = unquoted(inside);
        }
        if text.as_str() == "∅" {
            return Ok(());
        }
        let parts = text.split(&SEPARATORS)?;
        if let Some(cut) = parts.iter().find(|part| part.as_str().matches('"').count() == 1) {
            return Err(cut
                .error("a comma inside quotes is ambiguous")
                .with_help("write a large number as 1200 or 1_200"));
        }
        let by_commas = text.as_str().contains([',', ';']);
        let mut items = Vec::new();
        for part in parts.into_iter().map(unquoted).filter(|part| !part.is_empty()) {
            // Where only spaces separate the members, `10 -3` is two of them, and `10 - 3` is one.
            let words: Vec<Text> = part.split(&[' '])?.into_iter().filter(|word| !word.is_empty()).collect();
            let joined = |word: &Text| {
                let joins_left = word.as_str().starts_with(['+', '*', '/', '^', '%', '.'])
                    || by_commas && word.as_str().starts_with('-');
                !is_ellipsis(*word) && joins_left || word.as_str().ends_with(['+', '-', '*', '/', '^', '%'])
            };
            let is_range =
                part.as_str().contains("..") && words.len() <= 3 && !words.iter().any(|w| is_ellipsis(*w));
            if words.iter().any(joined) || is_range && words.iter().any(|word| word.as_str().ends_with('.')) {
                items.push(part);
            } else {
                items.extend(words.into_iter().map(unquoted));
            }
        }
        let mut index = 0;
        while let Some(&item) = items.get(index) {
            if is_ellipsis(item) {
                self.ellipsis(&items, index)?;
            } else if let Some(at) = item.as_str().find("..") {
                let end = item.skip(at).as_str().trim_start_matches(['.', '=']).len();
                let (first, last) = (item.slice(0..at).trim(), item.skip(item.len() - end).trim());
                self.progression(item, self.number(first)?, UBig::ONE, self.number(last)?)?;
            } else {
                self.member(item)?;
            }
            index += 1;
        }
        Ok(())
    }

    fn number(&self, item: Text) -> Result<UBig> {
        if self.positive { item.positive(self.what) } else { item.natural(self.what) }
    }

    fn member(&mut self, item: Text) -> Result<()> {
        let digits = item.as_str().as_bytes();
        if digits.len() == 3 && digits[0] == b'0' && !self.members.is_empty() {
            let message =
                format!("`{item}` is ambiguous: it looks like the thousands of the number before it");
            return Err(item.error(message).with_help("write a large number as 1000000, 1_000_000 or 1e6"));
        }
        self.members.push(self.number(item)?);
        Ok(())
    }

    /// Fills in `a, b, ..., z`. With one number before the dots the step is 1.
    fn ellipsis(&mut self, items: &[Text], index: usize) -> Result<()> {
        let dots = items[index];
        let (Some(last), 1..) = (items.get(index + 1), index) else {
            let error = dots.error("the dots need a number on each side");
            return Err(error.with_help("for an infinite set use its name, or a formula such as seq(2k+1)"));
        };
        let before = items[index.saturating_sub(3)..index].iter().map(|item| item.integer());
        let before: Vec<IBig> = before.collect::<Result<_>>()?;
        let steps: Vec<IBig> = before.windows(2).map(|pair| &pair[1] - &pair[0]).collect();
        let (first, last) = (self.number(items[index - 1])?, self.number(*last)?);
        match UBig::try_from(steps.last().cloned().unwrap_or(IBig::ONE)) {
            Ok(step)
                if !step.is_zero() && steps.first() == steps.last() && &first % &step == &last % &step =>
            {
                self.progression(dots, first, step, last)
            }
            _ => Err(dots.error("the numbers around the dots do not rise by one fixed step")),
        }
    }

    fn progression(&mut self, place: Text, first: UBig, step: UBig, last: UBig) -> Result<()> {
        if first > last {
            return Err(place.error(format!("the range `{place}` is reversed: write its smaller end first")));
        }
        let room = MAX_MEMBERS.saturating_sub(self.members.len()) / last.as_words().len().max(1);
        let Some(steps) = usize::try_from((last - &first) / &step).ok().filter(|&steps| steps < room) else {
            return Err(place.error("this range takes the set past the limit of 20 million members"));
        };
        self.members.extend((0..=steps).map(|count| &first + &step * count));
        Ok(())
    }
}

fn is_ellipsis(item: Text) -> bool {
    ["...", "\\dots", "\\ldots", "\\cdots"].contains(&item.as_str())
}

/// Drops one layer of the quotes of a spreadsheet, or the dollars of LaTeX.
fn unquoted(text: Text) -> Text {
    let inside =
        |quote| text.as_str().strip_prefix(quote)?.strip_suffix(quote).filter(|s| !s.contains(quote));
    ['"', '\'', '$']
        .into_iter()
        .find_map(inside)
        .map_or(text, |inside| text.slice(1..1 + inside.len()).trim())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(typed: &str) -> Result<Vec<u64>> {
        Ok(Source::new(typed).text().set("a move")?.iter().map(|m| u64::try_from(m).unwrap()).collect())
    }

    fn read_file(content: &[u8]) -> Result<Vec<u64>> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("moves.txt");
        std::fs::write(&path, content).unwrap();
        read(&format!("@{}", path.display()))
    }

    #[test]
    fn a_set_reads_however_it_is_typed() {
        for typed in [
            "2,5,7",
            "{7, 2, 5, 5}",
            "[2 5 7]",
            "S={2, 5, 7}",
            "$\\{2,5,7\\}$",
            "(2,5,7)",
            "2;5;7",
            "2,5,7,",
            "２，５，７",
            "2,\u{a0}5.0,7",
            "1+1, 10 / 2, 2^3 -1",
            "\"2\",\"5\",\"7\"",
            "2 5, 7",
            "[[2,5,7]]",
        ] {
            assert_eq!(read(typed).unwrap(), [2, 5, 7], "{typed}");
        }
    }

    #[test]
    fn ranges_and_dots_are_filled_in() {
        for typed in ["1..4,9", "1 .. 4, 9", "[1..4 9]", "1,...,4,9", "1,2,…,4,9", "1..=4,9"] {
            assert_eq!(read(typed).unwrap(), [1, 2, 3, 4, 9], "{typed}");
        }
        assert_eq!(read("1,3,\\dots,9").unwrap(), [1, 3, 5, 7, 9]);
        assert_eq!(["", "{}", "∅"].map(|typed| read(typed).unwrap().len()), [0; 3]);
    }

    #[test]
    fn what_is_wrong_or_ambiguous_is_named() {
        for (typed, says) in [
            ("0,2", "positive"),
            ("[10 -3]", "positive"),
            ("5..2", "reversed"),
            ("1..10^15", "limit"),
            ("1,000,000", "thousands"),
            ("1,2,4,...,16", "fixed step"),
            ("1,2,...", "each side"),
            ("{1,2", "closing"),
            ("@/no/such/file", "cannot read"),
        ] {
            let error = read(typed).unwrap_err();
            assert!(error.to_string().contains(says) && error.place().is_some(), "{typed}: {error}");
        }
    }

    #[test]
    fn a_file_reads_however_it_is_saved() {
        for content in [
            "2\n5\n7",
            "\u{feff}move\r\n2\r\n\r\n5\r\n7\r\n",
            "Moves of game 3\n\n\"move\"\n\"2\"\n\"5\"\n\"7\"\n",
            "Report\n\"\"\nmove\n2\n5\n7",
            "```\n2,5,7\n```",
            "# a comment\n2, 5 # two moves\n7",
            "S = {2,\n 5,\n 7}\n",
            "2\t5\t7",
            "# A000000\n1 2\n2 5\n3 7\n",
            "n,a(n)\n0,2\n1,5\n2,7\n,\n",
        ] {
            assert_eq!(read_file(content.as_bytes()).unwrap(), [2, 5, 7], "{content}");
        }
        let wide: Vec<u8> = "\u{feff}2\r\n5\r\n7".encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(read_file(&wide).unwrap(), [2, 5, 7]);
    }

    #[test]
    fn a_bad_line_is_never_skipped() {
        for (content, line) in [
            ("move\nNaN\n5", 2),
            ("move\nabout 2\n5", 2),
            ("#DIV/0!,5", 1),
            ("a,b\n7,2\n9,5", 2),
            ("2\n\"1,200\"", 2),
            ("", 1),
            ("2\n5\nseven\n", 3),
            ("x,5\n7", 1),
            ("1 2\n2 5\n3 7\n5 9\n", 4),
            ("words", 1),
        ] {
            assert_eq!(read_file(content.as_bytes()).unwrap_err().place().unwrap().line, line, "{content}");
        }
    }
}

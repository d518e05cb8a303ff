//! The text of an arena: a file, standard input or the operand itself.
//!
//! Games of millions of vertices are parsed from the bytes, so only a faulty line is made into a `Source`.

use std::path::Path;

use mexlab_core::{Budget, Error, Result, Source, file};

/// A text with the name by which errors call it.
#[derive(Clone, Debug)]
pub struct Input {
    name: String,
    pub(crate) bytes: Vec<u8>,
    pub(crate) budget: Budget,
}

impl Input {
    /// Text that is at hand.
    pub fn new(name: &str, text: impl Into<Vec<u8>>) -> Self {
        Self { name: name.to_owned(), bytes: text.into(), budget: Budget::new() }
    }

    /// Reads `FILE`, `@FILE` or `-`. An operand that is no file and has brackets or semicolons is the text itself.
    pub fn read(operand: &str, budget: &Budget) -> Result<Self> {
        let path = Path::new(operand.strip_prefix('@').unwrap_or(operand));
        let inline = operand.trim_start().starts_with(['{', '[', '(']) || operand.contains([';', '\n']);
        let input = match inline && !path.exists() {
            true => Self::new("the operand", operand),
            // The tables made from a text take about four times its size.
            false => Self::new(&file::name_of(path), file::read_within(path, 5.0, budget)?),
        };
        Ok(Self { budget: budget.clone(), ..input })
    }

    pub(crate) fn is_json(&self) -> bool {
        crate::json::is_object(&self.bytes)
    }

    pub(crate) fn source(&self) -> Source {
        Source::of_file(&self.name, &String::from_utf8_lossy(&self.bytes))
    }

    /// Bad input at a byte, or at the last one that is not blank.
    pub(crate) fn error(&self, at: usize, message: impl Into<String>) -> Error {
        let at = at.min(self.bytes.trim_ascii_end().len().saturating_sub(1));
        let (before, after) = self.bytes.split_at(at);
        let ends_line = |byte: &u8| matches!(byte, b'\n' | b'\r');
        let lines = [b'\n', b'\r'].map(|end| before.iter().filter(|&&byte| byte == end).count());
        let lead = before.rsplit(ends_line).next().unwrap_or_default();
        let lead = lead[lead.len().saturating_sub(80)..].trim_ascii_start();
        let rest = after.iter().take(80).take_while(|byte| !ends_line(byte));
        // Only the faulty line is made into a `Source`, in letters that it leaves as they are.
        let letter =
            |&byte: &u8| if matches!(byte, b' '..=b'~') && byte != b'\\' { char::from(byte) } else { '?' };
        let line: String = lead.iter().chain(rest).map(letter).collect();
        let source = Source::of_file(&self.name, &("\n".repeat(lines[0].max(lines[1])) + &line));
        let text = source.text();
        let start = lead.len().min(text.len());
        let word = after.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count().max(1);
        text.slice(start..(start + word).min(text.len())).error(message)
    }
}

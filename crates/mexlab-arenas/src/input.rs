//! The bytes of an arena, from a file, standard input or the operand itself, and perhaps compressed.

use std::{
    fs,
    io::{self, Read},
    path::Path,
};

use mexlab_core::{Budget, Error, Result, Source, file};

/// Keeps the count of edges within 32 bits.
const MAX_BYTES: u64 = 1 << 32;

/// A text with the name by which errors call it.
#[derive(Clone, Debug)]
pub struct Input {
    name: String,
    pub(crate) bytes: Vec<u8>,
}

impl Input {
    /// Text that is at hand.
    pub fn new(name: &str, text: impl Into<Vec<u8>>) -> Self {
        Self { name: name.to_owned(), bytes: text.into() }
    }

    /// Reads a file, or standard input for `-`, unpacking gzip and bzip2. An operand that is no file and has
    /// brackets or semicolons is the text itself.
    pub fn read(operand: &str, budget: &Budget) -> Result<Self> {
        let path = Path::new(operand.strip_prefix('@').unwrap_or(operand));
        if (operand.trim_start().starts_with(['{', '[', '(']) || operand.contains(';')) && !path.exists() {
            return Ok(Self::new("the operand", operand));
        }
        let all = |reader: &mut dyn Read| {
            let mut bytes = Vec::new();
            while reader.take(1 << 24).read_to_end(&mut bytes).map_err(|e| Error::file("read", path, &e))?
                == 1 << 24
            {
                // The tables made from a text take about four times its size.
                budget.admit(5.0 * bytes.len() as f64, "the arena")?;
                budget.check()?;
                if bytes.len() as u64 >= MAX_BYTES {
                    return Err(Error::input("the arena is past the limit of 4 GiB of text"));
                }
            }
            Ok(bytes)
        };
        let (name, bytes) = match operand {
            "-" => ("standard input".into(), all(&mut io::stdin().lock())?),
            _ => {
                let mut opened = fs::File::open(path).map_err(|cause| Error::file("read", path, &cause))?;
                (path.to_string_lossy(), all(&mut opened)?)
            }
        };
        let bytes = match bytes[..] {
            [0x1f, 0x8b, ..] => all(&mut flate2::bufread::MultiGzDecoder::new(&bytes[..]))?,
            [b'B', b'Z', b'h', ..] => all(&mut bzip2::bufread::MultiBzDecoder::new(&bytes[..]))?,
            _ => bytes,
        };
        // Only ASCII has a meaning in these formats, so the low byte of UTF-16 is enough.
        let narrow = |wide: &[u8], low: usize| {
            wide.as_chunks::<2>()
                .0
                .iter()
                .map(|unit| if unit[1 - low] == 0 { unit[low] } else { b'?' })
                .collect()
        };
        let bytes = match &bytes[..] {
            [0xef, 0xbb, 0xbf, rest @ ..] => rest.to_vec(),
            [0xff, 0xfe, rest @ ..] | rest @ [1..=255, 0, ..] => narrow(rest, 0),
            [0xfe, 0xff, rest @ ..] | rest @ [0, 1..=255, ..] => narrow(rest, 1),
            _ => bytes,
        };
        Ok(Self::new(&name, bytes))
    }

    /// Writes `text` to a file, whole or not at all, in gzip or bzip2 if the name ends in `.gz` or `.bz2`.
    pub fn save(path: &Path, text: &str) -> Result<()> {
        let plain = text.as_bytes();
        file::write_atomically(path, |out| match path.extension().and_then(|ending| ending.to_str()) {
            Some("gz") => {
                io::copy(&mut flate2::bufread::GzEncoder::new(plain, Default::default()), out).map(drop)
            }
            Some("bz2") => {
                io::copy(&mut bzip2::bufread::BzEncoder::new(plain, Default::default()), out).map(drop)
            }
            _ => out.write_all(plain),
        })
    }

    pub(crate) fn is_json(&self) -> bool {
        self.bytes.trim_ascii_start().starts_with(b"{")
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

//! Reading text files however they were saved, and writing files whole or not at all.

use std::{
    fs,
    io::{self, BufWriter, Read, Write},
    path::{Path, PathBuf},
};

use crate::{Budget, Error, Result, Source, Text};

/// The largest text that is read. Offsets into it fit in 32 bits.
const MAX_BYTES: u64 = 1 << 32;

/// The bytes read between two looks at the budget.
const CHUNK: u64 = 1 << 22;

impl<'a> Text<'a> {
    /// The file named by `@FILE`, or `-` for standard input.
    pub fn file_name(self) -> Option<&'a str> {
        self.as_str().strip_prefix('@').or((self.as_str() == "-").then_some("-"))
    }

    /// Whether all of this is `@` and the path of a file that can be opened from here.
    pub fn is_existing_file(self) -> bool {
        let path = self.as_str().strip_prefix('@').filter(|_| self.files().is_some());
        path.is_some_and(|path| Path::new(path).exists())
    }

    /// The content of the file that this names, with no clean-up.
    pub fn named_file_verbatim(self) -> Result<Option<Source>> {
        self.named_source(Source::verbatim)
    }

    /// The content of that file as typed mathematics, if one is named. It may name files in turn.
    pub fn named_file(self) -> Result<Option<Source>> {
        self.named_source(|name, content| Source::of_file(name, &content))
    }

    fn named_source(self, make: impl FnOnce(&str, String) -> Source) -> Result<Option<Source>> {
        let Some(path) = self.file_name() else { return Ok(None) };
        let budget = self.files().ok_or_else(|| self.error("no file can be read here"))?;
        let content = read_within(path.as_ref(), 4.0, budget).map_err(|error| self.locate(error))?;
        Ok(Some(make(&name_of(path.as_ref()), content).with_files(budget)))
    }

    /// Calls `parse` on the content of the file that this names, or else on this text itself.
    pub fn inline_or_file<T>(self, parse: impl FnOnce(Text) -> Result<T>) -> Result<T> {
        match self.named_file()? {
            Some(source) => parse(source.text()),
            None => parse(self),
        }
    }
}

/// What messages call the file at `path`.
pub fn name_of(path: &Path) -> String {
    if path == Path::new("-") { "standard input".to_owned() } else { path.display().to_string() }
}

/// Reads a text file for a parser. The path `-` is standard input.
pub fn read(path: &Path) -> Result<Source> {
    Ok(Source::of_file(&name_of(path), &read_string(path)?).with_files(&Budget::new()))
}

/// Reads a text file in any encoding that browsers know, perhaps in gzip or bzip2, and drops its byte-order mark.
pub fn read_string(path: &Path) -> Result<String> {
    read_within(path, 4.0, &Budget::new())
}

/// The same under a budget, for a text that will take `swell` times its size in memory once it is parsed.
pub fn read_within(path: &Path, swell: f64, budget: &Budget) -> Result<String> {
    let name = name_of(path);
    let failed = |cause: io::Error| Error::file("read", name.as_ref(), &cause);
    let not_text =
        || Error::input(format!("{name} is not a text file")).with_help("save it as text or CSV, in UTF-8");
    let mut reader: Box<dyn Read> = match path.to_str() {
        Some("-") => Box::new(io::stdin()),
        Some("") => return Err(Error::input("the name of the file is empty")),
        _ => Box::new(fs::File::open(found(path)).map_err(failed)?),
    };
    let mut bytes = Vec::new();
    reader.by_ref().take(4).read_to_end(&mut bytes).map_err(failed)?;
    let whole = io::Cursor::new(bytes.clone()).chain(reader);
    let mut reader: Box<dyn Read> = match std::mem::take(&mut bytes)[..] {
        [0x1f, 0x8b, ..] => Box::new(flate2::read::MultiGzDecoder::new(whole)),
        [b'B', b'Z', b'h', b'1'..=b'9'] => Box::new(bzip2::read::MultiBzDecoder::new(whole)),
        _ => Box::new(whole),
    };
    loop {
        let more = reader.by_ref().take(CHUNK).read_to_end(&mut bytes).map_err(failed)? as u64 == CHUNK;
        if bytes.starts_with(&[0, 0]) {
            return Err(not_text());
        }
        if bytes.len() as u64 >= MAX_BYTES {
            return Err(Error::input(format!("{name} is past the limit of 4 GiB of text")));
        }
        budget.admit(swell * bytes.len() as f64, &name)?;
        if !more {
            break;
        }
        budget.check()?;
    }
    let mut text = decode(bytes);
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    if text.contains('\0') { Err(not_text()) } else { Ok(text) }
}

/// The file that `path` means. No shell expands the `~` of `@~/x`.
fn found(path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) if !path.exists() => home.join(rest),
        _ => path.to_owned(),
    }
}

/// UTF-8 is kept with no copy. The detector is slow, so it sees only the start of any other file.
fn decode(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|other| {
        let bytes = other.as_bytes();
        let mut detector = chardetng::EncodingDetector::new();
        detector.feed(&bytes[..bytes.len().min(1 << 20)], false);
        detector.guess(None, false).decode(bytes).0.into_owned()
    })
}

/// Writes a file by way of a temporary one beside it, so that a crash or a full disk leaves the old content.
/// A name that ends in `.gz` or `.bz2` is compressed.
pub fn write_atomically(path: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let content = |out: &mut dyn Write| match path.extension().and_then(|ending| ending.to_str()) {
        Some("gz") => {
            let mut packer = BufWriter::new(flate2::write::GzEncoder::new(out, Default::default()));
            content(&mut packer)?;
            packer.into_inner().map_err(io::IntoInnerError::into_error)?.try_finish()
        }
        Some("bz2") => {
            let mut packer = BufWriter::new(bzip2::write::BzEncoder::new(out, Default::default()));
            content(&mut packer)?;
            packer.into_inner().map_err(io::IntoInnerError::into_error)?.try_finish()
        }
        _ => content(out),
    };
    let write = || {
        // A device or a pipe must not be replaced, and a link keeps pointing at its file.
        if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
            let mut device = BufWriter::new(fs::OpenOptions::new().write(true).open(path)?);
            return content(&mut device).and_then(|()| device.flush());
        }
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let draft = finished_draft(&path, content)?;
        if let Ok(old) = fs::metadata(&path) {
            // A private file stays private. Some file systems have no permissions to set.
            draft.as_file().set_permissions(old.permissions()).ok();
        }
        Ok(draft.persist(&path).map(drop)?)
    };
    write().map_err(|cause| Error::file("write", path, &cause))
}

/// The same for a file that must not exist yet. Of several writers at once, all but one fail.
pub fn create_atomically(path: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let create = || Ok(finished_draft(path, content)?.persist_noclobber(path).map(drop)?);
    create().map_err(|cause| Error::file("write", path, &cause))
}

fn finished_draft(
    path: &Path,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<tempfile::NamedTempFile> {
    let mut writer = BufWriter::new(draft_beside(path)?);
    content(&mut writer)?;
    let draft = writer.into_inner()?;
    draft.as_file().sync_all().map(|()| draft)
}

/// Fails now if `path` could not be written after a long computation.
pub fn check_writable(path: &Path) -> Result<()> {
    let outcome = match fs::metadata(path) {
        Ok(found) if found.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        Ok(found) if !found.is_file() => Ok(()),
        _ => draft_beside(path).map(drop),
    };
    // The cause itself would name the draft.
    outcome.map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound => Error::file("write", path, &io::Error::other("its folder does not exist")),
        kind => Error::file("write", path, &kind.into()),
    })
}

fn draft_beside(path: &Path) -> io::Result<tempfile::NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Made as any new file is, since a temporary file's own permissions would hide the result from others.
    tempfile::Builder::new().prefix(".mexlab-draft-").make_in(folder, |draft| fs::File::create_new(draft))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_keeps_the_old_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("result");
        write_atomically(&path, |out| out.write_all(b"old")).unwrap();
        let full_disk =
            |out: &mut dyn Write| out.write_all(b"ne").and(Err(io::ErrorKind::StorageFull.into()));
        assert!(write_atomically(&path, full_disk).is_err());
        assert_eq!(read_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn compressed_text_goes_round_and_a_cut_one_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        for path in ["a.gz", "a.bz2"].map(|name| folder.path().join(name)) {
            write_atomically(&path, |out| out.write_all(b"\x932,5\x94")).unwrap();
            assert_eq!(read_string(&path).unwrap(), "“2,5”");
            let bytes = fs::read(&path).unwrap();
            fs::write(&path, &bytes[..bytes.len() - 3]).unwrap();
            assert!(read_string(&path).is_err());
        }
    }

    #[test]
    fn a_name_keeps_its_typographic_letters() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path();
        fs::create_dir(folder.join("3×3")).unwrap();
        fs::write(folder.join("3×3/Bob’s（1）"), "7").unwrap();
        let typed = Source::new(&format!("@{}/3×3/Bob’s（1）", folder.display())).with_files(&Budget::new());
        assert_eq!(typed.text().named_file().unwrap().unwrap().text().as_str(), "7");
    }

    #[test]
    fn what_is_no_text_or_too_large_is_refused() {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, b"PK\x03\x04\0\0").unwrap();
        assert!(read_string(file.path()).unwrap_err().to_string().contains("not a text file"));
        let small = Budget::new().with_memory_limit(10);
        assert!(read_within(file.path(), 2.0, &small).unwrap_err().to_string().contains("memory limit"));
    }

    #[test]
    fn a_missing_folder_is_found_early() {
        let folder = tempfile::tempdir().unwrap();
        assert!(check_writable(&folder.path().join("new")).is_ok());
        assert!(check_writable(&folder.path().join("missing/new")).is_err());
        assert!(check_writable(folder.path()).is_err());
    }
}

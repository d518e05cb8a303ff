//! Reading text files however they were saved, and writing files whole or not at all.

use std::{
    fs,
    io::{self, BufWriter, Read, Write},
    path::Path,
};

use crate::{Error, Result, Source};

/// The largest text file that is read whole.
const MAX_BYTES: u64 = 1 << 30;

/// Reads a text file for a parser. The path `-` is standard input.
pub fn read(path: &Path) -> Result<Source> {
    let name = if path == Path::new("-") { "standard input".into() } else { path.to_string_lossy() };
    Ok(Source::of_file(&name, &read_string(path)?))
}

/// Reads a text file in UTF-8, UTF-16 or Latin-1, and drops its byte-order mark.
pub fn read_string(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let outcome = if path == Path::new("-") {
        io::stdin().take(MAX_BYTES).read_to_end(&mut bytes)
    } else {
        fs::File::open(path).and_then(|file| file.take(MAX_BYTES).read_to_end(&mut bytes))
    };
    if outcome.map_err(|cause| Error::file("read", path, &cause))? as u64 == MAX_BYTES {
        return Err(Error::input(format!("{} is past the limit of 1 GiB for a text file", path.display())));
    }
    let text = decode(bytes);
    if text.contains('\0') {
        return Err(Error::input(format!("{} is not a text file", path.display())));
    }
    Ok(text.strip_prefix('\u{feff}').map(str::to_owned).unwrap_or(text))
}

fn decode(bytes: Vec<u8>) -> String {
    let wide = |unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().map(|&pair| unit(pair)).collect::<Vec<_>>())
    };
    match bytes[..] {
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => wide(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => wide(u16::from_be_bytes),
        _ => String::from_utf8(bytes)
            .unwrap_or_else(|latin| latin.as_bytes().iter().map(|&b| char::from(b)).collect()),
    }
}

/// Writes a file by way of a temporary one beside it, so that a crash or a full disk leaves the old content.
pub fn write_atomically(path: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let write = || {
        // A device or a pipe must not be replaced, and a link keeps pointing at its file.
        if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
            return content(&mut fs::OpenOptions::new().write(true).open(path)?);
        }
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        Ok(finished_draft(&path, content)?.persist(&path).map(drop)?)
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
    outcome.map_err(|cause| Error::file("write", path, &cause.kind().into()))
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
    fn a_missing_folder_is_found_early() {
        let folder = tempfile::tempdir().unwrap();
        assert!(check_writable(&folder.path().join("new")).is_ok());
        assert!(check_writable(&folder.path().join("missing/new")).is_err());
        assert!(check_writable(folder.path()).is_err());
    }
}

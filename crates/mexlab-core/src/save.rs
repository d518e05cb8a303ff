//! Writing files whole or not at all, and otherwise as the shell's `>` would.
//!
//! The content goes into a *draft* beside the file, which is then renamed, so a crash or a full disk leaves the old
//! content. What cannot be replaced in that way is written in place: a device, a pipe, a stream of this process
//! such as `/dev/stdout`, and a file in a folder that takes no new ones.

use std::{
    fs::{self, File, Metadata, OpenOptions},
    io::{self, BufWriter, ErrorKind, Write},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

use crate::{Error, Result};

/// As on Linux, a longer chain of links is taken for a loop.
const MOST_LINKS: usize = 40;

/// Where the bytes for a path go.
enum Destination {
    /// A stream that is already open. It is written on from where it stands.
    Stream(File),
    /// Something that is emptied and written in place.
    InPlace,
    /// A draft, and the file that it is to replace.
    Draft(NamedTempFile, PathBuf),
}

impl Destination {
    fn of(path: &Path) -> io::Result<Self> {
        let old = fs::metadata(path).ok();
        match &old {
            Some(old) if old.is_dir() => return Err(ErrorKind::IsADirectory.into()),
            Some(old) if !old.is_file() => return Ok(Self::InPlace),
            _ => {}
        }
        if let Some(stream) = old.as_ref().and_then(standard_stream) {
            return Ok(Self::Stream(stream));
        }
        let target = behind_links(path)?;
        if is_descriptor(&target) {
            return OpenOptions::new().append(true).open(target).map(Self::Stream);
        }
        if old.is_some() {
            // A rename asks only the folder, and would replace a file that is read-only.
            OpenOptions::new().write(true).open(&target)?;
        }
        match draft_beside(&target, old.as_ref()) {
            Err(cause) if cause.kind() == ErrorKind::PermissionDenied && old.is_some() => Ok(Self::InPlace),
            draft => Ok(Self::Draft(draft?, target)),
        }
    }
}

/// Writes a file whole or not at all. A name that ends in `.gz` or `.bz2` is compressed.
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
    let write = || match Destination::of(path)? {
        Destination::Stream(stream) => fill(&stream, content),
        Destination::InPlace => fill(&File::create(path)?, content),
        Destination::Draft(draft, target) => {
            fill(draft.as_file(), content)?;
            draft.as_file().sync_all()?;
            draft.persist(&target)?;
            sync_folder(&target);
            Ok(())
        }
    };
    write().map_err(|cause| failure(path, cause))
}

/// The same for a file that must not exist yet. Of several writers at once, all but one fail.
pub fn create_atomically(path: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let create = || {
        let draft = draft_beside(path, None)?;
        fill(draft.as_file(), content)?;
        draft.as_file().sync_all()?;
        draft.persist_noclobber(path)?;
        sync_folder(path);
        Ok(())
    };
    create().map_err(|cause| failure(path, cause))
}

/// Fails now if `path` could not be written after a long computation.
pub fn check_writable(path: &Path) -> Result<()> {
    Destination::of(path).map(drop).map_err(|cause| failure(path, cause))
}

fn failure(path: &Path, cause: io::Error) -> Error {
    let cause = match cause.kind() {
        ErrorKind::NotFound => io::Error::other("its folder does not exist"),
        _ => cause,
    };
    Error::file("write", path, &cause)
}

fn fill(file: &File, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut writer = BufWriter::new(file);
    content(&mut writer)?;
    writer.flush()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Makes a rename outlast a loss of power. Some file systems cannot, and the file is whole either way.
fn sync_folder(path: &Path) {
    File::open(folder_of(path)).and_then(|folder| folder.sync_all()).ok();
}

/// Where a chain of links ends, whether or not there is a file yet. A descriptor counts as the end.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        match fs::read_link(&path) {
            Ok(next) if !is_descriptor(&path) => path = folder_of(&path).join(next),
            _ => return Ok(path),
        }
    }
    Err(io::Error::other("its links form a loop"))
}

/// Whether this names a file that the process has open, as `/dev/fd/3` does.
fn is_descriptor(path: &Path) -> bool {
    let descriptors = fs::canonicalize("/dev/fd");
    descriptors.is_ok_and(|descriptors| fs::canonicalize(folder_of(path)).is_ok_and(|own| own == descriptors))
}

fn draft_beside(path: &Path, old: Option<&Metadata>) -> io::Result<NamedTempFile> {
    let create = |draft: &Path| old.map_or_else(|| File::create_new(draft), |old| create_like(draft, old));
    let draft = tempfile::Builder::new().prefix(".mexlab-draft-").make_in(folder_of(path), create);
    // The cause itself would name the draft.
    draft.map_err(|cause| cause.kind().into())
}

/// A new file with the access of the `old` one, which at no moment has more readers than that.
#[cfg(unix)]
fn create_like(path: &Path, old: &Metadata) -> io::Result<File> {
    use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown};

    let file = OpenOptions::new().write(true).create_new(true).mode(old.mode() & 0o700).open(path)?;
    let keeps_group = fchown(&file, None, Some(old.gid())).is_ok();
    let mode = old.mode() & if keeps_group { 0o777 } else { 0o707 };
    // Some file systems have no permissions to set, and only the superuser may give a file away.
    file.set_permissions(fs::Permissions::from_mode(mode)).ok();
    fchown(&file, Some(old.uid()), None).ok();
    Ok(file)
}

#[cfg(not(unix))]
fn create_like(path: &Path, _: &Metadata) -> io::Result<File> {
    File::create_new(path)
}

/// Standard output or standard error, if it leads to this file. Sharing its place in the file keeps both texts.
#[cfg(unix)]
fn standard_stream(file: &Metadata) -> Option<File> {
    use std::os::{fd::AsFd, unix::fs::MetadataExt};

    let streams = [io::stdout().as_fd().try_clone_to_owned(), io::stderr().as_fd().try_clone_to_owned()];
    let is_same = |other: Metadata| (other.dev(), other.ino()) == (file.dev(), file.ino());
    streams.into_iter().flatten().map(File::from).find(|stream| stream.metadata().is_ok_and(is_same))
}

#[cfg(not(unix))]
fn standard_stream(_: &Metadata) -> Option<File> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn write(path: &Path, text: &str) -> Result<()> {
        write_atomically(path, |out| out.write_all(text.as_bytes()))
    }

    #[test]
    fn a_failed_write_keeps_the_old_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("result");
        write(&path, "old").unwrap();
        let full_disk = |out: &mut dyn Write| out.write_all(b"ne").and(Err(ErrorKind::StorageFull.into()));
        assert!(write_atomically(&path, full_disk).is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_missing_folder_is_found_early() {
        let folder = tempfile::tempdir().unwrap();
        assert!(check_writable(&folder.path().join("new")).is_ok());
        assert!(check_writable(&folder.path().join("missing/new")).is_err());
        assert!(check_writable(folder.path()).is_err());
    }

    #[test]
    fn a_read_only_file_is_written_only_by_whom_the_system_allows() {
        let file = NamedTempFile::new().unwrap();
        let mut permissions = file.as_file().metadata().unwrap().permissions();
        permissions.set_readonly(true);
        file.as_file().set_permissions(permissions).unwrap();
        let is_allowed = OpenOptions::new().write(true).open(&file).is_ok();
        assert_eq!(write(file.path(), "new").is_ok(), is_allowed);
        assert!(fs::metadata(&file).unwrap().permissions().readonly());
    }

    #[test]
    #[cfg(unix)]
    fn a_link_stays_even_if_it_dangles() {
        let folder = tempfile::tempdir().unwrap();
        let [link, target, circle] = ["link", "target", "circle"].map(|name| folder.path().join(name));
        std::os::unix::fs::symlink("target", &link).unwrap();
        for text in ["first", "second"] {
            write(&link, text).unwrap();
            assert!(link.is_symlink());
            assert_eq!(fs::read_to_string(&target).unwrap(), text);
        }
        std::os::unix::fs::symlink("circle", &circle).unwrap();
        assert!(write(&circle, "").unwrap_err().to_string().contains("loop"));
    }

    #[test]
    #[cfg(unix)]
    fn the_draft_of_a_private_file_is_private() {
        use std::os::unix::fs::{MetadataExt, PermissionsExt};

        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("private");
        write(&path, "old").unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
        let modes = || -> Vec<u32> {
            let files = fs::read_dir(folder.path()).unwrap();
            files.map(|file| file.unwrap().metadata().unwrap().mode() & 0o777).collect()
        };
        let while_writing = |_: &mut dyn Write| {
            assert_eq!(modes(), [0o600, 0o600]);
            Ok(())
        };
        write_atomically(&path, while_writing).unwrap();
        assert_eq!(modes(), [0o600]);
    }
}

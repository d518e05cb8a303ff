//! Standard output, for work that may have to outlive its reader.

use std::io::{self, ErrorKind, StdoutLock, Write};

pub(super) struct Output {
    out: StdoutLock<'static>,
    /// Whether a closed pipe only swallows the rest, and is no error.
    persistent: bool,
}

impl Output {
    pub fn new(persistent: bool) -> Self {
        Self { out: io::stdout().lock(), persistent }
    }

    fn or_swallowed<T>(&self, result: io::Result<T>, all: T) -> io::Result<T> {
        result.or_else(|cause| {
            if self.persistent && cause.kind() == ErrorKind::BrokenPipe { Ok(all) } else { Err(cause) }
        })
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.out.write(bytes);
        self.or_swallowed(written, bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let flushed = self.out.flush();
        self.or_swallowed(flushed, ())
    }
}

//! Reading from a pipe or a terminal, whose writer may stay silent for ever.
//!
//! A read that waits cannot look at the clock. So a thread does the waiting, and hands over what it gets.

use std::{
    io::{self, Cursor, Read},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread,
    time::Duration,
};

use crate::Budget;

/// How long to wait between two looks at the budget.
const GLANCE: Duration = Duration::from_millis(200);

/// The bytes that are handed over at once.
const PIECE: u64 = 1 << 16;

/// A reader that fails with the budget's own error once that has run out.
pub(crate) struct Pipe {
    pieces: Receiver<io::Result<Vec<u8>>>,
    current: Cursor<Vec<u8>>,
    budget: Budget,
}

impl Pipe {
    /// Reads all of what `open` gives. Opening a named pipe waits too, until it has a writer.
    pub fn new<R: Read>(open: impl FnOnce() -> io::Result<R> + Send + 'static, budget: &Budget) -> Self {
        let (sender, pieces) = mpsc::sync_channel(4);
        thread::spawn(move || {
            let pass_on = |mut reader: R| loop {
                let mut piece = Vec::new();
                let is_last = (reader.by_ref().take(PIECE).read_to_end(&mut piece)? as u64) < PIECE;
                if sender.send(Ok(piece)).is_err() || is_last {
                    return Ok(());
                }
            };
            if let Err(cause) = open().and_then(pass_on) {
                sender.send(Err(cause)).ok();
            }
        });
        Self { pieces, current: Cursor::default(), budget: budget.clone() }
    }
}

impl Read for Pipe {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        while self.current.position() == self.current.get_ref().len() as u64 {
            match self.pieces.recv_timeout(GLANCE) {
                Ok(piece) => self.current = Cursor::new(piece?),
                Err(RecvTimeoutError::Timeout) => self.budget.check().map_err(io::Error::other)?,
                Err(RecvTimeoutError::Disconnected) => return Ok(0),
            }
        }
        self.current.read(bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_comes_through() {
        for length in [0, 1, PIECE - 1, PIECE, 3 * PIECE + 1] {
            let sent: Vec<u8> = (0..length).map(|at| (at % 251) as u8).collect();
            let (source, mut got) = (Cursor::new(sent.clone()), Vec::new());
            Pipe::new(|| Ok(source), &Budget::new()).read_to_end(&mut got).unwrap();
            assert_eq!(got, sent);
        }
    }

    #[test]
    fn a_silent_writer_meets_the_time_limit() {
        let (reader, _writer) = io::pipe().unwrap();
        let mut pipe = Pipe::new(|| Ok(reader), &Budget::new().with_time_limit(Duration::ZERO));
        assert!(pipe.read(&mut [0]).unwrap_err().downcast::<crate::Error>().unwrap().is_stop());
    }
}

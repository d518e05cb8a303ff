//! Reading lines from the user, with editing and history on a terminal.

use mexlab_core::{Error, ErrorKind, Result};
use rustyline::{DefaultEditor, error::ReadlineError};

pub(super) struct Prompt(DefaultEditor);

fn failed(cause: ReadlineError) -> Error {
    Error::new(ErrorKind::Io, format!("cannot read from the terminal: {cause}"))
}

impl Prompt {
    pub fn new() -> Result<Self> {
        DefaultEditor::new().map(Self).map_err(failed)
    }

    /// The next line that is not blank, or none when the input ends or the user quits.
    pub fn line(&mut self, prompt: &str) -> Result<Option<String>> {
        loop {
            match self.0.readline(prompt) {
                Ok(line) if line.trim().is_empty() => {}
                Ok(line) if ["q", "quit", "exit"].contains(&line.trim()) => return Ok(None),
                Ok(line) => return self.0.add_history_entry(&line).map(|_| Some(line)).map_err(failed),
                Err(ReadlineError::Eof) => return Ok(None),
                Err(ReadlineError::Interrupted) => {
                    return Err(Error::new(ErrorKind::Interrupted, "interrupted"));
                }
                Err(cause) => return Err(failed(cause)),
            }
        }
    }
}

//! Saving a search, so that it can go on after a kill.
//!
//! The file is JSON, with a checksum of its contents. Its keys and their order belong to the format, in which a
//! snapshot is called a `mark`.

use std::{
    fmt::Write,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use mexlab_core::{Error, Result, file};
use serde::{Deserialize, Serialize};

use super::{State, snapshots::Match};
use crate::walk::{Shape, Tape};

const FORMAT: &str = "mexlab-checkpoint";
const VERSION: u32 = 1;

/// The time between saves, unless saving would take more than a twentieth of the run.
const INTERVAL: Duration = Duration::from_millis(500);

/// The file in which a search keeps its state.
pub struct Checkpoint {
    path: PathBuf,
    game: String,
    due: Instant,
}

#[derive(Deserialize)]
struct Header {
    format: String,
    version: u32,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    format: String,
    version: u32,
    /// A damaged state would lead to a wrong answer that passes for a proved one.
    checksum: String,
    search: Contents,
}

#[derive(Serialize, Deserialize)]
struct Contents {
    game: String,
    unit: usize,
    tape: Window,
    #[serde(rename = "marks")]
    snapshots: Vec<Window>,
    milestones: Vec<Window>,
    found: Option<Match>,
}

/// The words of each plane before word `end`, as 16 hexadecimal digits each.
#[derive(Serialize, Deserialize)]
struct Window {
    end: u64,
    planes: Vec<String>,
}

impl Window {
    fn of(tape: &Tape) -> Self {
        let hexadecimal = |plane: &Vec<u64>| {
            plane.iter().fold(String::new(), |mut text, word| {
                write!(text, "{word:016x}").ok();
                text
            })
        };
        Self { end: tape.end, planes: tape.planes.iter().map(hexadecimal).collect() }
    }

    fn tape(&self, shape: Shape) -> Option<Tape> {
        let plane = |text: &String| {
            let words =
                (0..shape.start()).map(|at| u64::from_str_radix(text.get(16 * at..16 * at + 16)?, 16).ok());
            words.collect::<Option<Vec<u64>>>()
        };
        let planes: Vec<Vec<u64>> = self.planes.iter().map(plane).collect::<Option<_>>()?;
        (planes.len() == shape.planes && (shape.start() as u64..1 << 56).contains(&self.end))
            .then_some(Tape { planes, end: self.end })
    }
}

impl Contents {
    /// The 64-bit FNV-1a hash of the compact JSON.
    fn checksum(&self) -> String {
        let bytes = serde_json::to_vec(self).unwrap_or_default();
        let hash = bytes.iter().fold(0xcbf2_9ce4_8422_2325_u64, |hash, &byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        });
        format!("{hash:016x}")
    }

    fn state(&self, shape: Shape) -> Option<State> {
        let tapes =
            |windows: &[Window]| windows.iter().map(|window| window.tape(shape)).collect::<Option<Vec<_>>>();
        let tape = self.tape.tape(shape)?;
        let snapshots = tapes(&self.snapshots)?;
        let sound = !snapshots.is_empty()
            && snapshots.iter().chain([&tape]).is_sorted_by_key(|tape| tape.end)
            && self.found.is_none_or(|found| {
                (1..snapshots.len()).contains(&found.snapshot) && (1..64 * tape.end).contains(&found.distance)
            });
        (sound && self.unit == shape.unit).then_some(State {
            tape,
            snapshots,
            milestones: tapes(&self.milestones)?,
            found: self.found,
        })
    }
}

impl Checkpoint {
    /// The checkpoint at `path` of the search that `game` names in full. The file need not exist.
    pub fn new(path: &Path, game: String) -> Result<Self> {
        file::check_writable(path)?;
        Ok(Self { path: path.to_owned(), game, due: Instant::now() + INTERVAL })
    }

    pub(super) fn is_due(&self) -> bool {
        Instant::now() >= self.due
    }

    /// The saved state, if there is one. Any other file is refused, so that it is not overwritten.
    pub(super) fn load(&self, shape: Shape) -> Result<Option<State>> {
        if self.path.metadata().map_or(true, |file| file.len() == 0) {
            return Ok(None);
        }
        let refusal = |why: String| {
            Error::input(format!("{} {why}", self.path.display()))
                .with_help("name another file, or delete this one")
        };
        let damaged = || refusal("is damaged".to_owned());
        let text = file::read_string(&self.path)?;
        match serde_json::from_str::<Header>(&text) {
            Ok(Header { format, version: VERSION }) if format == FORMAT => {}
            Ok(Header { format, version }) if format == FORMAT => {
                return Err(refusal(format!("has format version {version}, which needs a newer mexlab")));
            }
            Err(_) if text.contains(FORMAT) => return Err(damaged()),
            _ => return Err(refusal("is not a mexlab checkpoint".to_owned())),
        }
        let stored = serde_json::from_str::<Stored>(&text)
            .ok()
            .filter(|stored| stored.checksum == stored.search.checksum());
        let search = stored.ok_or_else(damaged)?.search;
        if search.game != self.game {
            let other: String = search.game.chars().take(200).collect();
            return Err(refusal(format!("belongs to a different search: {other}")));
        }
        search.state(shape).map(Some).ok_or_else(|| refusal("was made with a different --method".to_owned()))
    }

    pub(super) fn save(&mut self, state: &State, shape: Shape) -> Result<()> {
        let began = Instant::now();
        let search = Contents {
            game: self.game.clone(),
            unit: shape.unit,
            tape: Window::of(&state.tape.earlier(state.tape.end, shape.start())),
            snapshots: state.snapshots.iter().map(Window::of).collect(),
            milestones: state.milestones.iter().map(Window::of).collect(),
            found: state.found,
        };
        let stored =
            Stored { format: FORMAT.to_owned(), version: VERSION, checksum: search.checksum(), search };
        file::write_atomically(&self.path, |out| Ok(serde_json::to_writer(out, &stored)?))?;
        self.due = Instant::now() + INTERVAL.max(20 * began.elapsed());
        Ok(())
    }
}

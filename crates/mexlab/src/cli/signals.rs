//! Ctrl-C and SIGTERM. The first asks for the partial answer, and a later one ends the process.

use std::{
    ffi::c_int,
    fs,
    io::{self, IsTerminal, Write},
    process,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

use mexlab_core::Budget;
use signal_hook::consts::{SIGINT, SIGTERM};

/// How often to look whether a signal has come. A handler itself may do no more than leave a note.
const GLANCE: Duration = Duration::from_millis(20);

/// A signal this soon after another is the same request: `timeout` signals its command, and then the whole group.
const ECHO: Duration = Duration::from_millis(200);

/// The signals of one run.
pub(super) struct Signals {
    /// The one that asked for the stop, if any has.
    cause: Arc<AtomicUsize>,
}

impl Signals {
    /// Has signals interrupt `budget`. A prompt has no partial answer to give, so SIGTERM simply ends it.
    pub fn watch(budget: Budget, is_prompt: bool) -> Self {
        let arrived = Arc::new(AtomicUsize::new(0));
        let caught: &[c_int] = if is_prompt { &[SIGINT] } else { &[SIGINT, SIGTERM] };
        for &signal in caught.iter().filter(|&&signal| !is_ignored(signal)) {
            // With no handler the signal still ends the process, only without the partial answer.
            signal_hook::flag::register_usize(signal, arrived.clone(), signal as usize).ok();
        }
        let cause = Arc::new(AtomicUsize::new(0));
        let signals = Self { cause: cause.clone() };
        thread::spawn(move || {
            loop {
                thread::sleep(GLANCE);
                let signal @ 1.. = arrived.swap(0, Relaxed) else { continue };
                if budget.is_interrupted() {
                    process::exit(end_by(signal as c_int).into());
                }
                cause.store(signal, Relaxed);
                budget.interrupt();
                if signal == SIGINT as usize && io::stderr().is_terminal() {
                    writeln!(io::stderr(), "\nStopping. Ctrl-C again ends at once.").ok();
                }
                thread::sleep(ECHO);
                arrived.store(0, Relaxed);
            }
        });
        signals
    }

    /// The exit status of work that was interrupted. Call it last, since it may end the process.
    pub fn end(&self) -> u8 {
        match self.cause.load(Relaxed) {
            // A prompt reads Ctrl-C as a key.
            0 => status_of(SIGINT),
            signal => end_by(signal as c_int),
        }
    }
}

fn status_of(signal: c_int) -> u8 {
    128 + signal as u8
}

/// A shell leaves its loop only if the command died of Ctrl-C, so at a terminal it does. The shell's status is the same.
fn end_by(signal: c_int) -> u8 {
    let at_terminal = io::stdout().is_terminal() || io::stderr().is_terminal();
    if cfg!(unix) && signal == SIGINT && at_terminal {
        signal_hook::low_level::emulate_default_handler(signal).ok();
    }
    status_of(signal)
}

/// Whether the process was started with `signal` ignored, as a script's background jobs are. Only Linux tells.
fn is_ignored(signal: c_int) -> bool {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask =
        status.lines().find_map(|line| u128::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    mask.is_some_and(|mask| mask >> (signal - 1) & 1 == 1)
}

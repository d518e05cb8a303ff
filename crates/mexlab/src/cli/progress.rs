//! A progress bar on a terminal's standard error, for work that lasts.

use std::{
    io::{self, IsTerminal},
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressStyle};
use mexlab_core::{Budget, Progress};

/// Quick work shows no bar at all.
const DELAY: Duration = Duration::from_millis(400);

struct State {
    bar: Option<ProgressBar>,
    since: Instant,
}

/// The bar. It is wiped when dropped.
pub(super) struct Meter(Option<Arc<Mutex<State>>>);

impl Meter {
    pub fn new(quiet: bool) -> Self {
        let shown = !quiet && io::stderr().is_terminal();
        Self(shown.then(|| Arc::new(Mutex::new(State { bar: None, since: Instant::now() }))))
    }

    /// The same budget, with its progress shown.
    pub fn watching(&self, budget: Budget) -> Budget {
        let Some(state) = self.0.clone() else { return budget };
        budget.with_progress(move |progress| {
            if let Ok(mut state) = state.try_lock()
                && state.since.elapsed() > DELAY
            {
                state.show(progress);
            }
        })
    }

    /// Wipes the bar before something else is printed. It comes back if the work goes on.
    pub fn clear(&self) {
        if let Some(state) = &self.0 {
            let mut state = state.lock().unwrap_or_else(PoisonError::into_inner);
            state.bar.take().inspect(|bar| bar.finish_and_clear());
            state.since = Instant::now();
        }
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.clear();
    }
}

impl State {
    fn show(&mut self, progress: Progress) {
        if let Some(stale) =
            self.bar.take_if(|bar| bar.length() != progress.total || bar.message() != progress.unit)
        {
            stale.finish_and_clear();
        }
        let bar = self.bar.get_or_insert_with(|| {
            let (bar, template) = match progress.total {
                Some(total) => {
                    (ProgressBar::new(total), "{bar:24} {percent}% of {human_len} {msg}, {eta} left")
                }
                None => (ProgressBar::no_length(), "{spinner} {human_pos} {msg} in {elapsed}"),
            };
            let style =
                ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
            bar.with_style(style).with_message(progress.unit.to_owned()).with_position(progress.done)
        });
        bar.set_position(progress.done);
    }
}

//! The command line: it converts and presents, and computes nothing.

mod arguments;
mod bfile;
mod duel;
mod failure;
mod listing;
mod output;
mod progress;
mod prompt;
mod repl;
mod rows;

use std::{
    ffi::OsString,
    io::{self, BufWriter, IsTerminal, Write},
};

use mexlab_core::{Budget, Error, ErrorKind, Result, Status};

use self::{arguments::Request, listing::Format, output::Output, progress::Meter};
use crate::{
    Report, Stream,
    flags::{FORMAT, INTERACTIVE, PLOT},
};

const CHECK_FAILED: u8 = 1;
const BAD_INPUT: u8 = 2;
const OUT_OF_BUDGET: u8 = 3;
const INTERRUPTED: u8 = 130;

/// Runs the command with these arguments, of which the first is its own name, and gives its exit status.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let outcome = arguments::parse(arguments).and_then(|parsed| match parsed {
        Ok(request) => in_pool(request),
        Err(status) => Ok(status),
    });
    outcome.unwrap_or_else(|error| match error.kind() {
        ErrorKind::ClosedPipe => 0,
        kind => {
            failure::show(&error);
            match kind {
                ErrorKind::Budget => OUT_OF_BUDGET,
                ErrorKind::Interrupted => INTERRUPTED,
                _ => BAD_INPUT,
            }
        }
    })
}

/// Does the work inside a pool of the asked size, whose threads have room for deep input.
fn in_pool(request: Request) -> Result<u8> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(request.threads).stack_size(32 << 20).build();
    let pool = pool.map_err(|cause| Error::input(format!("cannot start the threads: {cause}")))?;
    stop_on_interrupt(request.options.budget().clone());
    pool.install(|| answer(request))
}

/// The first Ctrl-C asks for the partial answer, and the second ends the process.
fn stop_on_interrupt(budget: Budget) {
    let handler = move || {
        if budget.is_interrupted() {
            std::process::exit(INTERRUPTED.into());
        }
        budget.interrupt();
        if io::stderr().is_terminal() {
            writeln!(io::stderr(), "\nStopping. Ctrl-C again ends at once.").ok();
        }
    };
    // With no handler Ctrl-C still ends the process, only without the partial answer.
    ctrlc::set_handler(handler).ok();
}

fn answer(mut request: Request) -> Result<u8> {
    let meter = Meter::new(request.quiet);
    let budget = meter.watching(request.options.budget().clone());
    request.options = request.options.within(budget.clone());
    if request.json {
        request.options.refuse(&[&INTERACTIVE], "does not go with --json")?;
        if request.command == "survey" {
            request.options.refuse(&[&FORMAT], "does not go with --json")?;
        }
    }
    let plot = request.options.path(&PLOT);
    plot.map(mexlab_plot::check_path).transpose()?;
    let operands: Vec<&str> = request.operands.iter().map(String::as_str).collect();
    // Only a listing or a prompt ends with its reader. Otherwise a picture or an exit status is still owed.
    let endless =
        request.command == "values" && plot.is_none() || request.command == "eval" && operands.is_empty();
    let mut out = BufWriter::with_capacity(1 << 16, Output::new(!endless));

    let report = match request.command.as_str() {
        "play" if request.options.has(&INTERACTIVE) => {
            let options = request.options.keeping(|name| name != INTERACTIVE.name);
            return duel::run(operands[0], &operands[1..], &options, &meter).map(|()| 0);
        }
        "eval" if operands.is_empty() => {
            return repl::run(&request.options, request.json, &meter, &mut out);
        }
        "values" => {
            let format = Format::asked(&request.options, request.json)?;
            let stream = Stream::new(operands[0], &request.options.keeping(|name| name != FORMAT.name))?;
            listing::write(&stream, format, &meter, &mut out)?
        }
        command => {
            let report = crate::run(command, &operands, &request.options)?;
            meter.clear();
            write_report(&report, request.json, &mut out)?;
            report
        }
    };
    let flushed = out.flush();
    match (plot, &report.figure) {
        (Some(path), Some(figure)) => figure.save(path)?,
        (Some(_), None) if report.claim.status != Status::Unknown => {
            return Err(Error::input("this answer has no picture to draw"));
        }
        _ => {}
    }
    flushed?;
    Ok(match report.claim.status {
        Status::Unknown if budget.is_interrupted() => INTERRUPTED,
        _ if !report.passed => CHECK_FAILED,
        Status::Unknown => OUT_OF_BUDGET,
        _ => 0,
    })
}

fn write_report(report: &Report, json: bool, out: &mut dyn Write) -> io::Result<()> {
    if !json {
        return write!(out, "{report}");
    }
    serde_json::to_writer(&mut *out, &report.all_facts())?;
    writeln!(out)
}

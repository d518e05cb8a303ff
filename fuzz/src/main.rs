//! Feeds libFuzzer's inputs to the commands of mexlab. Start it with `fuzz/run`.
//!
//! A finding is a panic, a run far past its budget, or printed text that does not read back.

#![no_main]

mod targets;

use std::{env, fs, path::Path, sync::LazyLock, time::Duration};

use mexlab::{Budget, Datum, Options, Report};

use self::targets::{Inputs, TARGETS};

/// In the lines of a target, these stand for the input and name the file that holds it.
const TEXT: &str = "TEXT";
const FILE: &str = "input";

static TARGET: LazyLock<&Inputs> = LazyLock::new(|| {
    let name = env::var("MEXLAB_FUZZ").unwrap_or_default();
    let names: Vec<&str> = TARGETS.iter().map(|(name, _)| *name).collect();
    let found = TARGETS.iter().find(|(known, _)| *known == name);
    &found.unwrap_or_else(|| panic!("the targets are {}", names.join(", "))).1
});

libfuzzer_sys::fuzz_target!(init: write_seeds(), |input: &[u8]| try_input(input));

fn write_seeds() {
    let seeds: Vec<Vec<u8>> = match *TARGET {
        Inputs::Lines(commands) => {
            let lines = shown_commands().into_iter();
            lines.filter(|line| commands.iter().any(|word| line.starts_with(word))).map(Vec::from).collect()
        }
        Inputs::Slots(slots) => (0..)
            .zip(*slots)
            .flat_map(|(at, (_, seeds))| seeds.iter().map(move |seed| [&[at], seed.as_bytes()].concat()))
            .collect(),
    };
    for (at, seed) in seeds.iter().enumerate() {
        fs::write(format!("corpus/seed-{at}"), seed).expect("a corpus folder");
    }
    fs::write("game.pg", targets::PARITY_GAME).expect("a working folder");
}

/// The command lines of the help, the catalogue and the manual, without the word `mexlab`.
fn shown_commands() -> Vec<String> {
    let catalogue = mexlab::run("games", &[], &Options::new()).expect("the catalogue");
    let mut records = mexlab::describe_commands();
    records.extend(items(catalogue.get("games")).iter().filter_map(Datum::as_record).cloned());
    let mut lines: Vec<String> =
        records.iter().flat_map(|record| items(record.get("examples"))).map(Datum::to_string).collect();
    for folder in ["../docs", "../docs/games"] {
        for page in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).expect("the manual") {
            let text = page.and_then(|page| fs::read_to_string(page.path())).unwrap_or_default();
            lines.extend(text.lines().filter_map(|line| line.strip_prefix("$ ")).map(str::to_owned));
        }
    }
    lines.iter().filter_map(|line| line.strip_prefix("mexlab ")).map(str::to_owned).collect()
}

fn items(list: Option<&Datum>) -> &[Datum] {
    list.and_then(Datum::as_list).unwrap_or_default()
}

/// Whether a path in `bytes` could lead out of the working folder: some slash follows no name or number.
fn may_leave_folder(bytes: &[u8]) -> bool {
    let text = format!(" {}", String::from_utf8_lossy(bytes)).replace("//", "/");
    let is_loose = |(at, _)| !text[..at].ends_with(|c: char| c.is_ascii_alphanumeric() || c == ')');
    // In UTF-16 a full-width slash is the bytes 0F and FF.
    bytes.contains(&0x0f) || text.match_indices(['/', '／']).any(is_loose)
}

fn try_input(input: &[u8]) {
    match (*TARGET, input) {
        (Inputs::Lines(commands), _) => {
            let words = shlex::split(&String::from_utf8_lossy(input)).unwrap_or_default();
            if words.first().is_some_and(|word| commands.contains(&word.as_str()))
                && !words.iter().any(|word| may_leave_folder(word.as_bytes()))
            {
                try_command(&words);
            }
        }
        (Inputs::Slots(slots), [choice, rest @ ..]) if !may_leave_folder(rest) => {
            let line = slots[usize::from(*choice) % slots.len()].0;
            if let Some(at) = line.find(FILE) {
                let name = line[at..].split([' ', ')']).next().unwrap_or(FILE);
                fs::write(name, rest).expect("a working folder");
            }
            let text = String::from_utf8_lossy(rest);
            try_command(&line.split(' ').map(|word| word.replace(TEXT, &text)).collect::<Vec<_>>());
        }
        _ => {}
    }
}

fn try_command(words: &[String]) {
    if env::var_os("MEXLAB_FUZZ_SHOW").is_some() {
        eprintln!("mexlab {words:?}");
    }
    let length = if ["arena", "chance"].contains(&words[0].as_str()) { words.len().min(2) } else { 1 };
    let (command, mut rest) = (words[..length].join(" "), words[length..].iter().peekable());
    let (mut operands, mut options) = (Vec::new(), Options::new());
    while let Some(word) = rest.next() {
        match word.strip_prefix("--") {
            Some(flag) => {
                let value = rest.next_if(|next| !next.starts_with("--")).map_or("", String::as_str);
                // What these leave on the disk would make one input depend on another.
                if ["certificate", "checkpoint", "dot", "out"].contains(&flag.trim_start_matches('-'))
                    && value != FILE
                {
                    return;
                }
                options = options.with(flag, value);
            }
            None => operands.push(word.as_str()),
        }
    }
    if let Ok(report) = answer(&command, &operands, &options) {
        std::hint::black_box(report.to_string());
        check_reading_back(&command, &operands, &options, &report);
    }
}

fn answer(command: &str, operands: &[&str], options: &Options) -> mexlab::Result<Report> {
    let budget = Budget::new().with_time_limit(Duration::from_millis(10)).with_memory_limit(16 << 20);
    mexlab::run(command, operands, &options.clone().within(budget))
}

/// A ruleset, a game value and a dead end must each be read as it is printed, and print the same again.
fn check_reading_back(command: &str, operands: &[&str], options: &Options, report: &Report) {
    let (key, kept) = match command {
        "solve" | "values" | "play" => ("ruleset", &operands[1..]),
        "eval" | "deadend" => ("value", &[][..]),
        _ => return,
    };
    let Some(Datum::Text(printed) | Datum::Game(printed)) = report.get(key) else { return };
    match answer(command, &[&[printed.as_str()], kept].concat(), options) {
        Ok(again) => {
            let again = again.get(key).filter(|datum| **datum != Datum::Null).map(Datum::to_string);
            assert!(again.as_ref().is_none_or(|again| again == printed), "{printed} reads as {again:?}");
        }
        // The time may have run out before the first run came to a fault in another operand.
        Err(_) if report.claim.status == mexlab::Status::Unknown => {}
        Err(error) => assert!(error.place().is_none(), "{printed} does not read back: {error}"),
    }
}

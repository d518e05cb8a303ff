//! Every command shown in the help, the catalogue and the manual runs.

use std::{fs, path::Path};

use serde_json::json;

use crate::support::{assert_answer, assert_refused, json, run, run_line};

#[track_caller]
fn assert_runs(folder: &Path, example: &str) {
    let run = run_line(folder, example);
    assert!(run.status <= 1 && !run.out.is_empty(), "{example}: {}{}", run.out, run.err);
}

/// The indented lines under a heading of a help text.
fn section<'a>(help: &'a str, heading: &'a str) -> impl Iterator<Item = &'a str> {
    help.lines().skip_while(move |line| *line != heading).skip(1).map_while(|line| line.strip_prefix("  "))
}

#[test]
fn every_help_has_examples_that_run() {
    let mut commands = vec![String::new()];
    while let Some(command) = commands.pop() {
        let (help, folder) = (run(&format!("{command} --help")).out, tempfile::tempdir().unwrap());
        assert_ne!(section(&help, "Examples:").count(), 0, "`{command}` has no example");
        section(&help, "Examples:").for_each(|example| assert_runs(folder.path(), example));
        let words = section(&help, "Commands:").filter_map(|line| line.split(' ').next());
        commands.extend(
            words.filter(|word| !["", "help"].contains(word)).map(|word| format!("{command} {word}")),
        );
    }
}

#[test]
fn every_game_has_examples_that_run() {
    for game in json("games")["games"].as_array().unwrap() {
        let (name, folder) = (game["name"].as_str().unwrap(), tempfile::tempdir().unwrap());
        assert_answer(&format!("games {}", name.to_uppercase()), json!({ "rules": game["rules"] }));
        let examples = game["examples"].as_array().unwrap();
        assert!(!examples.is_empty(), "{name} has no example");
        examples.iter().for_each(|example| assert_runs(folder.path(), example.as_str().unwrap()));
    }
    assert_refused("games fxo", "did you mean `fox`?");
}

/// In a `console` block, `$ COMMAND` is followed by what it prints, or by nothing where that is left out.
/// A line `...` stands for the rest. Long commands are shown in `sh` blocks, and are not run.
#[test]
fn the_manual_shows_true_transcripts() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut pages = vec![root.join("README.md"), root.join("docs")];
    let mut stale = Vec::new();
    while let Some(page) = pages.pop() {
        if page.is_dir() {
            pages.extend(fs::read_dir(page).unwrap().map(|entry| entry.unwrap().path()));
        } else if page.extension().is_some_and(|ending| ending == "md") {
            let (text, folder) = (fs::read_to_string(&page).unwrap(), tempfile::tempdir().unwrap());
            let blocks = text.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap());
            for transcript in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
                let (command, shown) = transcript.split_once('\n').unwrap_or((transcript, ""));
                let run = run_line(folder.path(), command);
                let (printed, shown) = (run.out + &run.err, shown.trim_end());
                let agrees = match shown.strip_suffix("\n...") {
                    _ if shown.is_empty() => run.status == 0,
                    Some(start) => printed.starts_with(start),
                    None => printed.trim_end() == shown,
                };
                stale.extend((!agrees).then(|| format!("{}: $ {command}\n{printed}", page.display())));
            }
        }
    }
    assert!(stale.is_empty(), "{}", stale.join("\n"));
}

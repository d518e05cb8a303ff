//! A snapshot of the public commands, flags, rulesets and JSON keys.
//!
//! A released name must keep working, so the snapshot only grows: `UPDATE_SNAPSHOT=1 cargo test surface` adds the
//! new names, and a name that is gone fails the test even then.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use serde_json::Value;

use crate::support::{json, run, run_line};

/// The names under each heading.
type Surface = BTreeMap<String, BTreeSet<String>>;

/// Records whose keys are data, such as values or vertices.
const TALLIES: [&str; 2] = ["histogram", "first"];

/// The keys of an answer, with those of the records in it as `outer.inner`.
fn keys(value: &Value, prefix: &str, found: &mut BTreeSet<String>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| keys(item, prefix, found)),
        Value::Object(record) => {
            for (key, inner) in
                record.iter().filter(|(key, _)| key.starts_with(|c: char| c.is_ascii_lowercase()))
            {
                found.insert(format!("{prefix}{key}"));
                if !TALLIES.contains(&key.as_str()) {
                    keys(inner, &format!("{prefix}{key}."), found);
                }
            }
        }
        _ => {}
    }
}

/// Adds the keys that the examples print, under the command of each and `game`.
fn add_answers<'a>(surface: &mut Surface, examples: impl Iterator<Item = &'a str>, game: &str) {
    let folder = tempfile::tempdir().unwrap();
    for example in examples {
        let last = example.rsplit("mexlab ").next().unwrap();
        let words = if last.starts_with("arena") || last.starts_with("chance") { 2 } else { 1 };
        let command = last.split(' ').take(words).collect::<Vec<_>>().join(" ");
        let line = if last.contains("--json") { example.to_owned() } else { format!("{example} --json") };
        if let Ok(answer) = serde_json::from_str(&run_line(folder.path(), &line).out) {
            keys(&answer, "", surface.entry(format!("keys of {command}{game}")).or_default());
        }
    }
}

fn surface() -> Surface {
    let (mut surface, mut commands) = (Surface::new(), vec!["mexlab".to_owned()]);
    while let Some(command) = commands.pop() {
        let help = run(&format!("{} --help", &command["mexlab".len()..])).out;
        let lines = |heading: &'static str| {
            help.lines()
                .skip_while(move |line| *line != heading)
                .skip(1)
                .map_while(|line| line.strip_prefix("  "))
        };
        let first_word = |line: &str| line.split(' ').next().unwrap_or_default().to_owned();
        let inner = lines("Commands:").map(first_word).filter(|word| !["", "help"].contains(&word.as_str()));
        commands.extend(inner.map(|word| format!("{command} {word}")));

        let flags = help.lines().filter(|line| line.starts_with("      --") || line.starts_with("  -"));
        let flags =
            flags.map(|line| line.trim().split("  ").next().unwrap().replace(", ", ",").replace(' ', "="));
        let names = lines("Arguments:").map(first_word).filter(|word| !word.is_empty()).chain(flags);
        surface.entry(command).or_default().extend(names);
        add_answers(&mut surface, lines("Examples:"), "");
    }
    for game in json("games")["games"].as_array().unwrap() {
        let name = game["name"].as_str().unwrap();
        surface.entry("rulesets".to_owned()).or_default().insert(name.to_owned());
        let examples = game["examples"].as_array().unwrap().iter().filter_map(Value::as_str);
        add_answers(&mut surface, examples, &format!(" for {name}"));
    }
    surface
}

/// Reads lines of the form `heading: name name ...`.
fn parse(text: &str) -> Surface {
    let mut surface = Surface::new();
    for line in text.lines() {
        let (heading, names) = line.split_once(':').unwrap();
        surface.entry(heading.to_owned()).or_default().extend(names.split_whitespace().map(str::to_owned));
    }
    surface
}

fn written(surface: &Surface) -> String {
    let line = |(heading, names): (&String, &BTreeSet<String>)| {
        format!("{heading}: {}\n", Vec::from_iter(names.clone()).join(" "))
    };
    surface.iter().map(line).collect()
}

/// The names of `surface` that `other` lacks, each after its heading.
fn beyond(surface: &Surface, other: &Surface) -> Vec<String> {
    let mut extra = Vec::new();
    for (heading, names) in surface {
        let known = other.get(heading).cloned().unwrap_or_default();
        extra.extend(names.difference(&known).map(|name| format!("{heading}: {name}")));
    }
    extra
}

/// Compares the surface with the snapshot at `path`. Renewing writes the new names there, and drops none.
fn compare(path: &Path, now: &Surface, renew: bool) -> Result<(), String> {
    let snapshot = parse(&fs::read_to_string(path).unwrap());
    let lost = beyond(&snapshot, now);
    let new = beyond(now, &snapshot);
    if !lost.is_empty() {
        return Err(format!("these must keep working: {lost:?}"));
    }
    if renew {
        fs::write(path, written(now)).unwrap();
    } else if !new.is_empty() {
        return Err(format!("these are new; if they are to be public for good, renew the snapshot: {new:?}"));
    }
    Ok(())
}

#[test]
fn the_public_surface_matches_its_snapshot() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/surface.txt");
    let renew = std::env::var_os("UPDATE_SNAPSHOT").is_some();
    assert_eq!(compare(&path, &surface(), renew), Ok(()));
}

#[test]
fn renewing_the_snapshot_adds_names_and_drops_none() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("surface.txt");
    fs::write(&path, "keys: a b\n").unwrap();

    assert!(compare(&path, &parse("keys: a c"), true).unwrap_err().contains("keys: b"));
    assert_eq!(fs::read_to_string(&path).unwrap(), "keys: a b\n");

    assert!(compare(&path, &parse("keys: a b c"), false).unwrap_err().contains("keys: c"));
    assert_eq!(compare(&path, &parse("keys: a b c"), true), Ok(()));
    assert_eq!(fs::read_to_string(&path).unwrap(), "keys: a b c\n");
}

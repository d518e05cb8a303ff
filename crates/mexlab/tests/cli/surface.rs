//! A snapshot of the public commands, flags, rulesets and JSON keys.
//!
//! A released name must keep working, so the snapshot only grows. `UPDATE_SNAPSHOT=1 cargo test surface` renews it.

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

#[test]
fn the_public_surface_matches_its_snapshot() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/surface.txt");
    let now = surface();
    if std::env::var_os("UPDATE_SNAPSHOT").is_some() {
        let lines = now
            .iter()
            .map(|(heading, names)| format!("{heading}: {}\n", Vec::from_iter(names.clone()).join(" ")));
        fs::write(&path, lines.collect::<String>()).unwrap();
    }
    let text = fs::read_to_string(path).unwrap();
    let lines = text.lines().map(|line| line.split_once(": ").unwrap());
    let before: BTreeSet<(&str, &str)> = lines
        .flat_map(|(heading, names)| names.split_whitespace().map(move |name| (heading, name)))
        .collect();
    let after =
        now.iter().flat_map(|(heading, names)| names.iter().map(move |name| (&**heading, &**name))).collect();
    let [lost, new] = [before.difference(&after), after.difference(&before)].map(Vec::from_iter);
    assert!(lost.is_empty(), "these must keep working: {lost:?}");
    assert!(new.is_empty(), "these are new; if they are to be public for good, renew the snapshot: {new:?}");
}

//! The modules of this crate import only downward, in the order in which `lib.rs` declares them.

use std::{fs, path::Path};

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

/// The first name of each path that `code` takes from the root of the crate.
fn imports(code: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for (start, _) in code.match_indices("crate::") {
        let rest = &code[start + "crate::".len()..];
        if !rest.starts_with('{') {
            names.extend(words(rest).next());
            continue;
        }
        let mut depth = 0;
        for (at, letter) in rest.char_indices() {
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            if depth == 0 {
                break;
            }
            if depth == 1 && matches!(letter, '{' | ',') && !rest[at + 1..].trim_start().starts_with('}') {
                names.extend(words(&rest[at..]).next());
            }
        }
    }
    names
}

/// The code of every file in a folder, without its comments.
fn code_in(path: &Path) -> String {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().map(|entry| code_in(&entry.unwrap().path())).collect();
    }
    let text = fs::read_to_string(path).unwrap();
    text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

#[test]
fn imports_run_downward_and_only_commands_open_files() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let root = code_in(&source.join("lib.rs"));
    let layers: Vec<&str> = root
        .lines()
        .filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';'))
        .collect();
    assert_eq!((layers[0], layers[1], layers[layers.len() - 1]), ("cli", "commands", "report"));
    let layer_of = |name: &str| {
        let export = root
            .split("pub use ")
            .skip(1)
            .find(|export| words(export.split(';').next().unwrap()).any(|word| word == name));
        let home = if layers.contains(&name) { name } else { words(export.expect(name)).next().unwrap() };
        layers.iter().position(|&layer| layer == home).unwrap_or(usize::MAX)
    };
    for (place, layer) in layers.iter().enumerate() {
        let code = code_in(&source.join(layer));
        for name in imports(&code) {
            assert!(layer_of(name) >= place, "{layer} imports {name}, which stands above it");
        }
        assert!(place <= 1 || !code.contains("file::") && !code.contains("fs::"), "{layer} opens files");
    }
}

#[test]
fn a_listing_can_move_between_threads() {
    fn shared<T: Send + Sync>() {}
    shared::<mexlab::Stream>();
    shared::<mexlab::Octal>();
    let report = mexlab::run("solve", &["2,4,7"], &mexlab::Options::new().plot()).unwrap();
    assert_eq!(serde_json::to_value(report.figure.unwrap()).unwrap()["title"], "{2,4,7}: nim-values");
}

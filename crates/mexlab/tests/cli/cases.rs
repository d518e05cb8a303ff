//! The acceptance cases: every `*.cases` file in `tests/cases`.
//!
//! A case is a line `$ COMMAND` and then a line of JSON. Lines that start with `#` are comments.
//!
//! ```text
//! $ mexlab solve 2,5,7
//! {"preperiod": 0, "period": 22}
//! ```
//!
//! The command runs in bash, in that folder, with `--json` appended. Every key of the JSON must be in the answer
//! with that value, and other keys are free. A number equals its decimal string, a decimal fraction is compared to
//! the digits given, and moves may come in any order. The key `exit` is the exit status, 0 by default. With
//! status 2, `says` is text that the message must hold.
//!
//! `CASES=heaps cargo test --test cli cases` runs only `heaps.cases`.

#![cfg(unix)]

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};

use rayon::prelude::*;
use serde_json::Value;

/// A command that takes longer than this is taken to hang.
const PATIENCE: Duration = Duration::from_secs(300);

struct Case {
    command: String,
    /// The JSON as it is written, since trailing zeros tell how precise a decimal is.
    expected: String,
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases")
}

fn read_cases(path: &Path) -> Vec<Case> {
    let text = fs::read_to_string(path).unwrap();
    let mut lines = text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#'));
    let mut cases = Vec::new();
    while let Some(line) = lines.next() {
        let command = line.strip_prefix("$ ").unwrap_or_else(|| panic!("not a command: {line}"));
        let expected = lines.next().unwrap_or_else(|| panic!("no answer is given for: {line}"));
        cases.push(Case { command: command.to_owned(), expected: expected.to_owned() });
    }
    assert!(!cases.is_empty(), "{} has no case", path.display());
    cases
}

impl Case {
    fn run(&self) -> std::process::Output {
        let binaries = Path::new(env!("CARGO_BIN_EXE_mexlab")).parent().unwrap();
        let scratch = tempfile::tempdir().unwrap();
        let mut bash = Command::new("bash");
        bash.args(["-o", "pipefail", "-c", &format!("{} --json", self.command)])
            .current_dir(folder())
            .env("PATH", format!("{}:{}", binaries.display(), env::var("PATH").unwrap()))
            .env("TMPDIR", scratch.path());
        assert_cmd::Command::from_std(bash).timeout(PATIENCE).output().unwrap()
    }

    /// Why the case fails, if it does.
    fn fault(&self) -> Option<String> {
        let mut expected: serde_json::Map<String, Value> =
            serde_json::from_str(&self.expected).expect(&self.expected);
        let status = expected.remove("exit").map_or(0, |status| status.as_i64().unwrap());
        let says = expected.remove("says").map_or(String::new(), |says| says.as_str().unwrap().to_owned());

        let output = self.run();
        let message = String::from_utf8_lossy(&output.stderr);
        if output.status.code().map(i64::from) != Some(status) || message.contains("panicked") {
            return Some(format!("{}, not {status}: {message}", output.status));
        }
        if status == 2 {
            let names_cause = !message.trim().is_empty() && message.to_lowercase().contains(&says);
            return (!names_cause).then(|| format!("the message does not say `{says}`: {message}"));
        }
        let Ok(Value::Object(answer)) = serde_json::from_slice(&output.stdout) else {
            return Some(format!("not a JSON object: {:.200}", String::from_utf8_lossy(&output.stdout)));
        };
        expected.iter().find_map(|(key, wanted)| match answer.get(key) {
            Some(found) if self.agrees(key, wanted, found) => None,
            Some(found) => Some(format!("`{key}` is {:.200}, not {wanted}", found.to_string())),
            None => Some(format!("`{key}` is missing")),
        })
    }

    fn agrees(&self, key: &str, wanted: &Value, found: &Value) -> bool {
        match (wanted, found) {
            (Value::Object(wanted), Value::Object(found)) => wanted
                .iter()
                .all(|(key, wanted)| found.get(key).is_some_and(|found| self.agrees(key, wanted, found))),
            (Value::Array(wanted), Value::Array(found)) if wanted.len() != found.len() => false,
            (Value::Array(wanted), Value::Array(found)) if key.ends_with("moves") => {
                wanted.iter().all(|wanted| found.iter().any(|found| self.agrees("", wanted, found)))
            }
            (Value::Array(wanted), Value::Array(found)) => {
                wanted.iter().zip(found).all(|(wanted, found)| self.agrees("", wanted, found))
            }
            (Value::Number(wanted), _) if wanted.is_f64() => {
                let wanted = wanted.as_f64().unwrap();
                found.as_f64().is_some_and(|found| (wanted - found).abs() <= self.last_place(wanted))
            }
            (Value::Number(number), Value::String(text)) | (Value::String(text), Value::Number(number)) => {
                number.to_string() == *text
            }
            _ => wanted == found,
        }
    }

    /// One unit in the last place to which the case writes this decimal.
    fn last_place(&self, decimal: f64) -> f64 {
        let written = self.expected.split([' ', ',', ':', '[', ']', '}']).find(|word| {
            word.parse::<f64>().is_ok_and(|number| (number - decimal).abs() <= f64::EPSILON * decimal.abs())
        });
        let written = written.expect("the decimal comes from this line").to_lowercase();
        let (digits, exponent) = written.split_once('e').unwrap_or((&written, "0"));
        // An integer past 64 bits arrives here too, having lost digits.
        assert!(written.contains(['.', 'e']), "write {written} as a string");
        let places = digits.split_once('.').map_or(0, |(_, places)| places.len());
        10_f64.powi(exponent.parse::<i32>().unwrap() - places as i32)
    }
}

#[test]
fn every_case_passes() {
    let only = env::var_os("CASES");
    let cases: Vec<Case> = fs::read_dir(folder())
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|ending| ending == "cases"))
        .filter(|path| only.is_none() || path.file_stem() == only.as_deref())
        .flat_map(|path| read_cases(&path))
        .collect();
    assert!(!cases.is_empty());
    let faults: Vec<String> = cases
        .par_iter()
        .with_max_len(1)
        .filter_map(|case| case.fault().map(|fault| format!("$ {}\n  {fault}", case.command)))
        .collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_wrong_answer_fails_its_case() {
    let passes = |command: &str, expected: &str| {
        Case { command: command.to_owned(), expected: expected.to_owned() }.fault().is_none()
    };
    let answer = r#"echo '{"n": 22, "x": 0.12345, "list": [1, 2], "moves": [[1], [2]]}' #"#;
    for right in [r#"{"n": "22"}"#, r#"{"x": 0.123}"#, r#"{"moves": [[2], [1]]}"#] {
        assert!(passes(answer, right), "{right}");
    }
    let wrong = [
        r#"{"n": 23}"#,
        r#"{"m": null}"#,
        r#"{"x": 0.12300}"#,
        r#"{"list": [2, 1]}"#,
        r#"{"moves": [[1]]}"#,
        r#"{"exit": 1}"#,
    ];
    for wrong in wrong {
        assert!(!passes(answer, wrong), "{wrong}");
    }
    assert!(!passes("mexlab solve 0", r#"{"exit": 2, "says": "negative"}"#));
}

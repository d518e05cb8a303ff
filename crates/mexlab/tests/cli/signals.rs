//! Ctrl-C, a kill and a closed pipe. The tests wait for signs of progress, never for a length of time.
#![cfg(unix)]

use std::{
    io::Read,
    path::Path,
    process::{Child, Command, Stdio},
};

use serde_json::Value;

use crate::support::run_in;

/// A search that no test could wait for.
const ENDLESS: &str = "solve 5,40,151,186,191 --outcomes --checkpoint saved --json";

fn start(folder: &Path, arguments: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_mexlab"));
    command
        .current_dir(folder)
        .args(arguments.split(' '))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

fn wait_for(child: &mut Child, file: &Path) {
    while !file.exists() {
        assert!(child.try_wait().unwrap().is_none(), "it ended before writing {}", file.display());
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
}

fn searched(answer: &[u8]) -> u64 {
    serde_json::from_slice::<Value>(answer).unwrap()["searched"].as_u64().unwrap()
}

#[test]
fn a_killed_search_resumes() {
    let folder = tempfile::tempdir().unwrap();
    let mut child = start(folder.path(), ENDLESS);
    wait_for(&mut child, &folder.path().join("saved"));
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(searched(run_in(folder.path(), &format!("{ENDLESS} --time-limit 0"), "").out.as_bytes()) > 0);
}

#[test]
fn ctrl_c_gives_the_partial_answer() {
    let folder = tempfile::tempdir().unwrap();
    let mut child = start(folder.path(), ENDLESS);
    wait_for(&mut child, &folder.path().join("saved"));
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert!(searched(&output.stdout) > 0);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let mut child = start(Path::new("."), "values 2,5,7 --to 1e15 --format csv");
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
}

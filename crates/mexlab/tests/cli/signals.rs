//! Signals, a closed pipe and redirected output. The tests wait for signs of progress, never for a length of time.
#![cfg(unix)]

use std::{
    fs,
    io::Read,
    path::Path,
    process::{Child, Command, Stdio},
    sync::Arc,
};

use serde_json::Value;

use crate::support::run_in;

/// A search that no test could wait for.
const ENDLESS: &str = "solve 5,40,151,186,191 --outcomes --checkpoint saved --json";

fn start(folder: &Path, arguments: &str) -> Child {
    // Tests that run in the background inherit an ignored SIGINT. A handler here gives the child the default.
    signal_hook::flag::register_conditional_default(signal_hook::consts::SIGINT, Arc::new(true.into()))
        .unwrap();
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

fn send(signal: &str, child: &Child) {
    Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap();
}

/// The shell, with the command as `$0`.
fn shell(folder: &Path, script: &str) -> Command {
    let mut command = Command::new("sh");
    command.current_dir(folder).args(["-c", script, env!("CARGO_BIN_EXE_mexlab")]);
    command
}

#[test]
fn a_signal_gives_the_partial_answer() {
    for (signal, status) in [("INT", 130), ("TERM", 143)] {
        let folder = tempfile::tempdir().unwrap();
        let mut child = start(folder.path(), ENDLESS);
        wait_for(&mut child, &folder.path().join("saved"));
        send(signal, &child);
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(status));
        assert!(searched(&output.stdout) > 0);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn an_ignored_signal_stays_ignored() {
    let folder = tempfile::tempdir().unwrap();
    let script = format!("trap '' INT; exec \"$0\" {ENDLESS}");
    let mut child = shell(folder.path(), &script).stdout(Stdio::null()).spawn().unwrap();
    wait_for(&mut child, &folder.path().join("saved"));
    let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    send("TERM", &child);
    assert_eq!(child.wait().unwrap().code(), Some(143));
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:")).unwrap();
    assert_eq!(u128::from_str_radix(ignored.trim(), 16).unwrap() >> 1 & 1, 1);
}

#[test]
fn a_file_that_is_an_open_stream_is_written_on() {
    let folder = tempfile::tempdir().unwrap();
    let solve = "\"$0\" solve 2,5,7 --certificate";
    for (script, last) in [
        (format!("echo earlier > log; {solve} /dev/stdout >> log"), "status"),
        (format!("(echo earlier; {solve} /dev/stdout) > log"), "status"),
        (format!("echo earlier > log; {solve} /dev/fd/3 3>> log"), "}"),
    ] {
        assert!(shell(folder.path(), &script).output().unwrap().status.success(), "{script}");
        let log = fs::read_to_string(folder.path().join("log")).unwrap();
        assert!(log.starts_with("earlier\n{") && log.contains(last), "{script}: {log}");
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    for listing in ["values 2,5,7 --to 1e15", "survey a,b,c --max 5000"] {
        let mut child = start(Path::new("."), &format!("{listing} --format csv"));
        child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0), "{listing}");
    }
}

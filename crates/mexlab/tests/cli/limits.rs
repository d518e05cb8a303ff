//! Input past a limit is refused, and work that would never end obeys its budget.

use serde_json::{Value, json};

use crate::support::{assert_answer, assert_refused, run};

#[test]
fn what_is_past_a_limit_is_refused() {
    let deep = format!("'{}1{}'", "{".repeat(10_000), "}".repeat(10_000));
    for command in ["solve", "eval", "deadend", "survey --max 3", "deadend 1 --beside"] {
        assert_refused(&format!("{command} {deep}"), "limit");
    }
    for command in [
        "solve 10^10^10",
        "solve 1..10^15",
        "survey subsets --max 500",
        "solve 'first(1e6, fox)'",
        "play 1,2 0..1e6",
        "quantum '16777216: 0' --memory-limit 1M",
    ] {
        assert_refused(command, "limit");
    }
}

#[test]
fn long_work_stops_at_its_time_limit() {
    for command in [
        "solve 'allbut(1..1e5)'",
        "play kayles 1..1e4 --misere",
        "survey 'octal(0.a)' --max 1e6",
        "survey 'first(k,squares)' --max 1e6",
    ] {
        assert_eq!(run(&format!("{command} --time-limit 50ms")).status, 3, "{command}");
    }
}

#[test]
fn a_stopped_listing_names_the_method_that_ran() {
    for (listing, method) in [
        ("2,5,7", "bit-parallel"),
        ("fox", "beatty"),
        ("'allbut(2)'", "window"),
        ("1,3:2,3", "canonical-form"),
        ("1,3:2,3 --outcomes", "bit-parallel"),
        ("mark", "closed-form"),
    ] {
        let run = run(&format!("values {listing} --to 1e15 --summary --time-limit 50ms --json"));
        let answer: Value = serde_json::from_str(&run.out).expect(&run.err);
        assert_eq!((run.status, answer["method"].as_str()), (3, Some(method)), "{listing}");
    }
}

#[test]
fn a_huge_heap_is_decided_without_all_its_moves() {
    assert_answer("eval 'kayles[10^30]'", json!({"value": "*", "left_moves": null, "all_moves": false}));
    assert_answer("play 'ap(3)' 3^9999", json!({"outcome": "P"}));
    assert_answer("play 'ap(3)' 2*3^9999+1", json!({"outcome": "N"}));
    // In {1, 2} a heap plays as a Nim heap of its size mod 3.
    assert_answer("play 1,2 10^30 10^20 --misere", json!({"outcome": "N", "status": "proved"}));
    assert_answer("play 1,2 10^30+1 10^20+1 --misere", json!({"outcome": "P", "misere": true}));
}

#[test]
fn the_deepest_input_fits_the_stack_of_a_main_thread() {
    let nested = |open: &str, close: &str| format!("{}1{}", open.repeat(998), close.repeat(998));
    for (command, operand) in [
        ("solve", format!("1+{}", nested("(", ")"))),
        ("eval", nested("{0|", "}")),
        ("eval", nested("mean(", ")")),
        ("deadend", nested("{0,", "}")),
    ] {
        let answer = move || mexlab::run(command, &[&operand], &mexlab::Options::new()).map(drop);
        std::thread::Builder::new().stack_size(8 << 20).spawn(answer).unwrap().join().unwrap().unwrap();
    }
}

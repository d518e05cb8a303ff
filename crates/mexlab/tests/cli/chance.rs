//! The games of chance.

use serde_json::json;

use crate::support::{assert_answer, assert_refused, json, run, run_in};

const TORAL: &str = "chance parrondo --p 1,0.16,0.16,0.7";

#[test]
fn every_spelling_of_a_probability_is_the_same_fraction() {
    for p in ["1,0.16,4/25,70%", "'[1.0, 16%, 1.6e-01, .7]'", "'1 0.16 0.7'", "'p = (1; 0,16; 1-3/10)'"] {
        assert_answer(
            &format!("chance parrondo --players 4 --p {p} --schedule B"),
            json!({"exact": "2527/31603"}),
        );
    }
}

#[test]
fn each_game_answers() {
    assert_answer(&format!("{TORAL} --players 12"), json!({"verdict": "Parrondo", "status": "proved"}));
    assert_answer("chance coin-race --target 3 --alpha 1/2 --beta 1 --p 50%", json!({"exact": "675/1024"}));
    assert_answer("chance coin-race --target 4 --alpha 2", json!({"coefficients": [1], "best_bias": null}));
    assert_answer(
        "chance counters --p 1/2,1/3,1/6 --counters 4",
        json!({"fastest": [[3, 1, 0]], "equilibrium": [[[2, 1, 1], "1"]]}),
    );
    assert_answer("chance counters --p 1/2,1/2 --second 2,0", json!({"time": "4", "best_replies": [[1, 1]]}));
    assert_answer("chance minmax aB --rounds 2 --p 1/2", json!({"exact": "2889/4096"}));
    assert_answer("chance minmax AB --rounds 1 --labels 1000", json!({"winner": "Alice", "moves": [1]}));
    assert_answer("chance multiplication --digits 2,1", json!({"exact": "2/3", "winning_products": 458}));
    assert_answer("chance multiplication --strategy 1:0.5,4:0.5", json!({"least": "1/2"}));
}

#[test]
fn a_large_ring_that_must_be_trapped_is_not_simulated() {
    let ring = "chance parrondo --players 100 --p 0,0.9,0.9 --schedule B";
    assert_answer(ring, json!({"exact": "-1", "status": "proved"}));
    assert!(run(&format!("{ring} --turns 100")).out.contains("too short"));
}

#[test]
fn samples_do_not_depend_on_the_threads() {
    for command in
        [format!("{TORAL} --players 50 --turns 5000"), "chance minmax Ab --rounds 5 --samples 500".into()]
    {
        let answer = |more: &str| json(&format!("{command} {more}"));
        assert_eq!(answer("--seed 3 --threads 1"), answer("--seed 3 --threads 3"));
        assert_ne!(answer("--seed 3")["standard_error"], answer("--seed 4")["standard_error"]);
        assert_eq!(answer("")["status"], "estimated");
    }
}

#[test]
fn bad_input_is_named() {
    assert_refused("chance parrondo --players 5 --p 1,0.16,0.16,1.7", "1.7");
    assert_refused("chance parrondo --players 5 --p 0,0.5,1 --schedule B", "--start");
    assert_refused(&format!("{TORAL} --players 5 --schedule ABC"), "unknown schedule");
    assert_refused(&format!("{TORAL} --players 5 --exact --seed 1"), "--exact");
    assert_refused("chance coin-race --target 5 --beta 0", "positive");
    assert_refused("chance counters --p 1/2,1/3 --counters 2", "5/6");
    assert_refused("chance counters --p 1/2,1/2 --first 1,2,3", "2 boxes");
    assert_refused("chance counters --p 1/2,1/2 --counters 100000 --memory-limit 2G", "memory limit");
    assert_refused("chance minmax ba --rounds 2", "unknown variant");
    assert_refused("chance minmax ab --rounds 2 --labels 0101", "9, not 4");
    assert_refused("chance multiplication --base 8 --wins 9", "base 8");
}

#[test]
fn a_stop_gives_what_was_learnt() {
    let stopped = run("chance multiplication --digits 4 --time-limit 0.05 --json");
    assert_eq!(stopped.status, 3);
    assert!(stopped.out.contains("unknown"));
}

#[test]
fn tables_are_read_and_plots_are_drawn() {
    let folder = tempfile::tempdir().unwrap();
    let table = run_in(
        folder.path(),
        "chance multiplication --group - --wins a",
        "\u{feff},e,a\r\ne,e,a\r\na,a,e\r\n",
    );
    assert!(table.out.contains("1/2"), "{}", table.err);
    for command in [
        "parrondo --players 3..6 --p 1,0.16,0.7",
        "parrondo --players 3 --region --samples 2 --grid 6",
        "coin-race --target 6",
        "counters --p 1/2,1/2 --first 2,1",
        "minmax Ab --rounds 4",
        "multiplication --digits 1",
    ] {
        assert_eq!(
            run_in(folder.path(), &format!("chance {command} --plot a.svg"), "").status,
            0,
            "{command}"
        );
        std::fs::remove_file(folder.path().join("a.svg")).unwrap();
    }
}

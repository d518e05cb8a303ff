//! `arena ...`

use std::fs;

use serde_json::{Value, json};

use crate::support::{assert_answer, assert_refused, json, run, run_in};

const GAME: &str = "'parity 4; 0 2 0 1,2; 1 1 1 0,1; 2 3 1 3; 3 4 0 2,1; 4 5 1 0,4;'";

#[test]
fn parity_games_give_winners_and_strategies() {
    for algorithm in ["auto", "zielonka", "pp", "pp+", "dp", "tl", "rtl"] {
        let expected = json!({"winners": [0, 1, 0, 0, 1], "strategy": [2, 1, null, 2, 4], "valid": true});
        assert_answer(&format!("arena parity {GAME} --method {algorithm} --verify"), expected);
    }
    assert_answer(
        "arena parity 'start 9; 9 1 0 5; 5 0 0 9;'",
        json!({"ids": [5, 9], "start": 9, "winner": 1}),
    );
    assert_answer(
        r#"arena parity '{"owners":[0,0],"successors":[[0,1],[0]],"buchi":[1]}'"#,
        json!({"strategy": [1, 0]}),
    );
    assert_answer(&format!("arena parity {GAME} --at 4"), json!({"start": 4, "winner": 1}));
    assert_answer(
        "arena parity '0 0 0 1,3; 1 3 1 0,2; 2 2 0 2,1; 3 1 1 3,4; 4 4 1 0,5; 5 5 0 4,5;'",
        json!({"winners": [1, 1, 0, 1, 1, 1]}),
    );
    assert_refused("arena parity 'parity 99999999999; 0 1 0 7;'", "successor 7");
    assert_refused(&format!("arena parity {GAME} --method all --verify"), "does not go with");
}

#[test]
fn compressed_files_go_round_and_a_cut_one_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: String| run_in(folder.path(), &arguments, "");
    for name in ["game.pg.gz", "game.pg.bz2"] {
        assert_eq!(run(format!("arena two-counters 7 --out {name}")).status, 0);
        let solved =
            run(format!("arena parity {name} --algorithm pp --no-preprocess --out found.sol --json"));
        assert_eq!(serde_json::from_str::<Value>(&solved.out).unwrap()["promotions"], 485);
        assert_eq!(run(format!("arena verify {name} found.sol")).status, 0);
        let bytes = fs::read(folder.path().join(name)).unwrap();
        fs::write(folder.path().join(name), &bytes[..bytes.len() / 2]).unwrap();
        assert_eq!(run(format!("arena parity {name}")).status, 2);
    }
}

#[test]
fn a_wrong_solution_fails_and_a_stop_is_unknown() {
    let wrong = run(&format!("arena verify {GAME} '0 0 2; 1 0; 2 0; 3 0 2; 4 0;' --json"));
    assert_eq!(
        (wrong.status, &serde_json::from_str::<Value>(&wrong.out).unwrap()["cycle"]),
        (1, &json!([4]))
    );
    let game = run("arena two-counters 60").out;
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("whole.sol"), "kept").unwrap();
    let stopped =
        run_in(folder.path(), "arena parity - --method pp --time-limit 0.1s --out whole.sol", &game);
    assert_eq!(fs::read_to_string(folder.path().join("whole.sol")).unwrap(), "kept");
    assert!(stopped.status == 3 && stopped.out.contains("unknown"), "{}", stopped.out);
}

#[test]
fn ranked_games_give_values_bounds_and_costs() {
    let ranks = r#"arena ranked '{"owners":[0,1,0,1,0],"successors":[[1,2],[0,3],[4],[3],[4]],"ranks":[1,2,5,3,0],"priorities":[0,0,0,1,0]}'"#;
    assert_answer(
        &format!("{ranks} --bound 0"),
        json!({"values": [5, "inf", 5, "inf", 0], "within_bound": [4]}),
    );
    assert_answer(&format!("{ranks} --cost lim --prefix 0,2 --cycle 4"), json!({"cost": 0}));
    assert_answer(&format!("{ranks} --at 2"), json!({"value": 5}));
    assert_refused(&format!("{ranks} --cycle 0,2"), "2 -> 0");
    assert_refused(&ranks.replace("priorities", "priorites"), "did you mean `priorities`?");
    let requests = r#"arena ranked '{"owners":[0,0,0,0],"successors":[[1],[2,3],[1],[1]],"start":0,
        "pairs":[{"requests":[0],"responses":[2],"weight":2},{"requests":[0],"responses":[3],"weight":3}]}'"#;
    assert_answer(&format!("{requests} --bound 7"), json!({"value": 8, "meets_bound": false}));
    let product = run(&format!("{requests} --bound 20 --reduce")).out;
    assert_eq!(json(&format!("arena ranked '{product}'"))["values"][0], 8);
}

#[test]
fn bidding_serves_every_mechanism() {
    let arena = r#"arena bidding '{"successors":[[0],[1],[0,1],[2],[1,3]],"targets":[0]}' --chips 4"#;
    assert_answer(
        arena,
        json!({"thresholds": ["0", "5", "2*", "2*", "4"], "richman": ["0", "1", "1/2", "1/2", "3/4"]}),
    );
    let winners = json!({"winners": [["2", "2", "2", "undetermined", "1"], ["2", "2", "2", "2", "1"]]});
    assert_answer(&format!("{arena} --ties alternating --at 4"), winners.clone());
    let own = arena
        .replace("\"targets", r#""transducer":{"takes":[1,2],"next":[[1,1,2],[2,2,1]]},"start":4,"targets"#);
    assert_answer(&own, winners);
    assert_answer(
        &format!("{arena} --ties random --at 2"),
        json!({"probabilities": ["0", "0", "1/2", "1", "1"]}),
    );
    assert_answer(
        "arena bidding tic-tac-toe --chips 1000",
        json!({"threshold": "520", "richman": "133/256"}),
    );
    // At heap 0 the holder of the marker makes the other move, and so wins.
    assert_answer(
        "arena bidding 1,2:1,3 --at 0 --chips 4 --ties advantage",
        json!({"by_state": [0, 5], "richman": null}),
    );
    assert_refused(r#"arena bidding '{"successors":[[]],"targets":[0]}'"#, "no successor");
}

#[test]
fn equilibria_give_allocations_and_faults() {
    let items = "arena equilibrium --white 5,3,1 --black 2,6,4 --budget 1/3 --want sum";
    let wanted = json!([{"outcome": [5, 10], "from": "1/8", "below": "3/8"}]);
    assert_answer(items, json!({"outcome": [5, 10], "white_items": [1], "ranks": [4, 2], "wanted": wanted}));
    assert_answer(
        "arena equilibrium --white 0,1,1,5 --black 0,2,3,4 --tables --budget 1",
        json!({"outcome": [5, 0]}),
    );
    let wide = "arena equilibrium '[[(6,0),(1,6),(4,6)],(6,5),(2,6)]'";
    assert_answer(
        &format!("{wide} --chips 16"),
        json!({"inefficient": [[2, 6]], "money_hurts": [{"player": "White", "at": 4}]}),
    );
    assert_refused(wide, "--chips");
    assert!(run("arena equilibrium '[(1,2),(2,1)]' --chips 10^70000").out.contains("000..."));
    assert_refused(r#"arena equilibrium '{"successors":[[0]],"utilities":[null]}'"#, "cycle");
}

use fastrand::Rng;
use serde_json::{Value, json};

use super::*;
use crate::testing::{described, random_lists};

fn game(arena: Value) -> Bidding {
    Bidding::read(&mut described(&arena)).unwrap()
}

fn solved(game: &Bidding, ties: &str, chips: u64) -> Answer {
    game.solve(&Ties::named(ties).unwrap(), chips, &Budget::new()).unwrap().value
}

fn holdings(game: &Bidding, chips: u64) -> String {
    let answer = solved(game, "advantage", chips);
    game.moves[0].vertices().map(|vertex| answer.holding(vertex)).collect::<Vec<_>>().join(" ")
}

fn richman(game: &Bidding) -> Vec<Fraction> {
    game.richman(u64::MAX, &Budget::new()).unwrap().unwrap()
}

fn shown(fractions: &[Fraction]) -> String {
    fractions.iter().map(Fraction::to_string).collect::<Vec<_>>().join(" ")
}

/// Every answer to the winner's plan leaves him winning.
fn assert_plans_hold(game: &Bidding, ties: &Ties, answer: &Answer) {
    let slots =
        game.moves[0].vertices().flat_map(|vertex| (0..ties.states()).map(move |state| (vertex, state)));
    for ((vertex, state), me) in slots.flat_map(|slot| [(slot, 0), (slot, 1)]) {
        for held in answer.threshold(me, vertex, state)..=answer.chips {
            let Some(plan) = answer.plans(me, vertex, state).iter().find(|plan| plan.from <= held) else {
                continue;
            };
            for reply in 0..=answer.chips - held {
                let (decider, choices) = ties.after_tie(state);
                let winner = if reply < plan.bid { me } else { 1 - me };
                let mut ends = if reply == plan.bid {
                    choices.to_vec()
                } else {
                    vec![(winner, ties.after_win(state, winner))]
                };
                ends.retain(|&(mover, _)| {
                    reply != plan.bid || decider != me || (mover == me) == plan.on_tie.is_some()
                });
                assert!(!ends.is_empty());
                for (mover, next) in ends {
                    let moves = game.moves[mover].successors(vertex);
                    if mover == me {
                        let to = if reply < plan.bid { plan.on_win } else { plan.on_tie }.unwrap();
                        assert!(moves.contains(&to) && held - plan.bid >= answer.threshold(me, to, next));
                    } else {
                        assert!(moves.iter().all(|&to| held + reply >= answer.threshold(me, to, next)));
                    }
                }
            }
        }
    }
}

#[test]
fn thresholds_match_the_graph_of_configurations() {
    let mut rng = Rng::with_seed(5);
    for round in 0..600 {
        let (size, chips) = (rng.usize(3..=8), rng.u64(..=7));
        let mut lists =
            [0, 1].map(|_| [vec![vec![0], vec![1]], random_lists(&mut rng, size, 3).split_off(2)].concat());
        if round % 2 == 0 {
            lists[1] = lists[0].clone();
        }
        let with = |key: &str| game(json!({"successors": lists[0], "successors_2": lists[1], key: [0]}));
        for name in Ties::NAMES {
            let [fast, plain] = ["targets", "buchi"].map(|key| solved(&with(key), name, chips));
            assert_eq!(fast.least, plain.least, "{name}, {chips} chips, {lists:?}");
            [fast, plain]
                .iter()
                .for_each(|answer| assert_plans_hold(&with("buchi"), &Ties::named(name).unwrap(), answer));
        }
    }
}

#[test]
fn a_muller_family_can_state_a_parity_condition() {
    let mut rng = Rng::with_seed(6);
    for _ in 0..60 {
        let (lists, priorities) = (random_lists(&mut rng, 4, 2), [0; 4].map(|_| rng.u8(..4)));
        let sets =
            (1..16).map(|mask| (0..4).filter(|vertex| mask >> vertex & 1 == 1).collect::<Vec<usize>>());
        let family: Vec<_> =
            sets.filter(|set| set.iter().map(|&v| priorities[v]).max().unwrap() % 2 == 0).collect();
        let [muller, parity] = [
            json!({"successors": lists, "family": family}),
            json!({"successors": lists, "priorities": priorities}),
        ]
        .map(game);
        assert_eq!(holdings(&muller, 3), holdings(&parity, 3));
        assert_eq!(richman(&muller), richman(&parity));
    }
}

#[test]
fn richman_values_are_the_limit_of_the_iteration() {
    let mut rng = Rng::with_seed(7);
    for _ in 0..300 {
        let lists = [vec![vec![0], vec![1]], random_lists(&mut rng, 12, 3).split_off(2)].concat();
        let mut values = [1.0_f64; 12];
        values[0] = 0.0;
        for vertex in (2..12).cycle().take(100_000) {
            let next = lists[vertex].iter().map(|&next| values[next as usize]);
            values[vertex] = (next.clone().fold(1.0, f64::min) + next.fold(0.0, f64::max)) / 2.0;
        }
        let exact = richman(&game(json!({"successors": lists, "targets": [0]})));
        assert!(
            exact.iter().zip(values).all(|(exact, near)| (exact.to_f64().value() - near).abs() < 1e-6),
            "{lists:?}"
        );
    }
}

#[test]
fn the_check_values_hold() {
    let reach = |lists: Value| game(json!({"successors": lists, "targets": [0]}));
    let tug = reach(json!([[0], [0, 2], [1, 3], [2, 4], [4]]));
    assert_eq!([4, 5, 8].map(|chips| holdings(&tug, chips)), ["0 1* 3 4 5", "0 1* 3* 5 6", "0 2* 5 7 9"]);
    let least = [("fixed-1", 0), ("fixed-2", 0), ("by-round", 0), ("by-round", 1)];
    assert_eq!(least.map(|(ties, state)| solved(&tug, ties, 3).threshold(0, 2, state)), [2, 3, 3, 2]);
    let thirds = reach(json!([[0], [1], [0, 3], [1, 2]]));
    assert_eq!(
        (holdings(&thirds, 3000), shown(&richman(&thirds))),
        ("0 3001 1000* 2001".into(), "0 1 1/3 2/3".into())
    );
    assert_eq!(
        solved(&reach(json!([[0], [1], [0, 1], [2], [1, 3]])), "alternating", 4).undetermined(4, 0),
        3..4
    );
    let chances =
        reach(json!([[0], [1], [0, 1], [0, 2], [1, 2], [3, 4]])).chances(4, &Budget::new()).unwrap();
    assert_eq!([shown(&chances[4]), shown(&chances[5])], ["0 0 0 1/4 1", "0 0 1/2 1 1"]);
    assert_eq!(
        holdings(&game(json!({"successors": [[0, 1], [0, 2], [0]], "priorities": [1, 1, 2]})), 5),
        "6 6 6"
    );
    // With no chips every move is a toss of the coin.
    assert_eq!(shown(&thirds.chances(0, &Budget::new()).unwrap().concat()), "1 0 2/3 1/3");
}

#[test]
fn tic_tac_toe_needs_133_of_256() {
    let game = Bidding::tic_tac_toe();
    assert_eq!(richman(&game)[0].to_string(), "133/256");
    let found =
        [0, 1, 2, 3, 4, 5, 9, 12, 256, 1000].map(|chips| solved(&game, "advantage", chips).holding(0));
    assert_eq!(found.join(" "), "1 1 1* 2* 2* 3 5* 7 134 520");
    assert_eq!(Bidding::board_named("x...o....").map(Bidding::board_name).unwrap(), "X../.O./...");
}

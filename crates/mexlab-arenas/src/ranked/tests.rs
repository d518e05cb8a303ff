use fastrand::Rng;
use serde_json::{Value, json};

use super::*;
use crate::testing::{described, random_lists, random_numbers};

/// The play from `start` when `step` gives each state's successor.
fn lasso(start: u32, step: impl Fn(u32) -> u32, vertex: impl Fn(u32) -> Vertex, graph: &Graph) -> Lasso {
    let mut path = vec![start];
    loop {
        let next = step(path[path.len() - 1]);
        if let Some(at) = path.iter().position(|&seen| seen == next) {
            let [prefix, cycle] =
                [&path[..at], &path[at..]].map(|part| part.iter().map(|&state| vertex(state)).collect());
            return Lasso::new(prefix, cycle, graph).unwrap();
        }
        path.push(next);
    }
}

#[test]
fn no_positional_strategy_does_better_against_the_optimal_ones() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..1500 {
        let size = rng.usize(1..=7);
        let lists = random_lists(&mut rng, size, 2);
        let [owners, ranks, priorities] =
            [2, 6, rng.u64(1..5)].map(|below| random_numbers(&mut rng, size, below));
        let forbidden: Vec<usize> = (0..size).filter(|_| rng.u8(..10) == 0).collect();
        let arena = json!({"successors": lists, "owners": owners, "ranks": ranks, "priorities": priorities, "unsafe": forbidden});
        let game = Ranked::read(&mut described(&arena)).unwrap();
        for measure in [Measure::Sup, Measure::Lim] {
            let optimum = game.solve(measure, &Budget::new()).unwrap();
            for start in game.graph().vertices() {
                let against = |player: u64| {
                    let cost = |choices: usize| {
                        let step = |v: u32| match (v as usize, &lists[v as usize]) {
                            (v, _) if owners[v] == player => optimum.strategy[v],
                            (v, moves) => moves[(choices >> v & 1) % moves.len()],
                        };
                        game.cost(measure, &lasso(start, step, |v| v, game.graph())).unwrap_or(u64::MAX)
                    };
                    (0..1 << size).map(cost).collect::<Vec<_>>().into_iter()
                };
                let value = Some(optimum.values[start as usize].unwrap_or(u64::MAX));
                assert_eq!((against(0).max(), against(1).min()), (value, value), "{measure:?} {arena}");
            }
        }
    }
}

#[test]
fn a_lone_player_waits_as_long_as_her_best_play() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..200 {
        let mut lists = random_lists(&mut rng, 4, 2);
        lists.iter_mut().for_each(Vec::dedup);
        let mut pair = || {
            let weights: Vec<_> =
                lists.iter().map(|moves| random_numbers(&mut rng, moves.len(), 4)).collect();
            json!({"requests": [rng.u8(..4)], "responses": [rng.u8(..4)], "weights": weights})
        };
        let arena = json!({"owners": [0, 0, 0, 0], "pairs": [pair(), pair()], "successors": lists});
        let game = RequestResponse::read(&mut described(&arena)).unwrap();
        let (machine, graph) = (game.solve(&[0], &Budget::new()).unwrap(), game.arena().graph());
        let (mut paths, mut costs) = (vec![vec![0]], Vec::new());
        while let Some(path) = paths.pop() {
            let plays =
                (0..path.len()).flat_map(|at| Lasso::new(path[..at].to_vec(), path[at..].to_vec(), graph));
            costs.extend(plays.filter_map(|play| game.cost(&play)));
            let longer =
                graph.successors(path[path.len() - 1]).iter().map(|&next| [&path[..], &[next]].concat());
            paths.extend(longer.filter(|path| path.len() <= 9));
        }
        assert_eq!(machine.values[0], costs.into_iter().min(), "{arena}");
        if let Some(first) = machine.initial[0] {
            let state = |index: u32| &machine.states[index as usize];
            let play =
                lasso(first as u32, |index| state(index).next[0] as u32, |index| state(index).vertex, graph);
            assert_eq!(game.cost(&play), machine.values[0]);
        }
    }
}

#[test]
fn ranks_and_waits_match_the_check_values() {
    let shown =
        |values: Vec<Cost>| Vec::from_iter(values.iter().map(|value| value.map_or(-1, |value| value as i64)));
    for (priorities, sup, lim) in [
        ([0, 0, 0, 0, 0], [3, 3, 5, 3, 0], [0, 3, 0, 3, 0]),
        ([0, 0, 0, 1, 0], [5, -1, 5, -1, 0], [0, -1, 0, -1, 0]),
        ([2, 1, 1, 2, 1], [3, 3, -1, 3, -1], [3, 3, -1, 3, -1]),
    ] {
        let arena = json!({"owners": [0, 1, 0, 1, 0], "successors": [[1, 2], [0, 3], [4], [3], [4]],
            "ranks": [1, 2, 5, 3, 0], "priorities": priorities});
        let game = Ranked::read(&mut described(&arena)).unwrap();
        let values = |measure| shown(game.solve(measure, &Budget::new()).unwrap().values);
        assert_eq!([Measure::Sup, Measure::Lim].map(values), [sup, lim]);
    }
    for (owner, wait) in [(0, Some(4)), (1, None)] {
        let arena = json!({"owners": [0, owner, 0, 0], "successors": [[1], [2, 3], [1], [1]],
            "pairs": [{"requests": [0], "responses": [2]}, {"requests": [0], "responses": [3]}]});
        let game = RequestResponse::read(&mut described(&arena)).unwrap();
        assert_eq!(game.solve(&[0], &Budget::new()).unwrap().values, [wait]);
    }
}

#[test]
fn the_other_player_can_starve_a_request() {
    let value = |owner: u8| {
        let pairs = json!([{"requests": [0], "responses": [2], "weight": 0}]);
        let arena = json!({"owners": [0, owner, 0], "successors": [[1], [1, 2], [2]], "pairs": pairs});
        RequestResponse::read(&mut described(&arena)).unwrap().solve(&[0], &Budget::new()).unwrap().values[0]
    };
    assert_eq!([value(0), value(1)], [Some(0), None]);
}

#[test]
fn muller_scores_match_the_check_values() {
    let values = |family: Value| {
        let arena = json!({"owners": [1, 0, 1], "successors": [[0, 1], [0, 2], [1, 2]], "family": family});
        Muller::read(&mut described(&arena)).unwrap().solve(&[0, 1, 2], &Budget::new()).unwrap().values
    };
    assert_eq!(values(json!([[0], [2], [0, 1, 2]])), [Some(2); 3]);
    assert_eq!(values(json!([[0], [2], [0, 1]])), [Some(1); 3]);
    assert_eq!(values(json!([[0], [1], [0, 1]])), [Some(0), Some(0), None]);
    assert_eq!(values(json!([[0, 1, 2]])), [None; 3]);
}

#[test]
fn a_walk_to_safer_ground_bears_more_faults() {
    let arena = json!({"owners": [0, 0, 0, 0, 0], "successors": [[0], [1, 2], [2, 3], [3], [2, 4]],
        "unsafe": [0], "faults": [[1, 0], [2, 1], [3, 2], [4, 0]]});
    let found = Faults::read(&mut described(&arena)).unwrap().solve(&Budget::new()).unwrap();
    assert_eq!(found.values, [0, 1, 2, 3, 1].map(Some));
    assert_eq!(found.sup.values, [None, Some(4), Some(3), Some(2), Some(4)]);
    assert_eq!(found.eventual, [0, 3, 3, 3, 3].map(Some));
    assert_eq!(found.lim.strategy, [0, 2, 3, 3, 2]);
}

use proptest::prelude::*;

use super::*;
use crate::{
    finite::{Method, Subtraction},
    period, testing,
    walk::{self, Partizan},
};

fn question() -> impl Strategy<Value = Question> {
    any::<[bool; 3]>().prop_map(|[values, sink, misere]| Question {
        sequence: if values { Sequence::Values } else { Sequence::Outcomes },
        boundary: if sink { Boundary::Sink } else { Boundary::Wall },
        misere,
        max_steps: 1 << 40,
    })
}

fn solved(bulk: &mut Bulk, games: &[Rules]) -> Vec<Option<Found>> {
    solved_runs(bulk, &games.iter().map(|&rules| rules.into()).collect::<Vec<Run>>())
}

fn solved_runs(bulk: &mut Bulk, runs: &[Run]) -> Vec<Option<Found>> {
    let mut found = Findings::default();
    bulk.solve(runs, &mut found, &Budget::new()).unwrap();
    found.each().collect()
}

fn all_open(games: usize) -> Findings {
    let mut found = Findings::default();
    found.reset(games);
    found
}

/// The same facts from the mex table and the general search.
fn one_by_one(question: Question, rules: Rules) -> Option<Found> {
    let game =
        Subtraction::new(rules.moves.iter().copied()).unwrap().misere(question.misere).by(Method::Table);
    let game = match (rules.start, question.boundary) {
        (Some(bits), _) => game
            .starting((0..rules.moves[rules.moves.len() - 1]).rev().map(|at| bits >> at & 1 == 0).collect())
            .unwrap(),
        (None, Boundary::Sink) => game.sink(),
        (None, Boundary::Wall) => game,
    };
    let cycle = game.cycle(question.sequence, &Budget::new()).unwrap().value;
    let terms =
        game.prefix(question.sequence, cycle.length_within(1 << 30).unwrap(), &Budget::new()).unwrap();
    let (preperiod, period) = (cycle.preperiod.try_into().unwrap(), cycle.period.try_into().unwrap());
    Some(Found { preperiod, period, max: terms.into_iter().max().unwrap(), letters: 0 })
}

fn impartial(sets: &[Vec<usize>]) -> Vec<Rules<'_>> {
    sets.iter().map(|moves| Rules { moves, ..Rules::default() }).collect()
}

/// Each set with `count` largest moves from its own on: as runs, and written out.
fn in_runs(firsts: &[Vec<usize>], count: usize) -> (Vec<Sets<'_>>, Vec<Vec<usize>>) {
    let runs: Vec<Sets> = (0..)
        .zip(firsts)
        .map(|(at, moves)| {
            let (&largest, others) = moves.split_last().unwrap();
            Sets { game: at * count, others, largest: largest..largest + count }
        })
        .collect();
    let each =
        runs.iter().flat_map(Sets::each).map(|(_, others, largest)| [others, &[largest]].concat()).collect();
    (runs, each)
}

fn each_by_table(question: Question, sets: &[Vec<usize>]) -> Vec<Option<Found>> {
    impartial(sets).iter().map(|&rules| one_by_one(question, rules)).collect()
}

/// Checks the games that a fast path has solved, of which there must be at least this share.
fn check_solved(sets: &[Vec<usize>], found: &Findings, expected: &[Option<Found>], share: f64) {
    for ((moves, found), expected) in sets.iter().zip(found.each()).zip(expected) {
        assert!(found.is_none() || found == *expected, "{moves:?}: {found:?} is not {expected:?}");
    }
    assert!(found.each().flatten().count() as f64 >= share * sets.len() as f64);
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(10))]

    #[test]
    fn bit_lanes_of_every_width_agree_with_the_table(
        question in question(),
        firsts in prop_oneof![
            prop::collection::vec(testing::small_moves(30, 9), 63..67),
            prop::collection::vec(testing::small_moves(66, 4), 63..67),
            prop::collection::vec(testing::small_moves(253, 3), 63..67),
        ],
    ) {
        let (runs, sets) = in_runs(&firsts, 4);
        let expected = each_by_table(question, &sets);
        for level in testing::levels() {
            let (mut lanes, mut found) = (Lanes::new(level, question), all_open(sets.len()));
            lanes.solve(&runs, &mut found, &Budget::new()).unwrap();
            check_solved(&sets, &found, &expected, 0.6);
        }
    }

    #[test]
    fn sums_of_every_width_agree_with_the_table(
        question in question(),
        firsts in prop::collection::vec(prop_oneof![testing::small_moves(140, 3), testing::small_moves(400, 3), testing::small_moves(70, 5)], 12),
    ) {
        // A run is longer than a team, and many cross the edge of a word.
        let firsts: Vec<Vec<usize>> = firsts.into_iter().filter(|moves| moves.len() > 1).collect();
        let (runs, sets) = in_runs(&firsts, 21);
        let expected = each_by_table(question, &sets);
        for level in testing::levels() {
            let (mut sums, mut found) = (Sums::new(question), all_open(sets.len()));
            sums.team.level = level;
            sums.solve(&runs, &mut found, &Budget::new()).unwrap();
            check_solved(&sets, &found, &expected, 0.7);
        }
    }

    #[test]
    fn runs_agree_with_their_games(
        question in question(),
        (moves, right) in (testing::small_moves(260, 4), prop::option::of(testing::small_moves(40, 2))),
    ) {
        let (question, right) = match right {
            Some(right) => (Question { sequence: Sequence::Outcomes, boundary: Boundary::Wall, ..question }, right),
            None => (question, Vec::new()),
        };
        let run = Run { first: Rules { moves: &moves, right: &right, start: None }, count: 70 };
        let alone = |later| {
            let mut sides = [moves.clone(), right.clone()];
            *sides.iter_mut().flatten().last().unwrap() += later;
            let rules = Rules { moves: &sides[0], right: &sides[1], start: None };
            Single::new(question).solve(rules, &Budget::new()).unwrap()
        };
        prop_assert_eq!(solved_runs(&mut Bulk::new(question), &[run]), Vec::from_iter((0..70).map(alone)));
    }

    #[test]
    fn hunts_of_every_width_agree_with_the_table(
        question in question(),
        largest in prop::sample::select(&[32_usize, 41, 43][..]),
        scale in 1..=4_usize,
        pairs in prop::collection::vec(prop::collection::btree_set(1..16_usize, 2), 20),
    ) {
        let symmetric = pairs.iter().map(|pair| {
            let mirrored = pair.iter().rev().map(|step| largest - step);
            pair.iter().copied().chain(mirrored).chain([largest]).collect()
        });
        // These have long preperiods as well.
        let late = [[1, 24, 60, 61], [2, 32, 59, 61], [1, 20, 58, 59], [3, 42, 58, 61]].map(Vec::from);
        let scaled = |moves: Vec<usize>| moves.iter().map(|step| step * scale).collect();
        let sets: Vec<Vec<usize>> = symmetric.chain(late).map(scaled).collect();
        let expected = each_by_table(question, &sets);
        for level in testing::levels() {
            let (mut hunt, mut found) = (Hunt::new(question), all_open(sets.len()));
            hunt.team.level = level;
            let escaped = hunt.solve(sets.iter().cloned().enumerate().collect(), &mut found, &Budget::new()).unwrap();
            prop_assert_eq!(escaped.len(), found.open().len());
            let is_ordinary = question.boundary == Boundary::Wall && !question.misere;
            check_solved(&sets, &found, &expected, if is_ordinary { 0.1 } else { 0.0 });
        }
    }
}

proptest! {
    #[test]
    fn a_set_alone_agrees_with_the_table(
        question in question(),
        sets in prop::collection::vec(prop_oneof![8 => testing::small_moves(40, 6), 8 => testing::small_moves(200, 3), 1 => testing::small_moves(1500, 3), 1 => testing::small_moves(9000, 2)], 1..8),
    ) {
        let games = impartial(&sets);
        let expected: Vec<_> = games.iter().map(|&rules| one_by_one(question, rules)).collect();
        prop_assert_eq!(solved(&mut Bulk::new(question), &games), expected);
    }

    #[test]
    fn starting_patterns_agree_with_the_table(moves in testing::small_moves(40, 4), pattern: u64) {
        let question = Question { sequence: Sequence::Outcomes, boundary: Boundary::Wall, misere: false, max_steps: 1 << 40 };
        let rules = Rules { moves: &moves, right: &[], start: Some(pattern) };
        prop_assert_eq!(solved(&mut Bulk::new(question), &[rules])[0], one_by_one(question, rules));
    }

    #[test]
    fn partizan_sets_agree_with_the_search(
        (left, right) in prop::sample::select(&[12_usize, 60, 1500][..]).prop_flat_map(|end| (testing::small_moves(end, 2), testing::small_moves(end, 3))),
        misere: bool,
    ) {
        let question = Question { sequence: Sequence::Outcomes, boundary: Boundary::Wall, misere, max_steps: 1 << 40 };
        let found = solved(&mut Bulk::new(question), &[Rules { moves: &left, right: &right, start: None }])[0].unwrap();
        let (walker, budget) = (Partizan::new(&left, &right, misere), Budget::new());
        prop_assert_eq!(period::Cycle::new(found.preperiod, found.period), period::search(&walker, None, None, &budget).unwrap().into_cycle().unwrap());
        let terms = walk::prefix(&walker, (found.preperiod + found.period) as usize, &budget).unwrap();
        prop_assert_eq!(found.letters, terms[found.preperiod as usize..].iter().fold(0, |letters, term| letters | 1 << term));
    }
}

#[test]
fn the_step_limit_is_exact_on_every_path() {
    for (moves, length) in
        [(vec![2, 5, 7], 22), (vec![4, 38, 53, 57], 199 + 50367), (vec![11, 27, 33, 49, 60], 2_722_797)]
    {
        for copies in [1, 30] {
            let decided = |max_steps| {
                let question = Question {
                    sequence: Sequence::Outcomes,
                    boundary: Boundary::Wall,
                    misere: false,
                    max_steps,
                };
                solved(&mut Bulk::new(question), &impartial(&vec![moves.clone(); copies]))[0].is_some()
            };
            assert_eq!([1, length - 1, length].map(decided), [false, false, true]);
        }
    }
}

#[test]
fn sums_reach_their_longest_moves() {
    let question =
        Question { sequence: Sequence::Values, boundary: Boundary::Wall, misere: false, max_steps: 1 << 40 };
    // 30,030 has six prime factors.
    let sets =
        [vec![15_001, 15_029], vec![5461, 16_383], vec![2145, 15_015], vec![16_382, 16_383], vec![3, 16_384]];
    let games = impartial(&sets);
    let expected: Vec<_> = games.iter().map(|&rules| one_by_one(question, rules)).collect();
    assert_eq!(solved(&mut Bulk::new(question), &games), expected);
}

#[test]
fn a_stop_keeps_the_games_that_were_solved() {
    let question = Question {
        sequence: Sequence::Outcomes,
        boundary: Boundary::Wall,
        misere: false,
        max_steps: 1 << 40,
    };
    // The periods are 2,722,797 and 420,978,015,730.
    let sets = [vec![vec![11, 27, 33, 49, 60]; 3], vec![vec![21, 46, 75, 100, 121]; 3]].concat();
    let runs: Vec<Run> = impartial(&sets).into_iter().map(Run::from).collect();
    let budget = Budget::new();
    let stopper = budget.clone();
    let budget = budget.with_progress(move |progress| {
        if progress.unit == GAMES && progress.done == 3 {
            stopper.interrupt();
        }
    });
    let mut found = all_open(sets.len());
    assert!(Bulk::new(question).solve(&runs, &mut found, &budget).unwrap_err().is_stop());
    let lengths = Vec::from_iter(found.each().flatten().map(|found| found.preperiod + found.period));
    assert_eq!(lengths, [2_722_797; 3]);
}

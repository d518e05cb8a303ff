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
    let mut found = vec![None; games.len()];
    bulk.solve(|game| games[game], &mut found, &Budget::new()).unwrap();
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

proptest! {
    #![proptest_config(ProptestConfig::with_cases(16))]

    #[test]
    fn lanes_of_every_width_agree_with_the_table(question in question(), sets in prop::collection::vec(testing::small_moves(34, 9), 500..600)) {
        let games = impartial(&sets);
        let expected: Vec<_> = games.iter().map(|&rules| one_by_one(question, rules)).collect();
        for level in testing::levels() {
            let mut bulk = Bulk::new(question);
            bulk.lanes.level = level;
            prop_assert_eq!(&solved(&mut bulk, &games), &expected);
        }
    }

    #[test]
    fn word_lanes_of_every_width_agree_with_the_table(
        question in question(),
        firsts in prop::collection::vec(prop_oneof![testing::small_moves(140, 3), testing::small_moves(400, 3), testing::small_moves(30, 5)], 12),
        varied in 0..3_usize,
    ) {
        // Neighbours share a vector, and differ in their moves from one on.
        let neighbour = |moves: &[usize], by: usize| (0..).zip(moves).map(|(at, step)| step + if at >= varied { by } else { 0 }).collect();
        let sets: Vec<Vec<usize>> = firsts.iter().flat_map(|moves| (0..11).map(move |by| neighbour(moves, by))).collect();
        for level in testing::levels() {
            let (mut words, mut found) = (Words::new(question), vec![None; sets.len()]);
            words.level = level;
            for (game, moves) in sets.iter().enumerate().filter(|(_, moves)| Words::suits(moves)) {
                words.take(game, moves, &mut found, &Budget::new()).unwrap();
            }
            words.finish(&mut found);
            for (&rules, found) in impartial(&sets).iter().zip(found) {
                if found.is_some() || rules.moves.len() == 2 {
                    prop_assert_eq!(found, one_by_one(question, rules), "{:?}", rules.moves);
                }
            }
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
fn word_lanes_reach_their_longest_moves() {
    let question =
        Question { sequence: Sequence::Values, boundary: Boundary::Wall, misere: false, max_steps: 1 << 40 };
    // 30,030 has six prime factors.
    let sets =
        [vec![15_001, 15_029], vec![5461, 16_383], vec![2145, 15_015], vec![16_382, 16_383], vec![3, 16_384]];
    let games = impartial(&sets);
    let expected: Vec<_> = games.iter().map(|&rules| one_by_one(question, rules)).collect();
    assert_eq!(solved(&mut Bulk::new(question), &games), expected);
}

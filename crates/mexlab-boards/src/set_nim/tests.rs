use std::collections::BTreeSet;

use proptest::prelude::*;

use super::*;
use crate::grid::{Grid, losing_plain, positions, widened};

pub(super) fn losing(game: &SetNim, last: &[usize]) -> BTreeSet<Vec<usize>> {
    let (all, mut found, mut done) = (positions(last).collect::<Vec<_>>(), BTreeSet::new(), 0);
    let mut keep = |terms: mexlab_core::Terms| {
        terms.for_each_losing(|at| found.extend([all[done + at].clone()]));
        done += terms.len();
        Ok(())
    };
    game.outcomes(&Grid::up_to(&widened(last)).unwrap(), &Budget::new(), &mut keep).unwrap();
    found
}

fn decide(game: &SetNim, position: &[UBig], method: Method) -> Decision {
    game.decide(position, method, &Budget::new()).unwrap().value
}

fn is_move(game: &SetNim, from: &[UBig], to: &[UBig]) -> bool {
    let fits = |set: &Vec<usize>| {
        (0..from.len()).all(|at| to[at] == from[at] || to[at] < from[at] && set.contains(&at))
    };
    from != to && game.sets.iter().any(fits)
}

fn solved() -> impl Iterator<Item = (SetNim, usize)> {
    let rings = [
        (4, 1, 7),
        (4, 2, 12),
        (4, 3, 5),
        (5, 2, 9),
        (5, 3, 8),
        (6, 3, 7),
        (6, 4, 6),
        (7, 3, 5),
        (7, 4, 5),
        (8, 3, 3),
        (8, 6, 3),
    ];
    let rows = (2..=9_usize)
        .flat_map(|n| (n.div_ceil(2)..=n).map(move |k| (SetNim::path(n, k), if n < 7 { 4 } else { 2 })));
    rings.into_iter().map(|(n, k, most)| (SetNim::circular(n, k), most)).chain(rows)
}

#[test]
fn check_values() {
    let rings = [(6, 2), (6, 4), (7, 3), (7, 4), (8, 3), (8, 6)].map(|(n, k)| SetNim::circular(n, k));
    let games = rings.into_iter().chain([SetNim::path(5, 2), SetNim::path(6, 3)]);
    let counts: Vec<usize> = games.map(|game| losing(&game, &vec![3; game.stacks]).len()).collect();
    assert_eq!(counts, [214, 40, 466, 214, 1728, 119, 66, 64]);
    for (game, from, moves) in [
        (SetNim::circular(7, 3), "3526144", &["2506144", "3326144", "3416144"][..]),
        (SetNim::circular(8, 3), "13242224", &["13142224", "13232224"]),
        (SetNim::path(5, 3), "23005", &[]),
        (SetNim::path(5, 3), "31415", &["31004"]),
        (SetNim::circular(5, 2), "39574", &["38374"]),
    ] {
        let stacks = |digits: &str| digits.bytes().map(|digit| UBig::from(digit - b'0')).collect::<Vec<_>>();
        assert_eq!(
            decide(&game, &stacks(from), Method::Auto).moves,
            moves.iter().map(|to| stacks(to)).collect::<Vec<_>>()
        );
    }
    for (n, k, expected) in
        [(4, 2, "1010 0101"), (7, 3, "1111111"), (6, 3, "101010 100100 010101 010010 001001"), (6, 4, "")]
    {
        let vectors = SetNim::circular(n, k).invariants(&widened(&vec![5; n]), &Budget::new()).unwrap().1;
        let shown: Vec<String> =
            vectors.iter().map(|vector| vector.iter().map(usize::to_string).collect()).collect();
        assert_eq!(shown.join(" "), expected);
    }
}

#[test]
fn formulas_and_traces_match_the_table() {
    let mut random = fastrand::Rng::with_seed(6);
    for (game, most) in solved() {
        let losing = losing(&game, &vec![most; game.stacks]);
        let wide: BTreeSet<_> = losing.iter().map(|position| widened(position)).collect();
        let others: Vec<_> =
            (0..300).map(|_| (0..game.stacks).map(|_| random.usize(..=most).into()).collect()).collect();
        for from in wide.iter().step_by(wide.len() / 200 + 1).chain(&others) {
            let decision = decide(&game, from, Method::Formula);
            assert_eq!(decision.is_losing(), wide.contains(from), "{game} {from:?}");
            assert!(
                decision.moves.iter().all(|to| wide.contains(to) && is_move(&game, from, to)),
                "{game} {from:?}"
            );
            if let Some(step) = game.trace(from, &[]).value.last() {
                assert_eq!(
                    decide(&step.game, &step.position, Method::Table).is_losing(),
                    decision.is_losing(),
                    "{game} {from:?}"
                );
            }
        }
    }
}

#[test]
fn huge_stacks_have_a_move_to_a_position_that_has_none() {
    let mut random = fastrand::Rng::with_seed(6);
    for (game, _) in solved().flat_map(|game| std::iter::repeat_n(game, 20)) {
        let from: Vec<UBig> = (0..game.stacks).map(|_| random.u128(..).into()).collect();
        let to = decide(&game, &from, Method::Auto).moves.swap_remove(0);
        assert!(
            is_move(&game, &from, &to) && decide(&game, &to, Method::Auto).is_losing(),
            "{game} {from:?}"
        );
    }
}

#[test]
fn more_sets_than_a_word_holds() {
    let sets = (0..256_u32)
        .filter(|set| set.count_ones() == 3)
        .map(|set| (0..8).filter(|at| set >> at & 1 == 1).collect());
    let (game, last) = (SetNim::new(8, sets), [2, 2, 1, 2, 1, 2, 2, 1]);
    assert_eq!(losing(&game, &last), losing_plain(&game, &last));
}

proptest! {
    #[test]
    fn any_family_matches_the_box_solver(
        sets in prop::collection::vec(prop::collection::vec(0..5_usize, 1..4), 0..6),
        last in prop::collection::vec(0..4_usize, 5),
    ) {
        let game = SetNim::new(5, sets.into_iter().chain((0..5).map(|stack| vec![stack])));
        let (plain, from) = (losing_plain(&game, &last), widened(&last));
        prop_assert_eq!(&losing(&game, &last), &plain);
        let winning: Vec<_> = plain.iter().map(|to| widened(to)).filter(|to| is_move(&game, &from, to)).collect();
        prop_assert_eq!(&decide(&game, &from, Method::Table).moves, &winning);
        if let Ok(reduced) = game.decide(&from, Method::Formula, &Budget::new()) {
            prop_assert_eq!(reduced.value.is_losing(), winning.is_empty());
            prop_assert!(reduced.value.moves.iter().all(|to| winning.contains(to)));
            prop_assert!(!reduced.value.all_moves || reduced.value.moves == winning);
        }
    }
}

use mexlab_core::Source;
use proptest::prelude::*;

use super::{scheme::Scheme, *};
use crate::grid::{losing_plain, positions, widened};

fn plane(moves: &[[usize; 2]]) -> Vector {
    Vector::new(moves.iter().copied()).unwrap()
}

fn outcomes(game: &Vector, first: &[usize], last: &[usize], method: Method) -> Vec<bool> {
    let mut all = Vec::new();
    let mut keep = |terms: Terms| {
        let start = all.len();
        all.resize(start + terms.len(), false);
        terms.for_each_losing(|at| all[start + at] = true);
        Ok(())
    };
    game.outcomes([&widened(first), &widened(last)], method, &Budget::new(), &mut keep).unwrap();
    all
}

fn loses(game: &Vector, position: &[usize]) -> bool {
    game.decide(&widened(position), Method::Auto, &Budget::new()).unwrap().value.is_losing()
}

#[track_caller]
fn assert_formula(game: &Vector, last: &[usize]) {
    let origin = vec![0; last.len()];
    assert!(
        outcomes(game, &origin, last, Method::Formula) == outcomes(game, &origin, last, Method::Table),
        "{game}"
    );
}

const SIX: [[usize; 2]; 5] = [[2, 6], [3, 3], [6, 1], [19, 6], [9, 5]];

#[test]
fn check_values() {
    let count = |game: &Vector, last| {
        outcomes(game, &[0, 0], &[last; 2], Method::Auto).iter().filter(|&&p| p).count()
    };
    let (two, three, six) = (plane(&[[2, 1], [1, 3]]), plane(&[[1, 2], [2, 3], [3, 1]]), plane(&SIX));
    assert_eq!(
        [count(&two, 99), count(&three, 99), count(&six, 99), count(&six, 999)],
        [4425, 2816, 2900, 305_078]
    );
    let row = |y| {
        outcomes(&two, &[0, y], &[7, y], Method::Auto).iter().map(|&p| if p { 'P' } else { 'N' }).collect()
    };
    assert_eq!(
        [0, 1, 2, 3, 4].map::<_, String>(row),
        ["PPPPPPPP", "PPNNNNNN", "PPNNPPPP", "PNNNNNNN", "PNNPPPPP"]
    );
    let (space, far) = (Vector::new([[1_u8, 2, 3], [4, 0, 1]]).unwrap(), 1_000_000_000_000);
    assert_eq!(
        [loses(&two, &[5, 6]), loses(&space, &[far; 3]), loses(&space, &[far + 3, far, far])],
        [false, true, false]
    );
    let (repeat, losing) = three.row(&40_u8.into(), &Budget::new()).unwrap();
    assert_eq!((repeat.preperiod, &losing[49..]), (50, &[false, true][..]));
    let (repeat, losing) = plane(&[[2, 0], [0, 3], [1, 1]]).row(&10_u8.into(), &Budget::new()).unwrap();
    assert_eq!((repeat.preperiod, &losing[9..]), (9, &[true, false, false, true][..]));
}

#[test]
fn solved_games_match_the_box_solver() {
    let mut schemes = vec![(plane(&[[1, 2], [2, 3], [3, 1]]), 399), (plane(&[[2, 1], [3, 2], [1, 3]]), 399)];
    schemes.push((plane(&[[2, 1], [1, 3]]), 60));
    schemes.extend(
        (1..=5).flat_map(|a| (a + 1..=2 * a).map(move |b| (plane(&[[a, b], [b, a], [a + b, a + b]]), 129))),
    );
    for (game, last) in schemes {
        assert_formula(&game, &[last; 2]);
        let (last, budget) = (widened(&[last; 2]), Budget::new());
        assert_eq!(
            Scheme::known(&game, &last, &budget).unwrap().paint(&game, &last, &budget).unwrap().mismatches,
            0
        );
    }
    assert_formula(&plane(&[[1, 2], [3, 4], [4, 6]]), &[399; 2]);
    assert_formula(&plane(&[[2, 1], [4, 3], [6, 4]]), &[399; 2]);
    assert_formula(&plane(&[[2, 4], [5, 10], [7, 14]]), &[40, 70]);
    assert!(plane(&[[1, 3], [3, 1], [4, 4]]).closed_form().is_none());
}

#[test]
fn a_typed_scheme_is_compared_with_the_game() {
    let scheme =
        Scheme::read(Source::new("a: (0,0)\na -> a: (2,2); a->b: (1,0) (0,1)\nb -> b: (1,0)").text())
            .unwrap();
    let painting = scheme.paint(&plane(&[[1, 1]]), &widened(&[3, 3]), &Budget::new()).unwrap();
    assert_eq!((&painting.columns[2], painting.first_mismatch), (&vec![2, 2, 1, 2], Some([0, 2])));
}

#[test]
fn segments_have_the_known_boundaries() {
    for (moves, boundaries) in
        [(3, &[0.72, 1.20, 1.39][..]), (4, &[0.41, 0.53, 0.57, 1.0]), (5, &[0.39, 0.45, 0.57, 0.67, 1.27])]
    {
        let game = plane(&SIX[..moves]);
        let segments = game.segments(60_000, &Budget::new()).unwrap();
        let slopes: Vec<_> = segments.iter().map(|segment| (segment.slopes, segment.shifts)).collect();
        assert_eq!(segments.len(), boundaries.len() + 1, "{slopes:?}");
        assert!(
            slopes.iter().zip(boundaries).all(|(seen, known)| (seen.0[1] - known).abs() < 0.03),
            "{slopes:?}"
        );
        let segments::Segment { at, tile, .. } = &segments[1];
        let last = [at[0] + tile.len() - 1, at[1] + tile[0].len() - 1];
        assert_eq!(outcomes(&game, at, &last, Method::BitParallel), tile.concat());
    }
}

fn games(heaps: usize, most: usize, moves: usize) -> impl Strategy<Value = Vector> {
    let part = prop_oneof![Just(0), 0..4_usize, 0..=most];
    prop::collection::vec(prop::collection::vec(part, heaps), 1..=moves)
        .prop_filter_map("a zero move", |moves| Vector::new(moves).ok())
}

proptest! {
    #[test]
    fn words_match_the_box_solver(game in games(2, 140, 6), first in [0..9_usize, 0..70], last in [9..30_usize, 70..260]) {
        prop_assert_eq!(outcomes(&game, &first, &last, Method::BitParallel), outcomes(&game, &first, &last, Method::Table));
    }

    #[test]
    fn any_dimension_matches_the_box_solver(game in (1..5_usize).prop_flat_map(|heaps| games(heaps, 5, 4))) {
        let last = &[9, 6, 7, 5][..game.heaps];
        let losing = losing_plain(&game, last);
        let expected: Vec<bool> = positions(last).map(|position| losing.contains(&position)).collect();
        prop_assert_eq!(&outcomes(&game, &vec![0; game.heaps], last, Method::BitParallel), &expected);
        prop_assert_eq!(loses(&game, last), losing.contains(last));
        if game.moves.len() <= 2 {
            assert_formula(&game, last);
        }
    }

    #[test]
    fn rows_have_least_periods(game in games(2, 6, 4), row in 0..70_usize) {
        let (repeat, losing) = game.row(&row.into(), &Budget::new()).unwrap();
        let plain = outcomes(&game, &[0, row], &[3 * losing.len() + 300, row], Method::BitParallel);
        prop_assert!((0..plain.len()).all(|x| plain[x] == losing[repeat.reduce(&x.into())]));
        prop_assert!(repeat.preperiod == 0 || plain[repeat.preperiod - 1] != plain[losing.len() - 1]);
        prop_assert!((1..repeat.period).all(|shift| (repeat.preperiod..losing.len()).any(|x| plain[x] != plain[x + shift])));
        let far = 10_usize.pow(17);
        prop_assert_eq!(loses(&game, &[far, row]), losing[repeat.reduce(&far.into())]);
        prop_assert_eq!(loses(&game.transposed(), &[row, far]), losing[repeat.reduce(&far.into())]);
    }
}

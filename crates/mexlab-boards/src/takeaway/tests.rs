use mexlab_search::dag::Measure;
use proptest::prelude::*;

use super::*;

fn set(digits: &str) -> u64 {
    digits.bytes().map(|digit| 1 << (digit - b'1')).sum()
}

fn judged(complex: &Complex) -> (u32, Vec<u64>) {
    let mut search = Search::new(complex, &Budget::new());
    let moves =
        complex.faces().into_iter().filter(|&face| search.loses(&complex.without(face)).unwrap()).collect();
    (search.nim_value(complex).unwrap(), moves)
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(60))]

    #[test]
    fn both_searches_follow_the_rules(sets in prop::collection::vec((0..9, 0..9, 0..9), 0..4)) {
        let complex = Complex::new(sets.iter().map(|(a, b, c)| 1_u64 << a | 1_u64 << b | 1_u64 << c).collect())?;
        let budget = Budget::new();
        let value = complex.unfold(&budget)?.measure(Measure::Grundy).pop().unwrap();
        prop_assert_eq!(Solver::new(Large(budget.clone()), &budget).nim_value(&complex.clone().parts())?, value);
        let (found, moves) = judged(&complex);
        prop_assert_eq!((found, moves.is_empty()), (value, value == 0));
    }
}

#[test]
fn the_skeletons_have_their_values() {
    let table: [&[u32]; 6] =
        [&[1], &[0, 2], &[1, 0, 3], &[0, 1, 0, 1], &[1, 2, 1, 0, 2], &[0, 0, 2, 2, 0, 3]];
    let mut search = Search::new(&Complex::skeleton(6, 6).unwrap(), &Budget::new());
    for (n, row) in (1..).zip(table) {
        let values = (1..=n).map(|k| search.nim_value(&Complex::skeleton(n, k).unwrap()).unwrap());
        assert_eq!(values.collect::<Vec<_>>(), row);
    }
    let gale = Complex::skeleton(5, 4).unwrap();
    assert_eq!([1, 3, 7, 15].map(|opening| search.nim_value(&gale.without(opening)).unwrap()), [1, 3, 6, 7]);
}

#[test]
fn the_winning_moves_are_found() {
    let sets = |text: &str| text.split_whitespace().map(set).collect::<Vec<_>>();
    for (facets, value, moves) in [
        ("123 34", 0, ""),
        ("12 23 34 45 15", 0, ""),
        ("123 124", 2, "12 13 14 23 24"),
        ("123 345", 1, "1 2 3 4 5"),
        ("1234 345 56", 3, "5 12 34"),
        ("234", 3, "234"),
        ("134 234", 2, "13 14 23 24 34"),
        ("124 134 234", 4, "4"),
    ] {
        assert_eq!(judged(&Complex::new(sets(facets)).unwrap()), (value, sets(moves)), "{facets}");
    }
    let star = Complex::new(sets("123 124")).unwrap();
    assert_eq!((star.binary_stars(), star.reduced().0), (vec![[2, 3]], sets("12")));
}

#[test]
fn linear_extensions_are_counted() {
    let counts = [1, 2, 3, 4, 5].map(|n| linear_extensions(n, &Budget::new()).unwrap().to_string());
    assert_eq!(counts, ["1", "2", "48", "1680384", "14807804035657359360"]);
}

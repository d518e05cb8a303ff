use proptest::prelude::*;

use super::*;

fn game(rules: Rules, misere: bool, method: Option<Method>) -> Mark {
    Mark { rules, addition: if misere { Addition::Misere } else { Addition::Xor }, method }
}

fn imark(takes: &[u64], divisors: &[u64]) -> Rules {
    Rules::IMark { takes: takes.to_vec(), divisors: divisors.to_vec() }
}

fn table(rules: &Rules, misere: bool, len: usize) -> Vec<u32> {
    let mut values = Vec::new();
    rules.extend(&mut values, len, misere.into());
    values
}

fn assert_formulas_hold(rules: &Rules, len: usize) {
    let budget = Budget::new();
    for (misere, outcomes) in [(false, false), (false, true), (true, true)] {
        let Some(formula) = formulas::find(rules, misere, outcomes) else { continue };
        let told = |value: u32| if outcomes { value.min(1) } else { value };
        for (heap, value) in table(rules, misere, len).into_iter().enumerate() {
            assert_eq!(
                told(formula.value(&heap.into(), &budget).unwrap()),
                told(value),
                "{rules} {formula:?} {heap}"
            );
        }
    }
}

#[test]
fn the_formulas_hold_in_their_stated_ranges() {
    (2..=8).for_each(|t| assert_formulas_hold(&Rules::Mark(t), 60_000));
    for d in 2..30 {
        (2..=8).for_each(|t| assert_formulas_hold(&imark(&(1..t).collect::<Vec<_>>(), &[d]), 20_000));
        assert_formulas_hold(&imark(&[2], &[d]), 20_000);
    }
}

#[test]
fn the_known_values_are_found() {
    let at =
        |rules, heap: UBig| game(rules, false, None).nim_values(&[heap], &Budget::new()).unwrap().value[0];
    let ten = |power| UBig::from(10_u8).pow(power);
    assert_eq!(
        [at(Rules::Mark(3), ten(18)), at(Rules::Mark(5), ten(30) - 1_u8), at(Rules::Mark(10), ten(40))],
        [1, 4, 9]
    );
    assert_eq!([at(imark(&[1], &[2, 3]), ten(5)), at(imark(&[1], &[2, 3]), ten(18))], [2, 2]);
    assert_eq!(table(&Rules::Mark(2), false, 16), [0, 1, 0, 2, 1, 2, 0, 1, 0, 2, 0, 1, 2, 1, 0, 2]);
    let twos = table(&imark(&[2], &[5]), false, 1000);
    assert!((0..1000).filter(|&heap| twos[heap] == 2).eq([5, 10, 20, 35, 110, 185, 560, 935]));
    assert_eq!(largest_gaps(&table(&imark(&[1], &[2, 3]), false, 2_000_000)), [4, 8, 19, 234].map(Some));
}

#[test]
fn runs_that_disagree_give_no_answer() {
    let heap = [UBig::from(10_u8).pow(30)];
    for rules in [imark(&[2], &[2, 4]), imark(&[1, 3], &[2, 5])] {
        assert!(game(rules, false, None).nim_values(&heap, &Budget::new()).unwrap_err().is_stop());
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(100))]

    #[test]
    fn convergence_agrees_with_the_table(
        takes in prop::collection::btree_set(1..4_u64, 1..3),
        divisors in prop::collection::btree_set(2..8_u64, 1..4),
        misere: bool,
        from in prop_oneof![8100..8300_usize, 0..200_000_usize],
        count in 1..300_usize,
    ) {
        let rules = Rules::IMark { takes: takes.into_iter().collect(), divisors: divisors.into_iter().collect() };
        let (plain, game) = (table(&rules, misere, from + count), game(rules, misere, Some(Method::Convergence)));
        let asked: Vec<usize> = (from..from + count).chain([from / 2, from / 3, from / 2 + 2, from]).map(|heap| heap.min(from + count - 1)).collect();
        match game.nim_values(&asked.iter().map(|&heap| heap.into()).collect::<Vec<_>>(), &Budget::new()) {
            Ok(known) => prop_assert!(asked.iter().map(|&heap| plain[heap]).eq(known.value)),
            Err(error) => prop_assert!(error.to_string().contains("do not converge")),
        }
    }
}

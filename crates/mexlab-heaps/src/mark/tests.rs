use super::{
    formulas::{CONFIRMED_DIVISORS, CONFIRMED_IMARK_HEAPS, CONFIRMED_MARK_HEAPS, CONFIRMED_T},
    *,
};

fn game(rules: Rules, misere: bool, method: Option<Method>) -> Mark {
    Mark { rules, misere, method }
}

fn imark(takes: &[u64], divisors: &[u64]) -> Rules {
    Rules::IMark { takes: takes.to_vec(), divisors: divisors.to_vec() }
}

fn table(rules: &Rules, misere: bool, len: usize) -> Vec<u32> {
    let mut values = Vec::new();
    rules.extend(&mut values, len, misere.into());
    values
}

fn assert_formulas_hold(rules: &Rules, len: u64) {
    let budget = Budget::new();
    for (misere, outcomes) in [(false, false), (false, true), (true, true)] {
        let Some(formula) = formulas::find(rules, misere, outcomes) else { continue };
        let told = |value: u32| if outcomes { value.min(1) } else { value };
        for (heap, value) in table(rules, misere, len as usize).into_iter().enumerate() {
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
    (2..=CONFIRMED_T).for_each(|t| assert_formulas_hold(&Rules::Mark(t), CONFIRMED_MARK_HEAPS));
    for d in 2..CONFIRMED_DIVISORS {
        (2..=CONFIRMED_T).for_each(|t| {
            assert_formulas_hold(&imark(&(1..t.into()).collect::<Vec<_>>(), &[d]), CONFIRMED_IMARK_HEAPS)
        });
        assert_formulas_hold(&imark(&[2], &[d]), CONFIRMED_IMARK_HEAPS);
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

#[test]
fn convergence_agrees_with_the_table() {
    const CASES: usize = 100;
    let mut random = fastrand::Rng::with_seed(15);
    let mut converged_far = 0;
    for case in 0..CASES {
        let mut some_of = |numbers: std::ops::Range<u64>, most: usize| {
            let count = random.usize(1..=most);
            let mut picked = random.choose_multiple(numbers, count);
            picked.sort_unstable();
            picked
        };
        let rules = Rules::IMark { takes: some_of(1..4, 2), divisors: some_of(2..8, 3) };
        let misere = random.bool();
        // Half of the cases lie where the table ends and convergence takes over, and half far beyond.
        let far = case % 2 == 1;
        let from = random.usize(if far { 20_000..200_000 } else { 8100..8300 });
        let end = from + random.usize(1..300);
        let plain = table(&rules, misere, end);
        let asked = Vec::from_iter((from..end).chain([from / 2, from / 3, from / 2 + 2, from]));
        let heaps = Vec::from_iter(asked.iter().map(|&heap| heap.into()));
        match game(rules, misere, Some(Method::Convergence)).nim_values(&heaps, &Budget::new()) {
            Ok(known) => {
                assert!(asked.iter().map(|&heap| plain[heap]).eq(known.value), "case {case}");
                converged_far += usize::from(far);
            }
            Err(error) => assert!(error.to_string().contains("do not converge"), "case {case}: {error}"),
        }
    }
    assert!(converged_far >= CASES / 4, "only {converged_far} of the far cases converged");
}

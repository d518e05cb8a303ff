use mexlab_core::{Player, Source};
use proptest::prelude::*;

use super::*;

fn read(ends: &mut Ends, typed: &str) -> End {
    ends.read(Source::new(typed).text()).unwrap()
}

#[test]
fn the_census_has_its_counts() {
    let mut ends = Ends::new(&Budget::new());
    let days = [0, 1, 2, 3, 4, 5].map(|day| ends.census(day).unwrap());
    assert_eq!(days.each_ref().map(|day| day.ends.len()), [1, 2, 4, 10, 52, 21278]);
    assert_eq!([1, 2, 3, 4].map(|day| days[day].atoms.len() - days[day - 1].atoms.len()), [1, 1, 4, 35]);
    assert!(days[5].ambiguous.is_empty());
    let ten: BTreeSet<String> = days[3].ends.iter().map(|&end| ends.text(end)).collect();
    assert_eq!(
        ten,
        ["0", "1", "2", "W2", "3", "W3", "{W2}", "{0,2}", "{1,2}", "{0,1,2}"].map(String::from).into()
    );
    assert_eq!(
        (0..100).filter(|at| ends.at_least(days[3].ends[at / 10], days[3].ends[at % 10]).unwrap()).count(),
        33
    );

    // The divisors are those that trying every sum finds.
    let mut divisors = FxHashMap::<End, BTreeSet<End>>::default();
    for (&a, &b) in days[4].ends.iter().flat_map(|a| days[4].ends.iter().map(move |b| (a, b))) {
        if ends.birthday(a) + ends.birthday(b) <= 5 {
            divisors.entry(ends.add(a, b).unwrap()).or_default().insert(a);
        }
    }
    for &end in &days[5].ends {
        let mut expected = divisors.remove(&end).unwrap_or_default();
        expected.extend([End::ZERO, end]);
        assert_eq!(BTreeSet::from_iter(ends.divisors(end).unwrap()), expected);
    }
}

#[test]
fn the_check_values_hold() {
    let mut ends = Ends::new(&Budget::new());
    for (typed, form, measures) in [
        ("{W2,2,1}", "{W2}", [2, 3, 2]),
        ("W2 + W2", "{W2,{W2}}", [2, 4, 3]),
        ("W2 + W_3", "{W3,{W3}}", [2, 5, 4]),
        ("W4 + 2", "{{W4}}", [3, 6, 5]),
        ("{|3,4,5,6}", "{3,4,5,6}", [4, 7, 1]),
    ] {
        let end = read(&mut ends, typed);
        assert_eq!(
            (&*ends.text(end), [ends.race(end), ends.birthday(end), ends.flexibility(end)]),
            (form, measures)
        );
    }
    let [one, two, w2, w4, sum, big] =
        ["1", "2", "W2", "W4", "W4+2", "{3,4,5,6}+W3"].map(|typed| read(&mut ends, typed));
    assert_eq!(
        [(one, w2), (w2, two), (one, two)].map(|(a, b)| ends.compare(a, b).unwrap()),
        [Some(Ordering::Greater), Some(Ordering::Less), None]
    );
    assert_eq!(
        (ends.divisors(sum).unwrap().len(), ends.factorisations(sum).unwrap()),
        (6, vec![vec![one, one, w4]])
    );
    assert_eq!((ends.terminal_lengths(big), ends.flexibility(big)), (vec![5, 6, 7, 8, 9, 10], 9));
    let huge = read(&mut ends, "W9 + W8 + {2,5} + {0,3}");
    let text = ends.text(huge);
    assert!(text.starts_with("let g1") && read(&mut ends, &text) == huge);
}

proptest! {
    #[test]
    fn a_greater_end_never_serves_left_worse(
        game in Just("0".to_owned()).prop_recursive(4, 20, 4, |inner| {
            let side = prop::collection::vec(inner, 0..3);
            (side.clone(), side).prop_map(|(left, right)| format!("{{{}|{}}}", left.join(","), right.join(",")))
        }),
    ) {
        let (mut ends, game) = (Ends::new(&Budget::new()), Source::new(&game));
        let ten = ends.census(3)?.ends;
        for (high, low) in (0..100).map(|at| (ten[at / 10], ten[at % 10])) {
            let [better, worse] = [ends.outcome_beside(high, game.text())?, ends.outcome_beside(low, game.text())?];
            let no_worse = better.won_by(Player::Left) >= worse.won_by(Player::Left)
                && better.won_by(Player::Right) <= worse.won_by(Player::Right);
            prop_assert!(no_worse || !ends.at_least(high, low)?);
        }
    }
}

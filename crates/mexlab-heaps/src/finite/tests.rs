use mexlab_checker::Flaw;
use mexlab_core::{Budget, ErrorKind, Status, Terms};
use proptest::prelude::*;

use super::{forms::confirmed, *};
use crate::{
    period::{self, Checkpoint, Search},
    testing,
    walk::{self, Partizan},
};

use Sequence::{Outcomes, Values};

fn game(moves: &[usize]) -> Subtraction {
    Subtraction::new(moves.iter().copied()).unwrap()
}

fn cycle(game: &Subtraction, sequence: Sequence) -> (u64, u64) {
    let cycle = game.cycle(sequence, &Budget::new()).unwrap().value;
    (cycle.preperiod.try_into().unwrap(), cycle.period.try_into().unwrap())
}

fn pattern(game: &Subtraction) -> String {
    let cycle = game.cycle(Values, &Budget::new()).unwrap().value;
    cycle.pattern(game.prefix(Values, period::MAX_PATTERN, &Budget::new()).unwrap()).unwrap()
}

/// The sequence of any convention, from its definition.
fn by_the_rules(game: &Subtraction, sequence: Sequence, len: usize) -> Vec<u32> {
    let mut terms: Vec<u32> = Vec::new();
    for index in 0..len {
        let option = |step: &UBig| match (index as isize - isize::try_from(step).unwrap(), game.is_sink()) {
            (to @ 0.., _) => Some(terms[to as usize]),
            (_, true) => Some(game.misere.into()),
            (to, false) => game.start.len().checked_add_signed(to).map(|at| u32::from(!game.start[at])),
        };
        let options: Vec<u32> = game.moves.iter().filter_map(option).collect();
        let mex = (0..).find(|value| !options.contains(value)).unwrap();
        let value = if game.misere && options.is_empty() { 1 } else { mex };
        terms.push(if sequence == Outcomes { value.min(1) } else { value });
    }
    terms
}

fn any_convention(
    moves: impl Strategy<Value = Vec<usize>>,
) -> impl Strategy<Value = (Subtraction, Sequence)> {
    let method = prop::sample::select(&[Method::Auto, Method::BitParallel, Method::Masks, Method::Table][..]);
    let start = prop::collection::vec(any::<bool>(), 1..40);
    (moves, any::<[bool; 3]>(), start, 0..4, method).prop_map(
        |(moves, [sink, misere, values], start, kind, method)| {
            let game = game(&moves).by(method);
            match kind {
                0 => (game.starting(start).unwrap(), Outcomes),
                _ => (
                    if sink { game.sink() } else { game }.misere(misere),
                    if values { Values } else { Outcomes },
                ),
            }
        },
    )
}

fn scaled_moves() -> impl Strategy<Value = Vec<usize>> {
    (testing::small_moves(18, 4), prop_oneof![Just(1), 1..7_usize])
        .prop_map(|(moves, scale)| moves.iter().map(|step| step * scale).collect())
}

#[test]
fn runs_agree_with_the_kernels_in_every_convention() {
    let (mut rng, budget) = (fastrand::Rng::with_seed(17), &Budget::new());
    for _ in 0..3000 {
        let unit = rng.usize(2..150);
        let size = |rng: &mut fastrand::Rng| match rng.u8(..4) {
            0 => rng.usize(1..10),
            1 => rng.usize(1..4 * unit),
            _ => unit * rng.usize(1..4) + rng.usize(..3),
        };
        let game = game(&Vec::from_iter((0..rng.usize(2..5)).map(|_| size(&mut rng))));
        let game = if rng.u8(..3) == 0 { game.sink() } else { game }.misere(rng.u8(..3) == 0);
        let sequence = if rng.bool() { Values } else { Outcomes };
        let heaps = [UBig::from(rng.u16(..)), UBig::from(rng.u128(..))];
        let [by_runs, by_kernel] = [Method::Runs, Method::BitParallel].map(|method| {
            let game = game.clone().by(method);
            (cycle(&game, sequence), game.at(sequence, &heaps, budget).unwrap().value)
        });
        assert_eq!(by_runs, by_kernel, "{game:?} {sequence}");
    }
}

proptest! {
    #[test]
    fn terms_follow_the_rules((game, sequence) in any_convention(testing::moves_at_edges()), len in 0..20_000_usize) {
        prop_assert_eq!(game.prefix(sequence, len, &Budget::new()).unwrap(), by_the_rules(&game, sequence, len));
    }

    #[test]
    fn cycles_are_least_and_reach_any_heap((game, sequence) in any_convention(scaled_moves()), far in 0..1000_usize) {
        let terms = by_the_rules(&game, sequence, 30_000);
        let Some((preperiod, period)) = testing::cycle(&terms, 120) else { return Ok(()) };
        prop_assert_eq!(cycle(&game, sequence), (preperiod as u64, period as u64));

        let heap = UBig::from(10_u8).pow(40) * period + preperiod + far + game.first_heap();
        let expected = &terms[preperiod + far..][..3];
        prop_assert_eq!(game.at(sequence, std::slice::from_ref(&heap), &Budget::new()).unwrap().value, &expected[..1]);
        let mut streamed = Vec::new();
        game.stream(sequence, &heap, 3, &Budget::new(), &mut |terms: Terms| {
            streamed.extend((0..terms.len()).map(|at| terms.get(at).to_string().replace('P', "0").replace('N', "1")));
            Ok(())
        }).unwrap();
        prop_assert_eq!(streamed, expected.iter().map(u32::to_string).collect::<Vec<_>>());
    }

    #[test]
    fn the_verifier_accepts_the_true_claim_and_no_neighbour((game, sequence) in any_convention(testing::small_moves(30, 5))) {
        let (budget, (preperiod, period)) = (Budget::new(), cycle(&game, sequence));
        let flaw = |preperiod: u64, period: u64| {
            game.certificate(sequence, &Cycle::new(preperiod, period)).unwrap().verify(&budget).unwrap()
        };
        prop_assert_eq!(flaw(preperiod, period), None);
        prop_assert_eq!(flaw(preperiod, 2 * period), Some(Flaw::OtherPeriod(period)));
        prop_assert!(matches!(flaw(preperiod + 1, period), Some(Flaw::EarlierStart(_))));
        prop_assert!(preperiod == 0 || flaw(preperiod - 1, period).is_some());
        for (preperiod, period) in [(preperiod, period - 1), (preperiod, period + 1), (1 << 38, period), (0, 1 << 38)] {
            prop_assert!(flaw(preperiod, period).is_some());
        }
    }

    #[test]
    fn many_moves_follow_the_rules((game, sequence) in any_convention(testing::many_moves()), len in 0..4000_usize) {
        prop_assert_eq!(game.prefix(sequence, len, &Budget::new()).unwrap(), by_the_rules(&game, sequence, len));
    }

    #[test]
    fn long_windows_pass_the_verifier(moves in prop::collection::btree_set(1..700_usize, 3), values: bool) {
        let (game, sequence) = (game(&Vec::from_iter(moves)).by(Method::BitParallel), if values { Values } else { Outcomes });
        let cycle = game.cycle(sequence, &Budget::new()).unwrap().value;
        prop_assert_eq!(game.certificate(sequence, &cycle).unwrap().verify(&Budget::new()).unwrap(), None);
    }

    #[test]
    fn partizan_walks_pass_the_verifier(left in testing::small_moves(40, 3), right in testing::small_moves(40, 3), misere: bool) {
        let (walker, budget) = (Partizan::new(&left, &right, misere), Budget::new());
        let mut wins: Vec<[bool; 2]> = Vec::new();
        for (heap, term) in walk::prefix(&walker, 1500, &budget).unwrap().into_iter().enumerate() {
            let side = |moves: &[usize], other: usize| misere && heap < moves[0] || moves.iter().any(|&s| s <= heap && !wins[heap - s][other]);
            wins.push([side(&left, 1), side(&right, 0)]);
            prop_assert_eq!(Partizan::outcome(term), mexlab_core::Outcome::from_first_moves(wins[heap][0], wins[heap][1]));
        }
        let cycle = period::search(&walker, None, None, &budget).unwrap().into_cycle().unwrap();
        let wide = |moves: &[usize]| moves.iter().map(|&step| step as u64).collect();
        let convention = Convention { boundary: Boundary::Wall, misere, sequence: Outcomes };
        let certificate = Walked::of(vec![wide(&left), wide(&right)], convention, cycle.preperiod.try_into().unwrap(), cycle.period.try_into().unwrap());
        prop_assert_eq!(certificate.verify(&budget).unwrap(), None);
    }

    #[test]
    fn the_expansion_is_what_changes_no_value(moves in testing::small_moves(13, 3)) {
        let expansion = game(&moves).expansion(&Budget::new()).unwrap().value;
        let values = testing::nim_values(&moves, false, 600);
        let harmless: Vec<usize> = (1..=150).filter(|&step| values.iter().zip(&values[step..]).all(|(low, high)| low != high)).collect();
        let closure: Vec<usize> = (1..=150).filter(|&step| moves.iter().any(|&s| s <= step && (step - s) % expansion.period == 0)).collect();
        prop_assert_eq!(expansion.non_expandable, harmless == moves || harmless == closure);
        prop_assert_eq!(Vec::from_iter((1..=150_usize).filter(|&step| expansion.contains(&step.into()))), harmless);
    }

    #[test]
    fn the_nth_losing_heap_is_counted_right((game, _) in any_convention(scaled_moves()), n in 0..100_usize) {
        let terms = by_the_rules(&game, Outcomes, 12_000);
        let expected = (0..terms.len()).filter(|&at| terms[at] == 0).nth(n).unwrap() + usize::from(game.first_heap());
        prop_assert_eq!(game.nth_losing(&n.into(), &Budget::new()).unwrap().value, expected.into());
    }

    #[test]
    fn huge_additive_values_obey_the_mex_rule(a in 1..u128::MAX, more in 1..u128::MAX, heap: [u64; 6], sink: bool) {
        let moves = [UBig::from(a), UBig::from(a) + more, UBig::from(a) * 2_u8 + more];
        let game = Subtraction::new(moves.clone()).unwrap();
        let heap = UBig::from_words(&heap) + &moves[2];
        let heaps: Vec<UBig> = moves.iter().map(|step| &heap - step).chain([heap.clone()]).collect();
        let values = if sink { game.sink() } else { game }.at(Values, &heaps, &Budget::new()).unwrap().value;
        prop_assert_eq!(Some(values[3]), (0..).find(|value| !values[..3].contains(value)));
    }
}

/// Compares whatever closed forms the moves have, under each convention, with the walk.
fn assert_forms_agree(moves: &[usize]) {
    let wall = game(moves).by(Method::BitParallel);
    assert!(wall.closed_cycle(Values).or(wall.closed_cycle(Outcomes)).is_some(), "{moves:?}");
    let others = [wall.clone().sink(), wall.clone().misere(true), wall.clone().sink().misere(true)];
    for game in [&wall].into_iter().chain(&others) {
        for sequence in [Values, Outcomes] {
            let Some(closed) = game.closed_cycle(sequence) else { continue };
            assert_eq!(
                closed.value,
                game.cycle(sequence, &Budget::new()).unwrap().value,
                "{game:?} {sequence:?}"
            );
            let Some(formula) = game.formula(sequence) else { continue };
            let count = closed.value.length_within(1 << 20).unwrap() + moves[moves.len() - 1];
            let terms: Vec<u32> = (0..count).map(|index| (formula.value)(&index.into())).collect();
            assert_eq!(terms, game.prefix(sequence, count, &Budget::new()).unwrap(), "{game:?} {sequence:?}");
        }
    }
}

#[test]
fn additive_forms_hold_in_their_stated_range() {
    // The period is cheap to compare, so it goes further than the values.
    for (a, b) in (2..=200).flat_map(|b| (1..b).map(move |a| (a, b))) {
        let game = game(&[a, b, a + b]).by(Method::BitParallel);
        let (additive, budget) = (game.additive().unwrap(), Budget::new());
        assert_eq!(game.cycle(Values, &budget).unwrap().value, Cycle::new(0_u8, additive.period()));
        if b <= confirmed::ADDITIVE {
            assert_forms_agree(&[a, b, a + b]);
            assert_eq!(
                additive.duality(&budget).unwrap(),
                mexlab_core::Claim::proved("bit-parallel").of(true)
            );
            let values = game.prefix(Values, additive.period().try_into().unwrap(), &budget).unwrap();
            assert_eq!(
                [0, 1, 2, 3].map(|value| UBig::from(values.iter().filter(|&&v| v == value).count())),
                additive.counts()
            );
            for game in [game.clone(), game.clone().sink(), game.misere(true)] {
                let by = |method| game.clone().by(method).nth_losing(&777_u32.into(), &budget).unwrap().value;
                assert_eq!(by(Method::Formula), by(Method::BitParallel));
            }
        }
    }
}

#[test]
fn the_other_forms_hold_in_their_stated_ranges() {
    for (a, b) in (1..=confirmed::TWO_MOVES).flat_map(|b| (1..=b).map(move |a| (a, b))) {
        assert_forms_agree(&Vec::from_iter(a..=b));
        assert_forms_agree(&[a, b]);
    }
    for b in 2..=confirmed::ONE_B {
        (b + 1..=confirmed::ONE_C).for_each(|c| assert_forms_agree(&[1, b, c]));
    }
    for (least, more, most) in [(3, 0, 1), (2, 1, 2), (4, 2, 3)] {
        (least..confirmed::IN_LINE).for_each(|a| assert_forms_agree(&[a, 2 * a + more, 3 * a + most]));
    }
    (3..confirmed::IN_LINE).step_by(2).for_each(|a| assert_forms_agree(&[a, 2 * a + 1, 3 * a]));
    for k in 3..=confirmed::POWERS {
        assert_forms_agree(&Vec::from_iter((1..=k).map(|power| (1 << power) + 1)));
    }
    (1..=confirmed::CUBIC).for_each(|s| assert_forms_agree(&[s, 4 * s, 12 * s + 1, 16 * s + 1]));
}

#[test]
fn a_formula_is_called_proved_only_where_it_is_a_theorem() {
    let status = |a: u64, b: u64, sink: bool, method: Method| {
        let game = Subtraction::new([a, b, a + b]).unwrap().by(method);
        let game = if sink { game.sink() } else { game };
        let far = [UBig::from(10_u8).pow(30)];
        [
            game.cycle(Values, &Budget::new()).unwrap().claim,
            game.at(Values, &far, &Budget::new()).unwrap().claim,
        ]
        .map(|claim| claim.status)
    };
    assert_eq!(status(1_000_000_007, 2_500_000_001, false, Method::Formula), [Status::Proved; 2]);
    assert_eq!(
        status(1_000_000_007, 2_500_000_001, true, Method::Formula),
        [Status::Proved, Status::Formula]
    );
    assert_eq!(status(1, 1 << 50, false, Method::Formula), [Status::Formula; 2]);
    assert_eq!(status(1, 1 << 50, false, Method::Auto), [Status::Proved; 2]);
    assert_eq!(status(1, 50, true, Method::Auto), [Status::Proved; 2]);
    let refusal = game(&[2, 4, 7, 19]).by(Method::Formula).cycle(Values, &Budget::new()).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::Input);
}

#[test]
fn published_words_and_records() {
    for (moves, word) in [
        (&[][..], "(0)"),
        (&[2, 5], "(0011021)"),
        (&[1, 4, 6, 7], "(0101201232012)"),
        (&[2, 4, 7], "00112203(102)"),
        (&[1, 6, 9], "01010120123(20101)"),
        (&[3, 11, 15], "00011100011122033122033102(01)"),
        (&[2, 5, 7], "(0011021322031001122332)"),
        (&[1, 2, 3, 4, 5, 6, 7, 8, 9, 10], "(0,1,2,3,4,5,6,7,8,9,10)"),
    ] {
        assert_eq!(pattern(&game(moves)), word);
    }
    assert_eq!(pattern(&game(&[3, 10, 13]).sink()), "(1112221112223000333000)");
    for (moves, sequence, expected) in [
        (&[1, 8, 22, 23][..], Values, (350, 118)),
        (&[1, 8, 22, 23], Outcomes, (349, 118)),
        (&[4, 38, 53, 57], Outcomes, (199, 50367)),
        (&[6, 23, 27, 44, 50], Outcomes, (0, 394_814)),
        (&[11, 27, 33, 49, 60], Values, (512, 2_722_797)),
        (&[21, 45, 46, 70, 91], Values, (2034, 86_830_718)),
    ] {
        assert_eq!(cycle(&game(moves), sequence), expected);
    }
    assert_eq!(cycle(&families::five_moves(&2_u8.into()), Outcomes).1, 3_539_830);
}

#[test]
fn the_superpolynomial_family_has_its_period() {
    for n in [1, 2, 3, 30] {
        let expected = (1..=n)
            .fold(UBig::ONE, |all, i| mexlab_core::number::lcm(&all, &(2 * i * (4 * n - 1) + 1).into()))
            * n;
        let found = families::superpolynomial(n).cycle(Outcomes, &Budget::new()).unwrap();
        assert_eq!((found.value.period, found.claim.status), (expected, Status::Proved));
    }
    let game = families::superpolynomial(3);
    assert_eq!(cycle(&game, Outcomes), cycle(&game.clone().by(Method::Table), Outcomes));
}

#[test]
fn a_search_resumes_from_its_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("search.json");
    let (walker, _) = game(&[11, 27, 33, 49, 60]).walker(Values).unwrap();
    let search = |limit, name: &str| {
        period::search(
            &*walker,
            limit,
            Some(Checkpoint::new(&path, name.to_owned()).unwrap()),
            &Budget::new(),
        )
    };
    for limit in [1000, 1_000_000, 2_500_000] {
        assert!(
            matches!(search(Some(limit), "game").unwrap(), Search::Stopped { walked, .. } if walked >= limit)
        );
    }
    // A search from scratch could not pass this limit.
    assert!(matches!(search(Some(1), "game").unwrap(), Search::Stopped { walked: 2_500_000.., .. }));
    for limit in [None, Some(1)] {
        assert_eq!(search(limit, "game").unwrap().into_cycle().unwrap(), Cycle::new(512_u32, 2_722_797_u32));
    }

    let saved = std::fs::read_to_string(&path).unwrap();
    assert!(search(None, "other").unwrap_err().to_string().contains("different search"));
    for (content, says) in [
        (&saved.replacen("\"end\":4", "\"end\":5", 1)[..], "damaged"),
        (&saved[..100], "damaged"),
        ("notes", "not a"),
    ] {
        std::fs::write(&path, content).unwrap();
        assert!(search(None, "game").unwrap_err().to_string().contains(says));
        assert_eq!(std::fs::read_to_string(&path).unwrap(), content);
    }
}

use mexlab_core::{Budget, Error, ErrorKind, Outcome, Player, Result, Source};
use proptest::prelude::*;

use crate::{
    dag::{Bouton, Dag, Forms, Measure, Sum},
    *,
};

const MEASURES: [Measure; 5] =
    [Measure::Outcome, Measure::Grundy, Measure::Misere, Measure::Remoteness, Measure::Birthday];
const SUMS: [Sum; 3] = [Sum::Conway, Sum::Selective, Sum::Conjunctive];

/// Nim in which a move takes at most this many.
struct Nim(u32);

impl Impartial for Nim {
    type Position = u32;

    fn options(&self, from: &u32, to: &mut Successors<u32>) -> Result<()> {
        (from.saturating_sub(self.0)..*from).for_each(|heap| to.push(heap));
        Ok(())
    }
}

/// The options of each position. Of a partizan game, Left has the even ones.
#[derive(Clone, Debug)]
struct Listed(Vec<Vec<Vec<usize>>>);

impl Impartial for Listed {
    type Position = usize;

    fn options(&self, &from: &usize, to: &mut Successors<usize>) -> Result<()> {
        let options = self.0.get(from).ok_or_else(|| Error::input("no such position"))?;
        options.iter().for_each(|parts| to.push_sum(parts.iter().copied()));
        Ok(())
    }
}

impl Partizan for Listed {
    type Position = usize;

    fn options(&self, &from: &usize, mover: Player, to: &mut Successors<usize>) -> Result<()> {
        self.0[from]
            .iter()
            .skip(mover as usize)
            .step_by(2)
            .for_each(|parts| to.push_sum(parts.iter().copied()));
        Ok(())
    }
}

fn listed(len: usize) -> impl Strategy<Value = Listed> {
    use prop::collection::vec;
    let options = |at: usize| vec(vec(0..at.max(1), 0..3), 0..if at == 0 { 1 } else { 5 });
    (0..len).map(options).collect::<Vec<_>>().prop_map(Listed)
}

proptest! {
    #[test]
    fn misere_nim_follows_boutons_rule(heaps in prop::collection::vec(0..7_u32, 0..5)) {
        let xor = heaps.iter().fold(0, |xor, heap| xor ^ heap);
        let losing = xor == u32::from(heaps.iter().all(|&heap| heap <= 1));
        prop_assert_eq!(MisereSolver::new(Nim(9), &Budget::new()).outcome(&heaps)?, Outcome::impartial(losing));
    }

    #[test]
    fn both_searches_share_a_table_and_follow_the_mex_rule(
        game in listed(30),
        asked in prop::collection::vec((0..30_usize, 0..30_usize, 0..6_u32), 20),
    ) {
        let mut values: Vec<u32> = Vec::new();
        for options in &game.0 {
            let reached = |value: &u32| options.iter().any(|sum| sum.iter().fold(0, |x, &p| x ^ values[p]) == *value);
            values.push((0..).find(|value| !reached(value)).unwrap());
        }
        let mut solver = Solver::new(&game, &Budget::new());
        for (a, b, value) in asked {
            prop_assert_eq!(solver.has_value(&[a, b], value)?, values[a] ^ values[b] == value);
            prop_assert_eq!(solver.winning_moves(&[a])?.is_empty(), values[a] == 0);
        }
        prop_assert_eq!(solver.nim_value(&[29])?, values[29]);
    }

    #[test]
    fn whole_sums_agree_with_their_parts(game in listed(6)) {
        let (budget, parts) = (Budget::new(), [4, 5]);
        let dag = Dag::of(&game, &parts, &budget)?;
        prop_assert_eq!(dag.measure(Measure::Grundy).pop(), Some(Solver::new(&game, &budget).nim_value(&parts)?));
        let losing = dag.measure(Measure::Misere).pop() == Some(0);
        prop_assert_eq!(MisereSolver::new(&game, &budget).outcome(&parts)?, Outcome::impartial(losing));
        let mut partizan = PartizanSolver::new(game, &budget);
        let outcome = partizan.form(&parts).map(|(games, value)| games.outcome(value))?;
        prop_assert_eq!(partizan.outcome(&parts)?, outcome);
    }

    #[test]
    fn the_known_monoids_match_the_product(a in 0..65536_u64, b in 0..65536_u64) {
        for sum in SUMS {
            let mut forms = Forms::new(sum, &Budget::new());
            let parts = [forms.decode(a)?, forms.decode(b)?];
            let whole = forms.add(parts[0], parts[1])? as usize;
            let of = |measure| parts.map(|part| forms.dag().measure(measure)[part as usize]).to_vec();
            for measure in MEASURES {
                let direct = forms.dag().measure(measure)[whole].into();
                prop_assert_eq!(sum.by_parts(measure, of).unwrap_or(direct), direct);
            }
        }
    }
}

#[test]
fn depth_needs_no_call_stack_and_obeys_the_memory_limit() {
    let small = Budget::new().with_memory_limit(1 << 20);
    let mut solver = Solver::new(Nim(1), &small);
    assert!(solver.nim_value(&[300_001]).unwrap_err().is_stop());
    assert!(solver.outcome(&[300_001]).unwrap_err().is_stop());
    solver.set_budget(&Budget::new());
    assert_eq!(solver.outcome(&[300_000]).unwrap(), Outcome::P);
    assert_eq!(solver.nim_value(&[600_001]).unwrap(), 1);
    for value in [30, 31, 32] {
        assert!(Solver::new(Nim(99), &small).has_value(&[value], value).unwrap());
    }
}

#[test]
fn cycles_and_failing_rules_are_errors() {
    let game = Listed(vec![vec![vec![1]], vec![vec![2]], vec![vec![3]], vec![vec![1]], vec![vec![9]]]);
    let mut solver = Solver::new(&game, &Budget::new());
    assert!(solver.nim_value(&[0]).unwrap_err().to_string().contains("back to itself"));
    assert_eq!(solver.outcome(&[0]).unwrap_err().kind(), ErrorKind::Input);
    assert_eq!(solver.outcome(&[4]).unwrap_err().to_string(), "no such position");
}

#[test]
fn the_first_forms_have_their_values_and_codes() {
    let mut forms = Forms::new(Sum::Conway, &Budget::new());
    assert_eq!(forms.born_by(3).unwrap(), Vec::from_iter(0..16));
    let [_, grundy, misere, remoteness, _] = MEASURES.map(|measure| forms.dag().measure(measure));
    assert_eq!(grundy, [0, 1, 0, 2, 1, 1, 2, 2, 0, 1, 0, 3, 1, 1, 3, 3]);
    assert_eq!(remoteness, [0, 1, 2, 1, 3, 1, 3, 1, 2, 1, 2, 1, 3, 1, 3, 1]);
    assert_eq!(Vec::from_iter((0..16).filter(|&code| misere[code] == 0)), [1, 4, 5, 8, 9, 12, 13]);
    let heaps = ["0", "*", "*2", "*3", "*4", "*5"].map(|heap| forms.read(Source::new(heap).text()).unwrap());
    assert_eq!(
        heaps.map(|heap| forms.codes()[heap as usize]),
        [Some(0), Some(1), Some(3), Some(11), Some(2059), None]
    );
    let sum = forms.add(heaps[2], heaps[3]).unwrap();
    assert_eq!(forms.dag().followers(&[sum]).len(), 9);
    let text = forms.writer(999)(sum).unwrap();
    assert_eq!(forms.read(Source::new(&text).text()).unwrap(), sum);
}

#[test]
fn bouton_classes_of_day_three() {
    for (sum, counts) in SUMS.into_iter().zip([[4, 4, 5, 11, 4], [2, 14, 5, 4, 4], [4, 14, 4, 4, 4]]) {
        let mut forms = Forms::new(sum, &Budget::new());
        let stock = forms.born_by(3).unwrap();
        let found = MEASURES.map(|measure| Bouton::new(&mut forms, measure, &stock, &stock).unwrap());
        assert_eq!(found.each_ref().map(|monoid| monoid.classes.len()), counts);
        if sum == Sum::Conway {
            let classes: [&[usize]; 5] =
                [&[0, 2, 10], &[1, 4, 5, 9, 12, 13], &[3, 6, 7], &[8], &[11, 14, 15]];
            assert_eq!(found[2].classes, classes);
            assert!((0..16).all(|at| found[0].table[at / 4][at % 4] == Some((at / 4) ^ (at % 4))));
            assert_eq!([found[0].witness(0, 1), found[0].witness(1, 2)], [None, Some(1)]);
        }
    }
}

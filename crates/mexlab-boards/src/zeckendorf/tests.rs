use mexlab_search::dag::Dag;

use super::{Direction::*, *};

fn judged(direction: Direction, from: &Pieces) -> Judgement {
    direction.judge(from, None, false, &Budget::new()).unwrap().value
}

fn longest(n: u64) -> u64 {
    let mut length = 0;
    longest_game(n, |_, times| length += times);
    length
}

fn graph(direction: Direction, n: u64) -> (Dag, Vec<Pieces>) {
    Dag::explore([direction.start(n)], |from, to| direction.options(from, to), &Budget::new()).unwrap()
}

#[test]
fn the_sweep_matches_the_search_at_every_position() {
    for (direction, n) in
        [Forward, Reversed].into_iter().flat_map(|direction| (1..=45).map(move |n| (direction, n)))
    {
        let (ranks, mut solver) = (Ranks::new(n as usize).unwrap(), Solver::new(direction, &Budget::new()));
        let values = ranks.nim_values(direction, ranks.len, &Budget::new()).unwrap();
        for position in graph(direction, n).1 {
            let value = values[ranks.place(&position.0, direction)];
            assert!(
                direction.by_theory(&position).is_none_or(|known| known.value.is_losing() == (value == 0))
            );
            assert_eq!(solver.nim_value(&[position]).unwrap(), u32::from(value));
        }
    }
}

#[test]
fn lengths_and_counts_match_the_graph() {
    for n in 1..=60 {
        let dag = graph(Forward, n).0;
        let least = dag.fold(|set: &[u64]| set.first().map_or(0, |least| least + 1)).pop();
        let most = dag.fold(|set: &[u64]| set.last().map_or(0, |most| most + 1)).pop();
        assert_eq!((least, most), (Some(shortest(n)), Some(longest(n))));
        let moves: usize = (0..dag.position_count()).map(|at| dag.options(at).len()).sum();
        assert_eq!(counts(n, &Budget::new()).unwrap(), (dag.position_count().into(), moves.into()));
        let play = |from: Pieces, step: &Step| from.exchanged(step.sides()[0], step.sides()[1]);
        assert_eq!(shortest_game(n).iter().try_fold(Forward.start(n), play), Some(Reversed.start(n)));
    }
}

#[test]
fn the_check_values_hold() {
    let rows = [
        (4, 3.236, 2_u64, 2),
        (5, 7.472, 3, 0),
        (10, 15.944, 856, 1),
        (12, 17.562, 13184, 2),
        (20, 35.507, 33_951_731_272, 0),
    ];
    for (n, bound, count, value) in rows {
        assert!((length_bound(n) - bound).abs() < 0.001);
        assert_eq!(
            (games(n, &Budget::new()).unwrap(), judged(Reversed, &Reversed.start(n)).value),
            (count.into(), Some(UBig::from(value as u32)))
        );
    }
    assert_eq!(counts(64, &Budget::new()).unwrap(), (10_936_u32.into(), 63_222_u32.into()));
    assert_eq!(counts(250, &Budget::new()).unwrap().0, 21_890_964_u32.into());
    assert_eq!([shortest(1000), longest(1000), longest(88)], [998, 2548, 196]);
    assert!(longest(MOST_TOTAL) > 2 * MOST_TOTAL);
    let lost: Vec<u64> = (2..=129).filter(|&n| judged(Reversed, &Reversed.start(n)).is_losing()).collect();
    assert_eq!(lost[..21], [3, 5, 8, 9, 11, 13, 14, 19, 20, 23, 31, 34, 37, 39, 47, 49, 52, 53, 55, 56, 60]);
    assert_eq!(lost.len(), 49);
    let moves = |direction, counts: &[u64]| {
        Vec::from_iter(judged(direction, &Pieces::new(counts.to_vec())).moves.iter().map(Pieces::to_string))
    };
    assert_eq!(moves(Reversed, &[0, 1, 0, 0, 1]), ["8+1+1", "5+5"]);
    assert_eq!(moves(Reversed, &[1, 0, 1, 0, 1]), ["8+2+2"]);
    assert_eq!(moves(Forward, &[8, 1]), ["3+7x1"]);
    assert!(moves(Forward, &[3, 2, 1, 1]).is_empty());
}

#[test]
fn the_formulas_hold_in_their_ranges() {
    let mut solver = Solver::new(Reversed, &Budget::new());
    for code in 0..21 * 21 * 21 {
        let pieces = Pieces::new(vec![code % 21, code / 21 % 21, code / 441]);
        assert_eq!(pieces.small_rule_loses(), solver.has_value(&[pieces], 0).unwrap());
    }
    let empty = Pieces::default();
    assert!(
        (1..=60).all(|n| judged(BuildUp(n), &empty).is_losing()
            == BuildUp(n).by_theory(&empty).unwrap().value.is_losing())
    );
}

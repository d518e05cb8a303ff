use std::f64::consts::PI;

use mexlab_core::Source;
use proptest::prelude::*;

use super::*;

fn read(text: &str) -> Result<Matrix> {
    Matrix::read(Source::new(text).text())
}

fn run(matrix: &Matrix, last: usize, players: u32, method: Method) -> Run {
    let mut run = Run::default();
    run.fill(matrix, last, players, method, 1, &Budget::new()).unwrap();
    run
}

#[test]
fn the_known_payoffs_are_found() {
    let matrix = read("1:{0}, 2:{1}, 3:{0,2}, 4:{1,3}, 5:{}, 6:{2,4,5}, 7:{3,6}, 8:{0,5,7}").unwrap();
    for method in [Method::Classical, Method::Grover] {
        assert_eq!(run(&matrix, 8, 2, method).payoffs, [0, 1, 0, 1, 0, 0, 1, 0, 1]);
        assert_eq!(run(&matrix, 8, 3, method).payoffs, [0, 2, 1, 2, 1, 0, 2, 1, 2]);
        assert_eq!(run(&matrix, 8, 4, method).payoffs, [0, 3, 2, 3, 2, 0, 3, 2, 3]);
        assert_eq!(run(&Matrix::Set(vec![1, 2]), 9, 3, method).payoffs, [0, 2, 2, 1, 1].repeat(2));
    }
}

#[test]
fn searches_have_the_known_chances_and_costs() {
    let chance = |columns, marked: usize, plan| {
        success(columns, &(0..marked).collect::<Vec<_>>(), plan, &Budget::new()).unwrap()
    };
    for (columns, marked, steps, known) in [
        (4, 1, 1, 1.0),
        (8, 1, 1, 0.78125),
        (8, 1, 2, 0.945_312_5),
        (16, 3, 1, 0.949_218_75),
        (64, 1, 6, 0.996_585_681),
    ] {
        assert!((chance(columns, marked, Plan::ordinary(steps)) - known).abs() < 1e-9);
    }
    for (columns, steps, phase) in
        [(1, 0, PI), (2, 1, PI / 2.0), (4, 1, PI), (8, 2, 2.126_880_047), (100, 8, 2.349_967_610)]
    {
        assert!(Plan::exact(columns).steps == steps && (Plan::exact(columns).phase - phase).abs() < 1e-9);
    }
    assert!((1..600).all(|columns| (chance(columns, 1, Plan::exact(columns)) - 1.0).abs() < 1e-12));
    let [exact, classical] =
        [Method::Exact, Method::Classical].map(|method| run(&Matrix::Set(vec![1]), 1000, 2, method));
    assert_eq!(
        [8, 100, 1000].map(|heap| [exact.queries[heap], classical.queries[heap]]),
        [[19, 36], [624, 5050], [17_563, 500_500]]
    );
    assert_eq!((exact.payoffs, exact.best_moves), (classical.payoffs, classical.best_moves));
}

#[test]
fn every_form_of_a_matrix_reads_alike() {
    let rows = [vec![], vec![0], vec![], vec![0, 2]];
    for text in [
        "1\n00\n101",
        "```\n1\n00\n101\n```",
        "A title\n0,0,0,0\n1,0,0,0\n0,0,0,0\n1.0,0,1,0 # last",
        "3: 2, 0\n1: 0",
        "1:{0}; 3: 0 2",
    ] {
        let matrix = read(text).unwrap();
        assert_eq!(
            Vec::from_iter((0..=matrix.last_row().unwrap()).map(|heap| matrix.row(heap))),
            rows,
            "{text}"
        );
    }
    for (text, says) in [
        ("1\n1", "needs 2 entries"),
        ("10\n11", "smaller heap"),
        ("2: 2", "smaller heap"),
        ("1\n12", "0 or 1"),
    ] {
        assert!(read(text).unwrap_err().to_string().contains(says), "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(60))]

    #[test]
    fn the_methods_follow_the_rules(bits in prop::collection::vec(any::<(u32, u32)>(), 20..32), players in 2..6_u32) {
        let row = |(heap, (a, b)): (usize, &(u32, u32))| (0..heap).filter(|to| (a & b) >> to & 1 == 1).collect();
        let rows: Vec<Vec<usize>> = bits.iter().enumerate().map(row).collect();
        let mut payoffs: Vec<u32> = Vec::new();
        for row in &rows {
            payoffs.push(row.iter().map(|&to| (payoffs[to] + players - 1) % players).max().unwrap_or(0));
        }
        for method in [Method::Classical, Method::Grover] {
            prop_assert_eq!(&run(&Matrix::Rows(rows.clone()), rows.len() - 1, players, method).payoffs, &payoffs);
        }
    }
}

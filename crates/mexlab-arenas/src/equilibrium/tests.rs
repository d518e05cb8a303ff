use fastrand::Rng;
use mexlab_core::Source;

use super::*;
use crate::Input;

fn tree(text: &str) -> Tree {
    Tree::read(&Input::new("tree", text)).unwrap()
}

fn map(tree: &Tree, chips: u32) -> String {
    let found = tree.solve(&chips.into(), &Budget::new()).unwrap().value;
    found
        .pieces()
        .iter()
        .map(|(from, [white, black])| format!("{from}:{white},{black}"))
        .collect::<Vec<_>>()
        .join(" ")
}

fn random_tree(rng: &mut Rng, height: u8) -> String {
    if height == 0 || rng.u8(..6) == 0 {
        return format!("({},{})", rng.i8(-2..9), rng.u8(..9));
    }
    let children: Vec<String> = (0..rng.u8(1..9).min(2)).map(|_| random_tree(rng, height - 1)).collect();
    format!("[{}]", children.join(","))
}

#[test]
fn the_auction_matches_the_definition_and_lists_the_efficient_outcomes() {
    let (mut rng, budget) = (Rng::with_seed(8), Budget::new());
    for _ in 0..600 {
        let text = random_tree(&mut rng, 5);
        let tree = tree(&text);
        let chips = tree.fine_chips(&Fraction::ONE) * rng.u8(1..=4);
        let [fast, plain] = [true, false].map(|ascending| tree.solve_by(&chips, ascending, &budget).unwrap());
        assert_eq!(fast.pieces, plain.pieces, "{text} with {chips} chips");
        assert_eq!(fast.pieces().iter().map(|piece| piece.1).collect::<Vec<_>>(), tree.efficient());
        let held = UBig::from(rng.u16(..)) % (&chips + 1_u8);
        assert_eq!(fast.play(held.clone(), &budget).unwrap(), plain.play(held, &budget).unwrap());
    }
}

#[test]
fn the_check_values_hold() {
    assert_eq!(map(&tree("[[(5,0),(1,1)],[(3,3),(0,5)]]"), 4), "0:0,5 1:3,3 3:5,0");
    assert_eq!(map(&tree("[(1,0),[(0,2),[(3,1),[(2,4),(5,3)]]]]"), 16), "0:2,4 4:5,3");
    assert_eq!(map(&tree("[[(9,0),(0,9),(5,5)],(2,2)]"), 16), "0:0,9 4:2,2 12:9,0");
    assert_eq!(map(&tree("[[(6,0),(1,6),(4,6)],(6,5),(2,6)]"), 16), "0:4,6 4:2,6 8:6,5");
    assert_eq!(map(&tree("# two leaves\n[(3,1),\n (1,2),]"), 2), "0:1,2 1:3,1");
    let shared =
        r#"{"successors": [[1, 1], [2, 3], [], []], "utilities": [null, null, [0.5, 1], ["1/3", 2]]}"#;
    assert_eq!(map(&tree(shared), 4), "0:1/3,2 2:1/2,1");
    let values =
        ["5,3,1", "2,6,4"].map(|text| valuation(Source::new(text).text(), false, &Budget::new()).unwrap());
    assert_eq!(map(&Tree::bargaining(&values).unwrap(), 8), "0:0,12 1:5,10 3:6,6 5:8,4 7:9,0");
    let same = [0, 1].map(|_| valuation(Source::new("1 2 4").text(), false, &Budget::new()).unwrap());
    assert_eq!(map(&Tree::bargaining(&same).unwrap(), 8), "0:0,7 1:1,6 2:2,5 3:3,4 4:4,3 5:5,2 6:6,1 7:7,0");
}

#[test]
fn the_prices_match_the_check_values() {
    let (tree, budget) = (tree("[[(4,1),(2,3)],(1,5)]"), Budget::new());
    let found = tree.solve(&8_u8.into(), &budget).unwrap().value;
    let first = (0..=8_u8).map(|held| found.play(held.into(), &budget).unwrap().0.remove(0));
    let first: Vec<String> = first.map(|step| format!("{}:{}", step.winner, step.price)).collect();
    assert_eq!(first.join(" "), "1:1 1:2 1:3 1:4 0:4 0:3 0:2 0:1 0:0");
}

use std::collections::HashMap;

use mexlab_core::{Budget, Source};
use mexlab_values::affine::Wins;
use proptest::prelude::*;

use super::*;

fn graph(text: &str) -> Graph {
    Graph::read(Source::new(text).text()).unwrap()
}

type Memo = HashMap<(Vec<usize>, Option<usize>), Vec<Move>>;

/// The winning moves, by playing the game out.
fn by_play(graph: &Graph, parts: &[usize], entailed: Option<usize>, memo: &mut Memo) -> Vec<Move> {
    if let Some(moves) = memo.get(&(parts.to_vec(), entailed)) {
        return moves.clone();
    }
    let mut moves = Vec::new();
    for place in (0..parts.len()).filter(|&place| entailed.is_none_or(|only| only == place)) {
        for (kind, leaves) in graph.moves(parts[place]).iter().cloned() {
            let option = Move { place, kind, leaves };
            let mut next = option.apply(parts);
            if kind != Kind::Entailing {
                next.retain(|&node| !graph.moves(node).is_empty());
                next.sort_unstable();
            }
            let replies = by_play(graph, &next, (kind == Kind::Entailing).then_some(place), memo);
            moves.extend((replies.is_empty() != (kind == Kind::CarryOn)).then_some(option));
        }
    }
    memo.insert((parts.to_vec(), entailed), moves.clone());
    moves
}

#[test]
fn top_entails_follows_the_mex_rule() {
    let (mut table, mut values, mut before) = (TopEntails::new(), vec![Affine::ZERO], Wins::new());
    for last in [0, 5, 700, 34_000] {
        table.reach(last, &Budget::new(), |_| Ok(())).unwrap();
    }
    for heap in 1..6000 {
        let mut wins = Wins::new();
        wins.add_entailing(&before);
        (1..=heap / 2).for_each(|part| wins.add_quiet(values[part] + values[heap - part]));
        values.push(wins.value());
        assert_eq!(table.value(heap), wins.value(), "{heap}");
        before = wins;
    }
    assert!((0..=34_000).filter(|&heap| table.value(heap) == Affine::Moon).eq([1, 3, 2403, 2505, 33_243]));
    assert_eq!([50, 100, 1000].map(|heap| table.value(heap)), [11, 2, 15].map(Affine::Nimber));
}

#[test]
fn top_entails_has_the_winning_moves_of_direct_play() {
    let row = |heap: usize| {
        let splits: String = (1..=heap / 2).map(|part| format!("{part}+{},", heap - part)).collect();
        format!("; {heap}: {splits} entail {}", heap - 1)
    };
    let (rules, mut memo) = (graph(&format!("0:{}", (1..10).map(row).collect::<String>())), Memo::new());
    for code in 0..500 {
        let heaps = [code % 10, code / 10 % 10, code / 100];
        for entailed in [None, Some(0)] {
            let moves = TopEntails::new().winning_moves(&heaps, entailed, &Budget::new()).unwrap();
            assert_eq!(moves, by_play(&rules, &heaps, entailed, &mut memo), "{heaps:?}");
        }
    }
}

proptest! {
    #[test]
    fn values_predict_direct_play(
        moves in prop::collection::vec((1..7_usize, 0..60_usize, 0..60_usize, 0..5_usize), 0..14),
        parts in prop::collection::vec(0..7_usize, 1..4),
        entailed in prop::option::of(Just(0)),
    ) {
        let mut text = "0;1;2;3;4;5;6".to_owned();
        for (from, a, b, kind) in moves {
            let word = ["", "", "", "entail", "carry"][kind];
            text += &format!("; {from}: {word} {}", a % from);
            text.extend((kind == 0).then(|| format!(" + {}", b % from)));
        }
        let game = graph(&text);
        let moves = by_play(&game, &parts, entailed, &mut Memo::new());
        prop_assert!(entailed.is_some() || moves.is_empty() == (game.sum(&parts) == Affine::ZERO));
        prop_assert_eq!(game.winning_moves(&parts, entailed), moves);
    }
}

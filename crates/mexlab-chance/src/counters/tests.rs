use mexlab_core::Source;

use super::*;
use crate::{matrix, number::read, sampler::assert_simulates};

fn boxes(p: &str) -> Boxes {
    Boxes::read(Source::new(p).text()).unwrap()
}

fn rules(p: &str, q: Option<&str>) -> Rules {
    Rules { boxes: boxes(p), separate: q.map(boxes) }
}

const THIRDS: &str = "1/2,1/3,1/6";

#[test]
fn matches_have_their_fractions() {
    for (rules, first, second, chances) in [
        (rules("1/2,1/2", None), &[1, 1][..], &[2, 0][..], ["3/4", "0", "1/4"]),
        (rules("1/2,1/2", Some("1/2,1/2")), &[1, 1], &[2, 0], ["5/9", "2/9", "2/9"]),
        (rules("1/2,1/2", Some("1/2,1/2")), &[1, 1], &[1, 1], ["1/3", "1/3", "1/3"]),
        (rules("2/3,1/3", None), &[2, 1], &[3, 0], ["19/27", "0", "8/27"]),
        (rules("2/3,1/3", Some("2/3,1/3")), &[2, 1], &[3, 0], ["39565/87808", "10613/43904", "27017/87808"]),
        (rules("2/3,1/3", Some("1/2,1/2")), &[2, 0], &[1, 1], ["8/25", "8/25", "9/25"]),
        (rules(THIRDS, None), &[2, 1, 0], &[1, 1, 1], ["23/48", "29/150", "131/400"]),
        (rules(THIRDS, None), &[0, 0, 0], &[0, 0, 0], ["0", "1", "0"]),
    ] {
        for (scores, chance) in [[1, 0, 0], [0, 1, 0], [0, 0, 1]].into_iter().zip(chances) {
            assert_eq!(rules.score::<Fraction>(first, second, scores, &Budget::new()).unwrap(), read(chance));
        }
    }
}

#[test]
fn clearing_times_have_their_fractions() {
    let time =
        |p, counters: &[usize]| boxes(p).time::<Fraction>(counters, &Budget::new()).unwrap().to_string();
    assert_eq!([[1, 1], [2, 0]].map(|counters| time("1/2,1/2", &counters)), ["3", "4"]);
    assert_eq!([3, 2, 1, 0].map(|first| time("2/3,1/3", &[first, 3 - first])), ["9/2", "13/3", "37/6", "9"]);
    assert_eq!(time(THIRDS, &[1, 1, 1]), "73/10");
}

#[test]
fn the_best_allocations_are_found() {
    let budget = &Budget::new();
    for (p, fastest, time, common, separate) in [
        (THIRDS, &[3, 1, 0][..], "831/125", &[2, 1, 1][..], &[3, 1, 0][..]),
        (THIRDS, &[2, 1, 0], "127/25", &[2, 1, 0], &[2, 1, 0]),
        (THIRDS, &[4, 2, 0], "29374/3125", &[3, 2, 1], &[4, 2, 0]),
        ("3/4,1/4", &[4, 0], "16/3", &[3, 1], &[3, 1]),
        ("3/4,1/4", &[6, 1], "8921/1024", &[5, 2], &[6, 1]),
    ] {
        let counters = fastest.iter().sum();
        assert_eq!(boxes(p).fastest(counters, budget).unwrap(), (vec![fastest.to_vec()], read(time)));
        for (rules, best) in [(rules(p, None), common), (rules(p, Some(p)), separate)] {
            assert_eq!(
                Contest::new(&rules, counters, budget).unwrap().solve(&fastest.to_vec()).unwrap().1,
                [best]
            );
        }
    }
    let rules = rules(THIRDS, None);
    let contest = Contest::new(&rules, 5, budget).unwrap();
    let (cycle, weights): (Vec<_>, Vec<_>) =
        contest.solve(&vec![5, 0, 0]).unwrap().0.first.into_iter().unzip();
    assert_eq!(cycle, [[2, 2, 1], [3, 1, 1], [4, 1, 0]]);
    assert_eq!(weights, ["1155315/1269362", "54237/1269362", "59810/1269362"].map(read));
    assert_eq!(contest.cycle(&cycle).unwrap(), cycle);
    for (at, payoff) in ["5981/360000", "77021/240000", "18079/1200000"].into_iter().enumerate() {
        assert_eq!(
            rules.score::<Fraction>(&cycle[at], &cycle[(at + 1) % 3], PAYOFF, budget).unwrap(),
            read(payoff)
        );
    }
    assert_eq!(boxes(THIRDS).fastest(5, budget).unwrap(), (vec![vec![3, 2, 0]], read("5046/625")));
    let separate = Rules { separate: Some(boxes(THIRDS)), ..rules.clone() };
    assert_eq!(Contest::new(&separate, 5, budget).unwrap().solve(&vec![5, 0, 0]).unwrap().1, [[3, 2, 0]]);
}

#[test]
fn growing_the_choices_gives_the_value_of_the_whole_matrix() {
    let budget = &Budget::new();
    for (q, counters) in [("1/3,1/3,1/3", 4), ("0.1,0.2,0.7", 3), ("0.4,0.4,0.2", 4)] {
        let rules = rules(THIRDS, Some(q));
        let contest = Contest::new(&rules, counters, budget).unwrap();
        let all = contest.matrix().unwrap();
        let whole =
            matrix::solve((all.len(), all.len()), |row, column| all[row][column].clone(), budget).unwrap();
        assert_eq!(contest.solve(&vec![0, 0, counters]).unwrap().0.value, whole.value);
    }
}

#[test]
fn the_recursions_agree_with_play() {
    let (budget, first, second) = (&Budget::new(), [3, 1, 1], [2, 2, 0]);
    let clear = |mut counters: [usize; 3], seed: u64| {
        let (mut rng, mut throws) = (fastrand::Rng::with_seed(seed), 0.0_f64);
        while counters != [0; 3] {
            let at = [0, 0, 0, 1, 1, 2][rng.usize(..6)];
            (counters[at], throws) = (counters[at].saturating_sub(1), throws + 1.0);
        }
        throws
    };
    let time = boxes(THIRDS).time::<Fraction>(&first, budget).unwrap().near();
    assert_simulates(time, |rng| clear(first, rng.u64(..)));
    assert!((boxes(THIRDS).time_by_integral(&first, budget).unwrap() - time).abs() < 1e-10);
    let law = boxes(THIRDS).law(&first, budget).unwrap();
    assert!((law.iter().map(|(throws, chance)| *throws as f64 * chance).sum::<f64>() - time).abs() < 1e-8);
    for q in [None, Some(THIRDS)] {
        assert_simulates(
            rules(THIRDS, q).score::<Fraction>(&first, &second, PAYOFF, budget).unwrap().near(),
            |rng| {
                let seed = rng.u64(..);
                (clear(second, if q.is_some() { rng.u64(..) } else { seed }) - clear(first, seed))
                    .clamp(-1.0, 1.0)
            },
        );
    }
}

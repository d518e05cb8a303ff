use mexlab_core::Source;

use super::*;
use crate::{number::read, sampler::Estimate};

const TORAL: &str = "1,0.16,0.16,0.7";

fn parse(p: &str, schedule: &str) -> (Coins, Schedule) {
    (Coins::read(Source::new(p).text()).unwrap(), Schedule::read(Source::new(schedule).text()).unwrap())
}

fn solve(players: usize, game: Parrondo, exact: bool) -> Result<Mean> {
    let precision = Precision { exact_states: if exact { usize::MAX } else { 0 }, tolerance: 1e-10 };
    Ring::new(players, game.coins.is_symmetric(), &Budget::new())?.mean(game, precision, &Budget::new())
}

fn mean(players: usize, p: &str, schedule: &str, exact: bool) -> Mean {
    let (coins, schedule) = &parse(p, schedule);
    solve(players, Parrondo { coins, schedule, start: None }, exact).unwrap()
}

#[test]
fn classes_are_counted() {
    for (players, classes) in [(3, 4), (4, 6), (5, 8), (6, 13), (10, 78), (19, 14310)] {
        assert_eq!(Ring::new(players, true, &Budget::new()).unwrap().states(), classes);
    }
}

#[test]
fn small_rings_have_their_fractions() {
    for (p, players, means) in [
        (TORAL, 3, ["-1/11", "-41/2231", "-155/22274"]),
        (TORAL, 4, ["2527/31603", "41797/2439173", "22134/2523713"]),
        ("1/10,3/5,3/4", 3, ["-4/21", "-1/149", "5/774"]),
        ("10% 60% 60% 75%", 4, ["-164/1911", "281/25931", "26033/1818134"]),
        ("9/10,1/5,2/5,3/5", 3, ["-1/127", "1/118", "35/2279"]),
        ("9/10,1/5,2/5,3/5", 4, ["479/7207", "106/4003", "3199/133726"]),
    ] {
        for (schedule, expected) in ["B", "mix", "[1,1]"].into_iter().zip(means) {
            assert_eq!(mean(players, p, schedule, true).exact, Some(read(expected)));
        }
    }
}

#[test]
fn torals_table_is_met() {
    for (players, row) in [
        (3, [-0.090909091, -0.018377409, -0.006958786, -0.027482123, 0.000672486, -0.014871816]),
        (4, [0.079960763, 0.017135726, 0.008770411, 0.023458275, 0.003522200, 0.010119444]),
        (5, [-0.002194647, 0.004051760, 0.004662319, 0.005011984, 0.003206480, 0.004655171]),
        (6, [-0.018924667, 0.004633101, 0.004975027, 0.005905285, 0.003250988, 0.004981780]),
        (7, [0.003505984, 0.004822605, 0.004967674, 0.006214834, 0.003263141, 0.004973306]),
        (8, [0.000698188, 0.004790215, 0.004948019, 0.006041941, 0.003271928, 0.004951379]),
        (9, [-0.001892327, 0.004790364, 0.004935073, 0.005981349, 0.003278016, 0.004937279]),
        (10, [-0.000332809, 0.004790995, 0.004923470, 0.005937563, 0.003282372, 0.004924939]),
        (11, [-0.000466527, 0.004790889, 0.004913393, 0.005898463, 0.003285581, 0.004914380]),
        (12, [-0.000676916, 0.004790892, 0.004904641, 0.005866973, 0.003288001, 0.004905307]),
        (13, [-0.000562901, 0.004790894, 0.004896990, 0.005840629, 0.003289865, 0.004897437]),
        (14, [-0.000569340, 0.004790893, 0.004890260, 0.005818200, 0.003291326, 0.004890556]),
        (15, [-0.000586184, 0.004790893, 0.004884306, 0.005798907, 0.003292490, 0.004884494]),
        (16, [-0.000578161, 0.004790893, 0.004879005, 0.005782130, 0.003293429, 0.004879117]),
        (17, [-0.000578345, 0.004790893, 0.004874259, 0.005767404, 0.003294196, 0.004874317]),
        (18, [-0.000579652, 0.004790893, 0.004869989, 0.005754376, 0.003294830, 0.004870007]),
        (19, [-0.000579095, 0.004790893, 0.004866127, 0.005742766, 0.003295357, 0.004866117]),
    ] {
        for (schedule, expected) in ["B", "mix", "AB", "ABB", "2,1", "A^2B2"].into_iter().zip(row) {
            let found = mean(players, TORAL, schedule, false);
            assert!(
                (found.value - expected).abs() < 1e-9 && found.error <= 1e-10,
                "{players} {schedule} {found:?}"
            );
        }
    }
}

#[test]
fn bounds_hold_the_fraction_even_with_traps() {
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..400 {
        let coins = &Coins([(); 4].map(|()| ratio(rng.u8(..=3), 3_u8)));
        let schedule = &parse(TORAL, ["B", "B", "mix(1/3)", "ABB"][rng.usize(..4)]).1;
        let start: Vec<bool> = (0..rng.usize(3..8)).map(|_| rng.bool()).collect();
        let game = Parrondo { coins, schedule, start: Some(&start) };
        let [exact, near] = [true, false].map(|exact| solve(start.len(), game, exact).unwrap());
        assert!(game.trapped_mean().is_none_or(|mean| exact.value == f64::from(mean)), "{game:?}");
        assert!((exact.value - near.value).abs() <= near.error && near.error < 1e-9, "{game:?} {near:?}");
    }
}

#[test]
fn the_chain_agrees_with_play() {
    let start = [true, false, false, true, false];
    for (p, schedule, turns, samples) in [
        (TORAL, "B", 100_000, 32),
        ("0.9,0.2,0.4,0.6", "AABAB", 100_000, 32),
        ("0,0.3,0.6,1", "B", 2000, 2000),
    ] {
        let (coins, schedule) = &parse(p, schedule);
        let game = Parrondo { coins, schedule, start: Some(&start) };
        let runs = game.simulate(5, turns, Sampler { samples, seed: 1 }, &Budget::new()).unwrap();
        let played = Estimate::of(&runs.value);
        assert!(
            (played.mean - solve(5, game, true).unwrap().value).abs() < 4.0 * played.standard_error,
            "{p}"
        );
    }
}

#[test]
fn traps_decide_the_mean() {
    assert_eq!(mean(9, "0,0.9,0.9,0.9", "B", true).exact, Some(read("-1")));
    assert_eq!(mean(8, "1,0.6,0.6,0", "B", false).exact, Some(read("0")));
    assert_eq!(mean(7, "1,0.9,0.5,0", "B", true).exact, Some(read("0.4/7")));
    let (coins, schedule) = &parse("0,0.5,0.5,1", "B");
    assert!(solve(4, Parrondo { coins, schedule, start: None }, true).is_err());
}

#[test]
fn the_known_forms_hold() {
    let exact = |players, p: &str, schedule| mean(players, p, schedule, true).exact.unwrap();
    for [p0, p1, p3] in [["1/7", "2/5", "5/6"], ["9/10", "1/3", "1/4"]].map(|coins| coins.map(read)) {
        let (q1, q3, p) = (Fraction::ONE - &p1, Fraction::ONE - &p3, format!("{p0},{p1},{p3}"));
        assert_eq!(
            exact(3, &p, "B"),
            (&p1 * (&p0 + &q3) - &q3) / (&p0 * &p1 + read("2") * &p0 * &q3 + &q1 * &q3)
        );
        assert_eq!(exact(6, &p, "B"), -exact(6, &format!("{q3},{q1},1-{p0}"), "B"));
    }
    for (players, odd) in (3..=8).map(|players| (players, players % 2)) {
        assert_eq!(exact(players, "1,0.75,0", "B"), ratio(odd, 2 * players));
        assert!(exact(players, "1,0.75,0", "mix") > Fraction::ZERO);
    }
}

#[test]
fn the_region_has_its_points_and_volume() {
    let (budget, mix) = (Budget::new(), parse(TORAL, "mix").1);
    for (players, points) in [(3, 12), (4, 22)] {
        let grid = Ring::new(players, true, &budget).unwrap().region_grid(&mix, 10, &budget).unwrap();
        assert_eq!(grid.iter().filter(|&&effect| effect == Effect::Parrondo).count(), points);
    }
    let of_mixture = [0.0174361, 0.0292, 0.0116, 0.0110, 0.0087];
    for (schedule, volumes) in
        [(mix, of_mixture), (parse(TORAL, "AB").1, [0.0232, 0.0340, 0.0123, 0.0116, 0.0091])]
    {
        for (players, volume) in (3..).zip(volumes) {
            let (ring, sampler) =
                (Ring::new(players, true, &budget).unwrap(), Sampler { samples: 4, seed: 0 });
            let found = Estimate::of(&ring.region_volumes(&schedule, sampler, &budget).unwrap().value);
            assert!((found.mean - volume).abs() < 0.003, "{players} players, {schedule}: {found:?}");
        }
    }
}

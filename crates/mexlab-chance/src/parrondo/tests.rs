use mexlab_core::Source;

use super::*;
use crate::{number::read, sampler::Estimate};

const TORAL: &str = "1,0.16,0.16,0.7";

fn parse(p: &str, schedule: &str) -> (Coins, Schedule) {
    (Coins::read(Source::new(p).text()).unwrap(), Schedule::read(Source::new(schedule).text()).unwrap())
}

fn solve(players: usize, game: Game, exact: bool) -> Result<Mean> {
    let precision = Precision { exact_states: if exact { usize::MAX } else { 0 }, tolerance: 1e-10 };
    Ring::new(players, game.coins.is_symmetric(), &Budget::new())?.mean(game, precision, &Budget::new())
}

fn mean(players: usize, p: &str, schedule: &str, exact: bool) -> Mean {
    let (coins, schedule) = &parse(p, schedule);
    solve(players, Game { coins, schedule, start: None }, exact).unwrap()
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
        (5, [-0.002194647, 0.004051760, 0.004662319, 0.005011984, 0.003206480, 0.004655171]),
        (12, [-0.000676916, 0.004790892, 0.004904641, 0.005866973, 0.003288001, 0.004905307]),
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
        let game = Game { coins, schedule, start: Some(&start) };
        let [exact, near] = [true, false].map(|exact| solve(start.len(), game, exact).unwrap());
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
        let game = Game { coins, schedule, start: Some(&start) };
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
    assert!(solve(4, Game { coins, schedule, start: None }, true).is_err());
}

#[test]
fn the_region_has_its_points_and_volume() {
    let (budget, mix) = (Budget::new(), parse(TORAL, "mix").1);
    for (players, points, volume) in [(3, 12, 0.0174361), (4, 22, 0.0292)] {
        let ring = Ring::new(players, true, &budget).unwrap();
        let grid = ring.region_grid(&mix, 10, &budget).unwrap();
        assert_eq!(grid.iter().filter(|&&effect| effect == Effect::Parrondo).count(), points);
        let found = Estimate::of(
            &ring.region_volumes(&mix, Sampler { samples: 16, seed: 0 }, &budget).unwrap().value,
        );
        assert!((found.mean - volume).abs() < 4.0 * found.standard_error, "{found:?}");
    }
}

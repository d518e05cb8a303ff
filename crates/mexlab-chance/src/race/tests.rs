use super::*;
use crate::{
    number::{Number, ratio, read},
    sampler::assert_simulates,
};

fn race(target: i128, alpha: i128, beta: i128) -> Race {
    Race { target, alpha, beta }
}

fn best(minima: Result<Vec<(f64, f64)>>) -> (f64, f64) {
    minima.unwrap().into_iter().min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((0.0, 1.0))
}

#[test]
fn the_check_values_hold() {
    let budget = &Budget::new();
    for (race, terms, half, bias, least) in [
        (race(2, 1, 1), &[1, -1, 1][..], "3/4", 0.5, 0.75),
        (race(3, 1, 1), &[1, -2, 5, -4, 1], "13/16", 0.2928932188, 0.75),
        (race(4, 1, 1), &[1, -3, 12, -22, 19, -7, 1], "47/64", 0.2756485190, 0.7230551263),
        (race(5, 1, 1), &[1, -4, 22, -64, 104, -92, 43, -10, 1], "185/256", 0.2960551074, 0.7000583425),
        (race(6, 2, 1), &[1, 0, -1, 0, 1], "13/16", 0.5_f64.sqrt(), 0.75),
        (race(7, 2, 3), &[1, -3, 10, -14, 11, -5, 1], "51/64", 0.2551254990, 0.6945053850),
        (
            race(6, 1, 2),
            &[1, -5, 31, -100, 186, -216, 169, -94, 37, -9, 1],
            "675/1024",
            0.5501865285,
            0.6570593344,
        ),
        (race(4, 2, 1), &[1], "1", 0.0, 1.0),
    ] {
        let found = race.polynomial(budget).unwrap();
        assert_eq!(found.0, Vec::from_iter(terms.iter().map(|&term| IBig::from(term))));
        assert_eq!(found.at(&read("1/2")), read(half));
        let (p, value) = best(found.minima(budget));
        assert!((p - bias).abs() < 1e-9 && (value - least).abs() < 1e-9, "{race:?}: {p}");
    }
    for (race, bias) in [(race(4, 1, 1), 0.6194334916), (race(6, 1, 2), 0.2448941953)] {
        let minima = race.polynomial(budget).unwrap().minima(budget).unwrap();
        assert!(minima.len() == 2 && minima.iter().any(|false_one| (false_one.0 - bias).abs() < 1e-9));
    }
    assert!((race(100, 1, 1).chance(0.5, budget).unwrap() - 0.5517213045).abs() < 1e-10);
}

#[test]
fn large_targets_near_their_limit() {
    for (alpha, beta, smaller, bias, limit, simple) in [
        (1, 1, [0.269069, 0.268061], 0.267960, 0.267949, 0.267949),
        (2, 1, [0.355653, 0.354387], 0.354262, 0.354249, 0.354249),
        (1, 2, [0.269453, 0.268690], 0.268614, 0.268605, 0.177124),
        (2, 3, [0.271361, 0.269791], 0.269612, 0.269592, 0.213700),
    ] {
        for (target, bias) in [100, 1000].into_iter().zip(smaller) {
            assert!((best(race(target, alpha, beta).scan_minima(&Budget::new())).0 - bias).abs() < 1.5e-6);
        }
        let race = race(CONFIRMED_TARGET.into(), alpha, beta);
        let (p, value) = best(race.scan_minima(&Budget::new()));
        let gaps = [p - bias, race.limit().unwrap() - limit, race.simple_limit() - simple];
        assert!(gaps.iter().all(|gap| gap.abs() < 1.5e-6), "{race:?}: {gaps:?}");
        assert!((race.approximation(p) - value).abs() < 1e-3 * (value - 0.5));
    }
}

#[test]
fn floats_agree_with_the_polynomial() {
    let (mut rng, budget) = (fastrand::Rng::with_seed(2), &Budget::new());
    for _ in 0..60 {
        let (race, p) = (race(rng.i128(1..60), rng.i128(1..6), rng.i128(1..6)), ratio(rng.u8(..=20), 20_u8));
        let exact = race.polynomial(budget).unwrap();
        assert!((exact.at(&p).near() - race.chance(p.near(), budget).unwrap()).abs() < 1e-12, "{race:?} {p}");
        assert!((best(exact.minima(budget)).1 - best(race.scan_minima(budget)).1).abs() < 1e-12, "{race:?}");
    }
}

#[test]
fn the_polynomial_agrees_with_play() {
    assert_simulates(race(17, 2, 3).polynomial(&Budget::new()).unwrap().at(&read("0.3")).near(), |rng| {
        let mut scores = [0, 0];
        let winner = (0..2).cycle().find(|&player| {
            scores[player] += if rng.f64() < 0.3 { 5 } else { 2 };
            scores[player] >= 17
        });
        f64::from(winner == Some(0))
    });
}

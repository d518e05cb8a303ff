use mexlab_core::Source;

use super::*;
use crate::{number::read, sampler::assert_simulates};

fn game(base: u64, wins: &str) -> Multiplication {
    Multiplication::read(base, Source::new(wins).text()).unwrap()
}

#[test]
fn the_value_is_the_benford_measure() {
    for (base, wins, value) in [
        (10, "1,2,3", 0.6020599913),
        (10, "1..2, 25, 3:4", 0.6020599913),
        (10, "2,3,5,7", 0.4382031887),
        (10, "1", 2_f64.log10()),
        (16, "W = {1.0 2 3}", 0.5),
        (2, "1", 1.0),
        (10, "{}", 0.0),
    ] {
        assert!((game(base, wins).value() - value).abs() < 1e-10, "{wins}");
    }
}

#[test]
fn games_of_few_digits_have_their_fractions() {
    let budget = &Budget::new();
    for (base, wins, digits, count, value) in [
        (10, "1,2,3", [1, 1], (44, 81), "1/2"),
        (10, "1,2,3", [2, 2], (4616, 8100), "3/5"),
        (10, "1,2,3", [2, 1], (458, 810), "2/3"),
        (10, "1,2,3", [1, 2], (458, 810), "1/2"),
        (10, "1", [1, 1], (18, 81), "1/4"),
        (10, "2,3,5,7", [1, 1], (36, 81), "3/8"),
        (3, "1", [2, 2], (22, 36), "3/5"),
        (3, "1", [3, 3], (203, 324), "8/13"),
    ] {
        assert_eq!(game(base, wins).count(digits, budget).unwrap(), count);
        assert_eq!(game(base, wins).solve(digits, budget).unwrap().value, read(value));
    }
    assert_eq!(game(10, "1..3").count([3, 3], budget).unwrap(), (461_698, 810_000));
}

#[test]
fn benford_strategies_keep_their_guarantee_in_play() {
    let (game, budget) = (game(10, "1..3"), &Budget::new());
    for (digits, least, greatest) in [
        (1, 0.3979400087, 0.8239087409),
        (2, 0.5713911716, 0.6320232147),
        (3, 0.5988229988, 0.6054796506),
        (4, 0.6017344739, 0.6024068719),
    ] {
        let found = game.guarantee(&game.benford(digits, budget).unwrap(), budget).unwrap();
        let drawn = game.sample(digits, Sampler { samples: 100_000, seed: 1 }, budget).unwrap().value;
        for ((chance, reply), expected) in [(found.least, least), (found.greatest, greatest)] {
            assert!(
                (chance - expected).abs() < 1e-10
                    && (chance - game.value()).abs() <= game.benford_error(digits)
            );
            assert_simulates(chance, |rng| {
                f64::from((&drawn[rng.usize(..drawn.len())] * &reply).to_string().as_str() < "4")
            });
        }
    }
}

#[test]
fn the_sweep_agrees_with_trying_every_reply() {
    let (game, mut rng) = (game(10, "1,3,9"), fastrand::Rng::with_seed(4));
    for _ in 0..20 {
        let numbers = [(); 4].map(|()| rng.u64(1..30));
        let wins = |reply: u64| {
            numbers.iter().filter(|&x| (x * reply).to_string().starts_with(['1', '3', '9'])).count()
        };
        let found = game.guarantee(&numbers.map(|x| (x.into(), Fraction::ONE)), &Budget::new()).unwrap();
        let tried = [(1..10_000).map(wins).min(), (1..10_000).map(wins).max()];
        for ((chance, reply), tried) in [found.least, found.greatest].into_iter().zip(tried) {
            assert_eq!((chance, wins(reply.try_into().unwrap())), (tried.unwrap().into(), tried.unwrap()));
        }
    }
}

#[test]
fn groups_and_other_tables_are_solved() {
    let value = |table: &Table, wins| table.solve(Source::new(wins).text(), &Budget::new()).unwrap().value;
    for (name, wins, expected) in [
        ("cyclic(8)", "1,2,5", "3/8"),
        ("units(10)", "3", "1/4"),
        ("symmetric(3)", "123,213", "1/3"),
        ("dihedral(5)", "s1", "1/10"),
    ] {
        let table = Table::named(Source::new(name).text()).unwrap().unwrap();
        assert!(table.is_group(), "{name}");
        assert_eq!(value(&table, wins), read(expected));
    }
    for (typed, group, expected) in [
        ("0 1\n1 0", true, "1/2"),
        (",1,x\r\n1,1,x\r\nx,x,1\r\n", true, "1/2"),
        ("* 1 x # signs\n1 1 x\n\nx x 1", true, "1/2"),
        ("```\nsep=;\n*;x;1\n1;x;1\nx;1;x\n```", true, "1/2"),
        ("0 0\n0 1", false, "0"),
    ] {
        let table = Table::read(Source::new(typed).text()).unwrap();
        assert_eq!((table.size(), table.is_group(), value(&table, "1")), (2, group, read(expected)));
    }
}

#[test]
fn a_heading_that_does_not_fit_is_refused() {
    for typed in ["times,E,A\ne,e,a\na,a,e", "e,a,times\ne,a,e\na,e,a"] {
        let error = Table::read(Source::new(typed).text()).unwrap_err();
        assert!(error.to_string().contains("heading"), "{error}");
    }
}

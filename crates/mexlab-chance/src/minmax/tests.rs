use super::*;
use crate::{
    number::read,
    sampler::{Estimate, assert_simulates},
};

#[test]
fn the_check_values_hold() {
    let budget = &Budget::new();
    for (variant, half, counts, median) in [
        (Tree, "42849/65536", &[][..], 0.414552),
        (BobCounts, "2209/4096", &[0_u32, 0, 0, 0, 49, 252, 534, 624, 455, 216, 66, 12, 1], 0.511639),
        (AliceCounts, "2889/4096", &[0, 0, 0, 16, 152, 460, 738, 736, 488, 220, 66, 12, 1], 0.351897),
        (Lattice, "317/512", &[0, 0, 0, 17, 69, 104, 81, 36, 9, 1], 0.427536),
    ] {
        let game = |rounds| MinMax { variant, rounds };
        assert_eq!(game(1).exact(&read("1/3"), budget).unwrap(), read("25/81"));
        assert_eq!(game(2).exact(&read("1/2"), budget).unwrap(), read(half));
        assert!(game(2).counts(budget).unwrap().iter().zip(counts).all(|(a, b)| *a == UBig::from(*b)));
        assert!((game(3).curve(budget).unwrap().point(0.5).unwrap() - median).abs() < 1e-6);
    }
    for (variant, half) in
        [(BobCounts, "2004084289/2^32"), (AliceCounts, "3727149633/2^32"), (Lattice, "43729/65536")]
    {
        assert_eq!(MinMax { variant, rounds: 3 }.exact(&read("1/2"), budget).unwrap(), read(half));
    }
    for (variant, medians) in [
        (Tree, &[0.431978, 0.395846, 0.383626, 0.382677, 0.382165, 0.382022][..]),
        (BobCounts, &[0.481486, 0.565416, 0.640798, 0.656742, 0.673078, 0.683846]),
        (AliceCounts, &[0.400427, 0.284645, 0.210652, 0.197246, 0.184250, 0.176093]),
        (Lattice, &[0.438628]),
    ] {
        for (rounds, median) in [2, 5, 10, 12, 15, 18].into_iter().zip(medians) {
            let curve = MinMax { variant, rounds }.curve(budget).unwrap();
            let [below, above] =
                [-1e-6, 1e-6].map(|off| curve.at(&read(&(median + off).to_string())).unwrap());
            assert!(below < 0.5 && 0.5 < above, "{variant:?} at {rounds} rounds");
        }
    }
    let roots = MinMax { variant: Lattice, rounds: 10 }
        .sample(Sampler { samples: 20_000, seed: 1 }, budget)
        .unwrap()
        .value;
    for (rank, point) in [(2000, 0.308), (10_000, 0.410), (18_000, 0.519)] {
        assert!((roots[rank] - point).abs() < 0.004);
    }
    for (variant, rounds, p, chance) in [
        (Tree, 5, "0.4", 0.5353741241),
        (BobCounts, 10, "0.7", 0.9571074041),
        (AliceCounts, 10, "0.2", 0.3010017581),
    ] {
        assert!(
            (MinMax { variant, rounds }.curve(budget).unwrap().at(&read(p)).unwrap() - chance).abs() < 1e-9
        );
    }
}

#[test]
fn boards_samples_floats_and_fractions_agree() {
    let budget = &Budget::new();
    for ((_, variant), p) in Variant::ALL.into_iter().zip(["0.4", "0.55", "0.3", "0.42"]) {
        let (game, p) = (MinMax { variant, rounds: 4 }, read(p));
        let (exact, near) = (game.exact(&p, budget).unwrap().near(), p.near());
        assert!((game.curve(budget).unwrap().at(&p).unwrap() - exact).abs() < 1e-14);
        assert_simulates(exact, |rng| {
            let replies =
                game.replies(&game.random_board(near, rng.u64(..), budget).unwrap(), budget).unwrap();
            f64::from(replies.iter().all(|reply| reply.contains(&true)))
        });
        let roots = game.sample(Sampler { samples: 20_000, seed: 1 }, budget).unwrap().value;
        let sampled = Estimate::share(roots.partition_point(|&root| root < near), roots.len());
        assert!((sampled.mean - exact).abs() < 4.0 * sampled.standard_error, "{variant:?}");
    }
}

//! The engine against a plain table, and the checker against proofs that have been tampered with.

use fastrand::Rng;
use mexlab_checker::{
    Boundary, Certificate, Convention, Letter, Linear, Proved, Sequence, Step, Walked, verdict,
};
use mexlab_core::{Budget, UBig, number::gcd};

use crate::{Solved, Solver};

const ORDINARY: Convention =
    Convention { boundary: Boundary::Wall, misere: false, sequence: Sequence::Values };

/// The first terms, from the rules. A sink's sequence starts at heap 1, and every heap below that has ended.
fn table(
    sides: &[Vec<u64>],
    Convention { boundary, misere, sequence }: Convention,
    count: usize,
) -> Vec<Letter> {
    let mut terms: Vec<Letter> = Vec::new();
    for index in 0..count {
        let ended = if sequence == Sequence::Values { u8::from(misere) } else { 3 * u8::from(misere) };
        let options = |side: &Vec<u64>| -> Vec<Letter> {
            let reached = |&size: &u64| index.checked_sub(size as usize).map(|to| terms[to]);
            side.iter()
                .filter_map(|size| reached(size).or((boundary == Boundary::Sink).then_some(ended)))
                .collect()
        };
        let (left, right) = (options(&sides[0]), options(&sides[sides.len() - 1]));
        let wins = |options: &[Letter], own: Letter| {
            misere && options.is_empty() || options.contains(&0) || options.contains(&own)
        };
        terms.push(match sequence {
            Sequence::Values if misere && left.is_empty() => 1,
            Sequence::Values => (0..).find(|value| !left.contains(value)).unwrap(),
            Sequence::Outcomes => u8::from(wins(&left, 1)) + 2 * u8::from(wins(&right, 2)),
        });
    }
    terms
}

fn solved_within(sides: Vec<Vec<UBig>>, convention: Convention, work: u64) -> Option<Solved> {
    let scale = sides.iter().flatten().fold(UBig::ZERO, |all, size| gcd(&all, size));
    let sides = sides.iter().map(|side| side.iter().map(|size| size / &scale).collect()).collect();
    let found = Solver::new(sides, convention, None).advance(work, &Budget::new()).unwrap()?;
    Some(found.whole().unwrap().stretched(&scale))
}

fn wide(sides: &[Vec<u64>]) -> Vec<Vec<UBig>> {
    sides.iter().map(|side| side.iter().map(|&size| size.into()).collect()).collect()
}

/// Small moves, moves anywhere, and moves near multiples of one number, so that all three depths are met.
fn random_game(rng: &mut Rng) -> (Vec<Vec<u64>>, Convention) {
    let is_near_a_ratio = rng.bool();
    let unit = if is_near_a_ratio { rng.u64(60..200) } else { rng.u64(8..120) };
    let scale = if rng.u8(..8) == 0 { rng.u64(2..5) } else { 1 };
    let is_partizan = rng.u8(..4) == 0;
    let mut side = || {
        let count = if is_partizan { rng.usize(1..4) } else { rng.usize(2..5) };
        let mut size = |_| match rng.u8(..4) {
            0 if !is_near_a_ratio => rng.u64(1..10),
            1 if !is_near_a_ratio => rng.u64(1..4 * unit),
            _ => unit * rng.u64(1..5) + rng.u64(..4),
        };
        let mut sizes: Vec<u64> = (0..count).map(|at| scale * size(at)).collect();
        sizes.sort_unstable();
        sizes.dedup();
        sizes
    };
    let sides = (0..=usize::from(is_partizan)).map(|_| side()).collect();
    let boundary = if !is_partizan && rng.u8(..3) == 0 { Boundary::Sink } else { Boundary::Wall };
    let sequence = if is_partizan || rng.bool() { Sequence::Outcomes } else { Sequence::Values };
    (sides, Convention { boundary, misere: rng.u8(..3) == 0, sequence })
}

fn walked(sides: &[Vec<u64>], claim: &Proved) -> Walked {
    let small = |number: &Linear| u64::try_from(&number.constant).unwrap();
    Walked::of(sides.to_vec(), claim.convention, small(&claim.preperiod), small(&claim.period))
}

#[test]
fn periods_terms_and_counts_are_those_of_the_rules() {
    let mut rng = Rng::with_seed(1);
    let (mut solved_games, mut with_loops) = (0, 0);
    for _ in 0..600 {
        let (sides, convention) = random_game(&mut rng);
        let Some(solved) = solved_within(wide(&sides), convention, 30_000) else { continue };
        let (claim, name) = (&solved.certificate, format!("{sides:?} {convention:?}"));
        assert_eq!(walked(&sides, claim).verify(&Budget::new()).unwrap(), None, "{name}");
        assert!(claim.check(&Budget::new()).is_ok(), "{name}");

        let expected = table(&sides, convention, 3000);
        let from = rng.usize(..2000);
        let mut streamed = Vec::new();
        let visit = |letters: &[Letter]| {
            streamed.extend_from_slice(letters);
            Ok(())
        };
        solved.terms.stream(&from.into(), (3000 - from) as u64, visit).unwrap();
        assert_eq!(streamed, expected[from..], "{name}");
        let letter = expected[from];
        let earlier = UBig::from(expected[..from].iter().filter(|&&other| other == letter).count());
        assert_eq!(solved.terms.at(&from.into()), letter, "{name}");
        assert_eq!(solved.terms.count_below(letter, &from.into()), earlier, "{name}");
        assert_eq!(solved.terms.index_of(letter, &earlier), Some(from.into()), "{name}");

        solved_games += 1;
        with_loops += usize::from(
            claim.proof.lead.iter().chain(&claim.proof.cycle).any(|step| matches!(step, Step::Loop(_))),
        );
    }
    assert!(solved_games > 550 && with_loops > 30, "{solved_games} solved, {with_loops} with loops");
}

/// Changes one letter, length or count somewhere in the steps, or drops one of them.
fn tamper(steps: &mut Vec<Step>, rng: &mut Rng) {
    let number = rng.usize(..steps.len());
    let nudge = |length: &mut Linear, rng: &mut Rng| length.constant += [-2, -1, 1, 2][rng.usize(..4)];
    match (&mut steps[number], rng.u8(..5)) {
        (_, 0) => drop(steps.remove(number)),
        (Step::Write(block), 1 | 2) => nudge(&mut block.length, rng),
        (Step::Write(block), _) => {
            let mut word = block.word.to_vec();
            word[rng.usize(..block.word.len())] ^= 1;
            block.word = word.into();
        }
        (Step::Loop(inner), 1) => nudge(&mut inner.count, rng),
        (Step::Loop(inner), 2) => {
            let block = rng.usize(..inner.window.len());
            nudge(&mut inner.window[block].length, rng);
        }
        (Step::Loop(inner), _) => tamper(&mut inner.body, rng),
    }
}

#[test]
fn the_checker_passes_no_false_claim() {
    let mut rng = Rng::with_seed(2);
    let mut refused = 0;
    for _ in 0..200 {
        let (sides, convention) = random_game(&mut rng);
        let Some(Solved { certificate, .. }) = solved_within(wide(&sides), convention, 5000) else {
            continue;
        };
        for way in 0..12 {
            let (mut forged, mut sides) = (certificate.clone(), sides.clone());
            let scale = &certificate.scale.constant;
            match way {
                0 => {
                    forged.proof.cycle.extend(certificate.proof.cycle.clone());
                    forged.period = &forged.period + &forged.period;
                }
                1 => {
                    forged.proof.lead.extend(certificate.proof.cycle.clone());
                    forged.preperiod = &forged.preperiod + &forged.period;
                }
                2 => forged.convention.misere ^= true,
                3 => {
                    forged.sides[0][0].constant += scale;
                    sides[0][0] += u64::try_from(scale).unwrap();
                }
                4..8 => tamper(&mut forged.proof.lead, &mut rng),
                _ => tamper(&mut forged.proof.cycle, &mut rng),
            }
            // A changed proof may still be one, but only of what is true.
            for (preperiod, period) in [(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)] {
                let mut forged = forged.clone();
                forged.preperiod.constant += scale * preperiod;
                forged.period.constant += scale * period;
                match verdict(forged.check(&Budget::new())).unwrap() {
                    Ok(()) => assert_eq!(
                        walked(&sides, &forged).verify(&Budget::new()).unwrap(),
                        None,
                        "{forged:?}"
                    ),
                    Err(_) => refused += 1,
                }
            }
        }
    }
    assert!(refused > 8000, "{refused}");
}

/// The period of {n, 2n+1, 3n+1} is n(4n+3) for odd n, which a walk confirms at the small members.
#[test]
fn moves_on_both_sides_of_a_word_give_the_same_formula() {
    for n in [101, 1001, (1 << 62) + 1, (1 << 63) - 1, (1 << 64) - 1, (1 << 64) + 1, (1 << 126) + 1_u128]
        .map(UBig::from)
    {
        let moves = vec![n.clone(), 2_u8 * &n + 1_u8, 3_u8 * &n + 1_u8];
        let solved = solved_within(vec![moves], ORDINARY, 100_000).unwrap();
        assert_eq!((solved.preperiod, solved.period), (UBig::ZERO, (4_u8 * &n + 3_u8) * &n));
    }
    assert_eq!(
        Walked::of(vec![vec![101, 203, 304]], ORDINARY, 0, 101 * 407).verify(&Budget::new()).unwrap(),
        None
    );
}

#[test]
fn a_certificate_reads_back_and_an_unknown_key_is_refused() {
    let solved = solved_within(wide(&[vec![1001, 2003, 3004]]), ORDINARY, 100_000).unwrap();
    let certificate = Certificate::Proved(solved.certificate);
    let mut bytes = Vec::new();
    certificate.write(&mut bytes).unwrap();
    let json = String::from_utf8(bytes).unwrap();
    assert_eq!(Certificate::read(&json, "proof").unwrap(), certificate);
    for (extra, cause) in [(r#"{"start":"0","#, "unknown field"), (r#"{"period":"1","#, "duplicate field")] {
        let error = Certificate::read(&json.replacen('{', extra, 1), "proof").unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_sequence_is_written_in_powers() {
    let written =
        |moves: Vec<u64>| solved_within(wide(&[moves]), ORDINARY, 10_000).unwrap().written().unwrap();
    assert_eq!(written(vec![1000]), "(0^1000 1^1000)^inf");
    assert_eq!(written(vec![1000, 1001]), "(0^1000 1^1000 2)^inf");
}

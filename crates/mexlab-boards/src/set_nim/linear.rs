//! Lowering some stacks until they meet linear conditions, by Fourier-Motzkin elimination.

use std::collections::BTreeMap;

use mexlab_core::{
    IBig, UBig,
    ops::{DivEuclid, Gcd},
};

use crate::grid::Position;

/// The stacks times these factors, plus the constant, sum to at least 0.
type Condition = ([i64; 8], i64);

/// The same over the stacks that are still free, with only the strictest constant for each list of factors.
type System = BTreeMap<[i64; 8], IBig>;

/// The conditions of a chain such as `0 < a = b <= c+d`.
fn chain(text: &str) -> Vec<Condition> {
    let words: Vec<&str> = text.split_whitespace().collect();
    let times =
        |sum: &str, stack: usize| sum.bytes().filter(|&letter| letter == b'a' + stack as u8).count() as i64;
    let link = |words: &[&str]| {
        let rise: [i64; 8] = std::array::from_fn(|stack| times(words[2], stack) - times(words[0], stack));
        let fall = (words[1] == "=").then(|| (rise.map(|factor| -factor), 0));
        fall.into_iter().chain([(rise, -i64::from(words[1] == "<"))])
    };
    words.windows(3).step_by(2).flat_map(link).collect()
}

/// Each way to meet all clauses, with the first of `stacks` stacks a minimum. A clause lists its ways with `or`.
pub(super) fn cases(clauses: &[&str], stacks: usize) -> Vec<Vec<Condition>> {
    let least = ('b'..).take(stacks - 1).flat_map(|other| chain(&format!("a <= {other}"))).collect();
    clauses.iter().fold(vec![least], |cases: Vec<Vec<Condition>>, clause| {
        let ways = clause.split(" or ").map(|way| way.split(',').flat_map(chain).collect::<Vec<_>>());
        ways.flat_map(|way| cases.iter().map(move |case| [case.clone(), way.clone()].concat())).collect()
    })
}

/// Adds a condition, rounded to the integers that meet it. None if nothing can.
fn require(system: &mut System, factors: [i64; 8], constant: IBig) -> Option<()> {
    let sizes = factors.iter().map(|factor| factor.unsigned_abs()).filter(|&size| size > 0);
    let Some(common) = sizes.reduce(Gcd::gcd) else { return (constant >= IBig::ZERO).then_some(()) };
    let constant = constant.div_euclid(IBig::from(common));
    let known =
        system.entry(factors.map(|factor| factor / common as i64)).or_insert_with(|| constant.clone());
    *known = constant.min(known.clone());
    Some(())
}

/// A position that meets `case`, and differs from `from` only by being lower on stacks of `set`.
pub(super) fn lowered(case: &[Condition], from: &[UBig], set: &[usize]) -> Option<Position> {
    let mut system = System::new();
    for (factors, constant) in case {
        let fixed = (0..from.len()).filter(|stack| !set.contains(stack));
        let constant = fixed.map(|stack| IBig::from(factors[stack]) * &from[stack]).sum::<IBig>() + constant;
        require(
            &mut system,
            std::array::from_fn(|stack| if set.contains(&stack) { factors[stack] } else { 0 }),
            constant,
        )?;
    }
    for &stack in set {
        let unit = |sign: i64| std::array::from_fn(|other| if other == stack { sign } else { 0 });
        require(&mut system, unit(1), IBig::ZERO)?;
        require(&mut system, unit(-1), from[stack].clone().into())?;
    }
    let mut layers = Vec::new();
    for &stack in set {
        let (bounds, mut rest): (System, System) =
            system.into_iter().partition(|(factors, _)| factors[stack] != 0);
        for (below, low) in bounds.iter().filter(|(factors, _)| factors[stack] > 0) {
            for (above, high) in bounds.iter().filter(|(factors, _)| factors[stack] < 0) {
                let (p, q) = (-above[stack], below[stack]);
                require(
                    &mut rest,
                    std::array::from_fn(|other| p * below[other] + q * above[other]),
                    p * low + q * high,
                )?;
            }
        }
        layers.push((stack, bounds));
        system = rest;
    }
    let mut option = from.to_vec();
    assign(&layers, &mut option).then_some(option)
}

/// Gives the stacks their sizes, from the last eliminated to the first. Elimination is exact only over the
/// fractions, so a few sizes at each end of a range are tried.
fn assign(layers: &[(usize, System)], option: &mut [UBig]) -> bool {
    let Some((&(stack, ref bounds), earlier)) = layers.split_last() else { return true };
    option[stack] = UBig::ZERO;
    let limits = |sign: i64| {
        let option = &*option;
        bounds.iter().filter(move |(factors, _)| factors[stack].signum() == sign).map(
            move |(factors, constant)| {
                let slack =
                    option.iter().zip(factors).map(|(size, &factor)| IBig::from(factor) * size).sum::<IBig>()
                        + constant;
                slack.div_euclid(IBig::from(factors[stack].abs())) * -sign
            },
        )
    };
    let (low, high) = (limits(1).max().unwrap_or_default(), limits(-1).min().unwrap_or_default());
    let sizes = (0..3)
        .flat_map(|step| [&high - step, &low + step])
        .filter(|size: &IBig| low <= *size && *size <= high);
    sizes.filter_map(|size| UBig::try_from(size).ok()).any(|size| {
        option[stack] = size;
        assign(earlier, option)
    })
}

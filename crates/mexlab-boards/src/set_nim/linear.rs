//! Lowering some stacks until they meet linear conditions, by Fourier-Motzkin elimination.

use mexlab_core::{
    IBig, UBig,
    inequalities::{Inequality, System},
    ops::DivEuclid,
};

use crate::grid::Position;

/// The stacks times these factors, plus the constant, sum to at least 0.
type Condition = ([i64; 8], i64);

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

/// A position that meets `case`, and differs from `from` only by being lower on stacks of `set`.
pub(super) fn lowered(case: &[Condition], from: &[UBig], set: &[usize]) -> Option<Position> {
    let mut system = System::new();
    for (factors, constant) in case {
        let fixed = (0..from.len()).filter(|stack| !set.contains(stack));
        let constant = fixed.map(|stack| IBig::from(factors[stack]) * &from[stack]).sum::<IBig>() + constant;
        let free: [i64; 8] =
            std::array::from_fn(|stack| if set.contains(&stack) { factors[stack] } else { 0 });
        system.require(&free, constant);
        if system.is_contradictory() {
            return None;
        }
    }
    for &stack in set {
        let unit =
            |sign: i64| -> [i64; 8] { std::array::from_fn(|other| if other == stack { sign } else { 0 }) };
        system.require(&unit(1), 0);
        system.require(&unit(-1), from[stack].clone());
    }
    let mut layers = Vec::new();
    for &stack in set {
        layers.push((stack, system.eliminate(stack, usize::MAX)));
        if system.is_contradictory() {
            return None;
        }
    }
    let mut option = from.to_vec();
    assign(&layers, &mut option).then_some(option)
}

/// Gives the stacks their sizes, from the last eliminated to the first. Elimination is exact only over the
/// fractions, so a few sizes at each end of a range are tried.
fn assign(layers: &[(usize, Vec<Inequality>)], option: &mut [UBig]) -> bool {
    let Some((&(stack, ref bounds), earlier)) = layers.split_last() else { return true };
    option[stack] = UBig::ZERO;
    let limits = |sign: i64| {
        let option = &*option;
        bounds.iter().filter(move |bound| bound.factors[stack].signum() == sign).map(
            move |Inequality { factors, constant }| {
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

//! `deadend`: the order, sums and factorisations of Left dead ends.

use std::cmp::Ordering;

use mexlab_core::{Claim, Error, Facts, Result};
use mexlab_values::dead_end::{End, Ends};

use super::Command;
use crate::{Options, Report, flags::Flag};

const DAY: Flag = Flag::valued("day", "D", "The census of all ends born by day D, up to 5");
const BESIDE: Flag = Flag::valued("beside", "GAME", "The misère outcome beside this game, such as '{0|*}'");

pub(super) const COMMANDS: &[Command] = &[Command {
    name: "deadend",
    about: "Compare, add and factorise Left dead ends in misère play",
    operands: &[
        ("[END]", "Such as 3, W4, '{0,2}' or 'W4 + 2'"),
        ("[OTHER]", "A second end: the two are compared, and then added"),
    ],
    flags: &[&DAY, &BESIDE],
    examples: &["mexlab deadend 'W4 + 2'", "mexlab deadend 1 W2", "mexlab deadend --day 3"],
    run: |operands, options| {
        let (mut ends, mut facts) = (Ends::new(options.budget()), Facts::new());
        let done = match options.read(&DAY, |typed| typed.bounded("the day", 0, 5))? {
            Some(day) if operands.is_empty() && !options.has(&BESIDE) => {
                census(&mut ends, day as usize, &mut facts)
            }
            None if !operands.is_empty() => describe(&mut ends, operands, options, &mut facts),
            _ => Err(Error::input("give an end, or else --day on its own")),
        };
        let claim = done
            .map(|()| Claim::proved("canonical-form"))
            .or_else(|error| Claim::stopped("canonical-form", error))?;
        Ok(Report::new(claim, facts))
    },
}];

fn texts(ends: &Ends, list: &[End]) -> Vec<String> {
    list.iter().map(|&end| ends.text(end)).collect()
}

fn census(ends: &mut Ends, day: usize, facts: &mut Facts) -> Result<()> {
    let census = ends.census(day)?;
    let by_birthday = |list: &[End]| {
        Vec::from_iter((0..=day).map(|day| list.iter().filter(|&&end| ends.birthday(end) == day).count()))
    };
    *facts = Facts::new()
        .with("ends", census.ends.len())
        .with("atoms", census.atoms.len())
        .with("ends_by_birthday", by_birthday(&census.ends))
        .with("atoms_by_birthday", by_birthday(&census.atoms))
        .with("unique_factorisation", census.ambiguous.is_empty())
        .with("forms", texts(ends, &census.ends))
        .with("atom_forms", texts(ends, &census.atoms));
    Ok(())
}

fn describe(ends: &mut Ends, operands: &[&str], options: &Options, facts: &mut Facts) -> Result<()> {
    let read = |typed: &&str| options.operand(typed).text().inline_or_file(|text| ends.read(text));
    let parts = operands.iter().map(read).collect::<Result<Vec<_>>>()?;
    let mut end = parts[0];
    if let [first, second] = parts[..] {
        let (symbol, words) = match ends.compare(first, second)? {
            Some(Ordering::Equal) => ("=", "equal"),
            Some(Ordering::Greater) => (">", "the first is greater"),
            Some(Ordering::Less) => ("<", "the first is less"),
            None => ("||", "incomparable"),
        };
        end = ends.add(first, second)?;
        *facts = Facts::new().with("relation", symbol).shown_as(format!("{symbol} ({words})"));
    }
    *facts = std::mem::take(facts)
        .with("value", ends.text(end))
        .with_some("misere_outcome", options.read(&BESIDE, |game| ends.outcome_beside(end, game))?)
        .with("terminal_lengths", ends.terminal_lengths(end))
        .with("race", ends.race(end))
        .with("birthday", ends.birthday(end))
        .with("flexibility", ends.flexibility(end));
    let (divisors, factorisations) = (ends.divisors(end)?, ends.factorisations(end)?);
    let factorisations: Vec<Vec<String>> = factorisations.iter().map(|atoms| texts(ends, atoms)).collect();
    let sum =
        |atoms: &Vec<String>| if atoms.is_empty() { "the empty sum".to_owned() } else { atoms.join(" + ") };
    let lines: Vec<String> = factorisations.iter().map(sum).collect();
    *facts = std::mem::take(facts)
        .with("atom", ends.is_atom(end)?)
        .with("factorisations", factorisations)
        .shown_as(lines.join("\n"))
        .with("divisor_count", divisors.len())
        .with("divisors", texts(ends, &divisors));
    Ok(())
}

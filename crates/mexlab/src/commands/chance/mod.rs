//! `chance`: games of coins and mixed strategies.

mod counters;
mod minmax;
mod multiplication;
mod parrondo;
mod race;

use std::{fmt::Display, ops::RangeInclusive};

use mexlab_chance::{
    number::Number,
    sampler::{Estimate, Sampler},
};
use mexlab_core::{Claim, Datum, Facts, Fraction, Result, Text};
use mexlab_plot::{Axis, Figure, Panel, Series};

use super::Command;
use crate::{
    Options, Report,
    flags::{Flag, PLOT},
};

pub(super) const COMMANDS: &[Command] =
    &[parrondo::COMMAND, race::COMMAND, counters::COMMAND, minmax::COMMAND, multiplication::COMMAND];

const EXACT: Flag = Flag::switch("exact", "Give the exact fraction, even where that is slow");
const LAW: Flag = Flag::switch("law", "Also give the law of the number of throws needed");

/// Runs `work`, which fills in the report as it learns, so that a stop loses nothing.
fn answer(method: &'static str, work: impl FnOnce(&mut Report) -> Result<()>) -> Result<Report> {
    let mut report = Report::new(Claim::proved(method), Facts::new());
    if let Err(error) = work(&mut report) {
        report.claim = Claim::stopped(report.claim.method, error)?;
    }
    Ok(report)
}

fn learn(report: &mut Report, facts: Facts) {
    report.facts = std::mem::take(&mut report.facts).and(facts);
}

/// Gives the report a chart, if a plot was asked for.
fn chart(report: &mut Report, options: &Options, title: &str, [x, y]: [Axis; 2], series: Vec<Series>) {
    report.figure = options.has(&PLOT).then(|| Figure::new(title, [Panel::chart(x, y, series)]));
}

fn count(options: &Options, flag: &Flag, range: RangeInclusive<u64>) -> Result<Option<u64>> {
    options.read(flag, |typed| typed.bounded("the number", *range.start(), *range.end()))
}

fn sampler(options: &Options, samples: &Flag, usual: u64) -> Result<Sampler> {
    Ok(Sampler { samples: count(options, samples, 2..=1 << 40)?.unwrap_or(usual), seed: options.seed()? })
}

fn fraction(value: &Fraction) -> Datum {
    value.clone().into()
}

fn real(key: &'static str, value: f64) -> Facts {
    let wording =
        if value != 0.0 && value.abs() < 1e-5 { format!("{value:.3e}") } else { format!("{value:.9}") };
    Facts::new().with(key, value).shown_as(wording)
}

/// A bound, which a person sees rounded up.
fn small(key: &'static str, value: f64) -> Facts {
    let unit = 10_f64.powf(value.log10().floor() - 1.0);
    let shown = (value / unit - 1e-6).ceil() * unit;
    Facts::new().with(key, value).shown_as(format!("{shown:.1e}")).hidden_if(value == 0.0)
}

/// A fraction, which a person sees with its decimal value.
fn exact(key: &'static str, value: &Fraction) -> Facts {
    Facts::new().with(key, fraction(value)).shown_as(match value.to_string() {
        whole if value.is_int() => whole,
        short if short.len() <= 44 => format!("{short} = {:.9}", value.near()),
        _ => format!("{:.9}; --json gives the fraction", value.near()),
    })
}

fn estimate(key: &'static str, estimate: Estimate) -> Facts {
    let error = estimate.standard_error;
    let facts = Facts::new().with(key, estimate.mean).shown_as(format!("{:.6}", estimate.mean));
    facts.with("standard_error", error).shown_as(format!("{error:.6}"))
}

fn drawn(samples: usize, sampler: Sampler) -> Facts {
    Facts::new().with("samples", samples).with("seed", sampler.seed)
}

/// A list that a person sees as one line for each of its first items.
fn listing(key: &'static str, items: impl IntoIterator<Item = (Datum, String)>) -> Facts {
    const SHOWN: usize = 24;
    let (data, mut lines): (Vec<Datum>, Vec<String>) = items.into_iter().unzip();
    if lines.len() > SHOWN {
        lines.truncate(SHOWN / 2);
        lines.push(format!("... {} items; --json gives all", data.len()));
    }
    Facts::new().with(key, data).shown_as(lines.join("\n"))
}

fn pair(first: impl Into<Datum>, second: impl Into<Datum>) -> Datum {
    Datum::List(vec![first.into(), second.into()])
}

fn law(key: &'static str, terms: &[(impl Into<Datum> + Display + Clone, f64)]) -> Facts {
    listing(key, terms.iter().map(|(at, chance)| (pair(at.clone(), *chance), format!("{at}: {chance:.9}"))))
}

fn mixed(key: &'static str, strategy: &[(impl Into<Datum> + Clone, Fraction)]) -> Facts {
    let choices = strategy.iter().map(|(choice, weight)| pair(choice.clone(), fraction(weight)));
    let named = strategy.iter().map(|(choice, weight)| {
        format!("{}: {weight}", Datum::list([choice.clone()])).replace(' ', "\u{a0}")
    });
    let mut wording = Vec::from_iter(named.take(12).map(|mut choice| {
        if choice.len() > 60 {
            choice = format!("{}...", &choice[..choice.floor_char_boundary(57)]);
        }
        choice
    }));
    if strategy.len() > wording.len() || wording.iter().any(|choice| choice.ends_with("...")) {
        wording.push(format!("... {} choices; --json gives all", strategy.len()));
    }
    Facts::new().with(key, Datum::list(choices)).shown_as(wording.join(", "))
}

/// Reads 0s and 1s, joined or parted, with `#` comments.
fn read_bits(typed: Text) -> Result<Vec<bool>> {
    let mut bits = Vec::new();
    for line in typed.content_lines() {
        for (at, letter) in line.as_str().char_indices() {
            match letter {
                '0' | '1' => bits.push(letter == '1'),
                ' ' | ',' | ';' | '[' | ']' | '(' | ')' | '"' | '\'' | '/' | '|' => {}
                _ => {
                    return Err(line
                        .slice(at..at + letter.len_utf8())
                        .error(format!("expected 0 or 1, not `{letter}`")));
                }
            }
        }
    }
    Ok(bits)
}

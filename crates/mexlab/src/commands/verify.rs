//! `verify`: checking a certificate.

use mexlab_core::{Claim, Facts, Result};
use mexlab_heaps::certificate::Certificate;

use super::Command;
use crate::{Options, Report};

pub(super) const COMMANDS: &[Command] = &[Command {
    name: "verify",
    about: "Check a certificate with plain code that shares nothing with the solver",
    operands: &[("FILE", "A file written by `solve --certificate`, or - for standard input")],
    flags: &[],
    examples: &["mexlab solve 1,8,31,38,39 --certificate proof.json", "mexlab verify proof.json"],
    run: verify,
}];

fn verify(operands: &[&str], options: &Options) -> Result<Report> {
    let certificate = Certificate::load(operands[0].as_ref())?;
    let (claim, flaw) = match certificate.verify(options.budget()) {
        Ok(flaw) => (Claim::proved("plain-walk"), Some(flaw)),
        Err(error) => (Claim::stopped("plain-walk", error)?, None),
    };
    let valid = flaw.map(|flaw| flaw.is_none());
    let facts =
        Facts::new()
            .with("valid", valid)
            .shown_as(valid.map_or("not known", |valid| {
                if valid { "yes: both numbers are right and least" } else { "no" }
            }))
            .with_some("flaw", flaw.flatten().map(|flaw| flaw.to_string()))
            .with("ruleset", certificate.ruleset())
            .with("misere", certificate.misere)
            .hidden_if(!certificate.misere)
            .with_some("start", Some(certificate.start.clone()).filter(|start| !start.is_empty()))
            .with("sequence", certificate.sequence.to_string())
            .with("period", certificate.period)
            .with("preperiod", certificate.preperiod);
    Ok(Report { passed: valid != Some(false), ..Report::new(claim, facts) })
}

//! `survey`.

use super::Command;
use crate::survey;

pub(super) const COMMANDS: &[Command] = &[Command {
    name: "survey",
    about: "Solve a whole family of rulesets: records, conjectures and maps",
    operands: &[("TEMPLATE", "A ruleset with variables, such as a,b,c or a,b:c,d, or subsets")],
    flags: survey::FLAGS,
    examples: &[
        "mexlab survey a,b,c --max 50 --check ward",
        "mexlab survey subsets --max 12 --outcomes --top 3",
        "mexlab survey 7,9:c,d --max 60 --plot classes.png",
    ],
    run: |operands, options| survey(operands[0], options),
}];

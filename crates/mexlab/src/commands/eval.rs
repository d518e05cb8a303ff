//! `eval`: the calculator of game values.

use mexlab_core::Error;

use super::Command;
use crate::calculator;

pub(super) const COMMANDS: &[Command] = &[Command {
    name: "eval",
    about: "Calculate with game values and heaps; with no expression, a prompt",
    operands: &[("[EXPRESSION]...", "A sum or comparison such as '{1|0} + sub(1,2:1,3)[9]', or @FILE")],
    flags: calculator::FLAGS,
    examples: &[
        "mexlab eval '{3||2*|1*}'",
        "mexlab eval 'sub(1,2:1,3)[10] + fox[100] - ^3'",
        "mexlab eval 'tiny(2) < ^'",
    ],
    run: |operands, options| match operands {
        [] => Err(Error::input("the expression is missing")),
        _ => calculator::eval(&operands.join(" "), options),
    },
}];

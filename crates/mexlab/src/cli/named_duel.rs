//! `play --interactive` for games whose positions are text and whose moves have names.

use std::io::{self, Write};

use mexlab_core::{Datum, Error, Outcome, Result, Source, Text};

use super::{failure, progress::Meter, prompt::Prompt};
use crate::{
    Moves, Options, play,
    ruleset::{Narrator, Ruleset},
};

pub(super) fn run(
    game: &dyn Ruleset,
    narrator: &dyn Narrator,
    start: &[&str],
    options: &Options,
    meter: &Meter,
) -> Result<()> {
    if start.contains(&"-") {
        return Err(
            Error::input("standard input is needed for your moves").with_help("give the position as @FILE")
        );
    }
    let (mut position, verb) = (Vec::from_iter(start.iter().map(|&part| part.to_owned())), narrator.verb());
    let (mut prompt, mut out, mut users_turn) = (Prompt::new()?, io::stdout(), true);
    for turn in 0.. {
        let sources: Vec<Source> = position.iter().map(|part| Source::new(part)).collect();
        let parts: Vec<Text> = sources.iter().map(Source::text).collect();
        let best = || winning(game, &parts, options).inspect(|_| meter.clear());
        if turn == 0 {
            best()?;
            writeln!(out, "You move first in {game}.\nType what you {verb}, or `hint` or `quit`.")?;
        }
        let Some(any) = narrator.any_move(&parts)? else { break };
        let (reached, again) = if users_turn {
            loop {
                let Some(line) = prompt.line(&format!("{} > ", position.join(" ")))? else { return Ok(()) };
                if line.trim() == "hint" {
                    let hint =
                        best()?.map(|name| format!("{}{} {name}.", verb[..1].to_uppercase(), &verb[1..]));
                    writeln!(out, "{}", hint.as_deref().unwrap_or("Every move loses against best play."))?;
                    continue;
                }
                match narrator.after(&parts, Source::new(line.trim().trim_start_matches(verb)).text()) {
                    Ok(next) => break next,
                    Err(error) => failure::show(&error),
                }
            }
        } else {
            let name = best()?.unwrap_or(any);
            writeln!(out, "I {verb} {name}.")?;
            narrator.after(&parts, Source::new(&name).text())?
        };
        if again {
            writeln!(out, "{} again.", if users_turn { "You move" } else { "I move" })?;
        }
        (position, users_turn) = (reached, users_turn == again);
    }
    Ok(writeln!(out, "{}", if users_turn { "You have no move: I win." } else { "I have no move: you win." })?)
}

/// The name of a winning move, if there is one.
fn winning(game: &dyn Ruleset, position: &[Text], options: &Options) -> Result<Option<String>> {
    let options = options.clone().outcomes().within(options.budget().renewed());
    let verdict = play::decide(game, position, &options)?;
    let names = match (verdict.details.get("removed"), &verdict.moves) {
        (Some(Datum::List(names)), _) | (None, Moves::Impartial(names)) => &names[..],
        _ => &[],
    };
    match names.first() {
        None if verdict.outcome != Some(Outcome::P) => {
            Err(Error::budget(verdict.claim.note.unwrap_or("no winning move was found".to_owned())))
        }
        name => Ok(name.map(Datum::to_string)),
    }
}

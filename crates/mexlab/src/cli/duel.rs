//! `play --interactive`: the user, as Left and moving first, against best play.

mod table;

use std::io::{self, Write};

use mexlab_core::{Error, Player, Result};

use self::table::{Heaps, Named, Table};
use super::{failure, progress::Meter, prompt::Prompt};
use crate::{
    Options,
    commands::{ruleset, verbs::PLAY_FLAGS},
};

pub(super) fn run(ruleset: &str, position: &[&str], options: &Options, meter: &Meter) -> Result<()> {
    let game = ruleset::build(ruleset, "play", PLAY_FLAGS, options)?;
    let mut table: Box<dyn Table> = match (&game.narrator, &game.referee) {
        (Some(narrator), _) => Box::new(Named::new(&game, &**narrator, position, options)?),
        (None, Some(referee)) => Box::new(Heaps::new(&game, referee, position, options)?),
        (None, None) => {
            return Err(Error::input(format!("{} cannot be played interactively", game.label.name)));
        }
    };
    let (mut prompt, mut out) = (Prompt::new()?, io::stdout());
    let best = |table: &dyn Table, mover| table.winning_move(mover).inspect(|_| meter.clear());
    // A position that cannot be decided is refused before the game begins.
    best(&*table, Player::Left)?;
    writeln!(out, "You move first in {}.\n{}", game.label.name, table.instructions())?;

    let mut mover = Player::Left;
    while let Some(any) = table.any_move(mover)? {
        let moves_again = if mover == Player::Right {
            let chosen = best(&*table, mover)?.unwrap_or(any);
            writeln!(out, "I {} {chosen}.", table.verb())?;
            table.make(&chosen, mover)?
        } else {
            let Some(line) = prompt.line(&format!("{} > ", table.position()))? else { return Ok(()) };
            if line.trim() == "hint" {
                let (initial, rest) = table.verb().split_at(1);
                let hint =
                    best(&*table, mover)?.map(|name| format!("{}{rest} {name}.", initial.to_uppercase()));
                writeln!(out, "{}", hint.as_deref().unwrap_or("Every move loses against best play."))?;
                continue;
            }
            match table.make(line.trim(), mover) {
                Ok(moves_again) => moves_again,
                Err(error) => {
                    failure::show(&error);
                    continue;
                }
            }
        };
        if moves_again {
            writeln!(out, "{} move again.", pronoun(mover))?;
        } else {
            mover = mover.opponent();
        }
    }
    let winner = if game.label.misere { mover } else { mover.opponent() };
    Ok(writeln!(
        out,
        "{} have no move: {} win.",
        pronoun(mover),
        if winner == Player::Left { "you" } else { "I" }
    )?)
}

fn pronoun(player: Player) -> &'static str {
    if player == Player::Left { "You" } else { "I" }
}

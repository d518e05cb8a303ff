//! `play --interactive`: the user, as Left and moving first, against best play.

use std::io::{self, Write};

use mexlab_core::{Datum, Error, IBig, Player, Result, Source, Status, Text, UBig};
use mexlab_heaps::sum;

use super::{failure, progress::Meter, prompt::Prompt};
use crate::{Moves, Options, flags::MISERE, play, registry, ruleset::Ruleset};

type Position = Vec<UBig>;

const HOW: &str = "Type the position that you move to, or `take K`, `take K from HEAP`, `hint` or `quit`.";

struct Duel<'a> {
    game: &'a dyn Ruleset,
    options: &'a Options,
    meter: &'a Meter,
}

pub(super) fn run(ruleset: &str, position: &[&str], options: &Options, meter: &Meter) -> Result<()> {
    let game = registry::build(ruleset, "play", play::FLAGS, options)?;
    if let Some(narrator) = game.as_narrator() {
        return super::named_duel::run(&*game, narrator, position, options, meter);
    }
    let sources: Vec<Source> = position.iter().map(|part| Source::new(part)).collect();
    let duel = Duel { game: &*game, options, meter };
    if game.as_referee().is_none() && game.as_heap().is_none() {
        return Err(Error::input(format!("{game} cannot be played interactively")));
    }
    let mut position = play::heaps(&sources.iter().map(Source::text).collect::<Vec<_>>())?;
    let (mut prompt, mut out) = (Prompt::new()?, io::stdout());
    duel.winning(&position, Player::Left)?;
    writeln!(out, "You move first in {game}.\n{HOW}")?;
    for mover in [Player::Left, Player::Right].into_iter().cycle() {
        let legal = duel.legal(&position, mover)?;
        let Some(any) = legal.first() else {
            let stuck = if mover == Player::Left { "You have no move" } else { "I have no move" };
            let user_wins = (mover == Player::Right) != options.has(&MISERE);
            return Ok(writeln!(out, "{stuck}: {}.", if user_wins { "you win" } else { "I win" })?);
        };
        if mover == Player::Right {
            position = duel.winning(&position, mover)?.unwrap_or_else(|| any.clone());
            writeln!(out, "I move to {}.", shown(&position))?;
            continue;
        }
        position = loop {
            let Some(line) = prompt.line(&format!("{} > ", shown(&position)))? else { return Ok(()) };
            if line.trim() == "hint" {
                let hint = duel.winning(&position, mover)?.map(|best| format!("Move to {}.", shown(&best)));
                writeln!(out, "{}", hint.as_deref().unwrap_or("Every move loses against best play."))?;
                continue;
            }
            match chosen(Source::new(&line).text(), &position, &legal) {
                Ok(next) => break next,
                Err(error) => failure::show(&error),
            }
        };
    }
    Ok(())
}

impl Duel<'_> {
    fn legal(&self, position: &[UBig], mover: Player) -> Result<Vec<Position>> {
        let budget = self.options.budget().renewed();
        match (self.game.as_referee(), self.game.as_heap()) {
            (Some(referee), _) => referee.options(position, mover, &budget),
            (None, Some(game)) => {
                Ok(sum::moves(game, position, &budget)?.iter().map(|m| m.apply(position)).collect())
            }
            (None, None) => Ok(Vec::new()),
        }
    }

    /// A winning move, if there is one.
    fn winning(&self, position: &[UBig], mover: Player) -> Result<Option<Position>> {
        let options = self.options.clone().within(self.options.budget().renewed());
        let verdict = play::decide(self.game, &[Source::new(&shown(position)).text()], &options)?;
        self.meter.clear();
        let moves = match verdict.moves {
            Moves::Impartial(moves) => moves,
            Moves::Partizan { left, right } => {
                if mover == Player::Left {
                    left
                } else {
                    right
                }
            }
            Moves::Unknown => Vec::new(),
        };
        if verdict.claim.status == Status::Unknown {
            return Err(Error::budget(verdict.claim.note.unwrap_or_default()));
        }
        let heap = |part: &Datum| UBig::try_from(part.as_integer()?.clone()).ok();
        Ok(moves.first().and_then(|best| best.as_list()?.iter().map(heap).collect()))
    }
}

fn shown(position: &[UBig]) -> String {
    if position.is_empty() {
        "0".to_owned()
    } else {
        position.iter().map(UBig::to_string).collect::<Vec<_>>().join(" ")
    }
}

/// The legal move that the user's line describes.
fn chosen(line: Text, position: &[UBig], legal: &[Position]) -> Result<Position> {
    let wanted = if line.as_str().starts_with("take") {
        let (amount, heap) = match (line.as_str().find("from"), position) {
            (Some(at), _) => (line.slice(4..at), line.skip(at + 4).natural("a heap")?),
            (None, [only]) => (line.skip(4), only.clone()),
            (None, _) => return Err(line.error("say which heap, by its size: take K from HEAP")),
        };
        let at = position
            .iter()
            .position(|size| *size == heap)
            .ok_or_else(|| line.error(format!("no heap has {heap} tokens")))?;
        let left = UBig::try_from(IBig::from(heap) - amount.trim().positive("a move")?);
        let left = left.map_err(|_| amount.trim().error("the heap is smaller than that"))?;
        [&position[..at], &[left], &position[at + 1..]].concat()
    } else {
        line.sequence("a heap")?
    };
    // An emptied heap may be written as 0 or left out.
    let tokens =
        |position: &[UBig]| position.iter().filter(|heap| !heap.is_zero()).cloned().collect::<Vec<_>>();
    let exact = legal.iter().find(|option| **option == wanted);
    let loose =
        || legal.iter().find(|option| option.len() != wanted.len() && tokens(option) == tokens(&wanted));
    exact.or_else(loose).cloned().ok_or_else(|| {
        let some: Vec<String> = legal.iter().take(8).map(|option| shown(option)).collect();
        let more = if legal.len() > some.len() { ", ..." } else { "" };
        line.error("that is not a legal move").with_help(format!("you can move to {}{more}", some.join(", ")))
    })
}

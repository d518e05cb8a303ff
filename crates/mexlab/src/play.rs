//! The verb `play`: the winner of a position, and the winning moves.

use mexlab_core::{Claim, Datum, Error, Facts, Known, Outcome, Result, Source, Text, UBig, units::abridged};
use mexlab_heaps::sum::{self, Addition, HeapGame, Judgement, Move};

use crate::{
    Options, Report,
    flags::{Flag, OUTCOMES},
    registry,
    ruleset::Ruleset,
    solve::with_conventions,
};

pub(crate) const FLAGS: &[&Flag] = &[&OUTCOMES];

/// The terminal shows no more winning moves than this.
pub(crate) const MOVES_SHOWN: usize = 12;
/// The most heaps in a sum.
const MOST_HEAPS: usize = 1_000_000;

/// The winning moves, each as the position that it reaches.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Moves {
    /// They were not found.
    Unknown,
    /// Those of whoever moves.
    Impartial(Vec<Datum>),
    /// Those of each player, moving first.
    Partizan {
        /// Left's.
        left: Vec<Datum>,
        /// Right's.
        right: Vec<Datum>,
    },
}

/// The answer of [`play`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// The ruleset, written so that it reads back.
    pub ruleset: String,
    /// The position, as it was understood.
    pub position: Datum,
    /// The grounds of the answer.
    pub claim: Claim,
    /// Who wins. None if the budget ran out, or the game is played for points.
    pub outcome: Option<Outcome>,
    /// The nim-value, score or game value, or null where there is none or it was not needed.
    pub value: Datum,
    /// The winning moves.
    pub moves: Moves,
    /// False when there were too many winning moves to list them all.
    pub all_moves: bool,
    /// What else is known of this kind of game, under the keys that `--json` prints.
    pub details: Facts,
    /// The moves in words, in the same order, where the positions alone would be hard to read. Left's come first.
    pub(crate) wording: Vec<String>,
}

impl Verdict {
    /// A verdict with nothing decided yet.
    pub(crate) fn new(claim: Claim, position: impl Into<Datum>) -> Self {
        Self {
            ruleset: String::new(),
            position: position.into(),
            claim,
            outcome: None,
            value: Datum::Null,
            moves: Moves::Unknown,
            all_moves: true,
            details: Facts::new(),
            wording: Vec::new(),
        }
    }
}

/// Decides a position. Several heaps of a one-heap game are a sum.
pub fn play<T: ToString>(
    ruleset: &str,
    position: impl IntoIterator<Item = T>,
    options: &Options,
) -> Result<Verdict> {
    let game = registry::build(ruleset, "play", FLAGS, options)?;
    let sources: Vec<Source> = position.into_iter().map(|part| Source::new(&part.to_string())).collect();
    decide(&*game, &sources.iter().map(Source::text).collect::<Vec<_>>(), options)
}

pub(crate) fn decide(game: &dyn Ruleset, position: &[Text], options: &Options) -> Result<Verdict> {
    let verdict = match (game.as_play(), game.as_heap()) {
        (Some(player), _) => player.play(position, options),
        (None, Some(heap_game)) => of_sum(heap_game, &heaps(position)?, options),
        (None, None) => Err(registry::unsupported(game, "play")),
    };
    let typed = || Datum::list(position.iter().map(|part| part.as_str()));
    let verdict =
        verdict.or_else(|error| Claim::stopped("search", error).map(|claim| Verdict::new(claim, typed())))?;
    Ok(Verdict { ruleset: game.to_string(), details: with_conventions(verdict.details, options), ..verdict })
}

/// Reads heaps given one to an argument, or as a list such as `(3, 5, 8)`.
pub(crate) fn heaps(position: &[Text]) -> Result<Vec<UBig>> {
    let mut heaps = Vec::new();
    for part in position {
        heaps.extend(part.sequence("a heap")?);
        if heaps.len() > MOST_HEAPS {
            return Err(part.error("the position is past the limit of a million heaps"));
        }
    }
    if heaps.is_empty() {
        return Err(Error::input("the position is missing").with_help("give the size of each heap"));
    }
    Ok(heaps)
}

/// The verdict on a sum of heaps of an impartial game.
pub(crate) fn of_sum(game: &dyn HeapGame, heaps: &[UBig], options: &Options) -> Result<Verdict> {
    of_judgement(sum::judge(game, heaps, options.has(&OUTCOMES), options.budget()), heaps, options)
}

/// The same for a subtraction game with a wall, whose misère sums follow from the game under `normal` play.
pub(crate) fn of_tame_sum(
    game: &dyn HeapGame,
    normal: &dyn HeapGame,
    heaps: &[UBig],
    options: &Options,
) -> Result<Verdict> {
    if game.addition() == Addition::Xor || heaps.len() == 1 && options.has(&OUTCOMES) {
        return of_sum(game, heaps, options);
    }
    of_judgement(sum::judge_tame(normal, heaps, options.budget()), heaps, options)
}

/// The same for a game that judges its sums in a way of its own.
pub(crate) fn of_judgement(
    judged: Result<Known<Judgement>>,
    heaps: &[UBig],
    options: &Options,
) -> Result<Verdict> {
    let known = match judged {
        Ok(known) => known,
        Err(error) => return Ok(Verdict::new(Claim::stopped("search", error)?, heaps.to_vec())),
    };
    let judgement = known.value;
    let bytes = judgement.moves.len() as f64
        * heaps.iter().map(|heap| 48 + 8 * heap.as_words().len()).sum::<usize>() as f64;
    options.budget().admit(bytes, "the list of winning moves")?;
    let several = judgement.heap_values.len() > 1;
    Ok(Verdict {
        outcome: Some(Outcome::impartial(judgement.losing)),
        value: judgement.value.into(),
        moves: Moves::Impartial(judgement.moves.iter().map(|option| option.apply(heaps).into()).collect()),
        wording: judgement.moves.iter().take(MOVES_SHOWN).map(|option| in_words(option, heaps)).collect(),
        details: Facts::new().with("heap_values", judgement.heap_values).hidden_if(!several),
        ..Verdict::new(known.claim, heaps.to_vec())
    })
}

pub(crate) fn in_words(option: &Move, heaps: &[UBig]) -> String {
    let from = &heaps[option.heap];
    let left: UBig = option.leaves.iter().sum();
    let leaves: Vec<String> = option.leaves.iter().map(abridged).collect();
    let place = if heaps.len() > 1 { format!("heap {}: ", option.heap + 1) } else { String::new() };
    let taken = if left < *from { format!(" (take {})", abridged(&(from - left))) } else { String::new() };
    format!(
        "{place}{} -> {}{taken}",
        abridged(from),
        if leaves.is_empty() { "0".to_owned() } else { leaves.join(" + ") }
    )
}

/// Adds a list of moves, shown one to a line.
pub(crate) fn with_moves(facts: Facts, key: &'static str, moves: Vec<Datum>, wording: &[String]) -> Facts {
    let line = |(at, option)| wording.get(at).cloned().unwrap_or_else(|| format!("to {option}"));
    let mut lines: Vec<String> = moves.iter().take(MOVES_SHOWN).enumerate().map(line).collect();
    match moves.len() {
        0 => lines.push("none wins".to_owned()),
        count if count > MOVES_SHOWN => lines.push(format!("... {count} in all; --json lists them")),
        _ => {}
    }
    facts.with(key, moves).shown_as(lines.join("\n"))
}

/// Says whether the moves listed are all that win, or null where none were looked for.
pub(crate) fn with_all_moves(facts: Facts, all: Option<bool>) -> Facts {
    facts.with("all_moves", all).shown_as(if all == Some(false) {
        "no: there may be more than those listed"
    } else {
        ""
    })
}

impl From<Verdict> for Report {
    fn from(verdict: Verdict) -> Self {
        let (no_value, found) = (verdict.value == Datum::Null, verdict.moves != Moves::Unknown);
        let mut facts = Facts::new()
            .with("ruleset", verdict.ruleset)
            .with("position", verdict.position)
            .with("outcome", verdict.outcome)
            .shown_as(verdict.outcome.map_or("", Outcome::explained))
            .with("value", verdict.value)
            .hidden_if(no_value);
        facts = match verdict.moves {
            Moves::Unknown => facts.with("moves", Datum::Null).hidden(),
            Moves::Impartial(moves) => with_moves(facts, "moves", moves, &verdict.wording),
            Moves::Partizan { left, right } => {
                let (lefts, rights) =
                    verdict.wording.split_at(left.len().min(MOVES_SHOWN).min(verdict.wording.len()));
                with_moves(with_moves(facts, "left_moves", left, lefts), "right_moves", right, rights)
            }
        };
        let facts = with_all_moves(facts, found.then_some(verdict.all_moves));
        Self::new(verdict.claim, facts.and(verdict.details))
    }
}

//! A sum that remembers its parts, so that its winning moves can be named.

use std::rc::Rc;

use mexlab_core::{Claim, Known, Player, Result, Source, Text, UBig};
use mexlab_heaps::{partizan::ValueTable, sum::Addition};
use mexlab_values::{Compact, Game, Games};

use crate::{Options, registry, ruleset::Ruleset};

/// No more winning moves than this are listed for a player.
const MOST_MOVES: usize = 1000;

/// Of a larger nimber's options only the first so many are tried, and those that cancel the other parts.
const NIMBER_OPTIONS: usize = 1000;

/// A ruleset whose heaps have been asked for.
pub(super) struct Loaded {
    pub name: String,
    game: Box<dyn Ruleset>,
    table: Option<ValueTable>,
}

impl Loaded {
    pub fn new(typed: Text, games: &Games) -> Result<Self> {
        let (entry, arguments) = registry::identify(typed)?;
        let game = (entry.build)(arguments, &Options::new().within(games.budget().clone()))?;
        let table = game.as_partizan().map(ValueTable::new);
        if table.is_none() && game.as_heap().is_none_or(|heap| heap.addition() != Addition::Xor) {
            let error =
                typed.error(format!("a position of `{typed}` is not one heap with a normal-play value"));
            return Err(error.with_help("`mexlab play` decides its positions"));
        }
        let name = game.to_string();
        let bare = Source::new(&name).text().as_call().is_none();
        let set =
            name.strip_prefix('{').and_then(|set| set.strip_suffix('}')).filter(|set| !set.contains('{'));
        Ok(Self { name: if bare { format!("sub({})", set.unwrap_or(&name)) } else { name }, game, table })
    }

    pub fn values(&mut self, games: &mut Games, heaps: &[UBig]) -> Result<Known<Vec<Game>>> {
        if let Some(game) = self.game.as_heap() {
            let sizes = game.nim_values(heaps, games.budget())?;
            return Ok(sizes.map(|sizes| sizes.into_iter().map(|size| games.nimber(size)).collect()));
        }
        let values = self.table.as_mut().map(|table| table.values_at(games, heaps));
        Ok(super::by_forms().of(values.transpose()?.unwrap_or_default()))
    }

    fn options(&self, games: &Games, heap: &UBig, mover: Player) -> Result<Vec<Vec<UBig>>> {
        match (self.game.as_heap(), self.game.as_partizan()) {
            (Some(game), _) => game.options(heap, games.budget()),
            (None, game) => {
                Ok(game.iter().flat_map(|game| game.options(heap, mover)).map(|h| vec![h]).collect())
            }
        }
    }
}

#[derive(Clone)]
pub(super) enum Origin {
    /// A value, played by its canonical options.
    Value,
    /// Braces, played by the options that were typed.
    Form(Rc<[Vec<Game>; 2]>),
    /// Heaps of a loaded ruleset: one, except after a move. If `negated`, the players have changed roles.
    Heaps { ruleset: usize, sizes: Vec<UBig>, negated: bool },
}

#[derive(Clone)]
pub(super) struct Part {
    pub value: Game,
    pub origin: Origin,
}

impl From<Game> for Part {
    fn from(value: Game) -> Self {
        Self { value, origin: Origin::Value }
    }
}

impl Part {
    pub fn negative(&self, games: &mut Games) -> Result<Self> {
        let mut all =
            |side: &[Game]| side.iter().map(|&game| games.negative(game)).collect::<Result<Vec<_>>>();
        let origin = match self.origin.clone() {
            Origin::Value => Origin::Value,
            Origin::Form(options) => Origin::Form(Rc::new([all(&options[1])?, all(&options[0])?])),
            Origin::Heaps { ruleset, sizes, negated } => Origin::Heaps { ruleset, sizes, negated: !negated },
        };
        Ok(Self { value: games.negative(self.value)?, origin })
    }
}

#[derive(Clone)]
pub(super) struct Position {
    pub parts: Vec<Part>,
    pub claim: Claim,
}

/// A player's winning moves, each as the place of a part and what takes its place.
pub(super) struct Winning {
    pub moves: Vec<(usize, Part)>,
    pub complete: bool,
}

impl Position {
    pub fn value(&self, games: &mut Games) -> Result<Game> {
        games.sum(self.parts.iter().map(|part| part.value))
    }

    /// The moves that win for `mover`, given for each part the sum of the `others`.
    pub fn winning(
        &mut self,
        games: &mut Games,
        rulesets: &mut [Loaded],
        others: &[Game],
        mover: Player,
    ) -> Result<Winning> {
        let mut found = Winning { moves: Vec::new(), complete: true };
        for (at, (part, &rest)) in self.parts.iter().zip(others).enumerate() {
            let options: Vec<Part> = match &part.origin {
                Origin::Value => {
                    let (options, complete) = canonical_options(games, part.value, rest, mover)?;
                    found.complete &= complete;
                    options.into_iter().map(Part::from).collect()
                }
                Origin::Form(options) => {
                    let mut seen = std::collections::HashSet::new();
                    let typed = options[usize::from(mover == Player::Right)].iter().copied();
                    typed.filter(|&option| seen.insert(option)).map(Part::from).collect()
                }
                &Origin::Heaps { ruleset, ref sizes, negated } => {
                    let role = if negated { mover.opponent() } else { mover };
                    let options = rulesets[ruleset].options(games, &sizes[0], role)?;
                    let known = rulesets[ruleset].values(games, &options.concat())?;
                    self.claim = self.claim.clone().and(known.claim);
                    let mut values = known.value.into_iter();
                    let part = |sizes: Vec<UBig>| {
                        let sum = games.sum(values.by_ref().take(sizes.len()))?;
                        let value = if negated { games.negative(sum)? } else { sum };
                        Ok(Part { value, origin: Origin::Heaps { ruleset, sizes, negated } })
                    };
                    options.into_iter().map(part).collect::<Result<_>>()?
                }
            };
            for option in options {
                games.budget().check()?;
                if games.wins_second(mover, option.value, rest)? {
                    if found.moves.len() == MOST_MOVES {
                        return Ok(Winning { complete: false, ..found });
                    }
                    found.moves.push((at, option));
                }
            }
        }
        Ok(found)
    }
}

/// The options of `game` worth trying beside `rest`, and whether every winning one is among them.
fn canonical_options(games: &mut Games, game: Game, rest: Game, mover: Player) -> Result<(Vec<Game>, bool)> {
    let wide = |value: &&Compact| value.ups.is_zero() && value.star > NIMBER_OPTIONS.into();
    let Some(value) = games.as_compact(game).filter(wide).cloned() else {
        return Ok((games.options(game, mover)?, true));
    };
    let rest = games.as_compact(rest).cloned();
    let exact = rest.as_ref().is_some_and(|rest| rest.ups.is_zero() && rest.number == -&value.number);
    let cancelling =
        rest.map(|rest| rest.star).filter(|star| *star >= NIMBER_OPTIONS.into() && *star < value.star);
    let stars = (0..NIMBER_OPTIONS).map(UBig::from).chain(cancelling);
    Ok((stars.map(|star| games.compact(Compact { star, ..value.clone() })).collect(), exact))
}

//! What the calculator says of a position.

use mexlab_core::{Claim, Datum, ErrorKind, Facts, Player, Result};
use mexlab_plot::{Axis, Figure, Panel, Series};
use mexlab_values::{Game, Style, Thermograph};

use super::{
    Calculator, Notation,
    latex::to_latex,
    position::{Origin, Part, Position, Winning},
};
use crate::{
    Report,
    play::{with_all_moves, with_moves},
};

const PLAYERS: [(Player, &str); 2] = [(Player::Left, "left_moves"), (Player::Right, "right_moves")];

/// A player's moves are no longer listed once their text is this long.
const MOST_TEXT: usize = 8 << 20;

/// A part is cut to this many characters where a move is put in words.
const PART_WIDTH: usize = 60;

impl Calculator {
    fn style(&self) -> Style {
        if self.notation == Notation::Slashes { Style::Slashes } else { Style::Braces }
    }

    fn dressed(&self, text: String) -> String {
        if self.notation == Notation::Latex { to_latex(&text) } else { text }
    }

    pub(super) fn written(&self, game: Game) -> String {
        self.dressed(self.games.styled(game, self.style()))
    }

    /// A sum of parts, as an expression that reads back.
    fn sum_text(&self, parts: &[&Part]) -> String {
        let abstract_parts = parts.iter().filter(|part| !matches!(part.origin, Origin::Heaps { .. }));
        let values: Vec<Game> = abstract_parts.map(|part| part.value).collect();
        let (definitions, texts) = self.games.texts(&values, self.style());
        let (mut texts, mut sum) = (texts.into_iter(), String::new());
        let mut add = |negated: bool, term: String| {
            let signs = if sum.is_empty() { ["", "-"] } else { [" + ", " - "] };
            sum.extend([signs[usize::from(negated)], &term]);
        };
        for part in parts {
            match &part.origin {
                Origin::Heaps { sizes, .. } if sizes.is_empty() => add(false, "0".to_owned()),
                Origin::Heaps { ruleset, sizes, negated } => {
                    sizes
                        .iter()
                        .for_each(|size| add(*negated, format!("{}[{size}]", self.rulesets[*ruleset].name)));
                }
                _ => add(false, texts.next().unwrap_or_default()),
            }
        }
        self.dressed(definitions + &sum)
    }

    /// Adds one player's moves, and says whether those are all.
    fn with_winning(
        &self,
        facts: Facts,
        key: &'static str,
        parts: &[Part],
        winning: &Winning,
    ) -> (Facts, bool) {
        let brief = |part: &Part| {
            let text = self.sum_text(&[part]);
            if text.len() > PART_WIDTH { "a long form".to_owned() } else { text }
        };
        let (mut reached, mut wording, mut length) = (Vec::new(), Vec::new(), 0);
        for (at, option) in &winning.moves {
            let mut after: Vec<&Part> = parts.iter().collect();
            after[*at] = option;
            let text = self.sum_text(&after);
            length += text.len();
            reached.push(Datum::from(text));
            let place = if parts.len() > 1 { format!("part {}: ", at + 1) } else { String::new() };
            let left = match &option.origin {
                Origin::Heaps { sizes, .. } if sizes.len() == 1 => format!("[{}]", sizes[0]),
                _ => brief(option),
            };
            wording.push(format!("{place}{} -> {left}", brief(&parts[*at])));
            if length > MOST_TEXT {
                break;
            }
        }
        let complete = winning.complete && reached.len() == winning.moves.len();
        (with_moves(facts, key, reached, &wording), complete)
    }

    fn moves(&mut self, position: &mut Position, value: Game) -> Result<Facts> {
        let values: Vec<Game> = position.parts.iter().map(|part| part.value).collect();
        let others = if value == Game::ZERO { Vec::new() } else { self.games.complements(&values)? };
        let (mut facts, mut all) = (Facts::new(), true);
        for (mover, key) in PLAYERS {
            let others = if self.games.outcome(value).won_by(mover) { &others[..] } else { &[] };
            let winning = position.winning(&mut self.games, &mut self.rulesets, others, mover)?;
            let complete;
            (facts, complete) = self.with_winning(facts, key, &position.parts, &winning);
            all &= complete;
        }
        Ok(with_all_moves(facts, Some(all)))
    }

    /// Everything about `position`, whose value is `value`. What the budget does not reach is null.
    pub(super) fn describe(&mut self, mut position: Position, value: Game, plot: bool) -> Result<Report> {
        let mut stop = None;
        let thermograph = reached(self.games.thermograph(value), &mut stop)?;
        let birthday = reached(self.games.birthday(value), &mut stop)?;
        let weight = reached(self.games.atomic_weight(value), &mut stop)?.flatten();
        let reduced = reached(self.games.reduced(value), &mut stop)?;
        let no_moves = |all| {
            let facts =
                PLAYERS.iter().fold(Facts::new(), |facts, (_, key)| facts.with(*key, Datum::Null).hidden());
            with_all_moves(facts, all)
        };
        let moves = match self.moves(&mut position, value) {
            // The value of a huge heap stands even though its moves are too many to list.
            Err(error) if error.kind() == ErrorKind::Input => Some(no_moves(Some(false))),
            moves => reached(moves, &mut stop)?,
        };

        let (outcome, text) = (self.games.outcome(value), self.written(value));
        let latex = self.notation == Notation::Latex;
        let number = |number: &dyn ToString| {
            if latex { to_latex(&number.to_string()).into() } else { Datum::Fraction(number.to_string()) }
        };
        let game = |text: String| if latex { text.into() } else { Datum::Game(text) };
        let figure =
            thermograph.as_ref().filter(|_| plot).map(|graph| picture(graph, &self.games.text(value)));
        let facts = Facts::new()
            .with("value", game(text))
            .with("outcome", outcome)
            .shown_as(outcome.explained())
            .and(moves.unwrap_or_else(|| no_moves(None)))
            .with("temperature", thermograph.as_ref().map(|graph| number(graph.temperature())))
            .hidden_if(thermograph.is_none())
            .with("mean", thermograph.as_ref().map(|graph| number(graph.mean())))
            .hidden_if(thermograph.is_none())
            .with("left_stop", number(self.games.stop(value, Player::Left)))
            .with("right_stop", number(self.games.stop(value, Player::Right)))
            .with("atomic_weight", weight.map(|weight| game(self.written(weight))))
            .hidden_if(weight.is_none())
            .with("reduced", reduced.map(|reduced| game(self.written(reduced))))
            .hidden_if(reduced.is_none())
            .with("birthday", birthday.clone())
            .hidden_if(birthday.is_none())
            .with("thermograph", thermograph.as_ref().map(corners))
            .hidden();
        Ok(Report { figure, ..Report::new(stop.unwrap_or(position.claim), facts) })
    }
}

/// The result of a step, or none if it was stopped. The first stop is kept.
fn reached<T>(result: Result<T>, stop: &mut Option<Claim>) -> Result<Option<T>> {
    match result {
        Ok(result) => Ok(Some(result)),
        Err(error) => {
            stop.get_or_insert(Claim::stopped(super::METHOD, error)?);
            Ok(None)
        }
    }
}

fn corners(thermograph: &Thermograph) -> Facts {
    let wall = |player| {
        let corner = |(t, value): (_, _)| {
            Datum::list([&t, &value].map(mexlab_values::Dyadic::to_string).map(Datum::Fraction))
        };
        Datum::list(thermograph.wall(player).into_iter().map(corner))
    };
    Facts::new().with("left", wall(Player::Left)).with("right", wall(Player::Right))
}

/// The thermograph as the books draw it: temperature upwards, and greater values to the left.
fn picture(thermograph: &Thermograph, value: &str) -> Figure {
    let (mean, foot) = (thermograph.mean().to_f64(), thermograph.temperature().to_f64().max(0.0));
    let wall = |name, player| {
        Series::line(name, thermograph.wall(player).iter().map(|(t, value)| (value.to_f64(), t.to_f64())))
    };
    let top = if foot > 0.0 { 1.3 * foot } else { 1.0 };
    let mut series = vec![Series::line("mast", [(mean, foot), (mean, top)])];
    if foot > 0.0 {
        series.splice(0..0, [wall("Left's wall", Player::Left), wall("Right's wall", Player::Right)]);
    }
    let name = if value.len() > 36 { String::new() } else { format!(" of {value}") };
    let title =
        format!("Thermograph{name}: temperature {}, mean {}", thermograph.temperature(), thermograph.mean());
    Figure::new(title, [Panel::chart(Axis::real("value").reversed(), Axis::real("temperature"), series)])
}

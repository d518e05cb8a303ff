//! Writing values and positions, always as text that reads back.

use mexlab_core::Datum;
use mexlab_values::{Dyadic, Game, Style};

use crate::{
    Calculator,
    position::{Origin, Part},
    to_latex,
};

/// A way to write values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Notation {
    /// With braces round every form: `{3|{2|1}}`.
    #[default]
    Text,
    /// With runs of bars in place of inner braces: `{3||2|1}`.
    Slashes,
    /// For LaTeX's mathematics mode.
    Latex,
}

impl Notation {
    fn style(self) -> Style {
        if self == Self::Slashes { Style::Slashes } else { Style::Braces }
    }

    fn dressed(self, text: String) -> String {
        if self == Self::Latex { to_latex(&text) } else { text }
    }

    /// A number as a datum. LaTeX is mere text to those who read the answer.
    pub(crate) fn number(self, number: &Dyadic) -> Datum {
        let text = number.to_string();
        if self == Self::Latex { to_latex(&text).into() } else { Datum::Fraction(text) }
    }
}

impl Calculator<'_> {
    pub(crate) fn written(&self, game: Game) -> String {
        let notation = self.settings.notation;
        notation.dressed(self.games.styled(game, notation.style()))
    }

    pub(crate) fn datum(&self, game: Game) -> Datum {
        let text = self.written(game);
        if self.settings.notation == Notation::Latex { text.into() } else { Datum::Game(text) }
    }

    /// A sum of parts. Heaps are written by name, and the other parts by value.
    pub(crate) fn sum_text(&self, parts: &[&Part]) -> String {
        let notation = self.settings.notation;
        let unnamed = parts.iter().filter(|part| !matches!(part.origin, Origin::Heaps { .. }));
        let values: Vec<Game> = unnamed.map(|part| part.value).collect();
        let (definitions, texts) = self.games.texts(&values, notation.style());
        let mut texts = texts.into_iter();

        let mut sum = String::new();
        for part in parts {
            match &part.origin {
                Origin::Heaps { sizes, .. } if sizes.is_empty() => add_term(&mut sum, false, "0"),
                Origin::Heaps { ruleset, sizes, negated } => {
                    let name = self.rulesets[*ruleset].name();
                    for size in sizes {
                        add_term(&mut sum, *negated, &format!("{name}[{size}]"));
                    }
                }
                _ => add_term(&mut sum, false, &texts.next().unwrap_or_default()),
            }
        }
        notation.dressed(definitions + &sum)
    }
}

fn add_term(sum: &mut String, negated: bool, term: &str) {
    let sign = match (sum.is_empty(), negated) {
        (true, false) => "",
        (true, true) => "-",
        (false, false) => " + ",
        (false, true) => " - ",
    };
    sum.extend([sign, term]);
}

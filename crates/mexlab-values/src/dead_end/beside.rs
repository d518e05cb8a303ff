//! Misère play of a dead end beside any small game. The game is taken as written: normal-play
//! simplification would change its misère outcome.

use mexlab_core::{Outcome, Result, Text};
use rustc_hash::FxHashMap;

use super::{End, Ends};

/// The largest integer or nimber in the game.
const LARGEST: u64 = 200;

/// The options of Left and Right at each position. Position 0 has none.
struct Literal(Vec<[Vec<usize>; 2]>);

impl Literal {
    fn add(&mut self, left: Vec<usize>, right: Vec<usize>) -> usize {
        self.0.push([left, right]);
        self.0.len() - 1
    }

    fn read(&mut self, text: Text) -> Result<usize> {
        if let Some(inside) = text.inside_brackets() {
            let [left, right] = inside.split(&['|'])?[..] else {
                return Err(text.error("a form has one bar, between Left's options and Right's"));
            };
            let mut side = |side: Text| -> Result<Vec<usize>> {
                side.split(&[','])?
                    .into_iter()
                    .filter(|option| !["", "."].contains(&option.as_str()))
                    .map(|option| self.read(option))
                    .collect()
            };
            let (left, right) = (side(left)?, side(right)?);
            return Ok(self.add(left, right));
        }
        let digits = text.skip(usize::from(text.as_str().starts_with(['*', '-'])));
        let size = match text.as_str() {
            "*" => 1,
            _ if !digits.is_empty() && digits.as_str().bytes().all(|byte| byte.is_ascii_digit()) => {
                digits.bounded("this number", 0, LARGEST)?
            }
            _ => {
                return Err(text
                    .error(format!("`{text}` is no form"))
                    .with_help("write an integer, *n or {LEFT|RIGHT}"));
            }
        };
        let mut built = vec![0];
        for at in 0..size as usize {
            built.push(match text.as_str().as_bytes()[0] {
                b'*' => self.add(built.clone(), built.clone()),
                b'-' => self.add(Vec::new(), vec![built[at]]),
                _ => self.add(vec![built[at]], Vec::new()),
            });
        }
        Ok(built[size as usize])
    }
}

impl Ends {
    /// The misère outcome of `end` beside the game written as `{LEFT|RIGHT}`, an integer or a nimber.
    pub fn outcome_beside(&mut self, end: End, game: Text) -> Result<Outcome> {
        game.split(&[])?;
        let (mut literal, mut known) = (Literal(vec![Default::default()]), FxHashMap::default());
        let root = literal.read(game)?;
        let mut wins = |side| self.wins(&literal, &mut known, (end, root, side));
        Ok(Outcome::from_first_moves(wins(0)?, wins(1)?))
    }

    fn wins(
        &mut self,
        literal: &Literal,
        known: &mut FxHashMap<(End, usize, usize), bool>,
        state: (End, usize, usize),
    ) -> Result<bool> {
        if let Some(&wins) = known.get(&state) {
            return Ok(wins);
        }
        self.boxed += 64;
        self.step()?;
        let (end, at, side) = state;
        let mut options: Vec<(End, usize)> = literal.0[at][side].iter().map(|&to| (end, to)).collect();
        options.extend(self.options(end).iter().filter(|_| side == 1).map(|&to| (to, at)));
        let mut wins = options.is_empty();
        for (end, at) in options {
            wins = wins || !self.wins(literal, known, (end, at, 1 - side))?;
        }
        known.insert(state, wins);
        Ok(wins)
    }
}

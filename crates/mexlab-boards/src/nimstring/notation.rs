//! The positions of Nimstring as text: reading boards, chains and strings, and writing what a cut leaves.

use mexlab_core::{Arguments, Error, Result, Text};
use mexlab_search::edges::{self, Edges};

use super::Tie;
use crate::named;

/// More than the 128 strings of a search can hold.
const MOST_COINS: usize = 1000;

/// The strings so far, each with its name.
#[derive(Default)]
pub(super) struct Strings {
    pub ties: Vec<(Tie, String)>,
    parts: usize,
    /// Where the strings of the last part start, if it is a board.
    board: Option<usize>,
    /// The rows, columns and first coin of each board.
    boards: Vec<[usize; 3]>,
    /// The name of each coin that is on no board, with the primes of its part.
    coin_names: Vec<Option<String>>,
}

/// The strings of a board, each with the name of its line.
fn lines(rows: usize, columns: usize) -> impl Iterator<Item = (Tie, String)> {
    let dot = |(column, row): (usize, usize)| format!("{}{}", char::from(b'a' + column as u8), row + 1);
    super::board(rows, columns).into_iter().map(move |(tie, [a, b])| (tie, format!("{}-{}", dot(a), dot(b))))
}

impl Strings {
    fn add(
        &mut self,
        coins: Vec<Option<String>>,
        ties: impl IntoIterator<Item = (Tie, String)>,
    ) -> Result<()> {
        if self.coin_names.len() + coins.len() > MOST_COINS {
            return Err(Error::input(format!("the position is past the limit of {MOST_COINS} coins")));
        }
        let (first, mark) = (self.coin_names.len(), "'".repeat(self.parts));
        self.ties
            .extend(ties.into_iter().map(|((a, b), name)| ((first + a, b.map(|b| first + b)), name + &mark)));
        for name in coins {
            let primed = |mut name: String| {
                while self.coin_names.iter().flatten().any(|other| *other == name) {
                    name.push('\'');
                }
                name
            };
            self.coin_names.push(name.map(primed));
        }
        self.parts += 1;
        Ok(())
    }

    fn add_named(&mut self, name: Text, arguments: Arguments) -> Result<()> {
        // The least number of coins in a row, for the kinds that are rows.
        let kind = name.choice("position", &[("board", None), ("chain", Some(1)), ("ring", Some(2))])?;
        self.board = kind.is_none().then_some(self.ties.len());
        let Some(least) = kind else {
            let [rows, columns] =
                arguments.required(["rows", "columns"])?.map(|side| side.bounded("a side", 1, 25));
            let (rows, columns) = (rows? as usize, columns? as usize);
            self.boards.push([rows, columns, self.coin_names.len()]);
            return self.add(vec![None; rows * columns], lines(rows, columns));
        };
        let len = arguments.required(["k"])?[0].bounded("the number of coins", least, 127)? as usize;
        let ends = if least == 1 { vec![(0, None), (len - 1, None)] } else { vec![(len - 1, Some(0))] };
        let name =
            |(a, b): Tie| format!("{}-{}", a + 1, b.map_or("ground".to_owned(), |b| (b + 1).to_string()));
        self.add(
            (1..=len).map(|coin| Some(coin.to_string())).collect(),
            (1..len).map(|coin| (coin - 1, Some(coin))).chain(ends).map(|tie| (tie, name(tie))),
        )
    }

    fn add_listed(&mut self, list: &Edges) -> Result<()> {
        let coin = |at: usize| Some(at).filter(|_| !list.names[at].as_str().eq_ignore_ascii_case("ground"));
        let tie = |&(a, b, place): &(usize, usize, Text)| match (coin(a).or(coin(b)), coin(a).and(coin(b))) {
            (Some(first), second) if a != b => {
                Ok(((first, second), format!("{}-{}", list.names[a].as_str(), list.names[b].as_str())))
            }
            _ => Err(place.error(format!(
                "`{}` has a loop: a string joins a coin to another, or to the ground",
                list.names[b]
            ))),
        };
        let ties = list.edges.iter().map(tie).collect::<Result<Vec<_>>>()?;
        self.add(
            (0..list.names.len()).map(|at| coin(at).map(|at| list.names[at].as_str().to_owned())).collect(),
            ties,
        )
    }

    fn draw(&mut self, first: usize, lines: &Edges) -> Result<()> {
        if let (Some(dot), true) = (lines.names.first(), lines.edges.is_empty()) {
            return Err(dot.error("a line joins two dots, like a1-b1"));
        }
        for &(a, b, place) in &lines.edges {
            let [a, b] = [a, b].map(|dot| lines.names[dot].as_str().to_lowercase());
            let names = [format!("{a}-{b}"), format!("{b}-{a}")];
            let at = (first..self.ties.len())
                .find(|&at| names.iter().any(|name| name == self.ties[at].1.trim_end_matches('\'')));
            let missing = || {
                place
                    .error(format!("{a}-{b} is no undrawn line of the board"))
                    .with_help("dots are named like a1, by column and row")
            };
            self.ties.remove(at.ok_or_else(missing)?);
        }
        Ok(())
    }

    /// The operands that read back as the position after a cut: loose strings, then each board with its drawn lines.
    pub fn without(&self, cut: usize) -> Vec<String> {
        let left =
            Vec::from_iter(self.ties.iter().enumerate().filter(|&(at, _)| at != cut).map(|(_, tie)| tie));
        let name = |coin: usize| self.coin_names[coin].as_deref().map(edges::written);
        let loose = |&&((a, b), _): &&(Tie, String)| {
            Some(format!("{}-{}", name(a)?, b.map_or(Some("ground".to_owned()), name)?))
        };
        let mut parts = Vec::from_iter(left.iter().filter_map(loose));
        for &[rows, columns, first] in &self.boards {
            let uncut = |line: &str| {
                left.iter().any(|((coin, _), name)| {
                    (first..first + rows * columns).contains(coin) && name.trim_end_matches('\'') == line
                })
            };
            parts.push(format!("board({rows},{columns})"));
            parts.extend(lines(rows, columns).map(|line| line.1).filter(|line| !uncut(line)));
        }
        named::operands(parts)
    }

    pub fn read(position: &[Text]) -> Result<Self> {
        let (mut strings, mut typed) = (Self::default(), Edges::default());
        for &part in position {
            match (part.as_call().filter(|(_, list)| list.is_some()), strings.board) {
                (Some((name, list)), _) => strings.add_named(name, Arguments::new(name, list))?,
                (None, Some(first)) => edges::inline_or_file(part, |lines, _| strings.draw(first, lines))?,
                _ if part.file_name().is_some() => {
                    edges::inline_or_file(part, |list, _| strings.add_listed(list))?
                }
                _ => typed.add(part)?,
            }
        }
        strings.add_listed(&typed)?;
        if strings.ties.is_empty() && strings.board.is_none() && !named::is_empty(position) {
            return Err(Error::input("the position has no string")
                .with_help("give 'board(2,3)', or strings like a-b b-ground"));
        }
        Ok(strings)
    }
}

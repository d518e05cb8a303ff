//! Nimstring on Dots and Boxes boards and on any coins.

use std::fmt;

use mexlab_boards::nimstring::{self, Nimstring, Tie};
use mexlab_core::{Arguments, Datum, Error, Result, Text};
use mexlab_search::edges::Edges;

use super::searched;
use crate::{
    Options, Verdict,
    flags::OUTCOMES,
    registry::Entry,
    ruleset::{Play, Ruleset, serves},
};

pub(super) const ENTRIES: &[Entry] = &[Entry {
    name: "nimstring",
    form: "nimstring",
    summary: "Dots and Boxes in which the last move decides",
    rules: "Cut a string; after freeing a coin, move again. Who cannot move loses. A position is board(r,c) \
            followed by the drawn lines, such as a1-b1; or chain(k) and ring(k); or strings such as a-b \
            b-ground; or @FILE. Its value is a nimber or the moon.",
    source: "Larsson, Nowakowski and Santos, arXiv 2101.11699",
    methods: &[],
    examples: &["mexlab play nimstring 'board(2,2)' a1-b1", "mexlab play nimstring ground-a a-b b-ground"],
    flags: &[],
    build: |arguments, _| arguments.required([]).map(|[]| Box::new(Game) as Box<dyn Ruleset>),
}];

struct Game;

/// The strings so far, each with its name.
#[derive(Default)]
struct Strings {
    ties: Vec<(Tie, String)>,
    coins: usize,
    parts: usize,
    /// Where the strings of the last part start, if it is a board.
    board: Option<usize>,
}

impl Strings {
    fn add(&mut self, coins: usize, ties: impl IntoIterator<Item = (Tie, String)>) {
        let (first, mark) = (self.coins, "'".repeat(self.parts));
        self.ties
            .extend(ties.into_iter().map(|((a, b), name)| ((first + a, b.map(|b| first + b)), name + &mark)));
        (self.coins, self.parts) = (first + coins, self.parts + 1);
    }

    fn add_named(&mut self, name: Text, arguments: Arguments) -> Result<()> {
        // The least number of coins in a row, for the kinds that are rows.
        let kind = name.choice("position", &[("board", None), ("chain", Some(1)), ("ring", Some(2))])?;
        self.board = kind.is_none().then_some(self.ties.len());
        let Some(least) = kind else {
            let [rows, columns] =
                arguments.required(["rows", "columns"])?.map(|side| side.bounded("a side", 1, 25));
            let (rows, columns) = (rows? as usize, columns? as usize);
            let dot =
                |(column, row): (usize, usize)| format!("{}{}", char::from(b'a' + column as u8), row + 1);
            let lines = nimstring::board(rows, columns).into_iter();
            self.add(rows * columns, lines.map(|(tie, [a, b])| (tie, format!("{}-{}", dot(a), dot(b)))));
            return Ok(());
        };
        let len = arguments.required(["k"])?[0].bounded("the number of coins", least, 127)? as usize;
        let ends = if least == 1 { vec![(0, None), (len - 1, None)] } else { vec![(len - 1, Some(0))] };
        let name =
            |(a, b): Tie| format!("{}-{}", a + 1, b.map_or("ground".to_owned(), |b| (b + 1).to_string()));
        self.add(len, (1..len).map(|coin| (coin - 1, Some(coin))).chain(ends).map(|tie| (tie, name(tie))));
        Ok(())
    }

    fn add_listed(&mut self, list: &Edges) -> Result<()> {
        let coin = |at: usize| Some(at).filter(|_| !list.names[at].as_str().eq_ignore_ascii_case("ground"));
        let tie = |&(a, b, place): &(usize, usize, Text)| match (coin(a).or(coin(b)), coin(a).and(coin(b))) {
            (Some(first), second) if a != b => {
                Ok(((first, second), format!("{}-{}", list.names[a].as_str(), list.names[b].as_str())))
            }
            _ => Err(place
                .error(format!("`{place}` has a loop: a string joins a coin to another, or to the ground"))),
        };
        let ties = list.edges.iter().map(tie).collect::<Result<Vec<_>>>()?;
        self.add(list.names.len(), ties);
        Ok(())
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

    fn read(position: &[Text]) -> Result<Self> {
        let (mut strings, mut typed) = (Self::default(), Edges::default());
        for &part in position {
            match (part.as_call().filter(|(_, list)| list.is_some()), strings.board) {
                (Some((name, list)), _) => strings.add_named(name, Arguments::new(name, list))?,
                (None, Some(first)) => {
                    part.inline_or_file(|text| strings.draw(first, &Edges::read(text)?))?
                }
                _ if part.file_name().is_some() => {
                    part.inline_or_file(|text| strings.add_listed(&Edges::read(text)?))?
                }
                _ => typed.add(part)?,
            }
        }
        strings.add_listed(&typed)?;
        if strings.ties.is_empty() && strings.board.is_none() {
            return Err(Error::input("the position has no string")
                .with_help("give 'board(2,3)', or strings like a-b b-ground"));
        }
        Ok(strings)
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("nimstring")
    }
}

impl Ruleset for Game {
    serves!(play);
}

impl Play for Game {
    fn play(&self, position: &[Text], options: &Options) -> Result<Verdict> {
        let (ties, names): (Vec<Tie>, Vec<String>) = Strings::read(position)?.ties.into_iter().unzip();
        let mut game = Nimstring::new(&ties, options.budget())?;
        let verdict =
            searched::verdict("search", Datum::list(position.iter().map(|part| part.as_str())), |verdict| {
                let losing = game.loses()?;
                searched::decide(verdict, losing);
                verdict.value = (!options.has(&OUTCOMES)).then(|| game.value()).transpose()?.into();
                for (string, name) in
                    names.iter().enumerate().filter(|&(at, name)| !losing && !names[..at].contains(name))
                {
                    if game.wins(string)? {
                        let again = if game.frees(string) { " (and move again)" } else { "" };
                        searched::add_move(verdict, name.as_str().into(), format!("cut {name}{again}"));
                    }
                }
                Ok(())
            })?;
        Ok(Verdict { details: searched::searched(game.searched(), &verdict.claim), ..verdict })
    }
}

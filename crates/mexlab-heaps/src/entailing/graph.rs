//! Any finite game with quiet, entailing and carry-on moves, as a list of nodes.

use std::fmt;

use mexlab_core::{Result, Text};
use mexlab_values::affine::{Affine, Wins};
use rustc_hash::FxHashMap;

use super::{Kind, Move, choices};

const WORDS: [(&str, Kind); 4] = [
    ("entail", Kind::Entailing),
    ("carry-on", Kind::CarryOn),
    ("carry", Kind::CarryOn),
    ("quiet", Kind::Quiet),
];

/// A graph with no cycle, and the value of each of its nodes.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    names: Vec<String>,
    places: FxHashMap<String, usize>,
    moves: Vec<Vec<(Kind, Vec<usize>)>>,
    wins: Vec<Wins>,
}

impl Graph {
    /// Reads nodes such as `a: b, b+c, entail c, carry d`, on separate lines or between semicolons.
    /// A node that is only moved to has no move.
    pub fn read(text: Text) -> Result<Self> {
        let (mut graph, mut mentions) = (Self::default(), Vec::new());
        for line in text.content_lines() {
            for row in line.split(&[';'])?.into_iter().filter(|row| !row.is_empty()) {
                let colon = row.as_str().find(':').unwrap_or(row.len());
                let from = graph.add(row.slice(0..colon).trim(), &mut mentions)?;
                for option in row.skip(row.len().min(colon + 1)).split(&[','])? {
                    if !option.is_empty() {
                        let option = graph.read_move(option, &mut mentions)?;
                        graph.moves[from].push(option);
                    }
                }
            }
        }
        if graph.names.is_empty() {
            return Err(text.error("the graph has no node").with_help("write a node like `a: b, entail c`"));
        }
        for moves in &mut graph.moves {
            moves.sort_by(|a, b| (a.0 as u8, &a.1).cmp(&(b.0 as u8, &b.1)));
            moves.dedup();
        }
        graph.evaluate().map_err(|node| {
            mentions[node].error(format!("play must end, but `{}` can lead back to itself", mentions[node]))
        })?;
        Ok(graph)
    }

    fn read_move<'a>(
        &mut self,
        option: Text<'a>,
        mentions: &mut Vec<Text<'a>>,
    ) -> Result<(Kind, Vec<usize>)> {
        let (kind, targets) = match option.as_str().split_once(' ') {
            Some((word, rest)) if !word.contains('+') && !rest.trim_start().starts_with('+') => {
                (option.slice(0..word.len()).choice("kind of move", &WORDS)?, option.skip(word.len()))
            }
            _ => (Kind::Quiet, option),
        };
        let parts = targets.split(&['+'])?;
        if kind == Kind::Entailing && parts.len() > 1 {
            return Err(option.error("an entailing move leads to one node, in which the opponent must move"));
        }
        Ok((kind, parts.into_iter().map(|name| self.add(name, mentions)).collect::<Result<_>>()?))
    }

    fn add<'a>(&mut self, name: Text<'a>, mentions: &mut Vec<Text<'a>>) -> Result<usize> {
        if name.is_empty() || !name.as_str().chars().all(|c| c.is_alphanumeric() || "_-.'".contains(c)) {
            let error = name.error(format!("`{name}` is no name of a node: use letters and digits"));
            return Err(error.with_help("write a node like `a: b, b+c, entail c, carry d`"));
        }
        Ok(*self.places.entry(name.as_str().to_owned()).or_insert_with(|| {
            self.names.push(name.as_str().to_owned());
            self.moves.push(Vec::new());
            mentions.push(name);
            mentions.len() - 1
        }))
    }

    /// Applies the mex rule from the ends of play upwards, or gives a node on a cycle.
    fn evaluate(&mut self) -> Result<(), usize> {
        let count = self.names.len();
        let (mut entered, mut done) = (vec![false; count], vec![false; count]);
        let mut stack: Vec<usize> = (0..count).collect();
        self.wins = vec![Wins::new(); count];
        while let Some(&node) = stack.last() {
            if !std::mem::replace(&mut entered[node], true) {
                for &next in
                    self.moves[node].iter().flat_map(|(_, leaves)| leaves).filter(|&&next| !done[next])
                {
                    if entered[next] {
                        return Err(next);
                    }
                    stack.push(next);
                }
                continue;
            }
            stack.pop();
            if !std::mem::replace(&mut done[node], true) {
                let mut wins = Wins::new();
                for (kind, leaves) in &self.moves[node] {
                    match kind {
                        Kind::Quiet => wins.add_quiet(self.sum(leaves)),
                        Kind::Entailing => wins.add_entailing(&self.wins[leaves[0]]),
                        Kind::CarryOn => wins.add_carry_on(self.sum(leaves)),
                    }
                }
                self.wins[node] = wins;
            }
        }
        Ok(())
    }

    /// The names of the nodes, in the order of their first mention.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The node with this name.
    pub fn node(&self, name: Text) -> Result<usize> {
        let unknown = || name.error(format!("the graph has no node `{name}`"));
        let names = self.names.iter().map(String::as_str);
        self.places.get(name.as_str()).copied().ok_or_else(|| unknown().suggesting(name.as_str(), names))
    }

    /// The moves of a node.
    pub fn moves(&self, node: usize) -> &[(Kind, Vec<usize>)] {
        &self.moves[node]
    }

    /// The value of a sum of nodes.
    pub fn sum(&self, nodes: &[usize]) -> Affine {
        nodes.iter().map(|&node| self.wins[node].value()).sum()
    }

    /// All winning moves in a sum of `nodes`. The mover may be `entailed` to the node at one place.
    pub fn winning_moves(&self, nodes: &[usize], entailed: Option<usize>) -> Vec<Move> {
        let values: Vec<Affine> = nodes.iter().map(|&node| self.sum(&[node])).collect();
        let mut moves = Vec::new();
        for (place, rest) in choices(&values, entailed) {
            let winning = self.moves[nodes[place]].iter().filter(|(kind, leaves)| match kind {
                Kind::Quiet => self.sum(leaves) + rest == Affine::ZERO,
                Kind::Entailing => !self.wins[leaves[0]].beside(rest),
                Kind::CarryOn => self.sum(leaves) + rest != Affine::ZERO,
            });
            moves.extend(winning.map(|(kind, leaves)| Move { place, kind: *kind, leaves: leaves.clone() }));
        }
        moves
    }
}

impl fmt::Display for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let option = |(kind, leaves): &(Kind, Vec<usize>)| {
            let word = match kind {
                Kind::Quiet => "",
                Kind::Entailing => "entail ",
                Kind::CarryOn => "carry ",
            };
            format!(" {word}{}", leaves.iter().map(|&node| &*self.names[node]).collect::<Vec<_>>().join("+"))
        };
        let rows = self.names.iter().zip(&self.moves);
        let rows = rows.map(|(name, moves)| {
            format!("{name}:{}", moves.iter().map(option).collect::<Vec<_>>().join(","))
        });
        f.write_str(&rows.collect::<Vec<_>>().join("; "))
    }
}

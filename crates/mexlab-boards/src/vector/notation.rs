//! The moves of a vector game as text.

use mexlab_core::{Result, Text, UBig};

use super::Vector;

impl Vector {
    /// Reads tuples such as `(2,1),(1,3)`, or a file with a move to a row.
    pub fn read(text: Text) -> Result<Self> {
        let mut moves = Vec::new();
        if let Some(mut source) = text.named_table()? {
            for row in source.rows() {
                // A bare row is one move, whatever separates its parts.
                if row.as_str().contains(['(', '[', '{']) {
                    read_moves(row, &mut moves)?
                } else {
                    add_move(row, &mut moves)?
                }
            }
        } else {
            read_moves(text, &mut moves)?;
        }
        if moves.is_empty() {
            return Err(text.error("the game needs a move").with_help("write vector((2,1),(1,3))"));
        }
        Self::new(moves).map_err(|error| text.locate(error))
    }
}

/// Adds the tuples in a list, which may stand in brackets of its own.
fn read_moves(text: Text, moves: &mut Vec<Vec<UBig>>) -> Result<()> {
    let nested = |inside: &Text| {
        inside.as_str().starts_with(['(', '[', '{']) && inside.as_str().ends_with([')', ']', '}'])
    };
    let list = text.inside_brackets().filter(nested).unwrap_or(text);
    let separators: &[char] =
        if nested(&list) || list.as_str().starts_with('(') { &[',', ';', ' ', '\n'] } else { &[';', '\n'] };
    list.split(separators)?
        .into_iter()
        .filter(|typed| !typed.is_empty())
        .try_for_each(|typed| add_move(typed, moves))
}

fn add_move(typed: Text, moves: &mut Vec<Vec<UBig>>) -> Result<()> {
    let step = typed.sequence("a part of a move")?;
    if step.iter().all(UBig::is_zero) {
        return Err(typed.error("a move must take something"));
    }
    if let Some(first) = moves.first().filter(|first| first.len() != step.len()) {
        return Err(typed.error(format!(
            "this move has {} parts, and the first has {}",
            step.len(),
            first.len()
        )));
    }
    moves.push(step);
    Ok(())
}

//! The two sets of a partizan game as text.

use mexlab_core::{Arguments, Result, Text};

use super::{PLAYERS, Partizan};

/// The players' sets, if `text` holds several: `A:B`, `A|B` or `({A},{B})`.
pub fn sides(mut text: Text) -> Option<Vec<Text>> {
    if text.is_existing_file() {
        return None;
    }
    text.split(&[]).ok()?;
    while let Some(inside) = text.inside_brackets() {
        text = inside;
    }
    let is_set = |part: &Text| {
        part.as_str().rsplit('=').next().is_some_and(|set| set.trim_start().starts_with(['{', '[']))
    };
    let by_bar = text.split(&[':', '|']).ok().filter(|parts| parts.len() > 1);
    by_bar
        .or_else(|| text.split(&[',', ';']).ok().filter(|parts| parts.len() == 2 && parts.iter().all(is_set)))
}

impl Partizan {
    /// Reads the two sets, in either order if they are named.
    pub fn read(arguments: Arguments) -> Result<Self> {
        let mut parts = match sides(arguments.all()).as_deref() {
            Some(&[left, right]) => [left, right],
            Some(more) => {
                return Err(more[2].error("a partizan game has two sets: Left's, a colon, and Right's"));
            }
            None => arguments.required(["left", "right"])?,
        };
        let names_right = |part: &Text| {
            let key = part.as_str().split_once('=').map(|(key, _)| key.trim().to_lowercase());
            key.is_some_and(|key| ["r", "right", "s_r", "s_{r}", "sr"].contains(&key.as_str()))
        };
        if names_right(&parts[0]) {
            parts.reverse();
        }
        let [left, right] = parts.map(|part| part.set("a move"));
        let (left, right) = (left?, right?);
        let idle = usize::from(!left.is_empty());
        Self::new(left, right)
            .ok_or_else(|| parts[idle].error(format!("{:?} needs at least one move", PLAYERS[idle])))
    }
}

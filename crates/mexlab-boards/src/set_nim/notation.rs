//! A family of sets of stacks as text.

use mexlab_core::{Arguments, Result, Text};

use super::{MAX_STACKS, SetNim};

const MAX_SETS: usize = 2000;

impl SetNim {
    /// Reads `4,{1,2},{2,3}` or `ab,bc`.
    pub fn read(text: Text) -> Result<Self> {
        let mut parts = text.split(&[',', ';', '\n'])?;
        let mut stacks = None;
        if parts[0].as_str().starts_with(|c: char| c.is_ascii_digit()) || parts[0].as_str().contains('=') {
            let count = Arguments::bare(parts.remove(0)).required(["n"])?[0];
            stacks = Some(count.bounded("the number of stacks", 1, MAX_STACKS as u64)? as usize);
        }
        if let [only] = parts[..]
            && let Some(inside) = only
                .inside_brackets()
                .filter(|inside| inside.as_str().starts_with(|c: char| !c.is_ascii_digit()))
        {
            parts = inside.split(&[',', ';', '\n'])?;
        }
        parts.retain(|part| !part.is_empty());
        if !(1..=MAX_SETS).contains(&parts.len()) {
            return Err(text
                .error(format!("give 1 to {MAX_SETS} sets of stacks"))
                .with_help("write set-nim(4,{1,2},{2,3},{3,4})"));
        }
        let sets: Vec<Vec<usize>> = parts.iter().map(|&part| read_set(part)).collect::<Result<_>>()?;
        // A stack called 0 shows that the numbering starts there.
        let base = usize::from(sets.iter().flatten().all(|&stack| stack > 0));
        let stacks = stacks
            .unwrap_or_else(|| sets.iter().flatten().max().map_or(1, |most| most + 1 - base).min(MAX_STACKS));
        if let Some(at) = sets.iter().position(|set| set.iter().any(|stack| stack - base >= stacks)) {
            return Err(
                parts[at].error(format!("the stacks are numbered from {base} to {}", stacks - 1 + base))
            );
        }
        if let Some(missing) = (base..stacks + base).find(|stack| !sets.iter().any(|set| set.contains(stack)))
        {
            return Err(
                text.error(format!("the sets must cover every stack, and stack {missing} is in none"))
            );
        }
        Ok(Self::new(stacks, sets.iter().map(|set| set.iter().map(|stack| stack - base).collect())))
    }
}

fn read_set(text: Text) -> Result<Vec<usize>> {
    let letters =
        text.inside_brackets().unwrap_or(text).as_str().to_ascii_lowercase().replace([',', ' '], "");
    if !letters.is_empty() && letters.bytes().all(|letter| letter.is_ascii_lowercase()) {
        return Ok(letters.bytes().map(|letter| usize::from(letter - b'a') + 1).collect());
    }
    if text.inside_brackets().is_none_or(Text::is_empty) {
        return Err(text.error("a set is some stacks in braces, as in {1,2}, or some letters"));
    }
    Ok(text
        .sequence("a stack")?
        .iter()
        .map(|stack| stack.try_into().unwrap_or(usize::MAX).min(2 * MAX_STACKS))
        .collect())
}

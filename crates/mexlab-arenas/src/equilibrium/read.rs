//! Games as brackets or JSON, and the values of items.

use mexlab_core::{Budget, Error, Result, Source, Text};
use serde_json::Value;

use super::{Tree, Utilities};
use crate::{Description, Fraction, Graph, Input, Vertex, description::missing};

/// A player's value for every set of items, from the value of each item; or as listed, for a `table`.
pub fn valuation(text: Text, table: bool, budget: &Budget) -> Result<Vec<Fraction>> {
    let listed = text.list(|item| item.fraction())?;
    if table {
        let uneven =
            || text.error(format!("a table has 2^m values for m items, and this has {}", listed.len()));
        return if listed.len().is_power_of_two() { Ok(listed) } else { Err(uneven()) };
    }
    if listed.len() > 30 {
        return Err(text.error("bargaining is limited to 30 items"));
    }
    budget.admit(800.0 * f64::from(1 << listed.len()), "the tree of allocations")?;
    Ok(listed.iter().fold(vec![Fraction::ZERO], |sets, item| {
        sets.iter().cloned().chain(sets.iter().map(|set| set + item)).collect()
    }))
}

impl Tree {
    /// Reads brackets such as `[[(4,1),(2,3)],(1,5)]`, or JSON with `successors` and `utilities`.
    pub fn read(input: &Input) -> Result<Self> {
        if input.is_json() {
            return Self::described(Description::read(input)?);
        }
        let (mut children, mut utilities) = (Graph::default(), Vec::new());
        let mut source = input.source();
        // Looking for the rows blanks out comments and a title.
        source.rows().next();
        let root = node(source.text(), &mut children, &mut utilities)?;
        Self::new(children, root, utilities)
    }

    fn described(mut keys: Description) -> Result<Self> {
        let children = keys.lists("successors")?;
        let pairs: Vec<Option<[Value; 2]>> =
            keys.each("utilities", children.size())?.ok_or_else(|| missing("utilities"))?;
        let root = keys.start(children.size())?.unwrap_or(0);
        keys.finish("a general-sum game")?;
        let read = |value: &Value| match value.as_f64() {
            Some(near) if value.is_f64() && near.abs() > 1e15 => {
                Err(Error::input(format!("`utilities`: {value} may have lost digits"))
                    .with_help("write it in quotes"))
            }
            _ => Source::new(&value.to_string()).text().fraction(),
        };
        let utilities =
            children.vertices().zip(pairs).map(|(node, pair)| match (children.successors(node), pair) {
                ([], Some([white, black])) => Ok(Some([read(&white)?, read(&black)?])),
                ([_, ..], None) => Ok(None),
                _ => Err(Error::input(format!(
                    "`utilities`: node {node} needs a pair if it is a leaf, and null if not"
                ))),
            });
        let utilities = utilities.collect::<Result<_>>()?;
        Self::new(children, root, utilities)
    }
}

/// `Text::split` bounds the depth.
fn node(text: Text, children: &mut Graph, utilities: &mut Vec<Option<Utilities>>) -> Result<Vertex> {
    text.split(&[])?;
    let expected = || text.error("expected a leaf such as (3,1), or a node such as [(3,1),(1,2)]");
    let mut parts = text.inside_brackets().ok_or_else(expected)?.split(&[','])?;
    parts.pop_if(|last| last.is_empty());
    let (below, pair) = match parts[..] {
        _ if parts.iter().any(|part| part.inside_brackets().is_some()) => {
            (parts.iter().map(|&part| node(part, children, utilities)).collect::<Result<_>>()?, None)
        }
        [white, black] => (Vec::new(), Some([white.fraction()?, black.fraction()?])),
        _ => return Err(expected()),
    };
    children.push(below);
    utilities.push(pair);
    Ok(utilities.len() as Vertex - 1)
}

//! A family of offers as it is typed: plain sets, and formulas in d that stand for one set for each d.

use std::fmt;

use mexlab_core::{
    Budget, Error, IBig, Result, Text, UBig,
    expr::{Expr, Names},
    written_set,
};

use super::Finite;

/// The largest move.
pub const MAX_MOVE: u64 = 1_000_000_000;

/// The offers of a comply game.
#[derive(Default)]
pub struct Family {
    sets: Vec<Vec<usize>>,
    /// Each with its text.
    formulas: Vec<(Vec<Expr>, String)>,
}

impl Family {
    /// Reads the arguments of `comply`, and gives the form if one is named.
    pub fn read(text: Text<'_>) -> Result<(Self, Option<Text<'_>>)> {
        let (mut family, mut form) = (Self::default(), None);
        for part in text.split(&[',', ';', '\n'])?.into_iter().filter(|part| !part.is_empty()) {
            if let Some(source) = part.named_table()? {
                for line in source.text().content_lines() {
                    family.add_all(line)?;
                }
            } else if let [key, value] = part.split(&['='])?[..] {
                key.choice("argument", &[("form", ())])?;
                if form.replace(value).is_some() {
                    return Err(part.error("the argument `form` is given twice"));
                }
            } else {
                family.add_all(part)?;
            }
        }
        if family.sets.is_empty() && family.formulas.is_empty() {
            return Err(text.error("the family needs a set").with_help("write comply({1,3},{2,5},{4})"));
        }
        Ok((family, form))
    }

    /// Adds one set, or several that stand in brackets of their own.
    fn add_all(&mut self, text: Text) -> Result<()> {
        let parts = |text: Text<'_>| text.as_str().starts_with(['{', '[']);
        let list = text.inside_brackets().filter(|&inside| parts(inside)).unwrap_or(text);
        if !parts(list) {
            return self.add(list);
        }
        list.split(&[',', ';', ' ', '\n'])?
            .into_iter()
            .filter(|set| !set.is_empty())
            .try_for_each(|set| self.add(set))
    }

    fn add(&mut self, text: Text) -> Result<()> {
        if Expr::words(text).iter().any(|word| word.as_str() == "d") {
            let members = text.inside_brackets().unwrap_or(text).split(&[','])?;
            let formulas = members.iter().map(|&member| Expr::parse(member, &Names::variables(&["d"])));
            let typed: Vec<&str> = members.iter().map(|member| member.as_str()).collect();
            self.formulas.push((formulas.collect::<Result<_>>()?, format!("{{{}}}", typed.join(","))));
            return Ok(());
        }
        match text.small_set("a move", MAX_MOVE)? {
            set if set.is_empty() => return Err(text.error("an offer must hold a move")),
            set => self.sets.push(set.into_iter().map(|take| take as usize).collect()),
        }
        Ok(())
    }

    /// Whether a formula stands for infinitely many offers.
    pub fn is_infinite(&self) -> bool {
        !self.formulas.is_empty()
    }

    /// A finite family that agrees with this one on the heaps up to `last`.
    pub fn up_to(&self, last: &UBig, budget: &Budget) -> Result<Finite> {
        let (mut sets, mut bytes) = (self.sets.clone(), 0);
        for (members, typed) in &self.formulas {
            budget.admit(4.0 * last.to_f64().value(), "a table of every heap up to this one")?;
            let mut before = IBig::ZERO;
            for d in 1_u64.. {
                let set: Vec<IBig> =
                    members.iter().map(|member| member.evaluate(&[d.into()])).collect::<Result<_>>()?;
                let largest = set.iter().max().cloned().unwrap_or_default();
                if largest <= before || set.iter().any(|take| *take <= IBig::ZERO) {
                    let rule = "must hold positive moves, of which the largest grows with d";
                    return Err(Error::input(format!("{typed} {rule}, and at d = {d} it does not")));
                }
                if largest > last.clone().into() {
                    break;
                }
                sets.push(set.iter().filter_map(|take| usize::try_from(take).ok()).collect());
                (before, bytes) = (largest, bytes + 64 + 8 * set.len());
                budget.check().and_then(|()| budget.check_memory(bytes))?;
            }
        }
        Ok(Finite::new(sets))
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sets = self.sets.iter().map(|set| format!("{{{}}}", written_set(set.iter().copied())));
        f.write_str(
            &sets.chain(self.formulas.iter().map(|(_, typed)| typed.clone())).collect::<Vec<_>>().join(","),
        )
    }
}

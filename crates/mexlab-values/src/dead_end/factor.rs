//! Divisors, atoms and factorisations.

use std::{collections::BTreeSet, rc::Rc};

use mexlab_core::{Error, Result};

use super::{End, Ends};

/// All ends up to some birthday.
#[derive(Clone, Debug)]
pub struct Census {
    /// The ends, by birthday.
    pub ends: Vec<End>,
    /// Those that are atoms.
    pub atoms: Vec<End>,
    /// Those that have more than one factorisation.
    pub ambiguous: Vec<End>,
}

impl Ends {
    /// All pairs with the sum `end`, both ways round, in increasing order.
    ///
    /// An option of H + K is H' + K or H + K'. If both kinds are there, H and K divide options. If all are
    /// H + K', then H divides them, and by cancellation the K' are exactly the options of K.
    fn splits(&mut self, end: End) -> Result<Rc<[(End, End)]>> {
        if let Some(known) = self.splits.get(&end) {
            return Ok(known.clone());
        }
        let (mut pairs, mut below) = (BTreeSet::from([(End::ZERO, end), (end, End::ZERO)]), BTreeSet::new());
        // An end that can finish at once is an atom.
        if self.race(end) > 1 {
            for &option in &*self.options(end) {
                below.extend(self.splits(option)?.iter().filter(|pair| pair.0 != End::ZERO));
            }
        }
        let divisors: BTreeSet<End> = below.iter().map(|pair: &(End, End)| pair.0).collect();
        for &first in &divisors {
            let rests =
                below.range((first, End::ZERO)..).take_while(|pair| pair.0 == first).map(|pair| pair.1);
            let built = self.form(rests.collect())?;
            for &second in divisors.iter().chain([&built]) {
                self.step()?;
                let adds_up = [Self::race, Self::birthday]
                    .iter()
                    .all(|of| of(self, first) + of(self, second) == of(self, end));
                if adds_up && self.add(first, second)? == end {
                    pairs.extend([(first, second), (second, first)]);
                }
            }
        }
        let pairs: Rc<[(End, End)]> = pairs.into_iter().collect();
        self.boxed += size_of_val(&*pairs);
        self.splits.insert(end, pairs.clone());
        Ok(pairs)
    }

    /// The divisors, by birthday.
    pub fn divisors(&mut self, end: End) -> Result<Vec<End>> {
        let mut divisors: Vec<End> = self.splits(end)?.iter().map(|pair| pair.0).collect();
        divisors.sort_by_key(|&divisor| self.birthday(divisor));
        Ok(divisors)
    }

    /// Whether the only divisors are zero and the end itself, which is not zero.
    pub fn is_atom(&mut self, end: End) -> Result<bool> {
        Ok(self.splits(end)?.len() == 2)
    }

    /// All multisets of atoms with the sum `end`. Uniqueness is not assumed.
    pub fn factorisations(&mut self, end: End) -> Result<Vec<Vec<End>>> {
        let (mut found, mut open) = (Vec::new(), vec![(Vec::<End>::new(), end)]);
        while let Some((atoms, rest)) = open.pop() {
            for &(atom, rest) in &*self.splits(rest)? {
                self.step()?;
                let place = |end: End| (self.birthday(end), end);
                if atoms.last().is_none_or(|&last| place(last) <= place(atom)) && self.is_atom(atom)? {
                    open.push(([&atoms[..], &[atom]].concat(), rest));
                }
            }
            found.extend((rest == End::ZERO).then_some(atoms));
        }
        Ok(found)
    }

    /// The ends born by `day`, which are the antichains of those born by the day before.
    pub fn census(&mut self, day: usize) -> Result<Census> {
        if day > 5 {
            return Err(Error::input("the census is past its limit of day 5"));
        }
        let mut ends = vec![End::ZERO];
        for _ in 0..day {
            let mut antichains = vec![Vec::new()];
            for &end in &ends {
                let apart =
                    ends.iter().map(|&other| Ok(self.compare(end, other)?.is_none().then_some(other)));
                let apart: BTreeSet<End> = apart.filter_map(Result::transpose).collect::<Result<_>>()?;
                let open =
                    antichains.iter().filter(|chain| chain.iter().all(|member| apart.contains(member)));
                antichains.extend(open.map(|chain| [&chain[..], &[end]].concat()).collect::<Vec<_>>());
            }
            ends = antichains.into_iter().map(|options| self.form(options)).collect::<Result<_>>()?;
        }
        let (mut atoms, mut ambiguous) = (Vec::new(), Vec::new());
        for &end in &ends {
            atoms.extend(self.is_atom(end)?.then_some(end));
            ambiguous.extend((self.factorisations(end)?.len() > 1).then_some(end));
        }
        Ok(Census { ends, atoms, ambiguous })
    }
}

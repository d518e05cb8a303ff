//! The Bouton monoid, as far as a finite set of tests can see it.

use mexlab_core::Result;
use rustc_hash::FxHashMap;

use super::{Forms, Measure};

/// The classes of a stock of forms. A separation is a proof; a merger holds only for the tests.
#[derive(Clone, Debug)]
pub struct Bouton {
    /// The places in the stock of the members of each class, in the order of their first members.
    pub classes: Vec<Vec<usize>>,
    /// The class of the sum of the first members of two classes, or none where it is a new one. It is empty
    /// beyond 100 classes.
    pub table: Vec<Vec<Option<usize>>>,
    /// Of each class: its own value, then that of its sum with each test.
    signatures: Vec<Vec<u32>>,
}

impl Bouton {
    /// The most classes for which the table is made.
    const MOST_TABLED: usize = 100;

    /// Sorts `stock` by `measure`, alone and beside each of `tests`.
    pub fn new(forms: &mut Forms, measure: Measure, stock: &[u32], tests: &[u32]) -> Result<Self> {
        forms.budget().admit(16.0 * stock.len() as f64 * tests.len() as f64, "the table of sums")?;
        let mut found = Self { classes: Vec::new(), table: Vec::new(), signatures: Vec::new() };
        let mut known = FxHashMap::default();
        for (place, signature) in signatures(forms, measure, stock, tests)?.into_iter().enumerate() {
            let class = *known.entry(signature).or_insert_with_key(|signature| {
                found.signatures.push(signature.clone());
                found.classes.push(Vec::new());
                found.classes.len() - 1
            });
            found.classes[class].push(place);
        }
        if (1..=Self::MOST_TABLED).contains(&found.classes.len()) {
            let firsts = || found.classes.iter().map(|class| stock[class[0]]);
            let sums = firsts().flat_map(|a| firsts().map(move |b| (a, b))).map(|(a, b)| forms.add(a, b));
            let sums = sums.collect::<Result<Vec<_>>>()?;
            let row = |row: &[Vec<u32>]| row.iter().map(|signature| known.get(signature).copied()).collect();
            found.table =
                signatures(forms, measure, &sums, tests)?.chunks(found.classes.len()).map(row).collect();
        }
        Ok(found)
    }

    /// The place of the first test that tells two classes apart. None means that they differ on their own.
    pub fn witness(&self, a: usize, b: usize) -> Option<usize> {
        self.signatures[a].iter().zip(&self.signatures[b]).position(|(a, b)| a != b)?.checked_sub(1)
    }
}

fn signatures(forms: &mut Forms, measure: Measure, stock: &[u32], tests: &[u32]) -> Result<Vec<Vec<u32>>> {
    let row =
        |&form: &u32| [Ok(form)].into_iter().chain(tests.iter().map(|&test| forms.add(form, test))).collect();
    let mut rows = stock.iter().map(row).collect::<Result<Vec<Vec<u32>>>>()?;
    let values = forms.dag().measure(measure);
    rows.iter_mut().flatten().for_each(|form| *form = values[*form as usize]);
    Ok(rows)
}

//! The game on a finite group, or on any table of products.

use std::collections::HashMap;

use mexlab_core::{Budget, Result, Text};

use crate::{
    Fraction,
    matrix::{self, Equilibrium},
    number::{Number, ratio},
};

const MOST_ELEMENTS: u64 = 1000;

/// A table of products. The casino picks the row.
#[derive(Clone, Debug)]
pub struct Table {
    /// The names of the rows and columns, then of any other products.
    names: Vec<String>,
    products: Vec<Vec<usize>>,
}

impl Table {
    /// The group `cyclic(n)` of residues under addition, `units(n)` under multiplication, `dihedral(n)` or
    /// `symmetric(n)`, if the text has that form.
    pub fn named(text: Text) -> Result<Option<Self>> {
        let Some((name, Some(size))) = text.as_call() else { return Ok(None) };
        let size =
            |most| size.inside_brackets().unwrap_or(size).bounded("the size", 1, most).map(|n| n as usize);
        Ok(Some(
            match name
                .choice("group", &[("cyclic", 'c'), ("units", 'u'), ("dihedral", 'd'), ("symmetric", 's')])?
            {
                'c' => {
                    let n = size(MOST_ELEMENTS)?;
                    Self::generate((0..n).collect(), usize::to_string, |a, b| (a + b) % n)
                }
                'u' => {
                    let n = size(MOST_ELEMENTS)?;
                    let units = (0..n).filter(|a| (0..n).any(|b| a * b % n == 1 % n));
                    Self::generate(units.collect(), usize::to_string, |a, b| a * b % n)
                }
                'd' => {
                    let n = size(MOST_ELEMENTS / 2)?;
                    let name = |a: &usize| format!("{}{}", if *a < n { 'r' } else { 's' }, a % n);
                    let product = |a: &usize, b: &usize| {
                        ((a / n) ^ (b / n)) * n + if *a < n { a + b } else { a + 2 * n - b } % n
                    };
                    Self::generate((0..2 * n).collect(), name, product)
                }
                _ => {
                    let orders =
                        (b'1'..b'1' + size(6)? as u8).fold(vec![Vec::new()], |orders: Vec<Vec<u8>>, last| {
                            let longer = |order: Vec<u8>| {
                                (0..=order.len())
                                    .map(move |at| [&order[..at], &[last], &order[at..]].concat())
                            };
                            orders.into_iter().flat_map(longer).collect()
                        });
                    let name = |order: &Vec<u8>| order.iter().map(|&digit| char::from(digit)).collect();
                    Self::generate(orders, name, |a, b| {
                        b.iter().map(|digit| a[usize::from(digit - b'1')]).collect()
                    })
                }
            },
        ))
    }

    fn generate<T: Ord>(mut all: Vec<T>, name: impl Fn(&T) -> String, product: impl Fn(&T, &T) -> T) -> Self {
        all.sort();
        let row = |a| all.iter().map(|b| all.binary_search(&product(a, b)).unwrap_or(0)).collect();
        Self { names: all.iter().map(name).collect(), products: all.iter().map(row).collect() }
    }

    /// Reads a square table, with or without a heading row and column. Without them, the rows stand for the
    /// products in order of size if those are integers, or else for the entries of the first row.
    pub fn read(text: Text) -> Result<Self> {
        let name = |cell: &Text| cell.as_str().trim_matches('"').to_owned();
        let mut rows = Vec::new();
        for line in text.content_lines().filter(|line| !line.as_str().starts_with("sep=")) {
            let cells: Vec<String> = line.items()?.iter().map(name).filter(|cell| !cell.is_empty()).collect();
            // Words such as `inf` and `none` may well name an element.
            let is_marked =
                |cell: &&String| cell.contains(['#', '/', 'N']) && mexlab_core::table::is_missing(cell);
            if let Some(gap) = cells.iter().find(is_marked) {
                return Err(line.error(format!("a value is missing here: the cell holds `{gap}`")));
            }
            rows.extend((!cells.is_empty()).then_some((line, cells)));
        }
        if rows.is_empty() || rows.len() as u64 > MOST_ELEMENTS + 1 {
            return Err(text.error(format!("a table has 1 to {MOST_ELEMENTS} rows")));
        }
        let (top, size) = (rows[0].1.clone(), rows.len() - 1);
        let side: Vec<String> = rows[1..].iter().map(|row| row.1[0].clone()).collect();
        let lone_corner = rows.iter().flat_map(|row| &row.1).filter(|cell| **cell == top[0]).count() == 1;
        let heading = match rows.get(1).map(|row| row.1.len()) {
            Some(len) if len == size + 1 && top.len() == size => Some(&top[..]),
            Some(_)
                if lone_corner
                    && top.len() == size + 1
                    && (top[1..] == side || top[0].parse::<i64>().is_err()) =>
            {
                Some(&top[1..])
            }
            _ => None,
        };
        let headed = heading.is_some();
        if let Some(heading) = heading {
            let columns = side.iter().map(|name| heading.iter().position(|other| other == name));
            let unlike = || rows[0].0.error("the heading row and the first column name different elements");
            let columns: Vec<usize> = columns.collect::<Option<_>>().ok_or_else(unlike)?;
            rows.remove(0);
            for (_, cells) in &mut rows {
                cells.remove(0);
                if cells.len() == size {
                    *cells = columns.iter().map(|&at| cells[at].clone()).collect();
                }
            }
        }
        let mut names = if headed { side } else { top };
        if let Some((line, cells)) = rows.iter().find(|row| row.1.len() != rows.len()) {
            return Err(line.error(format!(
                "the table has {} rows, but this one has {} products",
                rows.len(),
                cells.len()
            )));
        }
        if !headed {
            let is_lone = |name: &&String| {
                name.parse::<i64>().is_err()
                    && rows.iter().flat_map(|row| &row.1).filter(|cell| cell == name).nth(1).is_none()
            };
            if let Some(corner) = names.iter().find(is_lone).filter(|_| size > 0) {
                return Err(rows[0]
                    .0
                    .error(format!("`{corner}` stands once, like the corner of a heading"))
                    .with_help("put the names of the rows first, with the names of the columns above"));
            }
            let mut seen: Vec<&String> = rows.iter().flat_map(|row| &row.1).collect();
            seen.sort_by_key(|cell| (cell.parse::<i64>().ok(), *cell));
            seen.dedup();
            if seen.len() != rows.len() {
                names = (0..rows.len()).map(|at| (at + usize::from(seen[0] != "0")).to_string()).collect();
            } else if seen[0].parse::<i64>().is_ok() || seen.iter().any(|cell| !names.contains(cell)) {
                names = seen.into_iter().cloned().collect();
            }
        }
        let mut places: HashMap<String, usize> = names.iter().cloned().zip(0..).collect();
        if places.len() < names.len() {
            return Err(text.error("the heading names an element twice"));
        }
        let mut place = |cell: String| {
            *places.entry(cell).or_insert_with_key(|cell| {
                names.push(cell.clone());
                names.len() - 1
            })
        };
        let products = rows.into_iter().map(|row| row.1.into_iter().map(&mut place).collect()).collect();
        Ok(Self { names, products })
    }

    /// The number of choices of each side.
    pub fn size(&self) -> usize {
        self.products.len()
    }

    /// Whether each row and each column holds every element once.
    fn is_latin(&self) -> bool {
        let all = 0..self.size();
        let complete = |mut line: Vec<usize>| {
            line.sort_unstable();
            line.into_iter().eq(all.clone())
        };
        all.clone().all(|at| {
            complete(self.products[at].clone()) && complete(self.products.iter().map(|row| row[at]).collect())
        })
    }

    /// Whether the table is that of a group: an associative Latin square.
    pub fn is_group(&self) -> bool {
        let associates = |a: &Vec<usize>| {
            self.products
                .iter()
                .zip(a)
                .all(|(b, &ab)| b.iter().zip(&self.products[ab]).all(|(&bc, &abc)| a[bc] == abc))
        };
        self.is_latin() && self.products.iter().all(associates)
    }

    /// Solves the game in which the casino wins on the listed products.
    pub fn solve(&self, wins: Text, budget: &Budget) -> Result<Equilibrium<String>> {
        let (size, mut winning) = (self.size(), vec![false; self.names.len()]);
        for item in wins.unnamed().items()? {
            let unknown = || {
                item.error(format!("`{item}` is not in the table"))
                    .suggesting(item.as_str(), self.names.iter().map(String::as_str))
            };
            winning[self.names.iter().position(|name| name == item.as_str()).ok_or_else(unknown)?] = true;
        }
        let found = if self.is_latin() {
            // A uniform choice makes the product uniform, whatever the other side does.
            let uniform: Vec<_> = (0..size).map(|at| (at, ratio(1, size))).collect();
            Equilibrium {
                value: ratio(winning.iter().filter(|&&wins| wins).count(), size),
                first: uniform.clone(),
                second: uniform,
            }
        } else {
            matrix::solve((size, size), |x, y| Fraction::whole(winning[self.products[x][y]].into()), budget)?
        };
        Ok(found.named(|at| self.names[at].clone(), |at| self.names[at].clone()))
    }
}

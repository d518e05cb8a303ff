//! The comparisons that an expression may ask about.

use std::cmp::Ordering::{self, Equal, Greater, Less};

/// A relation between games: its symbol, and the orders in which it holds. None stands for confused.
#[derive(Clone, Copy)]
pub(super) struct Relation {
    pub symbol: &'static str,
    orders: &'static [Option<Ordering>],
}

/// A symbol comes before any that it starts with.
const RELATIONS: [(&str, &[Option<Ordering>]); 15] = [
    ("<=", &[Some(Less), Some(Equal)]),
    (">=", &[Some(Greater), Some(Equal)]),
    ("==", &[Some(Equal)]),
    ("!=", &[Some(Less), Some(Greater), None]),
    ("<>", &[None]),
    ("||", &[None]),
    ("‖", &[None]),
    ("∥", &[None]),
    ("<|", &[Some(Less), None]),
    ("⧏", &[Some(Less), None]),
    ("|>", &[Some(Greater), None]),
    ("⧐", &[Some(Greater), None]),
    ("<", &[Some(Less)]),
    (">", &[Some(Greater)]),
    ("=", &[Some(Equal)]),
];

impl Relation {
    /// The relation whose symbol `text` starts with.
    pub fn starting(text: &str) -> Option<Self> {
        let found = RELATIONS.into_iter().find(|(symbol, _)| text.starts_with(symbol));
        found.map(|(symbol, orders)| Self { symbol, orders })
    }

    pub fn holds(self, order: Option<Ordering>) -> bool {
        self.orders.contains(&order)
    }
}

/// The symbol of an order, and the order in words.
pub(super) fn described(order: Option<Ordering>) -> (&'static str, &'static str) {
    match order {
        Some(Less) => ("<", "the first is less than the second"),
        Some(Equal) => ("=", "the two are equal"),
        Some(Greater) => (">", "the first is greater than the second"),
        None => ("||", "the two are confused"),
    }
}

//! The games. Each file joins the rules in a lower crate to the verbs, and lists its catalogue entries.

mod allbut;
mod boxes;
mod comply;
mod comply_plane;
mod cumulative;
mod entailing;
mod fox;
mod grim;
mod infinite;
mod mark;
mod mum;
mod nimstring;
mod octal;
mod partizan;
mod searched;
mod set_nim;
mod subtraction;
mod tabled;
mod takeaway;
mod vector;
mod wythoff;
mod zeckendorf;

use mexlab_core::Text;

pub(crate) use self::partizan::sides as partizan_sides;
use crate::registry::Entry;

/// In the order of the catalogue.
pub(crate) const FAMILIES: &[&[Entry]] = &[
    subtraction::ENTRIES,
    partizan::ENTRIES,
    infinite::ENTRIES,
    vector::ENTRIES,
    wythoff::ENTRIES,
    comply_plane::ENTRIES,
    set_nim::ENTRIES,
    mum::ENTRIES,
    fox::ENTRIES,
    octal::ENTRIES,
    allbut::ENTRIES,
    mark::ENTRIES,
    cumulative::ENTRIES,
    comply::ENTRIES,
    entailing::ENTRIES,
    nimstring::ENTRIES,
    grim::ENTRIES,
    takeaway::ENTRIES,
    zeckendorf::ENTRIES,
];

/// The entry that serves a set written with no name.
pub(crate) fn bare_name(set: Text) -> &'static str {
    if partizan::sides(set).is_some() { "partizan" } else { "sub" }
}

//! Orders as text: the standard notation, and what people write instead.
//!
//! A [`document`] tells which words of a message are orders, and the [`lexer`] cuts each into tokens.
//! The [`parser`] finds every way in which they fit the
//! [`grammar`], and [`reading`] keeps the one that is legal on the board. A
//! [`standard_list`] needs none of that.

mod document;
mod grammar;
mod lexer;
mod notation;
mod own_units;
mod parser;
mod places;
mod reading;
mod refusals;
mod remark;
mod sheet;
mod standard_list;

pub(crate) use places::{Vocabulary, nearest_province};
pub(crate) use reading::Reading;
pub(crate) use refusals::Explainer;
pub(crate) use remark::OrderWords;
pub use sheet::{Difference, PostedResults, Sheet, SheetError};
pub(crate) use sheet::{Given, listed_place, listed_unit};
pub(crate) use standard_list::read_standard_list;

use std::fmt::Display;

use boardjudge_kernel::Diagnostic;
use boardjudge_kernel::text::{excerpt, fold, listing};

use crate::UnitKind;

/// A text that names no phase, rulebook or scoring system. Its message says what the names are.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct UnknownName(pub(crate) String);

/// The one of `all` that is displayed as `name`, whatever its case and punctuation.
pub(crate) fn find_named<T: Copy + Display>(
    all: &[T],
    noun: &str,
    name: &str,
) -> Result<T, UnknownName> {
    let found = all.iter().copied().find(|item| fold(&item.to_string()) == fold(name));
    found.ok_or_else(|| {
        let all = listing(all, "and");
        UnknownName(format!("no {noun} is called {:?}; there are {all}", excerpt(name)))
    })
}

pub(crate) fn one_to_a_line(faults: &[Diagnostic]) -> String {
    faults.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n")
}

/// `SPA/NC` as `SPA`.
pub(crate) fn without_coast(location: &str) -> &str {
    location.split('/').next().unwrap_or(location)
}

/// `an army`, `a fleet`
pub(crate) fn a_kind(kind: UnitKind) -> &'static str {
    match kind {
        UnitKind::Army => "an army",
        UnitKind::Fleet => "a fleet",
    }
}

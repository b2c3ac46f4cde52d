//! Orders as text: the standard notation, and what people write instead.
//!
//! The [`lexer`] cuts free text into tokens. The [`parser`] finds every way in which they fit the
//! [`grammar`], and [`reading`] keeps the one that is legal on the board.

mod grammar;
mod lexer;
mod notation;
mod parser;
mod places;
mod reading;
mod refusals;
mod remark;
mod sheet;

pub(crate) use places::{Vocabulary, nearest_province};
pub(crate) use reading::{OrderWords, Reading};
pub use sheet::{Sheet, SheetError};

use crate::UnitKind;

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

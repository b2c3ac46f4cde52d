//! The headings that are in force, and how far each reaches.

use crate::text::document::Section;

/// A stretch of text whose orders are not taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Aside {
    Condition,
    NotMeant,
    Press,
    /// Press that a later line closes.
    ClosedPress,
    Reasoning,
    /// What follows `--` or `signoff`.
    Signature,
    /// A judge's list of how things stand after the phase.
    ClosingList(Section),
    /// What follows a list that is the whole of an answer.
    Afterword,
}

/// How far a heading reaches, if no other heading ends it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::text::document) enum Reach {
    Line,
    /// To the first empty line after an order.
    Paragraph,
    /// To the next power's name.
    Power,
    /// It stands above the powers' names.
    AllPowers,
}

/// A heading that is in force.
#[derive(Clone, Copy, Debug)]
pub(super) struct Open<T> {
    pub what: T,
    pub reach: Reach,
    pub has_order: bool,
}

impl<T> Open<T> {
    pub fn new(what: T, reach: Reach) -> Option<Open<T>> {
        Some(Open { what, reach, has_order: false })
    }

    pub fn ends_with_paragraph(&mut self) -> bool {
        self.reach == Reach::Paragraph && self.has_order
    }

    /// Whether a power's name ends it. One that comes before any order widens it.
    pub fn ends_with_power(&mut self) -> bool {
        if !self.has_order && self.reach != Reach::Line {
            self.reach = Reach::AllPowers;
        }
        !matches!(self.reach, Reach::AllPowers | Reach::Line)
    }
}

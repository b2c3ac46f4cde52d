//! A text as a document: which of its words are orders, whose they are, and for which phase.
//!
//! [`markup`] and [`mail`] find the lines that are the writer's own, and [`tables`] makes plain lines
//! of rows. The [`scanner`] follows their titles and headings, and cuts them into items. None of this looks at the board.

mod breaks;
mod calendar_words;
mod context;
mod cues;
mod mail;
mod markup;
mod own_dates;
mod pieces;
mod powers;
mod revisions;
mod rows;
mod scanner;
mod shape;
mod tables;
mod title;
mod words;
mod wrapping;

use boardjudge_kernel::Span;

pub(super) use self::pieces::second_order;
pub(super) use self::shape::{Shape, is_standard, tells_retreats};
pub(super) use self::title::Title;
pub(super) use self::words::Words;
use crate::report::Author;
use crate::{Phase, Power, Variant};

#[derive(Debug, Default)]
pub(super) struct Document {
    /// The lines that name a phase.
    pub titles: Vec<Title>,
    /// The titles of the sections that list a position.
    pub sections: Vec<SectionTitle>,
    pub items: Vec<Item>,
}

impl Document {
    /// `present` is the phase of the game for which the text is meant, if there is one.
    pub fn of(variant: &Variant, text: &str, present: Option<Phase>) -> Document {
        let lines = mail::read(variant, markup::read(text));
        let lines = tables::read(title::Dating { variant, known: present }, lines);
        scanner::scan(variant, &lines, present)
    }

    /// The first title of a section.
    pub fn section(&self, section: Section) -> Option<&SectionTitle> {
        self.sections.iter().find(|title| title.section == section)
    }

    /// The items that are meant as orders.
    pub fn orders(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(|item| item.standing == Standing::Order)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Section {
    Units,
    Dislodged,
    Centres,
    LastOccupied,
    SettledHomes,
    Orders,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct SectionTitle {
    pub section: Section,
    pub span: Span,
    /// Such a list usually tells how things stand after the phase.
    pub follows_orders: bool,
}

/// A heading that says for which kind of phase the orders under it are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Heading {
    Retreats,
    Adjustments,
    /// Disbands, in a retreat phase or a winter.
    Removals,
}

/// One order, one sentence, one unit of a position, or one list of centres or retreats.
#[derive(Clone, Debug)]
pub(super) struct Item {
    pub text: String,
    pub span: Span,
    pub standing: Standing,
    pub shape: Shape,
    pub byline: Byline,
    /// The phase of the title above it, and where that is.
    pub title: Option<(Phase, Span)>,
    pub heading: Option<Heading>,
    /// Whether that heading is on a line above, with a list of its own after it.
    pub is_below_list: bool,
    /// Whether the heading above it, or the order that begins its list, says to disband.
    pub lists_removals: bool,
    pub revision: Revision,
}

/// What an item is, to judge by where it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Standing {
    Order,
    /// An order that the writer takes back: the first in `Change A Par - Bur to A Par - Pic`.
    Cancelled,
    /// An order that depends on something which the judge cannot know.
    Conditional,
    /// No order, for this reason. That is worth a warning only if it leaves a unit without one.
    Doubtful(&'static str),
    /// No order, beyond doubt.
    Talk,
    /// A part of a judge's list of how things stand after the phase.
    Closing(Section),
    /// A part of the position.
    Listed {
        section: Section,
        follows_orders: bool,
    },
}

/// Under whose name an item stands.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Byline {
    #[default]
    Unnamed,
    Power(Power),
    /// A name that no power has.
    Unknown(String),
}

impl Byline {
    /// Its author, who is `default` if it has no name.
    pub fn or<'a>(&'a self, default: Author<'a>) -> Author<'a> {
        match self {
            Byline::Unnamed => default,
            Byline::Power(power) => Author::Power(*power),
            Byline::Unknown(name) => Author::Unknown(name),
        }
    }
}

/// An order replaces one that the same writer gave its unit in an earlier revision.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Revision {
    /// Tells apart mails, and the people in a chat.
    pub writer: usize,
    pub is_in_chat: bool,
    pub number: usize,
}

impl Revision {
    pub fn replaces(self, earlier: Revision) -> bool {
        self.writer == earlier.writer && self.number > earlier.number
    }
}

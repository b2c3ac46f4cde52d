//! Why a record cannot do what was asked, or cannot be read.

use super::players::LONGEST_NAME;
use crate::text::{excerpt, listing};
use crate::{Diagnostic, RejectedOrder, Seat};

/// Why a [`Record`](super::Record) cannot do what was asked. The record is unchanged.
///
/// Phases and seats are given by name, so that the error can be shown without the game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each case's message says what it is")]
pub enum RecordError {
    #[error("the game is over: {verdict}")]
    GameOver { verdict: String },
    #[error("no player has seat {}", .0.index())]
    NoSuchSeat(Seat),
    #[error(
        "nothing was played in {:?}; the game goes from \"{first}\" to \"{last}\"",
        excerpt(name)
    )]
    NoSuchPhase { name: String, first: String, last: String },
    #[error("there is no order for {:?} to take back", excerpt(.0))]
    NoSuchOrder(String),
    #[error(
        "{:?} fits the orders of more than one player; begin with a name and a colon to say whose",
        excerpt(.0)
    )]
    SeveralOwners(String),
    #[error("those orders are for another position")]
    OtherPosition,
    #[error("nothing of that number has been cut off")]
    NoSuchBranch,
    /// The game's own words for why it has no such unit, place or player to explain.
    #[error("{0}")]
    NoSuchSubject(String),
    /// A text as a whole does not suit the game, as when it is for another phase.
    #[error(transparent)]
    Sheet(Diagnostic),
    /// An order is illegal or unreadable, where all had to be legal.
    #[error(transparent)]
    Rejected(RejectedOrder),
    #[error("players deal one at a time; have the first one's orders judged before the next one's")]
    SeveralDeals,
    #[error("a throw or a draw must come before these orders")]
    ChanceIsDue,
    /// No throw or draw is due. The text, if there is one, says so in the game's own words.
    #[error("{}", .0.as_deref().unwrap_or("no throw or draw is due"))]
    NoChanceIsDue(Option<String>),
    /// The game's own words for why a text is no throw or draw.
    #[error("{0}")]
    UnreadableChance(String),
    #[error("that throw or draw cannot come up: {0}")]
    ImpossibleChance(String),
    /// The game's own words for why it cannot make some changes.
    #[error("{0}")]
    ImpossibleEdit(String),
    #[error("{0} has resigned already")]
    AlreadyResigned(String),
    #[error("{0} has not resigned, and only a seat that has resigned can be taken over")]
    NotResigned(String),
    #[error(
        "in this game a seat is the player, who is named at the start and cannot be renamed or replaced"
    )]
    NoRoles,
    #[error("a player's name cannot be blank")]
    BlankName,
    #[error("a player's name may have {LONGEST_NAME} characters, and {:?} has more", excerpt(.0))]
    NameTooLong(String),
    #[error("only survivors can win or share a draw, and those are {}", listing(survivors, "and"))]
    NotSurvivors { survivors: Vec<String> },
    #[error("there is nothing to undo")]
    NothingToUndo,
    #[error("nothing{} has been judged{}", about(subject), within(phase))]
    NothingToExplain { subject: Option<String>, phase: Option<String> },
    #[error(
        "no {} been judged{}",
        if *is_chance { "throw or draw has" } else { "orders have" },
        if *is_phase_named { " in that phase" } else { "" }
    )]
    NothingToAmend { is_chance: bool, is_phase_named: bool },
    #[error("that fits several steps; name one as the phase: {}", listing(.0, "or"))]
    SeveralSteps(Vec<String>),
    #[error("a step is one throw or draw, or else orders; amend one at a time")]
    MixedCorrections,
    /// A correction does not suit the phase that it is for.
    #[error("in {phase}, {cause}")]
    InPhase { phase: String, cause: Box<RecordError> },
    /// An amended game has come to a phase that the old one never had.
    #[error("{0} now comes first, and was never played")]
    NeverPlayed(String),
    /// In an amended game, some seats must decide something that they never did.
    #[error(
        "{} now {} a new decision to make in {phase}",
        listing(seats, "and"),
        if seats.len() == 1 { "has" } else { "have" }
    )]
    NewDecision { seats: Vec<String>, phase: String },
    /// An amendment cannot go past a step that set the whole position.
    #[error("the position was replaced there")]
    PositionReplaced,
}

fn about(subject: &Option<String>) -> String {
    subject.as_ref().map_or(String::new(), |subject| format!(" about {:?}", excerpt(subject)))
}

fn within(phase: &Option<String>) -> String {
    phase.as_ref().map_or(String::new(), |phase| format!(" in {}", &*excerpt(phase)))
}

/// Why a text is no game file.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each case's message says what it is")]
pub enum FileError {
    #[error("a game file may have at most 64 MB")]
    TooLarge,
    #[error(
        "this game file has format {0}, and this release reads formats 1 and 2; use a later release"
    )]
    OtherFormat(u32),
    #[error("this is a game of {:?}, not of {expected}", excerpt(found))]
    OtherGame { found: String, expected: &'static str },
    /// It is not JSON of the right shape.
    #[error("this is no game file, or a damaged one: {0}")]
    Malformed(String),
    /// A part of it, such as a step, is impossible.
    #[error("{place}: {cause}")]
    Impossible { place: String, cause: String },
}

//! The crate's front door, and the kernel's traits for a [`Variant`].

mod notation;
mod reporting;
mod rules;

use std::ops::{Deref, DerefMut};

use boardjudge_kernel::record::{FileError, RecordError, SubmitOptions};

use crate::report::{Author, ReadOrder};
use crate::text::Given;
use crate::{Orders, Phase, Position, Power, Record, Report, Sheet, SheetError, Variant};

/// A game in progress: orders go in as text or as types, and a [`Report`] comes out.
///
/// It dereferences to its [`Record`](boardjudge_kernel::Record), which takes one power's orders at
/// a time (`submit`), saves (`to_json`), explains, amends and forks. For search and playouts, which
/// need neither reports nor a past, use a [`Judge`](crate::Judge).
#[derive(Clone, Debug)]
pub struct Game(Record);

impl Game {
    /// A standard game, at its opening.
    pub fn classical() -> Game {
        Game::new(&Variant::classical())
    }

    /// A game of any variant, at its opening.
    pub fn new(variant: &Variant) -> Game {
        Game(Record::new(variant))
    }

    /// A game that begins in any position of the variant, or at the next that is not idle.
    pub fn starting_from(variant: &Variant, position: Position) -> Game {
        Game(Record::starting_from(variant, position))
    }

    /// The game that `to_json` or the `boardjudge` command has saved.
    pub fn from_json(text: &str) -> Result<Game, FileError> {
        Record::from_json(text).map(Game)
    }

    /// The variant that is played.
    pub fn variant(&self) -> &Variant {
        self.0.rules()
    }

    /// The present position.
    pub fn position(&self) -> &Position {
        self.0.state()
    }

    /// The phase that is to be ordered.
    pub fn phase(&self) -> Phase {
        self.position().phase()
    }

    /// The power whose centres win the game.
    pub fn winner(&self) -> Option<Power> {
        self.position().winner()
    }

    /// Judges the phase with any pending orders and these, which are written as on a [`Sheet`]: under
    /// power headings, a line or a semicolon apart. An order that cannot be followed is reported, and
    /// costs no other. Under fog the report is the game master's; see [`Report::seen_by`].
    ///
    /// Fails if the game is over, or the text is over 1 MB, names another phase or sets up a position.
    pub fn play(&mut self, orders: &str) -> Result<Report, SheetError> {
        let given = Sheet::read_orders(self.variant(), self.position(), orders, Author::Unnamed)?;
        Ok(self.judge_with(given)?)
    }

    /// Judges the phase with any pending orders and these typed ones, unless the game is over.
    pub fn play_orders(&mut self, orders: &Orders) -> Result<Report, RecordError> {
        let now = ReadOrder::all_typed(self.variant(), self.position(), orders);
        self.judge_with(Given { now, later: Vec::new() })
    }

    /// Judges the phase with the pending orders, unless the game is over. The report is for
    /// everybody: it leaves out the talk and second choices that players sent along. Under fog it
    /// shows nothing, and a power's report is [`Report::of`] its [view](boardjudge_kernel::Record::view).
    pub fn judge(&mut self) -> Result<Report, RecordError> {
        self.0.judge(&mut ())?;
        Ok(Report::of(&self.0, self.0.len() - 1).expect("the last step is one of orders"))
    }

    /// Goes back to before the last step, whose orders are then pending again.
    pub fn undo(&mut self) -> Result<(), RecordError> {
        self.0.undo_to(self.0.len().saturating_sub(1))
    }

    pub(crate) fn judge_with(&mut self, given: Given) -> Result<Report, RecordError> {
        self.0.submit_sheet(given.to_submitted(), SubmitOptions::default())?;
        self.0.judge(&mut ())?;
        Ok(Report::of_last_step(&self.0, given.now))
    }
}

impl Deref for Game {
    type Target = Record;

    fn deref(&self) -> &Record {
        &self.0
    }
}

impl DerefMut for Game {
    fn deref_mut(&mut self) -> &mut Record {
        &mut self.0
    }
}

impl From<Record> for Game {
    fn from(record: Record) -> Game {
        Game(record)
    }
}

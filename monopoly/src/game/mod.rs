//! The crate's front door, and the kernel's traits for an [`Edition`].

mod notation;
mod reporting;
mod rules;
mod sale;
mod wake;

use std::fmt;
use std::ops::{Deref, DerefMut};

use boardjudge_kernel::record::{FileError, RecordError, SubmitOptions};

pub use self::sale::AuctionError;
use crate::{Edition, Event, Money, Player, Position, Question, Record};

/// A game in progress: throws and orders go in as text, and a [`Report`] comes out.
///
/// It dereferences to its [`Record`](boardjudge_kernel::Record), which takes one player's orders at
/// a time (`submit`), saves (`to_json`), explains, amends and forks. For playouts, which need
/// neither reports nor a past, use a [`Runner`](crate::Runner).
#[derive(Clone, Debug)]
pub struct Game(Record);

/// What came of a throw, a draw or some orders. Its [`Display`](fmt::Display) tells it in sentences.
#[derive(Clone, Debug)]
pub struct Report {
    events: Vec<Event>,
    text: String,
}

impl Game {
    /// A game of an edition among its [players](Edition::with_players), at its opening.
    pub fn new(edition: &Edition) -> Game {
        Game(Record::new(edition))
    }

    /// A game that begins in any position of the edition.
    pub fn starting_from(edition: &Edition, position: Position) -> Game {
        Game(Record::starting_from(edition, position))
    }

    /// The game that `to_json` or the `boardjudge` command has saved.
    pub fn from_json(text: &str) -> Result<Game, FileError> {
        Record::from_json(text).map(Game)
    }

    /// The edition that is played.
    pub fn edition(&self) -> &Edition {
        self.0.rules()
    }

    /// The present position.
    pub fn position(&self) -> &Position {
        self.0.state()
    }

    /// What the game waits for.
    pub fn question(&self) -> Question {
        self.edition().question(self.position())
    }

    /// Plays a throw such as `3+4`, or a card by what it does, as it came up at the table.
    pub fn throw(&mut self, text: &str) -> Result<Report, RecordError> {
        self.reported(|record| record.throw(text).map(drop))
    }

    /// Plays the throw or draw that is due. A seed gives the same dice on every machine.
    pub fn throw_by_seed(&mut self, seed: u64) -> Result<Report, RecordError> {
        self.reported(|record| record.throw_by_seed(seed).map(drop))
    }

    /// Judges any pending orders and these, which stand a line or a semicolon apart. Those under no
    /// `NAME:` are the player's who is asked. With none, the default applies.
    ///
    /// If an order cannot be followed, nothing is judged, and the error is [`RecordError::Rejected`].
    pub fn play(&mut self, orders: &str) -> Result<Report, RecordError> {
        self.reported(|record| {
            record.submit_legal(orders, SubmitOptions::default())?;
            record.judge(&mut ())
        })
    }

    /// Ends the auction that is under way as it went at the table: `winner` bids `price`, and all
    /// others pass. If the mover has yet to buy or decline the property, it declines.
    pub fn settle_auction(&mut self, winner: Player, price: Money) -> Result<Report, AuctionError> {
        self.end_auction(Some((winner, price)))
    }

    /// As [`settle_auction`](Game::settle_auction), for an auction in which nobody bid.
    pub fn leave_unsold(&mut self) -> Result<Report, AuctionError> {
        self.end_auction(None)
    }

    fn end_auction(&mut self, sale: Option<(Player, Money)>) -> Result<Report, AuctionError> {
        self.reported(|record| {
            *record = sale::settled(record, sale)?;
            Ok(())
        })
    }

    /// Goes back to before the last step, whose orders are then pending again.
    pub fn undo(&mut self) -> Result<(), RecordError> {
        self.0.undo_to(self.0.len().saturating_sub(1))
    }

    fn reported<E>(
        &mut self,
        play: impl FnOnce(&mut Record) -> Result<(), E>,
    ) -> Result<Report, E> {
        let first = self.0.len();
        play(&mut self.0)?;
        let mut events = Vec::new();
        self.0.replay(first..self.0.len(), &mut events);
        Ok(Report { events, text: self.0.report(first..self.0.len()) })
    }
}

impl Report {
    /// All that happened.
    pub fn events(&self) -> &[Event] {
        &self.events
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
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

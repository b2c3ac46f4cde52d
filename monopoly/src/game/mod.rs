//! The crate's front door, and the kernel's traits for an [`Edition`].

mod notation;
mod reporting;
mod rules;
mod wake;

use std::fmt;
use std::ops::{Deref, DerefMut};

use boardjudge_kernel::SubmittedOrder;
use boardjudge_kernel::record::{FileError, RecordError, SubmitOptions};

use crate::{Edition, Event, Money, Order, Player, Position, Question, Record};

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

/// Why an auction cannot have ended that way. Players are given by name.
#[derive(Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum AuctionError {
    /// The game waits for something else, which this says.
    #[error("no auction is under way: {0}")]
    NoAuction(String),
    /// The winner has dropped out.
    #[error("{0} is not among the bidders")]
    NoBidder(String),
    /// The winner has the highest bid, and so is not asked for another.
    #[error("{0} leads already, at another price")]
    OtherPrice(String),
    /// The bid is illegal, or the game is over.
    #[error(transparent)]
    Record(#[from] RecordError),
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
    /// others pass.
    pub fn settle_auction(&mut self, winner: Player, price: Money) -> Result<Report, AuctionError> {
        self.reported(|record| {
            *record = settled(record, winner, price)?;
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

/// The game after `winner` has bid `price`, and all others have passed.
fn settled(game: &Record, winner: Player, price: Money) -> Result<Record, AuctionError> {
    let edition = game.rules();
    let name = edition.player_name(winner).to_owned();
    let Some(opened) = game.state().auction else {
        return Err(AuctionError::NoAuction(edition.prompt(game.state())));
    };
    if !opened.bidders().contains(winner) {
        return Err(AuctionError::NoBidder(name));
    }
    let mut game = game.clone();
    let mut has_bid = opened.leader() == Some((winner, price));
    while let Some(auction) = game.state().auction {
        // The next lot of an estate or a shortage opens with no bid.
        let had_leader = has_bid || opened.leader().is_some();
        if auction.lot() != opened.lot() || (had_leader && auction.leader().is_none()) {
            break;
        }
        if !has_bid && game.missing().contains(winner) {
            let bid = SubmittedOrder::from_order(edition, Order::Bid(price));
            let options = SubmitOptions { only: Some(winner), replace: true };
            if let Some(fault) = game.submit_sheet(vec![(Some(winner), bid)], options)?.faults.pop()
            {
                return Err(RecordError::Rejected(fault).into());
            }
            has_bid = true;
        }
        game.judge(&mut ())?;
    }
    if has_bid { Ok(game) } else { Err(AuctionError::OtherPrice(name)) }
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

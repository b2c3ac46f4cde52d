//! A Monopoly judge that plays the whole official game, runs fast and explains its refusals.
//!
//! # A game at a real table
//!
//! ```
//! use boardjudge_monopoly::{Edition, Game, RecordError};
//!
//! let edition = Edition::us().with_players(["Ann", "Bob"])?.with_rules("opening_throw: false")?;
//! let mut game = Game::new(&edition);
//! println!("{}", game.throw("1+2")?);
//! assert!(game.play("buy")?.to_string().contains("Baltic Avenue"));
//!
//! let Err(RecordError::Rejected(order)) = game.play("Ann: build a house on Baltic") else { panic!() };
//! assert!(order.diagnostic.message.starts_with("building needs the whole colour group"));
//!
//! game.undo()?;
//! assert_eq!(Game::from_json(&game.to_json())?.position(), game.position());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # An agent of your own
//!
//! ```
#![doc = include_str!("../examples/own_agent.rs")]
//! ```
//!
//! # Ids
//!
//! An id means something only in the edition that gave it out. Orders and setups are checked, but
//! like an index out of bounds, looking up another edition's id may panic.

// A new kind of order must not compile until every match on `Order` says what to do with it.
#![deny(clippy::wildcard_enum_match_arm)]

mod agents;
mod board;
#[cfg(feature = "course")]
pub mod course;
mod edition;
mod event;
mod game;
mod landings;
mod legal;
mod money;
mod order;
#[cfg(feature = "pictures")]
mod picture;
mod position;
mod refusal;
mod rules;
mod scenario;
mod text;

pub use agents::Greedy;
pub use board::{
    Building, Card, Chance, Deck, JailCard, JailCards, Levels, SpeedDie, Square, Squares, Throw,
};
pub use boardjudge_kernel as kernel;
pub use boardjudge_kernel::agent::{Random, Search};
pub use boardjudge_kernel::record::{Receipt, RecordError};
pub use boardjudge_kernel::{
    Agent, Call, Entries, Failure, Observer, Rng, Runner, Seats, VariantError,
};
pub use edition::{Edition, SquareKind};
pub use event::{Arrest, Event, Exemption, Purpose, Reason, Release};
pub use game::{AuctionError, Game, Report};
pub use landings::Landings;
pub use money::Money;
pub use order::{Bundle, Offer, Order};
#[cfg(feature = "pictures")]
pub use picture::Painter;
pub use position::{
    Auction, Debt, Lot, PlayerSetup, Position, Question, Setup, SetupError, WindowKind,
};
pub use refusal::Refusal;
pub use rules::Phase;
pub use scenario::{Scenario, ScenarioResult};
pub use text::{Flow, Log, ParseError, Verbosity, check_json_sums};

/// A player is a seat at the table. [`Edition::player`] finds one by name.
pub type Player = kernel::Seat;

/// The typed orders of one phase, by player.
pub type Orders = kernel::Submissions<Order>;

/// Validates orders and advances positions in place.
pub type Judge = kernel::Judge<Edition>;

/// A game with its past, as its file holds it.
pub type Record = kernel::Record<Edition>;

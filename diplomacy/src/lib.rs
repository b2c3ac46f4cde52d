//! A Diplomacy judge that passes the DATC, runs fast and explains its results.
//!
//! # Playing a year
//!
//! ```
//! use boardjudge_diplomacy::Game;
//!
//! let mut game = Game::classical();
//! let spring = game.play("France: A Par - Bur; A Mar - Spa \n Germany: Munich to Burgundy")?;
//! assert!(spring.rulings()[0].reason.contains("stands off with the German army from Munich, 1 against 1"));
//!
//! game.play("France: A Par - Bur")?;
//! assert_eq!(game.phase().to_string(), "Winter 1901 Adjustment");
//!
//! let winter = game.play("France: build a fleet in Marseilles")?;
//! println!("{winter}");
//! assert_eq!(game.phase().code(), "S1902M");
//! # Ok::<(), boardjudge_diplomacy::SheetError>(())
//! ```
//!
//! # Playouts
//!
//! A [`Judge`] advances a [`Position`] in place, and an [`OrderGenerator`] finds legal orders. Neither
//! allocates once it is warm.
//!
//! ```
//! use boardjudge_diplomacy::{Judge, OrderGenerator, Orders, Rng, Variant};
//!
//! let variant = Variant::classical();
//! let mut judge = Judge::new(&variant);
//! let mut generator = OrderGenerator::new(&variant);
//! let mut orders = Orders::new();
//! let mut position = variant.start().clone();
//! let mut rng = Rng::seeded(1);
//! while position.phase().year() <= 1910 && position.winner().is_none() {
//!     orders.clear();
//!     generator.sample(&position, position.powers_to_order(), &mut rng, &mut orders);
//!     judge.play(&mut position, &orders, &mut ());
//! }
//! ```
//!
//! # Names and JSON
//!
//! The rules work on small ids, and names live at the edge.
//!
//! | By id | By name, with serde | There | And back |
//! | --- | --- | --- | --- |
//! | [`Position`] | [`Setup`] | [`Variant::setup`] | [`Variant::position`] |
//! | [`Order`] | `"A PAR - BUR"` | [`Map::write_order`] | [`Map::parse_order`], [`Variant::read_order`] |
//! | [`Report`] | [`Answer`], [`Ruling`], [`Diagnostic`] | [`Report::answer`] | |
//!
//! # Ids
//!
//! An id means something only in the variant that gave it out. Orders and setups are checked, but
//! like an index out of bounds, looking up another variant's id may panic.

// A new kind of order must not compile until every match on `Order` says what to do with it.
#![deny(clippy::wildcard_enum_match_arm)]

mod agents;
mod board;
mod event;
pub mod formats;
mod game;
mod legal;
mod moderation;
mod order;
mod phase;
#[cfg(feature = "pictures")]
mod picture;
mod plans;
mod position;
mod report;
mod rulebook;
mod rules;
mod scoring;
mod strength;
mod text;
mod variant;

#[doc(hidden)]
pub use agents::tuning;
pub use agents::{Analysis, Decision, Forecast, Greedy, Outlook, RatedPlan, Search, Valuation};
pub use board::{Location, Map, Province, Terrain, Unit, UnitKind};
pub use boardjudge_kernel as kernel;
pub(crate) use boardjudge_kernel::Entries;
pub use boardjudge_kernel::agent::Random;
pub use boardjudge_kernel::record::{FileError, Receipt, RecordError};
pub use boardjudge_kernel::{
    Agent, Call, Diagnostic, DiagnosticKind, Failure, Observer, Rng, Runner, Seats, VariantError,
};
pub(crate) use event::TraceKind;
pub use event::{Dislodgement, Event, Opponent, Outcome, Stance, TraceStep};
pub use formats::{request::Answer, request::Request, setup::Setup};
pub use game::Game;
pub use legal::{LegalOrders, OrderGenerator};
pub use order::{Order, Refusal};
pub use phase::{Phase, PhaseKind, Season};
#[cfg(feature = "pictures")]
#[doc(hidden)]
pub use picture::stored as stored_maps;
#[cfg(feature = "pictures")]
pub use picture::{Atlas, MapNote, Survey};
pub use plans::{CombinationError, Combinations, PlanJudge, RefusedOrder, Weights};
pub use position::Position;
pub use report::{Chain, Chronicle, Narration, Report, Ruling, Tag};
pub use rulebook::Rulebook;
pub use scoring::{BoardResult, Finish, ImpossibleBoard, Scoring};
pub use strength::Strength;
pub use text::{Difference, PostedResults, Sheet, SheetError, UnknownName};
pub use variant::{PositionBuilder, PowersError, Resolver, SetupError, Variant};

/// A power is a seat at the table. [`Variant::power`] finds one by name.
pub type Power = kernel::Seat;

/// The typed orders of one phase, by power.
pub type Orders = kernel::Submissions<Order>;

/// Validates orders and advances positions in place.
pub type Judge = kernel::Judge<Variant>;

/// A game with its past, as its file holds it.
pub type Record = kernel::Record<Variant>;

/// An order beside the words that it came in.
pub(crate) type SubmittedOrder = kernel::SubmittedOrder<Variant>;

//! Small ids and sets, for the squares, the buildings, the cards and the players.

mod cards;
mod dice;
mod levels;
mod players;
mod squares;

pub use cards::{Card, Deck, JailCard, JailCards};
pub use dice::{Chance, SpeedDie, Throw};
pub use levels::{Building, Levels};
pub(crate) use players::{MOST_PLAYERS, Players, seats_after};
pub use squares::{Square, Squares};

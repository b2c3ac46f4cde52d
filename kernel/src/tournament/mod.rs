//! Many games among agents: who sits where, and how they did.
//!
//! Each game follows from the tournament's seed and its own number alone, so the games can be played
//! in any sequence, on any threads or machines.

mod schedule;
mod standings;

pub use schedule::{Fixture, Schedule, ScheduleError};
pub use standings::{Standings, Tally};

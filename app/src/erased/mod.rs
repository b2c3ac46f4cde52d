//! Either game behind one type, with names for ids and JSON for structures. The Python package stands
//! on this. It is no part of this crate's promised API.

mod call;
mod contest;
mod game;

pub(crate) use self::call::Hosting;
pub use self::call::{Answer, Call, Guest};
pub use self::contest::{Contest, Entry, Played, Player, Terms};
pub use self::game::{Drawing, Game, Options};

//! What `boardjudge.compat` needs of the judges.

mod course;
mod judged;
mod package;
mod source;

pub use self::course::run_course;
pub use self::judged::Judged;
pub use self::package::{Board, Referee};

//! What `boardjudge.compat` needs of the judges.

mod course;
mod package;

pub use self::course::run_course;
pub use self::package::{Board, Judged, Referee};

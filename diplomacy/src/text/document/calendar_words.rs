//! The usual words for seasons and kinds of phase, each after its letter in a code.

use super::words::is_one_of;
use crate::{PhaseKind, Season};

pub(super) const SEASONS: [(&str, &str, Season); 4] = [
    ("S", "SPRING|SPR", Season::Spring),
    ("U", "SUMMER", Season::Summer),
    ("F", "FALL|AUTUMN|AUT", Season::Fall),
    ("W", "WINTER|WIN", Season::Winter),
];
pub(super) const KINDS: [(&str, &str, PhaseKind); 3] = [
    ("M", "MOVEMENT|MOVES|MOVE", PhaseKind::Movement),
    ("R", "RETREAT|RETREATS", PhaseKind::Retreat),
    ("A|B", "ADJUSTMENT|ADJUSTMENTS|BUILD|BUILDS|REMOVALS|DISBANDS", PhaseKind::Adjustment),
];
/// A number is taken for a year of the game if it is at most this far after the start.
pub(super) const MAX_YEARS: u32 = 60;

pub(super) fn season_named(word: &str) -> Option<Season> {
    SEASONS.iter().find(|(_, names, _)| is_one_of(word, names)).map(|&(_, _, season)| season)
}

pub(super) fn kind_named(word: &str) -> Option<PhaseKind> {
    KINDS.iter().find(|(_, names, _)| is_one_of(word, names)).map(|&(_, _, kind)| kind)
}

//! What a position keeps of the past, in the variants whose rules ask: last occupiers and homes.

use super::display::section;
use crate::{Position, Power, Province, Variant};

/// The sections that follow `Centres` on a [`Sheet`](crate::Sheet). Most variants have none.
pub(super) fn sections(variant: &Variant, position: &Position) -> String {
    let lines = |whose: &dyn Fn(Province) -> Option<Power>| {
        let lists = variant.provinces_by_power(whose);
        let line = |(power, codes): (Power, Vec<String>)| {
            format!("{}: {}", variant.power_name(power), codes.join(", "))
        };
        lists.into_iter().map(line).collect::<Vec<_>>()
    };
    let mut text = String::new();
    if variant.tracks_occupiers() {
        text += &section("Last occupied", &lines(&|at| position.last_occupier(at)));
    }
    if variant.has_homes_from_play(position) {
        text += &section("Settled homes", &lines(&|at| position.home(at)));
    }
    text
}

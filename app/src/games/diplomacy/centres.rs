//! Who owns the supply centres, for a tournament's table and its map.

use std::collections::HashMap;

use boardjudge_diplomacy::{Atlas, Position, Power, Province, Variant};
use boardjudge_kernel::Notation;
use boardjudge_kernel::picture::Picture;

use crate::session::wire::CentreShares;
use crate::session::{Centre, Centres};

pub(super) fn list(variant: &Variant, start: &Position) -> Centres {
    let map = variant.map();
    let centres = map.centres().iter().map(|&centre| Centre {
        code: map.code(centre).to_owned(),
        name: map.name(centre).to_owned(),
        first_owner: start.owner(centre),
    });
    Centres {
        centres: centres.collect(),
        owner_names: variant.powers().map(|power| variant.seat_name(power)).collect(),
    }
}

pub(super) fn owners(variant: &Variant, position: &Position) -> Vec<Option<Power>> {
    variant.map().centres().iter().map(|&centre| position.owner(centre)).collect()
}

pub(super) fn draw(atlas: &Atlas, centres: &[CentreShares], games: usize) -> Picture {
    let variant = atlas.variant();
    let by_code: HashMap<_, _> = centres.iter().map(|it| (it.centre.as_str(), it)).collect();
    let share = |centre: Province, power: Power| {
        by_code.get(variant.map().code(centre))?.owners.get(&variant.seat_name(power)).copied()
    };
    atlas.centre_shares(games, |centre, power| share(centre, power).unwrap_or(0.0))
}

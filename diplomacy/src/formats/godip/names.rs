//! godip's names, which must be spelt exactly.

use std::collections::HashMap;

use crate::board::{ByProvince, Spellings};
use crate::{Location, Power, Season, Terrain, UnitKind, Variant};

#[derive(Debug)]
pub(super) struct Names {
    /// The province's own, and then its coasts'.
    ids: ByProvince<Vec<String>>,
    short: Spellings<Location>,
    locations: HashMap<String, Location>,
    nations: Vec<String>,
    /// Where the year alone tells the turns apart, they are all called "Year".
    has_seasons: bool,
    /// Without them, the words for convoys are unknown.
    pub has_fleets: bool,
}

impl Names {
    pub fn of(variant: &Variant) -> Names {
        let map = variant.map();
        let mut ids = ByProvince::filled(map.len(), Vec::new());
        map.locations().for_each(|location| ids[location.province()].push(map.godip_id(location)));
        let locations = || map.locations().map(|location| (map.godip_id(location), location));
        Names {
            ids,
            short: locations().collect(),
            locations: locations().collect(),
            nations: variant.powers().map(|power| variant.power_name(power).to_owned()).collect(),
            has_fleets: map.provinces().any(|province| map.terrain(province) != Terrain::Inland),
            has_seasons: variant.calendar().has_turns_in_one_year(),
        }
    }

    pub fn id(&self, location: impl Into<Location>) -> &str {
        let location = location.into();
        &self.ids[location.province()][location.coast()]
    }

    pub fn location(&self, id: &str) -> Option<Location> {
        self.short.get(id).or_else(|| self.locations.get(id).copied())
    }

    pub fn nation(&self, name: &str) -> Option<Power> {
        self.nations.iter().position(|nation| nation == name).map(Power::new)
    }

    pub fn season(&self, season: Season) -> &'static str {
        if self.has_seasons { season.name() } else { "Year" }
    }
}

pub(super) fn unit_type(kind: UnitKind) -> &'static str {
    match kind {
        UnitKind::Army => "Army",
        UnitKind::Fleet => "Fleet",
    }
}

pub(super) fn unit_kind(name: &str) -> Option<UnitKind> {
    UnitKind::BOTH.into_iter().find(|&kind| unit_type(kind) == name)
}

//! godip's names, which must be spelt exactly.

use std::collections::HashMap;

use crate::board::{ByProvince, Spellings};
use crate::{Location, Power, Season, Terrain, UnitKind, Variant};

#[derive(Debug)]
pub(super) struct Names {
    /// In the sequence of the ids, in which Go writes the keys of a map.
    ids: Vec<(String, Location)>,
    /// Where in `ids` the province is, and then its coasts.
    ranks: ByProvince<Vec<usize>>,
    short: Spellings<Location>,
    locations: HashMap<String, Location>,
    short_nations: Spellings<Power>,
    nations: HashMap<String, Power>,
    /// Where the year alone tells the turns apart, they are all called "Year".
    has_seasons: bool,
    /// Without them, the words for convoys are unknown.
    pub has_fleets: bool,
}

impl Names {
    pub fn of(variant: &Variant) -> Names {
        let map = variant.map();
        let mut ids = Vec::from_iter(map.locations().map(|it| (map.godip_id(it), it)));
        ids.sort();
        let mut ranks = ByProvince::filled(map.len(), Vec::new());
        for location in map.locations() {
            ranks[location.province()].extend(ids.iter().position(|it| it.1 == location));
        }
        let nations =
            || variant.powers().map(|power| (variant.power_name(power).to_owned(), power));
        Names {
            ranks,
            short: ids.iter().cloned().collect(),
            locations: ids.iter().cloned().collect(),
            ids,
            short_nations: nations().collect(),
            nations: nations().collect(),
            has_fleets: map.provinces().any(|province| map.terrain(province) != Terrain::Inland),
            has_seasons: variant.calendar().has_turns_in_one_year(),
        }
    }

    pub fn id(&self, location: impl Into<Location>) -> &str {
        &self.ids[self.rank(location.into())].0
    }

    pub fn rank(&self, location: Location) -> usize {
        self.ranks[location.province()][location.coast()]
    }

    pub fn count(&self) -> usize {
        self.ids.len()
    }

    /// Each location that has a value, by its id, in Go's sequence.
    pub fn keyed<T>(&self, mut value: impl FnMut(Location) -> Option<T>) -> Vec<(&str, T)> {
        let mut entries = Vec::with_capacity(self.count());
        entries.extend(self.ids.iter().filter_map(|(id, at)| Some((id.as_str(), value(*at)?))));
        entries
    }

    #[inline]
    pub fn location(&self, id: &str) -> Option<Location> {
        self.short.get(id).or_else(|| self.locations.get(id).copied())
    }

    pub fn nation(&self, name: &str) -> Option<Power> {
        self.short_nations.get(name).or_else(|| self.nations.get(name).copied())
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

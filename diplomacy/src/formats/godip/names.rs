//! godip's names, which must be spelt exactly.

use std::collections::HashMap;

use boardjudge_kernel::sort::sort_by;

use crate::board::{ByProvince, Spellings};
use crate::{Location, Power, Season, Terrain, UnitKind, Variant};

#[derive(Debug)]
pub(super) struct Names {
    /// Sorted by id, which is how Go writes the keys of a map.
    ids: Vec<(String, Location)>,
    /// The index in `ids` of each province, followed by those of its coasts.
    ranks: ByProvince<[usize; 1 + Location::COAST_LIMIT]>,
    locations: Lookup<Location>,
    nations: Lookup<Power>,
    /// False if there is one turn a year at most. godip calls that season "Year".
    has_seasons: bool,
    /// On a map without fleets, godip does not know the words for convoys.
    pub has_fleets: bool,
    pub has_transforms: bool,
}

/// What each name stands for. Nearly all are short enough for the quicker table.
#[derive(Debug)]
struct Lookup<T> {
    short: Spellings<T>,
    all: HashMap<String, T>,
}

impl<T: Copy> Lookup<T> {
    fn new(names: impl Iterator<Item = (String, T)>) -> Self {
        let all: HashMap<_, _> = names.collect();
        let mut short = Spellings::new();
        for (name, &value) in &all {
            short.insert(name, value);
        }
        Lookup { short, all }
    }

    #[inline]
    fn get(&self, name: &str) -> Option<T> {
        self.short.get(name).or_else(|| self.all.get(name).copied())
    }
}

impl Names {
    pub fn of(variant: &Variant) -> Names {
        let map = variant.map();
        let mut ids: Vec<_> = map.locations().map(|at| (map.godip_id(at), at)).collect();
        sort_by(&mut ids, Ord::cmp);
        let mut ranks = ByProvince::filled(map.len(), [0; _]);
        for (rank, (_, location)) in ids.iter().enumerate() {
            ranks[location.province()][location.coast()] = rank;
        }
        let nations = variant.powers().map(|power| (variant.power_name(power).to_owned(), power));
        Names {
            ranks,
            locations: Lookup::new(ids.iter().cloned()),
            ids,
            nations: Lookup::new(nations),
            has_fleets: map.provinces().any(|province| map.terrain(province) != Terrain::Inland),
            has_transforms: variant.has_transforms(),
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
        self.locations.get(id)
    }

    pub fn nation(&self, name: &str) -> Option<Power> {
        self.nations.get(name)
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

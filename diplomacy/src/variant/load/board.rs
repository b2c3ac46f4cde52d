//! The provinces and borders of a variant file.

use boardjudge_kernel::Seats;
use boardjudge_kernel::text::{fold, printable};
use boardjudge_kernel::variant::Text;

use super::{Loader, claim_name, listed, printable_list, suggestion};
use crate::board::ProvinceData;
use crate::text::a_kind;
use crate::variant::file::{Borders, ProvinceEntry, VariantFile};
use crate::{Location, Province, Terrain, Unit, UnitKind};

const MOST_POINTS: usize = 100;
const MOST_POINTS_IN_ALL: usize = 5000;

impl Loader<'_> {
    pub(super) fn add_province(&mut self, entry: &ProvinceEntry) {
        let sources = self.sources;
        let code = &entry.code;
        for name in entry.names() {
            claim_name(sources, &mut self.by_name, name, self.provinces.len(), "province");
        }
        for code in listed(&entry.coasts).iter().chain([code]) {
            if code.is_empty() || !code.chars().all(char::is_alphanumeric) {
                sources.fault(code, "cannot be a code", "use only letters and digits");
            }
        }
        let mut coasts: Vec<_> =
            listed(&entry.coasts).iter().map(|coast| coast.to_uppercase()).collect();
        let terrain = entry.terrain.unwrap_or(Terrain::Coastal);
        if entry.terrain.is_none() {
            let help = "add `terrain:` and one of Sea, Port, Coastal and Inland";
            sources.fault(code, "has no terrain", help);
        } else if !coasts.is_empty() && terrain != Terrain::Coastal {
            let help = "change its terrain, or drop the coasts";
            sources.fault(code, "has named coasts, but is not Coastal", help);
        } else if coasts.len() == 1
            || coasts.len() > Location::COAST_LIMIT
            || (1..coasts.len()).any(|at| coasts[..at].contains(&coasts[at]))
        {
            let help = "name none, or from two to seven different ones";
            sources.fault(code, "has a wrong list of coasts", help);
        }
        coasts.truncate(Location::COAST_LIMIT);
        self.provinces.push(ProvinceData {
            code: code.to_uppercase(),
            old_code: entry.old_code.as_ref().map(|code| printable(code).to_uppercase()),
            name: printable(entry.name.as_ref().unwrap_or(code)),
            sort_name: entry.sort_name.as_deref().map(printable),
            aliases: printable_list(listed(&entry.aliases)),
            terrain,
            coasts,
            centre: entry.centre.unwrap_or(false),
            home: None,
            builders: Seats::NONE,
            positions: entry.at.map_or(Vec::new(), |at| [&[at], listed(&entry.coasts_at)].concat()),
            #[cfg(feature = "pictures")]
            points: listed(&entry.points).to_vec(),
        });
    }

    pub(super) fn check_geography(&self, file: &VariantFile) {
        let mut count = 0;
        for entry in &file.provinces {
            self.check_points(&entry.code, listed(&entry.points));
            count += listed(&entry.points).len();
        }
        if let Some(areas) = &file.impassable {
            let key = self.sources.find_key("impassable").unwrap_or(&file.name);
            for area in areas {
                self.check_points(key, area);
                count += area.len().max(1);
            }
        }
        if count > MOST_POINTS_IN_ALL {
            self.sources.fault(&file.name, "has too many points", "give at most 5,000 in all");
        }
    }

    /// Each point must be on the globe. `place` is where a fault is shown.
    fn check_points(&self, place: &str, points: &[(f32, f32)]) {
        let is_on_globe = |&(east, north): &(f32, f32)| east.abs() <= 360.0 && north.abs() <= 90.0;
        if points.len() > MOST_POINTS {
            self.sources.fault(place, "has too many points", "give at most 100");
        } else if !points.iter().all(is_on_globe) {
            let help = "write the longitude first, and then a latitude from -90 to 90";
            self.sources.fault(place, "has a point that is not on the globe", help);
        }
    }

    /// Every step that these borders let a unit make. To read one-way borders, pass the sorted
    /// steps of the two-way borders as `two_way`.
    pub(super) fn steps(
        &self,
        borders: &Borders,
        two_way: Option<&[(Unit, Location)]>,
    ) -> Vec<(Unit, Location)> {
        let mut steps = Vec::new();
        for (kind, table) in [
            (UnitKind::Army, &borders.army),
            (UnitKind::Fleet, &borders.fleet),
            (UnitKind::Army, &borders.both),
            (UnitKind::Fleet, &borders.both),
        ] {
            for (name, others) in table.iter() {
                let here = self.border_end(kind, name);
                for name in others {
                    let Some(there) = self.border_end(kind, name) else { continue };
                    let Some(here) = here else { continue };
                    if let Some((what, help)) = self.border_fault(here, there, two_way) {
                        self.sources.fault(name, what, help);
                        continue;
                    }
                    steps.push((here, there.location()));
                    if two_way.is_none() {
                        steps.push((there, here.location()));
                    }
                }
            }
        }
        steps
    }

    /// The unit of this kind at one end of a border, if it can stand there.
    fn border_end(&self, kind: UnitKind, name: &Text) -> Option<Unit> {
        let unit = Unit::new(kind, self.location(name)?);
        let data = &self.provinces[unit.province().index()];
        if data.admits(unit) {
            return Some(unit);
        }
        let code = &data.code;
        let help = match (kind, data.coasts.first()) {
            (UnitKind::Fleet, Some(coast)) => format!("name its coast, as in {code}/{coast}"),
            (UnitKind::Fleet, None) => "list the border under `army` alone".to_owned(),
            (UnitKind::Army, _) => "list the border under `fleet` alone".to_owned(),
        };
        let what = format!("has a border for {}, which cannot stand there", a_kind(kind));
        self.sources.fault(name, what, help);
        None
    }

    /// What is wrong with a border, and how to mend it.
    fn border_fault(
        &self,
        here: Unit,
        there: Unit,
        two_way: Option<&[(Unit, Location)]>,
    ) -> Option<(&str, &str)> {
        let is_sea = |unit: Unit| self.provinces[unit.province().index()].terrain <= Terrain::Port;
        if here.province() == there.province() {
            return Some(("cannot border itself", "take it off the list"));
        }
        let two_way = two_way?;
        if is_sea(here) && is_sea(there) {
            let help = "use a restriction with `In` and `Into` instead";
            Some(("ends a one-way border between two seas", help))
        } else if two_way.binary_search(&(here, there.location())).is_ok() {
            let help = "take that out of `borders`, or list it under `remove`";
            Some(("ends a one-way border that is already there both ways", help))
        } else {
            None
        }
    }

    pub(super) fn centre(&mut self, name: &Text) -> Option<&mut ProvinceData> {
        let index = self.location(name)?.province().index();
        if !self.provinces[index].centre {
            let help = "give that province `centre: true`, or take it out of this power's lists";
            self.sources.fault(name, "is no supply centre", help);
            return None;
        }
        Some(&mut self.provinces[index])
    }

    pub(super) fn location(&self, name: &Text) -> Option<Location> {
        let (province, coast) = match name.split_once('/') {
            Some((province, coast)) => (province, Some(coast)),
            None => (&**name, None),
        };
        let Some(&index) = self.by_name.get(&fold(province)) else {
            // Looking for a similar name is slow, so it is skipped once no more faults are noted.
            if !self.sources.is_full() {
                let mut known = self.provinces.iter().flat_map(|data| [&*data.code, &*data.name]);
                let help = suggestion(province, &mut known, "provinces");
                self.sources.fault(name, "is no province", help);
            }
            return None;
        };
        let id = Province::new(index);
        let Some(coast) = coast else { return Some(id.into()) };
        let location = self.provinces[index].coast(id, coast);
        if location.is_none() {
            let help = "add it to the province's `coasts`";
            self.sources.fault(name, "is no coast of that province", help);
        }
        location
    }
}

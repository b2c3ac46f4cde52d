//! The provinces and borders of a variant file.

use std::collections::HashSet;

use boardjudge_kernel::Seats;
use boardjudge_kernel::text::printable;

use super::{Loader, claim, listed, suggestion};
use crate::board::{ByProvince, ProvinceData};
use crate::formats::Text;
use crate::text::{a_kind, fold};
use crate::variant::file::{Borders, ProvinceEntry};
use crate::{Location, Province, Terrain, Unit, UnitKind};

impl Loader<'_> {
    pub(super) fn province(&mut self, id: Province, entry: &ProvinceEntry) -> ProvinceData {
        let (sources, code) = (self.sources, &entry.code);
        let names = [code]
            .into_iter()
            .chain(&entry.name)
            .chain(&entry.old_code)
            .chain(listed(&entry.aliases));
        claim(sources, &mut self.by_name, names, id, "province");
        for code in listed(&entry.coasts)
            .chain([code])
            .filter(|code| code.is_empty() || !code.chars().all(char::is_alphanumeric))
        {
            sources.fault(code, "cannot be a code", "use only letters and digits");
        }
        let mut coasts: Vec<_> = listed(&entry.coasts).map(|coast| coast.to_uppercase()).collect();
        let terrain = entry.terrain.unwrap_or(Terrain::Coastal);
        if entry.terrain.is_none() {
            sources.fault(
                code,
                "has no terrain",
                "add `terrain:` and one of Sea, Port, Coastal and Inland",
            );
        } else if !coasts.is_empty() && terrain != Terrain::Coastal {
            sources.fault(
                code,
                "has named coasts, but is not Coastal",
                "change its terrain, or drop the coasts",
            );
        } else if coasts.len() == 1
            || coasts.len() > Location::COAST_LIMIT
            || (1..coasts.len()).any(|at| coasts[..at].contains(&coasts[at]))
        {
            sources.fault(
                code,
                "has a wrong list of coasts",
                "name none, or from two to seven different ones",
            );
        }
        coasts.truncate(Location::COAST_LIMIT);
        ProvinceData {
            code: code.to_uppercase(),
            old_code: entry.old_code.as_ref().map(|code| printable(code).to_uppercase()),
            name: printable(entry.name.as_ref().unwrap_or(code)),
            aliases: listed(&entry.aliases).map(|alias| printable(alias)).collect(),
            terrain,
            coasts,
            centre: entry.centre.unwrap_or(false),
            home: None,
            builders: Seats::NONE,
            points: entry
                .at
                .iter()
                .flat_map(|at| [at].into_iter().chain(listed(&entry.coasts_at)))
                .copied()
                .collect(),
        }
    }

    /// Every step that these borders let a unit make. They are one-way if the `two_way` steps are given.
    pub(super) fn crossings(
        &self,
        borders: &Borders,
        provinces: &ByProvince<ProvinceData>,
        two_way: Option<&HashSet<(Unit, Location)>>,
    ) -> Vec<(Unit, Location)> {
        let (mut crossings, both_ways) = (Vec::new(), two_way.is_none());
        let (army, fleet) = (UnitKind::Army, UnitKind::Fleet);
        for (kind, table) in [
            (army, &borders.army),
            (fleet, &borders.fleet),
            (army, &borders.both),
            (fleet, &borders.both),
        ] {
            let unit = |name: &Text| {
                let unit = Unit::new(kind, self.location(provinces, name)?);
                let data = &provinces[unit.province()];
                let help = match data.coasts.first() {
                    Some(coast) if kind == fleet => {
                        format!("name its coast, as in {}/{coast}", data.code)
                    }
                    _ => format!(
                        "list the border under `{}` alone",
                        if kind == fleet { army } else { fleet }
                    ),
                };
                let refuse = || {
                    self.sources.fault(
                        name,
                        format!("has a border for {}, which cannot stand there", a_kind(kind)),
                        help,
                    )
                };
                data.admits(unit).then_some(unit).ok_or_else(refuse).ok()
            };
            for (name, others) in table.iter() {
                let here = unit(name);
                for (name, there) in others.iter().map(|name| (name, unit(name))) {
                    let Some((here, there)) = here.zip(there) else { continue };
                    if here.province() == there.province() {
                        self.sources.fault(name, "cannot border itself", "take it off the list");
                    } else if !both_ways
                        && [here, there]
                            .iter()
                            .all(|unit| provinces[unit.province()].terrain <= Terrain::Port)
                    {
                        self.sources.fault(
                            name,
                            "ends a one-way border between two seas",
                            "use a restriction with `In` and `Into` instead",
                        );
                    } else if two_way.is_some_and(|steps| steps.contains(&(here, there.location())))
                    {
                        self.sources.fault(
                            name,
                            "ends a one-way border that is already there both ways",
                            "take that out of `borders`, or list it under `remove`",
                        );
                    } else {
                        crossings.push((here, there.location()));
                        crossings.extend(both_ways.then_some((there, here.location())));
                    }
                }
            }
        }
        crossings
    }

    pub(super) fn centre(
        &self,
        provinces: &ByProvince<ProvinceData>,
        name: &Text,
    ) -> Option<Province> {
        let province = self.location(provinces, name)?.province();
        let refuse = || {
            self.sources.fault(
                name,
                "is no supply centre",
                "give that province `centre: true`, or take it out of this power's lists",
            )
        };
        provinces[province].centre.then_some(province).ok_or_else(refuse).ok()
    }

    pub(super) fn location(
        &self,
        provinces: &ByProvince<ProvinceData>,
        name: &Text,
    ) -> Option<Location> {
        let (province, coast) = name
            .split_once('/')
            .map_or((&**name, None), |(province, coast)| (province, Some(coast)));
        let Some(&id) = self.by_name.get(&fold(province)) else {
            let known = provinces.iter().flat_map(|data| [&*data.code, &*data.name]);
            // Looking for likenesses is slow, and a file with this many faults has a deeper one.
            self.sources.fault(
                name,
                "is no province",
                suggestion(province, known.take_while(|_| !self.sources.is_full()), "provinces"),
            );
            return None;
        };
        let Some(coast) = coast else { return Some(id.into()) };
        let refuse = || {
            self.sources.fault(
                name,
                "is no coast of that province",
                "add it to the province's `coasts`",
            )
        };
        provinces[id].coast(id, coast).ok_or_else(refuse).ok()
    }
}

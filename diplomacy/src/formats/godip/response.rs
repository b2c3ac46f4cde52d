//! Writing godip's `Phase`.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use super::GodipService;
use super::names::unit_type;
use super::request::Request;
use crate::{Entries, Location, PhaseKind, Position, Power, Season, Unit, UnitKind, Variant};

/// A nation's name and units, serialized once, since every response repeats them.
#[derive(Debug)]
pub(super) struct Nation {
    name: Box<RawValue>,
    army: Box<RawValue>,
    fleet: Box<RawValue>,
}

impl Nation {
    pub fn of(variant: &Variant, power: Power) -> Nation {
        #[derive(Serialize)]
        #[serde(rename_all = "PascalCase")]
        struct Owned<'a> {
            r#type: &'static str,
            nation: &'a str,
        }
        let nation = variant.power_name(power);
        let unit = |kind| to_raw_value(&Owned { r#type: unit_type(kind), nation });
        let [name, army, fleet] =
            [to_raw_value(nation), unit(UnitKind::Army), unit(UnitKind::Fleet)]
                .map(|json| json.expect("strings can be written"));
        Nation { name, army, fleet }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Response<'a> {
    season: &'static str,
    year: u32,
    r#type: PhaseKind,
    units: Option<Entries<&'a RawValue, &'a str>>,
    orders: BTreeMap<&'a str, ()>,
    supply_centers: Option<Entries<&'a RawValue, &'a str>>,
    dislodgeds: Option<BTreeMap<&'a str, &'a RawValue>>,
    pub dislodgers: Option<BTreeMap<&'a str, &'a str>>,
    pub bounces: Option<BTreeMap<&'a str, BTreeMap<&'a str, bool>>>,
    pub resolutions: Entries<Cow<'static, str>, &'a str>,
}

impl<'a> Response<'a> {
    pub fn of(service: &'a GodipService, position: &Position) -> Response<'a> {
        let GodipService { variant, names, .. } = service;
        let phase = position.phase();
        let unit = |(power, unit): (Power, Unit)| {
            let nation = &service.nations[power.index()];
            if unit.is_fleet() { &*nation.fleet } else { &*nation.army }
        };
        let occupant = |at: Location| {
            position.occupant(at.province()).filter(|(_, unit)| unit.location() == at).map(unit)
        };
        let owner = |at: Location| {
            let owner = if at.is_coast() { None } else { position.owner(at.province()) }?;
            Some(&*service.nations[owner.index()].name)
        };
        let dislodged =
            position.dislodged().map(|owned| (names.id(owned.1.location()), unit(owned)));
        // The adjustments are dated with the last turn.
        let mut season = phase.season();
        if season == Season::Winter {
            season = variant.calendar().seasons().last().unwrap_or(season);
        }
        Response {
            season: names.season(season),
            year: phase.year(),
            r#type: phase.kind(),
            units: Some(names.keyed(occupant).into_iter().collect()),
            orders: BTreeMap::new(),
            supply_centers: Some(names.keyed(owner).into_iter().collect()),
            dislodgeds: Some(dislodged.collect()),
            dislodgers: Some(BTreeMap::new()),
            bounces: Some(BTreeMap::new()),
            resolutions: Entries::default(),
        }
    }

    /// A map that was not posted comes back as null, unless there is something in it.
    pub fn with_nulls_of(mut self, request: &Request) -> Self {
        self.units.take_if(|map| map.is_empty() && request.units.is_none());
        self.supply_centers.take_if(|map| map.is_empty() && request.centres.is_none());
        self.dislodgeds.take_if(|map| map.is_empty() && request.dislodged.is_none());
        self.dislodgers.take_if(|map| map.is_empty() && request.dislodgers.is_none());
        self.bounces.take_if(|map| map.is_empty() && request.bounces.is_none());
        self
    }
}

//! godip's `Phase`, as it is posted.

use std::fmt;

use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use smallvec::SmallVec;

use super::names::unit_kind;
use super::{GodipError, GodipService};
use crate::formats::Text;
use crate::text::{excerpt, listing};
use crate::{
    Entries, Location, Phase, PhaseKind, Position, PositionBuilder, Power, SetupError, Unit,
};

/// Declares a struct that is read as Go reads one: its keys in any case, each optional, and others ignored.
macro_rules! go_struct {
    ($name:ident { $($field:ident: $type:ty = $key:literal,)* }) => {
        #[derive(Default)]
        pub(super) struct $name<'a> {
            $(pub $field: Option<$type>,)*
        }

        impl<'a> Deserialize<'a> for $name<'a> {
            fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
                struct Fields;

                impl<'a> Visitor<'a> for Fields {
                    type Value = $name<'a>;

                    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                        write!(f, "an object with {}", [$($key),*].join(", "))
                    }

                    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<$name<'a>, A::Error> {
                        let mut fields = $name::default();
                        while let Some(key) = map.next_key::<Text>()? {
                            match &*key {
                                // The usual spelling is quicker to compare.
                                $($key => fields.$field = map.next_value()?,)*
                                $(key if key.eq_ignore_ascii_case($key) => fields.$field = map.next_value()?,)*
                                _ => _ = map.next_value::<IgnoredAny>()?,
                            }
                        }
                        Ok(fields)
                    }
                }

                deserializer.deserialize_map(Fields)
            }
        }
    };
}

pub(super) type ById<'a, T> = Entries<T, Text<'a>>;

go_struct!(Posted {
    season: Text<'a> = "Season",
    year: u32 = "Year",
    kind: PhaseKind = "Type",
    units: ById<'a, PostedUnit<'a>> = "Units",
    orders: ById<'a, Option<ById<'a, Option<SmallVec<[Text<'a>; 3]>>>>> = "Orders",
    centres: ById<'a, Text<'a>> = "SupplyCenters",
    dislodged: ById<'a, PostedUnit<'a>> = "Dislodgeds",
    dislodgers: ById<'a, Text<'a>> = "Dislodgers",
    bounces: ById<'a, Option<ById<'a, bool>>> = "Bounces",
});

go_struct!(PostedUnit {
    kind: Text<'a> = "Type",
    nation: Text<'a> = "Nation",
});

pub(super) fn listed<'m, 'a, T>(map: &'m Option<ById<'a, T>>) -> &'m [(Text<'a>, T)] {
    map.as_deref().unwrap_or_default()
}

impl<'a> Posted<'a> {
    /// Whatever follows the first value is ignored, as Go does.
    pub fn from_json(json: &'a [u8]) -> Result<Posted<'a>, GodipError> {
        let unreadable =
            |error: &dyn fmt::Display| GodipError(format!("this is no Phase: {error}"));
        let text = str::from_utf8(json).map_err(|error| unreadable(&error))?;
        Posted::deserialize(&mut serde_json::Deserializer::from_str(text))
            .map_err(|error| unreadable(&error))
    }

    pub fn position(&self, desk: &GodipService) -> Result<Position, GodipError> {
        let (variant, names) = (&desk.variant, &desk.names);
        let place = |id: &str| {
            names.location(id).ok_or_else(|| {
                GodipError(format!("{} has no province {:?}", variant.name(), excerpt(id)))
            })
        };
        let nation =
            |name: &str| names.nation(name).ok_or_else(|| SetupError::unknown_power(variant, name));
        let unit = |(id, unit): &(Text, PostedUnit)| -> Result<(Power, Unit), GodipError> {
            let kind = unit.kind.as_deref().and_then(unit_kind);
            let kind = kind.ok_or_else(|| {
                GodipError(format!("the unit in {:?} is neither Army nor Fleet", excerpt(id)))
            })?;
            Ok((nation(unit.nation.as_deref().unwrap_or_default())?, Unit::new(kind, place(id)?)))
        };

        let (mut board, mut closed) =
            (PositionBuilder::new(variant, self.phase(desk)?), Vec::new());
        for entry in listed(&self.units) {
            let (power, unit) = unit(entry)?;
            board.unit(power, unit)?;
        }
        for (id, owner) in listed(&self.centres) {
            board.centre(nation(owner)?, place(id)?.province())?;
        }
        for (id, _) in listed(&self.bounces) {
            closed.push(place(id)?.province());
        }
        for entry in listed(&self.dislodged) {
            let (power, unit) = unit(entry)?;
            let attackers = listed(&self.dislodgers)
                .iter()
                .filter(|(_, to)| **to == *names.id(unit.province()));
            let origins = Vec::from_iter(
                attackers.filter_map(|(from, _)| names.location(from)).map(Location::province),
            );
            let is_open = |to: &Location| {
                let to = to.province();
                !(closed.contains(&to) || origins.contains(&to) || board.so_far().is_occupied(to))
            };
            let open =
                Vec::from_iter(variant.map().destinations(unit).iter().copied().filter(is_open));
            board.dislodged(power, unit)?.retreats(power, unit, &open)?;
        }
        Ok(board.build()?)
    }

    fn phase(&self, desk: &GodipService) -> Result<Phase, GodipError> {
        let (Some(season), Some(kind)) = (self.season.as_deref(), self.kind) else {
            return Err(GodipError("a Phase needs a Season, a Year and a Type".into()));
        };
        let (calendar, year) = (desk.variant.calendar(), self.year.unwrap_or(0));
        let turns = calendar.seasons().filter(|&it| desk.names.season(it) == season);
        let turns = turns
            .filter(|&it| kind != PhaseKind::Adjustment || Some(it) == calendar.seasons().last());
        let mut phases = turns.map(|season| Phase::new(year, season, kind));
        phases.find(|&phase| calendar.has(phase, desk.variant.start().phase())).ok_or_else(|| {
            GodipError(format!(
                "{} has no {} {year} {kind:?}; its seasons are {}",
                desk.variant.name(),
                &*excerpt(season),
                listing(desk.seasons(), "and")
            ))
        })
    }
}

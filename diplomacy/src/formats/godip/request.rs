//! Reading godip's `Phase`.

use std::{error::Error, fmt};

use boardjudge_kernel::text::{excerpt, listing};
use boardjudge_kernel::variant::Text;
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use smallvec::SmallVec;

use super::names::unit_kind;
use super::{FormatError, GodipService};
use crate::{Entries, Phase, PhaseKind, Position, PositionBuilder, Power, SetupError, Unit};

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

go_struct!(Request {
    season: Text<'a> = "Season",
    year: u32 = "Year",
    kind: PhaseKind = "Type",
    units: ById<'a, RequestUnit<'a>> = "Units",
    orders: ById<'a, Option<ById<'a, Option<SmallVec<[Text<'a>; 3]>>>>> = "Orders",
    centres: ById<'a, Text<'a>> = "SupplyCenters",
    dislodged: ById<'a, RequestUnit<'a>> = "Dislodgeds",
    dislodgers: ById<'a, Text<'a>> = "Dislodgers",
    bounces: ById<'a, Option<ById<'a, bool>>> = "Bounces",
});

go_struct!(RequestUnit {
    kind: Text<'a> = "Type",
    nation: Text<'a> = "Nation",
});

pub(super) fn listed<'m, 'a, T>(map: &'m Option<ById<'a, T>>) -> &'m [(Text<'a>, T)] {
    map.as_deref().unwrap_or_default()
}

impl<'a> Request<'a> {
    /// Whatever follows the first value is ignored, as Go does.
    pub fn from_json(json: &'a [u8]) -> Result<Request<'a>, FormatError> {
        let unreadable =
            |error: &dyn fmt::Display| FormatError(format!("this is no Phase: {error}"));
        let text = str::from_utf8(json).map_err(|error| unreadable(&error))?;
        Request::deserialize(&mut serde_json::Deserializer::from_str(text))
            .map_err(|error| unreadable(&error))
    }

    pub fn position(&self, service: &GodipService) -> Result<Position, Box<dyn Error>> {
        let GodipService { variant, names, .. } = service;
        let place = |id: &str| {
            let unknown = || format!("{} has no province {:?}", variant.name(), excerpt(id));
            names.location(id).ok_or_else(unknown)
        };
        let nation =
            |name: &str| names.nation(name).ok_or_else(|| SetupError::unknown_power(variant, name));
        let unit = |(id, unit): &(Text, RequestUnit)| -> Result<(Power, Unit), Box<dyn Error>> {
            let unknown = || format!("the unit in {:?} is neither Army nor Fleet", excerpt(id));
            let kind = unit.kind.as_deref().and_then(unit_kind).ok_or_else(unknown)?;
            Ok((nation(unit.nation.as_deref().unwrap_or_default())?, Unit::new(kind, place(id)?)))
        };

        let mut board = PositionBuilder::new(variant, self.phase(service)?);
        for entry in listed(&self.units) {
            let (power, unit) = unit(entry)?;
            board.unit(power, unit)?;
        }
        for (id, owner) in listed(&self.centres) {
            board.centre(nation(owner)?, place(id)?.province())?;
        }
        let mut standoffs = Vec::new();
        for (id, _) in listed(&self.bounces) {
            standoffs.push(place(id)?.province());
        }
        for entry in listed(&self.dislodged) {
            let (power, unit) = unit(entry)?;
            let mut open = variant.map().destinations(unit).to_vec();
            open.retain(|to| !standoffs.contains(&to.province()) && board.is_vacant(*to));
            for (from, into) in listed(&self.dislodgers) {
                if **into == *names.id(unit.province())
                    && let Some(from) = names.location(from)
                {
                    open.retain(|to| to.province() != from.province());
                }
            }
            board.dislodged(power, unit)?.retreats(power, unit, &open)?;
        }
        Ok(board.build()?)
    }

    fn phase(&self, service: &GodipService) -> Result<Phase, String> {
        let needed = "a Phase needs a Season, a Year and a Type";
        let (season, kind) = self.season.as_deref().zip(self.kind).ok_or(needed)?;
        let variant = &service.variant;
        let calendar = variant.calendar();
        let year = self.year.unwrap_or(0);
        for turn in calendar.seasons() {
            // The adjustments are dated with the last turn.
            let has_kind = kind != PhaseKind::Adjustment || Some(turn) == calendar.seasons().last();
            let phase = Phase::new(year, turn, kind);
            let exists = has_kind && calendar.has(phase, variant.start().phase());
            if exists && service.names.season(turn) == season {
                return Ok(phase);
            }
        }
        let asked = format!("{} {year} {kind:?}", &*excerpt(season));
        let seasons = listing(service.seasons(), "and");
        Err(format!("{} has no {asked}; its seasons are {seasons}", variant.name()))
    }
}

//! A position by name.

use serde::{Deserialize, Serialize};

use crate::{Entries, Phase, Position, PositionBuilder, Power, SetupError, Unit, Variant};

/// A position by name, not yet checked. What is left out is as at the variant's start.
///
/// ```
/// use boardjudge_diplomacy::{Setup, Variant};
///
/// let variant = Variant::classical();
/// let json = r#"{"phase":"F1901M","units":{"FRANCE":["F SPA/NC"]},"centers":{},"retreats":{}}"#;
/// let position = variant.position(&serde_json::from_str::<Setup>(json)?)?;
/// assert_eq!(serde_json::to_string(&variant.setup(&position))?, json);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Setup {
    /// The phase to be ordered.
    pub phase: Option<Phase>,
    /// All units, by power: `A PAR`, `F STP/SC`, and `*A BUR` for one that is dislodged.
    pub units: Option<Entries<Vec<String>>>,
    /// All owned supply centres, by power.
    pub centers: Option<Entries<Vec<String>>>,
    /// Where dislodged units may go, by power and unit. One that is not listed may go to any vacant
    /// neighbour.
    pub retreats: Entries<Entries<Vec<String>>>,
}

impl Variant {
    /// The position that a setup describes.
    ///
    /// # Errors
    ///
    /// If it has an unknown name, or is impossible.
    pub fn position(&self, setup: &Setup) -> Result<Position, SetupError> {
        let mut board = PositionBuilder::new(self, setup.phase.unwrap_or(self.start().phase()));
        match &setup.units {
            Some(units) => self.for_each_entry(lists(units), |power, unit| {
                board.named_unit(power, unit).map(drop)
            })?,
            None => board.starting_units()?,
        }
        match &setup.centers {
            Some(centres) => self.for_each_entry(lists(centres), |power, centre| {
                board.named_centre(power, centre).map(drop)
            })?,
            None => board.starting_centres(),
        }
        self.for_each_entry(
            lists(&setup.retreats),
            |power, (unit, places): &(String, Vec<String>)| {
                let unit = self.map().parse_unit(unit.trim_start_matches('*'))?;
                let places: Result<Vec<_>, _> =
                    places.iter().map(|place| self.map().parse_location(place)).collect();
                board.retreats(power, unit, &places?).map(drop)
            },
        )?;
        board.build()
    }

    /// A position by name. Lists are sorted by province, and powers with nothing are left out.
    pub fn setup(&self, position: &Position) -> Setup {
        let map = self.map();
        let dislodged = |power| {
            self.sorted(
                position
                    .dislodged()
                    .filter(move |&(owner, _)| owner == power)
                    .map(|(_, unit)| unit),
            )
        };
        let units = self.by_power(|power| {
            let standing = position.units_of(power).map(|unit| (unit, ""));
            let mut units: Vec<_> =
                standing.chain(dislodged(power).into_iter().map(|unit| (unit, "*"))).collect();
            units.sort_by_key(|&(unit, _)| map.code(unit.province()));
            units
                .into_iter()
                .map(|(unit, star)| format!("{star}{}", map.write_unit(unit)))
                .collect::<Vec<_>>()
        });
        let centers = self.by_power(|power| map.sorted_codes(position.centres_of(power)));
        let retreats = self.by_power(|power| {
            let entry =
                |unit| (map.write_unit(unit), map.sorted_codes(position.retreats(map, unit)));
            dislodged(power).into_iter().map(entry).collect::<Entries<_>>()
        });
        Setup {
            phase: Some(position.phase()),
            units: Some(units),
            centers: Some(centers),
            retreats,
        }
    }

    /// Visits each item of each power. A power with no items need not exist.
    pub(crate) fn for_each_entry<'e, T: 'e>(
        &self,
        lists: impl Iterator<Item = (&'e str, &'e [T])>,
        mut visit: impl FnMut(Power, &T) -> Result<(), SetupError>,
    ) -> Result<(), SetupError> {
        for (name, items) in lists.filter(|(_, items)| !items.is_empty()) {
            let power = self.power(name).ok_or_else(|| SetupError::unknown_power(self, name))?;
            items.iter().try_for_each(|item| visit(power, item))?;
        }
        Ok(())
    }

    /// Units in the sequence of their provinces' codes.
    pub(crate) fn sorted(&self, units: impl Iterator<Item = Unit>) -> Vec<Unit> {
        let mut units: Vec<_> = units.collect();
        units.sort_by_key(|unit| self.map().code(unit.province()));
        units
    }

    fn by_power<L: std::ops::Deref<Target = [T]>, T>(
        &self,
        items: impl Fn(Power) -> L,
    ) -> Entries<L> {
        let entries = self.powers().map(|power| (self.power_code(power), items(power)));
        entries.filter(|(_, items)| !items.is_empty()).collect()
    }
}

fn lists<'e, T: 'e>(
    entries: &'e Entries<impl std::ops::Deref<Target = [T]>>,
) -> impl Iterator<Item = (&'e str, &'e [T])> {
    entries.iter().map(|(name, items)| (&**name, &**items))
}

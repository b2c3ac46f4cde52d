//! A position by name.

use boardjudge_kernel::sort::sort_by_key;
use serde::{Deserialize, Serialize};

use crate::text::{listed_place, listed_unit};
use crate::{
    Entries, Phase, Position, PositionBuilder, Power, Province, SetupError, Unit, Variant,
};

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
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(rename = "DiplomacyPosition")
)]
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
    /// The provinces, other than centres, in which each power's unit was the last. Only a variant
    /// whose rules ask for that has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub influence: Option<Entries<Vec<String>>>,
    /// Each power's home centres, once they are settled in a variant that settles them in play.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub homes: Option<Entries<Vec<String>>>,
    /// For a position that is seen through fog of war: the provinces in sight. Anything may be in the
    /// others. It is ignored when a position is read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub visible: Option<Vec<String>>,
}

impl Variant {
    /// The position that a setup describes, unless it has an unknown name or is impossible.
    pub fn position(&self, setup: &Setup) -> Result<Position, SetupError> {
        let mut board = PositionBuilder::new(self, setup.phase.unwrap_or(self.start().phase()));
        if setup.units.is_none() {
            board.starting_units()?;
        }
        for (power, units) in lists(&setup.units) {
            let power = self.parse_power(power)?;
            for unit in units {
                board.named_unit(power, unit)?;
            }
        }
        if setup.centers.is_none() {
            board.starting_centres();
        }
        for (power, centres) in lists(&setup.centers) {
            let power = self.parse_power(power)?;
            for centre in centres {
                board.named_centre(power, centre)?;
            }
        }
        for (power, units) in setup.retreats.iter() {
            for (unit, names) in units.iter() {
                let power = self.parse_power(power)?;
                let unit = listed_unit(self, unit.trim_start_matches('*'))?;
                let places: Result<Vec<_>, _> =
                    names.iter().map(|name| listed_place(self, name)).collect();
                board.retreats(power, unit, &places?)?;
            }
        }
        if setup.influence.is_some() {
            board.list_influence();
        }
        for (power, places) in lists(&setup.influence) {
            for place in places {
                board.named_influence(self.parse_power(power)?, place)?;
            }
        }
        if setup.homes.is_some() {
            board.list_homes();
        }
        for (power, homes) in lists(&setup.homes) {
            for home in homes {
                board.named_home(self.parse_power(power)?, home)?;
            }
        }
        board.build()
    }

    /// A position by name. Lists are sorted by province, and powers with nothing are left out.
    pub fn setup(&self, position: &Position) -> Setup {
        let map = self.map();
        let mut units = Entries::default();
        let mut centers = Entries::default();
        let mut retreats = Entries::default();
        for power in self.powers() {
            let mut own_units: Vec<_> = position.units_of(power).map(|unit| (unit, "")).collect();
            let mut own_retreats = Entries::default();
            for unit in map.sorted_dislodged(position, power) {
                own_units.push((unit, "*"));
                own_retreats
                    .push(map.write_unit(unit), map.sorted_codes(position.retreats(map, unit)));
            }
            sort_by_key(&mut own_units, |(unit, _)| map.code(unit.province()));
            if !own_units.is_empty() {
                let write = |&(unit, star): &(Unit, &str)| {
                    let mut text = map.write_unit(unit);
                    text.insert_str(0, star);
                    text
                };
                units.push(self.power_code(power), own_units.iter().map(write).collect());
            }
            if !own_retreats.is_empty() && position.has_all_of(power) {
                retreats.push(self.power_code(power), own_retreats);
            }
            let own_centres = map.sorted_codes(position.centres_of(power));
            if !own_centres.is_empty() {
                centers.push(self.power_code(power), own_centres);
            }
        }
        let by_code = |lists: Vec<(Power, Vec<String>)>| {
            lists.into_iter().map(|(power, codes)| (self.power_code(power), codes)).collect()
        };
        let influence = || by_code(self.provinces_by_power(&|at| position.last_occupier(at)));
        let homes = || by_code(self.provinces_by_power(&|at| position.home(at)));
        Setup {
            phase: Some(position.phase()),
            units: Some(units),
            centers: Some(centers),
            retreats,
            influence: self.tracks_occupiers().then(influence),
            homes: self.has_homes_from_play(position).then(homes),
            visible: self.shown_in(position).map(|shown| map.sorted_codes(shown)),
        }
    }

    /// Each power that `whose` gives for some province, with the codes of those provinces.
    pub(crate) fn provinces_by_power(
        &self,
        whose: &dyn Fn(Province) -> Option<Power>,
    ) -> Vec<(Power, Vec<String>)> {
        let map = self.map();
        let of = |power| map.sorted_codes(map.provinces().filter(|&at| whose(at) == Some(power)));
        let lists = self.powers().map(|power| (power, of(power)));
        lists.filter(|(_, codes)| !codes.is_empty()).collect()
    }

    pub(crate) fn parse_power(&self, name: &str) -> Result<Power, SetupError> {
        self.power(name).ok_or_else(|| SetupError::unknown_power(self, name))
    }
}

/// The lists that are not empty. An empty one may be under any name.
fn lists(entries: &Option<Entries<Vec<String>>>) -> impl Iterator<Item = &(String, Vec<String>)> {
    entries.as_deref().unwrap_or_default().iter().filter(|(_, items)| !items.is_empty())
}

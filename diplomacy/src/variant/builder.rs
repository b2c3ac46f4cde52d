//! Setting up a position piece by piece.

use boardjudge_kernel::text::{excerpt, listing};
use boardjudge_kernel::{Diagnostic, DiagnosticKind, Span};

use crate::text::nearest_province;
use crate::text::{listed_place, listed_unit};
use crate::{Location, Map, Phase, PhaseKind, Position, Power, Province, Terrain, Unit, Variant};

/// Why a position is impossible. Each message names the unit, centre or power at fault.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}; {remedy}")]
pub struct SetupError {
    pub(crate) cause: String,
    pub(crate) remedy: String,
}

impl SetupError {
    pub(crate) fn new(cause: impl Into<String>, remedy: impl Into<String>) -> SetupError {
        SetupError { cause: cause.into(), remedy: remedy.into() }
    }

    /// As the fault of a sheet or an order.
    pub(crate) fn at(self, span: Span) -> Diagnostic {
        Diagnostic::new(DiagnosticKind::Illegal, span, self.cause, self.remedy)
    }

    pub(crate) fn unknown_power(variant: &Variant, name: &str) -> SetupError {
        let powers = listing(variant.powers().map(|power| variant.power_name(power)), "and");
        let cause = format!("no power is called {:?}", excerpt(name));
        SetupError::new(cause, format!("{} has {powers}", variant.name()))
    }

    pub(crate) fn unknown_place(map: &Map, name: &str) -> SetupError {
        if let Some((province, coast)) = name.split_once('/')
            && let Some(province) = map.province(province)
        {
            let cause = format!("{} has no coast called {:?}", map.name(province), excerpt(coast));
            return SetupError::new(cause, format!("write {}", possible_units(map, province)));
        }
        let remedy = match nearest_province(map, name, &[]) {
            Some(province) => format!("did you mean {}?", map.name(province)),
            None => "use a code or a full name from the map".to_owned(),
        };
        SetupError::new(format!("no province is called {:?}", excerpt(name)), remedy)
    }
}

fn possible_units(map: &Map, province: Province) -> String {
    listing(map.possible_units(province).map(|unit| map.write_unit(unit)), "or")
}

/// An empty board on which to set up a position. It refuses whatever is impossible.
///
/// ```
/// use boardjudge_diplomacy::{PositionBuilder, Unit, UnitKind, Variant};
///
/// let variant = Variant::classical();
/// let france = variant.power("France").unwrap();
/// let paris = variant.map().province("Paris").unwrap();
/// let mut board = PositionBuilder::new(&variant, "F1905M".parse()?);
/// assert!(board.unit(france, Unit::new(UnitKind::Fleet, paris)).is_err());
/// board.unit(france, Unit::new(UnitKind::Army, paris))?.centre(france, paris)?;
/// assert_eq!(board.build()?.surplus(france), 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct PositionBuilder<'a> {
    variant: &'a Variant,
    position: Position,
    retreats: Vec<(Unit, Vec<Location>)>,
    /// Whether last occupiers and homes were given. If not, they are as at the variant's start.
    has_influence: bool,
    has_homes: bool,
}

impl<'a> PositionBuilder<'a> {
    /// A board in this phase with no units and no owners.
    pub fn new(variant: &'a Variant, phase: Phase) -> Self {
        let has_memory = variant.tracks_occupiers() || variant.homes_fixed_after().is_some();
        let position = Position::empty(variant.map(), phase, has_memory);
        let retreats = Vec::new();
        PositionBuilder { variant, position, retreats, has_influence: false, has_homes: false }
    }

    /// Places a unit. Fails if it cannot stand there, or if the province is occupied.
    pub fn unit(&mut self, power: Power, unit: Unit) -> Result<&mut Self, SetupError> {
        self.check_power(power)?;
        self.check_room(unit, self.position.occupant(unit.province()))?;
        self.position.place(power, unit);
        Ok(self)
    }

    /// Places a dislodged unit. It may go to any vacant neighbour, unless its
    /// [`retreats`](Self::retreats) are listed.
    ///
    /// Fails outside a retreat phase, if the unit cannot stand there, or if another unit was
    /// dislodged from that province.
    pub fn dislodged(&mut self, power: Power, unit: Unit) -> Result<&mut Self, SetupError> {
        self.check_power(power)?;
        self.check_room(unit, self.position.dislodged_from(unit.province()))?;
        let phase = self.position.phase();
        if phase.kind() != PhaseKind::Retreat {
            let name = self.map().write_unit(unit);
            let cause = format!("{name} is dislodged, but the phase is {}", phase.code());
            return Err(SetupError::new(cause, "only a retreat phase has dislodged units"));
        }
        self.position.place_dislodged(power, unit);
        Ok(self)
    }

    /// Lists where a dislodged unit may retreat. Fails if the power has no such dislodged unit, or
    /// if the unit cannot reach one of the places.
    pub fn retreats(
        &mut self,
        power: Power,
        unit: Unit,
        places: &[Location],
    ) -> Result<&mut Self, SetupError> {
        self.check_power(power)?;
        let map = self.map();
        let name = || map.write_unit(unit);
        if self.position.dislodged_from(unit.province()) != Some((power, unit)) {
            let power = self.variant.power_name(power);
            let cause = format!("{} has retreats, but {power} has no such dislodged unit", name());
            return Err(SetupError::new(cause, format!("list it among the units as *{}", name())));
        }
        if let Some(&place) = places.iter().find(|place| !map.destinations(unit).contains(place)) {
            let reachable =
                listing(map.destinations(unit).iter().map(|&to| map.location_code(to)), "and");
            let cause = format!("{} cannot retreat to {}", name(), map.location_code(place));
            return Err(SetupError::new(cause, format!("it borders {reachable}")));
        }
        match self.retreats.iter_mut().find(|(listed, _)| *listed == unit) {
            Some((_, listed)) => listed.extend(places),
            None => self.retreats.push((unit, places.to_vec())),
        }
        Ok(self)
    }

    /// Gives a supply centre to a power. Fails if the province is no centre, or has another owner.
    pub fn centre(&mut self, power: Power, centre: Province) -> Result<&mut Self, SetupError> {
        self.check_power(power)?;
        let name = self.map().name(centre);
        if !self.map().is_centre(centre) {
            let cause = format!("{name} is no supply centre");
            return Err(SetupError::new(cause, "only centres have owners"));
        }
        if let Some(other) = self.position.owner(centre)
            && other != power
        {
            let [one, two] = [other, power].map(|power| self.variant.power_name(power));
            let cause = format!("both {one} and {two} own {name}");
            return Err(SetupError::new(cause, "a centre has one owner"));
        }
        self.position.set_owner(centre, Some(power));
        Ok(self)
    }

    /// Says that a power's unit was the last to stand in a province that is no centre. Unless this is
    /// said of some province, all are as at the variant's start. A unit that stands there now counts.
    ///
    /// Fails for a centre, or if the variant has no rule that asks.
    pub fn influence(&mut self, power: Power, province: Province) -> Result<&mut Self, SetupError> {
        self.check_power(power)?;
        self.set_influence(province, Some(power))
    }

    pub(crate) fn set_influence(
        &mut self,
        province: Province,
        power: Option<Power>,
    ) -> Result<&mut Self, SetupError> {
        if !self.variant.tracks_occupiers() {
            let cause = format!("{} has no rule about last occupiers", self.variant.name());
            return Err(SetupError::new(cause, "leave them out"));
        }
        if self.map().is_centre(province) {
            let cause = format!("{} is a supply centre", self.map().name(province));
            return Err(SetupError::new(cause, "a centre has an owner, and no last occupier"));
        }
        self.position.set_last_occupier(province, power);
        self.has_influence = true;
        Ok(self)
    }

    /// Makes a centre a power's home, in a variant whose homes are settled in play. Unless this is
    /// done for some centre, the homes are those on the map.
    ///
    /// Fails if the province is no centre, or if the homes are not settled by this phase.
    pub fn home(&mut self, power: Power, centre: Province) -> Result<&mut Self, SetupError> {
        self.check_power(power)?;
        self.set_home(centre, Some(power))
    }

    pub(crate) fn set_home(
        &mut self,
        centre: Province,
        power: Option<Power>,
    ) -> Result<&mut Self, SetupError> {
        if !self.variant.has_homes_from_play(&self.position) {
            let phase = self.position.phase().code();
            let cause = format!("{} has the homes of its map in {phase}", self.variant.name());
            return Err(SetupError::new(cause, "leave the homes out"));
        }
        if !self.map().is_centre(centre) {
            let cause = format!("{} is no supply centre", self.map().name(centre));
            return Err(SetupError::new(cause, "only centres are homes"));
        }
        self.position.set_home(centre, power);
        self.has_homes = true;
        Ok(self)
    }

    /// Takes the last occupiers and the homes from another position of the variant.
    pub(crate) fn remember(&mut self, other: &Position) {
        self.has_influence = true;
        self.has_homes = self.variant.has_homes_from_play(&self.position);
        if self.position.has_memory() {
            for province in self.map().provinces() {
                let home = self.variant.home(other, province).filter(|_| self.has_homes);
                self.position.set_last_occupier(province, other.last_occupier(province));
                self.position.set_home(province, home);
            }
        }
    }

    /// Says that the last occupiers are all given, even if there are none.
    pub(crate) fn list_influence(&mut self) {
        self.has_influence = true;
    }

    /// Likewise for the homes.
    pub(crate) fn list_homes(&mut self) {
        self.has_homes = true;
    }

    fn fill_in_memory(&mut self) {
        let map = self.map();
        let takes_homes = !self.has_homes && self.variant.has_homes_from_play(&self.position);
        for province in map.provinces() {
            if !self.has_influence {
                let first = self.variant.start().last_occupier(province);
                self.position.set_last_occupier(province, first);
            }
            if takes_homes {
                self.position.set_home(province, map.home(province));
            }
        }
        if self.variant.tracks_occupiers() {
            self.position.note_occupiers(map);
        }
    }

    /// The position. Fails if a listed retreat is occupied, or if the variant has no such phase.
    pub fn build(mut self) -> Result<Position, SetupError> {
        let map = self.map();
        let phase = self.position.phase();
        let first = self.variant.start().phase();
        if !self.variant.calendar().has(phase, first) {
            let [phase, first] = [phase, first].map(|it| self.variant.phase_name(it));
            let cause = format!("{} has no {phase}", self.variant.name());
            return Err(SetupError::new(cause, format!("it begins with {first}")));
        }
        for (_, unit) in self.position.dislodged().collect::<Vec<_>>() {
            let listed =
                self.retreats.iter().find(|(listed, _)| *listed == unit).map(|(_, places)| places);
            if let Some(places) = listed
                && let Some(&taken) =
                    places.iter().find(|to| self.position.is_occupied(to.province()))
            {
                let name = map.write_unit(unit);
                let cause = format!("{name} cannot retreat to {}", map.location_code(taken));
                return Err(SetupError::new(cause, "that province is occupied"));
            }
            self.position
                .open_retreats(map, unit, |_, to| listed.is_none_or(|places| places.contains(&to)));
        }
        if self.position.has_memory() {
            self.fill_in_memory();
        }
        self.variant.update_status(&mut self.position);
        Ok(self.position)
    }

    /// Places `A PAR`, or `*A PAR` if it is dislodged.
    pub(crate) fn named_unit(&mut self, power: Power, name: &str) -> Result<&mut Self, SetupError> {
        match name.trim_start().strip_prefix('*') {
            Some(name) => self.dislodged(power, listed_unit(self.variant, name)?),
            None => self.unit(power, listed_unit(self.variant, name)?),
        }
    }

    pub(crate) fn named_centre(&mut self, power: Power, name: &str) -> Result<(), SetupError> {
        self.centre(power, listed_place(self.variant, name)?.province())?;
        Ok(())
    }

    pub(crate) fn named_influence(&mut self, power: Power, name: &str) -> Result<(), SetupError> {
        self.influence(power, listed_place(self.variant, name)?.province())?;
        Ok(())
    }

    pub(crate) fn named_home(&mut self, power: Power, name: &str) -> Result<(), SetupError> {
        self.home(power, listed_place(self.variant, name)?.province())?;
        Ok(())
    }

    pub(crate) fn starting_units(&mut self) -> Result<(), SetupError> {
        for (power, unit) in self.variant.start().units() {
            self.unit(power, unit)?;
        }
        Ok(())
    }

    pub(crate) fn starting_centres(&mut self) {
        for &centre in self.map().centres() {
            self.position.set_owner(centre, self.variant.start().owner(centre));
        }
    }

    pub(crate) fn is_vacant(&self, location: Location) -> bool {
        !self.position.is_occupied(location.province())
    }

    /// The position so far. Its retreats, winner and powers to order are not yet worked out.
    pub(crate) fn partial_position(&self) -> &Position {
        &self.position
    }

    fn map(&self) -> &'a Map {
        self.variant.map()
    }

    fn check_power(&self, power: Power) -> Result<(), SetupError> {
        if power.index() < self.variant.powers().len() {
            return Ok(());
        }
        let cause = format!("no power has seat {}", power.index());
        Err(SetupError::new(cause, "take it from `Variant::power`"))
    }

    fn check_room(&self, unit: Unit, present: Option<(Power, Unit)>) -> Result<(), SetupError> {
        let map = self.map();
        let province = unit.province();
        let name = map.name(province);
        if !map.admits(unit) {
            let why = match map.terrain(province) {
                Terrain::Coastal | Terrain::Port if unit.is_fleet() => {
                    format!(
                        "{} in {name} must be on one of its coasts",
                        self.variant.a_unit(unit.kind())
                    )
                }
                Terrain::Coastal | Terrain::Port => {
                    self.variant.with_unit_names("an army has no coast")
                }
                Terrain::Sea | Terrain::Inland => {
                    format!("{} cannot stand in {name}", self.variant.a_unit(unit.kind()))
                }
            };
            let cause = format!("{} is impossible: {why}", map.write_unit(unit));
            return Err(SetupError::new(cause, format!("write {}", possible_units(map, province))));
        }
        let Some((_, other)) = present else { return Ok(()) };
        Err(SetupError::new(
            format!("{} and {} are both in {name}", map.write_unit(other), map.write_unit(unit)),
            "a province holds one unit, and a dislodged one is marked with *",
        ))
    }
}

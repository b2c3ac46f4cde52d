//! Changes to a position, in words.

use boardjudge_kernel::text::{excerpt, fold};

use crate::{
    Location, Phase, Position, PositionBuilder, Power, Province, SetupError, Unit, Variant,
};

const FORMS: &str =
    "write `add France: A Par`, `remove Par`, `centre France: Bel`, `phase F1903M` or `clear`";

pub(crate) fn apply_edits(
    variant: &Variant,
    position: &Position,
    changes: &[&str],
) -> Result<Position, String> {
    let map = variant.map();
    let mut dislodged = Vec::new();
    for (power, unit) in position.dislodged() {
        dislodged.push((power, unit, Some(position.retreats(map, unit).collect())));
    }
    let units = position.units().collect();
    let owned = |&centre: &Province| Some((position.owner(centre)?, centre));
    let centres = map.centres().iter().filter_map(owned).collect();
    let mut draft = Draft {
        variant,
        phase: position.phase(),
        units,
        dislodged,
        centres,
        original: position,
        occupiers: Vec::new(),
        homes: Vec::new(),
    };
    for change in changes {
        draft.change(change).map_err(|error| format!("{:?}: {error}", excerpt(change)))?;
    }
    draft.build().map_err(|error| error.to_string())
}

/// A position that need not be possible until all the changes are made.
struct Draft<'a> {
    variant: &'a Variant,
    phase: Phase,
    units: Vec<(Power, Unit)>,
    /// With the retreats, unless any vacant neighbour will do.
    dislodged: Vec<(Power, Unit, Option<Vec<Location>>)>,
    centres: Vec<(Power, Province)>,
    /// The last occupiers and settled homes are those of the original, with these changes.
    original: &'a Position,
    occupiers: Vec<(Province, Option<Power>)>,
    homes: Vec<(Province, Option<Power>)>,
}

impl Draft<'_> {
    fn change(&mut self, text: &str) -> Result<(), SetupError> {
        let (verb, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text, ""));
        match (&*fold(verb), rest.split_once(':')) {
            ("ADD", Some((power, units))) => self.add(self.variant.parse_power(power)?, units)?,
            ("REMOVE", None) => {
                for place in rest.split(',') {
                    self.remove(place)?;
                }
            }
            ("CENTRE" | "CENTRES" | "CENTER" | "CENTERS", Some((power, centres))) => {
                let owner = self.power_or_none(power)?;
                for centre in centres.split(',') {
                    self.set_owner(centre, owner)?;
                }
            }
            ("OCCUPIER", Some((power, places))) => {
                self.occupiers.append(&mut self.places_of(power, places)?);
            }
            ("HOME" | "HOMES", Some((power, centres))) => {
                self.homes.append(&mut self.places_of(power, centres)?);
            }
            ("PHASE", _) => match self.variant.read_phase(rest) {
                Ok(phase) => self.phase = phase,
                Err(error) => return Err(SetupError::new(error.to_string(), "write one of those")),
            },
            ("CLEAR", _) => self.clear(rest)?,
            _ => return Err(SetupError::new("this is no edit", FORMS)),
        }
        Ok(())
    }

    fn power_or_none(&self, name: &str) -> Result<Option<Power>, SetupError> {
        if fold(name) == "NONE" { Ok(None) } else { self.variant.parse_power(name).map(Some) }
    }

    fn places_of(
        &self,
        power: &str,
        places: &str,
    ) -> Result<Vec<(Province, Option<Power>)>, SetupError> {
        let power = self.power_or_none(power)?;
        let place = |name: &str| Ok((self.variant.map().parse_place(name.trim())?, power));
        places.split(',').map(place).collect()
    }

    /// `A Par, F Bre`, or one dislodged unit with its retreats: `*A Bur to Gas, Pic`.
    fn add(&mut self, power: Power, text: &str) -> Result<(), SetupError> {
        let map = self.variant.map();
        if let Some(starred) = text.trim().strip_prefix('*')
            && let Some((unit, places)) = starred.split_once(" to ")
        {
            let places = places.split(',').map(|place| map.parse_location(place.trim()));
            let retreats = places.collect::<Result<_, _>>()?;
            self.dislodged.push((power, self.variant.parse_unit(unit)?, Some(retreats)));
            return Ok(());
        }
        for unit in text.split(',') {
            match unit.trim().strip_prefix('*') {
                Some(unit) => self.dislodged.push((power, self.variant.parse_unit(unit)?, None)),
                None => self.units.push((power, self.variant.parse_unit(unit)?)),
            }
        }
        Ok(())
    }

    fn remove(&mut self, text: &str) -> Result<(), SetupError> {
        let map = self.variant.map();
        let starred = text.trim().strip_prefix('*');
        let place = self.variant.parse_place(starred.unwrap_or(text))?;
        let count = self.units.len() + self.dislodged.len();
        match starred {
            Some(_) => self.dislodged.retain(|(_, unit, _)| unit.province() != place),
            None => self.units.retain(|(_, unit)| unit.province() != place),
        }
        if self.units.len() + self.dislodged.len() == count {
            let kind = if starred.is_some() { "dislodged unit" } else { "unit" };
            let cause = format!("there is no {kind} in {}", map.name_in_sentence(place));
            return Err(SetupError::new(cause, "a dislodged one is marked with *"));
        }
        Ok(())
    }

    fn set_owner(&mut self, centre: &str, owner: Option<Power>) -> Result<(), SetupError> {
        let centre = self.variant.map().parse_location(centre.trim())?.province();
        // Refuses a province that is no supply centre.
        PositionBuilder::new(self.variant, self.phase).centre(Power::new(0), centre)?;
        self.centres.retain(|&(_, owned)| owned != centre);
        self.centres.extend(owner.map(|owner| (owner, centre)));
        Ok(())
    }

    fn clear(&mut self, what: &str) -> Result<(), SetupError> {
        let what = fold(what);
        if !matches!(&*what, "" | "UNITS" | "CENTRES" | "CENTERS") {
            let remedy = "write `clear`, `clear units` or `clear centres`";
            return Err(SetupError::new("that cannot be cleared", remedy));
        }
        if what.is_empty() || what == "UNITS" {
            self.units.clear();
            self.dislodged.clear();
        }
        if what != "UNITS" {
            self.centres.clear();
        }
        Ok(())
    }

    fn build(self) -> Result<Position, SetupError> {
        let mut board = PositionBuilder::new(self.variant, self.phase);
        board.remember(self.original);
        for (place, power) in self.occupiers {
            board.set_influence(place, power)?;
        }
        for (centre, power) in self.homes {
            board.set_home(centre, power)?;
        }
        for (power, unit) in self.units {
            board.unit(power, unit)?;
        }
        for (power, centre) in self.centres {
            board.centre(power, centre)?;
        }
        for (power, unit, retreats) in self.dislodged {
            board.dislodged(power, unit)?;
            if let Some(mut places) = retreats {
                places.retain(|&to| board.is_vacant(to));
                board.retreats(power, unit, &places)?;
            }
        }
        board.build()
    }
}

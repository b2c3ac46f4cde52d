//! Changes to a position, in words.

use crate::text::{excerpt, fold};
use crate::{
    Location, Phase, Position, PositionBuilder, Power, Province, SetupError, Unit, Variant,
};

const FORMS: &str =
    "write `add France: A Par`, `remove Par`, `centre France: Bel`, `phase F1903M` or `clear`";

pub(super) fn edited(
    variant: &Variant,
    position: &Position,
    changes: &[&str],
) -> Result<Position, String> {
    let map = variant.map();
    let mut draft = Draft {
        variant,
        phase: position.phase(),
        units: position.units().collect(),
        dislodged: position
            .dislodged()
            .map(|(power, unit)| (power, unit, Some(position.retreats(map, unit).collect())))
            .collect(),
        centres: map
            .centres()
            .iter()
            .filter_map(|&centre| Some((position.owner(centre)?, centre)))
            .collect(),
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
}

impl Draft<'_> {
    fn change(&mut self, text: &str) -> Result<(), SetupError> {
        let (verb, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text, ""));
        match (&*fold(verb), rest.split_once(':')) {
            ("ADD", Some((power, units))) => self.add(self.power(power)?, units),
            ("REMOVE", None) => rest.split(',').try_for_each(|place| self.remove(place)),
            ("CENTRE" | "CENTRES" | "CENTER" | "CENTERS", Some((power, centres))) => {
                let power = (fold(power) != "NONE").then(|| self.power(power)).transpose()?;
                centres.split(',').try_for_each(|centre| self.give(power, centre))
            }
            ("PHASE", _) => rest
                .parse()
                .map(|phase| self.phase = phase)
                .map_err(|error| SetupError::new(error.to_string(), "write one of those")),
            ("CLEAR", _) => self.clear(rest),
            _ => Err(SetupError::new("this is no edit", FORMS)),
        }
    }

    /// `A Par, F Bre`, or one dislodged unit with its retreats: `*A Bur to Gas, Pic`.
    fn add(&mut self, power: Power, text: &str) -> Result<(), SetupError> {
        let map = self.variant.map();
        if let Some((unit, places)) =
            text.trim().strip_prefix('*').and_then(|text| text.split_once(" to "))
        {
            let places = places
                .split(',')
                .map(|place| map.parse_location(place.trim()))
                .collect::<Result<_, _>>()?;
            self.dislodged.push((power, map.parse_unit(unit)?, Some(places)));
            return Ok(());
        }
        for unit in text.split(',') {
            match unit.trim().strip_prefix('*') {
                Some(unit) => self.dislodged.push((power, map.parse_unit(unit)?, None)),
                None => self.units.push((power, map.parse_unit(unit)?)),
            }
        }
        Ok(())
    }

    fn remove(&mut self, text: &str) -> Result<(), SetupError> {
        let (map, starred) = (self.variant.map(), text.trim().strip_prefix('*'));
        let (place, count) =
            (map.parse_place(starred.unwrap_or(text))?, self.units.len() + self.dislodged.len());
        match starred {
            Some(_) => self.dislodged.retain(|(_, unit, _)| unit.province() != place),
            None => self.units.retain(|(_, unit)| unit.province() != place),
        }
        if self.units.len() + self.dislodged.len() == count {
            let kind = if starred.is_some() { "dislodged unit" } else { "unit" };
            return Err(SetupError::new(
                format!("there is no {kind} in {}", map.name_in_sentence(place)),
                "a dislodged one is marked with *",
            ));
        }
        Ok(())
    }

    fn give(&mut self, power: Option<Power>, centre: &str) -> Result<(), SetupError> {
        let centre = self.variant.map().parse_location(centre.trim())?.province();
        PositionBuilder::new(self.variant, self.phase).centre(Power::new(0), centre)?;
        self.centres.retain(|&(_, owned)| owned != centre);
        self.centres.extend(power.map(|power| (power, centre)));
        Ok(())
    }

    fn clear(&mut self, what: &str) -> Result<(), SetupError> {
        let (units, centres) = match &*fold(what) {
            "" => (true, true),
            "UNITS" => (true, false),
            "CENTRES" | "CENTERS" => (false, true),
            _ => {
                return Err(SetupError::new(
                    "that cannot be cleared",
                    "write `clear`, `clear units` or `clear centres`",
                ));
            }
        };
        self.units.retain(|_| !units);
        self.dislodged.retain(|_| !units);
        self.centres.retain(|_| !centres);
        Ok(())
    }

    fn power(&self, name: &str) -> Result<Power, SetupError> {
        self.variant.power(name).ok_or_else(|| SetupError::unknown_power(self.variant, name))
    }

    fn build(self) -> Result<Position, SetupError> {
        let mut board = PositionBuilder::new(self.variant, self.phase);
        self.units.iter().try_for_each(|&(power, unit)| board.unit(power, unit).map(drop))?;
        self.centres
            .iter()
            .try_for_each(|&(power, centre)| board.centre(power, centre).map(drop))?;
        for (power, unit, retreats) in self.dislodged {
            board.dislodged(power, unit)?;
            if let Some(mut places) = retreats {
                places.retain(|to| !board.so_far().is_occupied(to.province()));
                board.retreats(power, unit, &places)?;
            }
        }
        board.build()
    }
}

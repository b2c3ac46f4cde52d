//! The standard notation, which is that of the Python package `diplomacy`.

use super::excerpt;
use crate::{Location, Map, Order, Province, SetupError, Terrain, Unit, UnitKind};

impl Map {
    /// A unit in standard notation: `A PAR`, `F STP/SC`.
    pub fn write_unit(&self, unit: Unit) -> String {
        let (kind, coast) =
            (if unit.is_fleet() { "F " } else { "A " }, self.coast_name(unit.location()));
        [kind, self.code(unit.province()), coast.map_or("", |_| "/"), coast.unwrap_or("")].concat()
    }

    /// An order in standard notation, as the variants of [`Order`] show it.
    pub fn write_order(&self, order: Order) -> String {
        let (name, place) = (|unit| self.write_unit(unit), |to| self.location_code(to));
        match order {
            Order::Hold { unit } => format!("{} H", name(unit)),
            Order::Move { unit, to, via_convoy: false } => {
                format!("{} - {}", name(unit), place(to))
            }
            Order::Move { unit, to, via_convoy: true } => {
                format!("{} - {} VIA", name(unit), place(to))
            }
            Order::SupportHold { unit, supported } => {
                format!("{} S {}", name(unit), name(supported))
            }
            Order::SupportMove { unit, supported, to } => {
                format!("{} S {} - {}", name(unit), name(supported), place(to))
            }
            Order::Convoy { unit, from, to } => {
                format!("{} C A {} - {}", name(unit), self.code(from), self.code(to))
            }
            Order::Retreat { unit, to } => format!("{} R {}", name(unit), place(to)),
            Order::Disband { unit } => format!("{} D", name(unit)),
            Order::Build { unit } => format!("{} B", name(unit)),
            Order::Waive => "WAIVE".to_owned(),
        }
    }

    /// The order, legal or not, that [`write_order`](Map::write_order) would spell this way. For
    /// anything looser there is [`Variant::read_order`].
    pub fn parse_order(&self, text: &str) -> Option<Order> {
        // Most orders are a move or a hold with codes of three letters, and need no splitting.
        if let Some((unit, rest)) =
            text.split_at_checked(5).and_then(|(unit, rest)| Some((self.spelt_unit(unit)?, rest)))
        {
            if let Some(to) = rest.strip_prefix(" - ").and_then(|to| self.spelt_location(to)) {
                return Some(Order::Move { unit, to, via_convoy: false });
            } else if rest == " H" {
                return Some(Order::Hold { unit });
            }
        }
        let mut words = [""; 8];
        let mut count = 0;
        for word in text.split_ascii_whitespace() {
            *words.get_mut(count)? = word;
            count += 1;
        }
        let named = |kind, place| Some(Unit::new(unit_kind(kind)?, self.location(place)?));
        let (unit, rest) = match words[..count] {
            ["WAIVE"] => return Some(Order::Waive),
            [kind, place, ref rest @ ..] => (named(kind, place)?, rest),
            _ => return None,
        };
        Some(match *rest {
            ["H"] => Order::Hold { unit },
            ["-", to] => Order::Move { unit, to: self.location(to)?, via_convoy: false },
            ["-", to, "VIA"] => Order::Move { unit, to: self.location(to)?, via_convoy: true },
            ["S", kind, at] => Order::SupportHold { unit, supported: named(kind, at)? },
            ["S", kind, from, "-", to] => {
                Order::SupportMove { unit, supported: named(kind, from)?, to: self.location(to)? }
            }
            ["C", "A", from, "-", to] => Order::Convoy {
                unit,
                from: self.location(from)?.province(),
                to: self.location(to)?.province(),
            },
            ["R", to] => Order::Retreat { unit, to: self.location(to)? },
            ["D"] => Order::Disband { unit },
            ["B"] => Order::Build { unit },
            _ => return None,
        })
    }

    /// Reads `A PAR`, `f stp/sc` or `Army Paris`, whether or not such a unit could stand there.
    ///
    /// # Errors
    ///
    /// If the kind or the place is missing or unknown.
    pub fn parse_unit(&self, text: &str) -> Result<Unit, SetupError> {
        if let Some(unit) = self.spelt_unit(text) {
            return Ok(unit);
        }
        let parts = text.trim().split_once(char::is_whitespace);
        let (kind, place) =
            parts.and_then(|(kind, place)| Some((unit_kind(kind)?, place))).ok_or_else(|| {
                SetupError::new(
                    format!("{:?} is no unit", excerpt(text)),
                    "write A or F, and then its province",
                )
            })?;
        Ok(Unit::new(kind, self.parse_location(place)?))
    }

    pub(crate) fn parse_location(&self, name: &str) -> Result<Location, SetupError> {
        self.location(name).ok_or_else(|| SetupError::unknown_place(self, name))
    }

    /// The province that is named, by itself or as a unit's.
    pub(crate) fn parse_place(&self, text: &str) -> Result<Province, SetupError> {
        let location = self.parse_location(text.trim());
        location
            .or_else(|error| self.parse_unit(text).map(Unit::location).map_err(|_| error))
            .map(Location::province)
    }

    /// `Paris`, `the North Sea`
    pub(crate) fn name_in_sentence(&self, province: Province) -> String {
        let article = if self.terrain(province) == Terrain::Sea { "the " } else { "" };
        format!("{article}{}", self.name(province))
    }

    pub(crate) fn sorted_codes(
        &self,
        places: impl IntoIterator<Item = impl Into<Location>>,
    ) -> Vec<String> {
        let mut codes: Vec<_> =
            places.into_iter().map(|place| self.location_code(place.into())).collect();
        codes.sort();
        codes
    }
}

#[inline]
fn unit_kind(word: &str) -> Option<UnitKind> {
    match word {
        "A" | "a" => Some(UnitKind::Army),
        "F" | "f" => Some(UnitKind::Fleet),
        _ => UnitKind::BOTH.into_iter().find(|kind| word.eq_ignore_ascii_case(&kind.to_string())),
    }
}

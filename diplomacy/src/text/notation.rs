//! The standard notation, which is that of the Python package `diplomacy`.

use boardjudge_kernel::sort::{sort_by, sort_by_key};
use boardjudge_kernel::text::excerpt;

use crate::{Location, Map, Order, Position, Power, Province, SetupError, Terrain, Unit, UnitKind};

/// As in `A MAR S A PAR - BUR`, and one to spare.
const MAX_WORDS: usize = 8;

impl Map {
    /// A unit in standard notation: `A PAR`, `F STP/SC`.
    pub fn write_unit(&self, unit: Unit) -> String {
        let mut text = String::with_capacity("F STP/SC".len());
        self.push_unit(&mut text, "", unit);
        text
    }

    /// An order in standard notation, as the variants of [`Order`] show it.
    pub fn write_order(&self, order: Order) -> String {
        let mut text = String::with_capacity("A MAR S A PAR - BUR".len());
        self.push_order(&mut text, order);
        text
    }

    /// Adds an order in standard notation to a text.
    pub(crate) fn push_order(&self, text: &mut String, order: Order) {
        if let Some(unit) = order.unit() {
            self.push_unit(text, "", unit);
        }
        match order {
            Order::Hold { .. } => text.push_str(" H"),
            Order::Move { to, via_convoy, .. } => {
                self.push_location(text, " - ", to);
                if via_convoy {
                    text.push_str(" VIA");
                }
            }
            Order::SupportHold { supported, .. } => self.push_unit(text, " S ", supported),
            Order::SupportMove { supported, to, .. } => {
                self.push_unit(text, " S ", supported);
                self.push_location(text, " - ", to);
            }
            Order::Convoy { from, to, .. } => {
                self.push_location(text, " C A ", from.into());
                self.push_location(text, " - ", to.into());
            }
            Order::Transform { into, .. } => self.push_unit(text, " T ", into),
            Order::Retreat { to, .. } => self.push_location(text, " R ", to),
            Order::Disband { .. } => text.push_str(" D"),
            Order::Build { .. } => text.push_str(" B"),
            Order::Waive => text.push_str("WAIVE"),
        }
    }

    #[inline]
    fn push_unit(&self, text: &mut String, before: &str, unit: Unit) {
        text.push_str(before);
        self.push_location(text, if unit.is_fleet() { "F " } else { "A " }, unit.location());
    }

    #[inline]
    fn push_location(&self, text: &mut String, before: &str, location: Location) {
        text.push_str(before);
        text.push_str(self.code(location.province()));
        if let Some(coast) = self.coast_name(location) {
            text.push('/');
            text.push_str(coast);
        }
    }

    /// The order, legal or not, in the syntax of [`write_order`](Map::write_order), with places by any
    /// of their names. For anything looser there is [`Variant::read_order`](crate::Variant::read_order).
    pub fn parse_order(&self, text: &str) -> Option<Order> {
        // Most orders are a move or a hold with codes of three letters, and need no splitting.
        if let Some((unit, rest)) = text.split_at_checked("A PAR".len())
            && let Some(unit) = self.exact_unit(unit)
        {
            if let Some(to) = rest.strip_prefix(" - ").and_then(|to| self.exact_location(to)) {
                return Some(Order::Move { unit, to, via_convoy: false });
            } else if rest == " H" {
                return Some(Order::Hold { unit });
            }
        }
        let mut words = [""; MAX_WORDS];
        let mut count = 0;
        for word in text.split_ascii_whitespace() {
            *words.get_mut(count)? = word;
            count += 1;
        }
        let named = |kind, place| Some(Unit::new(unit_kind(kind)?, self.location(place)?));
        let province = |place| self.location(place).map(Location::province);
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
            ["C", "A", from, "-", to] => {
                Order::Convoy { unit, from: province(from)?, to: province(to)? }
            }
            ["T", kind, at] => Order::Transform { unit, into: named(kind, at)? },
            ["R", to] => Order::Retreat { unit, to: self.location(to)? },
            ["D"] => Order::Disband { unit },
            ["B"] => Order::Build { unit },
            _ => return None,
        })
    }

    /// Reads `A PAR`, `f stp/sc` or `Army Paris`, whether or not such a unit could stand there.
    pub fn parse_unit(&self, text: &str) -> Result<Unit, SetupError> {
        if let Some(unit) = self.exact_unit(text) {
            return Ok(unit);
        }
        if let Some((kind, place)) = text.trim().split_once(char::is_whitespace)
            && let Some(kind) = unit_kind(kind)
        {
            return Ok(Unit::new(kind, self.parse_location(place)?));
        }
        let cause = format!("{:?} is no unit", excerpt(text));
        Err(SetupError::new(cause, "write A or F, and then its province"))
    }

    pub(crate) fn parse_location(&self, name: &str) -> Result<Location, SetupError> {
        self.location(name).ok_or_else(|| SetupError::unknown_place(self, name))
    }

    /// The province of `Paris` or of `A Paris`.
    pub(crate) fn parse_place(&self, text: &str) -> Result<Province, SetupError> {
        match self.parse_location(text.trim()) {
            Ok(location) => Ok(location.province()),
            Err(error) => self.parse_unit(text).map(Unit::province).or(Err(error)),
        }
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
        sort_by(&mut codes, Ord::cmp);
        codes
    }

    /// A power's dislodged units, sorted by the codes of their provinces.
    pub(crate) fn sorted_dislodged(&self, position: &Position, power: Power) -> Vec<Unit> {
        let mut units: Vec<_> = position.dislodged_of(power).collect();
        sort_by_key(&mut units, |unit| self.code(unit.province()));
        units
    }

    /// Units in standard notation, sorted by the codes of their provinces.
    pub(crate) fn sorted_units(&self, mut units: Vec<Unit>) -> Vec<String> {
        sort_by_key(&mut units, |unit| self.code(unit.province()));
        units.iter().map(|&unit| self.write_unit(unit)).collect()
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

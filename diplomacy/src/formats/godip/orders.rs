//! godip's arrays of words, as typed orders.

use super::GodipError;
use super::names::{Names, unit_kind};
use super::posted::{Posted, listed};
use crate::formats::Text;
use crate::{Location, Order, PhaseKind, Position, Power, Unit, UnitKind};

/// An order as it was posted.
pub(super) struct Entry<'a> {
    pub key: &'a str,
    /// What the key stands for, if anything.
    pub place: Option<Location>,
    pub words: Words<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Words<'a> {
    Hold,
    Move { to: &'a str, via_convoy: bool },
    Support { from: &'a str, to: &'a str },
    Convoy { from: &'a str, to: &'a str },
    Build { kind: &'a str },
    Disband,
}

/// It does not matter under which nation an order is.
pub(super) fn read<'a>(posted: &'a Posted, names: &Names) -> Result<Vec<Entry<'a>>, GodipError> {
    let (mut entries, mut faults) = (Vec::with_capacity(40), Vec::new());
    for (key, array) in listed(&posted.orders).iter().flat_map(|(_, orders)| listed(orders)) {
        let array = array.as_deref().unwrap_or_default();
        match words(array, names) {
            Ok(words) => entries.push(Entry { key, place: names.location(key), words }),
            Err(fault) => faults.push(
                array.iter().fold(format!("{fault} [{key}"), |all, word| all + " " + word) + "]",
            ),
        }
    }
    if faults.is_empty() { Ok(entries) } else { Err(GodipError(format!("[{}]", faults.join(" ")))) }
}

fn words<'a>(array: &'a [Text], names: &Names) -> Result<Words<'a>, &'static str> {
    let (verb, rest) = array.split_first().ok_or("Invalid order")?;
    match (&**verb, rest) {
        ("MoveViaConvoy" | "Convoy", _) if !names.has_fleets => Err("Invalid order"),
        ("Hold", []) => Ok(Words::Hold),
        ("Move", [to]) => Ok(Words::Move { to, via_convoy: false }),
        ("MoveViaConvoy", [to]) => Ok(Words::Move { to, via_convoy: true }),
        ("Support", [from, to]) => Ok(Words::Support { from, to }),
        ("Convoy", [from, to]) => Ok(Words::Convoy { from, to }),
        ("Build", [kind]) => Ok(Words::Build { kind }),
        ("Disband", []) => Ok(Words::Disband),
        ("Hold" | "Move" | "MoveViaConvoy" | "Support" | "Convoy" | "Build" | "Disband", _) => {
            Err("Can't parse as")
        }
        _ => Err("Invalid order"),
    }
}

impl Entry<'_> {
    /// The order and whose it is, or the resolution of one that cannot be put to the judge: it names
    /// what does not exist, or has nobody to give it.
    pub fn typed(
        &self,
        names: &Names,
        position: &Position,
    ) -> Result<(Power, Order), &'static str> {
        let place = |id, unknown| names.location(id).ok_or(unknown);
        let kind = position.phase().kind();
        let own = |unknown| {
            let at = self.place.ok_or(unknown)?.province();
            let found = if kind == PhaseKind::Retreat {
                position.dislodged_from(at)
            } else {
                position.occupant(at)
            };
            found.ok_or("ErrMissingUnit")
        };
        let (source, target) = ("ErrInvalidSource", "ErrInvalidTarget");
        match (self.words, kind) {
            (Words::Hold, PhaseKind::Movement) => {
                own(target).map(|(power, unit)| (power, Order::Hold { unit }))
            }
            (Words::Disband, PhaseKind::Retreat | PhaseKind::Adjustment) => {
                own(target).map(|(power, unit)| (power, Order::Disband { unit }))
            }
            (Words::Move { to, via_convoy }, PhaseKind::Movement | PhaseKind::Retreat) => {
                let (_, to) = (self.place.ok_or(source)?, place(to, "ErrInvalidDestination")?);
                let (power, unit) = own(source)?;
                let is_retreat = kind == PhaseKind::Retreat;
                Ok((
                    power,
                    if is_retreat {
                        Order::Retreat { unit, to }
                    } else {
                        Order::Move { unit, to, via_convoy }
                    },
                ))
            }
            (Words::Support { from, to }, PhaseKind::Movement) => {
                let (_, at, (power, unit)) =
                    (self.place.ok_or(source)?, place(from, target)?, own(source)?);
                let supported = position
                    .occupant(at.province())
                    .map_or(Unit::new(UnitKind::Army, at), |it| it.1);
                if from == to {
                    return Ok((power, Order::SupportHold { unit, supported }));
                }
                Ok((power, Order::SupportMove { unit, supported, to: place(to, target)? }))
            }
            (Words::Convoy { from, to }, PhaseKind::Movement) => {
                self.place.ok_or(source)?;
                let (from, to) = (place(from, target)?.province(), place(to, target)?.province());
                own(source).map(|(power, unit)| (power, Order::Convoy { unit, from, to }))
            }
            (Words::Build { kind }, PhaseKind::Adjustment) => {
                let at = self.place.ok_or("ErrMissingSupplyCenter")?;
                let power = position.owner(at.province()).ok_or("ErrMissingSupplyCenter")?;
                Ok((
                    power,
                    Order::Build {
                        unit: Unit::new(unit_kind(kind).ok_or("ErrIllegalUnitType")?, at),
                    },
                ))
            }
            _ => Err("ErrInvalidPhase"),
        }
    }
}

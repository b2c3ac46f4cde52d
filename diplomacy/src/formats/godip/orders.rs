//! godip's arrays of words, as typed orders.

use boardjudge_kernel::variant::Text;

use super::FormatError;
use super::names::{Names, unit_kind};
use super::request::{Request, listed};
use crate::{Location, Order, PhaseKind, Position, Power, Unit, UnitKind};

/// An order as the request has it.
pub(super) struct RawOrder<'a> {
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

/// Every order of the request. As in godip, the nation under which it is listed is ignored.
pub(super) fn read<'a>(
    request: &'a Request,
    names: &Names,
) -> Result<Vec<RawOrder<'a>>, FormatError> {
    let mut orders = Vec::with_capacity(40);
    let mut errors = Vec::new();
    for (_, by_province) in listed(&request.orders) {
        for (key, array) in listed(by_province) {
            let array = array.as_deref().unwrap_or_default();
            match words(array, names) {
                Ok(words) => orders.push(RawOrder { key, place: names.location(key), words }),
                Err(error) => {
                    let words: String = array.iter().map(|word| format!(" {word}")).collect();
                    errors.push(format!("{error} [{key}{words}]"));
                }
            }
        }
    }
    if errors.is_empty() { Ok(orders) } else { Err(FormatError(format!("[{}]", errors.join(" ")))) }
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
        ("Transform", _) if names.has_transforms => {
            Err("Invalid order (godip's format has no order to transform)")
        }
        _ => Err("Invalid order"),
    }
}

impl RawOrder<'_> {
    /// The order and its power. If it names something that does not exist, the error is its resolution.
    pub fn parse(
        &self,
        names: &Names,
        position: &Position,
    ) -> Result<(Power, Order), &'static str> {
        const BAD_SOURCE: &str = "ErrInvalidSource";
        const BAD_TARGET: &str = "ErrInvalidTarget";
        let kind = position.phase().kind();
        let target = |id| names.location(id).ok_or(BAD_TARGET);
        let unit_at = |at: Location| {
            let at = at.province();
            let found = if kind == PhaseKind::Retreat {
                position.dislodged_from(at)
            } else {
                position.occupant(at)
            };
            found.ok_or("ErrMissingUnit")
        };
        // Where an order has several errors, the sequence of these checks picks the one that godip names.
        match (self.words, kind) {
            (Words::Hold, PhaseKind::Movement) => {
                let (power, unit) = unit_at(self.place.ok_or(BAD_TARGET)?)?;
                Ok((power, Order::Hold { unit }))
            }
            (Words::Disband, PhaseKind::Retreat | PhaseKind::Adjustment) => {
                let (power, unit) = unit_at(self.place.ok_or(BAD_TARGET)?)?;
                Ok((power, Order::Disband { unit }))
            }
            (Words::Move { to, via_convoy }, PhaseKind::Movement | PhaseKind::Retreat) => {
                let source = self.place.ok_or(BAD_SOURCE)?;
                let to = names.location(to).ok_or("ErrInvalidDestination")?;
                let (power, unit) = unit_at(source)?;
                if kind == PhaseKind::Retreat {
                    return Ok((power, Order::Retreat { unit, to }));
                }
                Ok((power, Order::Move { unit, to, via_convoy }))
            }
            (Words::Support { from, to }, PhaseKind::Movement) => {
                let source = self.place.ok_or(BAD_SOURCE)?;
                let at = target(from)?;
                let (power, unit) = unit_at(source)?;
                let supported = unit_at(at).map_or(Unit::new(UnitKind::Army, at), |(_, unit)| unit);
                if from == to {
                    return Ok((power, Order::SupportHold { unit, supported }));
                }
                Ok((power, Order::SupportMove { unit, supported, to: target(to)? }))
            }
            (Words::Convoy { from, to }, PhaseKind::Movement) => {
                let source = self.place.ok_or(BAD_SOURCE)?;
                let from = target(from)?.province();
                let to = target(to)?.province();
                let (power, unit) = unit_at(source)?;
                Ok((power, Order::Convoy { unit, from, to }))
            }
            (Words::Build { kind }, PhaseKind::Adjustment) => {
                let at = self.place.ok_or("ErrMissingSupplyCenter")?;
                let power = position.owner(at.province()).ok_or("ErrMissingSupplyCenter")?;
                let kind = unit_kind(kind).ok_or("ErrIllegalUnitType")?;
                Ok((power, Order::Build { unit: Unit::new(kind, at) }))
            }
            _ => Err("ErrInvalidPhase"),
        }
    }
}

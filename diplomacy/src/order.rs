//! Orders, and the reasons for refusing one.

use serde::{Deserialize, Serialize};

use crate::{Location, Province, Unit};

/// An order, legal or not.
///
/// Validation hands each legal order back in its one standard form: with the true kind and coast
/// of every unit, the destination's coast where only one is possible, and `via_convoy` on every
/// move that needs a convoy. Lists of legal orders hold only such forms.
///
/// Its layout in memory is for speed, and may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u16, align(8))]
#[expect(missing_docs, reason = "each case shows its fields in the notation")]
pub enum Order {
    /// `A PAR H`
    Hold { unit: Unit },
    /// `A PAR - BUR`, or `A YOR - NWY VIA` for a move that needs or asks for a convoy.
    Move { unit: Unit, to: Location, via_convoy: bool },
    /// `A MUN S A BER`
    SupportHold { unit: Unit, supported: Unit },
    /// `A MAR S A PAR - BUR`. If `to` has no coast, the support is good for either.
    SupportMove { unit: Unit, supported: Unit, to: Location },
    /// `F NTH C A YOR - NWY`, where `unit` is the fleet and the army goes `from` Yorkshire `to` Norway.
    Convoy { unit: Unit, from: Province, to: Province },
    /// `A VIE R TYR`
    Retreat { unit: Unit, to: Location },
    /// `A VIE D`, for a dislodged unit or as a removal.
    Disband { unit: Unit },
    /// `F STP/NC B`
    Build { unit: Unit },
    /// `WAIVE`: gives up one build.
    Waive,
    /// `A STP T F STP/NC`: the unit holds and, unless it is attacked, becomes one of the other kind.
    /// Only [some variants](crate::Variant::has_transforms) have this order.
    Transform { unit: Unit, into: Unit },
}

impl Order {
    /// The unit that is ordered or built.
    #[inline]
    pub fn unit(self) -> Option<Unit> {
        match self {
            Order::Hold { unit }
            | Order::Move { unit, .. }
            | Order::SupportHold { unit, .. }
            | Order::SupportMove { unit, .. }
            | Order::Convoy { unit, .. }
            | Order::Retreat { unit, .. }
            | Order::Disband { unit }
            | Order::Transform { unit, .. }
            | Order::Build { unit } => Some(unit),
            Order::Waive => None,
        }
    }

    /// Where the unit is that is ordered or built.
    #[inline]
    pub(crate) fn province(self) -> Option<Province> {
        self.unit().map(Unit::province)
    }

    /// A number of 56 bits that no other order has, and that is quicker to hash and compare.
    /// It may change between releases, so do not store it.
    #[inline]
    pub fn key(self) -> u64 {
        let [kind, first, second, third] = match self {
            Order::Hold { unit } => [0, unit.index(), 0, 0],
            Order::Move { unit, to, via_convoy } => {
                [1, unit.index(), to.index(), via_convoy.into()]
            }
            Order::SupportHold { unit, supported } => [2, unit.index(), supported.index(), 0],
            Order::SupportMove { unit, supported, to } => {
                [3, unit.index(), supported.index(), to.index()]
            }
            Order::Convoy { unit, from, to } => [4, unit.index(), from.index(), to.index()],
            Order::Retreat { unit, to } => [5, unit.index(), to.index(), 0],
            Order::Disband { unit } => [6, unit.index(), 0, 0],
            Order::Build { unit } => [7, unit.index(), 0, 0],
            Order::Waive => [8, 0, 0, 0],
            Order::Transform { unit, into } => [9, unit.index(), into.index(), 0],
        }
        .map(|part| part as u64);
        kind | first << 8 | second << 24 | third << 40
    }

    /// Where a move goes.
    pub(crate) fn destination(self) -> Option<Province> {
        if let Order::Move { to, .. } = self { Some(to.province()) } else { None }
    }

    /// Where the supported or convoyed unit is.
    pub(crate) fn helped_province(self) -> Option<Province> {
        match self {
            Order::SupportHold { supported, .. } | Order::SupportMove { supported, .. } => {
                Some(supported.province())
            }
            Order::Convoy { from, .. } => Some(from),
            Order::Hold { .. }
            | Order::Move { .. }
            | Order::Transform { .. }
            | Order::Retreat { .. }
            | Order::Disband { .. }
            | Order::Build { .. }
            | Order::Waive => None,
        }
    }
}

/// Why an order is illegal (DATC 4.E.1). It is ignored and uses up nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, thiserror::Error)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says it")]
pub enum Refusal {
    #[error("that kind of order cannot be given in this phase")]
    WrongPhase,
    #[error("a neutral power gives no orders")]
    NeutralPower,
    #[error("a rule of the variant forbids it")]
    Forbidden,
    #[error("there is no unit there")]
    NoUnit,
    #[error("the unit belongs to another power")]
    ForeignUnit,
    #[error("the unit is not dislodged")]
    NotDislodged,
    #[error("there is already an order for that province")]
    AlreadyOrdered,
    #[error("the unit cannot reach that province")]
    OutOfReach,
    #[error("the unit cannot reach that coast")]
    CoastOutOfReach,
    #[error("more than one coast is possible, and none is named")]
    CoastMissing,
    #[error("an army has no coast")]
    CoastOnArmy,
    #[error("no chain of fleets could carry the army")]
    NoConvoyRoute,
    #[error("there is no unit to support")]
    NothingToSupport,
    #[error("a unit cannot support itself")]
    SupportsItself,
    #[error("the supported unit cannot make that move")]
    SupportedMoveImpossible,
    #[error("the move cannot be convoyed without the supporting fleet")]
    SupporterIsNeeded,
    #[error("only a fleet at sea or in a port can convoy")]
    CannotConvoy,
    #[error("there is no army to convoy")]
    NoArmyToConvoy,
    #[error("no route needs this fleet")]
    NeedlessConvoy,
    #[error("the province is occupied")]
    Occupied,
    #[error("the attacker came from that province, or it saw a standoff")]
    RetreatClosed,
    #[error("the power has no build left")]
    NoBuildDue,
    #[error("the power has no removal left to make")]
    NoRemovalDue,
    #[error("the power cannot build in that province")]
    NotABuildSite,
    #[error("the power does not own that centre")]
    CentreNotOwned,
    #[error("a fleet cannot be built inland")]
    FleetInland,
    #[error("no unit can transform in this variant")]
    NoTransforms,
    #[error("the variant does not let this unit transform here and now")]
    CannotTransform,
    #[error("the unit is of that kind already")]
    SameKind,
    #[error("a unit of the other kind cannot stand there")]
    WrongTerrain,
}

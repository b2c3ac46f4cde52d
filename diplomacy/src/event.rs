//! What happened in a phase, and why.
//!
//! A unit is named by the province in which it began the phase. The types that do so are generic
//! over how a province is written: an id for the rules, and a code for [rulings](crate::Ruling).

use serde::{Deserialize, Serialize};

use crate::{Order, Power, Province, Strength, Tag, Unit};

/// Something that happened while a phase was judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each case describes its fields")]
pub enum Event {
    /// An order, in its standard form, was decided. One that is `by_default` stands in for one that
    /// was not given. The observer sees the position before any order was carried out.
    #[non_exhaustive]
    Judged { power: Power, order: Order, by_default: bool, outcome: Outcome },
    /// One of the variant's rules about strength applied to a unit's move or retreat.
    /// [`Variant::strength_rule`](crate::Variant::strength_rule) has the words of that `rule`.
    #[non_exhaustive]
    Modified { power: Power, unit: Unit, rule: usize },
    /// A unit was driven out of where it stood. The observer sees the position after the moves.
    #[non_exhaustive]
    Dislodged { power: Power, unit: Unit, cause: Dislodgement },
    /// Moves kept each other out of a province, which is vacant and closed to retreats.
    #[non_exhaustive]
    Standoff { province: Province },
    /// A supply centre was taken `by` one power, `from` its old owner if it had one.
    #[non_exhaustive]
    Captured { centre: Province, by: Power, from: Option<Power> },
    /// A supply centre was taken `from` its owner by a rule of the variant, and is now nobody's.
    /// Seen through fog, it may instead have gone to a power whose unit is out of sight.
    #[non_exhaustive]
    Forfeited { centre: Province, from: Power },
    /// A step in the reasoning of the [reference resolver](crate::Resolver::Reference).
    Traced(TraceStep),
}

/// What came of a legal order. A [`Dislodgement`] says separately whether its unit was dislodged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome<P = Province> {
    /// The unit held.
    #[non_exhaustive]
    Held {
        /// Its hold strength.
        strength: Strength,
    },
    /// The move succeeded.
    #[non_exhaustive]
    Moved {
        /// Its attack strength.
        strength: Strength,
        /// The strongest unit that it overcame.
        over: Option<Opponent<P>>,
        /// Whether the army went by sea.
        by_convoy: bool,
        /// Whether it moved only because a whole ring of units did.
        in_ring: bool,
    },
    /// The move was not strong enough.
    #[non_exhaustive]
    Bounced {
        /// Its attack strength.
        strength: Strength,
        /// Supports that do not count, since no power helps to dislodge its own unit.
        discounted: u16,
        /// The strongest unit in its way.
        by: Opponent<P>,
    },
    /// The move failed because the power's own unit stayed in the destination.
    BlockedByOwnUnit,
    /// The move needs a convoy, and no whole route was ordered.
    NotConvoyed,
    /// The variant lets the move be made only with another order, which was not given.
    NotPermitted,
    /// The move failed because its convoy lost a fleet.
    #[non_exhaustive]
    ConvoyBroken {
        /// A fleet that was dislodged.
        fleet: P,
    },
    /// The move failed because its convoy was part of a paradox (the Szykman rule).
    #[non_exhaustive]
    ConvoyInParadox {
        /// The fleet that the rule stopped.
        fleet: P,
    },
    /// The move failed because whether it cuts a support, or how strong it is, hung on its own
    /// result. That can happen only under a variant's rules about strength.
    MoveInParadox,
    /// The support counted.
    Given,
    /// The support was cut.
    #[non_exhaustive]
    Cut {
        /// The attacker.
        by: P,
    },
    /// The supported or convoyed unit did something else.
    Unmatched,
    /// The fleet was ready to convoy.
    Available,
    /// The convoying fleet was dislodged.
    #[non_exhaustive]
    Disrupted {
        /// The attacker.
        by: P,
    },
    /// The fleet did not convoy, because whether it survived hung on its own convoy or on another
    /// in the same paradox (the Szykman rule).
    StoppedByParadox,
    /// The unit retreated.
    Retreated,
    /// Another unit, at least as strong, retreated to the same province, so this one was disbanded.
    #[non_exhaustive]
    Collided {
        /// That unit.
        with: P,
    },
    /// The unit was disbanded.
    Disbanded,
    /// The unit was removed by the civil disorder rule.
    #[non_exhaustive]
    Removed {
        /// How far it was from its power's centres; `None` if it had no way to any.
        distance: Option<u16>,
    },
    /// The unit was built.
    Built,
    /// A build was given up.
    Waived,
    /// The unit held, and became one of the other kind.
    Transformed,
    /// The unit did not transform, because it was attacked as a support is cut.
    #[non_exhaustive]
    TransformStopped {
        /// The attacker.
        by: P,
    },
    /// The result as it is [seen through fog](crate::Report::seen_by): without strengths or causes,
    /// which could tell of units that are out of sight.
    #[non_exhaustive]
    Fogged {
        /// The result.
        tag: Tag,
    },
}

/// A unit in the way of a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Opponent<P = Province> {
    /// Where it stood.
    pub unit: P,
    /// How it was in the way.
    pub stance: Stance,
    /// Its hold, defend or prevent strength, as fits the stance.
    pub strength: Strength,
}

/// How a unit is in the way of a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stance {
    /// It stays in the destination.
    Holding,
    /// It tried to leave the destination, and failed.
    FailedToLeave,
    /// It moves the opposite way.
    HeadToHead,
    /// It moves to the same destination.
    Rival,
}

/// Why a unit was driven out. Seen through fog, both strengths are zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Dislodgement<P = Province> {
    /// The attacker.
    pub by: P,
    /// The attacker's strength.
    pub attack: Strength,
    /// The unit's own strength.
    pub defence: Strength,
    /// Whether it had nowhere to retreat, and so left the board at once.
    pub destroyed: bool,
}

/// One line in the reasoning of the reference resolver. [`Report::trace`](crate::Report::trace) words it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TraceStep {
    /// How many orders were waiting on this one.
    pub(crate) depth: usize,
    pub(crate) order: Order,
    pub(crate) kind: TraceKind,
}

/// What the reference resolver does with an order. Each flag tells whether the order succeeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TraceKind {
    /// Work on it begins.
    Begun,
    /// It turned out to depend on itself, so a guess was used.
    Guessed(bool),
    /// This was its result on the first guess. Now the opposite is tried.
    Retried(bool),
    /// It has a result that rests on a guess about another order.
    Provisional(bool),
    /// It has its final result.
    Resolved(bool),
    /// The two guesses gave different results, so a backup rule is needed.
    Cycle,
    /// The backup rule for a ring makes this move succeed.
    Ring,
    /// The backup rule for a paradox, Szykman's, makes this convoy fail.
    Szykman,
}

impl<P> Outcome<P> {
    /// Whether it is that of a move which reached its destination's border.
    pub(crate) fn is_attack(&self) -> bool {
        matches!(self, Outcome::Moved { .. } | Outcome::Bounced { .. } | Outcome::BlockedByOwnUnit)
    }

    /// Whether it is that of a move whose convoy failed, or was not ordered.
    pub(crate) fn lacks_convoy(&self) -> bool {
        matches!(self, Self::NotConvoyed | Self::ConvoyBroken { .. } | Self::ConvoyInParadox { .. })
    }

    /// The same outcome with its provinces written another way.
    pub fn map<Q>(self, mut write: impl FnMut(P) -> Q) -> Outcome<Q> {
        let mut opponent =
            |Opponent { unit, stance, strength }| Opponent { unit: write(unit), stance, strength };
        match self {
            Outcome::Held { strength } => Outcome::Held { strength },
            Outcome::Moved { strength, over, by_convoy, in_ring } => {
                Outcome::Moved { strength, over: over.map(opponent), by_convoy, in_ring }
            }
            Outcome::Bounced { strength, discounted, by } => {
                Outcome::Bounced { strength, discounted, by: opponent(by) }
            }
            Outcome::BlockedByOwnUnit => Outcome::BlockedByOwnUnit,
            Outcome::NotConvoyed => Outcome::NotConvoyed,
            Outcome::NotPermitted => Outcome::NotPermitted,
            Outcome::ConvoyBroken { fleet } => Outcome::ConvoyBroken { fleet: write(fleet) },
            Outcome::ConvoyInParadox { fleet } => Outcome::ConvoyInParadox { fleet: write(fleet) },
            Outcome::MoveInParadox => Outcome::MoveInParadox,
            Outcome::Given => Outcome::Given,
            Outcome::Cut { by } => Outcome::Cut { by: write(by) },
            Outcome::Unmatched => Outcome::Unmatched,
            Outcome::Available => Outcome::Available,
            Outcome::Disrupted { by } => Outcome::Disrupted { by: write(by) },
            Outcome::StoppedByParadox => Outcome::StoppedByParadox,
            Outcome::Retreated => Outcome::Retreated,
            Outcome::Collided { with } => Outcome::Collided { with: write(with) },
            Outcome::Disbanded => Outcome::Disbanded,
            Outcome::Removed { distance } => Outcome::Removed { distance },
            Outcome::Built => Outcome::Built,
            Outcome::Waived => Outcome::Waived,
            Outcome::Transformed => Outcome::Transformed,
            Outcome::Fogged { tag } => Outcome::Fogged { tag },
            Outcome::TransformStopped { by } => Outcome::TransformStopped { by: write(by) },
        }
    }
}

impl<P> Dislodgement<P> {
    /// The same dislodgement with its province written another way.
    pub fn map<Q>(self, write: impl FnOnce(P) -> Q) -> Dislodgement<Q> {
        let Dislodgement { by, attack, defence, destroyed } = self;
        Dislodgement { by: write(by), attack, defence, destroyed }
    }
}

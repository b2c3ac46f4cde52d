//! Which orders are legal, and their standard form (DATC 4.B to 4.E).
//!
//! An order is legal if it is possible on this board, whatever the other orders are.

use boardjudge_kernel::Verdicts;

use super::movement::Battle;
use super::{Buffers, adjustment, retreat};
use crate::board::{Marks, Plane, Post, SeaSet};
use crate::position::mark;
use crate::rulebook::LandFallback;
use crate::{
    Location, Map, Order, PhaseKind, Position, Power, Province, Refusal, Rulebook, Unit, UnitKind,
    Variant,
};

pub(crate) fn validate(
    variant: &Variant,
    position: &Position,
    power: Power,
    orders: &[Order],
    buffers: &mut Buffers,
    verdicts: &mut Verdicts<Variant>,
) {
    let Buffers { marks: ordered, battle, .. } = buffers;
    ordered.clear();
    let board = Board::new(variant, position);
    let is_special = variant.has_restrictions() || !variant.players().contains(power);
    match position.phase().kind() {
        PhaseKind::Movement => {
            let is_plainly_legal = board.plain_test(power);
            for &order in orders {
                if !is_special && is_plainly_legal(order, ordered) {
                    battle.enter(order);
                    verdicts.give(Ok(order));
                } else {
                    validate_unusual(variant, position, power, order, (ordered, battle), verdicts);
                }
            }
        }
        PhaseKind::Retreat => {
            orders.iter().for_each(|&order| {
                verdicts.give(first(ordered, check(variant, position, power, order)))
            });
        }
        PhaseKind::Adjustment => {
            // The first legal builds and removals count (4.D.4, 4.D.6).
            let mut due = position.surplus(power).unsigned_abs();
            for &order in orders {
                let verdict = match check(variant, position, power, order) {
                    Ok(Order::Disband { .. }) if due == 0 => Err(Refusal::NoRemovalDue),
                    Ok(_) if due == 0 => Err(Refusal::NoBuildDue),
                    verdict => first(ordered, verdict),
                };
                due -= usize::from(verdict.is_ok());
                verdicts.give(verdict);
            }
        }
    }
}

#[inline(never)]
fn validate_unusual(
    variant: &Variant,
    position: &Position,
    power: Power,
    order: Order,
    (ordered, battle): (&mut Marks, &mut Battle),
    verdicts: &mut Verdicts<Variant>,
) {
    let verdict = first(ordered, check(variant, position, power, order));
    verdicts.give(verdict.inspect(|&order| battle.enter_unusual(order)));
}

/// The first legal order for a province counts (4.D.3, 4.D.5).
fn first(ordered: &mut Marks, verdict: Result<Order, Refusal>) -> Result<Order, Refusal> {
    match verdict?.unit() {
        Some(unit) if !ordered.insert(unit.province()) => Err(Refusal::AlreadyOrdered),
        _ => verdict,
    }
}

/// The verdict on an order if it were the power's only one.
pub(crate) fn check(
    variant: &Variant,
    position: &Position,
    power: Power,
    order: Order,
) -> Result<Order, Refusal> {
    let order = check_unrestricted(variant, position, power, order)?;
    if variant.allows(position, power, order) { Ok(order) } else { Err(Refusal::Forbidden) }
}

/// The same, but for the variant's own restrictions.
pub(crate) fn check_unrestricted(
    variant: &Variant,
    position: &Position,
    power: Power,
    order: Order,
) -> Result<Order, Refusal> {
    let board = Board::new(variant, position);
    let kind = position.phase().kind();
    let obeys = || {
        board.rulebook.neutrals_obey
            && kind != PhaseKind::Adjustment
            && !variant.rebuilders().contains(power)
    };
    match kind {
        _ if !variant.players().contains(power) && !obeys() => Err(Refusal::NeutralPower),
        PhaseKind::Movement => board.check_movement(power, order),
        PhaseKind::Retreat => retreat::check(board, power, order),
        PhaseKind::Adjustment => adjustment::check(variant, position, power, order),
    }
}

/// The power's own unit out of what stands in a province. The kind and coast by which the order
/// named it do not matter (4.B.5, 4.C.2).
#[inline]
pub(super) fn own(power: Power, found: Option<(Power, Unit)>) -> Result<Unit, Refusal> {
    match found {
        Some((owner, unit)) if owner == power => Ok(unit),
        Some(_) => Err(Refusal::ForeignUnit),
        None => Err(Refusal::NoUnit),
    }
}

/// A position on its map, under a rulebook.
#[derive(Clone, Copy)]
pub(crate) struct Board<'a> {
    pub map: &'a Map,
    pub rulebook: &'a Rulebook,
    pub position: &'a Position,
}

impl<'a> Board<'a> {
    #[inline]
    pub fn new(variant: &'a Variant, position: &'a Position) -> Self {
        Board { map: variant.map(), rulebook: variant.rulebook(), position }
    }

    /// Whether an order is its unit's first and legal just as it is, with no coast or convoy in
    /// question. That is nearly every order, and takes a few look-ups.
    #[inline(always)]
    fn plain_test(self, power: Power) -> impl Fn(Order, &mut Marks) -> bool {
        let (occupiers, posts, reach) =
            (self.position.occupiers().0, self.position.posts().0, self.map.reaches());
        #[inline(always)]
        move |order, ordered| {
            let is_there = |unit: Unit| posts[unit.province().index()] == unit.post().0;
            let steps = |unit, to: Location| reach(unit, to.province()).includes(to);
            let mut is_free = |unit: Unit| {
                is_there(unit)
                    && occupiers[unit.province().index()] == mark(Some(power))
                    && ordered.insert(unit.province())
            };
            match order {
                Order::Hold { unit } => is_free(unit),
                Order::Move { unit, to, via_convoy } => {
                    !via_convoy && steps(unit, to) && is_free(unit)
                }
                Order::SupportHold { unit, supported } => {
                    is_there(supported) && reach(unit, supported.province()).any() && is_free(unit)
                }
                Order::SupportMove { unit, supported, to } => {
                    supported != unit
                        && is_there(supported)
                        && steps(supported, to)
                        && reach(unit, to.province()).any()
                        && is_free(unit)
                }
                _ => false,
            }
        }
    }

    #[inline(never)]
    fn check_movement(self, power: Power, order: Order) -> Result<Order, Refusal> {
        let own = |unit: Unit| own(power, self.position.occupant(unit.province()));
        match order {
            Order::Hold { unit } => Ok(Order::Hold { unit: own(unit)? }),
            Order::Move { unit, to, via_convoy } => self.check_move(own(unit)?, to, via_convoy),
            Order::SupportHold { unit, supported } => {
                let unit = own(unit)?;
                Ok(Order::SupportHold {
                    unit,
                    supported: self.supportable(unit, supported, supported.province())?,
                })
            }
            Order::SupportMove { unit, supported, to } => {
                self.check_move_support(own(unit)?, supported, to)
            }
            Order::Convoy { unit, from, to } => self.check_convoy(own(unit)?, from, to),
            _ => Err(Refusal::WrongPhase),
        }
    }

    fn check_move(self, unit: Unit, to: Location, via_convoy: bool) -> Result<Order, Refusal> {
        if unit.is_fleet() {
            return Ok(Order::Move { unit, to: self.step(unit, to)?, via_convoy: false });
        }
        let reach = self.map.reach(unit, to.province());
        let wants_convoy = via_convoy || !reach.any();
        let via_convoy = match wants_convoy
            && self.map.seas().link(unit.province(), to.province(), &self.fleets())
        {
            true => true,
            false if !reach.any() => {
                return Err(self.why_no_passage(unit.province(), to.province()));
            }
            false if via_convoy && self.rulebook.land_fallback == LandFallback::Never => {
                return Err(Refusal::NoConvoyRoute);
            }
            false => false,
        };
        Ok(Order::Move { unit, to: to.province().into(), via_convoy })
    }

    /// Where a unit arrives if it steps towards `to`.
    pub(super) fn step(self, unit: Unit, to: Location) -> Result<Location, Refusal> {
        let reach = self.map.reach(unit, to.province());
        match unit.kind() {
            _ if !reach.any() => Err(Refusal::OutOfReach),
            // A coast means nothing to an army (4.B.6).
            UnitKind::Army => Ok(to.province().into()),
            UnitKind::Fleet if reach.includes(to) => Ok(to),
            // A wrong coast is not corrected (4.B.3), but a missing one is supplied (4.B.1, 4.B.2).
            UnitKind::Fleet if to.is_coast() => Err(Refusal::CoastOutOfReach),
            UnitKind::Fleet => reach.only(to.province()).ok_or(Refusal::CoastMissing),
        }
    }

    /// The unit that `named` stands for, if `unit` could support it in or into `target`.
    fn supportable(self, unit: Unit, named: Unit, target: Province) -> Result<Unit, Refusal> {
        let (_, supported) =
            self.position.occupant(named.province()).ok_or(Refusal::NothingToSupport)?;
        if supported == unit {
            Err(Refusal::SupportsItself)
        } else if self.map.reach(unit, target).any() {
            Ok(supported)
        } else {
            Err(Refusal::OutOfReach)
        }
    }

    fn check_move_support(self, unit: Unit, named: Unit, to: Location) -> Result<Order, Refusal> {
        let supported = self.supportable(unit, named, to.province())?;
        let reach = self.map.reach(supported, to.province());
        let (from, province) = (supported.province(), to.province());
        match supported.kind() {
            _ if reach.includes(to) => return Ok(Order::SupportMove { unit, supported, to }),
            // Without a coast it is good for both (4.B.4).
            UnitKind::Fleet if reach.any() && !to.is_coast() => {}
            UnitKind::Fleet if reach.any() && !self.rulebook.support_coast_matters => {}
            UnitKind::Fleet => return Err(Refusal::SupportedMoveImpossible),
            UnitKind::Army if to.is_coast() && !self.rulebook.ignore_army_coast => {
                return Err(Refusal::CoastOnArmy);
            }
            UnitKind::Army if reach.any() => {}
            UnitKind::Army => {
                let fleets = self.fleets();
                if !self.map.seas().link(from, province, &fleets) {
                    return Err(Refusal::SupportedMoveImpossible);
                } else if !self.can_be_spared(unit, from, province, &fleets) {
                    return Err(Refusal::SupporterIsNeeded);
                }
            }
        }
        Ok(Order::SupportMove { unit, supported, to: province.into() })
    }

    fn check_convoy(self, unit: Unit, from: Province, to: Province) -> Result<Order, Refusal> {
        if !(unit.is_fleet() && self.map.seas().contains(unit.province())) {
            return Err(Refusal::CannotConvoy);
        }
        if !self.position.has_army(from) {
            return Err(Refusal::NoArmyToConvoy);
        }
        let fleets = self.fleets();
        if self.can_convoy(unit, from, to, &fleets) {
            Ok(Order::Convoy { unit, from, to })
        } else if self.map.seas().link(from, to, &fleets) {
            Err(Refusal::NeedlessConvoy)
        } else {
            Err(Refusal::NoConvoyRoute)
        }
    }

    /// Whether a fleet at sea has a part in carrying an army between these provinces.
    #[inline]
    pub fn can_convoy(self, fleet: Unit, from: Province, to: Province, fleets: &SeaSet) -> bool {
        if self.rulebook.strict_routes {
            self.map.seas().need(fleet.province(), from, to, fleets)
        } else {
            self.map.seas().link_through(fleet.province(), from, to, fleets)
        }
    }

    /// Whether a unit is free to support a convoyed move, rather than having to carry it.
    #[inline]
    pub fn can_be_spared(self, unit: Unit, from: Province, to: Province, fleets: &SeaSet) -> bool {
        let seas = self.map.seas();
        !(self.rulebook.strict_routes && seas.contains(unit.province()))
            || seas.link_without(unit.province(), from, to, fleets)
    }

    /// The seas and ports that hold a fleet.
    pub fn fleets(self) -> SeaSet {
        let seas = self.map.seas().iter().len();
        let posts = Plane(&self.position.posts().0[..seas.next_multiple_of(8)]);
        SeaSet::from_words(posts.bits(Post::FLEET, Post::FLEET), seas)
    }

    #[cold]
    fn why_no_passage(self, from: Province, to: Province) -> Refusal {
        let seas = self.map.seas();
        if seas.link(from, to, &seas.iter().collect()) {
            Refusal::NoConvoyRoute
        } else {
            Refusal::OutOfReach
        }
    }
}

//! Which orders are legal, and their standard form (DATC 4.B to 4.E).
//!
//! An order is legal if it is possible on this board, whatever the other orders are.

use boardjudge_kernel::Verdicts;

use super::movement::MovementOrders;
use super::{Buffers, adjustment, fog, retreat, transform};
use crate::board::{Plane, ProvinceSet, SeaSet, UnitByte};
use crate::position::power_byte;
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
    let Buffers { ordered, movement, .. } = buffers;
    ordered.clear();
    let board = Board::new(variant, position);
    let needs_full_check = variant.has_restrictions() || !variant.players().contains(power);
    match position.phase().kind() {
        PhaseKind::Movement if variant.has_fog() => {
            validate_under_fog(variant, position, power, orders, (ordered, movement), verdicts);
        }
        PhaseKind::Movement => {
            let passes_fast_test = board.fast_test(power);
            for &order in orders {
                if !needs_full_check && passes_fast_test(order, ordered) {
                    movement.add(order);
                    verdicts.give(Ok(order));
                } else {
                    validate_fully(variant, position, power, order, (ordered, movement), verdicts);
                }
            }
        }
        PhaseKind::Retreat => {
            for &order in orders {
                verdicts.give(first_for_province(ordered, check(variant, position, power, order)));
            }
        }
        PhaseKind::Adjustment => {
            // The first legal builds and removals count (4.D.4, 4.D.6).
            let mut due = variant.surplus(position, power).unsigned_abs();
            for &order in orders {
                let verdict = match check(variant, position, power, order) {
                    Ok(order) if due == 0 => Err(adjustment::none_due(order)),
                    verdict => first_for_province(ordered, verdict),
                };
                due -= usize::from(verdict.is_ok());
                verdicts.give(verdict);
            }
        }
    }
}

/// The slow path of a movement phase, kept out of the loop over the orders.
#[inline(never)]
fn validate_fully(
    variant: &Variant,
    position: &Position,
    power: Power,
    order: Order,
    (ordered, movement): (&mut ProvinceSet, &mut MovementOrders),
    verdicts: &mut Verdicts<Variant>,
) {
    let verdict = first_for_province(ordered, check(variant, position, power, order));
    if let Ok(order) = verdict {
        movement.add_out_of_line(order);
    }
    verdicts.give(verdict);
}

/// A movement phase under fog, in which what the power sees is worked out once for all its orders.
#[cold]
fn validate_under_fog(
    variant: &Variant,
    position: &Position,
    power: Power,
    orders: &[Order],
    (ordered, movement): (&mut ProvinceSet, &mut MovementOrders),
    verdicts: &mut Verdicts<Variant>,
) {
    let seen = fog::as_seen(variant, position, Some(power));
    for &order in orders {
        validate_fully(variant, &seen, power, order, (ordered, movement), verdicts);
    }
}

/// Refuses all but the first legal order for a province (4.D.3, 4.D.5).
fn first_for_province(
    ordered: &mut ProvinceSet,
    verdict: Result<Order, Refusal>,
) -> Result<Order, Refusal> {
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
    if variant.has_fog() {
        return fog::check(variant, position, power, order);
    }
    let order = check_unrestricted(variant, position, power, order)?;
    if variant.allows(position, power, order) { Ok(order) } else { Err(Refusal::Forbidden) }
}

/// Whether an order of a movement phase passes the quick test that most legal orders pass. It is then
/// in its standard form. `scratch` is overwritten.
#[inline]
pub(crate) fn is_plainly_legal(
    variant: &Variant,
    position: &Position,
    (power, order): (Power, Order),
    scratch: &mut ProvinceSet,
) -> bool {
    scratch.clear();
    !variant.has_restrictions()
        && !variant.has_fog()
        && variant.players().contains(power)
        && Board::new(variant, position).fast_test(power)(order, scratch)
}

/// Like [`check`], but ignores the variant's own restrictions.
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
        PhaseKind::Movement if variant.has_fog() => fog::check_movement(board, power, order)
            .unwrap_or_else(|| board.check_movement(variant, power, order)),
        PhaseKind::Movement => board.check_movement(variant, power, order),
        PhaseKind::Retreat => retreat::check(board, power, order),
        PhaseKind::Adjustment => adjustment::check(variant, position, power, order),
    }
}

/// The unit that was `found` in an order's province, if it is this power's. The kind and coast by
/// which the order named it do not matter (4.B.5, 4.C.2).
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

    /// The fast path: a test of whether an order is its unit's first, and is legal exactly as it is
    /// written, with no convoy. Nearly every order passes, and the rest get the full [`check`].
    #[inline(always)]
    fn fast_test(self, power: Power) -> impl Fn(Order, &mut ProvinceSet) -> bool {
        let occupiers = self.position.occupiers().0;
        let unit_bytes = self.position.unit_bytes().0;
        let reach = self.map.reaches();
        #[inline(always)]
        move |order, ordered| {
            let is_there = |unit: Unit| unit_bytes[unit.province().index()] == unit.byte().0;
            let steps = |unit, to: Location| reach(unit, to.province()).includes(to);
            let mut is_free = |unit: Unit| {
                is_there(unit)
                    && occupiers[unit.province().index()] == power_byte(Some(power))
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
                Order::Convoy { .. }
                | Order::Transform { .. }
                | Order::Retreat { .. }
                | Order::Disband { .. }
                | Order::Build { .. }
                | Order::Waive => false,
            }
        }
    }

    #[inline(never)]
    pub(super) fn check_movement(
        self,
        variant: &Variant,
        power: Power,
        order: Order,
    ) -> Result<Order, Refusal> {
        let own = |unit: Unit| own(power, self.position.occupant(unit.province()));
        match order {
            Order::Hold { unit } => Ok(Order::Hold { unit: own(unit)? }),
            Order::Move { unit, to, via_convoy } => self.check_move(own(unit)?, to, via_convoy),
            Order::SupportHold { unit, supported } => {
                let unit = own(unit)?;
                let supported = self.supportable(unit, supported, supported.province())?;
                Ok(Order::SupportHold { unit, supported })
            }
            Order::SupportMove { unit, supported, to } => {
                self.check_move_support(own(unit)?, supported, to)
            }
            Order::Convoy { unit, from, to } => self.check_convoy(own(unit)?, from, to),
            Order::Transform { unit, into } => {
                transform::check(variant, self.position, power, unit, into)
            }
            Order::Retreat { .. } | Order::Disband { .. } | Order::Build { .. } | Order::Waive => {
                Err(Refusal::WrongPhase)
            }
        }
    }

    fn check_move(self, unit: Unit, to: Location, via_convoy: bool) -> Result<Order, Refusal> {
        if unit.is_fleet() {
            return Ok(Order::Move { unit, to: self.step(unit, to)?, via_convoy: false });
        }
        let to = to.province();
        let can_walk = self.map.reach(unit, to).any();
        if (via_convoy || !can_walk) && self.map.seas().link(unit.province(), to, &self.fleets()) {
            Ok(Order::Move { unit, to: to.into(), via_convoy: true })
        } else if !can_walk {
            Err(self.why_unreachable(unit.province(), to))
        } else if via_convoy && self.rulebook.land_fallback == LandFallback::Never {
            Err(Refusal::NoConvoyRoute)
        } else {
            Ok(Order::Move { unit, to: to.into(), via_convoy: false })
        }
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
        let from = supported.province();
        let province = to.province();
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
            self.map.seas().needs_fleet(fleet.province(), from, to, fleets)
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
        let unit_bytes = Plane(&self.position.unit_bytes().0[..seas.next_multiple_of(8)]);
        SeaSet::from_words(unit_bytes.bits(UnitByte::FLEET, UnitByte::FLEET), seas)
    }

    #[cold]
    fn why_unreachable(self, from: Province, to: Province) -> Refusal {
        let seas = self.map.seas();
        if seas.link(from, to, &seas.iter().collect()) {
            Refusal::NoConvoyRoute
        } else {
            Refusal::OutOfReach
        }
    }
}
